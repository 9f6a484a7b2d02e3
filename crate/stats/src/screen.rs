//! Counts the sums of subsets that fall in each tail, without finding most of them exactly.
//!
//! Values are rounded to 32-bit integers, which add up twice as fast as `f64` and with a known error: half a unit for
//! each. Only a sum that comes that close to its span is added again in full, so the counts are exact.

use ndarray::ArrayView2;
use wide::{f64x4, i32x8};

use crate::{
    lanes::{last_few, quads, total},
    membership::Membership,
};

/// Rows that are summed at once.
pub const ROWS: usize = 32;
/// No sum of a row's rounded values is larger.
const RANGE: f64 = (1 << 30) as f64;

/// One item's rounded value in each row.
type Line = [i32; ROWS];

/// As [`count_tails`](crate::tails::count_tails) of each subset's sum in each row of `values`, which are finite and
/// row-major, with a column for each item.
pub fn count_sum_tails(values: ArrayView2<f64>, subsets: &Membership, spans: &[[f64; 2]], tails: &mut [[u32; 2]]) {
    let rows: Vec<&[f64]> = values.to_slice().expect("row-major").chunks_exact(values.ncols()).collect();
    let mut lines = vec![[0; ROWS]; values.ncols()];
    for rows in rows.chunks(ROWS) {
        let scale = RANGE / rows.iter().map(|row| magnitude(row)).fold(1e-200, f64::max);
        round(rows, scale, &mut lines);
        for ((items, &span), tails) in subsets.iter().zip(spans).zip(&mut *tails) {
            count(&lines, rows, scale, items, span, tails);
        }
    }
}

#[inline(never)]
fn magnitude(row: &[f64]) -> f64 {
    total(quads(row).fold(last_few(row).abs(), |sum: f64x4, quad| sum + quad.abs()))
}

fn round(rows: &[&[f64]], scale: f64, lines: &mut [Line]) {
    /// Lines that stay in the nearest cache from one row to the next.
    const NEAR: usize = 128;
    for (first, lines) in (0..).step_by(NEAR).zip(lines.chunks_mut(NEAR)) {
        rows.iter().enumerate().for_each(|(lane, row)| round_lane(&row[first..], scale, lane, lines));
    }
}

#[inline(never)]
fn round_lane(values: &[f64], scale: f64, lane: usize, lines: &mut [Line]) {
    /// Adding this leaves the nearest whole number in the lowest bits, sooner than a conversion would.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    lines.iter_mut().zip(values).for_each(|(line, value)| line[lane % ROWS] = (value * scale + SHIFT).to_bits() as i32);
}

#[inline(never)]
fn count(lines: &[Line], rows: &[&[f64]], scale: f64, items: &[u32], [low, high]: [f64; 2], tails: &mut [u32; 2]) {
    let mut sums = [i32x8::ZERO; ROWS / 8];
    for &item in items {
        sums.iter_mut()
            .zip(lines[item as usize].as_chunks::<8>().0)
            .for_each(|(sum, &eight)| *sum += i32x8::from(eight));
    }
    let error = 0.5 * items.len() as f64 + 2.0;
    let [least, most] = [low * scale - error, high * scale + error].map(|bound| i32x8::splat(bound as i32));
    let (mut below, mut above) = (0, 0);
    for (shift, sum) in (0..).step_by(8).zip(sums) {
        below |= sum.simd_lt(least).to_bitmask() << shift;
        above |= sum.simd_gt(most).to_bitmask() << shift;
    }
    let present = u32::MAX >> (ROWS - rows.len());
    *tails = [tails[0] + (below & present).count_ones(), tails[1] + (above & present).count_ones()];
    let mut unsure = present & !(below | above);
    while unsure != 0 {
        let row = rows[unsure.trailing_zeros() as usize];
        let sum: f64 = items.iter().map(|&item| row[item as usize]).sum();
        *tails = [tails[0] + u32::from(sum <= high), tails[1] + u32::from(sum >= low)];
        unsure &= unsure - 1;
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{random::stream, tails::count_tails, testing::seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn counts_are_those_of_exact_sums(rows in 1..70_usize, blur in -14..0, outlier in 0..12, seed: u64) {
            // Whole numbers, blurred, put many sums just beside the spans; an outlier makes the rounding coarse.
            let mut random = stream(seed, "test", &[]);
            let blurred = || f64::from(random.random_range(-2..3)) + 10_f64.powi(blur) * random.random_range(-1.0..1.0);
            let mut values = Array2::from_shape_simple_fn((rows, 150), blurred);
            values[[0, 0]] = 10_f64.powi(outlier);
            let subsets: Membership = [0..1, 5..8, 100..150, 0..150, 3..3].into_iter().collect();
            let spans = [0.0, 1.0, -2.0, 1e15, 0.0].map(|observed| [observed - 1e-9, observed + 1e-9]);
            let (mut got, mut expected) = ([[0; 2]; 5], [[0; 2]; 5]);
            count_sum_tails(values.view(), &subsets, &spans, &mut got);
            count_tails(subsets.sums(values.t()).view(), &spans, &mut expected);
            prop_assert_eq!(got, expected);
        }
    }

    #[test]
    fn a_row_of_zeros_is_in_both_tails_of_zero() {
        let mut tails = [[0; 2]; 2];
        let subsets: Membership = [0..2, 0..2].into_iter().collect();
        count_sum_tails(Array2::zeros((3, 2)).view(), &subsets, &[[-1e-9, 1e-9], [1.0, 1.0]], &mut tails);
        assert_eq!(tails, [[3, 3], [3, 0]]);
    }
}
