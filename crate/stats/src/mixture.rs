//! The share of responses whose mean differs between two groups, and each one's posterior probability of that.
//!
//! Two hierarchical models of positive intensities are offered: gamma-gamma (Newton 2001) and lognormal-normal
//! (Kendziorski 2003). For given parameters the likelihood is concave in the share, which is solved for exactly; the
//! parameters then follow by damped Newton steps. That finds EM's maximum in tens of passes instead of hundreds.

mod relabelled;

use std::{array::from_fn, f64::consts::LN_2};

use libm::{exp, lgamma, log, log1p};
use ndarray::{Array2, aview1};
pub use relabelled::Posteriors;
use serde::{Deserialize, Serialize};

use crate::{
    describe::{Moments, mean},
    linalg::inverse_positive_definite,
    special::digamma,
};

/// The most rounds that a fit takes.
pub const MAX_ROUNDS: usize = 1000;
const TOLERANCE: f64 = 1e-7;
const LEAST_SHARE: f64 = 1e-8;
/// How far a working parameter may go from its start. Data that push it further lie on the model's boundary.
const REACH: f64 = 16.0;

/// The distribution of a response's values about their mean, and of those means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Family {
    /// Its parameters are the shape, the prior's shape and the prior's rate.
    GammaGamma,
    /// Its parameters are the mean, the variance and the prior's variance, on the scale of natural logarithms.
    LognormalNormal,
}

/// What the likelihood needs of some values that share a mean.
#[derive(Clone, Copy)]
struct Summary {
    sum: f64,
    log_mean: f64,
    log_squares: f64,
}

impl Summary {
    fn of(log2: &[f64]) -> Self {
        let moments = Moments::of(log2);
        let log_squares = moments.variance * (log2.len() - 1) as f64 * LN_2 * LN_2;
        Self { sum: log2.iter().map(|&value| libm::exp2(value)).sum(), log_mean: moments.mean * LN_2, log_squares }
    }

    fn joined(self, other: Self, [first, second]: [f64; 2]) -> Self {
        let (gap, share) = (other.log_mean - self.log_mean, second / (first + second));
        Self {
            sum: self.sum + other.sum,
            log_mean: self.log_mean + share * gap,
            log_squares: self.log_squares + other.log_squares + first * share * gap * gap,
        }
    }
}

/// The maximum of the likelihood.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    /// The share of responses that differ.
    pub share: f64,
    /// The parameters, in the order that [`Family`] gives.
    pub parameters: [f64; 3],
    /// Each response's probability of differing.
    pub posteriors: Vec<f64>,
    /// Whether it settled within [`MAX_ROUNDS`].
    pub converged: bool,
}

/// The likelihood at some working parameters, with the share at its best.
struct Point {
    working: [f64; 3],
    share: f64,
    posteriors: Vec<f64>,
    /// The mean log-likelihood and its gradient.
    value: f64,
    gradient: [f64; 3],
}

/// Responses measured in two groups.
pub struct Mixture {
    family: Family,
    /// The sizes of both groups together and of each, and every response's summaries in the same order.
    counts: [f64; 3],
    responses: Vec<[Summary; 3]>,
}

impl Mixture {
    /// From each response's log2 values in two groups of two or more. Every response must vary.
    pub fn new(family: Family, responses: impl IntoIterator<Item = [Vec<f64>; 2]>) -> Self {
        let mut counts = [0.0; 2];
        let summarise = |groups: [Vec<f64>; 2]| {
            counts = [groups[0].len() as f64, groups[1].len() as f64];
            let [first, second] = groups.map(|values| Summary::of(&values));
            [first.joined(second, counts), first, second]
        };
        let responses = responses.into_iter().map(summarise).collect();
        Self { family, counts: [counts[0] + counts[1], counts[0], counts[1]], responses }
    }

    /// Maximises the likelihood.
    pub fn fit(&self) -> Fit {
        let start = self.start();
        let mut point = self.at(start);
        let converged = (0..MAX_ROUNDS).any(|_| self.climb(&mut point, start) < TOLERANCE);
        let mut parameters = point.working.map(exp);
        if self.family == Family::LognormalNormal {
            parameters[0] = point.working[0];
        }
        Fit { share: point.share, parameters, posteriors: point.posteriors, converged }
    }

