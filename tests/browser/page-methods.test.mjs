// The methods whose forms or figures have parts of their own.

import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture } from "./support.mjs";
import { textFile, visits } from "./visitor.mjs";

const { visit } = await visits();
const STUDY = ["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture);

async function ask(visitor, question, ...more) {
  await visitor.add(...STUDY, ...more);
  await visitor.choose(question);
}

/** Opens each figure of the run on show. */
async function leafThrough(visitor) {
  for (const tab of await visitor.page.locator(".figures .tab").all()) {
    await tab.click();
    await visitor.figure();
  }
}

visit("a preset fills in the options, and a p at its floor is shown as a bound", async (visitor) => {
  await ask(visitor, "Which pathways are enriched in my ranked genes?");
  await visitor.field("Preset").selectOption({ index: 1 });
  await visitor.unfold("Advanced options");
  assert.equal(await visitor.field("Ranking").inputValue(), "signal_to_noise");
  await visitor.enter("Permutations", "100");
  assert.equal(await visitor.field("Preset").inputValue(), "own");
  await visitor.field("Preset").selectOption("default");
  await visitor.field("Permute").selectOption("genes");
  await visitor.enter("Min p", "0.0001");
  await visitor.run();
  assert.match(await visitor.text("[role=row]:has(:text-is('UP'))"), /< 1\.0e-4/);
});

for (const [question, method] of [["are significant with every GSEA weight", "ees"], ["Which variant", "benchmark"]]) {
  visit(`${method} runs from its form`, async (visitor) => {
    await ask(visitor, question);
    await visitor.run();
    assert.equal((await visitor.recipe()).analysis.method, method);
    await leafThrough(visitor);
  });
}

visit("a second cohort's design is picked from its own sheet", async (visitor, page) => {
  const sheet = fs.readFileSync(fixture("samples.tsv"), "utf8").replace("group", "arm").replaceAll("treated", "drug");
  await visitor.add(...STUDY);
  await visitor.add(textFile("other.tsv", sheet));
  await page.getByRole("group", { name: "other.tsv" }).getByLabel("Used as").selectOption("second_samples");
  await visitor.choose("Do two cohorts agree?");
  await visitor.field("The second cohort has its own design").check();
  const second = page.getByRole("group", { name: "Second cohort" });
  await second.getByLabel("Compare by").selectOption("arm");
  await second.getByLabel("batch").check();
  await visitor.run();
  const { design, analysis } = await visitor.recipe();
  assert.deepEqual([design.variable, design.covariates], ["group", []]);
  const { variable, test, reference, covariates } = analysis.second_design;
  assert.deepEqual([variable, test, reference, covariates], ["arm", "drug", "control", ["batch"]]);
  await leafThrough(visitor);
});

visit("a node of a network can be dragged, and the network saved as GraphML", async (visitor, page) => {
  await ask(visitor, "How redundant are these sets?");
  await visitor.run();
  await visitor.press("Enrichment map");
  await visitor.figure();
  await visitor.unfold("Edit and save this figure");
  assert.match((await visitor.save("GraphML")).buffer.toString(), /<graphml[^]*<node[^]*UP/);

  const canvas = page.locator("canvas");
  const { width } = await canvas.boundingBox();
  await visitor.enter("Width (mm)", String((width * 25.4) / 96));
  const firstNode = async () => (await visitor.save("SVG")).buffer.toString().match(/<circle cx="(.+?)" cy="(.+?)"/).slice(1).map(Number);
  const [x, y] = await firstNode();
  await canvas.hover({ position: { x, y } });
  await page.locator(".tooltip").waitFor();
  await page.mouse.down();
  const target = { x: width / 2, y: 100 };
  const corner = await canvas.boundingBox();
  await page.mouse.move(corner.x + target.x, corner.y + target.y, { steps: 20 });
  await page.mouse.up();
  const moved = await firstNode();
  assert.ok(Math.hypot(moved[0] - target.x, moved[1] - target.y) < 3, `from ${[x, y]} to ${moved}`);
});
