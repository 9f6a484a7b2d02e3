//! A few points that stand for many, in any weighted sum of a polynomial in x.
//!
//! A polynomial of degree below [`NODES`] equals its interpolant through as many Chebyshev nodes. So handing each point's
//! weight to the nodes, in the shares by which they interpolate it, leaves the sum as it was.

use std::{array, f64::consts::PI, sync::LazyLock};

use wide::f64x4;

use super::Points;
use crate::lanes::{last_few, quads, total};

/// A tricube weight has degree 9 on either side of its centre, and a line's sums multiply it by up to x².
const NODES: usize = 12;

/// Each Chebyshev polynomial at each node: nodes by degrees.
static AT_NODES: LazyLock<[[f64; NODES]; NODES]> = LazyLock::new(|| {
    array::from_fn(|node| array::from_fn(|degree| libm::cos(PI * (node as f64 + 0.5) * degree as f64 / NODES as f64)))
});

/// Appends what stands for `points`, whose x increase: the nodes, or the points themselves if they are as few.
pub(super) fn condense(points: Points, condensed: &mut [Vec<f64>; 3]) {
    let [x, ..] = points;
    if x.len() <= NODES {
        return condensed.iter_mut().zip(points).for_each(|(all, own)| all.extend_from_slice(own));
    }
    let (middle, half) = (x[0].midpoint(x[x.len() - 1]), 0.5 * (x[x.len() - 1] - x[0]));
    let moments = moments(points, middle, if half.is_normal() { 1.0 / half } else { 0.0 });
    for node in &*AT_NODES {
        let [trust, y] = moments.map(|moments| (2.0 * crate::linalg::dot(&moments, node) - moments[0]) / NODES as f64);
        condensed.iter_mut().zip([middle + half * node[1], trust, y]).for_each(|(all, value)| all.push(value));
    }
}

/// The sums of each Chebyshev polynomial, times the trust and times the trusted y.
#[inline(never)]
fn moments([x, trust, y]: Points, middle: f64, scale: f64) -> [[f64; NODES]; 2] {
    let mut sums = [[f64x4::ZERO; 2]; NODES];
    let mut add = |x: f64x4, trust: f64x4, y: f64x4| {
        let x = (x - middle) * scale;
        let (mut now, mut next) = (f64x4::ONE, x);
        for sums in &mut sums {
            *sums = [sums[0] + now * trust, sums[1] + now * y];
            (now, next) = (next, (x + x) * next - now);
        }
    };
    quads(x).zip(quads(trust)).zip(quads(y)).for_each(|((x, trust), y)| add(x, trust, y));
    add(last_few(x), last_few(trust), last_few(y));
    [0, 1].map(|kind| sums.map(|sums| total(sums[kind])))
}
