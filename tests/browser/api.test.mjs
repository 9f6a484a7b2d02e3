// run() from setwise.js, as a page that imports it would use it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { command, fixture, launch, openApi, scratch, serveSite } from "./support.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const open = () => openApi(browser, site, ["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
const scoring = {
  inputs: { expression: "expression.tsv", samples: "samples.tsv", sets: ["sets.gmt"] },
  design: { variable: "group", test: "treated", reference: "control" },
  analysis: { method: "gsva" },
};
const endless = { analysis: { method: "power", replicates: 50_000 } };
const summaryOf = (page, recipe) => page.evaluate((recipe) => globalThis.run(recipe, globalThis.files).then((result) => result.summary), recipe);

/** Starts a long run, and waits until its tasks are under way. `globalThis.ended` gives the message that it ends with. */
function startEndless(page) {
  return page.evaluate((recipe) => new Promise((underWay) => {
    globalThis.controller = new AbortController();
    const options = { workers: 2, signal: globalThis.controller.signal, onProgress: ({ done }) => done > 1 && underWay() };
    globalThis.ended = globalThis.run(recipe, {}, options).catch((error) => `${error.name}: ${error.message}`);
  }), endless);
}

test("the scores are the command line's, byte for byte", async (t) => {
  const folder = scratch(t);
  fs.cpSync(fixture(""), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "recipe.json"), JSON.stringify(scoring));
  execFileSync(command, ["run", "recipe.json", "--out", "out"], { cwd: folder, stdio: "ignore" });

  const result = await (await open()).evaluate(async (recipe) => {
    const { tables, notes, recipe: completed } = await globalThis.run(recipe, globalThis.files);
    return { scores: tables.scores.toTsv(), called: tables.sets.toColumns().get("set").slice(0, 2), notes, completed };
  }, scoring);
  assert.equal(result.scores, fs.readFileSync(path.join(folder, "out/scores.tsv"), "utf8"));
  assert.deepEqual(result.called.sort(), ["DOWN", "UP"]);
  assert.equal(result.completed.analysis.kernel, "gaussian");
  assert.ok(result.notes.length > 0 && result.notes.every((note) => typeof note === "string"));
});

test("the number of workers changes no byte", async () => {
  const recipe = { analysis: { method: "power", genes: 300, replicates: 12 } };
  const tables = [];
  for (const workers of [1, 2, 5]) {
    const page = await open();
    tables.push(await page.evaluate(async ([recipe, workers]) => (await globalThis.run(recipe, {}, { workers })).tables.power.toTsv(), [recipe, workers]));
    assert.equal(page.workers().length, workers + 1);
    await page.close();
  }
  assert.equal(new Set(tables).size, 1);
});

test("a refusal gives the file, the line and the cause, and the next run works", async () => {
  const page = await open();
  await page.evaluate(() => (globalThis.files["bad.tsv"] = new Blob(["gene\ta\tb\tc\nG1\t1\t2\t3\nG2\t1\t2\nG3\t4\t5\t6\n"])));
  const reading = (expression) => summaryOf(page, { ...scoring, inputs: { ...scoring.inputs, expression } });
  await assert.rejects(reading("bad.tsv"), /bad\.tsv, line 3/);
  await assert.rejects(reading("absent.tsv"), /absent\.tsv: .* not given/);
  assert.match(await reading("expression.tsv"), /higher in treated/);
});

test("a run can be cancelled, and one started meanwhile then goes ahead", async () => {
  const page = await open();
  await startEndless(page);
  const next = summaryOf(page, scoring);
  assert.match(await page.evaluate(() => (globalThis.controller.abort(), globalThis.ended)), /^AbortError/);
  assert.match(await next, /higher in treated/);
});

for (const [victim, place] of [["the coordinator", 0], ["a worker of the pool", 1]]) {
  test(`when ${victim} dies, that is reported and it is replaced`, async () => {
    const page = await open();
    await page.evaluate(() => {
      globalThis.started = [];
      globalThis.Worker = class extends Worker {
        constructor(url) {
          super(url);
          globalThis.started.push(this);
        }
      };
    });
    await startEndless(page);
    const message = await page.evaluate((place) => (globalThis.started[place].terminate(), globalThis.ended), place);
    assert.match(message, /A worker stopped .* has been replaced/);
    assert.match(await summaryOf(page, scoring), /higher in treated/);
  });
}

test("a download that fails is reported, and tried again on the next run", async () => {
  const page = await open();
  const hallmark = { inputs: { sets: ["builtin:hallmark"] }, analysis: { method: "overlap" } };
  for (const name of ["setwise-worker_bg.wasm", "assets/hallmark.gmt.gz"]) {
    site.broken.add(name);
    await assert.rejects(summaryOf(page, hallmark), new RegExp(`could not load its own file ${name}`));
    site.broken.clear();
  }
  assert.match(await summaryOf(page, hallmark), /50 sets/);
});
