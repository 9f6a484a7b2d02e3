//! voom (Law 2014): limma on log counts, each value weighted by the precision that the size of its count predicts.
//!
//! After the normalisation, a value takes about as long as sending it to a worker would, so there is no stage.

use std::rc::Rc;

use libm::log2;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped},
};
use setwise_stats::{
    describe::mean,
    lanes::take_logs,
    linear::{Fit, Fitter},
    normalize::equalize_quantiles,
    voom::{MeanVarianceTrend, VoomWeighting},
};

use super::{Effects, limma};
use crate::{
    recipe::steps::{FilterCounts, Scaling, Step},
    run::{citations::Citation, job::Job, outcome::Outcome},
    study::{
        cohort::Cohort,
        design::Design,
        prepare::{
            counts::{TMM, library_sizes},
            scale::QUANTILES,
        },
    },
};

const VOOM: Citation = Citation {
    short: "Law et al. 2014",
    reference: "Law CW, Chen Y, Shi W, Smyth GK (2014). voom: precision weights unlock linear model analysis tools for \
                RNA-seq read counts. Genome Biology 15, R29.",
};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct VoomOptions {
    /// How the samples are made comparable, beyond their library sizes.
    normalize: Normalization,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Normalization {
    /// Library sizes are corrected by the trimmed mean of M-values.
    #[default]
    Tmm,
    /// Every sample's log counts are given the same distribution, which suits noisy data.
    Quantile,
    /// Only library sizes count.
    None,
}

/// The fitted samples' log counts, and what gives their weights.
pub(crate) struct Voom {
    pub log_cpm: Rc<Expression>,
    pub library_sizes: Vec<f64>,
    pub factors: Vec<f64>,
    /// Each gene's mean log2 count; NaN if it has no read.
    pub levels: Vec<f64>,
    pub trend: MeanVarianceTrend,
    pub(super) precision: VoomWeighting,
}

impl Voom {
    /// The weight of each value of `log_cpm`, under the design that was fitted.
    pub fn weights(&self, design: &Design) -> Array2<f64> {
        self.precision.weights(self.log_cpm.dense().view(), &design.model, &self.trend)
    }
}

impl VoomOptions {
    pub(super) async fn fit(self, job: &mut Job<'_>, cohort: &Cohort, design: &Design) -> Result<(Effects, Voom)> {
        let values = &cohort.expression;
        job.reserve(2.0 * values.stored().len() as f64 + values.genes.len() as f64 * design.samples.len() as f64)?;
        let counts = design.fitted(values);
        let library_sizes = library_sizes(&counts, "voom", &mut job.notes)?;
        if counts.genes.len() < 2 {
            return Err(Error::new(
                "voom learns from all the genes how variance depends on the count, but there is only one gene.",
                "Give the counts of all the genes.",
            ));
        }
        if !cohort.steps.iter().any(Step::filters_genes) {
            warn_of_low_counts(&FilterCounts::default().kept(&counts, &library_sizes, &design.model), &mut job.notes);
        }
        let scaling = if self.normalize == Normalization::Tmm { Scaling::Tmm } else { Scaling::None };
        let factors = scaling.factors(job.runner(), &counts, &library_sizes).await?;
        let sizes: Vec<f64> = library_sizes.iter().zip(&factors).map(|(size, factor)| size * factor).collect();
        let mut logs = log_cpm(&counts, &sizes);
        if self.normalize == Normalization::Quantile {
            equalize_quantiles(&mut logs);
        }

        let offsets: Vec<f64> = sizes.iter().map(|size| log2(size + 1.0) - log2(1e6)).collect();
        let means: Vec<f64> = logs.rows().into_iter().map(|row| row.sum() / row.len() as f64).collect();
        let (usual, has_reads) =
            (mean(offsets.iter().copied()), |gene| counts.row(gene).iter().any(|&count| count > 0.0));
        let levels: Vec<f64> =
            (0..means.len()).map(|gene| if has_reads(gene) { means[gene] + usual } else { f64::NAN }).collect();
        let precision = VoomWeighting::new(&levels, offsets);
        let trend = precision.trend(logs.view(), &design.model);
        let fits = precision.fit(logs.view(), &design.model, &trend);
        let effects = if design.is_joint() {
            let reduced = reduced_fits(&logs, &precision.weights(logs.view(), &design.model, &trend), design);
            limma::moderate_jointly(&fits, &reduced, means, false, &mut job.notes)?
        } else {
            limma::moderate(&fits, means, false, &mut job.notes)?
        };
        let log_cpm = Rc::new(Expression::new(counts.genes.clone(), counts.samples.clone(), logs));
        Ok((effects, Voom { log_cpm, library_sizes, factors, levels, trend, precision }))
    }

    pub(super) fn describe(self, outcome: &mut Outcome) {
        let (normalised, cited) = match self.normalize {
            Normalization::Tmm => (format!(" after TMM normalisation ({TMM})"), &[TMM, VOOM][..]),
            Normalization::Quantile => (format!(", quantile normalised ({QUANTILES})"), &[QUANTILES, VOOM][..]),
            Normalization::None => (String::new(), &[VOOM][..]),
        };
        let sentence =
            format!("Counts were converted to log2 counts per million{normalised}, and weighted by voom ({VOOM}).");
        outcome.methods(sentence, cited);
    }
}

/// Each gene's fit without the tested columns, under the `weights` of the full model.
fn reduced_fits(logs: &Array2<f64>, weights: &Array2<f64>, design: &Design) -> Vec<Fit> {
    let reduced = design.reduced();
    let mut fitter = Fitter::new(&reduced);
    let rows = logs.as_slice().expect("the matrix is row-major").chunks_exact(logs.ncols());
    rows.zip(weights.rows()).map(|(row, weights)| fitter.fit_weighted(row, weights.iter().copied())).collect()
}

/// log2 of counts per million of these library sizes, with half a read added.
pub(super) fn log_cpm(counts: &Expression, sizes: &[f64]) -> Array2<f64> {
    let (mut logs, scales): (_, Vec<f64>) =
        (counts.dense().into_owned(), sizes.iter().map(|size| 1e6 / (size + 1.0)).collect());
    for row in logs.as_slice_mut().expect("the matrix is row-major").chunks_exact_mut(sizes.len()) {
        row.iter_mut().zip(&scales).for_each(|(count, scale)| *count = (*count + 0.5) * scale);
        take_logs(row, std::f64::consts::LOG2_E);
    }
    logs
}

fn warn_of_low_counts(has_enough: &[bool], notes: &mut Notes) {
    let low = has_enough.iter().filter(|&&enough| !enough).count();
    if 5 * low > has_enough.len() {
        notes.warn(format!(
            "{} of the {} have too few reads to test. They distort voom's trend and reduce the power for the other \
             genes: add the step filter_counts.",
            grouped(low),
            count(has_enough.len(), "gene")
        ));
    }
}
