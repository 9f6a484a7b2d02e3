//! The third part of the page: the list of runs, and the one on show.

mod account;
mod canvas;
mod chosen_set;
mod controls;
mod figures;
mod findings;
pub mod first_look;
mod grid;
mod group_styles;
mod save_figure;
mod tables;

use std::sync::Arc;

use leptos::prelude::*;
use setwise_model::{Catalog, rows};
use setwise_report::{Level, Settings};

use crate::{
    state::{App, Run, Step},
    widgets::{
        Bound, Field, Options, button, div, each, effect, group, keyed, live, manual_link, notes, nothing, paragraph,
        sign_button, span, switch, title, when,
    },
};

/// A run on show, as a handle that views can copy.
#[derive(Clone, Copy)]
struct Shown {
    app: App,
    run: StoredValue<Arc<Run>>,
    /// The chosen set, gene and sample, which its tables and figures share.
    selected: RwSignal<Settings>,
    /// The name of the figure on show.
    figure: RwSignal<String>,
}

impl Shown {
    /// Takes up the run's own choices, and gives it each new one.
    fn new(app: App, run: Arc<Run>) -> Self {
        let selected = RwSignal::new(run.view().selected.clone());
        let figure = RwSignal::new(run.view().figure.clone());
        let shown = Self { app, run: StoredValue::new(Arc::clone(&run)), selected, figure };
        effect(move || {
            run.view().selected = selected.get();
            run.view().figure = figure.get();
        });
        shown
    }

    fn run(self) -> Arc<Run> {
        self.run.get_value()
    }

    fn catalog(self) -> Arc<Catalog> {
        self.app.catalog.get().unwrap_or_default()
    }

    /// Chooses a set, gene or sample.
    fn select(self, setting: &str, name: &str) {
        self.selected.write().insert(setting.into(), name.into());
    }
}

pub fn view(app: App) -> AnyView {
    let numbers = move || app.runs.read().iter().rev().map(|run| run.number.to_string()).collect();
    let list = move || {
        group("runs", "Runs", vec![each(numbers, move |number| listed(app, number.parse().unwrap_or_default()))])
    };
    // While a run is under way the last result is dimmed, so that it is not taken for the new one.
    let class = move || if app.running.read().is_some() { "stale" } else { "" };
    let key = move || app.runs.read().on_show().map_or_else(|| class().into(), |run| run.number.to_string());
    let body = keyed(key, move |_| app.runs.read().on_show().map_or_else(|| empty(app), |run| result(app, run)));
    div(
        "part wide",
        vec![
            when(move || !app.runs.read().is_empty(), list),
            view! { <div class=live(move || class().into())>{body}</div> }.into_any(),
        ],
    )
}

fn empty(app: App) -> AnyView {
    if app.running.read().is_some() {
        return div("empty", vec![title("Working on it"), paragraph("", "The analysis is running on this computer.")]);
    }
    let has_files = !app.workspace.read().files.list.is_empty();
    let (label, step) = if has_files { ("Choose a question", Step::Question) } else { ("Add your data", Step::Data) };
    let about = paragraph("", "Each analysis that you run is kept here, with its tables and figures.");
    div("empty", vec![title("No results yet"), about, button("primary", label, move || app.go(step))])
}

fn listed(app: App, number: usize) -> AnyView {
    let label = app.runs.read().get(number).map(|run| run.order.label.clone()).unwrap_or_default();
    let is_shown = Signal::derive(move || app.runs.read().on_show().is_some_and(|run| run.number == number));
    let content = vec![span("number", number.to_string()), span("", label)].into_any();
    switch("chip", content, is_shown, move || app.runs.write().shown = number)
}

fn result(app: App, run: Arc<Run>) -> AnyView {
    let shown = Shown::new(app, Arc::clone(&run));
    let report = &run.report;
    let heading = div("heading", vec![title(&run.order.label), actions(shown)]);
    let changed = app.runs.read().changed(&run).map_or_else(nothing, |text| paragraph("changed", text));
    let finding = vec![paragraph("summary", report.summary.clone()), changed, notes(&report.notes, Level::Warning)];
    let left = div("stack", vec![tables::view(shown), chosen_set::view(shown)]);
    let explore = div("columns explore", vec![left, figures::view(shown)]);
    div("stack result", vec![heading, div("finding", finding), findings::view(shown), explore, account::view(shown)])
}

fn actions(shown: Shown) -> AnyView {
    let (app, number) = (shown.app, shown.run().number);
    let kind = |run: &Run| rows::tested(&run.report).filter(|_| !run.is_side_by_side());
    let others = Signal::derive(move || {
        let (own, runs) = (kind(&shown.run()), app.runs.read());
        let alike = runs.iter().filter(|run| run.number != number && own.is_some() && kind(run) == own);
        let named = alike.map(|run| (run.number.to_string(), format!("{}. {}", run.number, run.order.label)));
        [(String::new(), "Compare with…".into())].into_iter().chain(named).collect::<Options>()
    });
    let compare = Bound::new(String::new, move |other| app.compare([other.parse().unwrap_or_default(), number]));
    let send = move || _ = app.send.get().inspect(|send| send.run(shown.run()));
    let actions = vec![
        if shown.run().is_side_by_side() { nothing() } else { manual_link(shown.run().method()) },
        when(move || others.read().len() > 1, move || Field::new("Compare with another run").select(others, compare)),
        button("", "Save report", move || app.save_report(shown.run())),
        when(move || app.send.read().is_some(), move || button("primary", "Send to this page", send)),
        sign_button("×", "Remove this run", move || app.remove_run(number)),
    ];
    div("actions", actions)
}
