// Starts workers, and notices when one dies.

import { compileOwn, fetchOwn, once, Refused } from "./site.js";

/** @import { Bytes, FromWorker, ToWorker } from "./messages.js" */
/** @typedef {{ url: string, compile: () => Promise<WebAssembly.Module> }} Program */

/**
 * A loader for the program made of the module `name` and its script, which `tools/release.sh` puts together.
 *
 * Workers start from a blob, never from a URL: only then do they inherit the page's content security policy.
 * @param {string} name
 * @returns {() => Promise<Program>}
 */
export function program(name) {
  const compile = once(() => compileOwn(`${name}_bg.wasm`));
  return once(async () => {
    const script = fetchOwn(`${name}.js`, (response) => response.arrayBuffer());
    // Workers start while the module is still on its way. If it fails to come, they report that.
    compile().catch(() => {});
    return { url: URL.createObjectURL(new Blob([await script], { type: "text/javascript" })), compile };
  });
}

/** One worker, whose crash is reported once. */
export class Thread {
  #worker;
  #started;
  #stopped = false;

  /**
   * @param {Program} program
   * @param {(message: FromWorker) => void} onMessage
   * @param {(reason: Refused) => void} onCrash
   */
  constructor({ url, compile }, onMessage, onCrash) {
    const lock = `setwise-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
    const fail = (/** @type {Refused} */ reason) => {
      if (this.#stopped) return;
      this.stop();
      onCrash(reason);
    };
    this.#worker = new Worker(url);
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      fail(crashed(event.message ?? "it could not start"));
    });
    this.#worker.addEventListener("message", (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if (data.type === "crash") fail(crashed(data.message));
      else if (data.type === "locked") void navigator.locks.request(lock, () => fail(crashed("it was shut down")));
      else if (!this.#stopped) onMessage(data);
    });
    this.#started = compile().then((module) => this.#worker.postMessage({ type: "start", module, lock }), fail);
  }

  /** @param {ToWorker} message @param {Bytes} [moved] bytes to hand over instead of copying */
  send(message, moved) {
    void this.#started.then(() => this.#worker.postMessage(message, moved ? [moved.buffer] : []));
  }

  stop() {
    this.#stopped = true;
    this.#worker.terminate();
  }
}

/** @param {string} detail */
function crashed(detail) {
  // A panic reports itself first, so a bare trap is an allocation that failed.
  if (/RuntimeError|RangeError|out of memory/i.test(detail)) {
    const remedy = "Use fewer sets or samples, or save the recipe and run `setwise run recipe.json --out results`.";
    return new Refused("A worker ran out of memory and has been replaced; your files are still loaded.", remedy);
  }
  return new Refused(
    `A worker stopped (${detail.replaceAll("\n", " ")}) and has been replaced; your files are still loaded.`,
    "Run the analysis again, and report it if it happens twice.",
  );
}
