// <setwise-app>: Setwise in a frame, for another site's pages. This script runs in that host page, where the user's data
// never are. Its other half is runtime/host-page.js.

/** @import { FromFrame, ToFrame } from "./runtime/embedding.js" */
/** @typedef {Partial<import("./recipe.js").Recipe>} Preset Any part of a recipe. */
/** @typedef {import("./runtime/embedding.js").SentResult} SentResult The `detail` of a `setwise-result` event. */

const STYLE = `
  :host { display: flex; flex-direction: column; min-height: 480px; max-height: calc(100dvh - 2rem); }
  :host([hidden]), p:empty { display: none; }
  iframe { flex: 1; width: 100%; min-height: 0; border: none; }`;

/**
 * The attributes are `src`, `sandbox`, `recipe`, `sets`, `files`, `theme` and `accept-results`.
 * The events are `setwise-result` and `setwise-error`.
 */
export class SetwiseApp extends HTMLElement {
  static observedAttributes = ["recipe", "sets", "files", "theme", "accept-results"];

  #frame = Object.assign(document.createElement("iframe"), { title: "Setwise", referrerPolicy: "no-referrer" });
  #alert = Object.assign(document.createElement("p"), { role: "alert" });
  // Unlike a style element, this passes the host's content security policy.
  #sheet = new CSSStyleSheet();
  #isReady = false;
  #announceReady = () => {};
  /** Settles once all that was handed over so far has gone, so that things arrive in order. */
  #queue = this.#untilReady();

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [this.#sheet];
    shadow.append(this.#alert);
    this.#resize(null);
  }

  connectedCallback() {
    addEventListener("message", this.#hear);
    const sandbox = this.getAttribute("sandbox");
    if (sandbox !== null) this.#frame.setAttribute("sandbox", sandbox);
    const address = new URL(this.getAttribute("src") ?? new URL(".", import.meta.url), document.baseURI);
    this.#frame.src = address.href;
    this.shadowRoot?.append(this.#frame);
  }

  disconnectedCallback() {
    removeEventListener("message", this.#hear);
    this.#frame.remove();
    if (this.#isReady) this.#queue = this.#untilReady();
    this.#isReady = false;
  }

  /** @param {string} name @param {string | null} before @param {string | null} after */
  attributeChangedCallback(name, before, after) {
    if (!this.#isReady || before === after) return;
    if (name === "theme" || name === "accept-results") this.#post(this.#settings());
    else this.#enqueue(() => this.#preset([name]));
  }

  /**
   * Hands files to the frame as if the user had dropped them, and fills in its forms from a recipe.
   * @param {{ recipe?: Preset, files?: File[] }} given
   */
  give({ recipe, files }) {
    this.#enqueue(async () => ({ recipe, files }));
  }

  #hear = (/** @type {MessageEvent<FromFrame>} */ { source, origin, data }) => {
    if (source !== this.#frame.contentWindow || origin !== this.#frameOrigin()) return;
    if (data.type === "setwise:height") this.#resize(data.height);
    if (data.type === "setwise:result") this.#emit("setwise-result", data.result);
    if (data.type === "setwise:ready") this.#greet();
  };

  #untilReady() {
    return new Promise((resolve) => (this.#announceReady = () => resolve(undefined)));
  }

  #greet() {
    this.#isReady = true;
    this.#post(this.#settings());
    // What a script has given already goes after the attributes, so that it prevails.
    this.#hand(() => this.#preset(["recipe", "sets", "files"])).finally(this.#announceReady);
  }

  /** @returns {ToFrame} */
  #settings() {
    return { theme: this.getAttribute("theme"), acceptResults: this.hasAttribute("accept-results") };
  }

  /** What these attributes name. @param {string[]} changed @returns {Promise<ToFrame>} */
  async #preset(changed) {
    /** @type {Preset | undefined} */
    let recipe = this.hasAttribute("recipe") ? JSON.parse(this.getAttribute("recipe") ?? "") : undefined;
    const [sets, data] = ["sets", "files"].map((name) => this.getAttribute(name)?.match(/\S+/g) ?? []);
    const libraries = sets.filter((name) => name.startsWith("builtin:"));
    const ownSets = sets.filter((name) => !libraries.includes(name));
    const named = withNames([...ownSets, ...data]);
    const isChanged = (/** @type {unknown} */ _, /** @type {number} */ index) => changed.includes(index < ownSets.length ? "sets" : "files");
    const wanted = named.filter(isChanged);
    const fetched = await Promise.all(wanted.map((file) => fetchFile(file).catch((error) => this.#report(error))));
    const files = fetched.filter((file) => file !== undefined);
    if (!changed.includes("recipe") && !changed.includes("sets")) return { files };
    const missing = wanted.filter((_, index) => !fetched[index]);
    const given = named.slice(0, ownSets.length).filter((file) => !missing.includes(file));
    if (libraries.length + given.length > 0) {
      const names = [recipe?.inputs?.sets ?? [], libraries, given.map(({ name }) => name)];
      recipe = { ...recipe, inputs: { ...recipe?.inputs, sets: [...new Set(names.flat())] } };
    }
    return { recipe, files };
  }

  /** @param {() => Promise<ToFrame>} prepare */
  #enqueue(prepare) {
    this.#queue = this.#queue.then(() => this.#hand(prepare));
  }

  /** @param {() => Promise<ToFrame>} prepare */
  async #hand(prepare) {
    try {
      this.#post(await prepare());
    } catch (error) {
      this.#report(error);
    }
  }

  /** @param {unknown} error @returns {undefined} */
  #report(error) {
    this.#alert.append(`${this.#alert.textContent ? "" : "This page could not give Setwise all of its recipe and files."} ${error}`);
    this.#emit("setwise-error", error);
  }

  /** @param {ToFrame} message */
  #post(message) {
    const origin = this.#frameOrigin();
    // A sandboxed frame has no origin by which to address it.
    this.#frame.contentWindow?.postMessage({ type: "setwise:give", ...message }, origin === "null" ? "*" : origin);
  }

  #frameOrigin() {
    const isOpaque = this.#frame.hasAttribute("sandbox") && !this.#frame.sandbox.contains("allow-same-origin");
    return isOpaque ? "null" : new URL(this.#frame.src).origin;
  }

  /** @param {number | null} height The content's, or null for all that there is room for. */
  #resize(height) {
    this.#sheet.replaceSync(`${STYLE} :host { height: ${height === null ? "100dvh" : `${Number(height)}px`}; }`);
  }

  /** @param {string} type @param {unknown} detail */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

/** Each address with a name that no other has. @param {string[]} addresses */
function withNames(addresses) {
  const names = addresses.map(nameOf);
  return names.map((name, index) => ({ address: addresses[index], name: names.indexOf(name) < index ? `${index + 1}-${name}` : name }));
}

/** Fetches a file as the host page, and so with its login. @param {{ address: string, name: string }} named */
async function fetchFile({ address, name }) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered with status ${response.status}.`);
  return new File([await response.blob()], name);
}

/** A file's name: the fragment of its address, or else the end of its path. @param {string} address */
function nameOf(address) {
  const { hash, pathname } = new URL(address, document.baseURI);
  return decodeURIComponent(hash.slice(1) || pathname.slice(pathname.lastIndexOf("/") + 1));
}

if (!customElements.get("setwise-app")) customElements.define("setwise-app", SetwiseApp);
