// node bench/browser.mjs [--stages] [--exports] [--first-visit] RECIPE [WORKERS]: times run() in a fresh headless Chromium, from files on
// disk to tables. The engine is loaded first, as the page does while a user chooses, unless `--first-visit`. It prints the seconds, and how far the tab's memory rose above that of the
// empty page, in MB. `--stages` also tells when each stage began. `--exports` adds the seconds that it then takes to have
// every table as TSV and every figure as SVG.

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { launch, openApi, peakMegabytes, serveSite } from "../tests/browser/support.mjs";

const options = { stages: { type: "boolean" }, exports: { type: "boolean" }, "first-visit": { type: "boolean" } };
const { values: wanted, positionals: [recipePath, workers = "2"] } = parseArgs({ options, allowPositionals: true });
const recipe = JSON.parse(fs.readFileSync(recipePath, "utf8"));
const names = [...new Set(Object.values(recipe.inputs ?? {}).flat())].filter((name) => !name.startsWith("builtin:"));

async function loadEngine(workers) {
  const files = { "x.tsv": new Blob(["gene\tS1\tS2\tS3\nA\t1.5\t2\t3\nB\t2\t1\t5\n"]) };
  await globalThis.run({ inputs: { expression: "x.tsv" }, analysis: { method: "prepare" } }, files, { workers });
  // A browser that has just started is still busy with work of its own.
  await new Promise((resume) => setTimeout(resume, 1500));
}

async function exportAll() {
  const [{ tables, figures }, start] = [globalThis.result, performance.now()];
  for (const table of Object.values(tables)) table.toTsv();
  for (const figure of Object.values(figures)) await figure.toSvg();
  return (performance.now() - start) / 1000;
}

const [site, browser] = await Promise.all([serveSite(), launch()]);
try {
  const page = await openApi(browser, site, names.map((name) => path.resolve(path.dirname(recipePath), name)));
  const empty = await peakMegabytes(browser);
  if (!wanted["first-visit"]) await page.evaluate(loadEngine, Number(workers));
  const { seconds, stages } = await page.evaluate(
    async ([recipe, names, workers]) => {
      const files = Object.fromEntries(names.map((name) => [name, globalThis.files[name.split("/").pop()]]));
      const [start, stages] = [performance.now(), []];
      const elapsed = () => (performance.now() - start) / 1000;
      const onProgress = ({ stage, done, total }) => (done === 0 || done === total) && stages.push(`${elapsed().toFixed(3)} ${stage} ${done}/${total}`);
      globalThis.result = await globalThis.run(recipe, files, { workers, onProgress });
      return { seconds: elapsed(), stages };
    },
    [recipe, names, Number(workers)],
  );
  if (wanted.stages) console.error(stages.join("\n"));
  const numbers = [seconds.toFixed(3), ((await peakMegabytes(browser)) - empty).toFixed(0)];
  if (wanted.exports) numbers.push((await page.evaluate(exportAll)).toFixed(3));
  console.log(...numbers);
} finally {
  await Promise.all([site.close(), browser.close()]);
}
