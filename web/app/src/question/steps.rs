//! The steps that prepare the matrix.

use leptos::prelude::*;
use serde_json::{Value, json};
use setwise_model::form::{self, Kind, show};

use super::options::{self, Slot};
use crate::{
    state::App,
    widgets::{Bound, Field, Options, button, div, each, fold, group, live, paragraph, sign_button, span, when},
};

pub fn view(app: App) -> AnyView {
    let method = StoredValue::new(app.method.get());
    let steps = move || app.planner.read().steps(&method.read_value());
    let is_own = move || app.workspace.read().study.prepare.contains_key(&method.read_value().name);
    let slot = Slot::new(
        move || Some(steps().into()),
        move |steps| {
            let (prepare, name) = (&mut app.workspace.write().study.prepare, method.get_value().name);
            match steps {
                Some(steps) => prepare.insert(name, steps),
                None => prepare.remove(&name),
            };
        },
    );
    let summary = live(move || {
        let names: Vec<String> = steps().iter().map(form::step_name).collect();
        format!("Preparation: {}", if names.is_empty() { "automatic".into() } else { names.join(", then ") })
    });
    fold(summary, move || {
        let field = form::Field::new("prepare", app.catalog.get().unwrap_or_default().field("prepare"));
        let kinds = if let Kind::Steps(kinds) = field.kind { kinds } else { Vec::new() };
        let reset =
            move || div("row", vec![button("link", "Back to the steps that suit this method", move || slot.set(None))]);
        div("stack", vec![editor(kinds, slot), when(is_own, reset)])
    })
}

/// An editor of the list of steps in `slot`.
pub fn editor(kinds: Vec<form::Field>, slot: Slot) -> AnyView {
    let named = kinds.iter().map(|kind| (kind.name.clone(), form::label(&kind.name)));
    let offered: Options = [(String::new(), "Choose…".into())].into_iter().chain(named).collect();
    let add = Bound::new(String::new, move |name| edit(slot, |steps| steps.push(json!({ "step": name }))));
    let keys = move || {
        items(slot).iter().enumerate().map(|(index, step)| format!("{index} {}", show(&step["step"]))).collect()
    };
    let step = move |key: &str| {
        let (index, name) = key.split_once(' ').unwrap_or_default();
        card(name, kinds.iter().find(|kind| kind.name == name), slot, index.parse().unwrap_or_default())
    };
    div(
        "stack",
        vec![
            each(keys, step),
            Field::new("Add a step")
                .help("Steps run in order. Any that the method still needs, such as taking logs, follow by themselves.")
                .select(offered, add),
        ],
    )
}

fn items(slot: Slot) -> Vec<Value> {
    slot.get().and_then(|steps| steps.as_array().cloned()).unwrap_or_default()
}

fn edit(slot: Slot, change: impl FnOnce(&mut Vec<Value>)) {
    let mut steps = items(slot);
    change(&mut steps);
    slot.set(Some(steps.into()));
}

fn card(name: &str, kind: Option<&form::Field>, list: Slot, index: usize) -> AnyView {
    let replace = move |step: Option<Value>| {
        edit(list, |steps| steps.get_mut(index).into_iter().zip(step).for_each(|(old, new)| *old = new));
    };
    let slot = Slot::new(move || items(list).get(index).cloned(), replace);
    let earlier =
        move || sign_button("↑", "Move this step earlier", move || edit(list, |steps| steps.swap(index - 1, index)));
    let remove = sign_button("×", "Remove this step", move || edit(list, |steps| drop(steps.remove(index))));
    let mut parts = vec![div("head", vec![span("name", form::label(name)), when(move || index > 0, earlier), remove])];
    if let Some(form::Field { help, kind: Kind::Group(fields), .. }) = kind {
        parts.extend([paragraph("soft", help.clone()), options::fields(fields, slot)]);
    }
    group("step", &form::label(name), parts)
}
