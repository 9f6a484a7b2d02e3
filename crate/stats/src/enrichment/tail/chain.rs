//! One subset of the population, and the swaps that mix it.
//!
//! A swap needs only a yes or a no: is the walk's top still above the bound? Most get a yes from the *witness*, a rank
//! at which the walk was above it before, whose height is updated in constant time. For the rest, the ranking is cut into
//! stretches, each with a *ceiling* on how far the walk climbs within it, and only a stretch whose ceiling passes the
//! bound is walked. Heights are multiplied by the total weight, so the walk falls by `slope` at each non-member.

use std::{cell::RefCell, ops::Range};

use rand::Rng;

use super::bits::Bits;
use crate::random::{Stream, pick};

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

/// The ranking, as all chains of one size see it.
pub(super) struct Track {
    /// Whole numbers, so that sums stay exact however many swaps they go through. Each is at least 1, which also gives
    /// equal weights to a subset whose members have none.
    weights: Vec<f32>,
    tags: Vec<u64>,
    /// The stretch of each word of 64 ranks.
    stretch_of: Vec<u8>,
    /// The words of each stretch. They are shortest at the head, where high walks peak.
    words: [Range<usize>; STRETCHES],
    size: usize,
    /// One over the number of non-members.
    fall: f64,
    /// Room to list the members of a stretch.
    listed: RefCell<Vec<u32>>,
}

impl Track {
    pub fn new(weights: &[f64], size: usize, random: &mut Stream) -> Self {
        let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let unit = (1_u64 << 52) as f64 / size.next_power_of_two() as f64;
        let edge = |stretch: usize| (weights.len().div_ceil(64) * stretch * stretch).div_ceil(STRETCHES * STRETCHES);
        let words: [_; STRETCHES] = std::array::from_fn(|stretch| edge(stretch)..edge(stretch + 1));
        Self {
            weights: weights.iter().map(|weight| (weight / largest * unit).ceil().max(1.0) as f32).collect(),
            tags: weights.iter().map(|_| random.next_u64()).collect(),
            stretch_of: (0..).zip(&words).flat_map(|(stretch, words)| words.clone().map(move |_| stretch)).collect(),
            words,
            size,
            fall: 1.0 / (weights.len() - size) as f64,
            listed: Bits::room(size).into(),
        }
    }

    #[inline(always)]
    fn member(&self, rank: u32) -> Member {
        Member { rank, weight: self.weights[rank as usize] }
    }

    #[inline(always)]
    fn stretch(&self, rank: u32) -> usize {
        usize::from(self.stretch_of[rank as usize / 64]) % STRETCHES
    }

    /// A random one of the members, by its number, and a random rank to take over from it.
    #[inline(always)]
    fn propose(&self, random: &mut Stream) -> (usize, Member) {
        let bits = random.next_u64();
        (
            pick((bits >> 32) as u32, self.size as u32) as usize,
            self.member(pick(bits as u32, self.weights.len() as u32)),
        )
    }
}

#[derive(Clone, Copy)]
struct Member {
    rank: u32,
    weight: f32,
}

/// The state of the walk just after some rank.
#[derive(Clone, Copy, Default)]
struct Point {
    rank: u32,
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
    members: Vec<Member>,
    subset: Bits,
    stretches: [Stretch; STRETCHES],
    total: f64,
    witness: Point,
}

impl Chain {
    /// A uniformly random subset.
    pub fn random(track: &Track, random: &mut Stream) -> Self {
        let empty = |words: &Range<usize>| Stretch { missed: 64.0 * words.len() as f64, ..Stretch::default() };
        let mut chain = Self {
            members: Vec::with_capacity(track.size),
            subset: Bits::new(track.weights.len()),
            stretches: track.words.each_ref().map(empty),
            total: 0.0,
            witness: Point::default(),
        };
        while chain.members.len() < track.size {
            let (_, new) = track.propose(random);
            if !chain.subset.holds(new.rank) {
                chain.members.push(new);
                chain.enter(track, new);
                chain.total += f64::from(new.weight);
            }
        }
        chain
    }

