//! Findings that ask for a decision, each with its figure and its remedies.

use leptos::prelude::*;
use setwise_model::changes;
use setwise_report::{Action, Finding, words::count};

use super::Shown;
use crate::{
    browser,
    state::{App, Run},
    widgets::{button, div, list, live, nothing, paragraph, section, switch, when},
};

/// The findings of this run. The first run of a group also shows those of the checks that were made with it.
pub fn view(shown: Shown) -> AnyView {
    let (app, own) = (shown.app, shown.run());
    let runs = app.runs.get();
    let together =
        runs.iter().filter(|run| run.number == own.number || (run.batch == own.number && run.method() != own.method()));
    let mut items = Vec::new();
    for run in together {
        items.extend(run.report.findings.iter().map(|finding| item(app, run, finding)));
        if run.report.findings.is_empty() && run.number != own.number {
            let figure = run.report.figures.first().map(|figure| figure.name.clone());
            items.push(item(app, run, &Finding { text: run.report.summary.clone(), figure, actions: Vec::new() }));
        }
    }
    if items.is_empty() {
        return nothing();
    }
    let (accepted, lead) = (app.workspace.read().remedies.clone(), app.run(own.batch).unwrap_or(own));
    let again = when(
        move || app.workspace.read().remedies != accepted,
        move || {
            let method = lead.method().to_owned();
            let changes = move || count(app.workspace.read().remedies.len(), "change");
            let text = live(move || format!("The recipe now holds {}. Your files stay as they are.", changes()));
            div("again", vec![paragraph("", text), button("primary", "Run again", move || app.run_method(&method))])
        },
    );
    section("card stack", "Worth a look", vec![list("findings", items), again])
}

fn item(app: App, run: &Run, finding: &Finding) -> AnyView {
    let (number, named) = (run.number, finding.actions.iter().find_map(sample_of).cloned());
    let show = finding.figure.clone().map(|figure| {
        button("link", "Show figure", move || {
            named.as_ref().inspect(|sample| app.select("sample", sample));
            app.figure.set(figure.clone());
            app.shown.set(number);
            browser::reveal(".figures");
        })
    });
    let actions = finding.actions.iter().map(|action| remedy(app, action)).chain(show);
    vec![paragraph("", finding.text.clone()), div("actions", actions.collect())].into_any()
}

fn sample_of(action: &Action) -> Option<&String> {
    match action {
        Action::LeaveOut(sample) | Action::Relabel { sample, .. } => Some(sample),
        Action::AddCovariate(_) | Action::CenterSamples => None,
    }
}

fn remedy(app: App, action: &Action) -> AnyView {
    let (shown, toggled) = (action.clone(), action.clone());
    let accepted = Signal::derive(move || app.workspace.read().remedies.contains(&shown));
    switch("remedy", changes::describe(action).into_any(), accepted, move || app.workspace.write().toggle(&toggled))
}
