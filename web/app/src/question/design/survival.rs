//! The design of a survival analysis: the outcome, and what to adjust for.

use leptos::prelude::*;
use serde_json::Value;
use setwise_data::OutcomeSpec;
use setwise_model::form::show;

use super::{Form, own_sheet};
use crate::{
    state::App,
    widgets::{Bound, Cached, Field, Options, div, plain},
};

pub fn view(app: App) -> AnyView {
    let design = Cached::new(move |_| app.planner.read().survival.clone());
    let form = Form { app, sheet: own_sheet(app), design, variable: Cached::new(|_| None), option: None };
    let outcome = move || design.get().outcome.unwrap_or_default();
    let set = move |outcome: OutcomeSpec| {
        form.edit(|design| {
            design.covariates.retain(|name| *name != outcome.time && *name != outcome.event);
            design.outcome = Some(outcome);
        });
    };
    let after =
        |first: &str, names: Vec<String>| -> Options { [vec![(String::new(), first.into())], plain(names)].concat() };
    let columns = Signal::derive(move || after("Choose a column", form.columns()));

    let set_time = move |time: String| {
        let with_its_event = app.planner.read().survival_of(&time).and_then(|design| design.outcome);
        set(with_its_event.unwrap_or(OutcomeSpec { time, ..outcome() }));
    };
    let set_event = move |event| set(OutcomeSpec { event, event_value: Value::Null, ..outcome() });
    // A recipe may name several values, which then stand together as one choice.
    let value = move || show(&outcome().event_value);
    let values = Signal::derive(move || {
        let mut levels = form.levels_of(&outcome().event);
        levels.extend(Some(value()).filter(|value| !value.is_empty() && !levels.contains(value)));
        after("Read from the usual codes", levels)
    });
    let set_value = move |value: String| {
        set(OutcomeSpec { event_value: if value.is_empty() { Value::Null } else { value.into() }, ..outcome() });
    };
    let fields = vec![
        Field::new("Follow-up time")
            .help("To the event, or to the last contact.")
            .select(columns, Bound::new(move || outcome().time, set_time)),
        Field::new("Event")
            .help("Such as death or relapse.")
            .select(columns, Bound::new(move || outcome().event, set_event)),
        Field::new("Value for an event")
            .help("Other values are censored.")
            .select(values, Bound::new(value, set_value)),
    ];
    div(
        "design stack",
        vec![div("row top", fields), div("row top", vec![form.pair(), form.covariates()]), form.further()],
    )
}
