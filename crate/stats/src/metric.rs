//! The ten measures by which GSEA desktop ranks rows against a variable.
//!
//! [`Metric::of`] is the definition, for one row. Most measures depend on the labelling only through Σ x·y and Σ x²·y,
//! so [`Metric::of_many`] gives them from the products that [`crate::panels`] takes for many labellings at once.

use libm::log2;
use serde::{Deserialize, Serialize};

use crate::{
    describe::{Moments, median, paired},
    linalg::dot,
    rank::average_ranks,
};

/// A measure of a row x against a variable y. The first five compare the groups y = 1 and y = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is its formula in `compare` or `of_products`")]
pub enum Metric {
    SignalToNoise,
    TTest,
    Difference,
    Ratio,
    Log2Ratio,
    Pearson,
    Spearman,
    Cosine,
    Euclidean,
    Manhattan,
}

/// What stands for a group in the numerator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "averages")]
pub enum Centre {
    Mean,
    Median,
}

/// Σ 1, Σ x and Σ x² of some values.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sums {
    /// Σ 1.
    pub count: f64,
    /// Σ x.
    pub sum: f64,
    /// Σ x².
    pub squares: f64,
}

impl Sums {
    /// The sums of `values`.
    pub fn of(values: &[f64]) -> Self {
        Self { count: values.len() as f64, sum: values.iter().sum(), squares: dot(values, values) }
    }

    /// The mean, and the standard deviation raised to a fifth of it. That floor also hides any cancellation.
    #[inline(always)]
    fn group(self) -> Group {
        let mean = self.sum / self.count;
        let floor = if mean.abs() <= 1e-9 { 0.2 } else { 0.2 * mean.abs() };
        let variance = (self.squares - self.sum * mean) / (self.count - 1.0);
        Group {
            count: self.count,
            centre: mean,
            variance: if variance > floor * floor { variance } else { floor * floor },
        }
    }
}

#[derive(Clone, Copy)]
struct Group {
    count: f64,
    centre: f64,
    variance: f64,
}

impl Metric {
    /// Whether it compares two groups.
    pub fn is_two_group(self) -> bool {
        matches!(self, Self::SignalToNoise | Self::TTest | Self::Difference | Self::Ratio | Self::Log2Ratio)
    }

    /// Whether it divides by the groups' spreads, and so needs three values in each and Σ x²·y.
    pub fn uses_spread(self) -> bool {
        matches!(self, Self::SignalToNoise | Self::TTest)
    }

    /// Whether [`Metric::of_many`] can give it.
    pub fn follows_from_products(self, centre: Centre) -> bool {
        self != Self::Manhattan && !(self.is_two_group() && centre == Centre::Median)
    }

    /// The measure of `x`, whose missing values are skipped; NaN if it is undefined.
    pub fn of(self, x: &[f64], y: &[f64], centre: Centre) -> f64 {
        let (x, y) = paired(x, y);
        if self.is_two_group() {
            let [test, reference] = [1.0, 0.0].map(|label| {
                let values: Vec<f64> = x.iter().zip(&y).filter(|pair| *pair.1 == label).map(|pair| *pair.0).collect();
                let group = Sums::of(&values).group();
                if centre == Centre::Median { Group { centre: median(values), ..group } } else { group }
            });
            let enough = !self.uses_spread() || test.count.min(reference.count) >= 3.0;
            return if enough { self.compare(test, reference) } else { f64::NAN };
        }
        let gaps = x.iter().zip(&y).map(|(x, y)| (x - y).abs());
        match self {
            _ if x.len() < 3 => f64::NAN,
            Self::Manhattan => gaps.sum(),
            Self::Euclidean => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
            _ => {
                let (x, y) = (self.transform(&x), self.transform(&y));
                self.of_products(Sums::of(&x), Sums::of(&y), dot(&x, &y), f64::NAN)
            }
        }
    }

    /// A complete row, or the variable, as the products need it.
    pub fn transform(self, values: &[f64]) -> Vec<f64> {
        match self {
            Self::Pearson => {
                let moments = Moments::of(values);
                values.iter().map(|value| if moments.varies() { value - moments.mean } else { 0.0 }).collect()
            }
            // Doubled and centred ranks are whole numbers, so that equal correlations tie exactly.
            Self::Spearman => average_ranks(values).iter().map(|rank| 2.0 * rank - (values.len() + 1) as f64).collect(),
            _ => values.to_vec(),
        }
    }

