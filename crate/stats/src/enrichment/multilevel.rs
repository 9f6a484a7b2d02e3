//! Very small tail probabilities of a random subset's enrichment score, by adaptive multilevel splitting
//! (Korotkevich et al. 2021).
//!
//! A population of random subsets is driven upward: at each level the lower half is replaced by copies of the upper,
//! and all are mixed by swaps that keep them above the median. A probability P costs about -log2 P levels, each of some
//! 150 swaps for every member, and a swap takes nearly constant time (see [`chain`]).

mod chain;

use std::f64::consts::LN_2;

use chain::{Chain, Key, Track};
use libm::{exp, log2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::SAME_SCORE;
use crate::{
    random::Stream,
    special::{digamma, trigamma},
};

/// The number of subsets in the population.
const POPULATION: usize = 101;
/// No p is resolved below this, whatever was asked for: it is near the least that a number can hold.
const SMALLEST_P: f64 = 1e-300;
/// Mixing ends after this many sweeps. Only a population that has all but run out of subsets gets there.
const MAX_SWEEPS: usize = 20_000;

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
    /// The standard error of log2 p; NaN if `p` is only a bound.
    pub log2_error: f64,
}

/// The null of one run: random subsets of one size, scored by their tops.
pub struct Null<'a> {
    /// The weight at each place. Reverse them to test bottoms.
    pub weights: &'a [f64],
    /// The number of members, from 1 to one less than the number of places.
    pub size: usize,
    /// Whether a top counts only if it is the walk's larger extreme.
    pub two_sided: bool,
}

impl Null<'_> {
    /// The p of each target, resolved down to `min_p`.
    pub fn estimate(&self, targets: &[Target], min_p: f64, random: &mut Stream) -> Vec<Estimate> {
        let (track, min_p) = (Track::new(self.weights, self.size, random), min_p.max(SMALLEST_P));
        let mut chains: Vec<Chain> = (0..POPULATION).map(|_| Chain::random(&track, random)).collect();
        let mut estimates = vec![Estimate { p: min_p, log2_error: f64::NAN }; targets.len()];
        let mut pending: Vec<usize> = (0..targets.len()).collect();
        let ln_share = |count: usize| digamma(count as f64) - digamma(POPULATION as f64 + 1.0);
        let mut ln_level = 0.0;
        loop {
            let mut keys: Vec<(Key, usize)> = chains.iter_mut().map(|chain| chain.key(&track)).zip(0..).collect();
            keys.sort_unstable();
            let low = count_low(&keys);
            let bound = keys[low - 1].0;
            let is_reached =
                |target: &mut usize| low == POPULATION || targets[*target].score - SAME_SCORE <= bound.top();
            let reached: Vec<usize> = pending.extract_if(.., is_reached).collect();
            let tops = if reached.is_empty() { Vec::new() } else { self.tops(&chains) };
            for target in reached {
                let Target { score, side_chance } = targets[target];
                let count = tops.iter().filter(|&&top| top >= score - SAME_SCORE).count();
                let p = (exp(ln_level + ln_share(count.max(1))) / side_chance).min(1.0);
                let log2_error = if count > 0 && p >= min_p { log2_error(p) } else { f64::NAN };
                estimates[target] = Estimate { p: p.max(min_p), log2_error };
            }

            ln_level += ln_share(POPULATION - low + 1);
            if pending.iter().all(|&target| exp(ln_level) < min_p * targets[target].side_chance) {
                return estimates;
            }
            for &(_, replaced) in &keys[..low] {
                let donor = keys[random.random_range(low as u32..POPULATION as u32) as usize].1;
                chains[replaced] = chains[donor].clone();
            }
            self.mix(&mut chains, &track, bound, random);
        }
    }

    /// The tops that count as scores.
    fn tops(&self, chains: &[Chain]) -> Vec<f64> {
        let extremes = chains.iter().map(|chain| super::extremes(&chain.places(), self.weights));
        extremes.filter(|(top, bottom)| !self.two_sided || top + bottom >= 0.0).map(|(top, _)| top).collect()
    }

    /// Sweeps until half of all members have been swapped, then as long again. Mixing less biases p.
    fn mix(&self, chains: &mut [Chain], track: &Track, bound: Key, random: &mut Stream) {
        let moves = (self.size / 10).max(1);
        let (mut accepted, mut sweeps) = (0, 0);
        while 2 * accepted < POPULATION * self.size && sweeps < MAX_SWEEPS {
            accepted += chains.iter_mut().map(|chain| chain.mix(track, bound, moves, random)).sum::<usize>();
            sweeps += 1;
        }
        for chain in chains {
            chain.mix(track, bound, moves * sweeps, random);
        }
    }
}

/// How many of the sorted keys are below the median; if none is, how many equal the least.
fn count_low(keys: &[(Key, usize)]) -> usize {
    match keys.partition_point(|entry| entry.0 < keys[POPULATION / 2].0) {
        0 => keys.partition_point(|entry| entry.0 == keys[0].0),
        low => low,
    }
}

fn log2_error(p: f64) -> f64 {
    let per_level = trigamma(POPULATION.div_ceil(2) as f64) - trigamma(POPULATION as f64 + 1.0);
    ((1.0 - log2(p)).floor() * per_level).sqrt() / LN_2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{describe::Moments, random::stream};

    /// Pr(top >= `height`) with equal weights, from the chance that the walk first gets there at each lattice point.
    fn exact_tail(items: usize, size: usize, height: f64) -> f64 {
        let (others, mut tail) = (items - size, 0.0);
        let mut chances = vec![vec![0.0; others + 2]; size + 2];
        chances[0][0] = 1.0;
        for (hits, misses) in (0..=size).flat_map(|hits| (0..=others).map(move |misses| (hits, misses))) {
            let (chance, left) = (chances[hits][misses], (items - hits - misses).max(1) as f64);
            if hits as f64 / size as f64 - misses as f64 / others as f64 >= height - SAME_SCORE {
                tail += chance;
            } else {
                chances[hits + 1][misses] += chance * (size - hits) as f64 / left;
                chances[hits][misses + 1] += chance * (others - misses) as f64 / left;
            }
        }
        tail
    }

    #[test]
    fn deep_tails_are_unbiased_and_as_precise_as_stated() {
        let null = Null { weights: &[1.0; 1000], size: 40, two_sided: false };
        let targets = [0.3, 0.55].map(|score| Target { score, side_chance: 1.0 });
        let runs: Vec<_> = (0..40).map(|seed| null.estimate(&targets, 0.0, &mut stream(seed, "test", &[]))).collect();
        for (number, target) in targets.iter().enumerate() {
            let exact = exact_tail(1000, 40, target.score);
            let errors: Vec<f64> =
                runs.iter().map(|run| log2(run[number].p / exact) / run[number].log2_error).collect();
            let errors = Moments::of(&errors);
            assert!(errors.mean.abs() < 0.5 && (0.6..1.5).contains(&errors.sd()), "{exact}: {errors:?}");
        }
    }

    #[test]
    fn the_most_extreme_subset_ends_the_run_and_min_p_gives_a_bound() {
        let null = Null { weights: &[1.0; 30], size: 3, two_sided: true };
        let best = [Target { score: 1.0, side_chance: 1.0 }];
        let found = null.estimate(&best, 0.0, &mut stream(1, "test", &[]))[0];
        assert!(log2(found.p * 4060.0).abs() < 2.0, "{found:?}");
        let bounded = null.estimate(&best, 0.01, &mut stream(1, "test", &[]))[0];
        assert!(bounded.p == 0.01 && bounded.log2_error.is_nan());
    }
}
