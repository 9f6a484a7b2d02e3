// Exports, project files and binary readers. Their modules are fetched on first use, and each request has a worker to
// itself, so that its memory is given back at once.

import { program, Thread } from "./spawn.js";

/** @import { Bytes, ExtrasAnswer } from "./messages.js" */

const loadExports = program("setwise-extras");
const loadReaders = program("setwise-decode");

/**
 * Puts an encoded request (see `web/protocol/src/extras.rs`) to a new worker.
 * @param {Bytes} request
 * @param {Record<string, Blob>} [files]
 * @param {{ signal?: AbortSignal }} [options]
 * @returns {Promise<ExtrasAnswer>}
 */
export async function extras(request, files = {}, { signal } = {}) {
  return askOnce(await loadExports(), request, files, signal);
}

/**
 * What a workbook, an HDF5 file or one of R's files holds, encoded for the engine.
 * @param {string} name
 * @param {Blob} blob
 * @param {Bytes} request Which part of it is wanted.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Bytes>}
 */
export async function decode(name, blob, request, signal) {
  return (await askOnce(await loadReaders(), request, { [name]: blob }, signal)).reply;
}

/**
 * @param {import("./spawn.js").Program} loaded
 * @param {Bytes} request
 * @param {Record<string, Blob>} files
 * @param {AbortSignal} [signal]
 * @returns {Promise<ExtrasAnswer>}
 */
async function askOnce(loaded, request, files, signal) {
  signal?.throwIfAborted();
  /** @type {Thread | undefined} */
  let thread;
  const ended = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason), { signal: ended.signal });
      thread = new Thread(loaded, (message) => message.type === "made" && resolve(message), reject);
      thread.send({ type: "make", request, files });
    });
  } finally {
    ended.abort();
    thread?.stop();
  }
}
