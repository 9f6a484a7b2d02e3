//! GSEA's false discovery rate q and family-wise error rate (Subramanian 2005), from normalised null scores.
//!
//! Draws are taken one at a time, in constant time a score, and the memory is that of the observed scores alone.

mod pooled;

pub use pooled::PooledTail;

use super::SAME_SCORE;
use crate::describe::sorted;

/// Cells of the lookup grid for each observed score: enough that a cell seldom holds one.
const CELLS: usize = 8;

/// How the share of null scores beyond a threshold is taken over the draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The mean of each draw's share.
    ByDraw,
    /// One share of all the draws' scores, for draws in which the subsets are near copies of each other.
    Pooled,
}

/// Counts null scores against the observed ones, each sign apart.
pub struct ErrorRates {
    pooling: Pooling,
    sides: [Ladder; 2],
    draws: usize,
}

/// The observed magnitudes of one sign. A null score stands on the rung numbered by how many of them it reaches.
struct Ladder {
    /// Increasing, and ended by infinity.
    observed: Vec<f64>,
    /// The rung at the start of each cell.
    grid: Vec<u32>,
    cells_per_unit: f64,
    /// The null's share on each rung; after [`Ladder::accumulate`], on it or above.
    shares: Vec<f64>,
    /// Likewise, the draws whose largest score is on each rung.
    largest: Vec<f64>,
    total_share: f64,
}

impl Ladder {
    fn new(magnitudes: impl Iterator<Item = f64>) -> Self {
        let mut observed = sorted(magnitudes.filter(|&magnitude| magnitude >= 0.0));
        let cells = CELLS * observed.len() + 1;
        let cells_per_unit = cells as f64 / (observed.last().unwrap_or(&0.0) + 1.0);
        let start =
            |cell: usize| observed.partition_point(|&magnitude| magnitude * cells_per_unit < cell as f64) as u32;
        let grid = (0..cells).map(start).collect();
        observed.push(f64::INFINITY);
        let zeros = vec![0.0; observed.len()];
        Self { observed, grid, cells_per_unit, shares: zeros.clone(), largest: zeros, total_share: 0.0 }
    }

    #[inline]
    fn rung(&self, magnitude: f64) -> usize {
        let reach = (magnitude + SAME_SCORE).min(f64::MAX);
        let mut rung = self.grid[((reach * self.cells_per_unit) as usize).min(self.grid.len() - 1)] as usize;
        while self.observed[rung] <= reach {
            rung += 1;
        }
        rung
    }

    fn accumulate(&mut self) {
        for rung in (1..self.observed.len()).rev() {
            self.shares[rung - 1] += self.shares[rung];
            self.largest[rung - 1] += self.largest[rung];
        }
    }
}

impl ErrorRates {
    /// For these observed normalised scores, of which some may be missing.
    pub fn new(observed: &[f64], pooling: Pooling) -> Self {
        Self {
            pooling,
            sides: [1.0, -1.0].map(|sign| Ladder::new(observed.iter().map(|score| sign * score))),
            draws: 0,
        }
    }

    /// Counts one draw: its normalised scores, and the number of subsets for which each stands.
    #[inline(never)]
    pub fn add(&mut self, scores: &[f64], copies: &[f64]) {
        let (mut on_side, mut largest) = ([0.0; 2], [0.0_f64; 2]);
        for (&score, copies) in scores.iter().zip(copies) {
            on_side = [on_side[0] + copies * f64::from(score >= 0.0), on_side[1] + copies * f64::from(score <= 0.0)];
            largest = [largest[0].max(score), largest[1].max(-score)];
        }
        let units = on_side.map(|count| if self.pooling == Pooling::ByDraw { 1.0 / count.max(1.0) } else { 1.0 });
        for (&score, copies) in scores.iter().zip(copies) {
            let side = usize::from(score < 0.0);
            let rung = self.sides[side].rung(score.abs());
            self.sides[side].shares[rung] += copies * units[side];
        }
        for (side, ladder) in self.sides.iter_mut().enumerate() {
            let rung = ladder.rung(largest[side]);
            ladder.largest[rung] += 1.0;
            ladder.total_share += on_side[side] * units[side];
        }
        self.draws += 1;
    }

    /// The q and the family-wise rate of each observed score. `extra` is 1 if the observed labelling counts as one more
    /// draw, and 0 if it is among them.
    pub fn finish(mut self, observed: &[f64], extra: f64) -> Vec<(f64, f64)> {
        self.sides.iter_mut().for_each(Ladder::accumulate);
        let rates = |&score: &f64| {
            if score == 0.0 || score.is_nan() {
                return (score + 1.0, score + 1.0);
            }
            let (ladder, magnitude) = (&self.sides[usize::from(score < 0.0)], score.abs());
            let below = |limit: f64| ladder.observed.partition_point(|&other| other < limit);
            let (rung, tested) = (below(magnitude) + 1, ladder.observed.len() - 1);
            let observed_share = (tested - below(magnitude - SAME_SCORE)) as f64 / tested as f64;
            let family_wise = (extra + ladder.largest[rung]) / (extra + self.draws as f64);
            (
                (ladder.shares[rung] / ladder.total_share / observed_share).min(1.0),
                if self.pooling == Pooling::ByDraw { family_wise } else { f64::NAN },
            )
        };
        observed.iter().map(rates).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        describe::mean,
        testing::{assert_close, seeded},
    };

    fn scores() -> impl Strategy<Value = Vec<f64>> {
        prop::collection::vec(prop_oneof![(-6..7).prop_map(|step| f64::from(step) / 2.0), -3.0..3.0], 7)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn rates_match_their_definitions(observed in scores(), draws in prop::collection::vec(scores(), 5..20)) {
            let mut rates = ErrorRates::new(&observed, Pooling::ByDraw);
            draws.iter().for_each(|draw| rates.add(draw, &[1.0; 7]));
            for (&score, (q, family_wise)) in observed.iter().zip(rates.finish(&observed, 1.0)).filter(|at| *at.0 != 0.0) {
                let count = |scores: &[f64], least: f64| scores.iter().filter(|&other| other * score.signum() >= least).count() as f64;
                let share = |scores: &[f64]| count(scores, score.abs()) / count(scores, 0.0);
                assert_close(q, (mean(draws.iter().map(|draw| share(draw))) / share(&observed)).min(1.0), 1e-12);
                let reached = draws.iter().filter(|draw| count(draw, score.abs()) > 0.0).count();
                assert_close(family_wise, (reached + 1) as f64 / (draws.len() + 1) as f64, 1e-12);
            }
        }
    }
}
