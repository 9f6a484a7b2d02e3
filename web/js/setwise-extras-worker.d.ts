// What wasm-bindgen makes of web/extras. Its glue runs before runtime/extras-worker.js.

declare namespace wasm_bindgen {
  function answer(request: WorkerBytes, names: string[], blobs: Blob[], output: object): WorkerBytes;
}
