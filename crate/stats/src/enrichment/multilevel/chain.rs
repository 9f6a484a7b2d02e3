//! One subset of the population, and the swaps that mix it.
//!
//! A swap needs only a yes or a no: is the walk's top still above the bound? Most get a yes from the *witness*, a place
//! at which the walk was above it before, whose height is updated in constant time. For the rest, the ranking is cut into
//! stretches, each with a *ceiling* on how far the walk climbs within it, and only a stretch whose ceiling passes the
//! bound is walked. Heights are multiplied by the total weight, so the walk falls by `slope` at each non-member.

use std::ops::Range;

use rand::{Rng, RngExt};

use crate::random::Stream;

/// The number of stretches.
const STRETCHES: usize = 16;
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

#[derive(Clone, Copy)]
struct Place {
    /// A whole number, so that sums stay exact however many swaps they go through. It is at least 1, which also gives
    /// equal weights to a subset whose members have none.
    weight: f64,
    tag: u64,
}

/// The ranking, as all chains of one size see it.
pub(super) struct Track {
    places: Vec<Place>,
    /// The stretch of each word of 64 places.
    stretch_of: Vec<u8>,
    /// The words of each stretch. They are shortest at the head, where high walks peak.
    words: [Range<usize>; STRETCHES],
    size: usize,
    /// One over the number of non-members.
    fall: f64,
}

impl Track {
    pub fn new(weights: &[f64], size: usize, random: &mut Stream) -> Self {
        let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let unit = (1_u64 << 52) as f64 / size.next_power_of_two() as f64;
        let place = |weight: &f64| Place { weight: (weight / largest * unit).ceil().max(1.0), tag: random.next_u64() };
        let edge = |stretch: usize| (weights.len().div_ceil(64) * stretch * stretch).div_ceil(STRETCHES * STRETCHES);
        let words: [_; STRETCHES] = std::array::from_fn(|stretch| edge(stretch)..edge(stretch + 1));
        let stretch_of = (0..).zip(&words).flat_map(|(stretch, words)| words.clone().map(move |_| stretch)).collect();
        let fall = 1.0 / (weights.len() - size) as f64;
        Self { places: weights.iter().map(place).collect(), stretch_of, words, size, fall }
    }

    #[inline(always)]
    fn stretch(&self, place: u32) -> usize {
        usize::from(self.stretch_of[place as usize / 64]) % STRETCHES
    }
}

/// The state of the walk just after some place.
#[derive(Clone, Copy, Default)]
struct Point {
    place: u32,
    risen: f64,
    missed: f64,
}

impl Point {
    #[inline(always)]
    fn height(self, slope: f64) -> f64 {
        self.risen - slope * self.missed
    }
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    weight: f64,
    /// Its non-members.
    missed: f64,
    /// With the slope `ceiling_slope`, the walk climbs no higher than this above the stretch's start.
    ceiling: f64,
    ceiling_slope: f64,
}

#[derive(Clone)]
pub(super) struct Chain {
    /// In no order.
    members: Vec<u32>,
    /// A bit for each place.
    is_member: Vec<u64>,
    stretches: [Stretch; STRETCHES],
    total: f64,
    tag: u64,
    witness: Point,
}

impl Chain {
    /// A uniformly random subset.
    pub fn random(track: &Track, random: &mut Stream) -> Self {
        let mut chain = Self {
            members: Vec::with_capacity(track.size),
            is_member: vec![0; track.stretch_of.len()],
            stretches: track
                .words
                .each_ref()
                .map(|words| Stretch { missed: 64.0 * words.len() as f64, ..Stretch::default() }),
            total: 0.0,
            tag: 0,
            witness: Point::default(),
        };
        while chain.members.len() < track.size {
            let place = random.random_range(0..track.places.len() as u32);
            if !chain.holds(place) {
                let Place { weight, tag } = track.places[place as usize];
                chain.members.push(place);
                chain.enter(track.stretch(place), place, weight);
                (chain.total, chain.tag) = (chain.total + weight, chain.tag ^ tag);
            }
        }
        chain
    }

    /// The members in increasing order.
    pub fn places(&self) -> Vec<u32> {
        let mut places = self.members.clone();
        places.sort_unstable();
        places
    }

    /// Its key. The top becomes the witness.
    pub fn key(&mut self, track: &Track) -> Key {
        let slope = self.total * track.fall;
        let mut top = -slope;
        self.search(track, self.total, top, |point| {
            top = point.height(slope);
            Some(top)
        });
        Key { steps: (top / self.total * GRID).round() as u64, tag: self.tag }
    }

    /// Tries `moves` swaps of a random member for a random place, keeping those that leave the key above `bound`, and
    /// returns how many it kept.
    #[inline(never)]
    pub fn mix(&mut self, track: &Track, bound: Key, moves: usize, stream: &mut Stream) -> usize {
        let least_tops = [bound.top() + 0.5 / GRID, bound.top() - 0.5 / GRID];
        let (mut random, mut accepted) = (stream.clone(), 0);
        for _ in 0..moves {
            let bits = random.next_u64();
            let pick = |half: u64, count: usize| ((half * count as u64) >> 32) as u32;
            let (member, new) = (pick(bits >> 32, track.size) as usize, pick(bits & 0xFFFF_FFFF, track.places.len()));
            let old = self.members[member];
            if self.holds(new) {
                accepted += usize::from(new == old);
                continue;
            }
            let (leaving, coming) = (track.places[old as usize], track.places[new as usize]);
            let (total, tag) = (self.total - leaving.weight + coming.weight, self.tag ^ leaving.tag ^ coming.tag);
            let least = total * least_tops[usize::from(tag > bound.tag)];
            let Point { place, risen, missed } = self.witness;
            let (lost, gained) = (f64::from(old <= place), f64::from(new <= place));
            let risen = risen + (gained * coming.weight - lost * leaving.weight);
            let witness = Point { place, risen, missed: missed + (lost - gained) };

            let (from, to) = (track.stretch(old), track.stretch(new));
            let before = (self.stretches[from], self.stretches[to]);
            self.leave(from, old, leaving.weight);
            self.enter(to, new, coming.weight);
            if witness.height(total * track.fall) > least {
                self.witness = witness;
            } else if !self.search(track, total, least, |_| None) {
                (self.stretches[from], self.stretches[to]) = before;
                self.flip(old);
                self.flip(new);
                continue;
            }
            (self.members[member], self.total, self.tag) = (new, total, tag);
            accepted += 1;
        }
        *stream = random;
        accepted
    }

