//! Groups that were made from the same expression data differ by construction. So they are described, and get no p.

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{Result, Scope, Table, figure::Figure, words::count};
use setwise_stats::{
    describe::{Moments, mean},
    linear::Fitter,
    rank,
};

use crate::{
    models::{
        scores::{AnyScorer, Gsva, Scores},
        verdict::Verdict,
    },
    plots::{Unit, heatmap::Clustered, profiles::by_design, samples::Groups},
    run::{host::LocalFuture, job::Job, outcome::Outcome},
    study::{
        cohort::{Cohort, sheet_column},
        design::Tests,
        prepare::Takes,
    },
};

/// The rows in the heatmap.
const SHOWN: usize = 50;

/// In place of any test of the `circular` column, which comes with its origin: the sets' GSVA scores, or else the genes.
pub(crate) fn run<'j>(job: &'j mut Job<'_>, circular: (String, String)) -> LocalFuture<'j, Outcome> {
    Box::pin(async move {
        let cohort = job.cohort(Takes::Log).await?;
        if job.recipe.inputs.sets.is_empty() {
            return describe(job, cohort, Unit::Gene, "Expression (log2)".into(), circular);
        }
        let scores = AnyScorer::Gsva(Gsva::default()).score(job, &cohort).await?;
        of_scores(job, &cohort, &scores, circular)
    })
}

/// The same for the `scores` that were made from `cohort`.
pub(crate) fn of_scores(
    job: &mut Job,
    cohort: &Cohort,
    scores: &Scores,
    circular: (String, String),
) -> Result<Outcome> {
    let scored = cohort.with_values(Rc::clone(&scores.cohort.expression), "scores");
    let mut outcome = describe(job, scored, Unit::Set, scores.label.clone(), circular)?;
    outcome.table(scores.table("scores"));
    outcome.methods_first(&scores.methods.0, scores.methods.1);
    Ok(outcome)
}

fn describe(
    job: &mut Job,
    cohort: Cohort,
    unit: Unit,
    label: String,
    (column, origin): (String, String),
) -> Result<Outcome> {
    let design = cohort.design_for(Tests::Joint, &mut job.notes)?;
    let contrast = design.contrast.clone().unwrap_or_default();
    let matrix = &cohort.expression;
    let rows = 0..matrix.genes.len();
    let noun = unit.noun();
    let mut fitter = Fitter::new(&design.model);
    let effect =
        |row: usize| if design.is_joint() { f64::NAN } else { fitter.fit(&design.gather(&matrix.row(row))).effect };
    let effects: Vec<f64> = rows.clone().map(effect).collect();
    let variable = sheet_column(&cohort.sheet, &contrast.variable)?;
    let groups = Groups::new(&cohort, variable);
    let members = if variable.numbers().is_some() && contrast.levels.is_none() { Vec::new() } else { groups.members() };
    let means = Array2::from_shape_fn((rows.len(), members.len()), |(row, group)| {
        let values = matrix.row(row);
        mean(members[group].iter().map(|&sample| values[sample]))
    });
    let size =
        |row: usize| if design.is_joint() { Moments::of(&means.row(row).to_vec()).sd() } else { effects[row].abs() };
    let order = rank::order(&rows.clone().map(|row| -size(row)).collect::<Vec<_>>());
    let leading = order[0];

    let mut outcome = Outcome::new(format!(
        "The column {column} was made from these same data, so a test of it would be circular and no p is given. Of {}, \
         {} differs most ({}).",
        count(rows.len(), noun),
        matrix.genes[leading],
        contrast.label()
    ));
    job.notes.warn(format!(
        "The column {column} is {origin}. To test it, use data that did not make it, such as survival or another cohort."
    ));
    let table = Table::new(&format!("{noun}s"), &format!("Each {noun}, without a test: {}", contrast.label()))
        .text(noun, &matrix.genes)
        .text("verdict", rows.map(|_| Verdict::Descriptive.name()))
        .numbers("effect", effects.iter().copied());
    outcome.table(table.select(&order));
    if !members.is_empty() {
        let table =
            Table::new("group_means", &format!("Each {noun}'s mean by {}", variable.name)).text(noun, &matrix.genes);
        outcome.table(table.matrix(&groups.levels, means.view()).select(&order));
    }
    outcome.methods(
        format!("Since {column} was derived from the same data, its differences were described and not tested."),
        &[],
    );

    let shown = order[..order.len().min(SHOWN)].to_vec();
    outcome.figure(("heatmap", "Heatmap", Scope::Overview), &cohort, move |cohort, picker| {
        let which = format!("The {} that differ most", count(shown.len(), noun));
        Clustered::new(&cohort.expression, unit, &shown, which).figure(
            cohort,
            &format!("The {noun}s that differ most"),
            picker,
        )
    });
    let scope = if unit == Unit::Set { Scope::Set } else { Scope::Gene };
    outcome.figure((&format!("{noun}_by_group"), "By group", scope), &cohort, move |cohort, picker| {
        let names = &cohort.expression.genes;
        let row = if unit == Unit::Set { picker.set(names, leading) } else { picker.gene(names, leading) };
        let (chart, key) = by_design(cohort, &cohort.expression.row(row), &label, picker);
        Figure::new(
            &names[row],
            format!("{key} The groups were made from these same data, so they were not tested."),
            chart,
        )
    });
    Ok(outcome)
}
