//! Cleveland's (1979) robust locally weighted regression, with the anchors and the four passes of R's `lowess`.
//!
//! [`Lowess`] holds all that depends only on x, so that smoothing new y costs no sort. There are at most about 200
//! anchors. A pass condenses the points between each two, and then sums one window for each.

mod curve;
mod nodes;

use std::ops::Range;

pub use curve::Curve;
use serde::{Deserialize, Serialize};
use wide::f64x4;

use crate::{
    describe::{mean, median_in_place},
    lanes::{last_few, quads, total},
    rank::Sorter,
};

const PASSES: usize = 4;

/// The x of some points, the trust in each, and its y times that trust.
type Points<'a> = [&'a [f64]; 3];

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
    index: usize,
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
        let mut anchors = Vec::new();
        let mut index = 0;
        let mut left = 0;
        while index < count {
            let centre = x[index];
            while left + width < count && centre - x[left] > x[left + width] - centre {
                left += 1;
            }
            let reach = (centre - x[left]).max(x[left + width - 1] - centre);
            let start = left + x[left..].partition_point(|&x| centre - x > 0.999 * reach);
            anchors.push(Anchor { index, window: start..x.partition_point(|&x| x - centre <= 0.999 * reach), reach });
            index = x.partition_point(|&x| x <= centre).max(x.partition_point(|&x| x <= centre + gap) - 1);
        }
        Self { order, x, anchors }
    }

    /// Smooths `y`, which has an entry for each x that was given.
    pub fn smooth(&self, y: &[f64]) -> Curve {
        let y: Vec<f64> = self.order.iter().map(|&point| y[point as usize]).collect();
        let (mut trust, mut misses) = (vec![1.0; y.len()], vec![0.0; y.len()]);
        let mut curve = self.pass(&y, &trust);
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
            curve = self.pass(&y, &trust);
        }
        curve
    }

    fn pass(&self, y: &[f64], trust: &[f64]) -> Curve {
        let trusted: Vec<f64> = y.iter().zip(trust).map(|(y, trust)| y * trust).collect();
        let points = |range: Range<usize>| [&self.x[..], trust, &trusted].map(|all| &all[range.clone()]);
        // Where each stretch between two anchors starts: among the points, and among those that stand for them.
        let cuts: Vec<usize> = self.anchors.iter().map(|anchor| anchor.index).chain([y.len()]).collect();
        let (mut condensed, mut starts) = (<[Vec<f64>; 3]>::default(), vec![0]);
        for &[from, to] in cuts.array_windows() {
            nodes::condense(points(from..to), &mut condensed);
            starts.push(condensed[0].len());
        }
        let fit = |Anchor { index, window, reach }: &Anchor| {
            let first = cuts.partition_point(|&cut| cut < window.start);
            let last = cuts.partition_point(|&cut| cut <= window.end) - 1;
            let whole = condensed.each_ref().map(|all| &all[starts[first]..starts[last]]);
            let parts = [points(window.start..cuts[first]), whole, points(cuts[last]..window.end)];
            let [a, b, c] = parts.map(|part| window_sums(part, self.x[*index], *reach));
            (self.x[*index], self.height(std::array::from_fn(|sum| a[sum] + b[sum] + c[sum])).unwrap_or(y[*index]))
        };
        Curve::through(self.anchors.iter().map(fit).collect())
    }

    /// The height of the weighted least-squares line at an anchor, or the weighted mean if its window has almost no width.
    fn height(&self, sums: [f64; 5]) -> Option<f64> {
        let [_, x, xx, y, xy] = sums.map(|sum| sum / sums[0]);
        let (variance, range) = (xx - x * x, self.x[self.x.len() - 1] - self.x[0]);
        (sums[0] > 0.0).then(|| if variance > (0.001 * range).powi(2) { y - x * (xy - x * y) / variance } else { y })
    }
}

fn bisquare(miss: f64) -> f64 {
    let weight = if miss <= 0.001 { 1.0 } else { (1.0 - miss * miss).powi(2) };
    if miss <= 0.999 { weight } else { 0.0 }
}

/// The sums of 1, x, x², y and xy under tricube weights times the trust, with x measured from `centre`.
#[inline(never)]
fn window_sums([x, trust, y]: Points, centre: f64, reach: f64) -> [f64; 5] {
    let (scale, mut sums) = (if reach > 0.0 { reach.powi(-3) } else { 0.0 }, [f64x4::ZERO; 5]);
    let mut add = |x: f64x4, y: f64x4, trust: f64x4| {
        let x = x - centre;
        let fall = f64x4::ONE - (x * x * x).abs() * scale;
        let tricube = fall * fall * fall;
        let (weight, y) = (tricube * trust, tricube * y);
        let moment = weight * x;
        sums = [sums[0] + weight, sums[1] + moment, sums[2] + moment * x, sums[3] + y, sums[4] + y * x];
    };
    quads(x).zip(quads(y)).zip(quads(trust)).for_each(|((x, y), trust)| add(x, y, trust));
    add(last_few(x), last_few(y), last_few(trust));
    sums.map(total)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::testing::{assert_close, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn condensed_windows_match_sums_over_every_point(seed: u64, count in 2..4000, levels in prop_oneof![3.0..90.0_f64, Just(1e9_f64)]) {
            let mut random = crate::random::stream(seed, "test", &[]);
            let mut column = || (0..count).map(|_| random.random_range(0.0..1.0_f64)).collect::<Vec<f64>>();
            let x: Vec<f64> = column().iter().map(|x| (x.powi(4) * levels).round() / levels).collect();
            let (smoother, y, trust) = (Lowess::new(&x, 0.5), column(), column());
            let trusted: Vec<f64> = y.iter().zip(&trust).map(|(y, trust)| y * trust).collect();
            for (anchor, &(x, height)) in smoother.anchors.iter().zip(smoother.pass(&y, &trust).points()) {
                let window = [&smoother.x, &trust, &trusted].map(|all| &all[anchor.window.clone()]);
                assert_close(height, smoother.height(window_sums(window, x, anchor.reach)).unwrap(), 1e-10);
            }
        }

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
