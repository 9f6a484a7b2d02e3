//! What a random subset most likely looks like, given that its walk is high.
//!
//! With k of N ranks as members, the walk is at least x just after rank t if R - W (x + (t - h) / (N - k)) >= 0, where W
//! is the members' weight, and R and h are the weight and the number of those up to t. That is nearly a sum over members
//! of a *gain* for each rank, so its likeliest way to happen is the exponential tilt of large deviations (Siegmund 1976):
//! each rank is a member independently, with log odds of `offset + slope * gain`. Two equations fix those two numbers: k
//! members are expected, and the expected walk is at x.

use libm::{exp, log, log1p};

use super::strata::{Strata, Stratum};
use crate::rank;

/// The number of tilts that are mixed.
pub(super) const MIXED: usize = 16;
/// How many cuts are tried in the search for the range that matters.
const SCOUTS: usize = 12;
/// A cut whose log chance is this far below the best adds nothing to the tail.
const NEGLIGIBLE: f64 = 5.0;
const MAX_STEPS: usize = 30;
/// The most that the slope grows by in its first step.
const FIRST_STEP: f64 = 4.0;
/// The search for a slope ends when the log chance is about this near to its least.
const TOLERANCE: f64 = 0.05;
/// Log odds go about this far and no further, so that every subset can be drawn.
const MAX_LOG_ODDS: f64 = 200.0;

/// A way for the walk to be high at one cut of the ranking.
pub(super) struct Tilt {
    /// For each stratum, the odds that a rank in it is a member.
    pub odds: Vec<f64>,
    /// Chernoff's bound on the log chance that the walk is high at this cut.
    pub ln_chance: f64,
    slope: f64,
}

/// A subset of `size` ranks that scores `score`.
pub(super) struct Goal<'a> {
    pub strata: &'a Strata,
    pub length: f64,
    pub size: f64,
    pub score: f64,
}

