//! The few questions that suit the data, and the rest folded away, each saying what it is missing.

use leptos::prelude::*;
use setwise_model::{Catalog, questions::Question};

use crate::{
    state::App,
    widgets::{Cached, div, dynamic, fold, keyed, nothing, section, span, switch},
};

pub fn view(app: App) -> AnyView {
    // The list is made again only if the files suit other questions, so that none moves from under the pointer.
    let leading = Cached::new(move |before: Option<&String>| match app.catalog.get().filter(|_| app.is_ready()) {
        Some(catalog) => {
            let leads = |question: &&Question| app.planner.read().leads_with(&catalog, question);
            catalog.questions.iter().filter(leads).map(|question| &*question.text).collect()
        }
        None => before.cloned().unwrap_or_default(),
    });
    keyed(move || leading.get(), move |_| questions(app))
}

fn questions(app: App) -> AnyView {
    let catalog = app.catalog.get().unwrap_or_default();
    let mut leading = Vec::new();
    let mut others = Vec::new();
    for question in &catalog.questions {
        if app.planner.read().leads_with(&catalog, question) || question.methods.contains(&app.method.read().name) {
            leading.push(entry(app, &catalog, question));
        } else {
            others.push(question.clone());
        }
    }
    let more = fold("More questions", move || {
        let part = |questions: &[Question]| {
            section("", questions[0].section.clone(), questions.iter().map(|it| entry(app, &catalog, it)).collect())
        };
        div("stack", others.chunk_by(|a, b| a.section == b.section).map(part).collect())
    });
    div("questions", vec![div("", leading), div("folds", vec![more])])
}

fn entry(app: App, catalog: &Catalog, question: &Question) -> AnyView {
    let methods = StoredValue::new(catalog.methods_of(question).cloned().collect::<Vec<_>>());
    // The first of its methods that can run; failing that, the shortest account of what is missing.
    let best = Cached::new(move |_| {
        let (planner, methods) = (app.planner.read(), methods.read_value());
        let runnable = methods.iter().find(|method| planner.missing(method).is_none());
        let nearest = methods.iter().filter_map(|method| planner.missing(method)).min_by_key(String::len);
        (runnable.unwrap_or(&methods[0]).name.clone(), nearest.filter(|_| runnable.is_none()))
    });
    let is_chosen = Signal::derive(move || methods.read_value().iter().any(|it| it.name == app.method.read().name));
    let missing =
        dynamic(move || best.get().1.filter(|_| app.is_ready()).map_or_else(nothing, |text| span("missing", text)));
    switch("entry", vec![span("text", question.text.clone()), missing].into_any(), is_chosen, move || {
        app.choose_method(&best.get().0);
        crate::browser::reveal(".form");
    })
}
