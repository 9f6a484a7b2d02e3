//! Sums of the Poisson kernel over sorted counts.
//!
//! Only distinct counts are visited, and only pairs within nine standard deviations: beyond that the distribution
//! function is 0 or 1 to the last bit. Small counts recur in every row, so their functions are tabulated once.

use std::{f64::consts::PI, sync::OnceLock};

use super::Unit;
use crate::special::polynomial;

/// Counts below this are tabulated, in 25 MB at most. From here on the asymptotic expansion has full precision.
const TABULATED: usize = 4096;

/// The distribution function around each small count, filled on first use.
pub(super) struct Tables(Vec<OnceLock<Vec<i64>>>);

impl Default for Tables {
    fn default() -> Self {
        Self(vec![OnceLock::new(); TABULATED])
    }
}

impl Tables {
    #[inline(never)]
    pub(super) fn sums(&self, sorted: &[f64], unit: Unit) -> Vec<i64> {
        let runs = || sorted.chunk_by(|a, b| a == b);
        let counts: Vec<f64> = runs().map(|run| run[0]).collect();
        let whole: Vec<usize> = counts.iter().map(|&count| count as usize).collect();
        let mut sums = vec![0; counts.len()];
        // The terms that are 1 at each distinct count and from there on.
        let mut saturated = vec![0; counts.len() + 1];
        let (mut start, mut end) = (0, 0);
        for (run, &centre) in runs().zip(&whole) {
            let (low, high) = window(run[0]);
            start += counts[start..].iter().take_while(|&&count| count < low).count();
            end += counts[end..].iter().take_while(|&&count| count <= high).count();
            let times = run.len() as i64;
            saturated[end] += times;
            if let Some(table) = self.0.get(centre) {
                let (table, low) = (table.get_or_init(|| tabulate(run[0])), low as usize);
                for (sum, count) in sums[start..end].iter_mut().zip(&whole[start..end]) {
                    *sum += times * (table[count - low] >> unit.dropped_bits);
                }
            } else {
                for (sum, &count) in sums[start..end].iter_mut().zip(&counts[start..end]) {
                    *sum += times * (Unit::full(large_cdf(count, run[0] + 0.5)) >> unit.dropped_bits);
                }
            }
        }
        let (mut all, mut ones) = (Vec::with_capacity(sorted.len()), 0);
        for ((run, sum), more) in runs().zip(sums).zip(saturated) {
            ones += more;
            all.resize(all.len() + run.len(), sum + ones * unit.one());
        }
        all
    }
}

/// The least and greatest count at which the distribution function around `centre` is neither 0 nor 1.
fn window(centre: f64) -> (f64, f64) {
    let reach = 9.0 * centre.sqrt();
    ((centre - reach).floor().max(0.0), (centre + reach).floor() + 16.0)
}

/// The distribution function with mean `centre` + 0.5 over its window, by the ratio of successive probabilities.
#[inline(never)]
fn tabulate(centre: f64) -> Vec<i64> {
    let (low, high) = window(centre);
    let (mut term, mut total) = (1.0, 0.0);
    let accumulate = |count: u32| {
        total += term;
        term *= (centre + 0.5) / f64::from(count + 1);
        total
    };
    let partial_sums: Vec<f64> = (low as u32..=high as u32).map(accumulate).collect();
    partial_sums.iter().map(|sum| Unit::full(sum / total)).collect()
}

/// Pr(Y <= count) for a large mean within nine standard deviations, by Temme's uniform expansion of the incomplete gamma
/// function Q(count + 1, mean): DLMF 8.12.4 and 8.12.8, with the series 8.12.12.
fn large_cdf(count: f64, mean: f64) -> f64 {
    const C0: [f64; 9] = [
        -1.0 / 3.0,
        1.0 / 12.0,
        -2.0 / 135.0,
        1.0 / 864.0,
        1.0 / 2835.0,
        -139.0 / 777_600.0,
        1.0 / 25_515.0,
        -571.0 / 261_273_600.0,
        -281.0 / 151_559_100.0,
    ];
    const C1: [f64; 5] = [-1.0 / 540.0, -1.0 / 288.0, 1.0 / 378.0, -77.0 / 77_760.0, 1.0 / 4860.0];
    const C2: [f64; 3] = [25.0 / 6048.0, -139.0 / 51_840.0, 1.0 / 1296.0];
    const ATANH: [f64; 7] = [1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0, 1.0 / 15.0];

    let a = count + 1.0;
    let (gap, inverse) = (mean - a, 1.0 / a);
    // η²/2 = μ - ln(1 + μ) with μ = gap/a, through ln(1 + μ) = 2 atanh r so that nothing cancels.
    let r = gap / (mean + a);
    let half_square = r * (gap * inverse - 2.0 * r * r * polynomial(&ATANH, r * r));
    let eta = (2.0 * half_square).sqrt().copysign(gap);
    let series = polynomial(&C0, eta) + inverse * (polynomial(&C1, eta) + inverse * polynomial(&C2, eta));
    0.5 * libm::erfc(eta * (0.5 * a).sqrt()) + libm::exp(-a * half_square) * (inverse / (2.0 * PI)).sqrt() * series
}
