//! The steps that a recipe applies to its matrix before the analysis.

mod filter;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, words::count};

use crate::{cohort::Cohort, job::Job};

/// One step, with its options.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum Step {
    /// Drops rows by their names, their missing values, or for being constant.
    DropGenes(filter::DropGenes),
}

impl Step {
    fn name(&self) -> String {
        serde_json::json!(self)["step"].as_str().unwrap_or_default().into()
    }
}

/// Applies `steps` in order, recording their automatic choices in them.
pub(crate) async fn apply(job: &mut Job<'_>, mut cohort: Cohort, steps: &mut [Step]) -> Result<Cohort> {
    let shape = |cohort: &Cohort| {
        format!("{} by {}", count(cohort.expression.genes.len(), "gene"), count(cohort.sheet.samples.len(), "sample"))
    };
    for step in steps {
        let before = shape(&cohort);
        cohort = match step {
            Step::DropGenes(options) => options.apply(&cohort),
        };
        if cohort.expression.genes.is_empty() || cohort.expression.samples.is_empty() {
            return Err(Error::new(
                format!("The step {} leaves nothing of {before}.", step.name()),
                "Loosen it or take it out.",
            ));
        }
        job.notes.info(format!("Step {}: from {before} to {}.", step.name(), shape(&cohort)));
    }
    Ok(cohort)
}

/// The steps as sentences for a methods paragraph, each after a space.
pub(crate) fn describe(steps: &[Step]) -> String {
    steps.iter().map(|step| format!(" The step {} was applied.", step.name())).collect()
}
