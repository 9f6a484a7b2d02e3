//! Labelled controls. Every one of them reads and writes text.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use leptos::prelude::*;
use web_sys::HtmlSelectElement;

use super::{div, dynamic, live, nothing};

/// Values, each with its label.
pub type Options = Vec<(String, String)>;

/// Where a control's value comes from, and where a new one goes.
#[derive(Clone, Copy)]
pub struct Bound {
    value: Signal<String>,
    change: StoredValue<Arc<dyn Fn(String) + Send + Sync>>,
}

impl Bound {
    pub fn new(get: impl Fn() -> String + Send + Sync + 'static, set: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self { value: live(get), change: StoredValue::new(Arc::new(set)) }
    }

    /// A value of the view's own.
    pub fn own(initial: &str) -> Self {
        let value = RwSignal::new(initial.to_owned());
        Self::new(move || value.get(), move |text| value.set(text))
    }

    pub fn get(self) -> String {
        self.value.try_get().unwrap_or_default()
    }

    /// Changes the value, unless its view is gone: a browser reports a change in a control that is being removed.
    pub fn set(self, value: String) {
        self.change.try_get_value().inspect(|change| change(value));
    }
}

/// A label and a line of help, waiting for their control.
pub struct Field {
    id: String,
    label: String,
    help: Signal<String>,
    placeholder: String,
    suggestions: Option<Signal<Options>>,
    bounds: Option<[f64; 3]>,
}

fn fresh_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("field-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

fn menu(options: Signal<Options>, chosen: Signal<String>) -> AnyView {
    dynamic(move || {
        let chosen = chosen.try_get().unwrap_or_default();
        let option = |(value, label): (String, String)| {
            let selected = value == chosen;
            view! { <option value=value prop:selected=selected>{label}</option> }.into_any()
        };
        options.get().into_iter().map(option).collect::<Vec<_>>().into_any()
    })
}

impl Field {
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            id: fresh_id(),
            label: label.into(),
            help: String::new().into(),
            placeholder: String::new(),
            suggestions: None,
            bounds: None,
        }
    }

    pub fn help(self, help: impl Into<Signal<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn placeholder(self, placeholder: impl Into<String>) -> Self {
        Self { placeholder: placeholder.into(), ..self }
    }

    pub fn suggesting(self, suggestions: Signal<Options>) -> Self {
        Self { suggestions: Some(suggestions), ..self }
    }

    fn help_id(&self) -> String {
        format!("{}-help", self.id)
    }

    fn around(self, class: &'static str, control: AnyView) -> AnyView {
        let help_id = self.help_id();
        view! { <div class=class><label for=self.id>{self.label}</label>{control}<small id=help_id>{self.help}</small></div> }
            .into_any()
    }

    pub fn select(self, options: impl Into<Signal<Options>>, bound: Bound) -> AnyView {
        self.select_from(options.into(), bound)
    }

    fn select_from(self, options: Signal<Options>, bound: Bound) -> AnyView {
        let options = menu(options, bound.value);
        let change = move |event: web_sys::Event| {
            let select: HtmlSelectElement = event_target(&event);
            bound.set(select.value());
            // A menu of commands goes back to its prompt.
            if bound.get().is_empty() {
                select.set_value("");
            }
        };
        let control =
            view! { <select id=self.id.clone() aria-describedby=self.help_id() on:change=change>{options}</select> };
        self.around("field", control.into_any())
    }

    /// A line of text, which counts once it is entered.
    pub fn text(self, bound: Bound) -> AnyView {
        self.input("text", bound, false)
    }

    /// A line of text that counts at every key.
    pub fn search(self, bound: Bound) -> AnyView {
        self.input("search", bound, true)
    }

    /// A colour, as `#rrggbb`.
    pub fn colour(self, bound: Bound) -> AnyView {
        self.input("color", bound, false)
    }

    fn input(self, kind: &'static str, bound: Bound, at_every_key: bool) -> AnyView {
        let list_id = self.suggestions.map(|_| format!("{}-list", self.id));
        let list = self.suggestions.map_or_else(nothing, |suggestions| {
            view! { <datalist id=list_id.clone()>{menu(suggestions, String::new().into())}</datalist> }.into_any()
        });
        let [min, max, step] =
            self.bounds.map_or([None; 3], |bounds| bounds.map(Some)).map(|it| it.map(|it| it.to_string()));
        let control = view! {
            <input
                id=self.id.clone()
                type=kind
                autocomplete="off"
                spellcheck="false"
                list=list_id
                min=min
                max=max
                step=step
                placeholder=self.placeholder.clone()
                aria-describedby=self.help_id()
                prop:value=bound.value
                on:input=move |event| if at_every_key { bound.set(event_target_value(&event)) }
                on:change=move |event| if !at_every_key { bound.set(event_target_value(&event)) }
            />
            {list}
        };
        self.around("field", control.into_any())
    }

    /// A number within `[least, greatest, step]`.
    pub fn number(self, bounds: [f64; 3], bound: Bound) -> AnyView {
        Self { bounds: Some(bounds), ..self }.input("number", bound, false)
    }

    /// Several lines. A browser's spelling check may send text to its maker, so it is off.
    pub fn lines(self, bound: Bound) -> AnyView {
        let control = view! {
            <textarea
                id=self.id.clone()
                rows="4"
                spellcheck="false"
                placeholder=self.placeholder.clone()
                aria-describedby=self.help_id()
                on:input=move |event| bound.set(event_target_value(&event))
            />
        };
        self.around("field", control.into_any())
    }

    /// A box to tick, whose value is `true` or `false`.
    pub fn checkbox(self, bound: Bound) -> AnyView {
        let control = view! {
            <input
                id=self.id.clone()
                type="checkbox"
                aria-describedby=self.help_id()
                prop:checked=move || bound.get() == "true"
                on:change=move |event| bound.set(event_target_checked(&event).to_string())
            />
        };
        self.around("check", control.into_any())
    }

    /// Other controls under one label.
    pub fn several(self, class: &'static str, controls: Vec<AnyView>) -> AnyView {
        view! { <fieldset><legend>{self.label}</legend>{div(class, controls)}<small>{self.help}</small></fieldset> }
            .into_any()
    }
}

/// A checkbox for a truth value.
pub fn check(
    field: Field,
    get: impl Fn() -> bool + Send + Sync + 'static,
    set: impl Fn(bool) + Send + Sync + 'static,
) -> AnyView {
    field.checkbox(Bound::new(move || get().to_string(), move |text| set(text == "true")))
}
