// Neither the page nor its workers can reach another server, even if their own code tried.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, listen, serveSite } from "./support.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

/** Tries each way that a page or a worker has to send something to `origin`, and waits for them all to end. */
async function tryToReach([origin, who]) {
  const to = (way) => `${origin}/${who}-${way}`;
  const ended = (target, ...events) => new Promise((end) => events.forEach((event) => target.addEventListener(event, end)));
  const element = (tag, properties) => ended(document.body.appendChild(Object.assign(document.createElement(tag), properties)), "load", "error");
  const ways = [
    () => fetch(to("fetch"), { method: "POST", body: "data" }),
    () => import(to("import")),
    () => ended(new WebSocket(to("socket").replace("http", "ws")), "open", "error"),
    () => {
      const source = new EventSource(to("events"));
      return ended(source, "open", "error").then(() => source.close());
    },
    () => {
      const request = new XMLHttpRequest();
      request.open("GET", to("xhr"));
      request.send();
      return ended(request, "loadend");
    },
    ...(who === "page"
      ? [
          () => navigator.sendBeacon(to("beacon"), "data"),
          () => element("img", { src: to("image") }),
          () => element("iframe", { src: to("frame") }),
          () => element("link", { rel: "stylesheet", href: to("style") }),
        ]
      : [() => globalThis.importScripts(to("script"))]),
  ];
  await Promise.allSettled(ways.map(async (way) => way()));
}

/** What a second server hears from the page at `url` and from the real workers of an analysis run there. */
async function overheard(url) {
  const other = await listen((_, response) => response.end());
  const page = await browser.newPage();
  try {
    await page.goto(url);
    await page.evaluate(async (script) => {
      const { run } = await import(script);
      await run({ analysis: { method: "power", genes: 100, replicates: 2 } }, {}, { workers: 1 });
    }, `${site.url}setwise.js`);
    assert.ok(page.workers().length >= 2);
    await page.evaluate(tryToReach, [other.origin, "page"]);
    for (const worker of page.workers()) await worker.evaluate(tryToReach, [other.origin, "worker"]);
    return [...new Set(other.requests.map((request) => request.split("/")[1]))].sort();
  } finally {
    await page.close();
    other.close();
  }
}

test("the page and its workers reach no other server", async () => {
  assert.deepEqual(await overheard(site.url), []);
});

test("control: without the policy, every one of those attempts arrives", async () => {
  const ways = ["events", "fetch", "import", "socket", "xhr"];
  const expected = [
    ...[...ways, "beacon", "frame", "image", "style"].map((way) => `page-${way}`),
    ...[...ways, "script"].map((way) => `worker-${way}`),
  ];
  assert.deepEqual(await overheard(site.blank), expected.sort());
});
