//! Cleveland's (1979) robust locally weighted regression, with the anchors and the four passes of R's `lowess`.
//!
//! [`Lowess`] holds all that depends only on x, so that smoothing new y costs no sort. There are at most about 200
//! anchors, and a pass costs one window for each.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wide::f64x4;

use crate::{
    describe::{mean, median_in_place},
    lanes::{last_few, quads, total},
    rank::Sorter,
};

const PASSES: usize = 4;
/// The cells of the grid through which a [`Curve`] finds its pieces.
const CELLS: usize = 4096;

/// A smoother for given x.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lowess {
    order: Vec<u32>,
    /// In increasing order.
    x: Vec<f64>,
    anchors: Vec<Anchor>,
}

/// A point at which a line is fitted. Between anchors, the fits are joined.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Anchor {
    place: usize,
    /// The points that have any weight.
    window: Range<usize>,
    reach: f64,
}

impl Lowess {
    /// For local fits to a share `span` of the points. Points whose x is missing take no part; one must have an x.
    pub fn new(x: &[f64], span: f64) -> Self {
        let order = Sorter::default().ascending(x).to_vec();
        let x: Vec<f64> = order.iter().map(|&point| x[point as usize]).collect();
        let (count, gap) = (x.len(), 0.01 * (x[x.len() - 1] - x[0]));
        let width = ((span * count as f64 + 1e-7) as usize).max(2).min(count);
        let (mut anchors, mut place, mut left) = (Vec::new(), 0, 0);
        while place < count {
            let centre = x[place];
            while left + width < count && centre - x[left] > x[left + width] - centre {
                left += 1;
            }
            let reach = (centre - x[left]).max(x[left + width - 1] - centre);
            let start = left + x[left..].partition_point(|&x| centre - x > 0.999 * reach);
            anchors.push(Anchor { place, window: start..x.partition_point(|&x| x - centre <= 0.999 * reach), reach });
            place = x.partition_point(|&x| x <= centre).max(x.partition_point(|&x| x <= centre + gap) - 1);
        }
        Self { order, x, anchors }
    }

    /// Smooths `y`, which has an entry for each x that was given.
    pub fn smooth(&self, y: &[f64]) -> Curve {
        let y: Vec<f64> = self.order.iter().map(|&point| y[point as usize]).collect();
        let (mut trust, mut misses) = (vec![1.0; y.len()], vec![0.0; y.len()]);
        let fit = |trust: &[f64]| {
            Curve::through(
                self.anchors.iter().map(|anchor| (self.x[anchor.place], self.fit(anchor, &y, trust))).collect(),
            )
        };
        let mut curve = fit(&trust);
        for _ in 1..PASSES {
            misses.copy_from_slice(&self.x);
            curve.read(&mut misses);
            misses.iter_mut().zip(&y).for_each(|(fit, y)| *fit = (y - *fit).abs());
            trust.copy_from_slice(&misses);
            let limit = 6.0 * median_in_place(&mut trust);
            if limit == 0.0 || limit < 1e-7 * mean(misses.iter().copied()) {
                break;
            }
            trust.iter_mut().zip(&misses).for_each(|(trust, miss)| *trust = bisquare(miss / limit));
            curve = fit(&trust);
        }
        curve
    }

    /// The weighted least-squares line at an anchor, or the weighted mean if the window has almost no width.
    fn fit(&self, anchor: &Anchor, y: &[f64], trust: &[f64]) -> f64 {
        let [xs, ys, trust] = [&self.x[..], y, trust].map(|values| &values[anchor.window.clone()]);
        let sums = window_sums([xs, ys, trust], self.x[anchor.place], anchor.reach);
        if sums[0] <= 0.0 {
            return y[anchor.place];
        }
        let [_, x, xx, y, xy] = sums.map(|sum| sum / sums[0]);
        let (variance, range) = (xx - x * x, self.x[self.x.len() - 1] - self.x[0]);
        if variance > (0.001 * range).powi(2) { y - x * (xy - x * y) / variance } else { y }
    }
}

fn bisquare(miss: f64) -> f64 {
    let weight = if miss <= 0.001 { 1.0 } else { (1.0 - miss * miss).powi(2) };
    if miss <= 0.999 { weight } else { 0.0 }
}