    fn start(&self) -> [f64; 3] {
        let means = Moments::of(&self.responses.iter().map(|response| response[0].log_mean).collect::<Vec<_>>());
        let variance = mean(self.responses.iter().map(|response| response[0].log_squares)) / (self.counts[0] - 1.0);
        match self.family {
            Family::GammaGamma => [-log(variance), 0.0, means.mean + log(variance)],
            Family::LognormalNormal => [means.mean, log(variance), log(means.variance.max(1e-3 * variance))],
        }
    }

    /// Takes one Newton step, damped until it is short and goes uphill, and returns its length.
    fn climb(&self, point: &mut Point, start: [f64; 3]) -> f64 {
        const NUDGE: f64 = 1e-6;
        let nudged: [[f64; 3]; 3] =
            from_fn(|axis| self.at(from_fn(|other| point.working[other] + NUDGE * f64::from(other == axis))).gradient);
        let curvature = Array2::from_shape_fn((3, 3), |(a, b)| {
            (point.gradient[a] + point.gradient[b] - nudged[a][b] - nudged[b][a]) / (2.0 * NUDGE)
        });
        for damping in (-16..24).map(|power| libm::exp10(0.5 * f64::from(power))) {
            let Some(inverse) = inverse_positive_definite((&curvature + damping * Array2::eye(3)).view()) else {
                continue;
            };
            let step = inverse.dot(&aview1(&point.gradient));
            let working: [f64; 3] =
                from_fn(|axis| (point.working[axis] + step[axis]).max(start[axis] - REACH).min(start[axis] + REACH));
            let length = (0..3).map(|axis| (working[axis] - point.working[axis]).abs()).fold(0.0, f64::max);
            if length > 2.0 {
                continue;
            }
            let next = self.at(working);
            if next.value > point.value || length < TOLERANCE {
                *point = next;
                return length;
            }
        }
        0.0
    }

    fn at(&self, working: [f64; 3]) -> Point {
        let densities = self.counts.map(|count| self.family.log_density(working, count));
        let both = |response: &[Summary; 3]| {
            let [same, first, second] = from_fn(|group| densities[group](response[group]));
            [same, from_fn(|entry| first[entry] + second[entry])]
        };
        let terms: Vec<[[f64; 4]; 2]> = self.responses.iter().map(both).collect();
        let ratios: Vec<f64> = terms.iter().map(|[same, apart]| exp((apart[3] - same[3]).min(600.0))).collect();
        let share = best_share(&ratios);
        let mut point = Point { working, share, posteriors: Vec::new(), value: 0.0, gradient: [0.0; 3] };
        let (weight, [log_same, log_apart]) = (1.0 / terms.len() as f64, [log1p(-share), log(share)]);
        for ([same, apart], ratio) in terms.iter().zip(ratios) {
            let q = share * ratio / (1.0 - share + share * ratio);
            point.posteriors.push(q);
            point.value +=
                weight * if q < 0.5 { same[3] + log_same - log1p(-q) } else { apart[3] + log_apart - log(q) };
            (0..3).for_each(|axis| point.gradient[axis] += weight * ((1.0 - q) * same[axis] + q * apart[axis]));
        }
        point
    }
}

impl Family {
    /// For `k` values that share a mean: the gradient in the working parameters, then the log density itself, less
    /// terms that depend on neither the parameters nor the grouping.
    fn log_density(self, working: [f64; 3], k: f64) -> Box<dyn Fn(Summary) -> [f64; 4]> {
        if self == Self::LognormalNormal {
            let (variance, prior_variance) = (exp(working[1]), exp(working[2]));
            let spread = variance + k * prior_variance;
            let constant = (k - 1.0) * working[1] + log(spread);
            return Box::new(move |summary| {
                let (gap, within) = (summary.log_mean - working[0], summary.log_squares / variance);
                let between = k * gap * gap / spread;
                let by_spread = 0.5 * (between - 1.0) / spread;
                let by_variance = 0.5 * (within - k + 1.0) + variance * by_spread;
                [k * gap / spread, by_variance, k * prior_variance * by_spread, -0.5 * (constant + within + between)]
            });
        }
        let [shape, prior_shape, rate] = working.map(exp);
        let total = k * shape + prior_shape;
        let constant = prior_shape * working[2] + lgamma(total) - k * lgamma(shape) - lgamma(prior_shape);
        let (by_shape, by_prior) =
            (digamma(total) - digamma(shape), digamma(total) - digamma(prior_shape) + working[2]);
        Box::new(move |summary| {
            let log_sum = log(rate + summary.sum);
            [
                k * shape * (by_shape + summary.log_mean - log_sum),
                prior_shape * (by_prior - log_sum),
                prior_shape - total * rate / (rate + summary.sum),
                constant + shape * k * summary.log_mean - total * log_sum,
            ]
        })
    }
}

