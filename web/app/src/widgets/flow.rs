//! Views that come and go, and the work behind them.

use std::{pin::Pin, sync::Arc};

use leptos::prelude::*;

type Shared<T> = Arc<dyn Fn() -> T + Send + Sync>;
type Maker = Arc<dyn Fn(&str) -> AnyView + Send + Sync>;

/// Text that follows the state.
pub fn live(text: impl Fn() -> String + Send + Sync + 'static) -> Signal<String> {
    fn boxed(text: Shared<String>) -> Signal<String> {
        Signal::derive(move || text())
    }
    boxed(Arc::new(text))
}

/// The value of an attribute that comes and goes with the state.
pub fn maybe(text: impl Fn() -> Option<String> + Send + Sync + 'static) -> Signal<Option<String>> {
    fn boxed(text: Shared<Option<String>>) -> Signal<Option<String>> {
        Signal::derive(move || text())
    }
    boxed(Arc::new(text))
}

/// A view that is patched whenever something that it read changes. For views that keep no state of their own.
pub fn dynamic(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn boxed(view: Shared<AnyView>) -> AnyView {
        (move || view()).into_any()
    }
    boxed(Arc::new(view))
}

/// A view for each of some distinct keys. It is made once, and keeps its state and focus while its key lasts.
pub fn each(
    keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    view: impl Fn(&str) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    each_of(Arc::new(keys), Arc::new(view))
}

fn each_of(keys: Shared<Vec<String>>, view: Maker) -> AnyView {
    view! { <For each=move || keys() key=String::clone children=move |key| untrack(|| view(&key)) /> }.into_any()
}

/// A view that is made afresh when its key changes.
pub fn keyed(
    key: impl Fn() -> String + Send + Sync + 'static,
    view: impl Fn(&str) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn boxed(key: Shared<String>, view: Maker) -> AnyView {
        each_of(Arc::new(move || vec![key()]), view)
    }
    boxed(Arc::new(key), Arc::new(view))
}

/// A view that lasts while a condition holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn boxed(condition: Shared<bool>, view: Shared<AnyView>) -> AnyView {
        each(move || if condition() { vec![String::new()] } else { Vec::new() }, move |_| view())
    }
    boxed(Arc::new(condition), Arc::new(view))
}

/// Does something now, and again whenever what it read changes, for as long as the current view lasts.
pub fn effect(act: impl FnMut() + 'static) {
    fn boxed(act: Box<dyn FnMut()>) {
        Effect::new(act);
    }
    boxed(Box::new(act));
}

/// Starts some work, and does not wait for it.
pub fn spawn(work: impl Future<Output = ()> + 'static) {
    fn boxed(work: Pin<Box<dyn Future<Output = ()>>>) {
        leptos::task::spawn_local(work);
    }
    boxed(Box::pin(work));
}
