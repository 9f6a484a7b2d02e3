// The few things that the page asks of the browser which are shorter to say here than through web-sys.

import { fetchOwn } from "./site.js";

/** A file of up to this size is copied when it is added. A larger one would take too long, and too much memory. */
const LARGEST_COPY = 32 << 20;

/** Offers a file for saving. @param {string} name @param {BlobPart[]} parts */
export function save(name, parts) {
  const url = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Puts a picture on a canvas, which takes it over. @param {HTMLCanvasElement | OffscreenCanvas} canvas @param {ImageBitmap} image */
export function show(canvas, image) {
  Object.assign(canvas, { width: image.width, height: image.height });
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).drawImage(image, 0, 0);
  image.close();
}

/** A picture as a PNG that records its resolution. @param {ImageBitmap} image @param {number} dotsPerInch */
export async function png(image, dotsPerInch) {
  const canvas = new OffscreenCanvas(0, 0);
  show(canvas, image);
  // Chromium encodes in the idle time after a frame, and waits a second if none comes.
  requestAnimationFrame(() => {});
  const file = await canvas.convertToBlob();
  const afterHeader = 33;
  return new Blob([file.slice(0, afterHeader), resolutionChunk(dotsPerInch), file.slice(afterHeader)]);
}

/** PNG's pHYs chunk, which a canvas does not write. @param {number} dotsPerInch */
function resolutionChunk(dotsPerInch) {
  const bytes = new TextEncoder().encode("\0\0\0\x09pHYsxxxxyyyy\x01crc.");
  const view = new DataView(bytes.buffer);
  for (const offset of [8, 12]) view.setUint32(offset, Math.round(dotsPerInch / 0.0254));
  let crc = -1;
  for (const byte of bytes.subarray(4, 17)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  view.setInt32(17, ~crc);
  return bytes;
}

/** Lets the browser draw and answer the user before long work goes on. A timer would stall in a tab that is hidden. */
export function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resume) => (port1.onmessage = resume)).then(() => port1.close());
}

/** Puts text on the clipboard. A frame is seldom allowed `navigator.clipboard`, but may answer a copy event. @param {string} text */
export async function copy(text) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) await navigator.clipboard.writeText(text);
}

/** One of the examples' files. @param {string} name */
export function example(name) {
  return fetchOwn(`examples/${name}`, (response) => response.blob());
}

/** Text as a file. @param {string} name @param {string} text */
export function textFile(name, text) {
  return new File([text], name);
}

/** A copy of a file, since a browser can no longer read one that has changed on disk. @param {File} file */
export async function snapshot(file) {
  if (file.size > LARGEST_COPY) return file;
  // A file that cannot be read is refused by its reader, which names it.
  const copy = await new Response(file.stream()).blob().catch(() => file);
  return new File([copy], file.name, { lastModified: file.lastModified });
}

/** Rejects if a file can no longer be read. @param {Blob} file */
export function probe(file) {
  return file.slice(0, 1).arrayBuffer();
}

/** Whether this page is inside another. */
export function isFramed() {
  return parent !== window;
}

/** Adds a step to the browser's history. A frame shares that with its host, which could count the steps. @param {number} step */
export function pushStep(step) {
  if (!isFramed()) history.pushState(step, "");
}

/** The files of a drop. Those inside a folder are named by their paths. @param {DataTransfer} transfer */
export async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return [...transfer.files];
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** @param {FileSystemEntry | null} entry @returns {Promise<File[]>} */
async function filesUnder(entry) {
  if (!entry || entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}

/** Scrolls to the first element that matches, once it is drawn, if its top is out of sight. @param {string} selector */
export function reveal(selector) {
  requestAnimationFrame(() => {
    const element = document.querySelector(selector);
    const top = element?.getBoundingClientRect().top ?? 0;
    if (top < 0 || top > 0.6 * innerHeight) element?.scrollIntoView();
  });
}

/** Says that the page itself has failed, since it can no longer say so in its own way. @param {string} detail */
export function reportCrash(detail) {
  const text = `Setwise has stopped (${detail}). Your files are unchanged: reload the page to start again.`;
  document.body.prepend(Object.assign(document.createElement("p"), { className: "crash", role: "alert", textContent: text }));
}
