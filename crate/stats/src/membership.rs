//! Many subsets of one range of items, as a sparse matrix whose entries are 1 unless they are given weights.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use ndarray::{Array2, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::panels::{LANES, Lanes, fill_lane, store, sum_eights, sum_rows, weigh_rows};

/// For each subset, the distinct items that it holds, each with a weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    ends: Vec<u32>,
    items: Vec<u32>,
    /// One for each of `items`; empty while all are 1.
    weights: Vec<f64>,
}

/// The items of a subset whose weights have one sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Half {
    /// Those of positive weight.
    Up,
    /// Those of negative weight.
    Down,
}

impl Half {
    /// Up, then down.
    pub const BOTH: [Self; 2] = [Self::Up, Self::Down];

    /// 1 or -1.
    pub fn sign(self) -> f64 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }

    /// `up` or `down`.
    pub fn name(self) -> &'static str {
        if self == Self::Up { "up" } else { "down" }
    }
}

impl Membership {
    /// Adds a subset whose weights are all 1.
    pub fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
        self.ends.push(self.items.len() as u32);
        if self.has_weights() {
            self.weights.resize(self.items.len(), 1.0);
        }
    }

    /// Adds a subset of items with their weights.
    pub fn push_weighted(&mut self, entries: impl IntoIterator<Item = (u32, f64)>) {
        for (item, weight) in entries {
            if weight != 1.0 || self.has_weights() {
                self.weights.resize(self.items.len(), 1.0);
                self.weights.push(weight);
            }
            self.items.push(item);
        }
        self.ends.push(self.items.len() as u32);
    }

    /// The number of subsets.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no subsets.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The items of one subset.
    pub fn get(&self, subset: usize) -> &[u32] {
        &self.items[self.span(subset)]
    }

    fn span(&self, subset: usize) -> Range<usize> {
        subset.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[subset] as usize
    }

    /// Whether any weight is not 1.
    pub fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    /// The weights of one subset's items; empty if no subset has any.
    pub fn weights(&self, subset: usize) -> &[f64] {
        self.weights.get(self.span(subset)).unwrap_or_default()
    }

    /// The items of one subset with their weights.
    pub fn entries(&self, subset: usize) -> impl Iterator<Item = (u32, f64)> + Clone {
        let weights = self.weights(subset).iter().copied().chain(std::iter::repeat(1.0));
        self.get(subset).iter().copied().zip(weights)
    }

    /// The items in one half of a subset.
    pub fn half(&self, subset: usize, half: Half) -> impl Iterator<Item = u32> + Clone {
        self.entries(subset).filter(move |entry| entry.1 * half.sign() > 0.0).map(|entry| entry.0)
    }

    /// How many items of a subset are up, and how many are down.
    pub fn half_sizes(&self, subset: usize) -> [usize; 2] {
        let down = self.weights(subset).iter().filter(|&&weight| weight < 0.0).count();
        [self.get(subset).len() - down, down]
    }

    /// Whether a subset has a negative weight.
    pub fn is_signed(&self, subset: usize) -> bool {
        self.weights(subset).iter().any(|&weight| weight < 0.0)
    }

    /// The sum of a subset's weights, and that of their squares.
    pub fn weight_sums(&self, subset: usize) -> (f64, f64) {
        if !self.has_weights() {
            let size = self.get(subset).len() as f64;
            return (size, size);
        }
        let weights = self.weights(subset);
        (weights.iter().sum(), weights.iter().map(|weight| weight * weight).sum())
    }

    /// The given subsets, in the given order.
    #[must_use]
    pub fn select(&self, subsets: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::default();
        for subset in subsets {
            match self.has_weights() {
                true => selected.push_weighted(self.entries(subset)),
                false => selected.push(self.get(subset).iter().copied()),
            }
        }
        selected
    }

    /// The same subsets, in which `change` replaces or removes each entry. It is given the subset, item and weight.
    #[must_use]
    pub fn filter_map(&self, change: impl Fn(usize, u32, f64) -> Option<(u32, f64)>) -> Self {
        let mut changed = Self::default();
        for subset in 0..self.len() {
            changed.push_weighted(self.entries(subset).filter_map(|(item, weight)| change(subset, item, weight)));
        }
        changed
    }

    /// The same subsets, with a function of each weight in its place. The function must leave 1 as it is.
    #[must_use]
    pub fn map_weights(&self, change: impl Fn(f64) -> f64) -> Self {
        let mut weights: Vec<f64> = self.weights.iter().map(|&weight| change(weight)).collect();
        if weights.iter().all(|&weight| weight == 1.0) {
            weights.clear();
        }
        Self { ends: self.ends.clone(), items: self.items.clone(), weights }
    }

    /// For each of so many `items`, the subsets that hold it, with its weight in each.
    #[must_use]
    pub fn transposed(&self, items: usize) -> Self {
        let mut next = vec![0_u32; items + 1];
        self.items.iter().for_each(|&item| next[item as usize + 1] += 1);
        (0..items).for_each(|item| next[item + 1] += next[item]);
        let mut transposed = Self { ends: next[1..].to_vec(), ..self.clone() };
        for subset in 0..self.len() {
            for (item, weight) in self.entries(subset) {
                let index = next[item as usize] as usize;
                next[item as usize] += 1;
                transposed.items[index] = subset as u32;
                if let Some(slot) = transposed.weights.get_mut(index) {
                    *slot = weight;
                }
            }
        }
        transposed
    }

    /// The items of each subset in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.len()).map(|subset| self.get(subset))
    }

    /// The sum of the subsets' sizes, which is the cost of most work on them.
    pub fn total_size(&self) -> usize {
        self.items.len()
    }

    /// The items that some subset holds, in increasing order, and the same subsets as indices in that list.
    pub fn compact(&self) -> (Vec<usize>, Self) {
        let mut indices = vec![None; self.items.iter().max().map_or(0, |&last| last as usize + 1)];
        self.items.iter().for_each(|&item| indices[item as usize] = Some(0));
        let used: Vec<usize> = (0..indices.len()).filter(|&item| indices[item].is_some()).collect();
        (0..).zip(&used).for_each(|(index, &item)| indices[item] = Some(index));
        let items = self.items.iter().filter_map(|&item| indices[item as usize]).collect();
        (used, Self { ends: self.ends.clone(), items, weights: self.weights.clone() })
    }

    /// For `values` of items by columns, each subset's weighted sum of each column: subsets by columns.
    pub fn sums(&self, values: ArrayView2<f64>) -> Array2<f64> {
        if self.has_weights() {
            self.by_panels(values, |panel, span| weigh_rows(panel, &self.items[span.clone()], &self.weights[span]))
        } else {
            self.by_panels(values, |panel, span| sum_rows(panel, &self.items[span], 1.0))
        }
    }

    /// Likewise, each subset's mean of weight times value, once each column has been centred over all the items.
    #[inline(never)]
    pub fn relative_means(&self, values: ArrayView2<f64>) -> Array2<f64> {
        let overall = values.sum_axis(Axis(0)) / values.nrows() as f64;
        let mut means = self.sums(values);
        for (subset, mut row) in means.rows_mut().into_iter().enumerate() {
            let size = self.get(subset).len() as f64;
            let share = 1.0 / size;
            let mean_weight = self.weight_sums(subset).0 / size;
            row.zip_mut_with(&overall, |sum, overall| *sum = *sum * share - overall * mean_weight);
        }
        means
    }

    /// For eight values of each item, each subset's eight sums, without weights.
    pub fn sums_of_eight(&self, panel: &[[f64; 8]]) -> impl Iterator<Item = [f64; 8]> {
        self.iter().map(|items| sum_eights(panel, items))
    }

    /// Gives `total` each panel of columns with each subset's range of entries.
    fn by_panels(&self, values: ArrayView2<f64>, total: impl Fn(&[Lanes], Range<usize>) -> Lanes) -> Array2<f64> {
        let columns = values.ncols();
        let mut sums = vec![0.0; self.len() * columns];
        let mut panel = vec![[0.0; LANES]; values.nrows()];
        for first in (0..columns).step_by(LANES) {
            pack(values.slice(s![.., first..columns.min(first + LANES)]), &mut panel);
            let mut start = 0;
            let entries = self.ends.iter().map(|&end| std::mem::replace(&mut start, end as usize)..end as usize);
            store(&mut sums, columns, first, entries.map(|entries| total(&panel, entries)));
        }
        Array2::from_shape_vec((self.len(), columns), sums).expect("a sum for each subset and column")
    }
}

