//! How many marked items are among those drawn without replacement: when all are equally likely, and when the marked
//! ones have other odds (Wallenius 1963).

use libm::{exp, expm1, log, log1p};
use serde::{Deserialize, Serialize};

use crate::special::ln_choose;

/// `drawn` of `total` items, of which `marked` are of interest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Urn {
    /// The number of items.
    pub total: usize,
    /// How many of them are marked.
    pub marked: usize,
    /// How many are drawn.
    pub drawn: usize,
}

impl Urn {
    /// The fewest and the most marked items that a draw can hold.
    pub fn bounds(self) -> (usize, usize) {
        ((self.drawn + self.marked).saturating_sub(self.total), self.marked.min(self.drawn))
    }

    /// The same as a range.
    pub(crate) fn support(self) -> std::ops::Range<usize> {
        self.bounds().0..self.bounds().1 + 1
    }

    /// The likeliest number of marked items drawn.
    pub(crate) fn mode(self) -> usize {
        ((self.drawn as u64 + 1) * (self.marked as u64 + 1) / (self.total as u64 + 2)) as usize
    }

    /// The mean number of marked items drawn.
    pub fn expected(self) -> f64 {
        self.marked as f64 * self.drawn as f64 / self.total as f64
    }

    /// Pr(X = i + 1) / Pr(X = i).
    pub(crate) fn ratio(self, i: usize) -> f64 {
        let unmarked_left = (self.total + i + 1 - self.marked - self.drawn) as f64;
        (self.marked - i) as f64 * (self.drawn - i) as f64 / ((i + 1) as f64 * unmarked_left)
    }

    /// Pr(X = i) for each i within the bounds.
    pub fn masses(self) -> Vec<f64> {
        let (least, most) = self.bounds();
        let centre = (self.expected() as usize).clamp(least, most) - least;
        let mut masses = vec![1.0; most - least + 1];
        (centre..most - least).for_each(|i| masses[i + 1] = masses[i] * self.ratio(least + i));
        (0..centre).rev().for_each(|i| masses[i] = masses[i + 1] / self.ratio(least + i));
        let total: f64 = masses.iter().sum();
        masses.iter().map(|mass| mass / total).collect()
    }

    /// ln Pr(X >= x), Fisher's one-sided test, for a possible x. It stays finite however small the chance is.
    #[inline(never)]
    pub fn ln_upper(self, x: usize) -> f64 {
        let (least, most) = self.bounds();
        if x <= least {
            return 0.0;
        }
        let [total, marked, drawn, found] = [self.total, self.marked, self.drawn, x].map(|count| count as f64);
        let ln_mass = ln_choose(marked, found) + ln_choose(total - marked, drawn - found) - ln_choose(total, drawn);
        if found > self.expected() {
            (ln_mass + log1p(falling_sum((x..most).map(|i| self.ratio(i))))).min(0.0)
        } else {
            log1p(-exp(ln_mass) * falling_sum((least..x).rev().map(|i| 1.0 / self.ratio(i))))
        }
    }

    /// ln Pr(X >= x) and ln Pr(X <= x) when a marked item has `odds` times the weight of another at each draw.
    ///
    /// Give each item an exponential clock at the rate of its weight, and draw them as they ring. Then X >= x just when
    /// the x-th marked item rings before the (drawn - x + 1)-th other one, which is an integral in one dimension.
    #[inline(never)]
    pub fn ln_biased_tails(self, x: usize, odds: f64) -> (f64, f64) {
        let (least, most) = self.bounds();
        if x == 0 && most > 0 {
            // The commonest case has a closed form: every draw must miss.
            let (others, drawn) = ((self.total - self.marked) as f64, self.drawn as f64);
            return (0.0, (ln_choose(others, drawn) - ln_choose(others + odds * self.marked as f64, drawn)).min(0.0));
        }
        let marked = |rank: usize| Arrival::new(rank, self.marked, odds);
        let other = |rank: usize| Arrival::new(rank, self.total - self.marked, 1.0);
        (
            if x <= least { 0.0 } else { ln_earlier(&marked(x), &other(self.drawn - x + 1)) },
            if x >= most { 0.0 } else { ln_earlier(&other(self.drawn - x), &marked(x + 1)) },
        )
    }
}

/// r1 + r1·r2 + r1·r2·r3 + .., for ratios that keep falling.
fn falling_sum(ratios: impl Iterator<Item = f64>) -> f64 {
    let (mut term, mut sum) = (1.0, 0.0);
    for ratio in ratios {
        term *= ratio;
        sum += term;
        if term <= 1e-13 * sum {
            break;
        }
    }
    sum
}

/// The time at which the `rank`-th of `count` exponential clocks rings.
struct Arrival {
    rank: usize,
    count: usize,
    rate: f64,
    ln_ways: f64,
    /// About the mean and the standard deviation of its logarithm.
    centre: f64,
    width: f64,
}

impl Arrival {
    fn new(rank: usize, count: usize, rate: f64) -> Self {
        let (all, rest) = (count as f64 + 0.5, (count - rank) as f64 + 0.5);
        let (mean, sd) = (log(all / rest), (1.0 / rest - 1.0 / all).sqrt());
        Self {
            rank,
            count,
            rate,
            ln_ways: ln_choose(count as f64, rank as f64),
            centre: log(mean / rate),
            width: sd / mean,
        }
    }

