//! What a host page can do to the page, and what the user can send it. `web/js/runtime/host-page.js` is the other half.

use std::sync::Arc;

use js_sys::Function;
use leptos::prelude::*;
use serde_json::json;
use setwise_figures::Theme;
use setwise_report::{Table, words::count};
use wasm_bindgen::prelude::*;

use crate::{
    browser::named_files,
    state::{App, Run},
};

#[wasm_bindgen(js_namespace = setwiseHost)]
extern "C" {
    #[wasm_bindgen(js_name = connectToHost)]
    fn connect_to_host(page: Page);
}

/// Takes what the page's address and its host, if it has one, have to give.
pub fn start(app: App) {
    connect_to_host(Page { app, send: StoredValue::new_local(None) });
}

/// The ways in. None of them returns anything.
#[wasm_bindgen]
pub struct Page {
    app: App,
    send: StoredValue<Option<Function>, LocalStorage>,
}

#[wasm_bindgen]
impl Page {
    /// Fills in the forms.
    #[wasm_bindgen(js_name = applyRecipe)]
    pub fn apply_recipe(&self, recipe: &str) {
        self.app.fill_in(&|workspace| workspace.adopt_preset(recipe));
    }

    /// Adds an array of `File`s.
    #[wasm_bindgen(js_name = addFiles)]
    pub fn add_files(&self, files: &JsValue) {
        self.app.add_given_files(named_files(files));
    }

    /// Anything but "light" and "dark" follows the system.
    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(&self, theme: &str) {
        self.app.set_theme(match theme {
            "light" => Some(Theme::Light),
            "dark" => Some(Theme::Dark),
            _ => None,
        });
    }

    /// Gives each result a button that calls `send` with an [`Offer`], or takes the buttons away.
    #[wasm_bindgen(js_name = offerSending)]
    pub fn offer_sending(&self, send: Option<Function>) {
        let (is_offered, slot) = (send.is_some(), self.send);
        slot.set_value(send);
        let pressed = move |run| drop(slot.get_value().map(|send| send.call1(&JsValue::NULL, &Offer(run).into())));
        self.app.send.set(is_offered.then(|| Callback::new(pressed)));
    }

    /// Tells the user something.
    pub fn remark(&self, text: &str) {
        self.app.remark(text);
    }
}

/// A run that the user is thinking of sending.
#[wasm_bindgen]
pub struct Offer(Arc<Run>);

#[wasm_bindgen]
impl Offer {
    /// All but the tables' contents, as JSON.
    pub fn describe(&self) -> String {
        let report = &self.0.report;
        let label = |table: &Table| format!("{} ({})", table.title, count(table.rows(), "row"));
        let tables = report.tables.iter().map(|table| json!({ "name": table.name, "label": label(table) }));
        let description = json!({
            "summary": report.summary,
            "notes": report.notes.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "methods": report.methods,
            "citations": report.citations,
            "recipe": self.0.completed,
            "tables": tables.collect::<Vec<_>>(),
        });
        description.to_string()
    }

    /// The table at this index.
    #[wasm_bindgen(js_name = toTsv)]
    pub fn to_tsv(&self, index: usize) -> String {
        self.0.report.tables.get(index).map(Table::to_tsv).unwrap_or_default()
    }
}
