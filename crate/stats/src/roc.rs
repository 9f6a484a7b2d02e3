//! How well smaller values tell positives from negatives: the ROC curve, and its area with the interval of DeLong et
//! al. (1988). It takes the time of a sort.

use crate::describe::{Moments, sorted};

/// The normal quantile of a 95% interval.
const Z_95: f64 = 1.959_964;

/// The values of some positives and some negatives.
pub struct Roc {
    positives: Vec<f64>,
    negatives: Vec<f64>,
}

/// The share of `sorted` values that `holds` for, which are the first ones.
fn share(sorted: &[f64], holds: impl Fn(f64) -> bool) -> f64 {
    sorted.partition_point(|&value| holds(value)) as f64 / sorted.len() as f64
}

impl Roc {
    /// Neither list may be empty.
    pub fn new(positives: &[f64], negatives: &[f64]) -> Self {
        Self { positives: sorted(positives.iter().copied()), negatives: sorted(negatives.iter().copied()) }
    }

    /// Each distinct value in increasing order, with the shares of negatives and of positives at or below it.
    pub fn curve(&self) -> Vec<[f64; 3]> {
        let mut thresholds = sorted(self.positives.iter().chain(&self.negatives).copied());
        thresholds.dedup();
        let point =
            |at: f64| [at, share(&self.negatives, |value| value <= at), share(&self.positives, |value| value <= at)];
        thresholds.into_iter().map(point).collect()
    }

    /// The area under the curve, and the two ends of its 95% interval; those are NaN if a list has one value.
    pub fn area(&self) -> [f64; 3] {
        let placements = |own: &[f64], others: &[f64]| {
            let below = |&at: &f64| 0.5 * (share(others, |value| value < at) + share(others, |value| value <= at));
            Moments::of(&own.iter().map(below).collect::<Vec<_>>())
        };
        let [negatives, positives] =
            [placements(&self.negatives, &self.positives), placements(&self.positives, &self.negatives)];
        let variance = negatives.variance / negatives.count as f64 + positives.variance / positives.count as f64;
        [0.0, -Z_95, Z_95]
            .map(|z| if z == 0.0 { negatives.mean } else { (negatives.mean + z * variance.sqrt()).clamp(0.0, 1.0) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_tie_counts_half_and_makes_one_point() {
        let roc = Roc::new(&[0.2, 0.1], &[0.9, 0.2]);
        assert_eq!(roc.curve(), [[0.1, 0.0, 0.5], [0.2, 0.5, 1.0], [0.9, 1.0, 1.0]]);
        let [area, lower, upper] = roc.area();
        assert_eq!((area, upper), (0.875, 1.0));
        assert_close(lower, 0.875 - Z_95 * 0.031_25_f64.sqrt(), 1e-14);
        assert!(Roc::new(&[0.1], &[0.9, 0.2]).area()[1].is_nan());
    }
}
