//! What all the rows' dispersions say together: their trend against the mean, and their spread about it.

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::{LEAST_DISPERSION, trimmed_mean};
use crate::{
    describe::mad, distribution::chi_square_upper, lanes::take_logs, linalg::dot, smooth::histogram, special::trigamma,
};

/// A dispersion below this has only run into the floor of its search.
const INFORMATIVE: f64 = 100.0 * LEAST_DISPERSION;
const LEAST_VARIANCE: f64 = 0.25;

/// The dispersion expected at a mean: `floor + excess / mean`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    /// The dispersion of large counts.
    pub floor: f64,
    /// What small counts have beyond that.
    pub excess: f64,
}

impl Trend {
    /// The dispersion expected at `mean`.
    pub fn at(self, mean: f64) -> f64 {
        self.floor + self.excess / mean
    }

    /// One dispersion for every mean. Missing dispersions are skipped.
    pub fn constant(dispersions: &[f64]) -> Self {
        let mut usable: Vec<f64> = dispersions.iter().copied().filter(|&own| own > 10.0 * LEAST_DISPERSION).collect();
        Self { floor: trimmed_mean(&mut usable, 0.001).max(LEAST_DISPERSION), excess: 0.0 }
    }

    /// A gamma regression, repeated without the rows far from it; `None` unless it settles on positive coefficients.
    pub fn fit(means: &[f64], dispersions: &[f64]) -> Option<Self> {
        let mut trend = Self { floor: 0.1, excess: 1.0 };
        for _ in 0..11 {
            let near = |&(&mean, &own): &(&f64, &f64)| {
                own > INFORMATIVE && own / trend.at(mean) > 1e-4 && own / trend.at(mean) < 15.0
            };
            let rows = means.iter().zip(dispersions).filter(near);
            let (inverses, dispersions): (Vec<f64>, Vec<f64>) = rows.map(|(mean, own)| (1.0 / mean, own)).unzip();
            let (next, converged) = trend.regress(&inverses, &dispersions)?;
            if next.floor <= 0.0 || next.excess <= 0.0 {
                return None;
            }
            if converged && log(next.floor / trend.floor).powi(2) + log(next.excess / trend.excess).powi(2) < 1e-6 {
                return Some(next);
            }
            trend = next;
        }
        None
    }

    /// Weighted least squares.
    fn line(inverses: &[f64], dispersions: &[f64], weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let [x, y] = [inverses, dispersions].map(|values| dot(values, weights) / total);
        let pulls: Vec<f64> = inverses.iter().zip(weights).map(|(inverse, weight)| weight * (inverse - x)).collect();
        let about =
            |values: &[f64], mean| values.iter().zip(&pulls).map(|(value, pull)| (value - mean) * pull).sum::<f64>();
        let excess = about(dispersions, y) / about(inverses, x);
        Self { floor: y - excess * x, excess }
    }

    /// The gamma model with the identity link, from these coefficients; and whether it converged.
    fn regress(mut self, inverses: &[f64], dispersions: &[f64]) -> Option<(Self, bool)> {
        let fitted = |trend: Self| inverses.iter().map(move |inverse| trend.floor + trend.excess * inverse);
        let deviance = |trend: Self| {
            let mut ratios: Vec<f64> =
                dispersions.iter().zip(fitted(trend)).map(|(own, fitted)| own / fitted).collect();
            let excess: f64 = ratios.iter().map(|ratio| ratio - 1.0).sum();
            take_logs(&mut ratios, 1.0);
            2.0 * (excess - ratios.iter().sum::<f64>())
        };
        let mut before = deviance(self);
        for _ in 0..25 {
            let weights: Vec<f64> = fitted(self).map(|fitted| 1.0 / (fitted * fitted)).collect();
            let halve = |to: &Self| {
                Some(Self { floor: (self.floor + to.floor) / 2.0, excess: (self.excess + to.excess) / 2.0 })
            };
            let mut steps = std::iter::successors(Some(Self::line(inverses, dispersions, &weights)), halve).take(60);
            self = steps.find(|&trend| trend.floor.is_finite() && fitted(trend).all(|fitted| fitted > 0.0))?;
            let now = deviance(self);
            if (now - before).abs() < 1e-8 * (now.abs() + 0.1) {
                return Some((self, true));
            }
            before = now;
        }
        Some((self, false))
    }
}

/// The log-normal prior of the dispersions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prior {
    /// Its median.
    pub trend: Trend,
    /// The robust standard deviation of the rows' own log dispersions about the trend.
    pub spread: f64,
    /// The part of its square that sampling does not explain.
    pub variance: f64,
}

