//! The negative binomial log-likelihood of one row and its slope in a = ln α, with no call of a gamma function.
//!
//! With θ = 1/α, an observation's term is [lnΓ(x + θ) - lnΓ(θ) - x·ln θ] - (x + θ)·ln(1 + αμ), plus x·ln μ - ln x!.
//! The bracket is Σ ln(1 + αk) over k < x. Its first few terms are shared by all the counts; the rest is a difference of
//! Stirling's series, needed once for each distinct count. Neither cancels badly as α nears 0.

use wide::f64x4;

use crate::lanes::{ln_1p_and_inverse, quads, total};

/// Terms below this k are summed one by one. From here on, Stirling's series is good to 1e-13.
const LADDER: usize = 9;

/// A function's value and slope.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tangent {
    pub value: f64,
    pub slope: f64,
}

/// One row. Its vectors are filled up to a multiple of four with zeros, which add nothing.
pub(super) struct Likelihood {
    pub counts: Vec<f64>,
    pub means: Vec<f64>,
    /// μ/(1 + αμ), as of the last [`Likelihood::of_means`].
    pub weights: Vec<f64>,
    /// How many counts exceed 1, 2 and so on.
    rungs: [f64; LADDER - 1],
    /// The distinct counts above the ladder, and how often each occurs; then the ladder's top, which they all lack.
    distinct: Vec<f64>,
    repeats: Vec<f64>,
    sorted: Vec<u64>,
}

impl Likelihood {
    pub fn new(observations: usize) -> Self {
        let zeros = vec![0.0; observations.next_multiple_of(4)];
        let (distinct, repeats, sorted, rungs) = Default::default();
        Self { counts: zeros.clone(), means: zeros.clone(), weights: zeros, rungs, distinct, repeats, sorted }
    }

    /// Call this when the counts have changed.
    pub fn tally(&mut self) {
        // Positive numbers sort as their bits do.
        self.sorted.clear();
        self.sorted.extend(self.counts.iter().filter(|&&count| count > 1.0).map(|count| count.to_bits()));
        self.sorted.sort_unstable();
        let above =
            |bound: usize| &self.sorted[self.sorted.partition_point(|&bits| bits <= (bound as f64).to_bits())..];
        self.rungs = std::array::from_fn(|rung| above(rung + 1).len() as f64);
        self.distinct.clear();
        self.repeats.clear();
        let large = above(LADDER);
        let runs = large.chunk_by(u64::eq).map(|run| (f64::from_bits(run[0]), run.len() as f64));
        for (count, repeats) in runs.chain((!large.is_empty()).then_some((LADDER as f64, -(large.len() as f64)))) {
            self.distinct.push(count);
            self.repeats.push(repeats);
        }
        self.distinct.resize(self.distinct.len().next_multiple_of(4), 0.0);
        self.repeats.resize(self.distinct.len(), 0.0);
    }

    /// The sum of the brackets. At α = 1 it is Σ ln x!.
    #[inline(never)]
    pub fn of_counts(&self, alpha: f64) -> Tangent {
        let (theta, mut value, mut slope) = (1.0 / alpha, f64x4::ZERO, f64x4::ZERO);
        for (k, counts) in quads(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]).zip(quads(&self.rungs)) {
            let (log, inverse) = ln_1p_and_inverse(k * alpha);
            value += counts * log;
            slope += counts * k * alpha * inverse;
        }
        for (x, repeats) in quads(&self.distinct).zip(quads(&self.repeats)) {
            let (log, inverse) = ln_1p_and_inverse(x * alpha);
            // With y = 1/(x + θ): Stirling's correction to lnΓ, and minus its derivative.
            let y = inverse * alpha;
            let series =
                |terms: [f64; 5]| terms[..4].iter().rfold(f64x4::splat(terms[4]), |sum, &term| sum * (y * y) + term);
            let correction = y * series([1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0]);
            let fall = y * y * series([1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0, 1.0 / 132.0]);
            value += repeats * ((x + (theta - 0.5)) * log - x + correction);
            slope += repeats * (x + (fall - log) * theta - x * y * 0.5);
        }
        Tangent { value: total(value), slope: total(slope) }
    }

    /// The sum of -(x + θ)·ln(1 + αμ). It also sets the weights.
    #[inline(never)]
    pub fn of_means(&mut self, alpha: f64) -> Tangent {
        let (theta, mut value, mut slope) = (1.0 / alpha, f64x4::ZERO, f64x4::ZERO);
        for ((x, mean), entry) in quads(&self.counts).zip(quads(&self.means)).zip(self.weights.as_chunks_mut::<4>().0) {
            let (log, inverse) = ln_1p_and_inverse(mean * alpha);
            let weight = mean * inverse;
            value -= (x + theta) * log;
            slope += log * theta - (x * alpha + 1.0) * weight;
            *entry = weight.to_array();
        }
        Tangent { value: total(value), slope: total(slope) }
    }
}

#[cfg(test)]
mod tests {
    use libm::{exp, log, log1p};
    use proptest::prelude::*;

    use super::*;
    use crate::{
        special::{digamma, ln_gamma},
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_the_textbook(row in prop::collection::vec((prop_oneof![0..14, 0..5000], 0.5..900.0), 1..30), a in -8.0..5.0) {
            let (alpha, theta, mut likelihood) = (exp(a), exp(-a), Likelihood::new(row.len()));
            let (mut value, mut slope) = (0.0, 0.0);
            for (j, &(count, mean)) in row.iter().enumerate() {
                let x = f64::from(count);
                (likelihood.counts[j], likelihood.means[j]) = (x, mean);
                value += ln_gamma(x + theta) - ln_gamma(theta) - x * log(mean + theta) - theta * log1p(alpha * mean);
                slope -= theta * (digamma(x + theta) - digamma(theta) - log1p(alpha * mean) + (mean - x) / (mean + theta));
            }
            likelihood.tally();
            let (counts, means) = (likelihood.of_counts(alpha), likelihood.of_means(alpha));
            assert_close(counts.value + means.value, value, 1e-10);
            assert_close(counts.slope + means.slope, slope, 1e-9);
        }
    }
}
