// The script of the worker that paints figures, run after wasm-bindgen's glue. It answers requests in their order.

/** @import { FromWorker, ToWorker } from "./messages.js" */

/** @type {InstanceType<typeof wasm_bindgen.Painter> | undefined} */
let painter;

/** @type {(message: FromWorker, transfer?: Transferable[]) => void} */
const send = (message, transfer = []) => postMessage(message, { transfer });

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data: message }) => {
  if (message.type === "start") {
    wasm_bindgen.initSync({ module: message.module });
    navigator.locks?.request(message.lock, () => new Promise(() => send({ type: "locked" }))).catch(() => {});
  } else if (message.type === "paint") {
    const canvas = new OffscreenCanvas(0, 0);
    const reply = (painter ??= new wasm_bindgen.Painter()).answer(message.request, canvas);
    const image = canvas.width > 0 ? canvas.transferToImageBitmap() : undefined;
    send({ type: "painted", reply, image }, image ? [image] : []);
  }
});
