//! Several comparisons in one recipe: their results become one.

use std::rc::Rc;

use setwise_data::Levels;
use setwise_report::{
    Result, Scope,
    words::{count, grouped},
};

use super::stack;
use crate::{
    plots::grid,
    recipe::Recipe,
    run::{job::Job, outcome::Outcome},
    study::comparisons::{keep_successes, run_each},
};

/// Whether the recipe's design stands for several comparisons.
pub(crate) fn are_several(recipe: &Recipe) -> bool {
    recipe
        .design
        .as_ref()
        .is_some_and(|spec| spec.for_each.is_some() || matches!(spec.levels, Some(Levels::Each | Levels::Pairs)))
}

/// Runs each comparison by `run_one`, and joins the results.
pub(crate) async fn run(job: &mut Job<'_>, run_one: impl AsyncFn(&mut Job<'_>) -> Result<Outcome>) -> Result<Outcome> {
    let asked = job.recipe.design.clone().unwrap_or_default();
    let mut runs = run_each(job, &asked, run_one).await?;
    // Pools of cells are listed even for a comparison that could not be made, since they show why.
    let pools = runs
        .iter_mut()
        .map(|run| (&*run.label, run.job.input_tables.extract_if(.., |table| table.name == "pools").collect()));
    stack::stacked(pools).into_iter().for_each(|table| job.input_table(table));
    if runs.iter().any(|run| run.result.as_ref().is_ok_and(|outcome| !outcome.is_descriptive)) {
        for run in runs.extract_if(.., |run| run.result.as_ref().is_ok_and(|outcome| outcome.is_descriptive)) {
            job.notes.warn(format!("{} could not be compared. Its cells come from too few subjects.", run.label));
        }
    }
    Ok(join(keep_successes(job, &asked, runs)?))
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
            let calls = parts.iter().filter_map(|(label, part)| Some((&**label, part.calls.as_ref()?)));
            grid::figure("All comparisons", &calls.collect::<Vec<_>>(), picker)
        });
    }
    outcome.figures_of(&parts);
    outcome
}
