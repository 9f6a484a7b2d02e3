// node bench/browser.mjs RECIPE [WORKERS]: times run() in a fresh headless Chromium, from files on disk to tables, worker
// start-up included. It prints the seconds, and how far the tab's memory rose above that of the empty page, in MB. With
// STAGES=1, it also prints when each stage began.

import fs from "node:fs";
import path from "node:path";
import { launch, openApi, peakMegabytes, serveSite } from "../tests/browser/support.mjs";

const [recipePath, workers = "2"] = process.argv.slice(2);
const recipe = JSON.parse(fs.readFileSync(recipePath, "utf8"));
const names = [...new Set(Object.values(recipe.inputs ?? {}).flat())].filter((name) => !name.startsWith("builtin:"));

const [site, browser] = await Promise.all([serveSite(), launch()]);
try {
  const page = await openApi(browser, site, names.map((name) => path.resolve(path.dirname(recipePath), name)));
  const empty = await peakMegabytes(browser);
  const { seconds, stages } = await page.evaluate(
    async ([recipe, names, workers]) => {
      const files = Object.fromEntries(names.map((name) => [name, globalThis.files[name.split("/").pop()]]));
      const [start, stages] = [performance.now(), []];
      const elapsed = () => (performance.now() - start) / 1000;
      const onProgress = ({ stage, done, total }) => (done === 0 || done === total) && stages.push(`${elapsed().toFixed(3)} ${stage} ${done}/${total}`);
      await globalThis.run(recipe, files, { workers, onProgress });
      return { seconds: elapsed(), stages };
    },
    [recipe, names, Number(workers)],
  );
  if (process.env.STAGES) console.error(stages.join("\n"));
  console.log(seconds.toFixed(3), ((await peakMegabytes(browser)) - empty).toFixed(0));
} finally {
  await Promise.all([site.close(), browser.close()]);
}
