//! The steps that lead from the scale of a matrix to the one that a method needs.

use setwise_data::{Columns, Expression, Scale, Setting};
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed, percent},
};
use setwise_stats::{
    describe::{Moments, median},
    distribution::f_upper,
    linear::Fitter,
};

use super::scale::by_sample;
use crate::{
    recipe::steps::{FilterCounts, Step},
    study::{cohort::Cohort, design::Tests, inputs::some_values},
};

/// Samples whose medians span more log2 units than this have not been normalised.
const MAX_MEDIAN_SPAN: f64 = 2.0;
/// The median of fewer genes than this says little about a sample.
const ENOUGH_GENES: usize = 50;
/// A factor between library sizes that is too large to ignore.
const DEPTH_RATIO: f64 = 1.5;
/// Single cells seldom have more reads than this.
const MAX_CELL_READS: f64 = 1e5;

/// The values that a method works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum Takes {
    /// Any values, as they are.
    Any,
    /// Normalised values on a log scale.
    Log,
    /// The same, keeping the genes that have few reads.
    UnfilteredLog,
    /// As [`Takes::Log`], but log values are never normalised, so that a check can find a shifted sample.
    UnnormalizedLog,
    /// Read counts.
    Counts,
    /// Counts, less the genes with few reads if those are many; or else as [`Takes::Log`].
    CountsOrLog,
    /// Whole counts of single cells, or of so few samples whose depth does not go with the design's variable; or else as
    /// [`Takes::Log`].
    WholeCountsOrLog { samples_below: usize },
    /// Any values, to be ranked within each sample. Counts are filtered if their depth goes with the design's variable.
    Ranks,
    /// Any values that can be compared between samples: counts of unequal depth become counts per million.
    Comparable,
}

impl Takes {
    /// The next step towards these values and the reason for it, or `None` if `cohort` holds them.
    pub(super) fn next_step(self, cohort: &Cohort) -> Result<Option<(Step, String)>> {
        let matrix = &cohort.expression;
        match (self, matrix.scale) {
            (Self::Any, _) | (Self::Ranks | Self::Comparable, Scale::Linear | Scale::Log) => Ok(None),
            (Self::Counts, Scale::Linear | Scale::Intensity | Scale::Log) => {
                Err(not_counts("This analysis", matrix.scale))
            }
            // Intensities have been through both of their steps by now.
            (_, Scale::Intensity) => Ok(None),
            (_, Scale::Log) if cohort.has_proteins => Ok(None),
            (_, Scale::Counts) => Ok(self.step_for_counts(cohort)),
            (_, Scale::Linear) => step_for_linear(matrix).map(Some),
            (Self::UnnormalizedLog, Scale::Log) => {
                Ok(step_for_logs(cohort).filter(|(step, _)| !matches!(step, Step::QuantileNormalize)))
            }
            (_, Scale::Log) => Ok(step_for_logs(cohort)),
        }
    }

    fn step_for_counts(self, cohort: &Cohort) -> Option<(Step, String)> {
        let counts = &cohort.expression;
        // The filter is made for bulk samples, and would keep few genes of single cells.
        let can_filter = !cohort.steps.iter().any(Step::filters_genes)
            && cohort.columns == Columns::Samples
            && !is_like_cells(cohort);
        let few_reads = "Genes with few reads were dropped, since their values depend on sequencing depth.";
        let filter = || Some((Step::filter_counts(), few_reads.into()));
        let kind = || if counts.has_fractions() { "estimated" } else { "read" };
        let convert = |step: Step, unit: &str| Some((step, format!("The {} counts were turned into {unit}.", kind())));
        match self {
            Self::Any | Self::Counts => None,
            Self::CountsOrLog => filter().filter(|_| can_filter && has_many_low(cohort)),
            Self::Ranks => filter().filter(|_| can_filter && is_depth_confounded(cohort)),
            Self::Comparable => {
                let depths = Moments::of(&counts.column_sums());
                convert(Step::cpm(), "counts per million").filter(|_| depths.max > DEPTH_RATIO * depths.min)
            }
            Self::WholeCountsOrLog { samples_below }
                if !counts.has_fractions()
                    && (is_like_cells(cohort)
                        || (counts.samples.len() < samples_below && !is_depth_confounded(cohort))) =>
            {
                None
            }
            Self::Log | Self::UnnormalizedLog | Self::WholeCountsOrLog { .. } if can_filter => filter(),
            // Log-CPM would fill in every zero.
            _ if is_like_cells(cohort) => convert(Step::cpm_of_totals(), "counts per million"),
            Self::Log | Self::UnfilteredLog | Self::UnnormalizedLog | Self::WholeCountsOrLog { .. } => {
                convert(Step::log_cpm(), "log-CPM")
            }
        }
    }
}

/// Names the genes that will be dropped for lacking a count, and refuses if they are most.
pub(super) fn check_gaps(counts: &Expression, notes: &mut Notes) -> Result<()> {
    let has_gap = |&gene: &usize| counts.row(gene).iter().any(|value| value.is_nan());
    let gapped: Vec<&String> = (0..counts.genes.len()).filter(has_gap).map(|gene| &counts.genes[gene]).collect();
    let remedy = "If a missing value means that there was no read, write 0 there.";
    if 2 * gapped.len() <= counts.genes.len() {
        notes.info(format!(
            "Dropped {} with a missing count: {}. {remedy}",
            count(gapped.len(), "gene"),
            listed(gapped)
        ));
        return Ok(());
    }
    let gaps = by_sample(counts, |values| values.iter().filter(|value| value.is_nan()).count());
    let (most, sample) = gaps.into_iter().zip(&counts.samples).max().expect("there is a sample");
    Err(Error::new(
        format!(
            "{} of the {} lack a count in some sample; {sample} lacks {}.",
            grouped(gapped.len()),
            count(counts.genes.len(), "gene"),
            grouped(most)
        ),
        format!("{remedy} Otherwise leave out the samples with many missing values."),
    ))
}