    #[inline(always)]
    fn holds(&self, place: u32) -> bool {
        self.is_member[place as usize / 64] >> (place % 64) & 1 == 1
    }

    #[inline(always)]
    fn flip(&mut self, place: u32) {
        self.is_member[place as usize / 64] ^= 1 << (place % 64);
    }

    #[inline(always)]
    fn enter(&mut self, stretch: usize, place: u32, weight: f64) {
        self.flip(place);
        let stretch = &mut self.stretches[stretch];
        stretch.weight += weight;
        stretch.missed -= 1.0;
        stretch.ceiling += weight + stretch.ceiling_slope;
    }

    /// The walk only sinks when a member leaves, so the ceiling holds.
    #[inline(always)]
    fn leave(&mut self, stretch: usize, place: u32, weight: f64) {
        self.flip(place);
        self.stretches[stretch].weight -= weight;
        self.stretches[stretch].missed += 1.0;
    }

    /// Makes a point higher than `least` the witness, and says whether there was one. `next` is told of the point, and
    /// may ask for a higher one still.
    #[inline(never)]
    fn search(
        &mut self,
        track: &Track,
        total: f64,
        mut least: f64,
        mut next: impl FnMut(Point) -> Option<f64>,
    ) -> bool {
        let (slope, mut start, mut found) = (total * track.fall, Point::default(), false);
        for number in 0..STRETCHES {
            let Stretch { weight, missed, ceiling, ceiling_slope } = self.stretches[number];
            // A gentler slope lifts the walk by at most the difference at every non-member; this is that, or 0.
            let easing = ceiling_slope - slope;
            if start.height(slope) + ceiling + 0.5 * (easing + easing.abs()) * missed > least {
                let Point { place, risen, missed } = self.climb(track, number, slope);
                let peak = Point { place, risen: start.risen + risen, missed: start.missed + missed };
                if peak.height(slope) > least {
                    (self.witness, found) = (peak, true);
                    let Some(higher) = next(peak) else { break };
                    least = higher;
                }
            }
            start.risen += weight;
            start.missed += missed;
        }
        found
    }

    /// Walks one stretch, renewing its ceiling, and returns the highest point after a member, relative to its start.
    #[inline(always)]
    fn climb(&mut self, track: &Track, stretch: usize, slope: f64) -> Point {
        let words = track.words[stretch].clone();
        let mut best = Point { risen: f64::NEG_INFINITY, ..Point::default() };
        let (mut highest, mut risen, mut unmissed) = (best.risen, 0.0, 64 * words.start as u32);
        for (word, &bits) in (words.start as u32..).zip(&self.is_member[words]) {
            let mut bits = bits;
            while bits != 0 {
                let place = 64 * word + bits.trailing_zeros();
                risen += track.places[place as usize].weight;
                let point = Point { place, risen, missed: f64::from(place - unmissed) };
                if point.height(slope) > highest {
                    (best, highest) = (point, point.height(slope));
                }
                (bits, unmissed) = (bits & (bits - 1), unmissed + 1);
            }
        }
        self.stretches[stretch].ceiling = highest.max(0.0);
        self.stretches[stretch].ceiling_slope = slope;
        best
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{enrichment::extremes, random::stream, testing::seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_swap_is_kept_just_when_a_whole_walk_passes(items in 40..3000_usize, size in 1..39_usize, power in 0..4, seed: u64) {
            let mut random = stream(seed, "test", &[]);
            let weights: Vec<f64> = (0..items).map(|place| (1.0 - 1.9 * place as f64 / items as f64).abs().powi(power)).collect();
            let track = Track::new(&weights, size, &mut random);
            let whole: Vec<f64> = track.places.iter().map(|place| place.weight).collect();
            let plain_key = |members: &[u32]| {
                let mut places = members.to_vec();
                places.sort_unstable();
                let tag = places.iter().fold(0, |tag, &place| tag ^ track.places[place as usize].tag);
                Key { steps: (extremes(&places, &whole).0 * GRID).round() as u64, tag }
            };
            let mut chains: Vec<Chain> = (0..30).map(|_| Chain::random(&track, &mut random)).collect();
            chains.iter_mut().for_each(|chain| assert_eq!(chain.key(&track), plain_key(&chain.members)));
            chains.sort_by_key(|chain| plain_key(&chain.members));
            let (bound, mut chain) = (plain_key(&chains[28].members), chains.remove(29));
            for _ in 0..500 {
                let (bits, mut expected) = (random.clone().next_u64(), chain.members.clone());
                let new = (((bits & 0xFFFF_FFFF) * items as u64) >> 32) as u32;
                expected[(((bits >> 32) * size as u64) >> 32) as usize] = new;
                if chain.members.contains(&new) || plain_key(&expected) <= bound {
                    expected.clone_from(&chain.members);
                }
                chain.mix(&track, bound, 1, &mut random);
                assert_eq!(chain.members, expected);
            }
        }
    }
}
