//! The pieces that views are made of.
//!
//! Each takes closures but boxes them at once, so that its body is compiled only once: the page must stay small.

mod buttons;
mod cached;
mod field;
mod flow;
mod latest;

pub use buttons::{button, main_button, manual_link, sign_button, step_button, switch, tabs, tile};
pub use cached::Cached;
pub use field::{Bound, Field, Options, check};
pub use flow::{dynamic, each, effect, keyed, live, maybe, spawn, when};
pub use latest::Latest;
use leptos::prelude::*;
pub use setwise_model::form::plain;
use setwise_report::{Error, Level, Note};

/// Controls that belong together under a name that is only spoken.
pub fn group(class: &'static str, name: &str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class role="group" aria-label=name.to_owned()>{children}</div> }.into_any()
}

pub fn div(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <span class=class>{text.into()}</span> }.into_any()
}

pub fn paragraph(class: &'static str, text: impl Into<Signal<String>>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

pub fn list(class: &'static str, items: Vec<AnyView>) -> AnyView {
    view! { <ul class=class>{items.into_iter().map(|item| view! { <li>{item}</li> }.into_any()).collect::<Vec<_>>()}</ul> }
        .into_any()
}

/// The heading of a part of the page. It takes the focus, so that a keyboard carries on from there.
pub fn title(text: impl Into<String>) -> AnyView {
    view! { <h1 tabindex="-1">{text.into()}</h1> }.into_any()
}

/// A section under its heading.
pub fn section(class: &'static str, heading: impl Into<Signal<String>>, children: Vec<AnyView>) -> AnyView {
    view! { <section class=class><h2>{heading.into()}</h2>{children}</section> }.into_any()
}

/// Something folded away, which is made when it is first opened.
pub fn fold(summary: impl Into<Signal<String>>, content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn boxed(summary: Signal<String>, opened: RwSignal<bool>, content: AnyView) -> AnyView {
        view! { <details on:toggle=move |_| opened.set(true)><summary>{summary}</summary>{content}</details> }
            .into_any()
    }
    let opened = RwSignal::new(false);
    boxed(summary.into(), opened, when(move || opened.get(), content))
}

/// A refusal: where, why, and what to do.
pub fn refusal(error: &Error) -> AnyView {
    div(
        "refusal",
        vec![paragraph("cause", format!("{}{}", error.location, error.cause)), paragraph("", error.remedy.clone())],
    )
}

/// The notes of one level.
pub fn notes(notes: &[Note], level: Level) -> AnyView {
    let texts = notes.iter().filter(|note| note.level == level).map(|note| note.text.clone().into_any());
    list(if level == Level::Warning { "warnings" } else { "notes" }, texts.collect())
}

/// Nothing.
pub fn nothing() -> AnyView {
    ().into_any()
}
