//! The first part of the page: the user's files, the gene sets, and groups made without a sheet.

mod corrections;
mod file_card;
mod groups;
mod intake;
mod libraries;
mod welcome;

use leptos::prelude::*;
use setwise_model::questions::CHECK_SAMPLES;
use setwise_report::{Error, Result};

use crate::{
    results::first_look,
    state::{App, Step},
    widgets::{button, div, each, fold, keyed, main_button, paragraph, refusal, title, when},
};

pub use libraries::picker as library_picker;

/// Why an input cannot be used. The cause may have passed, as a failed download's does.
fn fault(app: App, error: &Error) -> AnyView {
    div("", vec![refusal(error), button("link", "Try again", move || app.retry())])
}

/// The sentence about an input, or its fault.
fn account(app: App, account: &Result<String>) -> AnyView {
    match account {
        Ok(sentence) => paragraph("account", format!("{sentence}.")),
        Err(error) => fault(app, error),
    }
}

pub fn view(app: App) -> AnyView {
    let is_empty = move || app.workspace.read().files.list.is_empty();
    keyed(move || is_empty().to_string(), move |_| if is_empty() { welcome::view(app) } else { loaded(app) })
}

fn loaded(app: App) -> AnyView {
    let has_matrix = move || app.survey.read().scale.is_some();
    let names = move || app.workspace.read().files.list.iter().map(|file| file.name.clone()).collect();
    let files = vec![
        each(names, move |name| file_card::view(app, name)),
        when(has_matrix, move || groups::view(app)),
        intake::drop_zone(app, "Drop more files here"),
        div("folds", vec![fold("Paste a gene list", move || intake::paste(app))]),
        first_look::view(app),
    ];
    let actions = vec![
        button("quiet", "Remove all", move || app.start_over()),
        when(
            move || has_matrix() && app.is_ready(),
            move || button("", "Check my samples", move || app.run_method(CHECK_SAMPLES)),
        ),
        main_button("Choose a question".into(), true.into(), move || app.go(Step::Question)),
    ];
    let heading = div("heading", vec![title("Your data"), div("actions", actions)]);
    div("part", vec![heading, div("columns data", vec![div("stack", files), libraries::view(app)])])
}
