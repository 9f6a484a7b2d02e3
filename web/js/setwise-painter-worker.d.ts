// What wasm-bindgen makes of web/painter. Its glue runs before runtime/painter-worker.js.

declare namespace wasm_bindgen {
  class Painter {
    answer(request: WorkerBytes, canvas: OffscreenCanvas): WorkerBytes;
  }
}
