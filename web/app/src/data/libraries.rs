//! The built-in libraries of gene sets.

use leptos::prelude::*;
use setwise_data::Library;
use setwise_report::words::count;

use crate::{
    state::App,
    widgets::{Field, check, div, dynamic, nothing, paragraph, section, when},
};

pub fn view(app: App) -> AnyView {
    let account = move || match app.survey.read().account("sets") {
        Some(Ok(sentence)) => paragraph("account", format!("{sentence}.")),
        Some(Err(error)) => super::fault(app, error),
        None => nothing(),
    };
    section("card stack", "Gene sets", vec![dynamic(account), picker(app)])
}

pub fn picker(app: App) -> AnyView {
    div("libraries", Library::all().map(|library| choice(app, library)).collect())
}

fn choice(app: App, library: Library) -> AnyView {
    let Library { name, title, sets, version, licence, credit } = library;
    let is_used =
        move || app.situation.read().offered.get("sets").is_some_and(|sets| sets.contains(&format!("builtin:{name}")));
    let field = Field::new(title).help(format!("{} · {version} · {licence}", count(sets, "set")));
    let tick = check(field, is_used, move |used| app.workspace.write().use_library(name, used));
    div("", vec![tick, when(is_used, move || paragraph("credit", credit))])
}
