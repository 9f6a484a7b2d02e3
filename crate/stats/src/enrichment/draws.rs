//! Random subsets of every size from one draw: a subset that grows by one member is as random as before.
//!
//! Growing by a member and scoring both cost O(size), in loops that run on vectors.

use rand::RngExt;
use wide::f64x4;

use crate::random::Stream;

/// More new members than this are sorted in together.
const LEAP: usize = 100;

/// A uniformly random subset of the ranks, which can grow.
pub struct RandomSubset<'a> {
    weights: &'a [f64],
    /// The members, in increasing order.
    ranks: Vec<u32>,
    /// The weight of the first 0, 1, 2, ... members.
    risen: Vec<f64>,
}

impl<'a> RandomSubset<'a> {
    /// An empty subset of the ranks that have these weights.
    pub fn new(weights: &'a [f64]) -> Self {
        Self { weights, ranks: Vec::new(), risen: vec![0.0] }
    }

    /// Empties it for another draw.
    pub fn clear(&mut self) {
        self.ranks.clear();
        self.risen.truncate(1);
    }

    /// Adds random members until there are `size`, which is less than the number of ranks.
    #[inline(never)]
    pub fn grow(&mut self, size: usize, random: &mut Stream) {
        if size > self.ranks.len() + LEAP {
            return self.leap(size, random);
        }
        while self.ranks.len() < size {
            let rank = random.random_range(0..self.weights.len() as u32);
            if let Err(member) = self.ranks.binary_search(&rank) {
                let weight = self.weights[rank as usize];
                self.ranks.insert(member, rank);
                self.risen.insert(member + 1, self.risen[member]);
                self.risen[member + 1..].iter_mut().for_each(|risen| *risen += weight);
            }
        }
    }

    /// Adds the same members as one at a time would, by sorting.
    fn leap(&mut self, size: usize, random: &mut Stream) {
        while self.ranks.len() + LEAP < size {
            self.ranks.resize_with(size, || random.random_range(0..self.weights.len() as u32));
            self.ranks.sort_unstable();
            self.ranks.dedup();
        }
        self.risen.truncate(1);
        self.risen.extend(self.ranks.iter().scan(0.0, |risen, &rank| {
            *risen += self.weights[rank as usize];
            Some(*risen)
        }));
        self.grow(size, random);
    }

    /// The highest and the lowest point of its walk.
    #[inline(never)]
    pub fn extremes(&self) -> (f64, f64) {
        let size = self.ranks.len();
        let total = self.risen[size];
        if total == 0.0 || size < 4 {
            return super::extremes(&self.ranks, self.weights);
        }
        // Heights are kept multiplied by the total weight.
        let fall = total / (self.weights.len() - size) as f64;
        let (mut top, mut bottom) = (f64x4::ZERO, f64x4::ZERO);
        let mut visit = |ranks: &[u32; 4], before: &[f64; 4], after: &[f64; 4], passed: f64x4| {
            let fallen = (f64x4::from_i32x4(bytemuck::cast(*ranks)) - passed) * fall;
            top = top.fast_max(f64x4::from(*after) - fallen);
            bottom = bottom.fast_min(f64x4::from(*before) - fallen);
        };
        // The second run covers the members that the first leaves over, and perhaps some again.
        for first in [0, size - 4] {
            let mut passed = f64x4::from([0.0, 1.0, 2.0, 3.0]) + first as f64;
            let (before, after) = (self.risen[first..].as_chunks().0, self.risen[first + 1..].as_chunks().0);
            for ((ranks, before), after) in self.ranks[first..].as_chunks().0.iter().zip(before).zip(after) {
                visit(ranks, before, after, passed);
                passed += f64x4::splat(4.0);
            }
        }
        let ([a, b, c, d], [e, f, g, h]) = (top.to_array(), bottom.to_array());
        (a.max(b).max(c.max(d)) / total, e.min(f).min(g.min(h)) / total)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        enrichment::extremes,
        random::stream,
        testing::{assert_close, seeded},
    };

    #[test]
    fn a_leap_reaches_the_same_subset_as_steps() {
        let weights: Vec<f64> = (0..900).map(f64::from).collect();
        let [stepped, leapt] = [1, 400].map(|stride| {
            let (mut subset, mut random) = (RandomSubset::new(&weights), stream(1, "test", &[]));
            (0..=800).step_by(stride).for_each(|size| subset.grow(size, &mut random));
            (subset.ranks, subset.risen)
        });
        assert_eq!(stepped, leapt);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_size_scores_as_a_fresh_walk(weights in prop::collection::vec(-2.0..1.0_f64, 2..60), seed: u64) {
            let weights: Vec<f64> = weights.iter().map(|weight| weight.max(0.0)).collect();
            let (mut subset, mut random) = (RandomSubset::new(&weights), stream(seed, "test", &[]));
            for size in 1..weights.len() {
                subset.grow(size, &mut random);
                assert!(subset.ranks.len() == size && subset.ranks.is_sorted_by(|a, b| a < b));
                let (got, expected) = (subset.extremes(), extremes(&subset.ranks, &weights));
                assert_close(got.0, expected.0, 1e-12);
                assert_close(got.1, expected.1, 1e-12);
            }
        }
    }
}
