//! The steps that choose rows.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{listed, rounded},
};
use setwise_stats::{
    describe::{Moments, iqr, median, quantile, sorted},
    linear::{Basis, LinearModel},
};

use super::{Sentence, counts::library_sizes};
use crate::{
    recipe::steps::{DropGenes, FilterAbundance, FilterCounts, FilterIqr},
    run::{
        citations::Citation,
        exec::{Matrix, Runner, Task, block_size, ranges},
        job::Job,
    },
    study::{cohort::Cohort, design::Design},
};

/// What a number of samples may fall short by through rounding alone.
const ROUNDING: f64 = 1e-9;

const EDGER: Citation = Citation {
    short: "Chen et al. 2016",
    reference: "Chen Y, Lun ATL, Smyth GK (2016). From reads to genes to pathways: differential expression analysis of \
                RNA-Seq experiments using Rsubread and the edgeR quasi-likelihood pipeline. F1000Research 5, 1438.",
};

fn keep_rows(cohort: &Cohort, keep: impl Fn(usize) -> bool) -> Cohort {
    let genes: Vec<usize> = (0..cohort.expression.genes.len()).filter(|&gene| keep(gene)).collect();
    cohort.select(&genes, &(0..cohort.expression.samples.len()).collect::<Vec<_>>())
}

impl DropGenes {
    /// Drops every row that has a missing value.
    pub(super) fn with_gaps() -> Self {
        Self { max_missing: 0.0, ..Self::default() }
    }

    pub fn apply(&self, cohort: &Cohort) -> Cohort {
        let (expression, named) = (&cohort.expression, self.names.iter().collect::<FxHashSet<_>>());
        let samples = expression.samples.len();
        let dropped = |gene: usize| {
            let (name, moments) = (&expression.genes[gene], Moments::of(&expression.row(gene)));
            named.contains(name)
                || self.prefix.iter().any(|prefix| name.starts_with(prefix))
                || (samples - moments.count) as f64 / samples as f64 > self.max_missing
                || (self.constant && !moments.varies())
        };
        keep_rows(cohort, |gene| !dropped(gene))
    }

    pub(super) fn describe(&self) -> Sentence {
        let reasons = [
            (!self.prefix.is_empty()).then(|| format!("had an identifier starting with {}", self.prefix.join(" or "))),
            (!self.names.is_empty()).then(|| format!("were among {}", listed(&self.names))),
            (self.max_missing == 0.0).then(|| "lacked a value".into()),
            (self.max_missing > 0.0 && self.max_missing < 1.0)
                .then(|| format!("lacked over {}% of their values", rounded(100.0 * self.max_missing))),
            self.constant.then(|| "were constant".into()),
        ];
        match reasons.into_iter().flatten().collect::<Vec<_>>().join(", or ") {
            none if none.is_empty() => ("No row was dropped by name or for missing values.".into(), None),
            reasons => (format!("Rows were dropped if they {reasons}."), None),
        }
    }
}

impl FilterIqr {
    pub async fn apply(&mut self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Cohort> {
        match (self.min, self.quantile) {
            (Some(_), Some(_)) => {
                return Err(Error::new("The step filter_iqr has both \"min\" and \"quantile\".", "Give just one."));
            }
            (None, None) => self.quantile = Some(self.share()),
            _ => {}
        }
        let spreads = interquartile_ranges(job.runner(), &cohort.expression).await?;
        let cut = self.cut(&spreads);
        Ok(keep_rows(cohort, |gene| spreads[gene] > cut || (self.min.is_some() && spreads[gene] == cut)))
    }

    /// The range that parts the rows kept from those dropped.
    pub fn cut(&self, spreads: &[f64]) -> f64 {
        self.min.unwrap_or_else(|| quantile(&sorted(spreads.iter().copied()), self.share()))
    }

    fn share(&self) -> f64 {
        self.quantile.unwrap_or(0.5)
    }

    pub(super) fn describe(&self) -> Sentence {
        let bound = match self.min {
            Some(min) => format!("at least {min}"),
            None => format!("above the {} quantile of all the rows' ranges", self.share()),
        };
        (format!("Rows were kept if their interquartile range was {bound}."), None)
    }
}

/// Each row's interquartile range; NaN for a row with no value.
pub(crate) async fn interquartile_ranges(runner: Runner<'_>, values: &Expression) -> Result<Vec<f64>> {
    let (genes, samples) = (values.genes.len(), values.samples.len());
    let blocks = ranges(genes, block_size(genes, 15.0 * samples as f64));
    let blocks = blocks.map(|genes| Matrix(values.span(&genes.collect::<Vec<_>>(), 0..samples)));
    Ok(runner.map("Measuring each row's spread", &Spreads, blocks).await?.concat())
}

#[derive(Serialize, Deserialize)]
struct Spreads;

impl Task for Spreads {
    type Block = Matrix;
    type Output = Vec<f64>;

