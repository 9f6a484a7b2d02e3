//! The extremes of the weighted Kolmogorov-Smirnov walk, for many subsets in many rankings.
//!
//! Going down a ranking of n items, the walk rises by w/W at each of a subset's k members and falls by 1/(n - k)
//! elsewhere (Subramanian 2005). Its extremes lie next to members, so a subset costs the sorting of its k ranks, not n.
//! Eight rankings are sorted at once, in the lanes of a vector. A sample in GSVA and a relabelling in GSEA are both
//! just a ranking.

mod network;

use network::Lanes;
use wide::{f64x4, i16x8, i32x8};

use crate::membership::Membership;

/// The number of rankings walked at once. Callers do best to pass a multiple of it.
pub const LANES: usize = 8;

/// One ranking.
#[derive(Clone, Copy)]
pub struct Ranking<'a> {
    /// The ranked items from the top down. An item that is not here is left out of the walk, member or not.
    pub order: &'a [u32],
    /// The weight at each rank of `order`, at least 0. Rankings may share one slice, which is then faster.
    pub weights: &'a [f64],
}

/// Where one walk went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extremes {
    /// The highest point, at least 0. NaN if none or all of the ranked items are members.
    pub top: f64,
    /// The lowest point, at most 0. NaN along with `top`.
    pub bottom: f64,
    /// The number of ranked members.
    pub size: u32,
    /// Whether the members' weights sum to 0, so that the walk gave each the weight 1 instead.
    pub weightless: bool,
}

/// Walks every subset down every ranking of `items` items, calling `found(subset, ranking, extremes)` for each.
pub fn walk_all(
    items: usize,
    subsets: &Membership,
    rankings: &[Ranking],
    mut found: impl FnMut(usize, usize, Extremes),
) {
    for (batch, rankings) in rankings.chunks(LANES).enumerate() {
        let mut emit = |subset, lanes: &[Extremes; LANES]| {
            (0..rankings.len()).for_each(|lane| found(subset, batch * LANES + lane, lanes[lane]));
        };
        walk_batch(items, subsets, rankings, &mut emit);
    }
}

/// Not generic, so that the kernel is compiled once, in this crate.
#[inline(never)]
fn walk_batch(
    items: usize,
    subsets: &Membership,
    rankings: &[Ranking],
    emit: &mut dyn FnMut(usize, &[Extremes; LANES]),
) {
    if items < usize::from(u16::MAX) {
        let mut batch = Batch::<i16x8>::new(items, rankings);
        subsets.iter().enumerate().for_each(|(subset, members)| emit(subset, &batch.walk(members)));
    } else {
        let mut batch = Batch::<i32x8>::new(items, rankings);
        subsets.iter().enumerate().for_each(|(subset, members)| emit(subset, &batch.walk(members)));
    }
}

/// The whole of one walk, for a figure: the corners of its path as (rank, height), from (0, 0) to (n, 0).
///
/// `ranks` are the members' ranks in increasing order, counted from 0; `weights` has one entry for each of the n ranks.
pub fn path(ranks: &[u32], weights: &[f64]) -> Vec<(f64, f64)> {
    let mut corners = vec![(0.0, 0.0)];
    for (&rank, (before, after)) in ranks.iter().zip(crate::enrichment::heights(ranks, weights)) {
        corners.extend([(f64::from(rank), before), (f64::from(rank + 1), after)]);
    }
    corners.push((weights.len() as f64, 0.0));
    corners
}

/// Up to eight rankings, laid out by item.
struct Batch<L> {
    /// Each item's rank in each ranking. Unranked items follow the ranked ones.
    ranks: Vec<L>,
    /// The distinct lists of weights end to end, each padded with zeros for the unranked items.
    weights: Vec<f64>,
    /// Where each ranking's weights start.
    offsets: [u32; LANES],
    /// How many items each ranking holds.
    lengths: [u32; LANES],
    sorted: Vec<[L; network::BLOCK]>,
    steps: Vec<Step>,
}