/// Copies up to a panel's worth of columns into it.
#[inline(never)]
fn pack(values: ArrayView2<f64>, panel: &mut [Lanes]) {
    /// Lines that stay in the nearest cache from one column to the next.
    const LINES: usize = 128;
    for (values, panel) in values.axis_chunks_iter(Axis(0), LINES).zip(panel.chunks_mut(LINES)) {
        pack_lines(values, panel);
    }
}

#[inline(never)]
fn pack_lines(values: ArrayView2<f64>, panel: &mut [Lanes]) {
    if values.stride_of(Axis(0)) == 1 {
        let columns = values.columns().into_iter().filter_map(|column| column.to_slice());
        return columns.enumerate().for_each(|(lane, column)| fill_lane(&mut panel.as_flattened_mut()[lane..], column));
    }
    for (lanes, row) in panel.iter_mut().zip(values.rows()) {
        match row.to_slice().and_then(<[f64]>::first_chunk) {
            Some(whole) => *lanes = *whole,
            None => lanes.iter_mut().zip(row).for_each(|(lane, &value)| *lane = value),
        }
    }
}

impl Hash for Membership {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.ends, &self.items, bytemuck::cast_slice::<f64, u64>(&self.weights)).hash(state);
    }
}

impl<S: IntoIterator<Item = u32>> FromIterator<S> for Membership {
    fn from_iter<I: IntoIterator<Item = S>>(subsets: I) -> Self {
        let mut membership = Self::default();
        subsets.into_iter().for_each(|items| membership.push(items));
        membership
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_match_a_plain_loop_before_and_after_compacting() {
        let membership: Membership = [vec![500, 0, 3], vec![], vec![3]].into_iter().collect();
        let values = Array2::from_shape_fn((700, 19), |(item, column)| (item * 100 + column) as f64);
        let expected = Array2::from_shape_fn((3, 19), |(subset, column)| {
            membership.get(subset).iter().map(|&item| values[[item as usize, column]]).sum::<f64>()
        });
        assert_eq!(membership.sums(values.view()), expected);
        assert_eq!(membership.sums(values.t().as_standard_layout().t()), expected);
        let weighted =
            membership.filter_map(|subset, item, _| Some((item, [2.0, 0.0, -1.0][subset]))).sums(values.view());
        assert_eq!(weighted, &expected * &ndarray::array![[2.0], [0.0], [-1.0]]);
        let (used, compact) = membership.compact();
        assert_eq!(used, [0, 3, 500]);
        assert_eq!(compact.sums(values.select(Axis(0), &used).view()), expected);
    }

    #[test]
    fn weights_follow_their_items() {
        let mut membership = Membership::default();
        membership.push([4, 1]);
        membership.push_weighted([(1, 1.0), (7, -2.0), (2, 0.5)]);
        membership.push([7]);
        let entries = |of: &Membership, subset| of.entries(subset).collect::<Vec<_>>();
        assert_eq!(entries(&membership.select([2, 1]).compact().1, 1), [(0, 1.0), (2, -2.0), (1, 0.5)]);
        assert_eq!(entries(&membership.transposed(8), 7), [(1, -2.0), (2, 1.0)]);
        assert_eq!(membership.half(1, Half::Up).collect::<Vec<_>>(), [1, 2]);
        assert_eq!([0, 1].map(|subset| membership.half_sizes(subset)), [[2, 0], [2, 1]]);
        assert!(!membership.select([0, 2]).has_weights() && !membership.map_weights(|_| 1.0).has_weights());
    }
}
