//! Least squares of all items' values on the subsets' weights, with an intercept. A weight is 0 outside its subset.
//!
//! The predictors are sparse, so a column of values costs the subsets' total size. Fitting K subsets together adds K²
//! for each column, and K³ once.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};
use serde::{Deserialize, Serialize};

use crate::{
    linalg::{inverse_positive_definite, product},
    membership::Membership,
};

/// A predictor whose variance the others inflate by more than this is a combination of them.
const MAX_INFLATION: f64 = 1e9;

/// Items by columns, each column less its mean.
struct Centred {
    /// 0 where a value is missing.
    values: Array2<f64>,
    /// 1 where a value is observed and 0 elsewhere, unless all are observed.
    observed: Option<Array2<f64>>,
    counts: Array1<f64>,
    squares: Array1<f64>,
}

impl Centred {
    #[inline(never)]
    fn new(mut values: Array2<f64>) -> Self {
        let mut sums = values.sum_axis(Axis(0));
        let observed = sums.iter().any(|sum| sum.is_nan()).then(|| values.mapv(|value| f64::from(!value.is_nan())));
        let mut counts = Array1::from_elem(values.ncols(), values.nrows() as f64);
        if let Some(observed) = &observed {
            values.mapv_inplace(|value| if value.is_nan() { 0.0 } else { value });
            sums = values.sum_axis(Axis(0));
            counts = observed.sum_axis(Axis(0));
        }
        values -= &(sums / &counts);
        if let Some(observed) = &observed {
            values *= observed;
        }
        let mut squares = Array1::zeros(values.ncols());
        values.rows().into_iter().for_each(|row| squares.zip_mut_with(&row, |sum, value| *sum += value * value));
        Self { values, observed, counts, squares }
    }
}

/// The t of each subset when it is fitted alone: subsets by columns, for `values` of items by columns.
#[inline(never)]
pub fn separate_t(subsets: &Membership, values: Array2<f64>) -> Array2<f64> {
    let Centred { values, observed, counts, squares } = Centred::new(values);
    let [sums, sums_of_squares] = match observed {
        Some(observed) => [subsets, &subsets.map_weights(|weight| weight * weight)].map(|of| of.sums(observed.view())),
        None => {
            let (sums, squares): (Vec<f64>, Vec<f64>) = (0..subsets.len()).map(|own| subsets.weight_sums(own)).unzip();
            [sums, squares].map(|column| Array1::from(column).insert_axis(Axis(1)))
        }
    };
    let mut statistics = subsets.sums(values.view());
    Zip::from(&mut statistics)
        .and_broadcast(&sums)
        .and_broadcast(&sums_of_squares)
        .and_broadcast(&counts)
        .and_broadcast(&squares)
        .for_each(|product, sum, sum_of_squares, count, squares| {
            let spread = sum_of_squares - sum * sum / count;
            *product *= ((count - 2.0) / (spread * squares - *product * *product)).sqrt();
            if !product.is_finite() {
                *product = f64::NAN;
            }
        });
    statistics
}

/// The model of all the subsets together.
#[derive(Serialize, Deserialize)]
pub struct Joint {
    /// The inverse of the centred predictors' cross products, row by row.
    inverse: Vec<f64>,
}

impl Joint {
    /// The model over so many `items`; or the subsets that are combinations of the others and the intercept.
    pub fn new(subsets: &Membership, items: usize) -> Result<Self, Vec<usize>> {
        let count = subsets.len();
        let (sums, squares): (Vec<f64>, Vec<f64>) = (0..count).map(|subset| subsets.weight_sums(subset)).unzip();
        let mut products = Array2::from_shape_fn((count, count), |(a, b)| -sums[a] * sums[b] / items as f64);
        let holders = subsets.transposed(items);
        for item in 0..items {
            for (a, weight) in holders.entries(item) {
                holders.entries(item).for_each(|(b, other)| products[[a as usize, b as usize]] += weight * other);
            }
        }
        let scales: Array1<f64> = squares.iter().map(|square| square.sqrt().recip()).collect();
        let scaled = |matrix: Array2<f64>| matrix * &scales * scales.view().insert_axis(Axis(1));
        let mut products = scaled(products);
        let is_sound = |inverse: &Array2<f64>| inverse.diag().iter().all(|&inflation| inflation < MAX_INFLATION);
        if let Some(inverse) = inverse_positive_definite(products.view()).filter(is_sound) {
            return Ok(Self { inverse: scaled(inverse).iter().copied().collect() });
        }
        // With a small ridge, just the subsets that take part in a dependency have a huge variance.
        products.diag_mut().mapv_inplace(|entry| entry + 0.1 / MAX_INFLATION);
        let inverse = inverse_positive_definite(products.view());
        let is_dependent = |&own: &usize| inverse.as_ref().is_none_or(|of| of[[own, own]] > MAX_INFLATION * 1e-3);
        Err((0..count).filter(is_dependent).collect())
    }

