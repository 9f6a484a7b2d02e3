//! Ordering and ranking, which most methods do once for every sample or relabelling.
//!
//! [`Sorter`] takes linear time on continuous data: it spreads the values over many more buckets than there are values,
//! orders the buckets by two counting passes, and compares only the few values that then share one.

use bytemuck::cast;
use wide::{f64x4, i64x4};

use crate::{describe::Moments, lanes::quads};

/// In a run no longer than this, each value's rank is found by counting the lesser ones, which takes no branches.
const SHORT: usize = 96;
/// The most bits in one counting pass; its counters then stay in the first-level cache.
const DIGIT_BITS: u32 = 11;
/// How often a crowded bucket is spread again before comparison takes over, which bounds the time on any input.
const MAX_DEPTH: u32 = 3;

/// Finds stable orders, reusing its memory from call to call.
#[derive(Default)]
pub struct Sorter {
    order: Vec<u32>,
    keys: Vec<f64>,
    entries: Vec<u64>,
    spare: Vec<u64>,
    tied: usize,
}

impl Sorter {
    /// The indices of the observed values by increasing value, the earlier first among equals.
    pub fn ascending(&mut self, values: &[f64]) -> &[u32] {
        self.order_by(values, 1.0)
    }

    /// The indices of the observed values by decreasing value, the earlier first among equals.
    pub fn descending(&mut self, values: &[f64]) -> &[u32] {
        self.order_by(values, -1.0)
    }

    /// How many values of the last order equal another.
    pub fn tied(&self) -> usize {
        self.tied
    }

    #[inline(never)]
    fn order_by(&mut self, values: &[f64], sign: f64) -> &[u32] {
        self.order.clear();
        self.order.extend(0..values.len() as u32);
        if values.iter().fold(false, |any, value| any | value.is_nan()) {
            self.order.retain(|&index| !values[index as usize].is_nan());
        }
        self.entries.resize(self.order.len(), 0);
        self.spare.resize(self.order.len(), 0);
        let mut pass = Pass { values, sign, keys: &mut self.keys, tied: 0 };
        pass.sort(&mut self.order, &mut self.entries, &mut self.spare, 0);
        self.tied = pass.tied;
        &self.order
    }
}

struct Pass<'a> {
    values: &'a [f64],
    sign: f64,
    keys: &'a mut Vec<f64>,
    tied: usize,
}

impl Pass<'_> {
    fn sort(&mut self, order: &mut [u32], entries: &mut [u64], spare: &mut [u64], depth: u32) {
        let (values, sign) = (self.values, self.sign);
        // Adding zero turns -0 into 0, so that the two tie.
        let key = |index: u32| sign * values[index as usize] + 0.0;
        let mut compare = |order: &mut [u32]| {
            order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
            self.tied += ties(values, order).map(|(_, run)| run.len()).filter(|&length| length > 1).sum::<usize>();
        };
        if order.len() > SHORT && depth == MAX_DEPTH {
            return compare(order);
        }
        self.keys.clear();
        self.keys.extend(order.iter().map(|&index| key(index)));
        if order.len() <= SHORT {
            self.keys.resize(order.len().next_multiple_of(4), f64::INFINITY);
            self.tied += sort_short(order, self.keys, spare);
            return;
        }
        let Moments { min, max, .. } = Moments::of(self.keys);
        let bits = (order.len().ilog2() / 2 + 4).min(DIGIT_BITS);
        let scale = f64::from((1 << (2 * bits)) - 1) / (max - min);
        if min == max {
            self.tied += order.len();
            return;
        } else if !scale.is_normal() {
            return compare(order);
        }
        for ((entry, &index), key) in entries.iter_mut().zip(&*order).zip(&*self.keys) {
            // Adding 2^52 leaves the nearest whole number in the low bits.
            let bucket = ((key - min) * scale + (1_u64 << 52) as f64).to_bits();
            *entry = bucket << 32 | u64::from(index);
        }
        count_sort(entries, spare, bits);
        order.iter_mut().zip(&*entries).for_each(|(index, &entry)| *index = entry as u32);

        let mut start = 0;
        while let Some(gap) = entries[start..].windows(2).position(|pair| pair[0] >> 32 == pair[1] >> 32) {
            start += gap;
            let bucket = entries[start] >> 32;
            let run = start..start + entries[start..].iter().take_while(|&entry| entry >> 32 == bucket).count();
            start = run.end;
            let first = values[order[run.start] as usize];
            if order[run.clone()].iter().all(|&index| values[index as usize] == first) {
                self.tied += run.len();
            } else {
                self.sort(&mut order[run.clone()], &mut entries[run.clone()], &mut spare[run], depth + 1);
            }
        }
    }
}

/// Sorts stably by `keys`, which are padded to whole quads, and returns how many of them equal another.
#[inline(never)]
fn sort_short(order: &mut [u32], keys: &[f64], spare: &mut [u64]) -> usize {
    let (mut equals, mut tied) = ([0_u8; SHORT], 0);
    for (&index, &key) in order.iter().zip(keys) {
        let count = |count: i64x4, quad: f64x4| count - cast::<_, i64x4>(quad.simd_lt(f64x4::splat(key)));
        let below = quads(keys).fold(i64x4::ZERO, count).to_array().iter().sum::<i64>() as usize;
        let earlier = usize::from(equals[below]);
        spare[below + earlier] = index.into();
        equals[below] += 1;
        tied += usize::from(earlier > 0) + usize::from(earlier == 1);
    }
    order.iter_mut().zip(spare).for_each(|(index, sorted)| *index = *sorted as u32);
    tied
}

