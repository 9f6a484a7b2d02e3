//! What can be said of cells that have no replicates.

use setwise_report::{Result, Table, words::rounded};
use setwise_stats::{
    describe::{Moments, mean},
    rank,
};

use crate::{
    models::verdict::Verdict,
    run::{job::Job, outcome::Outcome},
    study::{cohort::Cohort, design::DesignSpec, sets::Sets},
};

/// The differences between cells that have no replicates, for the `reason` given.
pub(super) fn described(job: &mut Job<'_>, scores: &Cohort, sets: &Sets, reason: &str) -> Result<Outcome> {
    // Nothing is adjusted for, since with so few subjects any other column may be the variable under another name.
    let spec = scores.spec.clone().map(|spec| DesignSpec { covariates: Vec::new(), pair: None, ..spec });
    let design = Cohort { spec, ..scores.clone() }.design(&mut job.notes)?;
    let contrast = design.contrast.clone().unwrap_or_default();
    // For two groups, the slope is the difference of their means.
    let variable = Moments::of(design.variable());
    let spread = mean(design.variable().iter().map(|value| (value - variable.mean).powi(2)));
    let slope = |set: usize| {
        let values = design.gather(&scores.expression.row(set));
        mean(values.iter().zip(design.variable()).map(|(score, value)| score * (value - variable.mean))) / spread
    };
    let effects: Vec<f64> = (0..sets.len()).map(slope).collect();
    let order = rank::order(&effects.iter().map(|effect| -effect.abs()).collect::<Vec<_>>());
    job.notes
        .warn(format!("{reason} Cells are not replicates, so this result describes these cells and has no p-values."));
    let mut outcome = Outcome::new(format!(
        "In these cells, {} differs most: its score is {} {}. Without replicates, that cannot be tested.",
        sets.names[order[0]],
        rounded(effects[order[0]].abs()),
        contrast.direction(effects[order[0]]),
    ));
    let table =
        Table::new("sets", &format!("Difference in each set's mean score in these cells: {}", contrast.label()))
            .text("set", &sets.names)
            .counts("size", sets.sizes())
            .text("verdict", vec![Verdict::Descriptive.name(); sets.len()])
            .numbers("effect", effects)
            .numbers("p", vec![f64::NAN; sets.len()])
            .numbers("p_adjusted", vec![f64::NAN; sets.len()]);
    outcome.table(table.select(&order));
    outcome.is_descriptive = true;
    outcome.methods(
        "The cells' mean scores were compared without a test, since the groups had no replicate subjects.",
        &[],
    );
    Ok(outcome)
}
