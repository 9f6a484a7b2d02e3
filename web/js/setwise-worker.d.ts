// What wasm-bindgen makes of web/worker. Its glue runs before runtime/worker.js.

type WorkerBytes = import("./runtime/messages.js").Bytes;

declare namespace wasm_bindgen {
  function initSync(options: { module: WebAssembly.Module }): unknown;

  class Coordinator {
    run(call: object, recipe: string): Promise<import("./runtime/messages.js").SentReport>;
    draw(call: object, recipe: string, order: import("./runtime/messages.js").FigureOrder): Promise<WorkerBytes>;
    answer(call: object, request: WorkerBytes): Promise<WorkerBytes>;
  }

  class Stage {
    constructor(loader: number, task: WorkerBytes);
    run(block: WorkerBytes): void;
    free(): void;
  }
}
