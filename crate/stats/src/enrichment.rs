//! The enrichment score of a subset in a ranking (Subramanian 2005), and its distribution under a null.
//!
//! A subset is given by its members' ranks, counted from 0. [`crate::walk`] scores many subsets in many
//! rankings; this module finds where one walk peaks, draws random subsets, and turns null scores into error rates.

mod draws;
mod rates;
pub mod tail;
mod tally;

pub use draws::RandomSubset;
pub use rates::{ErrorRates, PooledTail, Pooling};
use serde::{Deserialize, Serialize};
pub use tally::Tally;
use wide::f64x2;

/// Heights of one walk that differ by no more than this are equal.
const SAME_HEIGHT: f64 = 1e-12;
/// A null score that falls short of the observed one by no more than this still reaches it.
pub const SAME_SCORE: f64 = 1e-10;

/// Which extreme of the walk is its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// Whichever is larger in magnitude.
    Both,
    /// The highest point.
    Up,
    /// The lowest point.
    Down,
}

impl Side {
    /// The score of a walk with these extremes.
    #[inline]
    pub fn score(self, top: f64, bottom: f64) -> f64 {
        match self {
            Self::Up => top,
            Self::Down => bottom,
            Self::Both => top * f64::from(top + bottom > SAME_HEIGHT) + bottom * f64::from(top + bottom < -SAME_HEIGHT),
        }
    }
}

/// |score|^`exponent` for each of `scores`, which are finite and in decreasing order, scaled to at most 1.
#[inline(never)]
pub fn weights(scores: &[f64], exponent: f64) -> Vec<f64> {
    let ends = [scores.first(), scores.last()].into_iter().flatten();
    let largest = ends.fold(f64::MIN_POSITIVE, |largest, score| largest.max(score.abs()));
    let sizes = scores.iter().map(|score| score.abs() / largest);
    // The usual exponents avoid `pow`, which would cost a permutation test more than its walks.
    match exponent {
        0.0 => vec![1.0; scores.len()],
        1.0 => sizes.collect(),
        1.5 => sizes.map(|size| size * size.sqrt()).collect(),
        2.0 => sizes.map(|size| size * size).collect(),
        _ => sizes.map(|size| libm::pow(size, exponent)).collect(),
    }
}

/// The walk's height just before and just after each member. `ranks` increase.
pub(crate) fn heights<'a>(ranks: &'a [u32], weights: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + Clone + 'a {
    let sum: f64 = ranks.iter().map(|&rank| weights[rank as usize]).sum();
    let total = if sum > 0.0 { sum } else { ranks.len() as f64 };
    let others = (weights.len() - ranks.len()).max(1) as f64;
    (0..).zip(ranks).scan(0.0, move |risen, (passed, &rank)| {
        let before = *risen;
        let fallen = f64::from(rank - passed) / others;
        *risen += if sum > 0.0 { weights[rank as usize] } else { 1.0 };
        Some((before / total - fallen, *risen / total - fallen))
    })
}

/// The highest and the lowest point of the walk of the members at `ranks`, which increase.
#[inline(never)]
pub fn extremes(ranks: &[u32], weights: &[f64]) -> (f64, f64) {
    // On a vector this takes no branch, as `max` and `min` would.
    let further = |so_far: f64x2, (before, after): (f64, f64)| so_far.fast_max(f64x2::from([after, -before]));
    let [top, depth] = heights(ranks, weights).fold(f64x2::ZERO, further).to_array();
    (top + 0.0, 0.0 - depth)
}

/// Where a walk reaches its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    /// The enrichment score.
    pub score: f64,
    turn: Turn,
}

/// The member, counted from 0 down the ranking, beside which the walk turns.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Turn {
    After(usize),
    Before(usize),
    /// The two extremes are equally large.
    Nowhere,
}

impl Peak {
    /// The peak of the walk of the members at `ranks`, which increase.
    pub fn new(ranks: &[u32], weights: &[f64], side: Side) -> Self {
        let (top, bottom) = extremes(ranks, weights);
        let score = side.score(top, bottom);
        let mut heights = heights(ranks, weights);
        let turn = if side == Side::Up || score > 0.0 {
            heights.position(|(_, after)| after >= top - SAME_HEIGHT).map(Turn::After)
        } else if side == Side::Down || score < 0.0 {
            heights.position(|(before, _)| before <= bottom + SAME_HEIGHT).map(Turn::Before)
        } else {
            None
        };
        Self { score: if score.abs() <= SAME_HEIGHT { 0.0 } else { score }, turn: turn.unwrap_or(Turn::Nowhere) }
    }

    /// How many items the walk has passed at its peak.
    pub fn rank(self, ranks: &[u32]) -> Option<u32> {
        match self.turn {
            Turn::After(member) => Some(ranks[member] + 1),
            Turn::Before(member) => Some(ranks[member]),
            Turn::Nowhere => None,
        }
    }

    /// Which of the `size` members, counted down the ranking, lie between the peak and its end of the ranking.
    pub fn leading_members(self, size: usize) -> std::ops::Range<usize> {
        match self.turn {
            Turn::After(member) => 0..member + 1,
            Turn::Before(member) => member..size,
            Turn::Nowhere => 0..0,
        }
    }

    /// The ranks of those members, the most extreme first.
    pub fn leading_edge(self, ranks: &[u32]) -> Vec<u32> {
        let mut edge = ranks[self.leading_members(ranks.len())].to_vec();
        if matches!(self.turn, Turn::Before(_)) {
            edge.reverse();
        }
        edge
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn peaks_lie_beside_members() {
        let weights = weights(&[4.0, 3.0, 1.0, 0.0, -1.0, -2.0], 1.0);
        let up = Peak::new(&[0, 1, 4], &weights, Side::Both);
        assert_close(up.score, 7.0 / 8.0, 1e-15);
        assert_eq!((up.rank(&[0, 1, 4]), up.leading_edge(&[0, 1, 4])), (Some(2), vec![0, 1]));
        let down = Peak::new(&[2, 4, 5], &weights, Side::Both);
        assert_close(down.score, -0.75, 1e-15);
        assert_eq!((down.rank(&[2, 4, 5]), down.leading_edge(&[2, 4, 5])), (Some(4), vec![5, 4]));
        assert_close(Peak::new(&[3], &weights, Side::Up).score, 0.4, 1e-15);
    }

    #[test]
    fn equal_extremes_score_nothing() {
        let peak = Peak::new(&[0, 5], &[1.0; 6], Side::Both);
        assert_eq!((peak.score, peak.rank(&[0, 5]), peak.leading_edge(&[0, 5])), (0.0, None, vec![]));
    }
}
