// Exploring a result, and taking it away.

import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture } from "./support.mjs";
import { matrixFile, textFile, visits } from "./visitor.mjs";

const { site, visit } = await visits();

visit("the table sorts, searches, and finds the sets of a gene", async (visitor, page) => {
  await visitor.score();
  const sets = await visitor.keys();
  await visitor.press("Gene set");
  assert.equal((await visitor.keys())[0], sets.toSorted()[0]);
  await visitor.enter("Search", "random");
  assert.deepEqual(await visitor.keys(), sets.filter((set) => set.startsWith("RANDOM")).sort());
  await visitor.enter("Search", "g001");
  await page.getByText(/g001 is in \d+ set/).waitFor();
  const holding = fs.readFileSync(fixture("sets.gmt"), "utf8").split("\n").filter((line) => line.split("\t").includes("G001"));
  assert.deepEqual(await visitor.keys(), holding.map((line) => line.split("\t")[0]).filter((set) => sets.includes(set)).sort());
  await visitor.enter("Search", "no such thing");
  assert.equal(await visitor.text(".no-rows"), "Nothing matches this search.");
});

visit("a row chosen by keyboard shows its figure, and a click in a figure chooses its row", async (visitor, page) => {
  await visitor.score();
  const sets = await visitor.keys();
  const second = sets[1];
  await page.getByRole("grid").press("ArrowDown");
  await visitor.figure(second);
  assert.equal(await visitor.text(".chosen h2"), second);

  await visitor.press("Heatmap");
  await visitor.figure("GSVA scores");
  const canvas = page.locator("canvas");
  const { width, height } = await canvas.boundingBox();
  assert.equal(await canvas.evaluate((canvas) => canvas.width), 2 * Math.round(width));
  const other = sets.filter((set) => set !== second);
  let named;
  for (let share = 0.4; !other.includes(named); share += 0.08) {
    await page.mouse.move(0, 0);
    await canvas.hover({ position: { x: width / 2, y: height * share } });
    named = await visitor.text(".tooltip span");
  }
  await page.mouse.down();
  await page.mouse.up();
  await page.getByRole("row", { selected: true }).getByRole("gridcell", { name: named, exact: true }).waitFor();

  await visitor.press("Zoom in");
  await page.locator("canvas.zoomed").waitFor();
}, { deviceScaleFactor: 2 });

visit("a large table keeps only what is in view in the document, and is saved whole", async (visitor, page) => {
  await visitor.add(matrixFile("wide.tsv", 3000, 400));
  await visitor.choose("Prepare and export");
  await visitor.run();
  await page.getByRole("grid").evaluate((grid) => grid.scrollTo(1e7, 1e7));
  await page.getByRole("gridcell", { name: "G3000" }).waitFor();
  await page.getByRole("columnheader", { name: "S399" }).waitFor();
  assert.ok((await page.getByRole("gridcell").count()) < 1000);
  const lines = (await visitor.save("TSV")).buffer.toString().trimEnd().split("\n");
  assert.deepEqual([lines.length, new Set(lines.map((line) => line.split("\t")[0])).size], [3001, 3001]);
  assert.match((await visitor.save("Matrix (GCT)")).buffer.toString(), /^#1.2\n3000\t400\n/);
});

visit("two runs are set against each other", async (visitor) => {
  await visitor.score();
  await visitor.press("Question");
  await visitor.field("Method").selectOption("zscore");
  await visitor.run();
  await visitor.field("Compare with another run").selectOption("1");
  await visitor.press("One against another");
  assert.match(await visitor.figure("One run against another"), /sets tested in both runs/);
});

visit("a table of sets leads on to whether their genes move together", async (visitor) => {
  await visitor.score();
  await visitor.run("Do these genes move together?");
  assert.equal((await visitor.recipe()).analysis.method, "set_pca");
  await visitor.run("Which one carries the signal?");
  assert.equal((await visitor.recipe()).analysis.method, "split_overlap");
});

visit("figures, tables and the report are saved, and only our own files are ever asked for", async (visitor, page) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  const summary = await visitor.score();
  await visitor.unfold("Edit and save this figure");
  await visitor.enter("Title", "My own title");
  await visitor.enter("Width (mm)", "127");
  assert.match((await visitor.save("SVG")).buffer.toString(), />My own title</);
  assert.equal((await visitor.save("PDF")).buffer.toString("latin1", 0, 5), "%PDF-");
  assert.equal((await visitor.save("PNG")).buffer.readUInt32BE(16), 1500, "five inches at 300 dpi");
  assert.match((await visitor.save("TSV")).buffer.toString(), /^set\t.*\n(UP|DOWN)\t/);
  assert.equal((await visitor.save("Excel")).buffer.toString("latin1", 0, 2), "PK");
  assert.ok((await visitor.save("Save report")).buffer.toString().includes(summary));

  const own = (request) => request.startsWith("GET blob:") || (request.startsWith(`GET ${site.url}`) && !request.includes("?"));
  assert.deepEqual(requests.filter((request) => !own(request)), []);
  assert.deepEqual(await page.evaluate(async () => [localStorage.length, sessionStorage.length, await indexedDB.databases()]), [0, 0, []]);
});