/// The sums of 1, x, x², y and xy under tricube weights times `trust`, with x measured from `centre`.
#[inline(never)]
fn window_sums([x, y, trust]: [&[f64]; 3], centre: f64, reach: f64) -> [f64; 5] {
    let (scale, mut sums) = (if reach > 0.0 { reach.powi(-3) } else { 0.0 }, [f64x4::ZERO; 5]);
    let mut add = |x: f64x4, y: f64x4, trust: f64x4| {
        let x = x - centre;
        let fall = f64x4::ONE - (x * x * x).abs() * scale;
        let weight = fall * fall * (fall * trust);
        let moment = weight * x;
        sums = [sums[0] + weight, sums[1] + moment, sums[2] + moment * x, sums[3] + weight * y, sums[4] + moment * y];
    };
    quads(x).zip(quads(y)).zip(quads(trust)).for_each(|((x, y), trust)| add(x, y, trust));
    add(last_few(x), last_few(y), last_few(trust));
    sums.map(total)
}

/// Straight lines between some points, flat beyond both ends.
#[derive(Clone, Debug)]
pub struct Curve {
    points: Vec<(f64, f64)>,
    pieces: Box<[Piece; 256]>,
    /// For each cell of an even grid, the first piece that reaches into it.
    first_piece: Box<[u8; CELLS]>,
    cells_per_unit: f64,
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    end: f64,
    value_at_end: f64,
    slope: f64,
}

impl Curve {
    /// Through from 1 to 255 points of increasing x.
    fn through(points: Vec<(f64, f64)>) -> Self {
        let (first, last) = (points[0], points[points.len() - 1]);
        let mut pieces = Box::new([Piece { end: last.0, value_at_end: last.1, slope: 0.0 }; 256]);
        for (piece, &[from, to]) in pieces.iter_mut().zip(points.array_windows()) {
            *piece = Piece { end: to.0, value_at_end: to.1, slope: (to.1 - from.1) / (to.0 - from.0) };
        }
        let step = (last.0 - first.0) / (CELLS - 1) as f64;
        let (mut first_piece, mut piece) = (Box::new([0; CELLS]), 0);
        for (cell, entry) in first_piece.iter_mut().enumerate() {
            while pieces[usize::from(piece)].end < first.0 + (cell as f64 - 0.51) * step {
                piece += 1;
            }
            *entry = piece;
        }
        Self { points, pieces, first_piece, cells_per_unit: if step > 0.0 { 1.0 / step } else { 0.0 } }
    }

    /// The corners, from left to right.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// Replaces each x by the curve's height there.
    #[inline(never)]
    pub fn read(&self, values: &mut [f64]) {
        // Adding this leaves the nearest whole number in the low bits, which is faster than a checked conversion.
        const ROUNDER: f64 = 4_503_599_627_370_496.0;
        let (low, high) = (self.points[0].0, self.points[self.points.len() - 1].0);
        for value in values {
            let x = if *value < low { low } else { *value };
            let x = if x > high { high } else { x };
            let mut number = self.first_piece[((x - low) * self.cells_per_unit + ROUNDER).to_bits() as usize % CELLS];
            while x > self.pieces[usize::from(number)].end {
                number += 1;
            }
            let piece = &self.pieces[usize::from(number)];
            *value = piece.value_at_end + piece.slope * (x - piece.end);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_close, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_line_is_kept_and_flat_beyond_its_ends(mut x in prop::collection::vec(-9.0..9.0_f64, 100..600)) {
            x[0] = f64::NAN;
            let y: Vec<f64> = x.iter().map(|x| 2.0 - 0.5 * x).collect();
            let curve = Lowess::new(&x, 0.5).smooth(&y);
            x[0] = 50.0;
            curve.read(&mut x);
            assert_close(x[0], y[1..].iter().copied().fold(f64::INFINITY, f64::min), 1e-9);
            x.iter().zip(&y).skip(1).for_each(|(&fit, &y)| assert_close(fit, y, 1e-9));
        }
    }

    #[test]
    fn an_outlier_is_ignored_and_ties_share_a_fit() {
        let x: Vec<f64> = (0..60).map(|i| f64::from(i / 2)).collect();
        let mut y: Vec<f64> = (0..60).map(|i| f64::from(i % 2) * 0.1).collect();
        y[31] = 100.0;
        let curve = Lowess::new(&x, 0.5).smooth(&y);
        assert_eq!(curve.points().len(), 30);
        curve.points().iter().for_each(|point| assert_close(point.1, 0.05, 0.01));
        assert_eq!(Lowess::new(&[1.0; 2], 0.5).smooth(&[2.0, 4.0]).points(), [(1.0, 3.0)]);
    }
}
