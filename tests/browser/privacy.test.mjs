// Neither the page nor its workers can reach another server, even if their own code tried.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { tryToReach } from "./leaks.mjs";
import { launch, listen, serveSite } from "./support.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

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

test("nor does a sandboxed frame", async (t) => {
  const [other, page] = [await listen((_, response) => response.end()), await browser.newPage()];
  t.after(other.close);
  await page.goto(site.blank);
  await page.setContent(`<iframe sandbox="allow-scripts" src="${site.url}"></iframe>`);
  await page.locator("iframe").contentFrame().getByRole("heading", { level: 1 }).waitFor();
  await page.frames()[1].evaluate(tryToReach, [other.origin, "page"]);
  assert.deepEqual(other.requests, []);
});

test("control: without the policy, every one of those attempts arrives", async () => {
  const ways = ["events", "fetch", "import", "socket", "xhr"];
  const expected = [
    ...[...ways, "beacon", "frame", "image", "style"].map((way) => `page-${way}`),
    ...[...ways, "script"].map((way) => `worker-${way}`),
  ];
  assert.deepEqual(await overheard(site.blank), expected.sort());
});
