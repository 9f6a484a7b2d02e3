//! The method `camera`: whether a set's genes changed more than the others, allowing for their correlation (Wu and
//! Smyth 2012). It takes time in proportion to the sets' total size times the samples.

use std::f64::consts::PI;

use libm::asin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{
    describe::Moments,
    distribution::{t_as_normal, t_two_sided},
    membership::Membership,
    rank::{Sorter, average_ranks, ties},
};

use crate::{
    methods::method::Method,
    models::gene_effects::{GeneEffects, Options, Residuals, SetTests},
    run::{
        about::{About, Need},
        citations::Citation,
        job::Job,
        outcome::Outcome,
    },
    study::signs::Signs,
};

pub(super) const CAMERA: Citation = Citation {
    short: "Wu and Smyth 2012",
    reference: "Wu D, Smyth GK (2012). Camera: a competitive gene set test accounting for inter-gene correlation. \
                Nucleic Acids Research 40, e133.",
};

/// Tests whether each set's genes changed more than the other genes did, allowing for the correlation among them.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Camera {
    /// The mean correlation between a set's genes: each set's own estimate, or one number for all. limma's 0.01 ranks
    /// sets well, but gives many false positives.
    correlation: Correlation,
    /// Compare the genes' ranks, not their statistics, so that a few extreme genes count for less.
    use_ranks: bool,
    #[serde(flatten)]
    options: Options,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Correlation {
    /// From the residuals of each set's genes.
    #[default]
    Estimate,
    #[serde(untagged)]
    Fixed(#[schemars(range(min = -1, max = 1))] f64),
}

impl Method for Camera {
    const ABOUT: About = About {
        name: "camera",
        title: "camera",
        question: "Which pathways changed more than the other genes did?",
        needs: &[&[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let (fit, sets) = self.options.load(job, Residuals::AnyBasis, Signs::SPLIT).await?;
        job.reserve(2.0 * fit.effects.len() as f64 + sets.len() as f64 * fit.effects.ncols() as f64)?;
        let (tests, correlations) = self.test(&fit, &sets.members);
        let correlation = match self.correlation {
            Correlation::Estimate => "its own estimated correlation between genes".into(),
            Correlation::Fixed(correlation) => {
                job.notes.warn(format!(
                    "A set whose genes are correlated by more than {correlation} gets a p-value that is too small. \
                     Set correlation to \"estimate\" to control false positives."
                ));
                format!("a correlation of {correlation} between genes")
            }
        };
        let on = if self.use_ranks { " on ranks" } else { "" };
        let test = format!("against the other genes by camera ({CAMERA}){on}, with {correlation}");
        Ok(fit.outcome(sets, tests, (&test, CAMERA), |table, add_p| add_p(table.numbers("correlation", correlations))))
    }
}

impl Camera {
    /// Each set's test, and the correlation among its genes.
    pub(super) fn test(&self, fit: &GeneEffects, sets: &Membership) -> (SetTests, Vec<f64>) {
        let others_df = (fit.genes.len() - 2) as f64;
        let (correlations, df) = match self.correlation {
            Correlation::Estimate => (correlations(fit, sets), others_df.min(fit.residuals().ncols() as f64)),
            Correlation::Fixed(given) => {
                (vec![given; sets.len()], if self.use_ranks { f64::INFINITY } else { others_df })
            }
        };
        let each = sets.iter().zip(correlations.iter().map(|correlation| correlation.max(0.0)));
        let (statistic, p) = if self.use_ranks {
            let ranks = Ranks::new(&fit.statistics);
            each.map(|(members, correlation)| ranks.test(members, correlation, df)).unzip()
        } else {
            let z: Vec<f64> = fit.statistics.iter().map(|&t| t_as_normal(t, fit.statistic_df)).collect();
            let moments = Moments::of(&z);
            let statistics = each.map(|(members, correlation)| two_sample_t(&z, moments, members, correlation));
            statistics.map(|statistic| (statistic, t_two_sided(statistic, df))).unzip()
        };
        (SetTests { statistic, p }, correlations)
    }
}

/// The mean correlation of each set's residuals, from how much it inflates the variance of their mean.
fn correlations(fit: &GeneEffects, sets: &Membership) -> Vec<f64> {
    let mut standardized = fit.residuals().to_owned();
    for (mut row, variance) in standardized.rows_mut().into_iter().zip(&fit.variances) {
        row /= variance.max(1e-8).sqrt();
    }
    let sums = sets.sums(standardized.view());
    let correlation = |(members, sums): (&[u32], ndarray::ArrayView1<f64>)| {
        let size = members.len() as f64;
        let inflation = sums.dot(&sums) / sums.len() as f64 / size;
        if members.len() > 1 { (inflation - 1.0) / (size - 1.0) } else { f64::NAN }
    };
    sets.iter().zip(sums.rows()).map(correlation).collect()
}

/// The members' mean against the other genes', with the variance of the first inflated by their correlation.
fn two_sample_t(z: &[f64], all: Moments, members: &[u32], correlation: f64) -> f64 {
    let (genes, size) = (z.len() as f64, members.len() as f64);
    let (others, inside) = (genes - size, members.iter().map(|&gene| z[gene as usize]).sum::<f64>() / size);
    let difference = (inside - all.mean) * genes / others;
    let within =
        ((genes - 1.0) * all.variance - difference * difference * size * others / genes).max(0.0) / (genes - 2.0);
    difference / (within * ((1.0 + (size - 1.0) * correlation) / size + 1.0 / others)).sqrt()
}

/// The rank sum test, with its variance for correlated members.
struct Ranks {
    ranks: Vec<f64>,
    /// The share of the variance that ties leave.
    untied: f64,
}

impl Ranks {
    fn new(statistics: &[f64]) -> Self {
        let excess = |count: usize| (count as f64).powi(3) - count as f64;
        let tied: f64 =
            ties(statistics, Sorter::default().ascending(statistics)).map(|(_, run)| excess(run.len())).sum();
        Self { ranks: average_ranks(statistics), untied: 1.0 - tied / excess(statistics.len()) }
    }

    /// The statistic, and its p with a correction for continuity.
    fn test(&self, members: &[u32], correlation: f64, df: f64) -> (f64, f64) {
        let (genes, size) = (self.ranks.len() as f64, members.len() as f64);
        let others = genes - size;
        let excess = members.iter().map(|&gene| self.ranks[gene as usize]).sum::<f64>() - size * (genes + 1.0) / 2.0;
        let correlation = correlation.min(1.0);
        let shared = (size - 1.0) * ((others - 1.0) * asin(correlation / 2.0) + asin((1.0 + correlation) / 2.0));
        let sd = (size * others * (PI / 2.0 + (others - 1.0) * PI / 6.0 + shared) / (2.0 * PI) * self.untied).sqrt();
        (excess / sd, t_two_sided((excess.abs() - 0.5).max(0.0) / sd, df))
    }
}