impl Prior {
    /// Whether any row varies more than a Poisson count does, without which there is no prior.
    pub fn can_fit(dispersions: &[f64]) -> bool {
        dispersions.iter().any(|&own| own > INFORMATIVE)
    }

    /// For dispersions that were each estimated on `df` degrees of freedom.
    pub fn new(trend: Trend, means: &[f64], dispersions: &[f64], df: usize) -> Self {
        let rows = means.iter().zip(dispersions).filter(|row| *row.1 >= INFORMATIVE);
        let residuals: Vec<f64> = rows.map(|(&mean, own)| log(own / trend.at(mean))).collect();
        let (spread, df) = (mad(&residuals), df as f64);
        let variance = if df > 3.0 { spread * spread - trigamma(df / 2.0) } else { matching_variance(&residuals, df) };
        Self { trend, spread, variance: variance.max(LEAST_VARIANCE) }
    }
}

/// The v for which ln(χ²/df) + Normal(0, v) is nearest to the residuals' histogram, by Kullback-Leibler divergence.
/// On so few degrees of freedom, the sampling noise is too skewed to be taken off as a variance.
fn matching_variance(residuals: &[f64], df: f64) -> f64 {
    const BINS: usize = 40;
    const WIDTH: f64 = 0.5;
    // The normal part is summed in this many steps a bin, as far as this many steps either way.
    const STEPS: usize = 8;
    const REACH: usize = 320;
    let (edge, step) = (BINS as f64 * WIDTH / 2.0, WIDTH / STEPS as f64);
    let density = |counts: Vec<f64>| {
        let total = counts.iter().sum::<f64>() * WIDTH;
        counts.into_iter().map(|count| count / total).collect::<Vec<_>>()
    };
    let observed = density(histogram(residuals.iter().copied().filter(|r| r.abs() < edge), -edge, edge, BINS));
    let padding = observed.iter().copied().filter(|&share| share > 0.0).fold(2e-4, f64::min);
    let beyond = |point: usize| chi_square_upper(df * exp((point as f64 - REACH as f64) * step - edge), df);
    let tails: Vec<f64> = (0..=BINS * STEPS + 2 * REACH).map(beyond).collect();
    let masses: Vec<f64> = tails.iter().zip(&tails[STEPS..]).map(|(from, to)| from - to).collect();

    let divergence = |variance: f64| {
        let reach = REACH.min((7.0 * variance.sqrt() / step) as usize);
        let half: Vec<f64> = (1..=reach).map(|k| exp(-0.5 * (k as f64 * step).powi(2) / variance)).collect();
        let bell: Vec<f64> = half.iter().rev().chain(&[1.0]).chain(&half).copied().collect();
        let expected = density((0..BINS).map(|bin| dot(&bell, &masses[bin * STEPS + REACH - reach..])).collect());
        observed
            .iter()
            .zip(expected)
            .map(|(seen, expected)| seen * log((seen + padding) / (expected + padding)))
            .sum::<f64>()
    };
    let tried = (0..1000).map(|step| 8.0 * f64::from(step) / 999.0).map(|variance| (variance, divergence(variance)));
    tried.fold((0.0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best }).0
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::{ChiSquared, StandardNormal};

    use super::*;
    use crate::{random::stream, testing::assert_close};

    #[test]
    fn recovers_the_trend_and_the_width_that_made_the_dispersions() {
        let (mut random, truth) = (stream(1, "test", &[]), Trend { floor: 0.05, excess: 2.0 });
        let means: Vec<f64> = (0..20_000).map(|row| exp(f64::from(row) / 2500.0)).collect();
        let mut draw = |df: f64, sd: f64| -> Vec<f64> {
            let mut noise =
                || random.sample(ChiSquared::new(df).unwrap()) / df * exp(sd * random.sample::<f64, _>(StandardNormal));
            means.iter().map(|&mean| truth.at(mean) * noise()).collect()
        };
        let trend = Trend::fit(&means, &draw(10.0, 0.0)).unwrap();
        assert_close(trend.floor / truth.floor, 1.0, 0.03);
        assert_close(trend.excess / truth.excess, 1.0, 0.03);
        for df in [2, 10] {
            assert_close(Prior::new(truth, &means, &draw(df as f64, 1.0), df).variance, 1.0, 0.1);
        }
        assert_eq!(Trend::fit(&means, &means.iter().map(|mean| 0.1 + 1e-4 * mean).collect::<Vec<_>>()), None);
    }
}
