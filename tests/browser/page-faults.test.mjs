// When something goes wrong, the page says what, keeps the user's data, and runs the next job.

import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture } from "./support.mjs";
import { textFile, visits } from "./visitor.mjs";

const { site, visit } = await visits();
const matrix = fs.readFileSync(fixture("expression.tsv"), "utf8");
const FOUND = /higher in treated than in control/;

/** Starts a simulation that would take minutes. */
async function startEndless(visitor) {
  await visitor.choose("How many samples");
  await visitor.unfold("Advanced options");
  await visitor.enter("Replicates", "100000");
  await visitor.press("Run");
  await visitor.page.locator("progress[value]").waitFor();
}

async function scoreAgain(visitor) {
  await visitor.choose("Score each sample");
  assert.match(await visitor.run(), FOUND);
}

visit("a damaged file is refused at its line, and what was loaded stays loaded", async (visitor, page) => {
  await visitor.score();
  await visitor.drop(textFile("ragged.tsv", matrix.replace(/^(G100\t.*)\t.*$/m, "$1")));
  assert.match(await visitor.text(".file .refusal"), /ragged\.tsv, line 101/);
  await visitor.press("Remove ragged.tsv");
  await scoreAgain(visitor);
  assert.equal(await page.locator(".runs button").count(), 2);
});

visit("a refused option is named beside the form, and can be mended there", async (visitor) => {
  await visitor.score();
  await visitor.press("Question");
  await visitor.unfold("Advanced options");
  await visitor.enter("Alpha", "five percent");
  await assert.rejects(visitor.run(), /alpha is "five percent"\.\s+It must be a number/);
  await visitor.unfold("Advanced options");
  await visitor.enter("Alpha", "0.01");
  assert.match(await visitor.run(), FOUND);
  assert.match(await visitor.text(".changed"), /alpha from 0.05 to 0.01/);
});

visit("sets with no gene in the data are refused with examples from both sides", async (visitor) => {
  await visitor.add(fixture("expression.tsv"));
  assert.match(await visitor.text("section .refusal"), /G001/);
  await visitor.add(fixture("samples.tsv"), fixture("sets.gmt"));
  await scoreAgain(visitor);
});

visit("a run can be cancelled", async (visitor) => {
  await visitor.score();
  await startEndless(visitor);
  await visitor.press("Cancel");
  assert.match(await visitor.text(".notice"), /cancelled/);
  await scoreAgain(visitor);
});

visit("a file may be dropped during a run, and a new run takes its place", async (visitor, page) => {
  await visitor.score();
  await startEndless(visitor);
  await visitor.drop(textFile("list.txt", "G001\nG002\nG003\n"));
  await page.getByRole("group", { name: "list.txt" }).waitFor();
  await scoreAgain(visitor);
  assert.equal(await page.locator(".runs button").count(), 2);
});

visit("a new file of the same name leaves an earlier run with its own data", async (visitor) => {
  await visitor.score();
  await visitor.press("Data");
  await visitor.add(textFile("sets.gmt", fs.readFileSync(fixture("sets.gmt"), "utf8").replace(/^UP/m, "RENAMED")));
  await scoreAgain(visitor);
  assert.ok((await visitor.keys()).includes("RENAMED"));
  await visitor.press(/^1 GSVA/);
  await visitor.page.getByRole("gridcell", { name: "UP", exact: true }).click();
  await visitor.figure("UP");
});

visit("a worker that dies is reported and replaced", async (visitor, page) => {
  await page.evaluate(() => {
    globalThis.started = [];
    globalThis.Worker = class extends Worker {
      constructor(url) {
        globalThis.started.push(super(url));
      }
    };
  });
  await visitor.score();
  await startEndless(visitor);
  await page.evaluate(() => globalThis.started.forEach((worker) => worker.terminate()));
  assert.match(await visitor.text(".notice.refused"), /A worker stopped/);
  await scoreAgain(visitor);
});

visit("a library that fails to download is reported, and can be tried again", async (visitor, page) => {
  site.broken.add("assets/hallmark.gmt.gz");
  await visitor.openExample("Leukaemia");
  assert.match(await visitor.text("section .refusal"), /could not load its own file assets\/hallmark/);
  site.broken.clear();
  await visitor.press("Try again");
  await page.getByText(/^50 sets\. Your data have/).waitFor();
  visitor.errors = visitor.errors.filter((error) => !error.includes("404"));
});
