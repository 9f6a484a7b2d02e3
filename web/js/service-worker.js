// Keeps a copy of one release, so that the site works offline.
//
// No content security policy binds this script, so it takes nothing from a page: it hears no messages, and never passes
// a request on. It only recognises the addresses listed below, and asks for those itself, by GET, from its own origin.

// tools/release.sh fills these in.
const RELEASE = "@RELEASE@";
const FILES = "@FILES@".split(" ");
/** These have the same address in every release, and name the folder of their own. */
const ENTRY_POINTS = ["index.html", "setwise.js"];

/** The time that the page has to itself before copying starts. */
const HEAD_START_MS = 5000;
/** A server that takes longer than this over an entry point counts as out of reach. */
const PATIENCE_MS = 4000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = new URL(".", location.href).href;
// Several copies of Setwise may share an origin.
const family = `setwise ${root} `;
const cacheName = family + RELEASE;

/** @param {string} path @param {RequestInit} [options] */
const download = (path, options) => fetch(root + path, { mode: "same-origin", ...options });
/** @param {number} milliseconds @returns {Promise<undefined>} */
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Copies the release a file at a time. If that fails, the next visit carries on from where this one stopped. */
async function copyRelease() {
  await pause(HEAD_START_MS);
  const cache = await caches.open(cacheName);
  for (const path of [...FILES, ...ENTRY_POINTS]) {
    if (await cache.match(root + path)) continue;
    const isEntry = ENTRY_POINTS.includes(path);
    const response = await download(path, { priority: "low", cache: isEntry ? "reload" : "default" });
    if (!response.ok || (isEntry && !(await response.clone().text()).includes(RELEASE))) {
      throw new Error(`The server does not have ${path} of ${RELEASE}.`);
    }
    // A response that remembers a redirect cannot answer a navigation.
    await cache.put(root + path, new Response(response.body, response));
  }
}

/** The browser calls this only once every tab that an earlier release serves has been closed. */
async function takeOver() {
  const names = await caches.keys();
  const earlier = names.slice(0, names.indexOf(cacheName)).filter((name) => name.startsWith(family));
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The server's copy of an entry point, which may be of a newer release; or else ours. @param {string} path */
async function newest(path) {
  const asked = download(path, { cache: "no-cache", redirect: "manual" });
  const answer = await Promise.race([asked.catch(() => undefined), pause(PATIENCE_MS)]);
  if (answer && answer.status < 500) return answer;
  return (await caches.match(root + (path || "index.html"), { cacheName })) ?? asked;
}

worker.addEventListener("install", (event) => event.waitUntil(copyRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(root)) return;
  const [path] = url.slice(root.length).split(/[?#]/);
  if (path === "" || ENTRY_POINTS.includes(path)) {
    event.respondWith(newest(path));
  } else if (FILES.includes(path)) {
    event.respondWith(caches.match(root + path, { cacheName }).then((kept) => kept ?? download(path)));
  }
});
