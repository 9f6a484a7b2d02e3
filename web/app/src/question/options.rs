//! Controls for the fields of a schema.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::{Value, json};
use setwise_model::form::{self, Kind, show};

use super::steps;
use crate::widgets::{Bound, Field, Options, check, div, live};

/// A path in a recipe. `None` is a value that has not been given.
#[derive(Clone, Copy)]
pub struct Slot {
    get: StoredValue<Arc<dyn Fn() -> Option<Value> + Send + Sync>>,
    set: StoredValue<Arc<dyn Fn(Option<Value>) + Send + Sync>>,
}

impl Slot {
    pub fn new(
        get: impl Fn() -> Option<Value> + Send + Sync + 'static,
        set: impl Fn(Option<Value>) + Send + Sync + 'static,
    ) -> Self {
        Self { get: StoredValue::new(Arc::new(get)), set: StoredValue::new(Arc::new(set)) }
    }

    pub fn get(self) -> Option<Value> {
        self.get.try_get_value()?()
    }

    pub fn set(self, value: Option<Value>) {
        self.set.try_get_value().inspect(|set| set(value));
    }

    /// One field of the object here.
    pub fn field(self, name: &str) -> Self {
        let (read, written) = (name.to_owned(), name.to_owned());
        let set = move |value| {
            let mut object = self.get().and_then(|object| object.as_object().cloned()).unwrap_or_default();
            match value {
                Some(value) => object.insert(written.clone(), value),
                None => object.shift_remove(&written),
            };
            self.set((!object.is_empty()).then_some(object.into()));
        };
        Self::new(move || self.get()?.get(&read).cloned(), set)
    }
}

/// Controls for the fields of the object in `slot`.
pub fn fields(fields: &[form::Field], slot: Slot) -> AnyView {
    div("options", fields.iter().map(|field| control(field, slot.field(&field.name))).collect())
}

fn control(field: &form::Field, slot: Slot) -> AnyView {
    let default = StoredValue::new(field.default.clone());
    let value = move || slot.get().unwrap_or_else(|| default.get_value());
    let set = move |value: Value| slot.set((value != default.get_value()).then_some(value));
    let labelled = Field::new(form::label(&field.name)).help(field.help.clone());
    match field.kind.clone() {
        Kind::Toggle => check(labelled, move || value() == true, move |on| set(on.into())),
        Kind::Typed(syntax) => labelled.text(Bound::new(move || show(&value()), move |text| set(syntax.read(&text)))),
        Kind::Choice(choices) => {
            let label = |value: &Value| if value.is_null() { "(not set)".into() } else { show(value) };
            let options: Options = choices.iter().map(|choice| (show(&choice.0), label(&choice.0))).collect();
            let (choices, help) = (StoredValue::new(choices), field.help.clone());
            let find = move |text: String| {
                choices.read_value().iter().find(|it| show(&it.0) == text).cloned().unwrap_or_default()
            };
            let help = live(move || {
                let own = find(show(&value())).1;
                if own.is_empty() { help.clone() } else { format!("{help} “{}”: {own}", show(&value())) }
            });
            labelled.help(help).select(options, Bound::new(move || show(&value()), move |text| set(find(text).0)))
        }
        Kind::Flags(words) => {
            let flag = |word: &String| {
                let word = StoredValue::new(json!(word));
                let chosen = move || value().as_array().cloned().unwrap_or_default();
                check(
                    Field::new(show(&word.read_value())),
                    move || chosen().contains(&word.read_value()),
                    move |on| {
                        let others = chosen().into_iter().filter(|other| *other != word.get_value());
                        set(others.chain(on.then(|| word.get_value())).collect());
                    },
                )
            };
            labelled.several("ticks", words.iter().map(flag).collect())
        }
        Kind::Group(inner) => labelled.several("nested", vec![fields(&inner, slot)]),
        Kind::Steps(kinds) => labelled.several("nested", vec![steps::editor(kinds, slot)]),
    }
}
