//! The built-in libraries of gene sets.

use leptos::prelude::*;
use setwise_data::{Library, Setting};
use setwise_report::words::count;

use crate::{
    state::App,
    widgets::{Bound, Field, button, check, div, dynamic, fold, keyed, live, nothing, paragraph, section, when},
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

/// The first group of libraries is in view. The others are folded away, and say how many of theirs are in use.
pub fn picker(app: App) -> AnyView {
    let mut groups: Vec<&str> = Vec::new();
    for Library { group, .. } in Library::all() {
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    let mut parts = vec![species(app)];
    for (index, group) in groups.into_iter().enumerate() {
        let members = move || Library::all().filter(move |library| library.group == group);
        let list = move || div("libraries", members().map(|library| published(app, library)).collect());
        let summary = move || match members().filter(|library| is_used(app, library.name)).count() {
            0 => group.into(),
            used => format!("{group} ({used} in use)"),
        };
        parts.push(if index == 0 { list() } else { fold(live(summary), list) });
    }
    let by_location = move || {
        div(
            "libraries",
            BY_LOCATION.map(|(name, title, help)| choice(app, name, Field::new(title).help(help), "")).into(),
        )
    };
    parts.push(fold("Sets by place in the genome", by_location));
    div("stack", parts)
}

/// The choice of a species, with a button for the one that the identifiers suggest.
fn species(app: App) -> AnyView {
    let bound = Bound::new(
        move || app.workspace.read().study.species.clone(),
        move |name| app.workspace.write().study.species = name,
    );
    let options = Signal::derive(move || {
        let mut options = app.survey.read().organism.choices.clone();
        options.insert(0, (String::new(), "Human, mouse or rat".into()));
        // A recipe may give the Latin name.
        if options.iter().all(|option| option.0 != bound.get()) {
            options.push((bound.get(), bound.get()));
        }
        options
    });
    let suggested = move || app.survey.read().organism.suggested.clone().unwrap_or_default();
    let offer = keyed(suggested, move |name| match name {
        "" => nothing(),
        _ => button("primary", format!("Use {name} genes"), move || bound.set(suggested())),
    });
    let advice = live(move || app.survey.read().organism.advice.clone());
    div("species", vec![Field::new(Setting::Species.label()).help(advice).select(options, bound), offer])
}

fn published(app: App, Library { name, title, sets, version, date, licence, credit, .. }: Library) -> AnyView {
    choice(
        app,
        name,
        Field::new(title).help(format!("{} · {version} ({date}) · {licence}", count(sets, "set"))),
        credit,
    )
}

fn is_used(app: App, name: &str) -> bool {
    app.planner.read().offered.get("sets").is_some_and(|sets| sets.contains(&format!("builtin:{name}")))
}

fn choice(app: App, name: &'static str, field: Field, credit: &'static str) -> AnyView {
    let is_used = move || is_used(app, name);
    let tick = check(field, is_used, move |used| app.workspace.write().use_library(name, used));
    let account = move || match app.survey.read().set_file(&format!("builtin:{name}")) {
        // The button that chooses the species is the remedy, and the refusal would only hide it.
        Some(library) if library.account.is_err() && app.survey.read().organism.suggested.is_some() => {
            paragraph("", "No gene matches until you choose the species above.")
        }
        Some(library) => super::account(app, &library.account),
        None => nothing(),
    };
    div("", vec![tick, when(is_used, move || div("about", vec![dynamic(account), paragraph("credit", credit)]))])
}
