//! The ways in: choosing files, and pasting a list. A drop anywhere on the window is taken by the shell.

use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::{
    browser::named_files,
    state::App,
    widgets::{Bound, Field, button, div, span, when},
};

const KINDS: &str = "Counts or expression, a sample sheet, gene sets, a ranking or a saved project. Text, Excel, GCT, \
                     10x and more.";

pub fn drop_zone(app: App, invitation: &'static str) -> AnyView {
    let chosen = move |event: web_sys::Event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().inspect(|files| app.add_files(named_files(files)));
        // Otherwise choosing the same file again, once it has been mended, would do nothing.
        input.set_value("");
    };
    view! {
        <label class="drop-zone">
            {vec![span("invitation", invitation), span("kinds", KINDS), span("button", "Choose files")]}
            <input type="file" multiple class="unseen" on:change=chosen />
        </label>
    }
    .into_any()
}

pub fn paste(app: App) -> AnyView {
    let text = Bound::own("");
    let field = Field::new("Paste a gene list").placeholder("TP53\nCDKN1A\nMDM2\n…").lines(text);
    let take = move |label, input| button("", label, move || app.add_gene_list(text.get(), input));
    let has_list = move || app.planner.read().offered.contains_key("genes");
    let background = when(has_list, move || take("Use as background", "universe"));
    div("paste", vec![field, take("Use this list", "genes"), background])
}
