// node bench/page.mjs [--shots FOLDER] [--steps PATTERN] RECIPE...: drops each recipe and its files on the page in a fresh
// headless Chromium, runs it, and explores and saves the result as a person would. It prints how long each step took, and
// the longest task of the page's own thread meanwhile, which should stay under 100 ms. `--shots` keeps a picture of every
// step, and `--steps` chooses among those that follow the run.

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { launch, peakMegabytes, serveSite } from "../tests/browser/support.mjs";
import { Visitor } from "../tests/browser/visitor.mjs";

const options = { shots: { type: "string" }, steps: { type: "string", default: "" } };
const { values: { shots, steps }, positionals: recipes } = parseArgs({ options, allowPositionals: true });
const EXPORTS = ["TSV", "Excel", "Matrix (GCT)", "SVG", "PDF", "PNG", "Save report", "Save project"];
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** The longest task of the page's thread in a trace, in milliseconds by the clock and of CPU time. */
function longestTask(trace) {
  const { traceEvents } = JSON.parse(trace);
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const pages = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && pages.has(threadOf(event)));
  return ["dur", "tdur"].map((clock) => (tasks.reduce((most, task) => Math.max(most, task[clock] ?? 0), 0) / 1000).toFixed(0));
}

/** Presses the down arrow in the table five times, and gives the median wait until the figure has been painted anew. */
async function chooseRows() {
  const waits = [];
  for (let press = 0; press < 5; press++) {
    const [start, watch] = [performance.now(), { subtree: true, attributeFilter: ["style"] }];
    await new Promise((painted) => {
      const observer = new MutationObserver((changes) => changes.some(({ target }) => target.tagName === "CANVAS") && painted(observer.disconnect()));
      observer.observe(document.querySelector(".figures"), watch);
      document.querySelector(".grid").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
    });
    waits.push(performance.now() - start);
  }
  return waits.sort((a, b) => a - b)[2];
}

/** Scrolls the table down and across as a fast wheel would, from its middle on, and gives the mean time of a frame. */
async function scrollAcross() {
  const [grid, start, frames] = [document.querySelector(".grid"), performance.now(), 120];
  for (let frame = 1; frame <= frames; frame++) {
    grid.scrollTo(10 * frame, grid.scrollHeight / 2 + 100 * frame);
    await new Promise(requestAnimationFrame);
  }
  grid.scrollTo(0, 0);
  return (performance.now() - start) / frames;
}

async function explore(browser, site, recipe) {
  const name = path.basename(recipe, ".json");
  const inputs = Object.values(JSON.parse(fs.readFileSync(recipe, "utf8")).inputs ?? {}).flat().filter((input) => !input.startsWith("builtin:"));
  const visitor = await Visitor.arrive(browser, site);
  const { page } = visitor;
  page.setDefaultTimeout(1_800_000);
  const idle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))));
  /** Times `act`, unless that gives a number of milliseconds of its own. */
  const step = async (label, act) => {
    await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
    const start = performance.now();
    const own = await act();
    const milliseconds = typeof own === "number" ? own : performance.now() - start;
    await idle();
    printRow(name, label, milliseconds.toFixed(0), ...longestTask(await browser.stopTracing()), (await peakMegabytes(browser)).toFixed(0));
    if (shots) await page.screenshot({ path: path.join(shots, `${name}-${label.replace(/\W+/g, "-")}.png`), fullPage: true });
  };

  await step("read the files", async () => {
    await page.locator("input[type=file]").setInputFiles([recipe, ...inputs.map((input) => path.resolve(path.dirname(recipe), input))]);
    await page.locator(".file :is(.account, .refusal)").first().waitFor();
    await visitor.settle();
  });
  await step("open the form", () => visitor.press("Question"));
  await step("run", () => visitor.run().then(() => visitor.figure()));
  const optional = (label, act) => new RegExp(steps).test(label) && step(label, act);
  await optional("choose a row", () => page.evaluate(chooseRows));
  await visitor.unfold("Edit and save this figure");
  for (const button of EXPORTS) {
    const saved = () => Promise.all([page.waitForEvent("download"), visitor.press(button)]);
    if (await visitor.button(button).count()) await optional(`save: ${button}`, saved);
  }
  for (const tab of await page.locator(".figures .tab").all()) {
    await optional(`figure: ${await tab.innerText()}`, () => tab.click().then(() => visitor.figure()));
  }
  for (const table of await visitor.field("Table").locator("option:nth-child(-n+2)").allInnerTexts()) {
    await optional(`table: ${table}`, () => visitor.field("Table").selectOption({ label: table }));
    await optional(`a frame of scrolling ${await visitor.text(".foot span")}`, () => page.evaluate(scrollAcross));
    await optional("sort by name", () => page.locator("[role=columnheader] button").first().click());
    await optional("search", () => visitor.enter("Search", "1").then(() => visitor.enter("Search", "")));
  }
  if (visitor.errors.length > 0) throw new Error(visitor.errors.join("\n"));
}

printRow("Recipe", "Step", "Wait (ms)", "Longest task (ms)", "Its CPU time (ms)", "Tab's peak (MB)");
printRow(...Array(6).fill("---"));
for (const recipe of recipes) {
  const [site, browser] = await Promise.all([serveSite(), launch()]);
  await explore(browser, site, recipe).finally(() => browser.close().finally(site.close));
}
