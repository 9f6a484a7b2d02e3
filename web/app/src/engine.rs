//! The page's side of the conversation with its workers.

use js_sys::{Object, Promise, Reflect, Uint8Array};
use setwise_protocol::{Reply, Request, decode, encode, extras};
use setwise_report::{Error, Result};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Blob};

use crate::browser::{named_files, property, settle};

#[wasm_bindgen(js_namespace = setwiseEngine)]
extern "C" {
    #[wasm_bindgen(js_name = ask)]
    fn ask_engine(question: &Object, files: &Object, options: &Object) -> Promise;
    #[wasm_bindgen(js_name = extras)]
    fn ask_extras(request: Vec<u8>, files: &Object) -> Promise;
}

/// Files by name.
pub type NamedBlobs = Vec<(String, Blob)>;

/// The means to stop a request and to follow it.
pub struct Watch {
    pub signal: AbortSignal,
    /// Called with the stage, and the share of it that is done.
    pub on_progress: Box<dyn Fn(String, f64)>,
}

/// An object with no prototype, so that any name of a file is just a name.
fn object<'a>(entries: impl IntoIterator<Item = (&'a str, &'a JsValue)>) -> Object {
    let object = Object::create(JsValue::NULL.unchecked_ref());
    entries.into_iter().for_each(|(name, value)| drop(Reflect::set(&object, &name.into(), value)));
    object
}

fn by_name(files: &NamedBlobs) -> Object {
    object(files.iter().map(|(name, blob)| (name.as_str(), blob.as_ref())))
}

/// Puts a request to the engine.
pub async fn ask(request: &Request, files: &NamedBlobs, watch: Option<Watch>) -> Result<Reply<'static>> {
    let question = object([("request", &Uint8Array::from(&encode(request)[..]).into())]);
    let (options, _listener) = watch.map_or_else(
        || (object([]), None),
        |Watch { signal, on_progress }| {
            let listener = Closure::<dyn Fn(JsValue)>::new(move |progress| {
                let [done, total] = ["done", "total"].map(|name| property(&progress, name).as_f64().unwrap_or(0.0));
                on_progress(property(&progress, "stage").as_string().unwrap_or_default(), done / total.max(1.0));
            });
            (object([("signal", signal.as_ref()), ("onProgress", listener.as_ref())]), Some(listener))
        },
    );
    let reply = settle(ask_engine(&question, &by_name(files), &options)).await?;
    decode(&reply.unchecked_into::<Uint8Array>().to_vec())?
}

/// The refusal of a reply that does not answer its request.
pub fn unexpected() -> Error {
    Error::new("The page and its engine are of different releases.", "Save your project and reload the page.")
}

/// Puts a request to the worker that makes and opens files, and returns its reply with the files that it made.
pub async fn make(request: &extras::Request<'_>, files: &NamedBlobs) -> Result<(extras::Reply, NamedBlobs)> {
    let answer = settle(ask_extras(encode(request), &by_name(files))).await?;
    let reply: Result<extras::Reply> = decode(&property(&answer, "reply").unchecked_into::<Uint8Array>().to_vec())?;
    Ok((reply?, named_files(&property(&answer, "files"))))
}