impl Goal<'_> {
    /// Up to [`MIXED`] tilts, over the range of cuts at which such a subset is at all likely to peak.
    pub fn tilts(&self) -> Vec<Tilt> {
        let cuts = self.strata.all.iter().take_while(|stratum| f64::from(stratum.start) < self.last_peak()).count();
        let scouted = spread(0, cuts.max(1) - 1, SCOUTS);
        let mut scouts: Vec<Option<Tilt>> = scouted.iter().map(|&cut| self.fresh_tilt(cut)).collect();
        let best = scouts.iter().flatten().map(|tilt| tilt.ln_chance).fold(f64::NEG_INFINITY, f64::max);
        scouts.iter_mut().for_each(|scout| drop(scout.take_if(|tilt| tilt.ln_chance < best - NEGLIGIBLE)));
        let (Some(first), Some(last)) =
            (scouts.iter().position(Option::is_some), scouts.iter().rposition(Option::is_some))
        else {
            return Vec::new();
        };
        let from = first.checked_sub(1).map_or(0, |before| scouted[before] + 1);
        let to = scouted.get(last + 1).map_or(scouted[last], |after| after - 1);
        let refine = |cut: usize| {
            let found = scouts.iter().zip(&scouted).filter_map(|(tilt, &at)| Some((tilt.as_ref()?, at)));
            self.tilt(cut, found.min_by_key(|(_, at)| at.abs_diff(cut))?.0)
        };
        spread(from, to, MIXED).into_iter().filter_map(refine).collect()
    }

    /// Beyond this rank, even a walk that has met every member is too low.
    fn last_peak(&self) -> f64 {
        (1.0 - self.score) * (self.length - self.size) + self.size
    }

    fn fresh_tilt(&self, cut: usize) -> Option<Tilt> {
        let odds = vec![self.size / (self.length - self.size); self.strata.all.len()];
        self.tilt(cut, &self.tilt(cut, &Tilt { odds, ln_chance: 0.0, slope: 0.0 })?)
    }

    /// The tilt for a walk that peaks in the stratum `cut`. The gains depend a little on the W and h that are expected,
    /// which are taken from a `similar` tilt.
    fn tilt(&self, cut: usize, similar: &Tilt) -> Option<Tilt> {
        let strata = &self.strata.all;
        let others = self.length - self.size;
        let members = || self.strata.members(&similar.odds);
        let weight: f64 = members().zip(strata).map(|(members, stratum)| members * stratum.weight).sum();
        let ahead: f64 = members().take(cut + 1).sum();
        let start = f64::from(strata[cut].start);
        let peak = start + f64::from(strata[cut].width).min(self.last_peak() - start) / 2.0;
        let (bonus, cost) = (weight / others, self.score + (peak - ahead).max(0.0) / others);
        let gain = |(number, stratum): (usize, &Stratum)| {
            f64::from(number <= cut) * (stratum.weight + bonus) - cost * stratum.weight - bonus * ahead / self.size
        };
        self.balance(&strata.iter().enumerate().map(gain).collect::<Vec<_>>(), similar.slope)
    }

    /// The tilt under which the members' gains are expected to sum to 0, by Newton's method from `slope`, within a
    /// bracket. There is none if even the best members fall short.
    #[inline(never)]
    fn balance(&self, gains: &[f64], mut slope: f64) -> Option<Tilt> {
        let pivot = self.last_of_the_best(gains)?;
        let (mut low, mut high, mut steps) = (0.0, f64::INFINITY, 0);
        loop {
            let (odds, offset) = self.odds(gains, slope, pivot);
            let (mean, variance) = self.moments(gains, &odds);
            *(if mean < 0.0 { &mut low } else { &mut high }) = slope;
            steps += 1;
            if steps == MAX_STEPS || mean * mean <= TOLERANCE * variance || high == 0.0 {
                let ln_sum = |((stratum, &odds), gain): ((&Stratum, &f64), &f64)| {
                    f64::from(stratum.width) * log(1.0 + odds).max(offset + slope * gain)
                };
                let share = self.size / self.length;
                let ln_even = self.size * log(share) + (self.length - self.size) * log1p(-share);
                let ln_sums: f64 = self.strata.all.iter().zip(&odds).zip(gains).map(ln_sum).sum();
                return Some(Tilt { ln_chance: ln_sums - offset * self.size + ln_even, odds, slope });
            }
            // A step at most doubles the slope, beyond changing a typical member's log odds by 1.
            let newton = slope + (-mean / variance).min(slope + (self.size / variance).sqrt().min(FIRST_STEP));
            slope = if low < newton && newton < high { newton } else { (low + high.min(2.0 * slope + 1.0)) / 2.0 };
        }
    }

    /// The least gain among the `size` ranks that gain most, if their sum is above 0.
    fn last_of_the_best(&self, gains: &[f64]) -> Option<f64> {
        let (mut left, mut sum) = (self.size, 0.0);
        for number in rank::order(gains).into_iter().rev() {
            let taken = left.min(self.strata.all[number].width.into());
            (left, sum) = (left - taken, sum + taken * gains[number]);
            if left == 0.0 {
                return (sum > 0.0).then_some(gains[number]);
            }
        }
        None
    }

    /// The odds at this slope, and the offset that makes them expect `size` members. However steep the slope, the odds
    /// of a rank that gains `pivot` stay moderate.
    #[inline(never)]
    fn odds(&self, gains: &[f64], slope: f64, pivot: f64) -> (Vec<f64>, f64) {
        let relative = |gain: &f64| exp((slope * (gain - pivot)).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS));
        let mut odds: Vec<f64> = gains.iter().map(relative).collect();
        let mut factor = self.size / (self.length - self.size);
        let mut scale = 1.0;
        for _ in 0..MAX_STEPS {
            odds.iter_mut().for_each(|odds| *odds *= factor);
            scale *= factor;
            let (mut short, mut growth) = (self.size, 0.0);
            for (members, odds) in self.strata.members(&odds).zip(&odds) {
                (short, growth) = (short - members, growth + members / (1.0 + odds));
            }
            if short * short < TOLERANCE * TOLERANCE * growth {
                break;
            }
            factor = (1.0 + short / growth).clamp(0.1, self.length);
        }
        (odds, log(scale) - slope * pivot)
    }

    /// The mean and the variance of the members' summed gain, given their number.
    #[inline(never)]
    fn moments(&self, gains: &[f64], odds: &[f64]) -> (f64, f64) {
        let (mut mean, mut sums) = (0.0, [0.0; 3]);
        for ((members, odds), &gain) in self.strata.members(odds).zip(odds).zip(gains) {
            mean += members * gain;
            let variance = members / (1.0 + odds);
            sums.iter_mut().zip([1.0, gain, gain * gain]).for_each(|(sum, power)| *sum += variance * power);
        }
        (mean, (sums[2] - sums[1] * sums[1] / sums[0]).max(f64::MIN_POSITIVE))
    }
}

/// At most `count` numbers from `first` to `last`, evenly spaced.
fn spread(first: usize, last: usize, count: usize) -> Vec<usize> {
    let count = count.min((last + 1).saturating_sub(first));
    (0..count).map(|step| first + (last - first) * step / (count - 1).max(1)).collect()
}