/// The refusal of values that are not counts. `user` names what needs them, to start a sentence.
pub(super) fn not_counts(user: &str, scale: Scale) -> Error {
    let found = match scale {
        Scale::Log => "are on a log scale",
        Scale::Intensity => "are protein intensities",
        _ => "look like TPM, FPKM or intensities",
    };
    Error::new(
        format!("{user} needs read counts, but the values {found}."),
        format!(
            "Give the raw counts, or use a method for log values, such as limma. If these are counts, set the file's {}.",
            Setting::Scale
        ),
    )
}

fn step_for_linear(matrix: &Expression) -> Result<(Step, String)> {
    let values = some_values(matrix, 50_000);
    let negative = values.iter().filter(|&&value| value < 0.0).count();
    if 5 * negative > 2 * values.len() {
        return Err(Error::new(
            format!(
                "The values are too large for a log scale, but {} of them are negative and have no logarithm.",
                percent(negative, values.len())
            ),
            format!(
                "Give the values before they were centred. To use them as they are, set the file's {} to log.",
                Setting::Scale
            ),
        ));
    }
    let step = Step::log2(matrix.stored().iter().any(|&value| value < 0.0).then_some(0.0));
    Ok((step, "The values are not on a log scale, so their logarithms were taken.".into()))
}

fn step_for_logs(cohort: &Cohort) -> Option<(Step, String)> {
    let matrix = &cohort.expression;
    if cohort.steps.iter().any(Step::normalizes) || matrix.is_sparse() || matrix.genes.len() < ENOUGH_GENES {
        return None;
    }
    if !cohort.steps.iter().any(Step::takes_logs) && are_logged_counts(matrix) {
        let reason = "The values are log2(count + 1), which is not corrected for sequencing depth.";
        return Some((Step::UnlogCounts, reason.into()));
    }
    // The medians of a few hundred genes tell whether those of all the genes are worth finding.
    let spread = |matrix: &Expression| Some(Moments::of(&by_sample(matrix, median))).map(|own| own.max - own.min);
    let genes: Vec<usize> = (0..matrix.genes.len()).step_by(matrix.genes.len().div_ceil(500)).collect();
    let part = matrix.select(&genes, &(0..matrix.samples.len()).collect::<Vec<_>>());
    let span = spread(&part).filter(|&rough| rough > 0.5 * MAX_MEDIAN_SPAN).and_then(|_| spread(matrix))?;
    let reason = format!("The samples' medians span {span:.1} log2 units, so the samples were quantile normalised.");
    (span > MAX_MEDIAN_SPAN).then_some((Step::QuantileNormalize, reason))
}

/// Whether the small values are all log2 of whole numbers, to the two decimals that a table keeps at least.
fn are_logged_counts(matrix: &Expression) -> bool {
    let values = some_values(matrix, 20_000);
    let telling: Vec<f64> = values.into_iter().filter(|&value| value < 5.0 && value != value.floor()).collect();
    let is_logged_count = |&value: &f64| value > 1.0 && (libm::log2(libm::exp2(value).round()) - value).abs() < 0.0051;
    telling.len() >= 20 && telling.iter().all(is_logged_count)
}

/// Whether the counts are mostly zeros, and either of cells or in libraries far smaller than those of bulk samples.
fn is_like_cells(cohort: &Cohort) -> bool {
    let counts = &cohort.expression;
    let size = counts.genes.len() as f64 * counts.samples.len() as f64;
    let share_above_zero = || counts.stored().iter().filter(|&&count| count > 0.0).count() as f64 / size;
    (cohort.columns == Columns::Cells || median(counts.column_sums()) < MAX_CELL_READS) && share_above_zero() < 0.5
}

/// Whether over a fifth of the genes have too few reads to test.
fn has_many_low(cohort: &Cohort) -> bool {
    let kept = FilterCounts::default().passing(cohort, &mut Notes::default());
    kept.is_ok_and(|kept| 5 * kept.iter().filter(|&&kept| !kept).count() > kept.len())
}

/// Whether library sizes go with the design's variable, so that a method blind to them would find differences.
fn is_depth_confounded(cohort: &Cohort) -> bool {
    let Ok(design) = cohort.design_for(Tests::Joint, &mut Notes::default()) else { return false };
    let depths: Vec<f64> = design.gather(&cohort.expression.column_sums()).into_iter().map(libm::log1p).collect();
    let [full, reduced] = [&design.model, &design.reduced()].map(|model| {
        let mut fitter = Fitter::new(model);
        (fitter.fit(&depths), fitter.residuals().to_vec())
    });
    let explained: Vec<f64> = reduced.1.iter().zip(&full.1).map(|(without, with)| without - with).collect();
    let tested = design.tested as f64;
    let p =
        f_upper(explained.iter().map(|part| part * part).sum::<f64>() / tested / full.0.variance, tested, full.0.df);
    let Moments { min, max, .. } = Moments::of(&explained);
    p < 0.01 || max - min > libm::log(DEPTH_RATIO)
}
