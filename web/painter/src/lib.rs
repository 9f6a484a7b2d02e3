//! Lays figures out and paints them, as a Web Worker, so that no figure holds up the page however crowded it is.
//! `web/js/runtime/painter-worker.js` is its other half.

use setwise_figures::{Scene, Style, layout};
use setwise_protocol::{
    decode, encode,
    painter::{Painted, Reply, Request, Task},
};
use setwise_report::{Error, Result, figure::Figure};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

/// The tallest canvas that every browser allows, in pixels.
const TALLEST: f64 = 16_000.0;
const MOST_PIXELS: f64 = 2e8;

/// Keeps the last figure and its last scene, which a moving pointer asks about again and again.
#[wasm_bindgen]
#[derive(Default)]
pub struct Painter {
    figure: Option<(u32, Figure)>,
    scene: Option<(Style, Scene)>,
}

#[wasm_bindgen]
impl Painter {
    /// A painter with no figure yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers the page: an encoded [`Request`] in, an encoded `Result<Reply>` out. Any picture goes on `canvas`.
    pub fn answer(&mut self, request: &[u8], canvas: &OffscreenCanvas) -> Vec<u8> {
        encode(&decode(request).and_then(|request| self.reply(request, canvas)))
    }
}

impl Painter {
    fn reply(&mut self, Request { number, figure, style, task }: Request, canvas: &OffscreenCanvas) -> Result<Reply> {
        if let Some(figure) = figure {
            *self = Self { figure: Some((number, figure.open()?)), scene: None };
        }
        let Some((_, figure)) = self.figure.as_ref().filter(|held| held.0 == number) else { return Ok(Reply::Unknown) };
        self.scene.take_if(|held| held.0 != *style);
        let (_, scene) = self.scene.get_or_insert_with(|| (Style::clone(&style), layout(figure, &style)));
        match task {
            Task::Show(ratio) => paint(scene, canvas, ratio.min(TALLEST / scene.height)),
            Task::Print(resolution) => paint(scene, canvas, resolution / 96.0),
            Task::Hit(point) => Ok(Reply::Hit(scene.hit(figure, point))),
        }
    }
}

fn paint(scene: &Scene, canvas: &OffscreenCanvas, ratio: f64) -> Result<Reply> {
    let fits = scene.width * scene.height * ratio * ratio <= MOST_PIXELS;
    if !fits || scene.paint(canvas, ratio).is_err() {
        return Err(Error::new(
            "The picture is too large to make.",
            "Lower its size or resolution, or save it as PDF.",
        ));
    }
    Ok(Reply::Painted(Painted { size: (scene.width, scene.height), viewport: scene.viewport }))
}
