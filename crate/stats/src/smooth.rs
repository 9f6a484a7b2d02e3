//! The shape of a sample of numbers, for figures: bins, a density and the numbers of a box plot.

use crate::{
    describe::{Moments, quantile, sorted},
    distribution::normal_density,
};

/// How many values fall in each of `bins` equal bins from `low` to `high`. Values outside go to the end bins.
pub fn histogram(values: impl IntoIterator<Item = f64>, low: f64, high: f64, bins: usize) -> Vec<f64> {
    let (mut counts, scale) = (vec![0.0; bins], bins as f64 / (high - low));
    for value in values.into_iter().filter(|value| !value.is_nan()) {
        counts[(((value - low) * scale) as usize).min(bins - 1)] += 1.0;
    }
    counts
}

/// A Gaussian kernel density at 256 evenly spaced points, as (x, density); empty unless the values vary.
///
/// The values are binned first, so the time is linear. The bandwidth is Silverman's 0.9·sd·n^(-1/5).
pub fn density(values: &[f64]) -> Vec<(f64, f64)> {
    const POINTS: usize = 256;
    let moments = Moments::of(values);
    if !moments.varies() {
        return Vec::new();
    }
    let bandwidth = 0.9 * moments.sd() * libm::pow(moments.count as f64, -0.2);
    let (low, high) = (moments.min - 3.0 * bandwidth, moments.max + 3.0 * bandwidth);
    let (counts, step) = (histogram(values.iter().copied(), low, high, POINTS), (high - low) / POINTS as f64);
    let bandwidth = bandwidth.max(step);
    let at = |point: usize| {
        let terms = counts
            .iter()
            .enumerate()
            .map(|(bin, count)| count * normal_density(point.abs_diff(bin) as f64 * step / bandwidth));
        (low + (point as f64 + 0.5) * step, terms.sum::<f64>() / (moments.count as f64 * bandwidth))
    };
    (0..POINTS).map(at).collect()
}

/// Tukey's box: the lower whisker, the three quartiles and the upper whisker, and the values beyond the whiskers.
pub fn box_numbers(values: impl IntoIterator<Item = f64>) -> ([f64; 5], Vec<f64>) {
    let values = sorted(values);
    let [lower, middle, upper] = [0.25, 0.5, 0.75].map(|q| quantile(&values, q));
    let fences = lower - 1.5 * (upper - lower)..=upper + 1.5 * (upper - lower);
    let (inside, outliers): (Vec<f64>, Vec<f64>) = values.iter().partition(|value| fences.contains(value));
    ([quantile(&inside, 0.0), lower, middle, upper, quantile(&inside, 1.0)], outliers)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_density_has_unit_area_and_whiskers_stop_at_the_fences() {
        let values = [1.0, 2.0, 3.0, 4.0, f64::NAN, 100.0];
        let curve = density(&values);
        assert_close(curve.iter().map(|point| point.1).sum::<f64>() * (curve[1].0 - curve[0].0), 1.0, 0.01);
        assert_eq!(box_numbers(values), ([1.0, 2.0, 3.0, 4.0, 4.0], vec![100.0]));
        assert_eq!(histogram(values, 0.0, 4.0, 2), [1.0, 4.0]);
    }
}
