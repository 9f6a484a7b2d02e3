//! A tail probability by importance sampling.
//!
//! Subsets are drawn from a mixture of [`Tilt`]s, under which about half reach the score, and each that does counts for
//! its exact chance under the null divided by its exact chance of being drawn. A poor mixture therefore shows as uneven
//! counts, and the estimate is then given up.
//!
//! To draw exactly k members, the single ranks at the head join independently, and each other member picks a stratum
//! and then a free rank in it.

use std::f64::consts::LN_2;

use libm::{exp, lgamma, log};
use rand::{Rng, RngExt, distr::weighted::WeightedIndex};

use super::{
    Null,
    bits::Bits,
    strata::Strata,
    tilt::{Goal, MIXED, Tilt},
};
use crate::{
    random::{Stream, pick},
    special::ln_choose,
};

/// Sampling ends when the counts are worth this many equal ones, for a relative standard error of 1 in 7.
const WORTH: f64 = 49.0;
/// Deep in the tail, where draws are dearer and only the exponent of p is read, 1 in 4 will do.
const WORTH_IF_DEEP: f64 = 16.0;
/// They must also sum to this many of the heaviest possible, or such a one might just not have come up yet.
const HEAVIEST: f64 = 4.0;
/// It is given up after this many draws.
const MAX_DRAWS: usize = 20_000;
/// With fewer members of any weight than this, one can decide the score, and a tilt describes that badly.
const FEWEST_WEIGHTY: f64 = 9.5;
/// About how many lots a stratum is picked from.
const LOTS: f64 = 16_384.0;
/// A product this small is moved into a logarithm before it can underflow.
const NEARLY_LOST: f64 = 1e-200;
/// The sum over all cuts passes the best cut's bound by far less than this, in logarithms.
const ALL_CUTS: f64 = 20.0;

/// The log chance of reaching `score`, or minus infinity if that is plainly under `ln_floor`, and the standard error
/// of its log2. None if it is not found.
pub(super) fn ln_tail(
    null: &Null,
    strata: &Strata,
    score: f64,
    ln_floor: f64,
    random: &mut Stream,
) -> Option<(f64, f64)> {
    let length = null.weights.len() as f64;
    let size = null.size as f64;
    if size * strata.weighty_share < FEWEST_WEIGHTY {
        return None;
    }
    let tilts = Goal { strata, length, size, score }.tilts();
    let ln_best = tilts.iter().map(|tilt| tilt.ln_chance).reduce(f64::max)?;
    if ln_best + ALL_CUTS < ln_floor {
        return Some((f64::NEG_INFINITY, f64::NAN));
    }
    let mixture = Mixture::new(strata, &tilts, ln_best)?;
    let ln_null = -ln_choose(length, size);
    let (mut draw, mut room) = (Draw::new(null, strata), Bits::room(null.size));
    let (worth, mut sum, mut squares) = ((WORTH + ln_best).max(WORTH_IF_DEEP), 0.0, 0.0);
    for draws in 1..=MAX_DRAWS {
        if draw.fill(&mixture.parts[random.sample(&mixture.shares)], random)
            && null.reaches(draw.members.list(&mut room), score)
        {
            let count = exp(ln_null - mixture.ln_chance(&draw) - ln_best);
            (sum, squares) = (sum + count, squares + count * count);
            if sum * sum > worth * squares && sum > HEAVIEST * mixture.heaviest {
                let relative_error = (squares / (sum * sum) - 1.0 / draws as f64).max(0.0).sqrt();
                return Some((log(sum / draws as f64) + ln_best, relative_error / LN_2));
            }
        }
    }
    None
}

/// One tilt, ready to be drawn from.
struct Part {
    /// The chance of each single rank.
    singles: Vec<f64>,
    /// The other strata, each written on a number of lots in proportion to its chance.
    lots: Vec<u16>,
}

struct Mixture {
    parts: Vec<Part>,
    shares: WeightedIndex<f64>,
    /// About the most that one subset can count for.
    heaviest: f64,
    /// For each part, the log chance of picking it and none of its single ranks.
    ln_start: [f64; MIXED],
    /// For each stratum and part, what a member there adds to that.
    ln_member: Vec<[f64; MIXED]>,
}