    /// As [`separate_t`], for the `subsets` of this model. A column with missing values gets a model of its own.
    pub fn t(&self, subsets: &Membership, values: Array2<f64>) -> Array2<f64> {
        let Centred { values, observed, counts, squares } = Centred::new(values);
        let inverse = ArrayView2::from_shape((subsets.len(), subsets.len()), &self.inverse).expect("a square matrix");
        let products = subsets.sums(values.view());
        let mut statistics = product(inverse, products.view());
        let variances =
            (squares - (&statistics * &products).sum_axis(Axis(0))) / (&counts - (subsets.len() + 1) as f64);
        Zip::from(&mut statistics)
            .and_broadcast(&variances)
            .and_broadcast(inverse.diag().insert_axis(Axis(1)))
            .for_each(|effect, variance, inflation| {
                *effect = Some(*effect / (variance * inflation).sqrt()).filter(|t| t.is_finite()).unwrap_or(f64::NAN);
            });
        let Some(observed) = observed else { return statistics };
        for column in (0..values.ncols()).filter(|&column| counts[column] < values.nrows() as f64) {
            let rows: Vec<usize> = (0..values.nrows()).filter(|&row| observed[[row, column]] > 0.0).collect();
            let own = values.column(column).select(Axis(0), &rows).insert_axis(Axis(1));
            statistics.column_mut(column).assign(&of_some_items(subsets, &rows, own));
        }
        statistics
    }
}

/// The joint t for one column of the `values` of just these `items`, which are in increasing order.
fn of_some_items(subsets: &Membership, items: &[usize], values: Array2<f64>) -> Array1<f64> {
    let cut = subsets.filter_map(|_, item, weight| Some((items.binary_search(&(item as usize)).ok()? as u32, weight)));
    let kept: Vec<usize> = (0..cut.len()).filter(|&subset| !cut.get(subset).is_empty()).collect();
    let cut = cut.select(kept.iter().copied());
    let mut statistics = Array1::from_elem(subsets.len(), f64::NAN);
    if (1..items.len().saturating_sub(1)).contains(&kept.len())
        && let Ok(joint) = Joint::new(&cut, items.len())
    {
        kept.iter().zip(joint.t(&cut, values)).for_each(|(&subset, t)| statistics[subset] = t);
    }
    statistics
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        linear::{Fitter, LinearModel},
        random::stream,
        testing::assert_close,
    };

    #[test]
    fn both_models_match_dense_least_squares_with_and_without_gaps() {
        let mut random = stream(1, "test", &[]);
        let mut subsets = Membership::default();
        for items in [0..12, 8..25, 20..30] {
            subsets.push_weighted(items.map(|item| (item, random.random_range(-2.0..3.0))));
        }
        let mut values = Array2::from_shape_simple_fn((40, 2), || random.random_range(5.0..9.0));
        values[[9, 1]] = f64::NAN;
        let dense = |subset: usize| {
            let mut column = vec![0.0; 40];
            subsets.entries(subset).for_each(|(item, weight)| column[item as usize] = weight);
            column
        };
        let joint = Joint::new(&subsets, 40).unwrap().t(&subsets, values.clone());
        for ((subset, column), &alone) in separate_t(&subsets, values.clone()).indexed_iter() {
            let others = (0..3).filter(|&other| other != subset).map(dense).collect();
            for (covariates, got) in [(Vec::new(), alone), (others, joint[[subset, column]])] {
                let model = LinearModel { blocks: vec![0; 40], covariates, variable: Some(dense(subset)) };
                let fit = Fitter::new(&model).fit(&values.column(column).to_vec());
                assert_close(got, fit.effect / (fit.unscaled_error * fit.variance.sqrt()), 1e-10);
            }
        }
    }

    #[test]
    fn the_subsets_of_a_dependency_are_named() {
        let subsets: Membership = [0..5, 20..26, 5..9, 0..9].into_iter().collect();
        assert_eq!(Joint::new(&subsets, 40).err(), Some(vec![0, 2, 3]));
    }
}