    /// ln of the density of its logarithm.
    fn ln_density(&self, time: f64) -> f64 {
        let (scaled, rank) = (self.rate * time, self.rank as f64);
        self.ln_ways + (rank - 1.0) * log(-expm1(-scaled)) - (self.count as f64 - rank + 1.0) * scaled
            + log(rank * scaled)
    }

    /// ln of the chance that it has come by `time` or, unless `come`, that it has not: a tail of a binomial.
    fn ln_chance(&self, come: bool, time: f64) -> f64 {
        let (scaled, rank, count) = (self.rate * time, self.rank as f64, self.count as f64);
        let odds = expm1(scaled);
        let ln_mass = |rung: f64| self.ln_ways - rung * log1p(1.0 / odds) - (count - rung) * scaled;
        let is_early = (count - rank + 0.5) * odds < rank - 0.5;
        // The smaller tail is summed outwards, from `rank` clocks having rung or from one fewer.
        let (ln_mass, sum) = if is_early {
            let ratios = (self.rank..self.count).map(|i| (count - i as f64) / (i + 1) as f64 * odds);
            (ln_mass(rank), 1.0 + falling_sum(ratios))
        } else {
            let ratios = (1..self.rank).rev().map(|i| i as f64 / ((count - i as f64 + 1.0) * odds));
            (ln_mass(rank - 1.0), rank / (count - rank + 1.0) * (1.0 + falling_sum(ratios)))
        };
        if is_early == come { ln_mass + log(sum) } else { log1p(-exp(ln_mass) * sum) }
    }
}

/// ln Pr(`first` comes before `second`), integrating over whichever is the more sharply timed.
///
/// On the scale of log time the integrand is smooth and log-concave, so the trapezoid rule's error is at worst squared
/// when the step is halved. About twenty points are usual.
fn ln_earlier(first: &Arrival, second: &Arrival) -> f64 {
    const NEGLIGIBLE: f64 = 21.0;
    let over_second = second.width < first.width;
    let (sharp, broad) = if over_second { (second, first) } else { (first, second) };
    let mut step = 0.65 / (first.width.powi(-2) + second.width.powi(-2)).sqrt();
    let mut estimate = f64::NAN;
    for _ in 0..8 {
        // The sums over the even and the odd points, as multiples of the greatest term so far.
        let (mut top, mut sums, growth) = (f64::MIN, [0.0, 0.0], exp(step));
        for (start, factor) in [(0, growth), (1, 1.0 / growth)] {
            let mut time = exp(sharp.centre - start as f64 * step);
            for point in start..1_000_000 {
                let term = sharp.ln_density(time) + broad.ln_chance(over_second, time);
                if term > top {
                    (sums, top) = (sums.map(|sum| sum * exp(top - term)), term);
                } else if term.is_nan() || term < top - NEGLIGIBLE {
                    break;
                }
                sums[point % 2] += exp(term - top);
                time *= factor;
            }
        }
        estimate = top + log(step * (sums[0] + sums[1]));
        if (sums[0] - sums[1]).abs() <= 1e-4 * (sums[0] + sums[1]) {
            break;
        }
        step /= 2.0;
    }
    estimate.min(0.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_close, seeded};

    /// Pr(X = i) for every i, one draw at a time.
    fn by_recurrence(urn: Urn, odds: f64) -> Vec<f64> {
        let mut masses = vec![0.0; urn.marked + 2];
        masses[0] = 1.0;
        for draw in 0..urn.drawn {
            for i in (draw.saturating_sub(urn.total - urn.marked)..=draw.min(urn.marked)).rev() {
                let (marked, other) = (odds * (urn.marked - i) as f64, (urn.total - urn.marked - (draw - i)) as f64);
                masses[i + 1] += masses[i] * marked / (marked + other);
                masses[i] *= other / (marked + other);
            }
        }
        masses
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, ..seeded() })]

        #[test]
        fn both_tails_match_the_urn(
            total in prop_oneof![1..30_usize, 30..3000_usize],
            shares in [0.0..1.0_f64, 0.0..1.0_f64],
            ln_odds in prop_oneof![-0.7..0.7, -7.0..7.0],
        ) {
            let [marked, drawn] = [total.min(300) as f64 * shares[0], total as f64 * shares[1].powi(3)].map(|count| count.round() as usize);
            let (urn, odds) = (Urn { total, marked, drawn }, exp(ln_odds));
            let ((least, most), biased, fair) = (urn.bounds(), by_recurrence(urn, odds), by_recurrence(urn, 1.0));
            let agrees = |ln: f64, masses: &[f64], tolerance: f64| match masses.iter().sum::<f64>() {
                ..1e-280 => assert!(ln.is_finite() && ln < -600.0, "{urn:?} {odds} {ln}"),
                tail => assert_close(exp(ln) / tail, 1.0, tolerance),
            };
            for x in least..=most {
                let (upper, lower) = urn.ln_biased_tails(x, odds);
                agrees(upper, &biased[x..], 1e-7);
                agrees(lower, &biased[..=x], 1e-7);
                agrees(urn.ln_upper(x), &fair[x..], 1e-9);
            }
            urn.masses().iter().zip(&fair[least..]).for_each(|(&got, &expected)| assert_close(got, expected, 1e-12));
        }
    }
}
