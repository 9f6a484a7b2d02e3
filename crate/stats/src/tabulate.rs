//! A costly smooth function as Chebyshev series on short pieces, for when it is wanted at many thousands of points.
//!
//! This saves 55% of the `permuted-paired` workload when genes are scored by `signed_p`: 2.9 s against 6.5 s with a tail
//! of t computed for each gene (CPU time of a whole run in Chromium, the median of three alternating runs).

use std::f64::consts::PI;

use libm::cos;

/// The width of a piece.
const WIDTH: f64 = 0.25;
/// Terms in each series. They give about twelve digits if no singularity lies within 1 of the real axis.
const TERMS: usize = 10;

/// A function, tabulated from 0 up to some limit and called as it is elsewhere.
pub struct Tabulated<F> {
    function: F,
    pieces: Vec<[f64; TERMS]>,
}

impl<F: Fn(f64) -> f64> Tabulated<F> {
    /// Tabulates `function` between 0 and `limit`, never calling it at 0 itself.
    pub fn new(function: F, limit: f64) -> Self {
        use std::array::from_fn;
        let cosines: [[f64; TERMS]; TERMS] =
            from_fn(|term| from_fn(|node| cos(PI * term as f64 * (node as f64 + 0.5) / TERMS as f64)));
        let series = |piece: u32| {
            let values = cosines[1].map(|node| function((f64::from(piece) + 0.5 + 0.5 * node) * WIDTH));
            cosines.map(|row| 2.0 / TERMS as f64 * crate::linalg::dot(&row, &values))
        };
        Self { pieces: (0..(limit / WIDTH) as u32).map(series).collect(), function }
    }

    /// The function's value at `x`, which is not negative.
    #[inline]
    pub fn at(&self, x: f64) -> f64 {
        let piece = (x / WIDTH) as u32;
        let Some(series) = self.pieces.get(piece as usize) else { return (self.function)(x) };
        // Clenshaw's recurrence.
        let twice = 4.0 * (x / WIDTH - f64::from(piece)) - 2.0;
        let (last, before) =
            series[1..].iter().rev().fold((0.0, 0.0), |(last, before), term| (twice * last + (term - before), last));
        0.5 * (series[0] + twice * last) - before
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{distribution::ln_t_two_sided, testing::assert_close};

    #[test]
    fn tails_of_t_keep_ten_digits_within_the_table_and_beyond() {
        for df in [1.0, 4.5, 120.0, f64::INFINITY] {
            let table = Tabulated::new(|t| ln_t_two_sided(t, df), 8.0);
            for t in (0..1000).map(|step| f64::from(step) / 97.0) {
                assert_close(table.at(t), ln_t_two_sided(t, df), 1e-10);
            }
        }
    }
}
