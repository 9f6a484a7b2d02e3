// The worker that paints the page's figures. It is fetched with the first run, and replaced if it dies.

import { program, Thread } from "./spawn.js";

/** @import { Bytes, PainterAnswer } from "./messages.js" */

const loadProgram = program("setwise-painter");

/** @type {Thread | undefined} */
let thread;
/** @type {{ resolve: (answer: PainterAnswer) => void, reject: (reason: unknown) => void }[]} */
const waiting = [];

async function painter() {
  const loaded = await loadProgram();
  return (thread ??= new Thread(
    loaded,
    (message) => message.type === "painted" && waiting.shift()?.resolve(message),
    (reason) => {
      thread = undefined;
      for (const { reject } of waiting.splice(0)) reject(reason);
    },
  ));
}

/** Starts the worker ahead of need. If that fails, the first figure tries again and says why. */
export function wakePainter() {
  painter().catch(() => {});
}

/**
 * Puts an encoded request (see `web/protocol/src/painter.rs`) to the worker.
 * @param {Bytes} request
 * @returns {Promise<PainterAnswer>}
 */
export async function paint(request) {
  (await painter()).send({ type: "paint", request }, request);
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}
