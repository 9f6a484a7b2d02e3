// A person at the page, for its tests and its screenshots.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { fixture, launch, root, serveSite, zipOf } from "./support.mjs";

/** The path of one of the examples' files. */
export const example = (name) => path.join(root, "web/assets/examples", name);

/** A file made of text, for `add`. */
export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** A matrix of genes G001, G002… by samples S0, S1…, for `add`. */
export function matrixFile(name, genes, samples) {
  const columns = Array.from({ length: samples }, (_, sample) => sample);
  const row = (_, gene) => [`G${String(gene + 1).padStart(3, "0")}`, ...columns.map((sample) => ((gene * 7 + sample * 13) % 97) / 8)];
  const rows = [["gene", ...columns.map((sample) => `S${sample}`)], ...Array.from({ length: genes }, row)];
  return textFile(name, rows.map((cells) => cells.join("\t")).join("\n"));
}

/** A workbook made of a tab-separated text for each worksheet, for `add`. */
export function workbookFile(name, worksheets) {
  const cell = (text) => (Number.isFinite(Number(text)) ? `<c><v>${text}</v></c>` : `<c t="inlineStr"><is><t>${text}</t></is></c>`);
  const rows = (text) => text.trim().split("\n").map((line) => `<row>${line.split("\t").map(cell).join("")}</row>`).join("");
  const titles = Object.keys(worksheets);
  const schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const links = (...targets) => {
    const link = ([type, target], id) => `<Relationship Id="r${id}" Type="${schema}/${type}" Target="${target}"/>`;
    return `<Relationships>${targets.map(link).join("")}</Relationships>`;
  };
  const tabs = titles.map((title, id) => `<sheet name="${title}" sheetId="${id + 1}" r:id="r${id}"/>`).join("");
  const parts = titles.map((title, id) => [`xl/worksheets/${id}.xml`, `<worksheet><sheetData>${rows(worksheets[title])}</sheetData></worksheet>`]);
  return textFile(name, zipOf({
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook xmlns:r="${schema}"><sheets>${tabs}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(...titles.map((_, id) => ["worksheet", `worksheets/${id}.xml`])),
    ...Object.fromEntries(parts),
  }));
}

const asFile = (file) => (typeof file === "string" ? textFile(path.basename(file), fs.readFileSync(file)) : file);

export class Visitor {
  /** What the page logged or threw that it should not have. */
  errors = [];

  static async arrive(browser, site, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block", ...options });
    const visitor = new Visitor(page);
    page.setDefaultTimeout(Number(process.env.SETWISE_PATIENCE_MS ?? 90_000));
    page.on("pageerror", (error) => visitor.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && visitor.errors.push(message.text()));
    await page.goto(site.url);
    await page.getByRole("heading", { level: 1 }).waitFor();
    return visitor;
  }

  constructor(page) {
    this.page = page;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  press(name) {
    return this.button(name).first().click();
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** The card of a file. */
  card(name) {
    return this.page.getByRole("group", { name, exact: true });
  }

  /** Types in a field, and leaves it. */
  async enter(label, text) {
    await this.field(label).fill(text);
    await this.field(label).blur();
  }

  unfold(summary) {
    return this.page.locator("summary", { hasText: summary }).first().click();
  }

  text(selector) {
    return this.page.locator(selector).first().innerText();
  }

  /** Waits until nothing is being read or run. */
  async settle() {
    await this.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    await this.page.locator(".working").first().waitFor({ state: "detached" });
  }

  /** Chooses files, each a path or a `textFile`. */
  async add(...files) {
    await this.page.locator("input[type=file]").setInputFiles(files.map(asFile));
    await this.settle();
  }

  /** Drops files on the window. */
  async drop(...files) {
    const sent = files.map(asFile).map(({ name, buffer }) => [name, buffer.toString("base64")]);
    await this.page.evaluate((sent) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of sent) dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, sent);
  }

  async openExample(title) {
    await this.press(new RegExp(`^${title}`));
    await this.page.locator(".file .account").first().waitFor();
    await this.settle();
  }

  async choose(question) {
    await this.press("Question");
    await this.page.locator(".questions").waitFor();
    // The list is made again once the files have been read, unless a run holds that up.
    if (!(await this.button("Cancel").count())) await this.settle();
    const entry = this.page.locator(".entry", { hasText: question });
    if (!(await entry.isVisible())) await this.unfold("More questions");
    await entry.click();
  }

  /** Presses a button that starts a run, and returns the finding. */
  async run(button = "Run") {
    await this.press(button);
    await this.settle();
    const refusal = this.page.locator(".notice.refused");
    if (await refusal.count()) throw new Error(await refusal.innerText());
    return this.text(".summary");
  }

  /** Scores the simulated study, or other files, and returns the finding. */
  async score(files = ["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture)) {
    await this.add(...files);
    await this.choose("Score each sample");
    return this.run();
  }

  /** The completed recipe of the run on show. */
  async recipe() {
    await this.unfold("Recipe, to repeat this run");
    return JSON.parse((await this.save("Save recipe")).buffer.toString());
  }

  /** Waits for the figure on show to be painted, and returns its text alternative. */
  async figure(title = "") {
    return this.page.locator(`canvas[style][aria-label*=${JSON.stringify(title || " ")}]`).getAttribute("aria-label");
  }

  /** The first cell of each row in view. */
  keys() {
    return this.page.locator('[role=gridcell][aria-colindex="1"]').allInnerTexts();
  }

  /** Presses a button that saves a file, and returns the file. */
  async save(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return textFile(download.suggestedFilename(), fs.readFileSync(await download.path()));
  }
}

/**
 * Serves the site and starts a browser for the tests of one file. Returns the site, and a `test` whose body is given a
 * visitor, and which fails if the page logs an error.
 */
export async function visits() {
  const [site, browser] = await Promise.all([serveSite(), launch()]);
  after(() => browser.close().finally(site.close));
  const visit = (name, body, options) =>
    test(name, async (t) => {
      const visitor = await Visitor.arrive(browser, site, options);
      try {
        await body(visitor, visitor.page, t);
        assert.deepEqual(visitor.errors, []);
      } finally {
        await visitor.page.close();
      }
    });
  return { site, visit };
}
