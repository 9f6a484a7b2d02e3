//! Brings expression to a log scale, with the steps that suit what it holds.

use setwise_data::{Expression, Scale};
use setwise_report::Result;

use crate::{
    cohort::Cohort,
    job::Job,
    prepare::{Step, counts::LOGGED_BELOW},
};

/// Estimated counts are whole wherever no read is ambiguous. Values rounded to one decimal are whole a tenth of the time.
const WHOLE_SHARE: f64 = 0.2;
/// Samples whose totals differ by more than this factor have not been scaled to a common depth.
const UNEVEN: f64 = 1.25;
/// Totals of TPM and CPM are a million at most, and those of FPKM are seldom more.
const LIBRARY: f64 = 1.5e6;

/// The recipe's cohort on a log scale, and whether its file held counts. Any steps taken are added to the recipe.
pub(super) async fn logged_cohort(job: &mut Job<'_>) -> Result<(Cohort, bool)> {
    let were_counts = scale_of(&job.raw_cohort(&job.study()).await?.expression) == Scale::Counts;
    let cohort = job.cohort().await?;
    let (steps, what) = match scale_of(&cohort.expression) {
        Scale::Log => return Ok((cohort, were_counts)),
        Scale::Linear => (vec![Step::log2()], "are not on a log scale, so their logarithms were taken"),
        Scale::Counts if job.recipe.prepare.iter().any(Step::filters_genes) => {
            (vec![Step::log_cpm()], "look like read counts, so they were turned into log-CPM")
        }
        Scale::Counts => (
            vec![Step::filter_counts(), Step::log_cpm()],
            "look like read counts, so genes with few reads were dropped and the rest turned into log-CPM",
        ),
    };
    job.notes.info(format!("The values {what}."));
    job.recipe.prepare.extend(steps);
    Ok((job.cohort().await?, were_counts))
}

/// The matrix's scale, with estimated counts taken as counts.
fn scale_of(expression: &Expression) -> Scale {
    let (scale, values) = (expression.scale(), expression.stored());
    let is_complete = !values.iter().any(|value| value.is_nan());
    if scale == Scale::Log || (scale == Scale::Counts && is_complete) {
        return scale;
    }
    // Large values are often rounded to whole numbers whatever they measure.
    let small = || values.iter().filter(|&&value| value > 0.0 && value < LOGGED_BELOW);
    let mostly_whole =
        small().filter(|value| value.fract() == 0.0).count() as f64 > WHOLE_SHARE * small().count() as f64;
    let totals = setwise_stats::describe::Moments::of(&expression.column_sums());
    let uneven_depth = totals.max > LIBRARY && totals.max > UNEVEN * totals.min;
    if is_complete && (mostly_whole || uneven_depth) { Scale::Counts } else { Scale::Linear }
}