visit("a table saved for Excel is read back as it was", async (visitor, page) => {
  await visitor.add(fixture("expression.tsv"));
  const account = await visitor.text(".file .account");
  await visitor.choose("Prepare and export");
  await visitor.run();
  await visitor.drop(await visitor.save("Excel"));
  await visitor.press("Use this file instead");
  await page.getByRole("group", { name: /xlsx$/ }).locator(".account", { hasText: account }).waitFor();
});

visit("leaving unsaved results warns, and a saved project reopens whole", async (visitor, page) => {
  const warns = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  const summary = await visitor.score();
  assert.ok(await warns());
  const project = await visitor.save("Save project");
  assert.ok(!(await warns()));

  await page.reload();
  await visitor.add(textFile("cut.setwise", project.buffer.subarray(0, 2000)));
  assert.match(await visitor.text(".notice.refused"), /^cut\.setwise: /);
  await visitor.add(project);
  assert.equal(await visitor.text(".summary"), summary);
  await visitor.figure("GSVA scores");
  await visitor.press("Question");
  assert.equal(await visitor.run(), summary);
});

visit("a saved recipe, dropped with its files, repeats the run", async (visitor, page) => {
  await visitor.add(...["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
  await visitor.choose("Score each sample");
  await visitor.field("Method").selectOption("ssgsea");
  await visitor.field("batch").check();
  await visitor.run();
  const recipe = await visitor.recipe();
  await visitor.press("Remove this run");
  await page.reload();
  await visitor.add(textFile("recipe.json", JSON.stringify(recipe)), ...["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
  await visitor.press("Question");
  await visitor.run();
  assert.deepEqual(await visitor.recipe(), recipe);
});

visit("names like HTML or formulas stay text, on the page and in every export", async (visitor, page) => {
  const [tag, formula] = ["<img src=x onerror=alert(1)>", "=SUM(A1:A9)"];
  const renamed = (name) => textFile(name, fs.readFileSync(fixture(name), "utf8").replace(/^UP/m, tag).replace(/^DOWN/m, formula).replace("S01", "<b>S01</b>"));
  await visitor.score(["expression.tsv", "samples.tsv", "sets.gmt"].map(renamed));
  assert.deepEqual((await visitor.keys()).slice(0, 2).sort(), [tag, formula]);
  assert.equal(await page.locator("main :is(img, b)").count(), 0);
  assert.match((await visitor.save("TSV")).buffer.toString(), /^'=SUM/m);
  await visitor.unfold("Edit and save this figure");
  for (const button of ["SVG", "Save report"]) {
    const text = (await visitor.save(button)).buffer.toString();
    assert.ok(text.includes("&lt;img") && !text.includes(tag) && !text.includes("<b>S01"), button);
  }
});
