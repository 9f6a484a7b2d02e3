//! Brings expression to a log scale, with the steps that suit what it holds.

use setwise_data::Scale;
use setwise_report::Result;

use crate::{
    cohort::Cohort,
    job::Job,
    prepare::{Step, counts::scale_of},
};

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
