//! The page's own part of a project file: the workspace, and what each run owns beside its report.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use setwise_report::{Error, Fingerprint, Project, Result};

use crate::{Order, Run, Runs, Workspace, form::items};

/// The text that a project file holds.
pub fn save(workspace: &Workspace, runs: &Runs) -> String {
    let mut workspace = workspace.clone();
    workspace.others.retain(|study| !study.matrix.is_empty() || runs.iter().any(|run| run.order.study == study.id));
    let run = |run: &Arc<Run>| {
        let view = run.view();
        json!({
            "number": run.number,
            "batch": run.batch,
            "study": run.order.study,
            "recipe": run.order.recipe,
            "base": run.order.base,
            "remedies": run.order.remedies,
            "selected": view.selected,
            "figure": view.figure,
            "figures": view.edited,
        })
    };
    let mut saved = json!(workspace);
    saved["runs"] = runs.iter().map(run).collect();
    saved["last_number"] = runs.last_number.into();
    saved["shown"] = runs.shown.into();
    saved.to_string()
}

/// All that would be lost with the page, as text to compare with that of the last save. It is empty if there is nothing.
pub fn work(workspace: &Workspace, runs: &Runs) -> String {
    let own = workspace.files.list.iter().filter(|file| !file.is_hosts);
    let mut parts: Vec<Value> = own.map(|file| json!(file.name)).collect();
    parts.extend(runs.iter().map(|run| json!([run.number, run.view().edited])));
    if parts.is_empty() {
        String::new()
    } else {
        json!([parts, workspace.study.all_labels(), workspace.study.group_styles]).to_string()
    }
}

/// The state of a project that holds `files`. One that was saved without a page gets the forms of its last recipe.
pub fn reopen(project: Project, files: &[&str]) -> Result<(Workspace, Runs)> {
    let refusal = |error| Error::new(format!("The project's forms cannot be read: {error}."), "Use another copy.");
    let last_recipe = project.runs.last().map(|run| run.1.recipe.as_str());
    let mut saved = Value::Null;
    let mut workspace = Workspace::default();
    if project.workspace.is_empty() {
        files.iter().for_each(|name| _ = workspace.files.add(name, None));
        last_recipe.map_or(Ok(()), |recipe| workspace.adopt(recipe))?;
    } else {
        saved = serde_json::from_str(&project.workspace).map_err(refusal)?;
        upgrade(&mut saved, last_recipe);
        workspace = Workspace::deserialize(&saved).map_err(refusal)?;
        workspace.keeps_question = true;
    }
    let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok()).map(|it| it as usize);
    let mut runs = Runs::default();
    for (index, (label, report)) in project.runs.into_iter().enumerate() {
        let own = &saved["runs"][index];
        let completed: Value = serde_json::from_str(&report.recipe).unwrap_or_default();
        let recipe = |name: &str| Some(&own[name]).filter(|it| it.is_object()).unwrap_or(&completed).clone();
        let order = Order {
            label,
            recipe: recipe("recipe"),
            study: number(&own["study"]).unwrap_or_else(|| workspace.study_of(&completed)),
            base: recipe("base"),
            remedies: Deserialize::deserialize(&own["remedies"]).unwrap_or_default(),
            set: None,
        };
        runs.last_number = number(&own["number"]).unwrap_or(0).max(runs.last_number + 1);
        runs.shown = number(&own["batch"]).unwrap_or(runs.last_number);
        let saved = Some(Fingerprint::of(&report));
        let mut run = Run::new(runs.last_number, runs.shown, order, report);
        run.saved = saved;
        if let Ok(selected) = Deserialize::deserialize(&own["selected"]) {
            let mut view = run.view();
            view.selected = selected;
            view.figure = own["figure"].as_str().unwrap_or_default().into();
            view.edited = Deserialize::deserialize(&own["figures"]).unwrap_or_default();
        }
        runs.list.push(Arc::new(run));
    }
    runs.last_number = runs.last_number.max(number(&saved["last_number"]).unwrap_or(0));
    runs.shown = number(&saved["shown"]).unwrap_or(runs.shown);
    Ok((workspace, runs))
}

/// Rewrites what an earlier release saved. It had one study, whose fields were the workspace's own, and for each run
/// only the index of the run that opens its group.
fn upgrade(saved: &mut Value, last_recipe: Option<&str>) {
    if !saved.is_object() || saved["study"].is_object() {
        return;
    }
    // A choice of several comparisons stood beside the design, which could be left unsaid.
    let choices = [("against_reference", "each"), ("all_pairs", "pairs")];
    if let Some((_, levels)) = choices.into_iter().find(|old| saved["comparisons"] == old.0) {
        let last: Value = last_recipe.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let design = [&saved["design"], &last["design"]].into_iter().find(|design| design.is_object());
        saved["design"] = design.cloned().unwrap_or_default();
        saved["design"]["levels"] = levels.into();
        saved["design"]["test"] = Value::Null;
    }
    saved["study"] = saved.clone();
    let run = |lead: &Value| json!({ "batch": lead.as_u64().map(|index| index.saturating_add(1)) });
    saved["runs"] = items(&saved["batches"]).iter().map(run).collect();
}
