// When something goes wrong, the page says what, keeps the user's data, and runs the next job.

import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, zipOf } from "./support.mjs";
import { example, textFile, visits } from "./visitor.mjs";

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

visit("a run can be cancelled at each of its stages, and then gives the answer of one that was not", async (visitor, page) => {
  await visitor.openExample("Androgen");
  await visitor.choose("Which pathways differ between groups?");
  await page.evaluate(() => {
    const stages = (globalThis.stages = new Set());
    new MutationObserver(() => {
      const stage = document.querySelector(".working:has(button) span")?.textContent;
      if (stage === undefined || stages.has(stage)) return;
      stages.add(stage);
      document.querySelector(".working button").click();
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  for (;;) {
    await visitor.press("Run");
    await visitor.settle();
    if (await page.locator(".summary").count()) break;
    assert.match(await visitor.text(".notice"), /cancelled/);
  }
  assert.ok((await page.evaluate(() => globalThis.stages.size)) > 3);
  const table = await visitor.save("TSV");

  await visitor.press("Remove this run");
  await page.reload();
  await visitor.openExample("Androgen");
  await visitor.press("Question");
  await visitor.run();
  assert.deepEqual(await visitor.save("TSV"), table);
});

visit("a run that is worked out again for its figure can be cancelled, and taken up again", async (visitor, page) => {
  await visitor.openExample("Androgen");
  await visitor.press("Question");
  await visitor.run();
  const [figure, project] = [await visitor.figure(), await visitor.save("Save project")];
  await page.reload();
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const cancel = document.querySelector(".drawing button");
      if (!cancel) return;
      observer.disconnect();
      cancel.click();
    });
    observer.observe(document.body, { subtree: true, childList: true });
  });
  await visitor.add(project);
  assert.match(await visitor.text(".figures .refusal"), /figure was cancelled/);
  await visitor.press("Try again");
  assert.equal(await visitor.figure(), figure);
});

visit("a file may be removed while it is being read", async (visitor, page) => {
  await visitor.score();
  await visitor.drop(example("all.tsv.gz"));
  const removed = page.waitForFunction(() => {
    const button = document.querySelector("progress[value]") && document.querySelector("[aria-label='Remove all.tsv.gz']");
    button?.click();
    return button;
  });
  await visitor.press("Use this file instead");
  await removed;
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
  await visitor.press("Replace that file");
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
  await visitor.figure("GSVA scores");
});

visit("a library that fails to download is reported, and can be tried again", async (visitor, page) => {
  site.broken.add("assets/hallmark.gmt.gz");
  await visitor.openExample("Leukaemia");
  assert.match(await visitor.text("section .refusal"), /could not load its own file assets\/hallmark/);
  site.broken.clear();
  await visitor.press("Try again");
  await page.getByText(/^Your data have [\d,]+ of their/).waitFor();
  visitor.errors = visitor.errors.filter((error) => !error.includes("404"));
});

visit("the first screen works without the rest of the page, whose download can be tried again", async (visitor, page) => {
  site.broken.add("setwise-app-rest.wasm");
  await visitor.press("Switch between light and dark");
  await visitor.enter("Paste a gene list", "TP53");
  for (const button of ["Use this list", /^Androgen/, "Results", "Question"]) {
    await visitor.press(button);
    assert.match(await visitor.text(".notice.refused"), /could not load its own file setwise-app-rest/);
    await visitor.press("Dismiss");
  }
  site.broken.clear();
  await visitor.press("Try again");
  await page.locator(".entry").first().waitFor();
  visitor.errors = visitor.errors.filter((error) => !error.includes("404"));
});

visit("a figure whose painter fails to download says so, and can be tried again", async (visitor) => {
  site.broken.add("setwise-painter_bg.wasm");
  await visitor.score();
  assert.match(await visitor.text(".figures .refusal"), /could not load its own file setwise-painter/);
  site.broken.clear();
  await visitor.press("Try again");
  await visitor.figure("GSVA scores");
  visitor.errors = visitor.errors.filter((error) => !error.includes("404"));
});

visit("a damaged or newer project is refused, and the work on the page stays", async (visitor, page) => {
  await visitor.score();
  const { buffer } = await visitor.save("Save project");
  const middle = buffer.length >> 1;
  for (const [name, content, cause] of [
    ["cut.setwise", buffer.subarray(0, middle), /damaged|not a/],
    ["garbled.setwise", Buffer.from(buffer).fill(0, middle, middle + 64), /damaged|cannot be read/],
    ["newer.setwise", zipOf({ "setwise/manifest.json": '{"format": 99}' }), /has format 99.*newer release/s],
  ]) {
    await visitor.drop(textFile(name, content));
    assert.match(await visitor.text(`.notice.refused:has-text("${name}")`), cause);
  }
  await scoreAgain(visitor);
  assert.equal(await page.locator(".runs button").count(), 2);
});