/// Sorts stably by the two digits of `bits` bits each that start at bit 32.
#[inline(never)]
fn count_sort(entries: &mut [u64], spare: &mut [u64], bits: u32) {
    const SIZE: usize = 1 << DIGIT_BITS;
    let mask = ((1_usize << bits) - 1) % SIZE;
    let digit = |entry: u64, shift: u32| (entry >> shift) as usize & mask;
    let (mut low, mut high) = ([0_u32; SIZE], [0_u32; SIZE]);
    for &entry in &*entries {
        low[digit(entry, 32)] += 1;
        high[digit(entry, 32 + bits)] += 1;
    }
    let scatter = |from: &[u64], to: &mut [u64], next: &mut [u32; SIZE], shift: u32| {
        let mut total = 0;
        next[..=mask].iter_mut().for_each(|count| total += std::mem::replace(count, total));
        for &entry in from {
            let slot = &mut next[digit(entry, shift)];
            to[*slot as usize] = entry;
            *slot += 1;
        }
    };
    scatter(entries, spare, &mut low, 32);
    scatter(spare, entries, &mut high, 32 + bits);
}

/// The runs of equal values in `order`, each with the number of values before it.
pub fn ties<'a>(values: &'a [f64], order: &'a [u32]) -> impl Iterator<Item = (usize, &'a [u32])> {
    let runs = order.chunk_by(|&a, &b| values[a as usize] == values[b as usize]);
    runs.scan(0, |seen, run| Some((std::mem::replace(seen, *seen + run.len()), run)))
}

/// Ascending ranks from 1, equal values sharing the mean of their ranks. A missing value stays missing.
pub fn average_ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![f64::NAN; values.len()];
    for (before, run) in ties(values, Sorter::default().ascending(values)) {
        run.iter().for_each(|&index| ranks[index as usize] = before as f64 + 0.5 * (run.len() + 1) as f64);
    }
    ranks
}

/// Each value's rank, from 0, among the distinct values in increasing order.
pub fn renumbered<T: Ord>(values: &[T]) -> Vec<usize> {
    let mut distinct: Vec<&T> = values.iter().collect();
    distinct.sort_unstable();
    distinct.dedup();
    values.iter().map(|value| distinct.partition_point(|&other| other < value)).collect()
}

/// Every index by increasing value: the earlier first among equals, and missing values last.
pub fn order(values: &[f64]) -> Vec<usize> {
    let missing = (0..values.len()).filter(|&index| values[index].is_nan());
    Sorter::default().ascending(values).iter().map(|&index| index as usize).chain(missing).collect()
}

/// `indices` by increasing value, as they stood among equals, and with missing values last. For several keys, apply it
/// to the least important first.
pub fn reorder(indices: &[usize], values: &[f64]) -> Vec<usize> {
    order(&indices.iter().map(|&index| values[index]).collect::<Vec<_>>()).into_iter().map(|at| indices[at]).collect()
}

/// `rows` by increasing `p`, and among equal p by decreasing magnitude of `statistics`.
pub fn by_significance(rows: &[usize], p: &[f64], statistics: &[f64]) -> Vec<usize> {
    reorder(&reorder(rows, &statistics.iter().map(|statistic| -statistic.abs()).collect::<Vec<_>>()), p)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn awkward_values() -> impl Strategy<Value = Vec<f64>> {
        let tame = prop_oneof![-5.0..5.0, (0..9).prop_map(f64::from), (-40.0..40.0).prop_map(libm::exp), Just(-0.0)];
        let wild = prop_oneof![any::<f64>(), Just(f64::NAN), Just(f64::INFINITY), Just(f64::MIN), Just(f64::MAX)];
        prop_oneof![prop::collection::vec(tame, 0..900), prop::collection::vec(wild, 0..200)]
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn orders_match_a_stable_comparison_sort(values in awkward_values()) {
            let mut expected: Vec<u32> = (0..values.len() as u32).filter(|&i| !values[i as usize].is_nan()).collect();
            let mut sorter = Sorter::default();
            expected.sort_by(|&a, &b| values[a as usize].partial_cmp(&values[b as usize]).unwrap());
            assert_eq!(sorter.ascending(&values), expected);
            expected.sort_by(|&a, &b| values[b as usize].partial_cmp(&values[a as usize]).unwrap());
            assert_eq!(sorter.descending(&values), expected);
            assert_eq!(sorter.tied(), values.iter().filter(|&a| values.iter().filter(|&b| a == b).count() > 1).count());
        }
    }

    #[test]
    fn ties_share_their_mean_rank_and_missing_values_come_last() {
        let values = [5.0, f64::NAN, 1.0, 5.0];
        assert_eq!(format!("{:?}", average_ranks(&values)), "[2.5, NaN, 1.0, 2.5]");
        assert_eq!(order(&values), [2, 0, 3, 1]);
        assert_eq!(reorder(&[3, 1, 0], &values), [3, 0, 1]);
    }
}
