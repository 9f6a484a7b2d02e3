//! What the page asks of the browser, through `web/js/runtime/page.js`.

use js_sys::Array;
use leptos::prelude::*;
use setwise_report::{Error, Result};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DataTransfer, Element, File, HtmlCanvasElement, ImageBitmap, ResizeObserver};

use crate::widgets::effect;

#[wasm_bindgen(js_namespace = setwisePage)]
extern "C" {
    #[wasm_bindgen(js_name = save)]
    fn save_parts(name: &str, parts: &Array);
    pub fn copy(text: &str) -> js_sys::Promise;
    #[wasm_bindgen(js_name = textFile)]
    pub fn text_file(name: &str, text: &str) -> File;
    #[wasm_bindgen(js_name = reportCrash)]
    pub fn report_crash(message: &str);
    /// Scrolls to the first element that matches, if its top is out of sight.
    pub fn reveal(selector: &str);
    pub fn show(canvas: &HtmlCanvasElement, image: &ImageBitmap);
    pub fn png(image: &ImageBitmap, resolution: f64) -> js_sys::Promise;
    fn pause() -> js_sys::Promise;
    /// A copy of a file that does not change with the one on disk, unless it is too large for that.
    pub fn snapshot(file: &Blob) -> js_sys::Promise;
    /// Rejects if a file can no longer be read.
    pub fn probe(file: &Blob) -> js_sys::Promise;
    #[wasm_bindgen(js_name = isFramed)]
    pub fn is_framed() -> bool;
    #[wasm_bindgen(js_name = pushStep)]
    pub fn push_step(step: u32);
    /// Loads the code that the first screen does without.
    #[wasm_bindgen(js_name = loadRest)]
    pub fn load_rest() -> js_sys::Promise;
    pub fn example(name: &str) -> js_sys::Promise;
    pub fn dropped(transfer: &DataTransfer) -> js_sys::Promise;
}

/// Offers a file for saving.
pub fn save(name: &str, parts: &[Blob]) {
    save_parts(name, &parts.iter().collect());
}

/// Work on the page's own thread, which gives way to the browser often enough not to be felt.
pub struct Pace {
    resumed: f64,
}

impl Pace {
    const MILLISECONDS: f64 = 12.0;

    pub fn new() -> Self {
        Self { resumed: js_sys::Date::now() }
    }

    /// Call this between two small steps.
    pub async fn keep(&mut self) {
        if (js_sys::Date::now() - self.resumed).abs() > Self::MILLISECONDS {
            let _ = settle(pause()).await;
            *self = Self::new();
        }
    }
}

/// A promise's value, or its rejection as a refusal.
pub async fn settle(promise: js_sys::Promise) -> Result<JsValue> {
    wasm_bindgen_futures::JsFuture::from(promise).await.map_err(|thrown| {
        let refusal = property(&thrown, "refusal");
        match (property(&refusal, "cause").as_string(), property(&refusal, "remedy").as_string()) {
            (Some(cause), Some(remedy)) => Error::new(cause, remedy),
            _ => Error::internal(property(&thrown, "message").as_string().unwrap_or_default()),
        }
    })
}

/// An object's property; undefined if it is no object.
pub fn property(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

/// The `File`s in an array or a `FileList`, each under its name.
pub fn named_files(files: &JsValue) -> Vec<(String, Blob)> {
    Array::from(files).iter().map(File::unchecked_from_js).map(|file| (file.name(), file.into())).collect()
}

/// The inner width and height of an element, kept up to date for as long as the current view lasts.
pub fn size_of(node: NodeRef<leptos::html::Div>) -> Signal<(f64, f64)> {
    let size = RwSignal::new((0.0, 0.0));
    let watching = StoredValue::new_local(None);
    effect(move || {
        let Some(element) = node.get().map(Element::from) else { return };
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            size.try_set((measured.client_width().into(), measured.client_height().into()));
        });
        if let Ok(observer) = ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            observer.observe(&element);
            watching.set_value(Some(Watching { observer, _measure: measure }));
        }
    });
    size.into()
}

struct Watching {
    observer: ResizeObserver,
    _measure: Closure<dyn Fn()>,
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Whether the system asks for a dark theme, kept up to date for the life of the page.
pub fn prefers_dark() -> Signal<bool> {
    let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") else { return false.into() };
    let (dark, asked) = (RwSignal::new(query.matches()), query.clone());
    query.set_onchange(Some(
        Closure::<dyn Fn()>::new(move || dark.set(asked.matches())).into_js_value().unchecked_ref(),
    ));
    dark.into()
}
