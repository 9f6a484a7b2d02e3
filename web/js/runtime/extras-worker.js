// The script of the worker that makes exports, run after wasm-bindgen's glue. It answers one request.

/** @import { Bytes, FromWorker, ToWorker } from "./messages.js" */

/* exported reportCrash */
/** Rust's panic hook calls this. @param {string} message */
function reportCrash(message) {
  postMessage(/** @satisfies {FromWorker} */ ({ type: "crash", message }));
}

/** Collects new files piece by piece, as blobs, which the browser may keep on disk. */
class Output {
  /** @type {File[]} */
  files = [];
  /** @type {Blob[]} */
  #pieces = [];

  /** @param {Bytes} bytes */
  append(bytes) {
    this.#pieces.push(new Blob([bytes]));
  }

  /** @param {string} name @param {string} type */
  finish(name, type) {
    this.files.push(new File(this.#pieces.splice(0), name, { type }));
  }
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data: message }) => {
  if (message.type === "start") wasm_bindgen.initSync({ module: message.module });
  if (message.type !== "make") return;
  const output = new Output();
  const reply = wasm_bindgen.answer(message.request, Object.keys(message.files), Object.values(message.files), output);
  postMessage(/** @satisfies {FromWorker} */ ({ type: "made", reply, files: output.files }), { transfer: [reply.buffer] });
});
