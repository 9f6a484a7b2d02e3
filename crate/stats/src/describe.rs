//! Summaries of a sample of numbers. All of them skip missing values.

use ndarray::{Array2, ArrayView2};
use wide::f64x4;

use crate::rank::average_ranks;

/// The values that are not missing.
pub fn observed(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    values.into_iter().filter(|value| !value.is_nan()).collect()
}

/// The values that are not missing, in increasing order.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = observed(values);
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The count, centre, spread and range of the observed values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// How many values were observed.
    pub count: usize,
    /// Their mean; NaN if there are none.
    pub mean: f64,
    /// Their variance, with divisor `count - 1`; NaN if there are under two.
    pub variance: f64,
    /// The least; infinite if there are none.
    pub min: f64,
    /// The greatest; negative infinity if there are none.
    pub max: f64,
}

impl Moments {
    /// Summarises `values` in two passes.
    pub fn of(values: &[f64]) -> Self {
        let complete = Self::of_complete(values);
        if complete.mean.is_nan() { Self::of_complete(&observed(values.iter().copied())) } else { complete }
    }

    #[inline(never)]
    fn of_complete(values: &[f64]) -> Self {
        let (quads, rest) = values.as_chunks::<4>();
        let (mut sum, mut low, mut high) = (f64x4::ZERO, f64x4::splat(f64::INFINITY), f64x4::splat(f64::NEG_INFINITY));
        for quad in quads.iter().map(|&quad| f64x4::from(quad)) {
            (sum, low, high) = (sum + quad, low.fast_min(quad), high.fast_max(quad));
        }
        let count = values.len();
        let mean = (sum.to_array().iter().chain(rest).sum::<f64>()) / count as f64;
        let squares = quads.iter().map(|&quad| f64x4::from(quad) - mean).fold(f64x4::ZERO, |sum, gap| sum + gap * gap);
        let squares = squares.to_array().iter().sum::<f64>() + rest.iter().map(|x| (x - mean).powi(2)).sum::<f64>();
        Self {
            count,
            mean,
            variance: if count > 1 { squares / (count - 1) as f64 } else { f64::NAN },
            min: low.to_array().iter().chain(rest).copied().fold(f64::INFINITY, f64::min),
            max: high.to_array().iter().chain(rest).copied().fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// The standard deviation.
    pub fn sd(&self) -> f64 {
        self.variance.sqrt()
    }

    /// Whether there are two distinct values.
    pub fn varies(&self) -> bool {
        self.min < self.max
    }

    /// How many standard deviations `value` lies above the mean.
    #[inline]
    pub fn standardize(&self, value: f64) -> f64 {
        (value - self.mean) / self.sd()
    }
}

/// Gives `values` mean 0 and variance 1. They must vary.
#[inline(never)]
pub fn standardize(values: &mut [f64]) {
    let moments = Moments::of(values);
    let scale = 1.0 / moments.sd();
    values.iter_mut().for_each(|value| *value = (*value - moments.mean) * scale);
}

/// The rows, each with mean 0 and variance 1. They must vary.
pub fn standardized(rows: ArrayView2<f64>) -> Array2<f64> {
    let mut rows = rows.as_standard_layout().into_owned();
    rows.rows_mut().into_iter().filter_map(|row| row.into_slice()).for_each(standardize);
    rows
}

/// The mean; NaN if nothing is observed.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let observed = values.into_iter().filter(|value| !value.is_nan());
    let (sum, count) = observed.fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count as f64
}

/// Quantile `q` of values in increasing order, interpolated linearly (R's type 7); NaN if there are none.
pub fn quantile(sorted: &[f64], q: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = q * last as f64;
    let below = (position as usize).min(last);
    let share = position - below as f64;
    let low = sorted[below];
    let high = sorted[(below + 1).min(last)];
    if share == 0.0 || low == high { low } else { (1.0 - share) * low + share * high }
}

/// Quantile `q` of values of which none is missing, in linear time. It reorders them.
pub fn quantile_in_place(values: &mut [f64], q: f64) -> f64 {
    let position = q * values.len().saturating_sub(1) as f64;
    if values.len() < 2 {
        return quantile(values, q);
    }
    let (_, &mut low, above) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    quantile(&[low, above.iter().copied().fold(f64::INFINITY, f64::min)], position.fract())
}

/// The median, in linear time; NaN if nothing is observed.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    median_in_place(&mut observed(values))
}

/// The median of values of which none is missing. It reorders them.
pub fn median_in_place(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { middle } else { 0.5 * (middle + below.iter().copied().fold(f64::NEG_INFINITY, f64::max)) }
}

/// The median absolute deviation from the median, scaled to estimate a normal standard deviation.
pub fn mad(values: &[f64]) -> f64 {
    let centre = median(values.iter().copied());
    1.4826 * median(values.iter().map(|value| (value - centre).abs()))
}

/// The interquartile range.
pub fn iqr(values: &[f64]) -> f64 {
    let mut values = observed(values.iter().copied());
    quantile_in_place(&mut values, 0.75) - quantile_in_place(&mut values, 0.25)
}

/// The indices at which both are observed.
pub fn paired(x: &[f64], y: &[f64]) -> (Vec<f64>, Vec<f64>) {
    x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()).map(|(&x, &y)| (x, y)).unzip()
}

/// Pearson's correlation over the indices at which both are observed; NaN if either is then constant.
pub fn pearson(x: &[f64], y: &[f64]) -> f64 {
    let (x, y) = paired(x, y);
    let (of_x, of_y) = (Moments::of(&x), Moments::of(&y));
    if !(of_x.varies() && of_y.varies()) {
        return f64::NAN;
    }
    let products: f64 = x.iter().zip(&y).map(|(x, y)| (x - of_x.mean) * (y - of_y.mean)).sum();
    (products / (x.len() - 1) as f64 / (of_x.sd() * of_y.sd())).clamp(-1.0, 1.0)
}

/// Spearman's correlation: [`pearson`] of the average ranks.
pub fn spearman(x: &[f64], y: &[f64]) -> f64 {
    let (x, y) = paired(x, y);
    pearson(&average_ranks(&x), &average_ranks(&y))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_close, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn summaries_match_their_definitions(values in prop::collection::vec(prop::option::of(-9.0..9.0), 0..40)) {
            let present: Vec<f64> = values.iter().flatten().copied().collect();
            let values: Vec<f64> = values.iter().map(|value| value.unwrap_or(f64::NAN)).collect();
            let (moments, n) = (Moments::of(&values), present.len() as f64);
            let centre = present.iter().sum::<f64>() / n;
            assert_close(moments.mean, centre, 1e-13);
            if present.len() > 1 {
                assert_close(moments.variance, present.iter().map(|x| (x - centre).powi(2)).sum::<f64>() / (n - 1.0), 1e-13);
                assert_eq!(moments.min, sorted(values.clone())[0]);
            }
            assert_close(quantile_in_place(&mut present.clone(), 0.75), quantile(&sorted(values.clone()), 0.75), 0.0);
            assert_close(median(values.clone()), quantile(&sorted(values), 0.5), 1e-15);
        }
    }

    #[test]
    fn correlations_use_complete_pairs() {
        let (x, y) = ([1.0, 2.0, f64::NAN, 4.0], [1.0, 4.0, 0.0, 16.0]);
        assert_close(spearman(&x, &y), 1.0, 1e-15);
        assert_close(pearson(&x, &y), 24.0 / (14.0_f64 / 3.0 * 126.0).sqrt(), 1e-15);
        assert!(pearson(&[0.1, 0.1, 0.1], &[1.0, 2.0, 3.0]).is_nan());
    }
}
