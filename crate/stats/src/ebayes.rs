//! Empirical Bayes moderation, as in limma's eBayes: residual variances are shrunk towards a common prior (Smyth 2004).
//!
//! The prior is a scaled inverse chi-squared distribution, fitted by the moments of the log variances; its scale may
//! follow a covariate along a natural cubic spline. [`EBayes`] holds all that does not depend on the variances, so
//! that a permutation test pays only a logarithm and a few products for each.

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use crate::{
    describe::{mean, median_in_place},
    linalg::{add_scaled, dot},
    special::{digamma, solve_decreasing, trigamma},
    spline::natural_basis,
};

/// The fixed part of the estimation: degrees of freedom and the trend's basis.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EBayes {
    df: Vec<f64>,
    /// ψ(d/2) - ln(d/2): the expected log of a variance over its true value.
    biases: Vec<f64>,
    /// The mean of ψ′(d/2): the spread of log variances that sampling alone gives.
    sampling_variance: f64,
    /// The trend's columns beyond the constant, orthonormal over the entries with d > 0.
    trend: Vec<Vec<f64>>,
    informative: usize,
    total_df: f64,
}

/// The fitted prior.
#[derive(Clone, Debug, PartialEq)]
pub struct Prior {
    /// Its degrees of freedom d0, from 0 to infinity.
    pub df: f64,
    /// Its variance s0² for each entry.
    pub variances: Vec<f64>,
}

impl EBayes {
    /// For variances on these degrees of freedom, with a prior that follows `covariate` if that is given.
    /// `None` if no entry has a degree of freedom.
    pub fn new(df: &[f64], covariate: Option<&[f64]>) -> Option<Self> {
        let informative = df.iter().filter(|&&df| df > 0.0).count();
        let (mut biases, mut spread) = (Vec::with_capacity(df.len()), 0.0);
        for run in df.chunk_by(|a, b| a == b) {
            let half = 0.5 * run[0];
            biases.resize(biases.len() + run.len(), digamma(half) - log(half));
            spread += if half > 0.0 { run.len() as f64 * trigamma(half) } else { 0.0 };
        }
        (informative > 0).then(|| Self {
            df: df.to_vec(),
            biases,
            sampling_variance: spread / informative as f64,
            trend: covariate.map_or_else(Vec::new, |covariate| spline_basis(covariate, df, informative)),
            informative,
            total_df: df.iter().sum(),
        })
    }

    /// Fits the prior to `variances`.
    pub fn prior(&self, variances: &[f64]) -> Prior {
        let informative = || variances.iter().zip(&self.df).filter(|pair| *pair.1 > 0.0).map(|pair| *pair.0);
        let middle = median_in_place(&mut informative().collect::<Vec<_>>());
        let floor = 1e-5 * if middle > 0.0 { middle } else { 1.0 };
        let constant = |df: f64, variance: f64| Prior { df, variances: vec![variance; variances.len()] };
        if self.informative == 1 {
            return constant(0.0, middle.max(floor));
        }
        let entries = variances.iter().zip(&self.biases).zip(&self.df);
        let logs: Vec<f64> =
            entries.map(|((v, bias), &df)| if df > 0.0 { log(v.max(floor)) - bias } else { 0.0 }).collect();
        let centre = logs.iter().sum::<f64>() / self.informative as f64;
        let mut fitted = vec![centre; logs.len()];
        self.trend.iter().for_each(|column| add_scaled(&mut fitted, dot(column, &logs), column));
        let residuals = logs.iter().zip(&fitted).zip(&self.df).filter(|entry| *entry.1 > 0.0);
        let squares: f64 = residuals.map(|((log, fitted), _)| (log - fitted).powi(2)).sum();
        let excess = squares / (self.informative - 1 - self.trend.len()) as f64 - self.sampling_variance;

        let half = if excess > 0.0 { solve_decreasing(trigamma, excess) } else { f64::INFINITY };
        let bias = if excess > 0.0 { digamma(half) - log(half) } else { 0.0 };
        if !self.trend.is_empty() {
            Prior { df: 2.0 * half, variances: fitted.iter().map(|fitted| exp(fitted + bias)).collect() }
        } else if excess > 0.0 {
            constant(2.0 * half, exp(centre + bias))
        } else {
            constant(f64::INFINITY, mean(informative().map(|variance| variance.max(floor))))
        }
    }

    /// The posterior variance of one entry.
    #[inline]
    pub fn posterior(&self, prior: &Prior, entry: usize, variance: f64) -> f64 {
        let df = self.df[entry];
        if df == 0.0 || prior.df == f64::INFINITY {
            prior.variances[entry]
        } else {
            (df * variance + prior.df * prior.variances[entry]) / (df + prior.df)
        }
    }

    /// Divides each of `values` by its posterior standard deviation, under the prior that `variances` give.
    #[inline(never)]
    pub fn moderate(&self, values: &mut [f64], variances: &[f64]) -> Prior {
        let prior = self.prior(variances);
        for (entry, (value, &variance)) in values.iter_mut().zip(variances).enumerate() {
            *value /= self.posterior(&prior, entry, variance).sqrt();
        }
        prior
    }

    /// The degrees of freedom of one entry's moderated statistic.
    #[inline]
    pub fn posterior_df(&self, prior: &Prior, entry: usize) -> f64 {
        (self.df[entry] + prior.df).min(self.total_df)
    }
}

/// The trend's columns: a natural spline of `covariate`, with up to four knots.
fn spline_basis(covariate: &[f64], df: &[f64], informative: usize) -> Vec<Vec<f64>> {
    let knots = 1 + [3, 6, 30].iter().filter(|&&least| informative >= least).count();
    natural_basis(covariate, &df.iter().map(|&df| df > 0.0).collect::<Vec<_>>(), knots)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::ChiSquared;

    use super::*;
    use crate::{random::stream, testing::assert_close};

    #[test]
    fn recovers_the_prior_that_made_the_variances() {
        let mut random = stream(1, "test", &[]);
        let mut ratio = |df: f64| random.sample(ChiSquared::new(df).unwrap()) / df;
        let covariate: Vec<f64> = (0..20_000).map(|i| f64::from(i) / 10_000.0).collect();
        let variances: Vec<f64> = covariate.iter().map(|&x| exp(-x) / ratio(8.0) * ratio(4.0)).collect();
        let prior = EBayes::new(&[4.0; 20_000], Some(&covariate)).unwrap().prior(&variances);
        assert_close(prior.df, 8.0, 0.1);
        assert_close(prior.variances[10_000], exp(-1.0), 0.02);
    }

    #[test]
    fn degenerate_cases_have_their_limits() {
        assert!(EBayes::new(&[0.0, 0.0], None).is_none());
        let alone = EBayes::new(&[3.0, 0.0], None).unwrap();
        assert_eq!(alone.posterior(&alone.prior(&[2.0, f64::NAN]), 0, 2.0), 2.0);
        let alike = EBayes::new(&[3.0; 4], None).unwrap();
        let prior = alike.prior(&[1.0, 1.25, 0.75, 1.0]);
        assert_eq!(
            (prior.df, alike.posterior(&prior, 1, 1.25), alike.posterior_df(&prior, 1)),
            (f64::INFINITY, 1.0, 12.0)
        );
    }
}