/// The state of four walks at a member: the weight so far, and the non-members passed.
#[derive(Clone, Copy, Default)]
struct Step {
    risen: f64x4,
    missed: f64x4,
}

impl<L: Lanes> Batch<L> {
    #[inline(never)]
    fn new(items: usize, rankings: &[Ranking]) -> Self {
        let mut ranks = vec![L::LAST; items];
        let (mut weights, mut offsets, mut lengths) = (Vec::new(), [0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let ranking = rankings[lane.min(rankings.len() - 1)];
            (0..).zip(ranking.order).for_each(|(rank, &item)| ranks[item as usize].set(lane, rank));
            lengths[lane] = ranking.order.len() as u32;
            if ranking.order.len() < items {
                let unranked = ranks.iter_mut().filter(|ranks| ranks.get(lane) == L::LAST.get(lane));
                (lengths[lane]..).zip(unranked).for_each(|(rank, ranks)| ranks.set(lane, rank));
            }
            if lane > 0 && rankings.get(lane).is_none_or(|_| std::ptr::eq(ranking.weights, rankings[lane - 1].weights))
            {
                offsets[lane] = offsets[lane - 1];
            } else {
                offsets[lane] = weights.len() as u32;
                weights.extend_from_slice(ranking.weights);
                weights.resize(offsets[lane] as usize + items, 0.0);
            }
        }
        Self { ranks, weights, offsets, lengths, sorted: Vec::new(), steps: Vec::new() }
    }

    #[inline(never)]
    fn walk(&mut self, members: &[u32]) -> [Extremes; LANES] {
        self.sorted.clear();
        self.sorted.resize(members.len().div_ceil(network::BLOCK), [L::LAST; network::BLOCK]);
        let slots = self.sorted.as_flattened_mut().iter_mut();
        slots.zip(members).for_each(|(slot, &item)| *slot = self.ranks[item as usize]);
        network::sort(&mut self.sorted);
        if self.steps.len() < members.len() {
            self.steps.resize(members.len(), Step::default());
        }
        let halves = [self.walk_four::<0>(members.len()), self.walk_four::<4>(members.len())];
        std::array::from_fn(|lane| halves[lane / 4][lane % 4])
    }

    /// Walks the sorted members in the four lanes from `FIRST` on.
    #[inline(never)]
    fn walk_four<const FIRST: usize>(&mut self, members: usize) -> [Extremes; 4] {
        use std::array::from_fn;
        let (sorted, steps) = (&self.sorted.as_flattened()[..members], &mut self.steps[..members]);
        let (weights, offsets): (&[f64], [u32; 4]) = (&self.weights, from_fn(|lane| self.offsets[FIRST + lane]));
        let (mut total, mut passed) = (f64x4::ZERO, f64x4::ZERO);
        for (ranks, step) in sorted.iter().zip(&mut *steps) {
            total +=
                f64x4::from(from_fn::<_, 4, _>(|lane| weights[(offsets[lane] + ranks.get(FIRST + lane)) as usize]));
            *step = Step { risen: total, missed: ranks.four::<FIRST>() - passed };
            passed += f64x4::ONE;
        }

        let lengths: [u32; 4] = from_fn(|lane| self.lengths[FIRST + lane]);
        let unranked =
            |lane: usize| sorted.iter().rev().take_while(move |ranks| ranks.get(FIRST + lane) >= lengths[lane]);
        let sizes: [u32; 4] = from_fn(|lane| (members - unranked(lane).count()) as u32);
        let weightless = total.to_array().map(|total| total == 0.0);
        for lane in (0..4).filter(|&lane| weightless[lane]) {
            let set = |sums: &mut f64x4, count: u32| bytemuck::cast_mut::<_, [f64; 4]>(sums)[lane] = count.into();
            (1..).zip(&mut *steps).for_each(|(count, step)| set(&mut step.risen, sizes[lane].min(count)));
            set(&mut total, sizes[lane]);
        }

        // Heights are kept multiplied by W (n - k), which is exact for whole weights. An unranked member comes after
        // every non-member, where the walk is back at 0.
        let others = f64x4::from(from_fn::<_, 4, _>(|lane| f64::from(lengths[lane] - sizes[lane])));
        let (mut top, mut bottom, mut before) = (f64x4::ZERO, f64x4::ZERO, f64x4::ZERO);
        for step in &*steps {
            let (after, fallen) = (step.risen * others, step.missed.fast_min(others) * total);
            (top, bottom, before) = (top.fast_max(after - fallen), bottom.fast_min(before - fallen), after);
        }
        let [top, bottom] = [top, bottom].map(|height| (height / (total * others)).to_array());
        from_fn(|lane| Extremes {
            top: top[lane],
            bottom: bottom[lane],
            size: sizes[lane],
            weightless: weightless[lane],
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{RngExt, seq::SliceRandom};

    use super::*;
    use crate::{
        random::stream,
        testing::{assert_close, seeded},
    };

    /// Takes every step of the walk.
    fn plain_walk(members: &[u32], ranking: Ranking) -> (f64, f64) {
        let inside: Vec<bool> = ranking.order.iter().map(|item| members.contains(item)).collect();
        let size = inside.iter().filter(|&&inside| inside).count();
        if size == 0 || size == inside.len() {
            return (f64::NAN, f64::NAN);
        }
        let total: f64 = inside.iter().zip(ranking.weights).filter(|pair| *pair.0).map(|pair| pair.1).sum();
        let (mut height, mut top, mut bottom) = (0.0, 0.0_f64, 0.0_f64);
        for (&member, weight) in inside.iter().zip(ranking.weights) {
            let rise = if total > 0.0 { weight / total } else { 1.0 / size as f64 };
            height += if member { rise } else { -1.0 / (inside.len() - size) as f64 };
            (top, bottom) = (top.max(height), bottom.min(height));
        }
        (top, bottom)
    }

    fn check(items: u32, rankings: usize, largest: usize, seed: u64) {
        let mut random = stream(seed, "test", &[]);
        let mut some_items = |least: usize, most: usize| {
            let mut all: Vec<u32> = (0..items).collect();
            all.shuffle(&mut random);
            all.truncate(random.random_range(least..=most));
            all
        };
        let subsets: Membership = (0..6).map(|_| some_items(0, largest)).collect();
        let orders: Vec<_> =
            (0..rankings).map(|_| some_items(items as usize * 3 / 4, items as usize * 3 / 2)).collect();
        let weight = |rank: usize| (rank as f64 * 0.37 + seed as f64 % 7.0).sin().max(0.0);
        let weights: Vec<Vec<f64>> = orders.iter().map(|order| (0..order.len()).map(weight).collect()).collect();
        let rankings: Vec<_> = orders.iter().zip(&weights).map(|(order, weights)| Ranking { order, weights }).collect();
        let mut walks = 0;
        walk_all(items as usize, &subsets, &rankings, |subset, ranking, extremes| {
            let (members, ranking) = (subsets.get(subset), rankings[ranking]);
            let (top, bottom) = plain_walk(members, ranking);
            assert_close(extremes.top, top, 1e-10);
            assert_close(extremes.bottom, bottom, 1e-10);
            let ranks: Vec<u32> = (0..).zip(ranking.order).filter(|at| members.contains(at.1)).map(|at| at.0).collect();
            if !top.is_nan() {
                assert_close(path(&ranks, ranking.weights).iter().map(|at| at.1).fold(0.0, f64::max), top, 1e-10);
            }
            walks += 1;
        });
        assert_eq!(walks, 6 * rankings.len());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn extremes_match_a_walk_of_every_step(items in 1..300_u32, rankings in 1..20_usize, seed: u64) {
            check(items, rankings, items as usize, seed);
            check(items, rankings, 3, seed);
        }
    }

    #[test]
    fn ranks_hold_up_on_both_sides_of_sixteen_bits() {
        [65_534, 65_535, 70_000].into_iter().for_each(|items| check(items, 2, 20, 1));
    }
}
