// What the browser tests share: a static host like GitHub Pages, a browser, and the fixtures.

import { execSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const dist = process.env.SETWISE_DIST ?? path.join(root, "dist");
/** The command line that `cargo test` leaves. */
export const command = process.env.SETWISE_COMMAND ?? path.join(root, "target/debug/setwise");

/** The path of a simulated input: expression.tsv, gapped.tsv, counts.tsv, samples.tsv or sets.gmt. */
export const fixture = (name) => path.join(root, "tests/fixtures/inputs", name);

/** A new folder that lasts as long as the test `t`. */
export function scratch(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "setwise-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** A zip archive of ASCII texts by name, stored as they are. */
export function zipOf(texts) {
  const numbers = (size, ...values) => Buffer.from((size === 2 ? Uint16Array : Uint32Array).from(values).buffer);
  let [files, index] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, text] of Object.entries(texts)) {
    const entry = Buffer.concat([numbers(2, 20, 0, 0, 0, 33), numbers(4, crc32(text), text.length, text.length), numbers(2, name.length, 0)]);
    index = Buffer.concat([index, numbers(4, 0x02014b50), numbers(2, 20), entry, Buffer.alloc(10), numbers(4, files.length), Buffer.from(name)]);
    files = Buffer.concat([files, numbers(4, 0x04034b50), entry, Buffer.from(name + text)]);
  }
  const count = Object.keys(texts).length;
  return Buffer.concat([files, index, numbers(4, 0x06054b50, 0), numbers(2, count, count), numbers(4, index.length, files.length), numbers(2, 0)]);
}

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const PREFIX = "/lab/setwise/";

/** Starts a server on the loopback address. `requests` lists what it was asked for. */
export async function listen(respond) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    // Like GitHub Pages, and as a sandboxed frame needs.
    response.setHeader("access-control-allow-origin", "*");
    respond(new URL(request.url, "http://localhost").pathname, response);
  });
  server.on("upgrade", (request, socket) => {
    requests.push(`UPGRADE ${request.url}`);
    socket.destroy();
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** Serves the built site at `url`, a sub-path, and a blank page with no policy at `blank`. Files in `broken` fail. */
export async function serveSite(folder = dist, { prefix = PREFIX, headers = {} } = {}) {
  const broken = new Set();
  const server = await listen((pathname, response) => {
    const name = pathname.slice(prefix.length) || "index.html";
    const file = path.join(folder, name);
    const isBroken = broken.has(name.replace(/^release-\w+\//, ""));
    if (pathname === "/blank.html") {
      response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html><input type=file multiple>");
    } else if (pathname.startsWith(prefix) && !isBroken && fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream", ...headers });
      fs.createReadStream(file).pipe(response);
    } else {
      response.writeHead(404).end();
    }
  });
  return { ...server, url: server.origin + prefix, blank: `${server.origin}/blank.html`, broken };
}

/** The full path of the first of these programs that is installed. */
export function findProgram(...names) {
  const searches = names.filter(Boolean).map((name) => `command -v "${name}"`);
  return execSync(searches.join(" || ")).toString().trim();
}

export function launch() {
  return chromium.launch({
    executablePath: findProgram(process.env.CHROMIUM, "chromium"),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
}

/** The greatest resident memory that any tab has had, on Linux. All of a tab's workers are in its one process. */
export async function peakMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => Number(fs.readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1024;
  return process.platform === "linux" ? Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak)) : NaN;
}

/**
 * Opens the blank page with `run` from setwise.js and the files at `paths`, by name in `files`, as globals.
 */
export async function openApi(browser, site, paths = []) {
  const page = await browser.newPage();
  await page.goto(site.blank);
  await page.locator("input").setInputFiles(paths);
  await page.evaluate(async (url) => {
    globalThis.run = (await import(`${url}setwise.js`)).run;
    globalThis.files = Object.fromEntries([...document.querySelector("input").files].map((file) => [file.name, file]));
  }, site.url);
  return page;
}
