//! Each value's quantile within its own sample of values: a kernel estimate of the distribution function at that value.
//!
//! For n values, F_j = (1/n) Σ_l K(x_j, x_l), with the kernels of GSVA (Hänzelmann, Castelo and Guinney 2013). Sums are
//! taken in fixed point, so they do not depend on the order of their terms and values that tie on paper tie here.

mod gaussian;
mod poisson;

use serde::{Deserialize, Serialize};

use crate::rank::{Sorter, ties};

/// The choice of K.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kernel {
    /// The normal distribution function with a bandwidth of a quarter of the standard deviation. O(n²).
    Gaussian,
    /// The Poisson distribution function with mean x_l + 0.5, for counts. O(n²) at worst.
    Poisson,
    /// A step, which gives the empirical distribution function. O(n).
    Step,
}

/// Applies one kernel to many samples of values, keeping its tables between them.
pub struct Estimator {
    kernel: Kernel,
    poisson: poisson::Tables,
}

impl Estimator {
    /// An estimator whose tables fill as they are needed.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, poisson: poisson::Tables::default() }
    }

    /// Replaces each observed value by F. The Gaussian kernel needs two distinct values.
    #[inline(never)]
    pub fn apply(&self, values: &mut [f64], sorter: &mut Sorter) {
        let order = sorter.ascending(values);
        let sorted: Vec<f64> = order.iter().map(|&index| values[index as usize]).collect();
        let unit = Unit::for_terms(sorted.len());
        let sums = match self.kernel {
            Kernel::Gaussian => gaussian::sums(&sorted, unit),
            Kernel::Poisson => self.poisson.sums(&sorted, unit),
            Kernel::Step => {
                let mut sums = Vec::with_capacity(sorted.len());
                for (before, run) in ties(values, order) {
                    sums.resize(before + run.len(), (before + run.len()) as i64 * unit.one());
                }
                sums
            }
        };
        let total = (sorted.len() as i64 * unit.one()) as f64;
        order.iter().zip(sums).for_each(|(&index, sum)| values[index as usize] = sum as f64 / total);
    }
}

/// The fixed-point scale of a sum: all 53 bits of a probability, less those needed to keep many terms from overflowing.
#[derive(Clone, Copy)]
struct Unit {
    dropped_bits: u32,
}

impl Unit {
    const FULL: i64 = 1 << 53;

    fn for_terms(count: usize) -> Self {
        Self { dropped_bits: count.max(1).ilog2().saturating_sub(9) }
    }

    fn one(self) -> i64 {
        Self::FULL >> self.dropped_bits
    }

    /// A probability at the full scale.
    fn full(probability: f64) -> i64 {
        (probability * Self::FULL as f64 + 0.5) as i64
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        describe::{Moments, observed},
        distribution::normal_upper,
        testing::{assert_close, seeded},
    };

    fn check(kernel: Kernel, values: &[f64], term: impl Fn(f64, f64) -> f64, tolerance: f64) {
        let mut got = values.to_vec();
        Estimator::new(kernel).apply(&mut got, &mut Sorter::default());
        let present = observed(values.iter().copied());
        for (&x, got) in values.iter().zip(got) {
            let mean = || present.iter().map(|&other| term(x, other)).sum::<f64>() / present.len() as f64;
            assert_close(got, if x.is_nan() { x } else { mean() }, tolerance);
        }
    }

    fn check_gaussian(values: &[f64]) {
        let bandwidth = Moments::of(values).sd() / 4.0;
        let term = |x: f64, other: f64| {
            let tail = normal_upper(((x - other).abs() / bandwidth * 1000.0).trunc() / 1000.0);
            if x >= other { 1.0 - tail } else { tail }
        };
        check(Kernel::Gaussian, values, term, 1e-13);
    }

    /// Sums the probabilities outwards from the mode, in the slow and obvious way.
    fn poisson_cdf(count: f64, other: f64) -> f64 {
        let (mean, reach) = (other + 0.5, 50 + 12 * other.sqrt() as usize);
        let above = (1..reach)
            .map(|step| other + step as f64)
            .scan(1.0, |term, k| Some((k, *term * mean / k)).inspect(|next| *term = next.1));
        let below = (1..reach).map(|step| other - step as f64).take_while(|&k| k >= 0.0);
        let below = below.scan(1.0, |term, k| Some((k, *term * (k + 1.0) / mean)).inspect(|next| *term = next.1));
        let terms: Vec<(f64, f64)> = below.chain([(other, 1.0)]).chain(above).collect();
        terms.iter().filter(|term| term.0 <= count).map(|term| term.1).sum::<f64>()
            / terms.iter().map(|term| term.1).sum::<f64>()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn gaussian_matches_every_pair_summed(
            mut values in prop::collection::vec(prop_oneof![8 => -3.0..3.0, 1 => -40.0..40.0, 1 => Just(1.0), 1 => Just(f64::NAN)], 0..70)
        ) {
            values.extend([0.123_456_7, 0.987_654_3, -0.555_555_1]);
            check_gaussian(&values);
        }

        #[test]
        fn poisson_matches_every_pair_summed(
            centre in prop::sample::select(vec![0.0_f64, 3.0, 90.0, 2040.0, 4100.0, 3e6]),
            gaps in prop::collection::vec(-7.0..7.0_f64, 1..12),
        ) {
            let values: Vec<f64> = gaps.iter().map(|gap| (centre + gap * (centre + 1.0).sqrt()).round().max(0.0)).collect();
            check(Kernel::Poisson, &values, poisson_cdf, 1e-13);
        }

        #[test]
        fn step_counts_the_values_at_or_below(values in prop::collection::vec((0..9).prop_map(f64::from), 0..90)) {
            check(Kernel::Step, &values, |x, other| f64::from(other <= x), 0.0);
        }
    }

    #[test]
    fn sums_of_many_terms_do_not_overflow() {
        check_gaussian(&(0..1100).map(|i| libm::sin(f64::from(i))).collect::<Vec<_>>());
    }
}