    /// The members in increasing order.
    pub fn ranks(&self) -> Vec<u32> {
        self.subset.list(&mut Bits::room(self.members.len())).to_vec()
    }

    /// Its key. The top becomes the witness.
    pub fn key(&mut self, track: &Track) -> Key {
        let slope = self.total * track.fall;
        let top = self.search(track, self.witness.height(slope) - slope, f64::INFINITY).unwrap_or(0.0);
        Key { steps: (top / self.total * GRID).round() as u64, tag: self.tag(track) }
    }

    fn tag(&self, track: &Track) -> u64 {
        self.members.iter().fold(0, |tag, member| tag ^ track.tags[member.rank as usize])
    }

    /// Tries `moves` swaps of a random member for a random rank, keeping those that leave the key above `bound`, and
    /// returns how many it kept.
    #[inline(never)]
    pub fn mix(&mut self, track: &Track, bound: Key, moves: usize, stream: &mut Stream) -> usize {
        let (higher, mut random, mut accepted) = (bound.top() + 0.5 / GRID, stream.clone(), 0);
        // Each swap is drawn a turn early, so that it is loaded while the one before is decided.
        let mut next = track.propose(&mut random);
        for _ in 0..moves {
            let (number, new) = std::mem::replace(&mut next, track.propose(&mut random));
            let old = self.members[number];
            if self.subset.holds(new.rank) {
                accepted += usize::from(new.rank == old.rank);
                continue;
            }
            let (leaving, coming) = (f64::from(old.weight), f64::from(new.weight));
            let Point { rank, risen, missed } = self.witness;
            let (lost, gained) = (f64::from(old.rank <= rank), f64::from(new.rank <= rank));
            let (total, risen) = (self.total + (coming - leaving), risen + (gained * coming - lost * leaving));
            let witness = Point { rank, risen, missed: missed + (lost - gained) };
            if risen > total * (higher + witness.missed * track.fall) {
                self.leave(track, old);
                self.enter(track, new);
                (self.members[number], self.total, self.witness) = (new, total, witness);
                accepted += 1;
            } else {
                accepted += usize::from(self.try_swap(track, bound, number, new, total));
            }
        }
        *stream = random;
        accepted
    }

    /// Makes a swap for which the witness cannot vouch, and takes it back unless the key is still above `bound`.
    #[inline(never)]
    fn try_swap(&mut self, track: &Track, bound: Key, number: usize, new: Member, total: f64) -> bool {
        let (old, old_total, witness) = (self.members[number], self.total, self.witness);
        let (from, to) = (track.stretch(old.rank), track.stretch(new.rank));
        let before = (self.stretches[from], self.stretches[to]);
        self.leave(track, old);
        self.enter(track, new);
        (self.members[number], self.total) = (new, total);
        let (equal, higher) = (total * (bound.top() - 0.5 / GRID), total * (bound.top() + 0.5 / GRID));
        if self.search(track, equal, higher).is_some_and(|top| top > higher || self.tag(track) > bound.tag) {
            return true;
        }
        self.subset.flip(old.rank);
        self.subset.flip(new.rank);
        (self.stretches[from], self.stretches[to]) = before;
        (self.members[number], self.total, self.witness) = (old, old_total, witness);
        false
    }

    #[inline(always)]
    fn enter(&mut self, track: &Track, Member { rank, weight }: Member) {
        self.subset.flip(rank);
        let stretch = &mut self.stretches[track.stretch(rank)];
        stretch.weight += f64::from(weight);
        stretch.missed -= 1.0;
        stretch.ceiling += f64::from(weight) + stretch.ceiling_slope;
    }

    /// The walk only sinks when a member leaves, so the ceiling holds.
    #[inline(always)]
    fn leave(&mut self, track: &Track, Member { rank, weight }: Member) {
        self.subset.flip(rank);
        let stretch = &mut self.stretches[track.stretch(rank)];
        stretch.weight -= f64::from(weight);
        stretch.missed += 1.0;
    }