impl Mixture {
    /// Shares out the draws by the tilts' own chances.
    #[inline(never)]
    fn new(strata: &Strata, tilts: &[Tilt], ln_best: f64) -> Option<Self> {
        let shares: Vec<f64> = tilts.iter().map(|tilt| exp(tilt.ln_chance - ln_best)).collect();
        let total: f64 = shares.iter().sum();
        let (mut parts, mut ln_start) = (Vec::new(), [f64::NEG_INFINITY; MIXED]);
        let mut ln_member = vec![[0.0; MIXED]; strata.all.len()];
        for (part, Tilt { odds, .. }) in tilts.iter().enumerate() {
            let (single, wide) = (&odds[..strata.singles], || strata.members(odds).enumerate().skip(strata.singles));
            let per_member = LOTS / wide().map(|(_, members)| members).sum::<f64>();
            let (mut lots, mut factors) = (Vec::with_capacity(LOTS as usize + odds.len()), single.to_vec());
            for (number, members) in wide() {
                let count = (members * per_member).round().clamp(1.0, LOTS);
                lots.resize(lots.len() + count as usize, number as u16);
                factors.push(count / f64::from(strata.all[number].width));
            }
            factors[strata.singles..].iter_mut().for_each(|factor| *factor /= lots.len() as f64);
            ln_member.iter_mut().zip(factors).for_each(|(ln, factor)| ln[part] = log(factor));
            ln_start[part] = log(shares[part] / total) - single.iter().map(|odds| log(1.0 + odds)).sum::<f64>();
            parts.push(Part { singles: single.iter().map(|odds| odds / (1.0 + odds)).collect(), lots });
        }
        Some(Self { parts, shares: WeightedIndex::new(shares).ok()?, heaviest: total, ln_start, ln_member })
    }

    /// The log chance of drawing this subset, from any part and in any order.
    #[inline(never)]
    fn ln_chance(&self, draw: &Draw) -> f64 {
        let mut by_part = self.ln_start;
        for (&count, ln_member) in draw.counts.iter().zip(&self.ln_member) {
            by_part.iter_mut().zip(ln_member).for_each(|(sum, ln)| *sum += f64::from(count) * ln);
        }
        let most = by_part.into_iter().fold(f64::NEG_INFINITY, f64::max);
        let picked: u32 = draw.counts[draw.strata.singles..].iter().sum();
        let ln_orders = lgamma(f64::from(picked) + 1.0);
        most + log(by_part.iter().map(|ln| exp(ln - most)).sum()) + ln_orders - draw.ln_free
    }
}

/// One subset.
struct Draw<'a> {
    strata: &'a Strata,
    size: usize,
    members: Bits,
    /// The members in each stratum.
    counts: Vec<u32>,
    /// The sum, over the members that picked a stratum, of the log share of its ranks that were free.
    ln_free: f64,
}

impl<'a> Draw<'a> {
    fn new(null: &Null, strata: &'a Strata) -> Self {
        let (members, counts) = (Bits::new(null.weights.len()), vec![0; strata.all.len()]);
        Self { strata, size: null.size, members, counts, ln_free: 0.0 }
    }

    /// Draws it afresh. It fails, and so counts for nothing, if the head takes too many or a stratum overflows.
    #[inline(never)]
    fn fill(&mut self, part: &Part, stream: &mut Stream) -> bool {
        self.members.clear();
        self.counts.fill(0);
        self.ln_free = 0.0;
        let (mut random, mut joined, mut free) = (stream.clone(), 0, 1.0);
        for (rank, &chance) in part.singles.iter().enumerate() {
            if random.random::<f64>() < chance {
                self.members.flip(rank as u32);
                self.counts[rank] = 1;
                joined += 1;
            }
        }
        for _ in joined..self.size {
            let bits = random.next_u64();
            let number = usize::from(part.lots[pick((bits >> 32) as u32, part.lots.len() as u32) as usize]);
            let (stratum, count) = (self.strata.all[number], &mut self.counts[number]);
            if *count == stratum.width {
                free = 0.0;
                break;
            }
            free *= f64::from(stratum.width - *count) / f64::from(stratum.width);
            if free < NEARLY_LOST {
                (self.ln_free, free) = (self.ln_free + log(free), 1.0);
            }
            *count += 1;
            let mut rank = stratum.start + pick(bits as u32, stratum.width);
            while self.members.holds(rank) {
                rank = stratum.start + pick(random.next_u32(), stratum.width);
            }
            self.members.flip(rank);
        }
        (*stream, self.ln_free) = (random, self.ln_free + log(free));
        joined <= self.size && free > 0.0
    }
}
