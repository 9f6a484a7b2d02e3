//! Findings that ask for a decision, each with its figure and its remedies.

use std::sync::Arc;

use leptos::prelude::*;
use setwise_model::changes;
use setwise_report::{Action, Finding};

use super::Shown;
use crate::{
    browser,
    state::Run,
    widgets::{button, div, list, nothing, paragraph, section, switch, when},
};

/// The findings of this run. The first run of a group also shows those of the checks that were made with it.
pub fn view(shown: Shown) -> AnyView {
    let (app, own) = (shown.app, shown.run());
    let mut items = Vec::new();
    for run in &app.runs.read().together(own.number) {
        items.extend(run.report.findings.iter().map(|finding| item(shown, run, finding)));
        if run.report.findings.is_empty() && run.number != own.number {
            let figure = run.report.figures.first().map(|figure| figure.name.clone());
            items.push(item(shown, run, &Finding { text: run.report.summary.clone(), figure, actions: Vec::new() }));
        }
    }
    if items.is_empty() {
        return nothing();
    }
    let orders =
        move || app.runs.read().again(&shown.run(), &app.workspace.read(), &app.catalog.get().unwrap_or_default());
    let again = when(
        move || !orders().is_empty(),
        move || {
            let text = paragraph("", "Your changes go into the recipe. Your files stay as they are.");
            div("again", vec![text, button("primary", "Run again", move || app.start(orders()))])
        },
    );
    section("card stack", "Worth a look", vec![list("findings", items), again])
}

pub fn item(shown: Shown, run: &Arc<Run>, finding: &Finding) -> AnyView {
    let named = finding.actions.iter().find_map(sample_of).cloned();
    let run = Arc::clone(run);
    let show = finding.figure.clone().map(|figure| {
        button("link", "Show figure", move || {
            run.view().selected.extend(named.clone().map(|sample| ("sample".into(), sample)));
            run.view().figure.clone_from(&figure);
            if run.number == shown.run().number {
                shown.selected.set(run.view().selected.clone());
                shown.figure.set(figure.clone());
            } else {
                shown.app.runs.write().shown = run.number;
            }
            browser::reveal(".figures");
        })
    });
    let actions = finding.actions.iter().map(|action| remedy(shown, action)).chain(show);
    vec![paragraph("", finding.text.clone()), div("actions", actions.collect())].into_any()
}

fn sample_of(action: &Action) -> Option<&String> {
    match action {
        Action::LeaveOut(sample) | Action::Relabel { sample, .. } => Some(sample),
        Action::AddCovariate(_) | Action::CenterSamples => None,
    }
}

/// A remedy is accepted for the study that the run was made on, which may not be the one in the form.
pub fn remedy(shown: Shown, action: &Action) -> AnyView {
    let workspace = shown.app.workspace;
    let study = shown.run().order.study;
    let action = StoredValue::new(action.clone());
    let accepted = move || workspace.read().study_with(study).is_some_and(|study| study.accepts(&action.read_value()));
    let toggle = move || _ = workspace.write().study_with_mut(study).map(|study| study.toggle(&action.read_value()));
    switch("remedy", changes::describe(&action.read_value()).into_any(), Signal::derive(accepted), toggle)
}