    /// The height of the top if that is above `least`, or of the first peak above `enough`. It becomes the witness.
    #[inline(always)]
    fn search(&mut self, track: &Track, mut least: f64, enough: f64) -> Option<f64> {
        let (slope, mut found) = (self.total * track.fall, None);
        // The stretches are judged without a branch, and the few in doubt walked afterwards.
        let (mut starts, mut doubtful, mut base) = ([0.0; STRETCHES], 0_u32, 0.0);
        for (number, (stretch, start)) in self.stretches.iter().zip(&mut starts).enumerate() {
            // A gentler slope lifts the walk by at most the difference at every non-member.
            let eased = stretch.ceiling_slope - slope;
            let lift = if 0.0 < eased { eased } else { 0.0 } * stretch.missed;
            doubtful |= u32::from(base + (stretch.ceiling + lift) > least) << number;
            *start = base;
            base += stretch.weight - slope * stretch.missed;
        }
        while doubtful != 0 && !found.is_some_and(|top| top > enough) {
            let number = doubtful.trailing_zeros() as usize % STRETCHES;
            doubtful &= doubtful - 1;
            if let Some(peak) = self.climb(track, number, slope, least - starts[number]) {
                self.witness = self.stretches[..number].iter().fold(peak, |peak, before| Point {
                    risen: peak.risen + before.weight,
                    missed: peak.missed + before.missed,
                    ..peak
                });
                least = self.witness.height(slope);
                found = Some(least);
            }
        }
        found
    }

    /// Walks one stretch and renews its ceiling. Returns its peak, relative to its start, if that is above `least`.
    #[inline(never)]
    fn climb(&mut self, track: &Track, stretch: usize, slope: f64, least: f64) -> Option<Point> {
        let (words, mut listed) = (track.words[stretch].clone(), track.listed.borrow_mut());
        let first = 64 * words.start as u32;
        let mut points =
            self.subset.list_words(words, &mut listed).iter().zip(first..).scan(0.0, |risen, (&rank, unmissed)| {
                *risen += f64::from(track.weights[rank as usize]);
                Some(Point { rank, risen: *risen, missed: f64::from((rank - unmissed) as i32) })
            });
        let higher = |highest: f64, height: f64| if highest < height { height } else { highest };
        let highest = points.clone().map(|point| point.height(slope)).fold(f64::NEG_INFINITY, higher);
        self.stretches[stretch].ceiling = higher(0.0, highest);
        self.stretches[stretch].ceiling_slope = slope;
        if highest > least { points.find(|point| point.height(slope) == highest) } else { None }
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
            let weights: Vec<f64> = (0..items).map(|rank| (1.0 - 1.9 * rank as f64 / items as f64).abs().powi(power)).collect();
            let track = Track::new(&weights, size, &mut random);
            let whole: Vec<f64> = track.weights.iter().map(|&weight| weight.into()).collect();
            let plain_key = |ranks: &[u32]| {
                let tag = ranks.iter().fold(0, |tag, &rank| tag ^ track.tags[rank as usize]);
                Key { steps: (extremes(ranks, &whole).0 * GRID).round() as u64, tag }
            };
            let mut chains: Vec<Chain> = (0..30).map(|_| Chain::random(&track, &mut random)).collect();
            chains.iter_mut().for_each(|chain| assert_eq!(chain.key(&track), plain_key(&chain.ranks())));
            chains.sort_by_key(|chain| plain_key(&chain.ranks()));
            let bound = plain_key(&chains[28].ranks());
            let mut chain = chains.remove(29);
            for _ in 0..500 {
                let (number, new) = track.propose(&mut random.clone());
                let mut expected: Vec<u32> = chain.members.iter().map(|member| member.rank).collect();
                expected[number] = new.rank;
                expected.sort_unstable();
                if chain.subset.holds(new.rank) || plain_key(&expected) <= bound {
                    expected = chain.ranks();
                }
                chain.mix(&track, bound, 1, &mut random);
                assert_eq!(chain.ranks(), expected);
            }
        }
    }
}
