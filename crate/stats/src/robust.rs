//! Summaries of a sample that may hold outliers, or two populations.

use crate::{
    describe::{Moments, mad, median},
    distribution::{normal_density, normal_upper},
};

/// Location and scale by Huber's (1981) proposal 2 with k = 1.5; `None` if the median absolute deviation is 0.
pub fn huber(values: &[f64]) -> Option<(f64, f64)> {
    const K: f64 = 1.5;
    // The variance of a standard normal value clipped at ±k.
    let inside = 1.0 - 2.0 * normal_upper(K);
    let beta = inside + K * K * (1.0 - inside) - 2.0 * K * normal_density(K);
    let (mut location, mut scale) = (median(values.iter().copied()), Some(mad(values)).filter(|&mad| mad > 0.0)?);
    let mut clipped = values.to_vec();
    for _ in 0..1000 {
        clip(values, location - K * scale, location + K * scale, &mut clipped);
        let moments = Moments::of(&clipped);
        let next = (moments.mean, (moments.variance / beta).sqrt());
        let moved = (next.0 - location).abs().max((next.1 - scale).abs());
        (location, scale) = next;
        if moved < 1e-9 * scale {
            break;
        }
    }
    Some((location, scale))
}

#[inline(never)]
fn clip(values: &[f64], low: f64, high: f64, clipped: &mut [f64]) {
    for (clipped, &value) in clipped.iter_mut().zip(values) {
        let raised = if value < low { low } else { value };
        *clipped = if raised > high { high } else { raised };
    }
}

/// Where to cut values in increasing order so that the sum of squares within the two groups is least: the size of the
/// low group, and that sum. The lowest such cut is taken, never between equal values; `None` if all are equal.
pub fn best_cut(sorted: &[f64]) -> Option<(usize, f64)> {
    let (moments, n) = (Moments::of(sorted), sorted.len() as f64);
    let total = moments.variance * (n - 1.0);
    let (mut below, mut best) = (0.0, None);
    for (low, pair) in (1..).zip(sorted.windows(2)) {
        below += pair[0] - moments.mean;
        let within = total - below * below * n / (low as f64 * (n - low as f64));
        if pair[0] < pair[1] && best.is_none_or(|(_, least)| within < least - 1e-12 * total) {
            best = Some((low, within.max(0.0)));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{distribution::normal_quantile, testing::assert_close};

    #[test]
    fn huber_recovers_a_normal_and_ignores_how_far_an_outlier_lies() {
        let mut values: Vec<f64> =
            (0..2000).map(|i| 3.0 + 2.0 * normal_quantile((f64::from(i) + 0.5) / 2000.0)).collect();
        let (location, scale) = huber(&values).unwrap();
        assert_close(location, 3.0, 1e-9);
        assert_close(scale, 2.0, 1e-3);
        values[1999] = 1e9;
        assert_close(huber(&values).unwrap().1, scale, 1e-12);
        assert_eq!(huber(&[1.0, 1.0, 1.0, 5.0]), None);
    }

    #[test]
    fn cuts_at_the_gap_and_at_the_lowest_of_equal_cuts() {
        let (low, within) = best_cut(&[0.0, 1.0, 2.0, 10.0, 12.0]).unwrap();
        assert_eq!(low, 3);
        assert_close(within, 4.0, 1e-12);
        assert_eq!(best_cut(&[0.1, 0.2, 0.3]).unwrap().0, 1);
        assert_eq!(best_cut(&[1.0; 4]), None);
    }
}
