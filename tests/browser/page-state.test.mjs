// Changing one's mind: what belongs to a study or a run stays with it. `web/model/tests/state` has the rules themselves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { command, fixture, scratch } from "./support.mjs";
import { example, visits } from "./visitor.mjs";

const { visit } = await visits();
const STUDY = ["expression.tsv", "samples.tsv", "sets.gmt"];
const warns = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

visit("remedies stay with their study, and the report of the checks has every finding", async (visitor, page) => {
  await visitor.openExample("Leukaemia");
  await visitor.run("Check my samples");
  const findings = await page.locator(".findings p").allInnerTexts();
  const html = (await visitor.save("Save report")).buffer.toString();
  const reported = html.split("</header>")[0].replace(/&#39;|&apos;/g, "'");
  assert.deepEqual(findings.filter((finding) => !reported.includes(finding)), []);

  await visitor.press("Leave out 04016");
  await page.locator("li", { hasText: "04016 is recorded as male" }).getByText("Show figure").click();
  await visitor.figure();
  await visitor.press(/^1 /);
  await visitor.button("Run again").waitFor();

  await visitor.press("Data");
  await visitor.press("Remove all");
  await visitor.add(example("all.tsv.gz"), example("all-samples.tsv"));
  await visitor.press("Question");
  assert.match(await visitor.text(".form h2"), /Which pathways differ/);
  assert.doesNotMatch(await visitor.text(".form"), /04016/);

  await visitor.press("Results");
  await visitor.run("Run again");
  assert.equal((await visitor.recipe()).inputs.expression, "all.tsv.gz");
  await visitor.press("Put it back in the form");
  await visitor.button("Undo: Leave out 04016").waitFor();
});

visit("a sheet corrected on disk leaves the project whole, and the recipe comes with its files", async (visitor, page, t) => {
  const folder = scratch(t);
  const onDisk = (name) => path.join(folder, name);
  const choose = (...names) => page.locator("input[type=file]").setInputFiles(names.map(onDisk));
  STUDY.forEach((name) => fs.copyFileSync(fixture(name), onDisk(name)));
  await choose(...STUDY);
  await visitor.card("sets.gmt").waitFor();
  await visitor.choose("Score each sample");
  await visitor.run();
  fs.writeFileSync(onDisk("samples.tsv"), fs.readFileSync(fixture("samples.tsv"), "utf8").replaceAll("treated", "dosed"));
  await visitor.press("Data");
  await choose("samples.tsv");
  await visitor.press("Replace that file");
  await visitor.choose("Score each sample");
  assert.match(await visitor.run(), /higher in dosed/);

  await visitor.unfold("Recipe, to repeat this run");
  const unpacked = scratch(t);
  fs.writeFileSync(path.join(unpacked, "run.zip"), (await visitor.save("Save recipe with its files")).buffer);
  execFileSync("python3", ["-m", "zipfile", "-e", "run.zip", "."], { cwd: unpacked });
  const [, ...words] = (await visitor.text("pre")).split(" ");
  assert.match(execFileSync(command, words, { cwd: unpacked, stdio: "pipe" }).toString(), /higher in dosed/);

  const project = await visitor.save("Save project");
  await page.reload();
  await visitor.add(project);
  await visitor.press(/^1 GSVA/);
  assert.match(await visitor.text(".summary"), /higher in treated/);
  await visitor.figure("GSVA scores");
});

visit("figure settings outlast a change of tab, and go into the report and the project", async (visitor, page) => {
  const title = async () => {
    await visitor.figure();
    if (!(await visitor.field("Title").isVisible())) await visitor.unfold("Edit and save this figure");
    return visitor.field("Title").inputValue();
  };
  const chooseSet = async (name) => {
    await page.getByRole("gridcell", { name, exact: true }).click();
    await visitor.figure(name);
  };
  await visitor.score();
  await visitor.press("Remove this run");
  await visitor.press("Question");
  await visitor.run();
  await chooseSet("UP");
  await title();
  await visitor.enter("Title", "My own title");
  await visitor.enter("Width (mm)", "85");
  await chooseSet("DOWN");
  assert.equal(await title(), "");
  await visitor.press("Heatmap");
  await visitor.figure("GSVA scores");
  await chooseSet("UP");
  assert.deepEqual([await title(), await visitor.field("Width (mm)").inputValue()], ["My own title", "85"]);
  assert.match((await visitor.save("Save report")).buffer.toString(), />My own title</);

  const project = await visitor.save("Save project");
  await page.reload();
  await visitor.add(project);
  assert.equal(await title(), "My own title");
  assert.match(await visitor.text(".runs button"), /^2/);
});

visit("a cancelled run leaves the earlier run's figure", async (visitor, page) => {
  await visitor.score();
  const figure = await visitor.figure();
  await visitor.choose("How many samples");
  await visitor.unfold("Advanced options");
  await visitor.enter("Replicates", "100000");
  await visitor.press("Run");
  await page.locator("progress[value]").waitFor();
  await visitor.press("Cancel");
  assert.equal(await visitor.figure(), figure);
});

visit("a table that is searched says that it is saved whole", async (visitor) => {
  await visitor.score();
  await visitor.enter("Search", "random");
  const [, rows] = (await visitor.text(".downloads .soft")).match(/^Save all (\d+) rows/);
  assert.equal((await visitor.save("TSV")).buffer.toString().trimEnd().split("\n").length, Number(rows) + 1);
});

visit("Back goes back a step, and leaving files behind warns", async (visitor, page) => {
  assert.ok(!(await warns(page)));
  await visitor.add(...STUDY.map(fixture));
  assert.ok(await warns(page));
  await visitor.choose("Score each sample");
  await visitor.run();
  for (const [move, heading] of [["goBack", /would you like to know/], ["goBack", /Your data/], ["goForward", /would you like to know/]]) {
    await page[move]();
    await page.getByRole("heading", { level: 1, name: heading }).waitFor();
  }
});