    /// Replaces each row's Σ x·y by its measure, given the sums of the transformed rows and variable, and each Σ x²·y if
    /// the measure uses spreads.
    #[inline(never)]
    pub fn of_many(self, rows: &[Sums], variable: Sums, products: &mut [f64], squares: Option<&[f64]>) {
        let rows = products.iter_mut().zip(rows);
        match squares {
            Some(squares) => {
                rows.zip(squares).for_each(|((xy, &x), &xxy)| *xy = self.of_products(x, variable, *xy, xxy))
            }
            None => rows.for_each(|(xy, &x)| *xy = self.of_products(x, variable, *xy, f64::NAN)),
        }
    }

    #[inline(always)]
    fn of_products(self, x: Sums, y: Sums, xy: f64, xxy: f64) -> f64 {
        match self {
            Self::Pearson | Self::Spearman => xy / (x.squares * y.squares).sqrt(),
            Self::Cosine => 1.0 - xy / (x.squares * y.squares).sqrt(),
            Self::Euclidean => (x.squares + y.squares - 2.0 * xy).max(0.0).sqrt(),
            _ => {
                let test = Sums { count: y.sum, sum: xy, squares: xxy };
                let reference = Sums { count: y.count - y.sum, sum: x.sum - xy, squares: x.squares - xxy };
                self.compare(test.group(), reference.group())
            }
        }
    }

    #[inline(always)]
    fn compare(self, test: Group, reference: Group) -> f64 {
        let difference = test.centre - reference.centre;
        match self {
            Self::SignalToNoise => difference / (test.variance.sqrt() + reference.variance.sqrt()),
            Self::TTest => difference / (test.variance / test.count + reference.variance / reference.count).sqrt(),
            Self::Difference => difference,
            Self::Ratio => test.centre / reference.centre,
            Self::Log2Ratio => log2(test.centre / reference.centre),
            _ => f64::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Metric::*, *};
    use crate::{describe, testing::assert_close};

    const X: [f64; 7] = [1.0, 2.0, 6.0, 10.0, 10.5, 9.5, 10.0];
    const GROUPS: [f64; 7] = [1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    const NUMBERS: [f64; 7] = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0];

    #[test]
    fn measures_have_their_worked_values() {
        assert_close(SignalToNoise.of(&X, &GROUPS, Centre::Mean), -7.0 / (7.0_f64.sqrt() + 2.0), 1e-14);
        assert_close(TTest.of(&X, &GROUPS, Centre::Median), -8.0 / (7.0_f64 / 3.0 + 1.0).sqrt(), 1e-14);
        assert_close(Log2Ratio.of(&X, &GROUPS, Centre::Mean), log2(0.3), 1e-14);
        assert_close(Pearson.of(&X, &NUMBERS, Centre::Mean), describe::pearson(&X, &NUMBERS), 1e-14);
        assert_close(Spearman.of(&X, &NUMBERS, Centre::Mean), describe::spearman(&X, &NUMBERS), 1e-14);
        assert_close(Manhattan.of(&X, &NUMBERS, Centre::Mean), 28.0, 1e-14);
        assert!(TTest.of(&[1.0, f64::NAN, 6.0, 1.0, 2.0, 3.0, 4.0], &GROUPS, Centre::Mean).is_nan());
    }

    #[test]
    fn products_give_the_same_measures() {
        for metric in [SignalToNoise, TTest, Difference, Ratio, Log2Ratio, Pearson, Spearman, Cosine, Euclidean] {
            let variable = if metric.is_two_group() { GROUPS } else { NUMBERS };
            let (x, y) = (metric.transform(&X), metric.transform(&variable));
            let squares: Vec<f64> = x.iter().map(|x| x * x).collect();
            let got = metric.of_products(Sums::of(&x), Sums::of(&y), dot(&x, &y), dot(&squares, &y));
            assert_close(got, metric.of(&X, &variable, Centre::Mean), 1e-12);
        }
    }
}
