// Memory: it does not grow with the number of runs, and running out of it loses nothing.

import assert from "node:assert/strict";
import { fixture } from "./support.mjs";
import { matrixFile, textFile, visits } from "./visitor.mjs";

const { visit } = await visits();
const MEGABYTE = 1 << 20;

/** Handles to the WebAssembly memory of the page, and of each of its workers. */
async function memories(page) {
  const own = await page.evaluateHandle(async () => {
    const { src, dataset } = document.getElementById("boot");
    return (await import(new URL(dataset.js, src))).initSync().memory;
  });
  return { own, workers: await Promise.all(page.workers().map((worker) => worker.evaluateHandle("wasm_bindgen.initSync().memory"))) };
}

/** Takes all the addresses that a memory has left, which costs nothing while they stay untouched. */
const exhaust = (handle) => handle.evaluate((memory) => void memory.grow(65_536 - memory.buffer.byteLength / 65_536));

async function footprint(page) {
  const { own, workers } = await memories(page);
  const sizeOf = (handle) => handle.evaluate((memory) => memory.buffer.byteLength);
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  return {
    page: await sizeOf(own),
    workers: (await Promise.all(workers.map(sizeOf))).reduce((sum, size) => sum + size),
    scripts: (await session.send("Runtime.getHeapUsage")).usedSize,
    threads: workers.length,
    ...(await session.send("Memory.getDOMCounters")),
  };
}

/** Runs the form with each tau, which rescores, and removes the run once its figure is painted. Runs in the page. */
async function runAndRemove(taus) {
  const find = async (selector, text = "") => {
    for (;;) {
      const found = [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
      if (found) return found;
      await new Promise((resume) => setTimeout(resume));
    }
  };
  for (const tau of taus) {
    (await find("nav button", "Question")).click();
    (await find("summary", "Advanced options")).click();
    Object.assign((await find("label", "Tau")).control, { value: tau }).dispatchEvent(new Event("change", { bubbles: true }));
    (await find(".run button:enabled")).click();
    await find("canvas[style]");
    (await find("[aria-label='Remove this run']")).click();
    await find("h1", "No results yet");
  }
}

visit("fifty runs in a row do not grow memory", async (visitor, page) => {
  await visitor.score([matrixFile("wide.tsv", 200, 1000), fixture("sets.gmt")]);
  await visitor.press("Remove this run");
  const taus = (first, runs) => Array.from({ length: runs }, (_, run) => 1 + (first + run) / 100);
  await page.evaluate(runAndRemove, taus(0, 10));
  const before = await footprint(page);
  await page.evaluate(runAndRemove, taus(10, 50));
  const after = await footprint(page);
  // Fifty of these results take 4 MB. Leptos keeps a few kB for each view that has gone.
  const allowed = { page: 1.5 * MEGABYTE, workers: 1.5 * MEGABYTE, scripts: MEGABYTE, threads: 0, nodes: 50, jsEventListeners: 10 };
  for (const [part, growth] of Object.entries(allowed)) assert.ok(after[part] <= before[part] + growth, `${part}: ${before[part]} to ${after[part]}`);
});

visit("a worker that runs out of memory is replaced, and the same job then runs", async (visitor, page) => {
  await visitor.score();
  await visitor.press("Data");
  await visitor.press("Remove all");
  // The scores of these sets need more memory than reading the files has left free.
  const members = (set) => Array.from({ length: 20 }, (_, member) => `G${100 + ((set + member * (1 + (set % 7))) % 900)}`);
  const sets = Array.from({ length: 6000 }, (_, set) => [`set${set}`, "", ...members(set)].join("\t"));
  await visitor.add(matrixFile("wide.tsv", 1000, 400), textFile("many.gmt", sets.join("\n")));
  await visitor.choose("Score each sample");
  await Promise.all((await memories(page)).workers.map(exhaust));
  await assert.rejects(visitor.run(), /ran out of memory.*files are still loaded/);
  await visitor.run();
  assert.equal(await page.locator(".runs button").count(), 2);
});

visit("a result too large for the page is refused, and earlier runs stay", async (visitor, page) => {
  const summary = await visitor.score();
  await visitor.press("Data");
  await visitor.press("Remove all");
  await visitor.add(matrixFile("wide.tsv", 3000, 400));
  await visitor.choose("Prepare and export");
  await exhaust((await memories(page)).own);
  await assert.rejects(visitor.run(), /no room for another 10 MB/);
  await visitor.press("Results");
  assert.equal(await visitor.text(".summary"), summary);
});
