//! Each gene's linear model: its effect and statistic as observed, and the means to find the statistic again.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, Table, packed};
use setwise_stats::{
    describe::{mean, median_in_place},
    ebayes::EBayes,
    linalg::dot,
    linear::Basis,
    panels::Panels,
    refit::Refit,
    screen::Screen,
};

use super::{Baseline, GeneStatistic, TestOptions};
use crate::{
    run::job::Job,
    study::{
        cohort::Cohort,
        design::{Contrast, Design},
        responses::Responses,
    },
};

/// What gives the genes' statistics under any relabelling.
#[derive(Serialize, Deserialize)]
pub(super) struct Statistics {
    pub refit: Refit,
    /// The residuals on all but the variable: a row of [`Panels`] for each gene.
    #[serde(with = "packed")]
    residuals: Vec<f64>,
    #[serde(with = "packed")]
    squares: Vec<f64>,
    shrinkage: Option<EBayes>,
    baseline: Baseline,
}

impl Statistics {
    /// Relabellings by genes, less the baseline.
    pub fn centred(&self, relabellings: &[Vec<usize>]) -> Array2<f64> {
        let mut statistics = self.plain(relabellings);
        for mut row in statistics.rows_mut() {
            match self.baseline {
                Baseline::Zero => {}
                Baseline::Mean => row -= row.sum() / row.len() as f64,
                Baseline::Median => row -= median_in_place(&mut row.to_vec()),
            }
        }
        statistics
    }

    /// What finds the statistics roughly, if they are plain t with two groups shuffled.
    pub fn screen(&self) -> Option<Screen> {
        (self.is_plain() && self.refit.shuffles_groups()).then(|| Screen::new(self.panels(), &self.squares))
    }

    /// Whether each gene's statistic needs no other gene.
    fn is_plain(&self) -> bool {
        self.shrinkage.is_none() && self.baseline == Baseline::Zero
    }

    fn panels(&self) -> Panels<'_> {
        Panels { packed: &self.residuals, rows: self.squares.len() }
    }

    fn plain(&self, relabellings: &[Vec<usize>]) -> Array2<f64> {
        self.refit.statistics(self.panels(), &self.squares, relabellings, self.shrinkage.as_ref())
    }

    /// The same for some genes alone, unless a prior or a baseline needs them all, or they are nearly all.
    pub fn only(&self, genes: &[usize]) -> Option<Self> {
        let are_few = genes.len() < self.squares.len() / 10 * 9;
        (are_few && self.is_plain()).then(|| Self {
            refit: self.refit.clone(),
            residuals: self.panels().select(genes),
            squares: genes.iter().map(|&gene| self.squares[gene]).collect(),
            shrinkage: None,
            baseline: self.baseline,
        })
    }

    /// About how many nanoseconds one relabelling takes.
    pub fn cost(&self) -> f64 {
        0.1 * self.residuals.len() as f64
            + self.squares.len() as f64 * if self.shrinkage.is_some() { 30.0 } else { 4.0 }
    }
}

/// All the genes that can be fitted.
pub(crate) struct GeneFits {
    pub design: Design,
    pub contrast: Contrast,
    pub names: Vec<String>,
    pub effects: Vec<f64>,
    /// The statistics before the baseline is subtracted, and after.
    pub plain: Vec<f64>,
    pub centred: Vec<f64>,
    /// With two groups, each gene's mean in the test group and in the reference.
    pub means: Option<Vec<[f64; 2]>>,
    pub(super) statistics: std::sync::Arc<Statistics>,
}

impl GeneFits {
    #[inline(never)]
    pub(super) fn new(job: &mut Job<'_>, cohort: &Cohort, options: TestOptions) -> Result<Self> {
        let design = cohort.design(&mut job.notes)?;
        let contrast = design.contrast.clone().unwrap_or_default();
        if design.interacts_with_variable() {
            return Err(Error::new(
                format!("A covariate term contains {}, so the samples cannot be permuted.", contrast.variable),
                "Take that interaction out of the design, or test each level of its other term by itself.",
            ));
        }
        let mut responses = Responses::new(job, cohort, &design.samples, 4.0)?;
        responses.adjust(&design.model, &mut job.notes)?;

        let basis = Basis::new(&design.model);
        let (unit, length) = basis.variable().expect("the design has been checked");
        let df = vec![basis.df() as f64; responses.genes.len()];
        let statistics = Statistics {
            refit: Refit::new(&design.model, &design.strata),
            residuals: Panels::pack(responses.rows(), design.samples.len()),
            squares: responses.of_rows(&|row| dot(row, row)),
            shrinkage: EBayes::new(&df, None).filter(|_| options.gene_statistic == GeneStatistic::ModeratedT),
            baseline: options.baseline,
        };
        let observed = [(0..design.samples.len()).collect()];
        Ok(Self {
            effects: responses.of_rows(&|row| dot(row, unit) / length),
            plain: statistics.plain(&observed).index_axis(Axis(0), 0).to_vec(),
            centred: statistics.centred(&observed).index_axis(Axis(0), 0).to_vec(),
            means: contrast.levels.is_some().then(|| group_means(cohort, &design, &responses.genes)),
            statistics: statistics.into(),
            names: responses.genes,
            design,
            contrast,
        })
    }

    /// The table `genes`.
    pub fn table(&self) -> Table {
        let table = Table::new("genes", "Each gene's linear model")
            .text("gene", &self.names)
            .numbers("effect", self.effects.iter().copied())
            .numbers("statistic", self.plain.iter().copied());
        let Some(means) = &self.means else { return table };
        table
            .numbers("mean_test", means.iter().map(|means| means[0]))
            .numbers("mean_reference", means.iter().map(|means| means[1]))
    }
}

/// `genes` are some of the cohort's, in the same order.
#[inline(never)]
fn group_means(cohort: &Cohort, design: &Design, genes: &[String]) -> Vec<[f64; 2]> {
    let mut wanted = genes.iter().peekable();
    let rows = cohort.expression.genes.iter().enumerate().filter(|(_, name)| wanted.next_if_eq(name).is_some());
    rows.map(|(row, _)| design.split(&design.gather(&cohort.expression.row(row))).map(mean)).collect()
}
