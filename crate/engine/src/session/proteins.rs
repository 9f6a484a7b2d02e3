//! What every analysis of a protein table adds to its results.

use setwise_data::Scale;
use setwise_report::{Column, Notes, Result, Scope, Values};

use crate::{
    models::differential::{Call, detection::Detection},
    plots::proteins::{centring, missing_by_intensity, seen_by_sample},
    run::{calls::texts, job::Job, outcome::Outcome},
    study::{
        cohort::Cohort,
        design::Tests,
        prepare::Takes,
        sets::{Limits, indices_among},
    },
};

/// The prepared matrix, if the analysis used one and its rows are proteins.
async fn proteins(job: &Job<'_>) -> Option<Cohort> {
    let mut job = job.steps_taken.as_ref().map(|_| job.fork())?;
    let study = job.study();
    let (metadata, _) = job.metadata(&study).await.ok()?;
    if job.has_proteins(&study, &metadata) { job.cohort(Takes::Log).await.ok() } else { None }
}

/// Counts the proteins that were seen in one group only, and lists them beside the sets whose tests could not use them.
pub(super) async fn add_seen_in_one_group(job: &Job<'_>, outcome: &mut Outcome) -> Option<()> {
    let cohort = proteins(job).await.filter(|_| job.tests_variable)?;
    let detection = Detection::of(&cohort, &cohort.design_for(Tests::Joint, &mut Notes::default()).ok()?)?;
    detection.levels.as_ref()?;
    if let Some(sentence) = detection.describe() {
        outcome.report.summary += &format!(" {sentence}");
        let rule = "A protein with no value in one group, and values in at least two and at least half of the samples of \
                    the other, was reported as seen in one group only.";
        outcome.methods(rule, &[]);
    }

    // Over-representation has them in its lists.
    let table =
        outcome.report.tables.iter_mut().find(|table| table.name == "sets" && table.values("overlap").is_none())?;
    let genes = &cohort.expression.genes;
    let sets = job.fork().sets(genes, Limits::new(0, usize::MAX)).await.ok()?;
    let indices: Vec<Option<usize>> = indices_among(&sets.names, &texts(table, "set")).collect();
    for (name, side) in [("only_test", Call::Up), ("only_reference", Call::Down)] {
        let members = |set: usize| {
            let members = sets.members.get(set).iter().map(|&gene| genes[gene as usize].as_str());
            members.filter(|protein| detection.only(protein) == Some(side)).collect::<Vec<_>>().join(",")
        };
        let values = Values::Text(indices.iter().map(|set| set.map(members)).collect());
        table.columns.push(Column { name: name.into(), values });
    }
    Some(())
}

/// Adds the figures that check the table.
pub(super) async fn add_figures(job: &Job<'_>, outcome: &mut Outcome) -> Result<()> {
    let Some(prepared) = proteins(job).await else { return Ok(()) };
    let read = job.fork().raw_cohort(&job.study()).await?;
    if read.expression.has_gaps() {
        outcome.figure(("proteins_seen", "Proteins seen", Scope::Overview), &read, seen_by_sample);
        outcome.figure(("missing", "Missing values", Scope::Overview), &prepared, |cohort, _| {
            missing_by_intensity(cohort)
        });
    }
    if read.expression.scale == Scale::Intensity {
        outcome.figure(("centring", "Centring", Scope::Overview), &(read, prepared), |(read, prepared), picker| {
            centring(read, prepared, picker)
        });
    }
    Ok(())
}
