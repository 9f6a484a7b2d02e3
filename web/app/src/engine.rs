//! The page's side of the conversation with its workers.

use std::{
    borrow::Cow,
    sync::atomic::{AtomicU32, Ordering},
};

use js_sys::{Object, Promise, Reflect, Uint8Array};
use setwise_figures::{Hit, Point, Style};
use setwise_protocol::{Drawing, Reply, Request, decode, encode, extras, painter, pieces, size_of};
use setwise_report::{Error, Result};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Blob, ImageBitmap};

use crate::browser::{Pace, named_files, property, settle};

#[wasm_bindgen(js_namespace = setwiseEngine)]
extern "C" {
    #[wasm_bindgen(js_name = ask)]
    fn ask_engine(question: &Object, files: &Object, options: &Object) -> Promise;
    #[wasm_bindgen(js_name = extras)]
    fn ask_extras(request: Vec<u8>, files: &Object) -> Promise;
    #[wasm_bindgen(js_name = paint)]
    fn ask_painter(request: Vec<u8>) -> Promise;
    /// Starts the worker that paints figures, ahead of need.
    #[wasm_bindgen(js_name = wakePainter)]
    pub fn wake_painter();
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
    take_in(reply.unchecked_into()).await
}

async fn take_in(bytes: Uint8Array) -> Result<Reply<'static>> {
    let size = bytes.length() as usize;
    check_room(size)?;
    let copy = |at: usize, into: &mut [u8]| bytes.subarray(at as u32, (at + into.len()) as u32).copy_to(into);
    let (mut reply, mut pace) = (None, Pace::new());
    for piece in pieces::split(size, copy) {
        pace.keep().await;
        reply = Some(pieces::join(reply, &piece)?);
    }
    reply.ok_or_else(unexpected)
}

/// Refuses unless the page can hold so many more bytes. A failed allocation would end it, and every run with it.
fn check_room(bytes: usize) -> Result<()> {
    // Text takes more room once it is read, and the views need some too.
    let mut room = Vec::<u8>::new();
    let outcome = room.try_reserve_exact(bytes.saturating_add(bytes / 4));
    std::hint::black_box(&room);
    outcome.map_err(|_| {
        Error::new(
            format!(
                "The page has no room for another {} MB; your files and runs are still here.",
                bytes.div_ceil(1 << 20)
            ),
            "Remove the runs that you no longer need, or use fewer sets or samples.",
        )
    })
}

fn reply_in(answer: &JsValue) -> Uint8Array {
    property(answer, "reply").unchecked_into()
}

/// The refusal of a reply that does not answer its request.
pub fn unexpected() -> Error {
    Error::new("The page and its engine are of different releases.", "Save your project and reload the page.")
}

/// Puts a request to the worker that makes and opens files, and returns its reply with the files that it made.
pub async fn make(request: &extras::Request<'_>, files: &NamedBlobs) -> Result<(extras::Reply, NamedBlobs)> {
    check_room(size_of(request))?;
    let answer = settle(ask_extras(encode(request), &by_name(files))).await?;
    // It is held twice while it is read.
    check_room((reply_in(&answer).length() as usize).saturating_mul(2))?;
    let reply: Result<extras::Reply> = decode(&reply_in(&answer).to_vec())?;
    Ok((reply?, named_files(&property(&answer, "files"))))
}

/// A drawing, with the number by which the painter knows it.
pub struct Picture {
    number: u32,
    pub drawing: Drawing,
}

impl Picture {
    pub fn new(drawing: Drawing) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self { number: NEXT.fetch_add(1, Ordering::Relaxed), drawing }
    }

    /// Has it painted, for a task that does that.
    pub async fn paint(&self, style: &Style, task: painter::Task) -> Result<(painter::Painted, ImageBitmap)> {
        let (painter::Reply::Painted(painted), image) = self.ask(style, task).await? else { return Err(unexpected()) };
        Ok((painted, image.unchecked_into()))
    }

    /// What lies at a point of it.
    pub async fn hit(&self, style: &Style, point: Point) -> Option<Hit> {
        let Ok((painter::Reply::Hit(hit), _)) = self.ask(style, painter::Task::Hit(point)).await else { return None };
        hit
    }

    async fn ask(&self, style: &Style, task: painter::Task) -> Result<(painter::Reply, JsValue)> {
        let mut request = painter::Request { number: self.number, figure: None, style: Cow::Borrowed(style), task };
        loop {
            let (mut pace, bytes) = (Pace::new(), encode(&request));
            pace.keep().await;
            let answer = settle(ask_painter(bytes)).await?;
            match decode::<Result<_>>(&reply_in(&answer).to_vec())?? {
                painter::Reply::Unknown => request.figure = Some(Cow::Borrowed(&self.drawing.figure)),
                reply => return Ok((reply, property(&answer, "image"))),
            }
        }
    }
}
