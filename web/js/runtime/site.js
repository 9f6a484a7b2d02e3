// Setwise's own files. These are the only requests that it ever makes.

/** @import { Refusal } from "./messages.js" */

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
 * Fetches a file from the site's root, and reads it with `read`.
 * @template T
 * @param {string} path
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T>}
 */
export async function fetchOwn(path, read) {
  try {
    const response = await fetch(new URL(`../${path}`, import.meta.url));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await read(response);
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    throw new Refused(`Setwise could not load its own file ${path} (${why}).`, "Check your connection and try again.");
  }
}

/** Compiles a module as it arrives, whatever media type the server gives it. @param {string} path */
export function compileOwn(path) {
  const headers = { "content-type": "application/wasm" };
  return fetchOwn(path, (response) => WebAssembly.compileStreaming(new Response(response.body, { headers })));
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
