// The page for everyone: axe's rules on each screen, a narrow window, the keyboard, and Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import puppeteer from "puppeteer-core";
import { findProgram } from "./support.mjs";
import { example, visits } from "./visitor.mjs";

const { site, visit } = await visits();

/** Opens every fold, and checks the screen. */
async function audit(page, screen) {
  await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`), [], screen);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${screen} fits the window`);
}

for (const [colorScheme, width] of [["light", 1440], ["dark", 600]]) {
  visit(`axe finds no violation on any screen, ${colorScheme} at ${width} px`, async (visitor, page) => {
    await audit(page, "welcome");
    await visitor.press("Results");
    await audit(page, "no results");
    await visitor.press("Data");
    await visitor.add(example("tissues.tsv.gz"), example("tissues-samples.tsv"));
    await audit(page, "data");
    await visitor.choose("Score each sample");
    await audit(page, "question");
    await visitor.run();
    await visitor.figure();
    await audit(page, "results");
  }, { colorScheme, viewport: { width, height: 900 } });
}

visit("an answer is reached by keyboard alone", async (visitor, page) => {
  const reach = async (name) => {
    const target = visitor.button(name).and(page.locator(":enabled"));
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((button) => button === document.activeElement)); tabs++) {
      assert.ok(tabs < 60, `${name} can be reached`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  for (const name of [/^Leukaemia/, "Choose a question", "Run"]) await reach(name);
  assert.match(await visitor.text(".summary"), /in BCR\/ABL than in NEG/);
});

test("the main path works in Firefox", async () => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram(process.env.FIREFOX, "firefox", "firefox-esr") });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.setViewport({ width: 1280, height: 900 });
    await page.goto(site.url);
    await (await page.waitForSelector("input[type=file]")).uploadFile(example("androgen.tsv.gz"), example("androgen-samples.tsv"));
    await page.waitForSelector(".file .account");
    for (const button of [".heading .primary", ".run button:enabled"]) await (await page.waitForSelector(button)).click();
    await page.waitForSelector("canvas[style]");
    assert.match(await page.$eval(".summary", (summary) => summary.textContent), /higher in androgen than in control/);
  } finally {
    await browser.close();
  }
});