/// The share that maximises Σ ln(1 - share + share·ratio), by Newton steps within a shrinking bracket.
fn best_share(ratios: &[f64]) -> f64 {
    let (mut low, mut high, mut share) = (LEAST_SHARE, 1.0 - LEAST_SHARE, 0.1);
    for _ in 0..100 {
        let slopes = ratios.iter().map(|ratio| (ratio - 1.0) / (1.0 - share + share * ratio));
        let (slope, curvature) =
            slopes.fold((0.0, 0.0), |(sum, squares), slope| (sum + slope, squares + slope * slope));
        if slope > 0.0 {
            low = share
        } else {
            high = share
        }
        let newton = share + slope / curvature;
        let next = if (low..=high).contains(&newton) { newton } else { (low * high).sqrt() };
        if (next - std::mem::replace(&mut share, next)).abs() < 1e-12 * next {
            break;
        }
    }
    share
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::{Gamma, Normal};

    use super::*;
    use crate::{
        random::{Stream, stream},
        testing::assert_close,
    };

    /// Of 4,000 responses in groups of 6 and 9, the first `changed` get a second mean.
    fn simulated(
        family: Family,
        changed: usize,
        mean: impl Fn(&mut Stream) -> f64,
        value: impl Fn(&mut Stream, f64) -> f64,
    ) -> Fit {
        let random = &mut stream(1, "test", &[]);
        let response = |number| {
            let first = mean(random);
            let second = if number < changed { mean(random) } else { first };
            [(first, 6), (second, 9)].map(|(mean, size)| (0..size).map(|_| value(random, mean)).collect())
        };
        let fit = Mixture::new(family, (0..4000).map(response)).fit();
        assert!(fit.converged);
        fit
    }

    fn normal(random: &mut Stream, mean: f64, sd: f64) -> f64 {
        random.sample(Normal::new(mean, sd).unwrap())
    }

    #[test]
    fn recovers_the_parameters_of_each_family() {
        let gamma = |random: &mut Stream, shape, rate: f64| random.sample(Gamma::new(shape, 1.0 / rate).unwrap());
        let gammas = simulated(Family::GammaGamma, 800, |r| gamma(r, 2.0, 30.0), |r, rate| gamma(r, 12.0, rate).log2());
        let normals =
            simulated(Family::LognormalNormal, 800, |r| normal(r, 5.0, 1.5), |r, mean| normal(r, mean, 0.4) / LN_2);
        for (fit, truth) in [(gammas, [12.0, 2.0, 30.0]), (normals, [5.0, 0.16, 2.25])] {
            assert_close(fit.share, 0.2, 0.02);
            assert_close(mean(fit.posteriors), fit.share, 1e-9);
            (0..3).for_each(|axis| assert_close(fit.parameters[axis] / truth[axis], 1.0, 0.06));
        }
    }

    #[test]
    fn settles_on_the_boundary_when_nothing_differs() {
        for (family, spread) in
            [Family::GammaGamma, Family::LognormalNormal].into_iter().flat_map(|f| [(f, 2.0), (f, 0.0)])
        {
            let fit = simulated(family, 0, |r| normal(r, 8.0, spread), |r, mean| normal(r, mean, 0.5));
            assert!(fit.parameters.iter().chain(&fit.posteriors).all(|value| value.is_finite()));
            assert!(spread == 0.0 || fit.share < 0.01, "{}", fit.share);
        }
    }
}
