//! The controls that a figure offers.

use leptos::prelude::*;
use setwise_report::{
    Control, ControlKind,
    set_name::{readable, readable_together},
};

use super::figures::Plate;
use crate::widgets::{Bound, Cached, Field, Options, div, each, effect, nothing, plain, sign_button, span};

/// A longer list of choices is searched by typing.
const LONGEST_MENU: usize = 300;
const SUGGESTIONS: usize = 30;

pub fn view(plate: Plate) -> AnyView {
    let key = |control: &Control| match &control.kind {
        ControlKind::Number { min, max, .. } => format!("{}\n{min} {max}", control.name),
        _ => format!("{}\n", control.name),
    };
    let keys =
        move || plate.picture.get().map_or_else(Vec::new, |picture| picture.drawing.controls.iter().map(key).collect());
    div("row controls", vec![each(keys, move |key| control(plate, key.lines().next().unwrap_or_default()))])
}

fn control(plate: Plate, name: &str) -> AnyView {
    let name = StoredValue::new(name.to_owned());
    let control = Cached::new(move |_| {
        plate.picture.get()?.drawing.controls.iter().find(|it| it.name == *name.read_value()).cloned()
    });
    let value = move || Option::as_ref(&control.read()).map(|control| control.value.clone()).unwrap_or_default();
    let bound = Bound::new(value, move |value| plate.set(&name.get_value(), &value));
    let choices = Cached::new(move |_| match Option::as_ref(&control.read()).map(|control| &control.kind) {
        Some(ControlKind::Choice(choices) | ControlKind::Choices(choices)) => choices.clone(),
        _ => Vec::new(),
    });
    let Some(Control { label, kind, .. }) = control.get() else { return nothing() };
    match kind {
        ControlKind::Toggle => Field::new(label).checkbox(bound),
        ControlKind::Text => Field::new(label).text(bound),
        ControlKind::Number { min, max, step } => Field::new(label).number([min, max, step], bound),
        ControlKind::Choice(_) => chooser(Field::new(label), choices, bound),
        ControlKind::Choices(_) => several(&label, choices, bound),
        // These are in the editor.
        ControlKind::Colour(_) | ControlKind::Order(_) => nothing(),
    }
}

/// One of `choices`. While the value is empty, it offers to add one.
fn chooser(field: Field, choices: Cached<Vec<String>>, bound: Bound) -> AnyView {
    if choices.read().len() <= LONGEST_MENU {
        let prompt = move || bound.get().is_empty().then(|| (String::new(), "Add…".into()));
        let named = move || choices.get().into_iter().zip(readable_together(&choices.read()));
        return field.select(Signal::derive(move || prompt().into_iter().chain(named()).collect::<Options>()), bound);
    }
    let typed = RwSignal::new(String::new());
    effect(move || typed.set(bound.get()));
    let suggestions = Signal::derive(move || {
        let wanted = typed.read().to_ascii_lowercase().replace(' ', "_");
        plain(choices.read().iter().filter(|it| it.to_ascii_lowercase().contains(&wanted)).take(SUGGESTIONS))
    });
    let type_in = move |text: String| {
        let known = choices.read().iter().find(|choice| choice.eq_ignore_ascii_case(&text)).cloned();
        typed.set(text);
        known.into_iter().for_each(|choice| bound.set(choice));
    };
    field.placeholder("Type a name").suggesting(suggestions).search(Bound::new(move || typed.get(), type_in))
}

/// Any number of `choices`, which a control holds one a line.
fn several(label: &str, choices: Cached<Vec<String>>, bound: Bound) -> AnyView {
    let without =
        move |name: &str| bound.get().lines().filter(|other| *other != name).map(String::from).collect::<Vec<_>>();
    let add = Bound::new(String::new, move |name| bound.set([without(&name), vec![name]].concat().join("\n")));
    let chip = move |name: &str| {
        let own = name.to_owned();
        div(
            "chip",
            vec![
                span("", readable(name)),
                sign_button("×", format!("Remove {name}"), move || bound.set(without(&own).join("\n"))),
            ],
        )
    };
    let chosen = move || {
        let names = without("");
        names
            .iter()
            .enumerate()
            .filter(|(index, name)| !names[..*index].contains(name))
            .map(|it| it.1.clone())
            .collect()
    };
    div("row several", vec![chooser(Field::new(label), choices, add), each(chosen, chip)])
}
