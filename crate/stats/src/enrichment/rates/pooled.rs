//! P-values against the null scores of all subsets together, each normalised by its own subset's null.
//!
//! B draws of S subsets resolve a p of 1/(B·S), where one subset's own draws stop at 1/B.

use std::f64::consts::LN_2;

use super::Ladder;

/// Counts normalised null scores against the observed ones, each sign apart.
pub struct PooledTail {
    sides: [Side; 2],
    draws: f64,
}

struct Side {
    /// Its shares count the null scores on each rung or above.
    ladder: Ladder,
    /// The sum over the draws of each such count squared.
    squares: Vec<f64>,
    /// The scores on each rung in the draw at hand.
    counts: Vec<u32>,
}

impl PooledTail {
    /// For these observed normalised scores, of which some may be missing.
    pub fn new(observed: &[f64]) -> Self {
        let side = |sign: f64| {
            let ladder = Ladder::new(observed.iter().map(|score| sign * score));
            Side { squares: vec![0.0; ladder.observed.len()], counts: vec![0; ladder.observed.len()], ladder }
        };
        Self { sides: [1.0, -1.0].map(side), draws: 0.0 }
    }

    /// Counts the normalised scores of one draw.
    #[inline(never)]
    pub fn add(&mut self, scores: &[f64]) {
        for &score in scores {
            let side = &mut self.sides[usize::from(score < 0.0)];
            side.counts[side.ladder.rung(score.abs())] += 1;
        }
        for Side { ladder, squares, counts } in &mut self.sides {
            let mut reaching = 0.0;
            for ((count, total), square) in counts.iter_mut().zip(&mut ladder.shares).zip(squares).rev() {
                reaching += f64::from(std::mem::take(count));
                *total += reaching;
                *square += reaching * reaching;
            }
        }
        self.draws += 1.0;
    }

    /// The share of the null scores of its sign that reach one of the observed scores, counting that score too; and the
    /// standard error of log2 of that share, from how the counts vary between draws.
    pub fn p(&self, score: f64) -> (f64, f64) {
        if score == 0.0 || score.is_nan() {
            return (score + 1.0, score);
        }
        let Side { ladder, squares, .. } = &self.sides[usize::from(score < 0.0)];
        let rung = ladder.observed.partition_point(|&other| other < score.abs()) + 1;
        let reaching = ladder.shares[rung];
        let variance = (squares[rung] - reaching * reaching / self.draws).max(0.0);
        ((reaching + 1.0) / (ladder.shares[0] + 1.0), (variance + 1.0).sqrt() / (reaching + 1.0) / LN_2)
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
        fn matches_counting(scores in prop::collection::vec(-3.0..3.0_f64, 60)) {
            let (observed, null) = scores.split_at(6);
            let mut tail = PooledTail::new(observed);
            null.chunks(6).for_each(|draw| tail.add(draw));
            for &score in observed {
                let reaching = |least: f64| null.iter().filter(|&&other| other * score.signum() >= least).count() as f64;
                assert_close(tail.p(score).0, (reaching(score.abs()) + 1.0) / (reaching(0.0) + 1.0), 1e-12);
            }
        }
    }
}
