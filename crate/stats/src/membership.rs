//! Many subsets of one range of items, as a sparse 0/1 matrix.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::panels::{LANES, Lanes, fill_lane, store, sum_eights, sum_rows, weigh_rows};

/// For each subset, the distinct items that it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Membership {
    ends: Vec<u32>,
    items: Vec<u32>,
}

impl Membership {
    /// Adds a subset.
    pub fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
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
        let start = subset.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[subset] as usize]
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
        (used, Self { ends: self.ends.clone(), items })
    }

    /// For `values` of items by columns, each subset's sum of each column: subsets by columns.
    pub fn sums(&self, values: ArrayView2<f64>) -> Array2<f64> {
        self.by_panels(values, |panel, entries| sum_rows(panel, &self.items[entries], 1.0))
    }

    /// Likewise, each subset's mean of each column, less the mean of all the items.
    #[inline(never)]
    pub fn relative_means(&self, values: ArrayView2<f64>) -> Array2<f64> {
        let overall = values.sum_axis(Axis(0)) / values.nrows() as f64;
        let mut means = self.sums(values);
        for (mut row, items) in means.rows_mut().into_iter().zip(self.iter()) {
            let share = 1.0 / items.len() as f64;
            row.zip_mut_with(&overall, |sum, overall| *sum = *sum * share - overall);
        }
        means
    }

    /// For eight values of each item, each subset's eight sums.
    pub fn sums_of_eight(&self, panel: &[[f64; 8]]) -> impl Iterator<Item = [f64; 8]> {
        self.iter().map(|items| sum_eights(panel, items))
    }

    /// As [`Membership::sums`], with a weight for each item of each subset in turn.
    pub fn weighted_sums(&self, values: ArrayView2<f64>, weights: &[f64]) -> Array2<f64> {
        self.by_panels(values, |panel, entries| weigh_rows(panel, &self.items[entries.clone()], &weights[entries]))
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
        let weighted = membership.weighted_sums(values.view(), &[2.0, 2.0, 2.0, -1.0]);
        assert_eq!(weighted, &expected * &ndarray::array![[2.0], [0.0], [-1.0]]);
        let (used, compact) = membership.compact();
        assert_eq!(used, [0, 3, 500]);
        assert_eq!(compact.sums(values.select(Axis(0), &used).view()), expected);
    }
}
