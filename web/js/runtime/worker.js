// The script of every worker, run after wasm-bindgen's glue. It is a classic script, since a sandboxed frame may start
// no other kind. The first message that follows "start" makes it the coordinator or one of the pool.

/* exported recycle, sendOutput */
/** @import { Bytes, Files, FromWorker, Refusal, ToWorker } from "./messages.js" */

/** @type {(message: FromWorker, buffers?: Bytes[]) => void} */
const send = (message, buffers = []) => postMessage(message, { transfer: buffers.map((bytes) => bytes.buffer) });

/** Rust's panic hook calls this. @param {string} message */
function reportCrash(message) {
  send({ type: "crash", message });
}
addEventListener("unhandledrejection", (event) => reportCrash(String(event.reason)));

// Blocks and outputs travel in buffers that go back and forth: touching a new one costs more than filling it.
const MAX_FREE_BUFFERS = 16;
/** @type {ArrayBuffer[]} */
let freeBuffers = [];

/** @param {Bytes} bytes */
function recycle(bytes) {
  freeBuffers = [bytes.buffer, ...freeBuffers].slice(0, MAX_FREE_BUFFERS);
}

/** A copy of some of wasm's memory that can be handed over. @param {Bytes} bytes */
function transferableCopy(bytes) {
  const index = freeBuffers.findIndex((free) => free.byteLength >= bytes.length);
  const buffer = index < 0 ? new ArrayBuffer(Math.ceil(1.25 * bytes.length)) : freeBuffers.splice(index, 1)[0];
  const copy = new Uint8Array(buffer, 0, bytes.length);
  copy.set(bytes);
  return copy;
}

/** A stage calls this with each output. @param {Bytes} output */
function sendOutput(output) {
  const bytes = transferableCopy(output);
  send({ type: "output", bytes }, [bytes]);
}

/** @type {Map<number, { resolve: (bytes: Bytes) => void, reject: (refusal: Refusal) => void }>} */
const awaited = new Map();
let tickets = 0;

/** Asks the page's thread for some bytes. @param {(ticket: number) => void} ask @returns {Promise<Bytes>} */
function requestBytes(ask) {
  return new Promise((resolve, reject) => {
    awaited.set(++tickets, { resolve, reject });
    ask(tickets);
  });
}

/** One request under way: the engine's host. */
class Call {
  cancelled = false;
  /** @type {Map<string, Promise<Bytes>>} */
  #prefetched = new Map();

  /** @param {number} id @param {Files} files @param {number} workers */
  constructor(id, files, workers) {
    this.id = id;
    this.files = files;
    this.workers = workers;
  }

  /** @param {string} name */
  blob(name) {
    return this.files.get(name)?.blob;
  }

  /** @param {string} name */
  version(name) {
    return this.files.get(name)?.version ?? 0;
  }

  /** @param {string} name */
  asset(name) {
    const bytes = this.#prefetched.get(name) ?? requestBytes((ticket) => send({ type: "asset", ticket, name }));
    this.#prefetched.delete(name);
    return bytes;
  }

  /** A failure is kept for whoever asks for the asset. @param {string} name */
  prefetch(name) {
    const bytes = this.asset(name);
    bytes.catch(() => {});
    this.#prefetched.set(name, bytes);
  }

  /** @param {string} name @param {Bytes} view */
  decode(name, view) {
    const request = view.slice();
    const blob = this.blob(name) ?? new Blob();
    return requestBytes((ticket) => send({ type: "decode", id: this.id, ticket, name, blob, request }));
  }

  /** The page's thread reads it, being idle. The reader may have moved on, and then nobody awaits a failure. @param {Blob} blob */
  read(blob) {
    const bytes = requestBytes((ticket) => send({ type: "read", ticket, blob }));
    bytes.catch(() => {});
    return bytes;
  }

  /** @param {string} stage @param {number} done @param {number} total */
  progress(stage, done, total) {
    send({ type: "progress", id: this.id, progress: { stage, done, total } });
  }

  /** @param {number} loader @param {Bytes} view */
  begin(loader, view) {
    const task = view.slice();
    send({ type: "begin", id: this.id, loader, task }, [task]);
  }

  /** @param {Bytes} block */
  submit(block) {
    const bytes = transferableCopy(block);
    return requestBytes((ticket) => send({ type: "submit", ticket, bytes }, [bytes]));
  }
}

/** @type {Map<number, Call>} */
const calls = new Map();
/** @type {InstanceType<typeof wasm_bindgen.Coordinator> | undefined} */
let coordinator;
/** @type {InstanceType<typeof wasm_bindgen.Stage> | undefined} */
let stage;

/** @param {Extract<ToWorker, { type: "call" }>} message */
async function answer({ id, question, files, workers }) {
  const call = new Call(id, files, workers);
  calls.set(id, call);
  coordinator ??= new wasm_bindgen.Coordinator();
  try {
    if ("figure" in question) {
      const value = await coordinator.draw(call, question.recipe, question.figure);
      send({ type: "done", id, value }, [value]);
    } else if ("recipe" in question) {
      const value = await coordinator.run(call, question.recipe);
      send({ type: "done", id, value }, value.tables.map((table) => table.bytes));
    } else {
      const value = await coordinator.answer(call, question.request);
      send({ type: "done", id, value }, [value]);
    }
  } catch (error) {
    send({ type: "failed", id, message: error instanceof Error ? error.message : String(error) });
  } finally {
    calls.delete(id);
    freeBuffers = [];
  }
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data: message }) => {
  switch (message.type) {
    case "start":
      wasm_bindgen.initSync({ module: message.module });
      // The lock is held for life, so the page can tell when this worker is gone. Some frames have no locks.
      navigator.locks?.request(message.lock, () => new Promise(() => send({ type: "locked" }))).catch(() => {});
      break;
    case "call":
      void answer(message);
      break;
    case "cancel":
      Object.assign(calls.get(message.id) ?? {}, { cancelled: true });
      send({ type: "cancelled", id: message.id });
      break;
    case "supply":
      awaited.get(message.ticket)?.resolve(message.bytes);
      awaited.delete(message.ticket);
      break;
    case "refuse":
      awaited.get(message.ticket)?.reject(message.refusal);
      awaited.delete(message.ticket);
      break;
    case "stage":
      stage?.free();
      stage = new wasm_bindgen.Stage(message.loader, message.task);
      break;
    case "block":
      freeBuffers = [message.bytes.buffer];
      stage?.run(message.bytes);
  }
});
