//! One subset of the population, and the swaps that mix it. Each swap walks the whole subset again.

use rand::Rng;

use crate::{
    enrichment::extremes,
    random::{Stream, pick},
};

/// Tops are compared on a grid of this many steps to the unit, so that rounding cannot part equal ones.
const GRID: f64 = (1_u64 << 40) as f64;

/// What orders subsets: the top, and then a random tag, without which equal tops would stall the climb.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    steps: u64,
    tag: u64,
}

impl Key {
    pub fn top(self) -> f64 {
        self.steps as f64 / GRID
    }
}

/// The ranking, as all chains of one size see it.
pub(super) struct Track {
    /// Whole numbers, so that sums are exact. Each is at least 1, which gives equal weights to a subset whose members
    /// have none.
    weights: Vec<f64>,
    tags: Vec<u64>,
    size: usize,
}

impl Track {
    pub fn new(weights: &[f64], size: usize, random: &mut Stream) -> Self {
        let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let unit = (1_u64 << 52) as f64 / size.next_power_of_two() as f64;
        Self {
            weights: weights.iter().map(|weight| (weight / largest * unit).ceil().max(1.0)).collect(),
            tags: weights.iter().map(|_| random.next_u64()).collect(),
            size,
        }
    }

    /// The index of a random member, and a random rank to replace it.
    fn propose(&self, random: &mut Stream) -> (usize, u32) {
        let bits = random.next_u64();
        (pick((bits >> 32) as u32, self.size as u32) as usize, pick(bits as u32, self.weights.len() as u32))
    }
}

#[derive(Clone, Default)]
pub(super) struct Chain {
    /// The members' ranks, in the order in which they were drawn.
    members: Vec<u32>,
    sorted: Vec<u32>,
    tag: u64,
}

impl Chain {
    /// A uniformly random subset.
    pub fn random(track: &Track, random: &mut Stream) -> Self {
        let mut chain = Self::default();
        while chain.members.len() < track.size {
            let (_, rank) = track.propose(random);
            if chain.sorted.binary_search(&rank).is_err() {
                chain.members.push(rank);
                chain.toggle(track, rank);
            }
        }
        chain
    }

    /// The members in increasing order.
    pub fn ranks(&self) -> &[u32] {
        &self.sorted
    }

    pub fn key(&self, track: &Track) -> Key {
        Key { steps: (extremes(&self.sorted, &track.weights).0 * GRID).round() as u64, tag: self.tag }
    }

    /// Tries `moves` swaps of a random member for a random rank, keeping those that leave the key above `bound`, and
    /// returns how many it kept.
    #[inline(never)]
    pub fn mix(&mut self, track: &Track, bound: Key, moves: usize, random: &mut Stream) -> usize {
        let mut accepted = 0;
        for _ in 0..moves {
            let (index, new) = track.propose(random);
            let old = self.members[index];
            if self.sorted.binary_search(&new).is_ok() {
                accepted += usize::from(new == old);
                continue;
            }
            [old, new].into_iter().for_each(|rank| self.toggle(track, rank));
            if self.key(track) > bound {
                self.members[index] = new;
                accepted += 1;
            } else {
                [new, old].into_iter().for_each(|rank| self.toggle(track, rank));
            }
        }
        // Skipping a number keeps the random stream, and so the p, that a saved recipe's seed gives.
        random.next_u64();
        accepted
    }

    /// Adds a rank that is absent, or removes one that is present.
    fn toggle(&mut self, track: &Track, rank: u32) {
        self.tag ^= track.tags[rank as usize];
        match self.sorted.binary_search(&rank) {
            Ok(index) => _ = self.sorted.remove(index),
            Err(index) => self.sorted.insert(index, rank),
        }
    }
}
