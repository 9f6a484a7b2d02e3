// Setwise's own files. These are the only requests that it ever makes.

/** @import { Refusal } from "./messages.js" */

/** The folder of this release, which `tools/release.sh` names after its contents. */
const release = new URL("..", import.meta.url);

/** A failure that can be put to a user. */
export class Refused extends Error {
  /** @param {string} cause @param {string} remedy */
  constructor(cause, remedy) {
    super(`${cause} ${remedy}`);
    /** @type {Refusal} */
    this.refusal = { cause, remedy };
  }
}

/**
 * Fetches a file of this release, and reads it with `read`.
 * @template T
 * @param {string} path
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T>}
 */
export async function fetchOwn(path, read) {
  try {
    const response = await fetch(new URL(path, release));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await read(response);
  } catch (error) {
    if (await isReplaced()) {
      const remedy = "Reload the page. Your files are unchanged, but results that you have not saved must be run again.";
      throw new Refused("A new release of Setwise has replaced the one that this page loaded.", remedy);
    }
    const why = error instanceof Error ? error.message : String(error);
    throw new Refused(`Setwise could not load its own file ${path} (${why}).`, "Check your connection and try again.");
  }
}

/** Whether the server has another release now. Asking also rids the browser's cache of this one's entry points. */
async function isReplaced() {
  const refresh = (/** @type {string} */ entry) => fetch(new URL(`../${entry}`, release), { cache: "reload" });
  try {
    const responses = await Promise.all(["setwise.js", "index.html", ""].map(refresh));
    const [script] = await Promise.all(responses.map((response) => response.text()));
    const current = /\/release-\w+\//.exec(script);
    return current !== null && !release.pathname.endsWith(current[0]);
  } catch {
    return false;
  }
}

/** Compiles a module as it arrives, whatever media type the server gives it. @param {string} path */
export function compileOwn(path) {
  const headers = { "content-type": "application/wasm" };
  return fetchOwn(path, (response) => {
    // Only the server's own response lets the browser keep the compiled code for the next visit.
    const isTyped = response.headers.get("content-type") === headers["content-type"];
    return WebAssembly.compileStreaming(isTyped ? response : new Response(response.body, { headers }));
  });
}

/**
 * A function that calls `load` once and keeps its result, unless that fails: then the next call tries again.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {() => Promise<T>}
 */
export function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    }));
}
