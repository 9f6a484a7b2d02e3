// The engine as the page's thread sees it: one coordinator that holds the data, and a pool that it works through.
// This thread only passes buffers between them, which costs no copying.

import { decode } from "./extras.js";
import { Pool } from "./pool.js";
import { fetchOwn } from "./site.js";
import { program, Thread } from "./spawn.js";

/** @import { Bytes, FromWorker, Progress, Question, ToWorker } from "./messages.js" */
/** @import { Refused } from "./site.js" */
/**
 * @typedef {object} Options
 * @property {number} [workers] How many workers share the computation: by default one a core, up to 8.
 * @property {AbortSignal} [signal] Cancels the run, which then rejects with the signal's reason.
 * @property {(progress: Progress) => void} [onProgress] Called as each stage advances.
 */
/**
 * @typedef {object} Pending
 * @property {Extract<ToWorker, { type: "call" }>} message
 * @property {(value: unknown) => void} resolve
 * @property {(reason: unknown) => void} reject
 * @property {Options["onProgress"]} onProgress
 * @property {Options["signal"]} signal
 */

/** A coordinator that takes longer than this to confirm a cancel is replaced, at the price of reading the files again. */
const CANCEL_TIMEOUT_MS = 1500;
const CANCELLED = { cause: "The run was cancelled.", remedy: "Run it again." };
const MAX_WORKERS = 64;

const loadProgram = program("setwise-worker");

/** @type {Map<number, Pending>} */
const pending = new Map();
/** @type {WeakMap<Blob, number>} */
const versions = new WeakMap();
let serial = 0;
/** @type {{ program: import("./spawn.js").Program, pool: Pool, coordinator?: Thread } | undefined} */
let workers;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let cancelTimer;

/**
 * Puts a question to the engine. Workers start on the first call and stay warm.
 * @param {Question} question
 * @param {Record<string, Blob>} files
 * @param {Options} options
 * @returns {Promise<unknown>}
 */
export async function ask(question, files, { workers: size = defaultWorkers(), signal, onProgress } = {}) {
  if (!Number.isInteger(size) || size < 1 || size > MAX_WORKERS) {
    throw new RangeError(`The option workers is ${size}. It must be a whole number from 1 to ${MAX_WORKERS}.`);
  }
  const id = ++serial;
  /** @type {Pending["message"]} */
  const message = { type: "call", id, question, files: new Map(Object.entries(files).map(withVersion)), workers: size };
  const loaded = await loadProgram();
  signal?.throwIfAborted();
  workers ??= { program: loaded, pool: new Pool(loaded) };
  const abort = () => cancel(id, signal?.reason);
  signal?.addEventListener("abort", abort);
  try {
    return await new Promise((resolve, reject) => {
      pending.set(id, { message, resolve, reject, onProgress, signal });
      sendToCoordinator(message);
      workers?.pool.resize(size);
    });
  } finally {
    signal?.removeEventListener("abort", abort);
    pending.delete(id);
    workers.pool.release(id);
  }
}

function defaultWorkers() {
  return Math.min(navigator.hardwareConcurrency || 2, 8);
}

/** @param {[string, Blob]} file @returns {[string, { blob: Blob, version: number }]} */
function withVersion([name, blob]) {
  if (!(blob instanceof Blob)) throw new TypeError(`files["${name}"] must be a File or a Blob.`);
  const version = versions.get(blob) ?? ++serial;
  versions.set(blob, version);
  return [name, { blob, version }];
}

/** Sends a message to the coordinator, starting one if need be. @param {ToWorker} message */
function sendToCoordinator(message) {
  if (!workers) return;
  const { program, pool } = workers;
  /** @type {Thread} */
  const coordinator = (workers.coordinator ??= new Thread(program, (reply) => onCoordinatorMessage(reply, coordinator, pool), onCoordinatorCrash));
  coordinator.send(message);
}

/** @param {FromWorker} message @param {Thread} coordinator @param {Pool} pool */
function onCoordinatorMessage(message, coordinator, pool) {
  const supply = (/** @type {number} */ ticket, /** @type {Promise<Bytes>} */ promised) =>
    promised.then(
      (bytes) => coordinator.send({ type: "supply", ticket, bytes }, bytes),
      (/** @type {Refused} */ { refusal = CANCELLED }) => coordinator.send({ type: "refuse", ticket, refusal }),
    );
  switch (message.type) {
    case "done":
      return pending.get(message.id)?.resolve(message.value);
    case "failed":
      return pending.get(message.id)?.reject(new Error(message.message));
    case "progress":
      return pending.get(message.id)?.onProgress?.(message.progress);
    case "cancelled":
      return clearCancelTimer();
    case "begin":
      return pool.begin(pending.has(message.id) ? { owner: message.id, loader: message.loader, task: message.task } : undefined);
    case "submit":
      return supply(message.ticket, pool.submit(message.bytes));
    case "decode":
      return supply(message.ticket, decode(message.name, message.blob, message.request, pending.get(message.id)?.signal));
    case "asset":
      return supply(message.ticket, fetchOwn(`assets/${message.name}`, bytesOf));
    case "read":
      return supply(message.ticket, bytesOf(message.blob));
  }
}

/** @param {Blob | Response} body */
async function bytesOf(body) {
  return new Uint8Array(await body.arrayBuffer());
}

/** @param {number} id @param {unknown} reason */
function cancel(id, reason) {
  pending.get(id)?.reject(reason);
  sendToCoordinator({ type: "cancel", id });
  cancelTimer ??= setTimeout(() => {
    stopCoordinator();
    for (const { message } of pending.values()) {
      workers?.pool.release(message.id);
      sendToCoordinator(message);
    }
  }, CANCEL_TIMEOUT_MS);
}

/** The coordinator has died, and every call with it. @param {Refused} reason */
function onCoordinatorCrash(reason) {
  stopCoordinator();
  for (const { reject } of pending.values()) reject(reason);
}

function stopCoordinator() {
  clearCancelTimer();
  workers?.coordinator?.stop();
  delete workers?.coordinator;
}

function clearCancelTimer() {
  clearTimeout(cancelTimer);
  cancelTimer = undefined;
}
