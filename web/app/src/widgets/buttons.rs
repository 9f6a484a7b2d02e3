//! Buttons, which are all one kind of view underneath.

use leptos::prelude::*;

use super::{Bound, Options, group, maybe};

/// What a button says of itself, apart from its content.
#[derive(Default)]
struct Marks {
    class: &'static str,
    /// For a screen reader and under the pointer, where the content is only a sign.
    name: Option<String>,
    pressed: Signal<Option<String>>,
    current: Signal<Option<String>>,
    disabled: Signal<Option<String>>,
}

impl Marks {
    fn button(self, content: AnyView, press: Box<dyn Fn()>) -> AnyView {
        view! {
            <button
                type="button"
                class=self.class
                aria-label=self.name.clone()
                title=self.name
                aria-pressed=self.pressed
                aria-current=self.current
                disabled=self.disabled
                on:click=move |_| press()
            >
                {content}
            </button>
        }
        .into_any()
    }
}

/// A button. `class` is empty, `primary`, `quiet` or `link`.
pub fn button(class: &'static str, label: impl Into<String>, press: impl Fn() + 'static) -> AnyView {
    tile(class, label.into().into_any(), Box::new(press))
}

/// A link to a method's page in the manual, which is beside the one that the foot of the page links.
pub fn manual_link(method: &str) -> AnyView {
    let index = document().get_element_by_id("manual").and_then(|link| link.get_attribute("href")).unwrap_or_default();
    let address = format!("{}for/{method}.html", index.trim_end_matches("index.html"));
    view! { <a class="manual" href=address target="_blank">"How it works"</a> }.into_any()
}

/// A button that holds more than a label.
pub fn tile(class: &'static str, content: AnyView, press: Box<dyn Fn()>) -> AnyView {
    Marks { class, ..Marks::default() }.button(content, press)
}

/// A button that shows a sign, and says its `name` to a screen reader and under the pointer.
pub fn sign_button(sign: &'static str, name: impl Into<String>, press: impl Fn() + 'static) -> AnyView {
    fn boxed(sign: &'static str, name: String, press: Box<dyn Fn()>) -> AnyView {
        Marks { class: "quiet sign", name: Some(name), ..Marks::default() }.button(sign.to_owned().into_any(), press)
    }
    boxed(sign, name.into(), Box::new(press))
}

/// A button that is on or off.
pub fn switch(class: &'static str, content: AnyView, on: Signal<bool>, press: impl Fn() + 'static) -> AnyView {
    fn boxed(class: &'static str, content: AnyView, on: Signal<bool>, press: Box<dyn Fn()>) -> AnyView {
        Marks { class, pressed: maybe(move || Some(on.get().to_string())), ..Marks::default() }.button(content, press)
    }
    boxed(class, content, on, Box::new(press))
}

/// A button that leads to one of the steps of the page.
pub fn step_button(content: AnyView, is_current: Signal<bool>, press: impl Fn() + 'static) -> AnyView {
    let current = maybe(move || is_current.get().then(|| "step".into()));
    Marks { current, ..Marks::default() }.button(content, Box::new(press))
}

/// The button that leads on, which waits while it cannot.
pub fn main_button(label: Signal<String>, enabled: Signal<bool>, press: impl Fn() + 'static) -> AnyView {
    fn boxed(label: Signal<String>, enabled: Signal<bool>, press: Box<dyn Fn()>) -> AnyView {
        let disabled = maybe(move || (!enabled.get()).then(String::new));
        Marks { class: "primary", disabled, ..Marks::default() }.button(label.into_any(), press)
    }
    boxed(label, enabled, Box::new(press))
}

/// A row of buttons of which one is on.
pub fn tabs(name: &str, options: Options, bound: Bound) -> AnyView {
    let tab = |(value, label): (String, String)| {
        let own = value.clone();
        switch("tab", label.into_any(), Signal::derive(move || bound.get() == own), move || bound.set(value.clone()))
    };
    group("tabs", name, options.into_iter().map(tab).collect())
}
