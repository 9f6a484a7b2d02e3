//! The mean and the spread of each subset's ranks among all items, in one column at a time.
//!
//! Going up the ranking and handing each rank to the subsets that hold its item leaves every subset's ranks in order.
//! So no subset is sorted, and a column costs the number of items plus the subsets' total size.

use crate::{
    membership::Membership,
    rank::{Sorter, ties},
};

/// What makes the median absolute deviation estimate a normal standard deviation.
const MAD_FACTOR: f64 = 1.4826;

/// Ranks columns, reusing its memory.
pub struct SubsetRanks<'a> {
    holders: &'a Membership,
    /// Where each subset's ranks start, and where they end in this column.
    starts: Vec<u32>,
    ends: Vec<u32>,
    ranks: Vec<u32>,
    sorter: Sorter,
}

impl<'a> SubsetRanks<'a> {
    /// For subsets of these `sizes`. `holders` is their [`Membership::transposed`].
    pub fn new(holders: &'a Membership, sizes: &[u32]) -> Self {
        let starts: Vec<u32> = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size))).collect();
        Self { holders, ends: starts.clone(), starts, ranks: vec![0; holders.total_size()], sorter: Sorter::default() }
    }

    /// Ranks the observed `values` upward from 1, ties taking their lowest rank, and returns how many they are.
    #[inline(never)]
    pub fn rank(&mut self, values: &[f64]) -> usize {
        self.ends.copy_from_slice(&self.starts);
        let order = self.sorter.ascending(values);
        for (below, run) in ties(values, order) {
            for &item in run {
                for &subset in self.holders.get(item as usize) {
                    let end = &mut self.ends[subset as usize];
                    self.ranks[*end as usize] = below as u32 + 1;
                    *end += 1;
                }
            }
        }
        order.len()
    }

    /// The ranks of a subset's observed items, in increasing order.
    pub fn of(&self, subset: usize) -> &[u32] {
        &self.ranks[self.starts[subset] as usize..self.ends[subset] as usize]
    }
}

/// The mean of `ranks` among so many `items`, from -1/2 if they are the lowest to 1/2 if they are the highest.
#[inline(never)]
pub fn centred_mean(ranks: &[u32], items: usize) -> f64 {
    let size = ranks.len() as f64;
    let mean = ranks.iter().map(|&rank| u64::from(rank)).sum::<u64>() as f64 / size;
    if ranks.len() < items { (mean - 0.5 * (size + 1.0)) / (items as f64 - size) - 0.5 } else { f64::NAN }
}

/// The scaled median absolute deviation of increasing `ranks`, in logarithmic time.
#[inline(never)]
pub fn dispersion(ranks: &[u32]) -> f64 {
    let size = ranks.len();
    if size == 0 {
        return f64::NAN;
    }
    let middle = [(size - 1) / 2, size / 2];
    let median = 0.5 * (f64::from(ranks[middle[0]]) + f64::from(ranks[middle[1]]));
    // The ranks nearest to the median are a run, whose start is found by bisection.
    let deviation = |index: usize| {
        let mut first = 0;
        let mut last = size - index - 1;
        while first < last {
            let start = (first + last) / 2;
            if median - f64::from(ranks[start]) > f64::from(ranks[start + index + 1]) - median {
                first = start + 1;
            } else {
                last = start;
            }
        }
        (median - f64::from(ranks[first])).max(f64::from(ranks[first + index]) - median)
    };
    MAD_FACTOR * 0.5 * (deviation(middle[0]) + deviation(middle[1]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        describe::mad,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn ranks_and_their_spread_match_plain_counting(codes in prop::collection::vec(0..25_u8, 30..60), size in 2..30_u32) {
            let values: Vec<f64> = codes.iter().map(|&code| if code == 0 { f64::NAN } else { code.into() }).collect();
            let holders = Membership::from_iter([0..size, 5..9]).transposed(values.len());
            let mut ranks = SubsetRanks::new(&holders, &[size, 4]);
            ranks.rank(&values);
            let rank = |own: &f64| 1.0 + values.iter().filter(|&value| value < own).count() as f64;
            let plain = crate::describe::sorted(values[..size as usize].iter().filter(|own| !own.is_nan()).map(rank));
            prop_assert_eq!(ranks.of(0).iter().map(|&rank| f64::from(rank)).collect::<Vec<_>>(), plain.clone());
            if !plain.is_empty() {
                assert_close(dispersion(ranks.of(0)), mad(&plain), 1e-12);
            }
        }
    }
}
