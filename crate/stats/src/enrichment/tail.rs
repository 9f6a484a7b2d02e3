//! Very small tail probabilities of a random subset's enrichment score: the p of fgsea (Korotkevich et al. 2021).
//!
//! Two estimators share the work. Importance sampling ([`sampling`]) takes some hundreds of subsets, or thousands for the
//! smallest p, but needs a good guess at what a high-scoring subset looks like. Where it has none, as for very small
//! subsets, multilevel splitting ([`splitting`]) takes over, which needs no guess but is far slower and less precise.
//!
//! Sampling saves 83% of the `preranked` workload: 1.5 s against 8.9 s by splitting alone, even with swaps in nearly
//! constant time (CPU time of a whole run in Chromium; the median of five runs, against one).

mod bits;
mod chain;
mod sampling;
mod splitting;
mod strata;
mod tilt;

use libm::{exp, log};
use serde::{Deserialize, Serialize};
use strata::Strata;

use super::SAME_SCORE;
use crate::random::Stream;

/// No p is resolved below this, whatever was asked for: it is near the least that a number can hold.
const SMALLEST_P: f64 = 1e-300;

/// An observed score whose p is wanted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Target {
    /// The height of its top.
    pub score: f64,
    /// The chance that a null score has its sign, by which the tail probability is divided.
    pub side_chance: f64,
}

/// A p-value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Estimate {
    /// The estimate, or a bound above it.
    pub p: f64,
    /// The standard error of log2 p under splitting, as fgsea gives it, or sampling's own if that was used and is
    /// greater; NaN if `p` is only a bound.
    pub log2_error: f64,
}

impl Estimate {
    fn new(ln_tail: f64, target: Target, min_p: f64, log2_error: impl Fn(f64) -> f64) -> Self {
        let p = (exp(ln_tail) / target.side_chance).min(1.0);
        if p < min_p {
            return Self::below(min_p);
        }
        Self { p, log2_error: log2_error(p) }
    }

    fn below(p: f64) -> Self {
        Self { p, log2_error: f64::NAN }
    }
}

/// Random subsets of one size, scored by their tops.
pub struct Null<'a> {
    /// The weight at each rank. Reverse them to test bottoms.
    pub weights: &'a [f64],
    /// The number of members, from 1 to one less than the ranking's length.
    pub size: usize,
    /// Whether a top counts only if it is the walk's larger extreme.
    pub two_sided: bool,
}

impl Null<'_> {
    /// The p of each target, resolved down to `min_p`. Each starts from `random` as it is given, so that equal scores
    /// get equal p.
    pub fn estimate(&self, targets: &[Target], min_p: f64, random: &Stream) -> Vec<Estimate> {
        let (strata, min_p) = (Strata::new(self.weights), min_p.max(SMALLEST_P));
        let sample = |&target: &Target| {
            let ln_floor = log(min_p) + log(target.side_chance);
            let (ln_tail, log2_error) = sampling::ln_tail(self, &strata, target.score, ln_floor, &mut random.clone())?;
            Some(Estimate::new(ln_tail, target, min_p, |p| log2_error.max(splitting::log2_error(p))))
        };
        let sampled: Vec<Option<Estimate>> = targets.iter().map(sample).collect();
        let rest: Vec<Target> = targets.iter().zip(&sampled).filter(|(_, p)| p.is_none()).map(|(&t, _)| t).collect();
        let mut split = splitting::estimate(self, &rest, min_p, &mut random.clone()).into_iter();
        sampled.into_iter().filter_map(|estimate| estimate.or_else(|| split.next())).collect()
    }

    /// Whether the members at `ranks`, which increase, score as high as `score`.
    fn reaches(&self, ranks: &[u32], score: f64) -> bool {
        let (top, bottom) = super::extremes(ranks, self.weights);
        top >= score - SAME_SCORE && (!self.two_sided || top + bottom >= 0.0)
    }
}

#[cfg(test)]
mod tests;
