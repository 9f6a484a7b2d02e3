//! Many subsets of one range of items, as a sparse 0/1 matrix.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, Zip, s};
use serde::{Deserialize, Serialize};
use wide::f64x4;

/// Columns summed at a time: one cache line of each item.
const LANES: usize = 8;

type Lanes = [f64; LANES];

/// For each subset, the distinct items that it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The items that some subset holds, in increasing order, and the same subsets as places in that list.
    pub fn compact(&self) -> (Vec<usize>, Self) {
        let mut places = vec![None; self.items.iter().max().map_or(0, |&last| last as usize + 1)];
        self.items.iter().for_each(|&item| places[item as usize] = Some(0));
        let used: Vec<usize> = (0..places.len()).filter(|&item| places[item].is_some()).collect();
        (0..).zip(&used).for_each(|(place, &item)| places[item] = Some(place));
        let items = self.items.iter().filter_map(|&item| places[item as usize]).collect();
        (used, Self { ends: self.ends.clone(), items })
    }

    /// For `values` of items by columns, each subset's sum of each column: subsets by columns.
    pub fn sums(&self, values: ArrayView2<f64>) -> Array2<f64> {
        self.by_panels(values, |panel, entries| sum_rows(panel, &self.items[entries]))
    }

    /// For eight values of each item, each subset's eight sums.
    pub fn sums_of_eight(&self, panel: &[[f64; LANES]]) -> impl Iterator<Item = [f64; LANES]> {
        self.iter().map(|items| sum_rows(panel, items))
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
            let width = LANES.min(columns - first);
            pack(values.slice(s![.., first..first + width]), &mut panel);
            let mut start = 0;
            for (&end, row) in self.ends.iter().zip(sums.chunks_exact_mut(columns)) {
                let total = total(&panel, start..end as usize);
                match row[first..].first_chunk_mut() {
                    Some(whole) => *whole = total,
                    None => row[first..].copy_from_slice(&total[..width]),
                }
                start = end as usize;
            }
        }
        Array2::from_shape_vec((self.len(), columns), sums).expect("a sum for each subset and column")
    }
}

#[inline(never)]
fn pack(values: ArrayView2<f64>, panel: &mut [Lanes]) {
    if values.ncols() == LANES && values.stride_of(Axis(1)) == 1 {
        // Whole rows are copied, since the lines of a tall panel would leave the cache between one column and the next.
        let rows = values.rows().into_iter().filter_map(|row| row.to_slice()?.first_chunk());
        return panel.iter_mut().zip(rows).for_each(|(lanes, row)| *lanes = *row);
    }
    for (lane, column) in values.columns().into_iter().enumerate().take(LANES) {
        Zip::from(&mut *panel).and(column).for_each(|lanes, &value| lanes[lane] = value);
    }
}

#[inline(never)]
fn weigh_rows(panel: &[Lanes], items: &[u32], weights: &[f64]) -> Lanes {
    let rows = items.iter().map(|&item| bytemuck::cast::<_, [f64x4; 2]>(panel[item as usize])).zip(weights);
    bytemuck::cast(rows.fold([f64x4::ZERO; 2], |[left, right], (row, &by)| [left + row[0] * by, right + row[1] * by]))
}

#[inline(never)]
fn sum_rows(panel: &[Lanes], items: &[u32]) -> Lanes {
    let rows = items.iter().map(|&item| bytemuck::cast::<_, [f64x4; 2]>(panel[item as usize]));
    bytemuck::cast(rows.fold([f64x4::ZERO; 2], |[left, right], row| [left + row[0], right + row[1]]))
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
        let membership: Membership = [vec![5, 0, 3], vec![], vec![3]].into_iter().collect();
        let values = Array2::from_shape_fn((7, 11), |(item, column)| (item * 100 + column) as f64);
        let expected = Array2::from_shape_fn((3, 11), |(subset, column)| {
            membership.get(subset).iter().map(|&item| values[[item as usize, column]]).sum::<f64>()
        });
        assert_eq!(membership.sums(values.view()), expected);
        let weighted = membership.weighted_sums(values.view(), &[2.0, 2.0, 2.0, -1.0]);
        assert_eq!(weighted, &expected * &ndarray::array![[2.0], [0.0], [-1.0]]);
        let (used, compact) = membership.compact();
        assert_eq!(used, [0, 3, 5]);
        assert_eq!(compact.sums(values.select(Axis(0), &used).view()), expected);
    }
}
