//! The questions, each saying what it is missing.

use leptos::prelude::*;
use setwise_model::{Method, questions::Question};

use crate::{
    state::App,
    widgets::{Cached, div, dynamic, nothing, section, span, switch},
};

pub fn view(app: App) -> AnyView {
    let catalog = app.catalog.get().unwrap_or_default();
    let part = |questions: &[Question]| {
        let entries = questions.iter().map(|it| entry(app, it, catalog.methods_of(it).cloned().collect()));
        section("", questions[0].section.clone(), entries.collect())
    };
    div("questions", catalog.questions.chunk_by(|a, b| a.section == b.section).map(part).collect())
}

fn entry(app: App, question: &Question, methods: Vec<Method>) -> AnyView {
    let methods = StoredValue::new(methods);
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
