//! Several comparisons in one recipe: each is run as its own recipe would be, and the results become one.

mod grid;
mod stack;

use std::rc::Rc;

use serde_json::json;
use setwise_data::{DesignSpec, Levels, SheetColumn};
use setwise_report::{
    Error, Note, Notes, Result, Scope,
    words::{count, grouped},
};

use crate::{
    Outcome, Recipe,
    cohort::{Cohort, sheet_column},
    design::levels_from,
    inputs::Study,
    job::Job,
    prepare::{self, Step, Takes},
};

/// More comparisons than this could not be read side by side.
const MAX_COMPARISONS: usize = 300;

/// Whether the recipe's design stands for several comparisons.
pub(crate) fn are_several(recipe: &Recipe) -> bool {
    recipe
        .design
        .as_ref()
        .is_some_and(|spec| spec.for_each.is_some() || matches!(spec.levels, Some(Levels::Each | Levels::Pairs)))
}

/// One of the comparisons.
struct Comparison {
    label: String,
    /// The step that keeps its level of `for_each`.
    keep: Option<Step>,
    spec: DesignSpec,
}

/// Runs each comparison by `run_one`. One that is refused is noted, and it is an error only if all are.
pub(crate) async fn run(job: &mut Job<'_>, run_one: impl AsyncFn(&mut Job<'_>) -> Result<Outcome>) -> Result<Outcome> {
    let all = job.aside().cohort_of(&Study { spec: None, is_outline: true, ..job.study() }, &[], Takes::Any).await?;
    let asked = job.recipe.design.clone().unwrap_or_default();
    let comparisons = list(&prepare::samples_kept(&all, &job.recipe.prepare)?, &asked)?;
    drop(all);

    let mut runs = Vec::new();
    for Comparison { label, keep, spec } in comparisons {
        let mut part = job.aside();
        part.recipe.prepare.splice(..0, keep);
        part.recipe.design = Some(spec);
        match run_one(&mut part).await {
            Err(error) if job.host.is_cancelled() => return Err(error),
            result => runs.push((label, part, result)),
        }
    }
    // Pools of cells are listed even for a comparison that could not be made, since they show why.
    let pools = runs
        .iter_mut()
        .map(|(label, part, _)| (&**label, part.input_tables.extract_if(.., |table| table.name == "pools").collect()));
    stack::stacked(pools).into_iter().for_each(|table| job.input_table(table));
    let has_tests = runs.iter().any(|run| run.2.as_ref().is_ok_and(|outcome| !outcome.is_descriptive));

    let mut parts = Vec::new();
    let mut accounts = Vec::new();
    let mut recipes = Vec::new();
    let mut refusal = None;
    for (label, mut part, result) in runs {
        match result {
            Ok(outcome) if outcome.is_descriptive && has_tests => {
                job.notes.warn(format!("{label} could not be compared. Its cells come from too few subjects."));
                continue;
            }
            Ok(outcome) => parts.push((label.clone(), outcome)),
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
    if let Some(error) = refusal.filter(|_| parts.is_empty()) {
        return Err(error);
    }
    merge_notes(&accounts, &mut job.notes);
    record_shared_choices(&mut job.recipe, &recipes);
    Ok(join(parts))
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
pub(crate) fn contrasts(
    variable: &SheetColumn,
    which: Levels,
    spec: &DesignSpec,
) -> Result<Vec<(Option<String>, DesignSpec)>> {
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
            "The design stands for {}, and one run makes from 1 to {MAX_COMPARISONS}.",
            count(comparisons, "comparison")
        ),
        "Choose columns that hold a few groups, or compare each group with one reference.",
    ))
}

/// Adds each comparison's notes under its label, except those that all of them have.
pub(crate) fn merge_notes(accounts: &[(String, Notes)], notes: &mut Notes) {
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

fn join(mut parts: Vec<(String, Outcome)>) -> Outcome {
    let found =
        |part: &Outcome| part.calls.as_ref().map(|calls| calls.is_called.iter().filter(|&&called| called).count());
    let (label, leading) = parts.iter().rev().max_by_key(|part| found(&part.1)).expect("there is a comparison");
    let made = count(parts.len(), "comparison");
    let opening = match parts.iter().filter(|part| found(&part.1) > Some(0)).count() {
        _ if leading.calls.is_none() => format!("{made} were made. In {label}:"),
        0 => format!("There is no finding in any of the {made}. In {label}:"),
        some => format!("There are findings in {} of the {made}, and the most in {label}:", grouped(some)),
    };
    let mut outcome = Outcome::new(format!("{opening} {}", leading.report.summary));
    let first = &parts[0];
    outcome.is_descriptive = first.1.is_descriptive;
    outcome.report.methods = format!(
        " Each of {made} was run on its own samples, and p-values were adjusted within each. The first, {}, was run as follows.{}",
        first.0, first.1.report.methods
    );
    outcome.report.citations.clone_from(&first.1.report.citations);
    for (label, part) in &mut parts {
        for mut finding in std::mem::take(&mut part.report.findings) {
            finding.text = format!("{label}: {}", finding.text);
            outcome.finding(finding);
        }
    }
    outcome.report.tables =
        stack::stacked(parts.iter_mut().map(|(label, part)| (&**label, std::mem::take(&mut part.report.tables))));
    let parts = Rc::new(parts);
    if parts.iter().all(|part| part.1.calls.is_some()) {
        outcome.figure(("comparisons", "All comparisons", Scope::Overview), &parts, |parts, picker| {
            grid::figure(parts, picker)
        });
    }
    outcome.figures_of(&parts);
    outcome
}
