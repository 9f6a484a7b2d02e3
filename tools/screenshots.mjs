// Makes the pictures in docs/images from the built site: `./dev build && node tools/screenshots.mjs`.
// If pngquant is installed, it makes them smaller.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { launch, root, serveSite } from "../tests/browser/support.mjs";
import { Visitor } from "../tests/browser/visitor.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
const arrive = () => Visitor.arrive(browser, site, { viewport: { width: 1440, height: 900 }, colorScheme: "light" });

/** Photographs the top of the page. @param {Visitor} visitor @param {string} name @param {number} height */
async function shoot({ page }, name, height) {
  const file = path.join(root, "docs/images", `${name}.png`);
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: file, fullPage: true, clip: { x: 0, y: 0, width: 1440, height } });
  spawnSync("pngquant", ["--force", "--strip", "--nofs", "--output", file, file]);
}

try {
  const first = await arrive();
  await first.openExample("Influenza");
  await first.figure();
  await shoot(first, "data", 1560);
  await first.press("Choose a question");
  await shoot(first, "question", 860);
  await first.run();
  await first.figure();
  await shoot(first, "overview", 900);
  await first.page.getByRole("gridcell", { name: "Interferon alpha response" }).first().click();
  await first.figure("Interferon alpha");
  await shoot(first, "chosen-set", 1180);

  const second = await arrive();
  await second.openExample("Leukaemia");
  await second.run("Check my samples");
  await second.figure();
  await second.press("Adjust for ploidy");
  await shoot(second, "check-samples", 760);

  const third = await arrive();
  await third.openExample("Patient survival");
  await third.press("Choose a question");
  await third.run();
  await third.figure();
  await shoot(third, "survival", 1050);
} finally {
  await browser.close();
  site.close();
}
