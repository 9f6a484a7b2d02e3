//! Views that come and go.

use std::sync::Arc;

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
    fn boxed(keys: Shared<Vec<String>>, view: Maker) -> AnyView {
        view! { <For each=move || keys() key=String::clone children=move |key| untrack(|| view(&key)) /> }.into_any()
    }
    boxed(Arc::new(keys), Arc::new(view))
}

/// A view that is made afresh when its key changes.
pub fn keyed(
    key: impl Fn() -> String + Send + Sync + 'static,
    view: impl Fn(&str) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    each(move || vec![key()], view)
}

/// A view that lasts while a condition holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    each(move || if condition() { vec![String::new()] } else { Vec::new() }, move |_| view())
}
