//! Sums over random subsets, for the score test of many subsets against their random twins.
//!
//! One shuffle of the items gives a twin to every shape of subset: the first items count up, and the next count down. So
//! running sums serve all shapes. A squared length adds up over the columns, so each panel of columns is a block of work
//! that needs no other, and fits in the cache. Single precision is enough to order the twins.

use std::ops::Range;

use bytemuck::cast;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::{membership::Membership, random::stream};

/// The columns in a panel.
pub const PANEL_WIDTH: usize = 64;

type Line = [f32x4; PANEL_WIDTH / 4];

/// The twins of some shapes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Twins {
    /// How many items are up, and how many are down.
    pub shapes: Vec<[usize; 2]>,
    /// The number of items to draw from.
    pub items: usize,
    /// The seed of the shuffles.
    pub seed: u64,
}

impl Twins {
    /// Gives `take` the first items of each shuffle, as many as the largest shape has.
    fn each_shuffle(&self, draws: Range<usize>, mut take: impl FnMut(&[u32])) {
        let longest = self.shapes.iter().map(|[up, down]| up + down).max().unwrap_or(0);
        let mut order: Vec<u32> = (0..self.items as u32).collect();
        let mut swaps = vec![0; longest];
        for draw in draws {
            let mut random = stream(self.seed, "twins", &[draw as u64]);
            for (index, other) in swaps.iter_mut().enumerate() {
                *other = random.random_range(index as u32..self.items as u32) as usize;
                order.swap(index, *other);
            }
            take(&order[..longest]);
            swaps.iter().enumerate().rev().for_each(|(index, &other)| order.swap(index, other));
        }
    }

    /// Each twin's signed sum of `values`: for one draw after another, every shape.
    #[inline(never)]
    pub fn sums(&self, values: &[f64], draws: Range<usize>) -> Vec<f64> {
        let mut sums = Vec::with_capacity(draws.len() * self.shapes.len());
        let mut running = vec![0.0];
        self.each_shuffle(draws, |items| {
            running.truncate(1);
            running.extend(items.iter().scan(0.0, |sum, &item| {
                *sum += values[item as usize];
                Some(*sum)
            }));
            sums.extend(self.shapes.iter().map(|&[up, down]| 2.0 * running[up] - running[up + down]));
        });
        sums
    }

    /// Likewise, the squared length of each twin's signed sum of the lines of a panel.
    pub fn squared_lengths(&self, panel: &[[f32; PANEL_WIDTH]], draws: Range<usize>) -> Vec<f32> {
        let mut squares = Vec::with_capacity(draws.len() * self.shapes.len());
        let mut running = Vec::new();
        self.each_shuffle(draws, |items| self.of_one_shuffle(panel, items, &mut running, &mut squares));
        squares
    }

    #[inline(never)]
    fn of_one_shuffle(
        &self,
        panel: &[[f32; PANEL_WIDTH]],
        items: &[u32],
        running: &mut Vec<Line>,
        squares: &mut Vec<f32>,
    ) {
        running.resize(items.len() + 1, Line::default());
        let mut sum = Line::default();
        for (slot, &item) in running[1..].iter_mut().zip(items) {
            sum.iter_mut().zip(cast::<_, Line>(panel[item as usize])).for_each(|(sum, quad)| *sum += quad);
            *slot = sum;
        }
        squares.extend(self.shapes.iter().map(|&[up, down]| match down {
            0 => squared_length(&running[up]),
            _ => squared_length(&std::array::from_fn(|quad| running[up][quad] * 2.0 - running[up + down][quad])),
        }));
    }
}

/// The squared length of each subset's weighted sum of the lines of a panel.
pub fn squared_lengths(subsets: &Membership, panel: &[[f32; PANEL_WIDTH]]) -> Vec<f32> {
    (0..subsets.len()).map(|subset| of_one_subset(subsets, subset, panel)).collect()
}

#[inline(never)]
fn of_one_subset(subsets: &Membership, subset: usize, panel: &[[f32; PANEL_WIDTH]]) -> f32 {
    let mut sum = Line::default();
    for (item, weight) in subsets.entries(subset) {
        let weight = f32x4::splat(weight as f32);
        sum.iter_mut().zip(cast::<_, Line>(panel[item as usize])).for_each(|(sum, quad)| *sum += quad * weight);
    }
    squared_length(&sum)
}

#[inline(always)]
fn squared_length(line: &Line) -> f32 {
    let mut sums = [f32x4::ZERO; 4];
    for quads in line.as_chunks::<4>().0 {
        sums.iter_mut().zip(quads).for_each(|(sum, &quad)| *sum += quad * quad);
    }
    let [a, b, c, d] = ((sums[0] + sums[1]) + (sums[2] + sums[3])).to_array();
    (a + b) + (c + d)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_twin_is_the_subset_of_its_shuffle_in_any_range_of_draws() {
        let twins = Twins { shapes: vec![[3, 0], [2, 4], [0, 5]], items: 9, seed: 1 };
        let panel: Vec<[f32; PANEL_WIDTH]> =
            (0..9).map(|item| std::array::from_fn(|column| ((item * 7 + column * item) % 11) as f32)).collect();
        let values: Vec<f64> = (0..9).map(|item| f64::from(item * item)).collect();
        let mut subsets = Membership::default();
        twins.each_shuffle(0..4, |items| {
            for &[up, down] in &twins.shapes {
                subsets.push_weighted((0..up + down).map(|index| (items[index], if index < up { 1.0 } else { -1.0 })));
            }
        });
        assert_eq!(twins.squared_lengths(&panel, 2..4), squared_lengths(&subsets, &panel)[6..]);
        for (subset, sum) in twins.sums(&values, 0..4).into_iter().enumerate() {
            assert_close(sum, subsets.entries(subset).map(|(item, sign)| sign * values[item as usize]).sum(), 1e-12);
        }
    }
}
