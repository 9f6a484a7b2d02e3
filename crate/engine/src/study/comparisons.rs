//! The comparisons that one design stands for. Each is run as its own recipe would be.

use serde_json::json;
use setwise_data::{DesignSpec, Levels, SheetColumn};
use setwise_report::{Error, Note, Notes, Result, words::count};

use super::{
    cohort::{Cohort, sheet_column},
    design::levels_from,
    inputs::Study,
    prepare::{self, Takes},
};
use crate::{
    recipe::{Recipe, steps::Step},
    run::job::Job,
};

/// More comparisons than this could not be read side by side.
const MAX_COMPARISONS: usize = 300;

/// One of the comparisons.
struct Comparison {
    label: String,
    /// The step that keeps its level of `for_each`.
    keep: Option<Step>,
    spec: DesignSpec,
}

/// A comparison that has been run, with the job that holds its notes.
pub(crate) struct Run<'a, T> {
    pub label: String,
    pub job: Job<'a>,
    pub result: Result<T>,
}

/// Runs each comparison of `asked` by `run_one`, in a fork of the job.
pub(crate) async fn run_each<'a, T>(
    job: &Job<'a>,
    asked: &DesignSpec,
    run_one: impl AsyncFn(&mut Job<'_>) -> Result<T>,
) -> Result<Vec<Run<'a, T>>> {
    let all = job.fork().cohort_of(&Study { spec: None, is_outline: true, ..job.study() }, &[], Takes::Any).await?;
    let comparisons = list(&prepare::samples_kept(&all, &job.recipe.prepare)?, asked)?;
    drop(all);

    let mut runs = Vec::new();
    for Comparison { label, keep, spec } in comparisons {
        let mut part = job.fork();
        part.recipe.prepare.splice(..0, keep);
        part.recipe.design = Some(spec);
        match run_one(&mut part).await {
            Err(error) if job.host.is_cancelled() => return Err(error),
            result => runs.push(Run { label, job: part, result }),
        }
    }
    Ok(runs)
}

/// The labels and results of `runs`, whose notes go to the job. A refusal is noted, and is an error only if all are refused.
pub(crate) fn keep_successes<T>(job: &mut Job, asked: &DesignSpec, runs: Vec<Run<T>>) -> Result<Vec<(String, T)>> {
    let mut results = Vec::new();
    let mut accounts = Vec::new();
    let mut recipes = Vec::new();
    let mut refusal = None;
    for Run { label, job: mut part, result } in runs {
        match result {
            Ok(result) => results.push((label.clone(), result)),
            Err(error) => {
                job.notes.warn(format!("{label} could not be compared. {}", error.cause));
                refusal.get_or_insert(error);
                continue;
            }
        }
        part.complete_recipe();
        part.recipe.prepare.drain(..usize::from(asked.for_each.is_some()));
        job.tests_variable = part.tests_variable;
        job.memory_needed = job.memory_needed.max(part.memory_needed);
        part.input_tables.into_iter().for_each(|table| job.input_table(table));
        accounts.push((label, part.notes));
        recipes.push(part.recipe);
    }
    if let Some(error) = refusal.filter(|_| results.is_empty()) {
        return Err(error);
    }
    merge_notes(&accounts, &mut job.notes);
    record_shared_choices(&mut job.recipe, &recipes);
    Ok(results)
}

fn list(cohort: &Cohort, asked: &DesignSpec) -> Result<Vec<Comparison>> {
    let single = DesignSpec { for_each: None, ..asked.clone() };
    let contrasts = match (asked.levels, &asked.variable) {
        (Some(levels @ (Levels::Each | Levels::Pairs)), Some(variable)) => {
            contrasts(sheet_column(&cohort.sheet, variable)?, levels, &single)?
        }
        _ => vec![(None, single)],
    };
    let strata = match &asked.for_each {
        Some(name) => {
            let column = sheet_column(&cohort.sheet, name)?;
            column.ordered_levels().into_iter().map(|level| Some((&column.name, level))).collect()
        }
        None => vec![None],
    };
    check_number(strata.len().saturating_mul(contrasts.len()))?;
    let comparison = |stratum: &Option<(&String, &str)>, (contrast, spec): &(Option<String>, DesignSpec)| Comparison {
        label: stratum.map(|own| own.1).into_iter().chain(contrast.as_deref()).collect::<Vec<_>>().join(": "),
        keep: stratum.map(|(column, level)| Step::keep_level(column, level)),
        spec: spec.clone(),
    };
    Ok(strata.iter().flat_map(|stratum| contrasts.iter().map(move |contrast| comparison(stratum, contrast))).collect())
}

/// A label and a design for each level against the first, or for every pair, the later level being the test.
fn contrasts(variable: &SheetColumn, which: Levels, spec: &DesignSpec) -> Result<Vec<(Option<String>, DesignSpec)>> {
    if spec.test.is_some() {
        return Err(Error::new("The design has both \"levels\" and a \"test\" level.", "Take out one of the two."));
    }
    let levels = levels_from(variable, spec.reference.as_ref())?;
    let others = levels.len().saturating_sub(1);
    check_number(if which == Levels::Each { others } else { others.saturating_mul(levels.len()) / 2 })?;
    let references = if which == Levels::Each { 1 } else { others };
    let pairs = (0..references).flat_map(|first| (first + 1..levels.len()).map(move |second| (first, second)));
    let contrast = |(reference, test): (usize, usize)| {
        let [test, reference] = [test, reference].map(|level| Some(levels[level].clone()));
        let spec = DesignSpec { test, reference, levels: None, ..spec.clone() };
        (DesignSpec { differs_by: None, ..spec.clone() }.label(), spec)
    };
    Ok(pairs.map(contrast).collect())
}

fn check_number(comparisons: usize) -> Result<()> {
    if (1..=MAX_COMPARISONS).contains(&comparisons) {
        return Ok(());
    }
    Err(Error::new(
        format!(
            "The design asks for {}, and one run makes from 1 to {MAX_COMPARISONS}.",
            count(comparisons, "comparison")
        ),
        "Choose columns that hold a few groups, or compare each group with one reference.",
    ))
}

/// Adds each comparison's notes under its label, except those that all of them have.
fn merge_notes(accounts: &[(String, Notes)], notes: &mut Notes) {
    for (label, own) in accounts {
        for note in own.iter() {
            let is_shared = accounts.iter().all(|(_, other)| other.contains(note));
            notes.push(if is_shared {
                note.clone()
            } else {
                Note { text: format!("{label}: {}", note.text), ..*note }
            });
        }
    }
}

/// Records the automatic choices on which all the completed `parts` agree.
fn record_shared_choices(recipe: &mut Recipe, parts: &[Recipe]) {
    let agree = |of: fn(&Recipe) -> serde_json::Value| parts.iter().all(|part| of(part) == of(&parts[0]));
    recipe.files.clone_from(&parts[0].files);
    if agree(|part| json!((&part.prepare, &part.analysis))) {
        recipe.prepare.clone_from(&parts[0].prepare);
        recipe.analysis.clone_from(&parts[0].analysis);
    }
    if agree(|part| json!(part.design.as_ref().map(|spec| (&spec.subject, &spec.types, &spec.pair))))
        && let Some((asked, first)) = recipe.design.as_mut().zip(parts[0].design.clone())
    {
        *asked = DesignSpec { subject: first.subject, types: first.types, pair: first.pair, ..asked.clone() };
    }
}
