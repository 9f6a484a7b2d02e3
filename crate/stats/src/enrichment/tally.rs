//! What is kept of one subset's null scores: enough for its normalised score and its counted p-values.

use std::f64::consts::LN_2;

use super::SAME_SCORE;
use crate::special::trigamma;

/// Counts of null scores against one observed score. In each pair, the positive side comes first; 0 is on both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    observed: f64,
    draws: u32,
    on_side: [u32; 2],
    magnitudes: [f64; 2],
    /// Scores at least as large as the observed one.
    reaching: [u32; 2],
}

impl Tally {
    /// No null scores yet.
    pub fn new(observed: f64) -> Self {
        Self { observed, ..Self::default() }
    }

    /// Counts more null scores.
    #[inline(never)]
    pub fn add(&mut self, scores: &[f64]) {
        let least = (self.observed.abs() - SAME_SCORE).max(f64::MIN_POSITIVE);
        let mut tally = *self;
        for &score in scores {
            for (side, magnitude) in [score, -score].into_iter().enumerate() {
                tally.on_side[side] += u32::from(magnitude >= 0.0);
                tally.reaching[side] += u32::from(magnitude >= least);
                tally.magnitudes[side] += 0.5 * (magnitude + magnitude.abs());
            }
        }
        *self = Self { draws: self.draws + scores.len() as u32, ..tally };
    }

    fn side(&self) -> usize {
        usize::from(self.observed < 0.0)
    }

    /// How many null scores were counted.
    pub fn draws(&self) -> u32 {
        self.draws
    }

    /// How many have the observed score's sign.
    pub fn on_side(&self) -> u32 {
        self.on_side[self.side()]
    }

    /// How many of those are at least as large as it.
    pub fn reaching(&self) -> u32 {
        self.reaching[self.side()]
    }

    /// How many of either sign are at least as large as it.
    pub fn reaching_either(&self) -> u32 {
        self.reaching[0] + self.reaching[1]
    }

    /// What normalises a positive and a negative score: one over the mean magnitude on that side, or 0 if there is none.
    pub fn factors(&self) -> [f64; 2] {
        let factor = |side: usize| f64::from(self.on_side[side]) / self.magnitudes[side];
        [0, 1].map(|side| if self.magnitudes[side] > 0.0 { factor(side) } else { 0.0 })
    }

    /// The normalised enrichment score; NaN if the null has nothing on its side.
    pub fn normalized(&self) -> f64 {
        let factor = self.factors()[self.side()];
        if factor > 0.0 || self.observed == 0.0 { self.observed * factor } else { f64::NAN }
    }

    /// The standard error of log2 p, for a p that rests on `count` of the draws (Korotkevich 2021).
    pub fn log2_error(&self, count: u32) -> f64 {
        (trigamma(f64::from(count) + 1.0) - trigamma(f64::from(self.draws) + 1.0)).sqrt() / LN_2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_on_both_sides_and_a_near_tie_reaches() {
        let mut tally = Tally::new(-0.5);
        tally.add(&[0.75, 0.0, -0.25]);
        tally.add(&[-0.5 + 1e-12, 0.25]);
        assert_eq!((tally.draws(), tally.on_side(), tally.reaching(), tally.reaching_either()), (5, 3, 1, 2));
        assert!((tally.normalized() + 2.0).abs() < 1e-9);
        assert!(Tally::new(0.5).normalized().is_nan());
    }
}
