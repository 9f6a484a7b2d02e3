//! The built-in libraries of gene sets.

use leptos::prelude::*;
use setwise_data::Library;
use setwise_report::words::count;

use crate::{
    state::App,
    widgets::{Field, check, div, dynamic, fold, nothing, paragraph, section, when},
};

pub fn view(app: App) -> AnyView {
    section("card stack", "Gene sets", vec![picker(app)])
}

/// The sets that the engine builds from the chromosomal positions of the data's own genes.
const BY_LOCATION: [(&str, &str, &str); 3] = [
    ("chromosomes", "Chromosomes", "A set for each"),
    ("cytobands", "Chromosome bands", "Arms, bands and sub-bands"),
    ("cytoband-leaves", "Smallest chromosome bands", "They never overlap"),
];

pub fn picker(app: App) -> AnyView {
    let published = Library::all().map(|Library { name, title, sets, version, licence, credit }| {
        choice(app, name, Field::new(title).help(format!("{} · {version} · {licence}", count(sets, "set"))), credit)
    });
    let by_index = move || {
        div(
            "libraries",
            BY_LOCATION.map(|(name, title, help)| choice(app, name, Field::new(title).help(help), "")).into(),
        )
    };
    div("stack", vec![div("libraries", published.collect()), fold("Sets by place in the genome", by_index)])
}

fn choice(app: App, name: &'static str, field: Field, credit: &'static str) -> AnyView {
    let is_used =
        move || app.planner.read().offered.get("sets").is_some_and(|sets| sets.contains(&format!("builtin:{name}")));
    let tick = check(field, is_used, move |used| app.workspace.write().use_library(name, used));
    let account = move || match app.survey.read().set_file(&format!("builtin:{name}")) {
        Some(library) => super::account(app, &library.account),
        None => nothing(),
    };
    div("", vec![tick, when(is_used, move || div("about", vec![dynamic(account), paragraph("credit", credit)]))])
}