    fn run(&self, Matrix(rows): Matrix) -> Vec<f64> {
        rows.rows().into_iter().map(|row| iqr(&row.to_vec())).collect()
    }
}

impl FilterAbundance {
    pub fn apply(&self, cohort: &Cohort) -> Cohort {
        let needed = self.fraction * cohort.expression.samples.len() as f64 - ROUNDING;
        let above = |gene: usize| cohort.expression.row(gene).iter().filter(|&&value| value > self.above).count();
        keep_rows(cohort, |gene| above(gene) as f64 >= needed)
    }

    pub(super) fn describe(&self) -> Sentence {
        let share = rounded(100.0 * self.fraction);
        (format!("Rows were kept if they exceeded {} in at least {share}% of the samples.", self.above), None)
    }
}

impl FilterCounts {
    pub fn apply(&self, cohort: &Cohort, notes: &mut Notes) -> Result<Cohort> {
        let kept = self.passing(cohort, notes)?;
        Ok(keep_rows(cohort, |gene| kept[gene]))
    }

    /// Whether each gene of the cohort has enough reads.
    pub fn passing(&self, cohort: &Cohort, notes: &mut Notes) -> Result<Vec<bool>> {
        let spec = if self.use_design { cohort.spec_of_every_group() } else { Default::default() };
        let design = Design::new(&cohort.sheet, &spec, &mut Notes::default())?;
        let counts = design.fitted(&cohort.expression);
        Ok(self.kept(&counts, &library_sizes(&counts, "The step filter_counts", notes)?, &design.model))
    }

    /// Whether each gene has enough reads, given just the samples of `model`.
    pub fn kept(&self, counts: &Expression, sizes: &[f64], model: &LinearModel) -> Vec<bool> {
        const SMALL_GROUP: f64 = 10.0;
        let group = 1.0 / Basis::new(model).leverages().into_iter().fold(0.0, f64::max);
        let needed = group.min(SMALL_GROUP + (group - SMALL_GROUP).max(0.0) * self.min_fraction) - ROUNDING;
        let usual = median(sizes.iter().copied());
        let has_enough = |gene: usize| {
            let row = counts.row(gene);
            self.samples_with_enough(&row, sizes, usual) as f64 >= needed && row.iter().sum::<f64>() >= self.min_total
        };
        (0..counts.genes.len()).map(has_enough).collect()
    }

    #[inline(never)]
    fn samples_with_enough(&self, counts: &[f64], sizes: &[f64], usual_size: f64) -> usize {
        counts.iter().zip(sizes).filter(|&(count, size)| count * usual_size >= self.min_count * size).count()
    }

    pub(super) fn describe(&self) -> Sentence {
        let Self { min_count, min_total, min_fraction, use_design } = self;
        let sentence = format!(
            "Genes were kept if they had {min_total} reads in all and, scaled to the median library size, {min_count} \
             reads in as many samples as {} (counting {}% of those beyond ten; {EDGER}).",
            if *use_design { "the smallest group has" } else { "there are" },
            rounded(100.0 * min_fraction)
        );
        (sentence, Some(EDGER))
    }
}
