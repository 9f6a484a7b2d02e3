//! How a recipe finds its method, and how the page learns of all the methods.

use serde_json::{Value, json};
use setwise_data::{Columns, Scale, Species};
use setwise_report::{Error, Level, Notes, Result};

use super::{comparisons, proteins, symbols};
use crate::{
    methods::{
        METHODS,
        method::Entry,
        questions::{FIRST_LOOK, OPENING, QUESTIONS},
    },
    models::cells::pools,
    recipe::{
        Recipe,
        schema::{self, schema_of},
    },
    run::{about::Need, job::Job, outcome::Outcome},
    study::{cohort::Cohort, inputs, prepare},
};

/// Runs the method that the job's recipe names, and completes its report.
pub(crate) async fn run(job: &mut Job<'_>) -> Result<Outcome> {
    let name = &job.recipe.analysis.method;
    let names = || METHODS.iter().map(|entry| entry.about.name);
    let entry = METHODS.iter().find(|entry| entry.about.name == name);
    let entry = entry.ok_or_else(|| schema::unknown("method", name, names()))?;
    let run_one = async |job: &mut Job<'_>| {
        let options = Value::Object(job.recipe.analysis.options.clone());
        let mut outcome = (entry.run)(job, options).await.map_err(|error| with_warnings(error, &job.notes))?;
        Box::pin(proteins::add_seen_in_one_group(job, &mut outcome)).await;
        Ok(outcome)
    };
    let mut outcome = if comparisons::are_several(&job.recipe) {
        comparisons::run(job, run_one).await?
    } else {
        run_one(job).await?
    };
    (entry.finish)(job, &mut outcome).await?;
    symbols::label(job, &mut outcome).await?;
    Box::pin(proteins::add_figures(job, &mut outcome)).await?;
    let species = if job.recipe.inputs.sets.is_empty() { Species::HUMAN } else { job.species().await? };
    Ok(complete(outcome, entry.about.title, species, job))
}

/// Adds what every report carries.
fn complete(mut outcome: Outcome, title: &str, species: Species, job: &mut Job) -> Outcome {
    job.complete_recipe();
    let (prepared, cited) = prepare::describe(&job.recipe.prepare);
    outcome.cite(&cited);
    let report = &mut outcome.report;
    report.title = title.into();
    report.notes = std::mem::take(&mut job.notes);
    report.tables.append(&mut job.input_tables);
    report.recipe = serde_json::to_string_pretty(&job.recipe).expect("a recipe is plain data");
    let subject = job.recipe.design.as_ref().and_then(|design| design.subject.as_ref()).filter(|_| job.tests_variable);
    let subjects = subject.filter(|name| !["auto", "none"].contains(&name.as_str())).map_or_else(String::new, |name| {
        if report.tables.iter().any(|table| table.name == "pools") {
            pools::describe(name, job.recipe.design.as_ref().and_then(|design| design.min_cells))
        } else {
            format!(" Each {name} counted as one replicate: any samples of one {name} in the same group were pooled.")
        }
    });
    let version = env!("CARGO_PKG_VERSION");
    report.methods = format!(
        "The analysis was run in Setwise {version} (seed {}).{}{prepared}{subjects}{}{}",
        job.recipe.seed,
        inputs::describe_labels(&job.recipe),
        inputs::describe(&job.recipe, species),
        report.methods
    );
    outcome
}

/// A refusal has no notes, yet an earlier warning about the inputs often holds its true cause.
fn with_warnings(mut error: Error, notes: &Notes) -> Error {
    for warning in notes.iter().filter(|note| note.level == Level::Warning).take(2) {
        error.remedy = format!("{} This may be related: {}", error.remedy, warning.text);
    }
    error
}

/// Every method with the JSON Schema of its options, and the schema of the rest of a recipe.
pub fn catalog() -> Value {
    let describe = |entry: &Entry| {
        let mut method = json!(entry.about);
        method["adjusts"] = entry.adjusts.into();
        method["takes_every_group"] = entry.takes_every_group.into();
        method["options"] = (entry.schema)();
        method["presets"] = (entry.presets)().into_iter().collect();
        method
    };
    let methods: Value = METHODS.iter().map(describe).collect();
    json!({
        "methods": methods,
        "questions": QUESTIONS,
        "opening": OPENING,
        "first_look": FIRST_LOOK,
        "glossary": include_str!("glossary.tsv"),
        "recipe": schema_of::<Recipe>(),
    })
}

/// The steps to propose for this matrix, by method: those that are advisable, though a run does not need them.
pub(crate) fn proposed_steps(cohort: &Cohort) -> Value {
    let matrix = &cohort.expression;
    let propose = |entry: &Entry| {
        let works_from = |need: Need| entry.about.needs.iter().any(|needs| needs.contains(&need));
        // A method that needs a variable sees cells only as pools.
        let is_bulk = if cohort.columns == Columns::Cells { works_from(Need::Variable) } else { !matrix.is_sparse() };
        let advised = if matrix.scale == Scale::Counts && is_bulk { (entry.advised_for_counts)() } else { Vec::new() };
        (entry.about.name, json!(advised))
    };
    METHODS.iter().map(propose).collect()
}
