// The page's dealings with a host that frames it. The host may hand things in. What it hears never depends on what the
// user has loaded, unless the user sends it: every message to it goes out from this file.

import { askToSend } from "./send-dialog.js";

/** @import { FromFrame, ToFrame } from "./embedding.js" */
/** @import { Offer } from "./send-dialog.js" */
/**
 * The `Page` of `web/app/src/embed.rs`.
 * @typedef {object} Page
 * @property {(recipe: string) => void} applyRecipe
 * @property {(files: File[]) => void} addFiles
 * @property {(theme: string) => void} setTheme
 * @property {(send?: (offer: Offer) => void) => void} offerSending
 * @property {(text: string) => void} remark
 */

/** Every way in which the user can put something of their own on the page starts with one of these events. */
const USER_INPUT = ["beforeinput", "input", "change", "drop", "paste"];

/** @param {FromFrame} message @param {string} origin */
const postToHost = (message, origin) => parent.postMessage(message, origin);

/** Takes what the address and the host have to give. @param {Page} page */
export function connectToHost(page) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [theme, recipe] = [fragment.get("theme"), fragment.get("recipe")];
  if (theme) page.setTheme(theme);
  if (recipe) page.applyRecipe(recipe);
  if (parent === window) return;
  addEventListener("message", ({ source, origin, data }) => {
    if (source === parent && data?.type === "setwise:give") take(page, data, origin);
  });
  postToHost({ type: "setwise:ready" }, "*");
  reportHeight();
}

/** @param {Page} page @param {ToFrame} given @param {string} origin */
function take(page, { recipe, files, theme, acceptResults }, origin) {
  if (theme !== undefined) page.setTheme(String(theme));
  const usable = Array.isArray(files) ? files.filter((file) => file instanceof File) : [];
  if (usable.length > 0) page.addFiles(usable);
  if (recipe !== undefined) page.applyRecipe(JSON.stringify(recipe));
  if (acceptResults === undefined) return;
  // A host with no origin could not be named to the user.
  page.offerSending(acceptResults && origin !== "null" ? (offer) => void send(page, offer, origin) : undefined);
}

/** @param {Page} page @param {Offer} offer @param {string} origin */
async function send(page, offer, origin) {
  const result = await askToSend(offer, origin);
  offer.free();
  if (!result) return;
  postToHost({ type: "setwise:result", result }, origin);
  page.remark(`Sent to ${origin}.`);
}

/** Follows the content's height until the user puts anything in, since from then on the height would tell of that. */
function reportHeight() {
  const report = (/** @type {number | null} */ height) => postToHost({ type: "setwise:height", height }, "*");
  const observer = new ResizeObserver(() => report(Math.ceil(document.body.getBoundingClientRect().height)));
  const listening = new AbortController();
  const stop = () => {
    observer.disconnect();
    listening.abort();
    report(null);
  };
  observer.observe(document.body);
  for (const type of USER_INPUT) addEventListener(type, stop, { capture: true, signal: listening.signal });
}
