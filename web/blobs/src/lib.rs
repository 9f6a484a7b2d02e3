//! What every worker needs: a browser's files as streams, which block and so work nowhere else, and a report of a panic.

mod allocator;
mod file;

pub use file::{read_ahead, source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Tells the page why this worker is about to stop.
    #[wasm_bindgen(js_name = reportCrash)]
    fn report_crash(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| report_crash(&panic.to_string())));
}
