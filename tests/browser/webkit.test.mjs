// Safari's engine: the main path, embedding and privacy.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { tryToReach } from "./leaks.mjs";
import { listen, serveSite } from "./support.mjs";
import { launchWebKit } from "./webdriver.mjs";

const skip = spawnSync("sh", ["-c", "command -v WebKitWebDriver"]).status !== 0 && "this system has no WebKitWebDriver";
const [site, webkit] = skip ? [] : await Promise.all([serveSite(), launchWebKit()]);
after(() => webkit?.close().finally(site.close));

const SANDBOX = 'sandbox="allow-scripts allow-downloads allow-modals"';

async function analyseExample() {
  await webkit.click("button", "Androgen response");
  await webkit.text(".file .account");
  await webkit.click(".heading .primary:enabled");
  await webkit.click(".run button:enabled");
  assert.match(await webkit.text(".summary"), /higher in androgen than in control/);
  await webkit.text("canvas[style]");
}

/** Who reaches a second server: the page, or a worker that is started as Setwise's are. */
async function overheard() {
  const other = await listen((_, response) => response.end());
  const inWorker = (script) => new Promise((ended) => (new Worker(URL.createObjectURL(new Blob([script]))).onmessage = () => ended()));
  try {
    await webkit.evaluate(tryToReach, [other.origin, "page"]);
    await webkit.evaluate(inWorker, `(${tryToReach})(${JSON.stringify([other.origin, "worker"])}).then(() => postMessage(0))`);
  } finally {
    other.close();
  }
  return [...new Set(other.requests.map((request) => /\/(\w+)-/.exec(request)[1]))].sort();
}

test("control: without the policy, WebKit reaches a second server", { skip }, async () => {
  await webkit.goto(site.blank);
  assert.deepEqual(await overheard(), ["page", "worker"]);
});

test("in WebKit, the main path works and reaches no other server", { skip }, async () => {
  await webkit.goto(site.url);
  await analyseExample();
  assert.deepEqual(await overheard(), []);
});

for (const [kind, sandbox] of [["plain", ""], ["sandboxed", SANDBOX]]) {
  test(`in WebKit, so does a ${kind} element on another site`, { skip }, async (t) => {
    const body = `<!doctype html><script type="module" src="${site.url}embed.js"></script><setwise-app theme="dark" ${sandbox}></setwise-app>`;
    const wiki = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(body));
    t.after(wiki.close);
    await webkit.goto(wiki.origin.replace("127.0.0.1", "localhost"));
    await webkit.enter(() => document.querySelector("setwise-app").shadowRoot.querySelector("iframe"));
    await webkit.text("html[data-theme=dark]");
    await analyseExample();
    assert.deepEqual(await overheard(), []);
  });
}
