//! Tail probabilities by adaptive multilevel splitting (Korotkevich et al. 2021).
//!
//! A population of random subsets is driven upward: at each level the lower half is replaced by copies of the upper,
//! and all are mixed by swaps that keep them above the median. A probability P costs about -log2 P levels, each of some
//! 150 swaps for every member, and a swap walks the whole subset.

use std::f64::consts::LN_2;

use libm::{exp, log2};
use rand::RngExt;

use super::{
    Estimate, Null, SAME_SCORE, Target,
    chain::{Chain, Key, Track},
};
use crate::{
    random::Stream,
    special::{digamma, trigamma},
};

/// The number of subsets in the population.
const POPULATION: usize = 101;
/// Mixing ends after this many sweeps. Only a population that has all but run out of subsets gets there.
const MAX_SWEEPS: usize = 20_000;

/// The p of each target, resolved down to `min_p`, from one run.
pub(super) fn estimate(null: &Null, targets: &[Target], min_p: f64, random: &mut Stream) -> Vec<Estimate> {
    if targets.is_empty() {
        return Vec::new();
    }
    let track = Track::new(null.weights, null.size, random);
    let mut chains: Vec<Chain> = (0..POPULATION).map(|_| Chain::random(&track, random)).collect();
    let mut estimates = vec![Estimate::below(min_p); targets.len()];
    let mut pending: Vec<usize> = (0..targets.len()).collect();
    let ln_share = |count: usize| digamma(count as f64) - digamma(POPULATION as f64 + 1.0);
    let mut ln_level = 0.0;
    loop {
        let mut keys: Vec<(Key, usize)> = chains.iter().map(|chain| chain.key(&track)).zip(0..).collect();
        keys.sort_unstable();
        let low = count_low(&keys);
        let bound = keys[low - 1].0;
        let is_reached = |number: &mut usize| low == POPULATION || targets[*number].score - SAME_SCORE <= bound.top();
        for number in pending.extract_if(.., is_reached) {
            let target = targets[number];
            let count = chains.iter().filter(|chain| null.reaches(chain.ranks(), target.score)).count();
            let found = Estimate::new(ln_level + ln_share(count.max(1)), target, min_p, log2_error);
            estimates[number] = if count > 0 { found } else { Estimate::below(found.p) };
        }

        ln_level += ln_share(POPULATION - low + 1);
        if pending.iter().all(|&number| exp(ln_level) < min_p * targets[number].side_chance) {
            return estimates;
        }
        for &(_, replaced) in &keys[..low] {
            let donor = keys[random.random_range(low as u32..POPULATION as u32) as usize].1;
            chains[replaced] = chains[donor].clone();
        }
        mix(&mut chains, &track, null.size, bound, random);
    }
}

/// The standard error of log2 p, to which each level adds.
pub(super) fn log2_error(p: f64) -> f64 {
    let population = POPULATION as f64;
    let per_level = trigamma((population + 1.0) / 2.0) - trigamma(population + 1.0);
    ((1.0 - log2(p)).floor() * per_level).sqrt() / LN_2
}

/// Sweeps until half of all members have been swapped, then as long again. Mixing less biases p.
fn mix(chains: &mut [Chain], track: &Track, size: usize, bound: Key, random: &mut Stream) {
    let moves = (size / 10).max(1);
    let (mut accepted, mut sweeps) = (0, 0);
    while 2 * accepted < POPULATION * size && sweeps < MAX_SWEEPS {
        accepted += chains.iter_mut().map(|chain| chain.mix(track, bound, moves, random)).sum::<usize>();
        sweeps += 1;
    }
    for chain in chains {
        chain.mix(track, bound, moves * sweeps, random);
    }
}

/// How many of the sorted keys are below the median; if none is, how many equal the least.
fn count_low(keys: &[(Key, usize)]) -> usize {
    match keys.partition_point(|entry| entry.0 < keys[POPULATION / 2].0) {
        0 => keys.partition_point(|entry| entry.0 == keys[0].0),
        low => low,
    }
}
