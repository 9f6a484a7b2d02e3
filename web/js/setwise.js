// Setwise's JavaScript API: gene set analysis in Web Workers, with no data leaving the browser.

import { ask } from "./runtime/engine.js";
import { extras } from "./runtime/extras.js";
import { compileOwn, once } from "./runtime/site.js";
import startTables, { toColumns, toTsv } from "./setwise-tables.js";

/** @import { FigureOrder, SentReport } from "./runtime/messages.js" */
/** @typedef {import("./recipe.js").Recipe} Recipe */
/** @typedef {import("./runtime/messages.js").Finding} Finding */
/** @typedef {import("./runtime/engine.js").Options} Options */
/**
 * @typedef {object} Result
 * @property {string} summary The finding, in a sentence or two.
 * @property {Record<string, Table>} tables The tables by name, the main one first.
 * @property {Record<string, Figure>} figures The figures by name. None is drawn until it is asked for.
 * @property {Finding[]} findings What deserves a look, such as a sample that seems mislabelled.
 * @property {string[]} notes What was done with the inputs. Reasons for doubt start with "Warning:".
 * @property {Recipe} recipe The recipe with every default and automatic choice filled in.
 * @property {string} methods A paragraph for a paper's methods section.
 * @property {string[]} citations The works that the paragraph cites.
 */
/**
 * @typedef {object} FigureOptions
 * @property {Record<string, string | number | boolean>} [show] Choices, such as `{ set: "HALLMARK_HYPOXIA" }`.
 * @property {number} [width] In pixels, of which there are 96 to an inch; by default 720.
 * @property {number} [height] By default, what suits the figure.
 * @property {"light" | "dark"} [theme]
 * @property {string} [title] In place of the figure's own. Empty text leaves it out.
 * @property {AbortSignal} [signal]
 */

const loadTables = once(async () => startTables({ module_or_path: await compileOwn("setwise-tables_bg.wasm") }));

/** One table of a result. */
export class Table {
  #packed;

  /** Tables come from {@link run}. @param {SentReport["tables"][number]} sent */
  constructor({ name, title, rows, bytes }) {
    /** Its name, as in `scores`. */
    this.name = name;
    /** What a row is. */
    this.title = title;
    /** The number of rows. */
    this.rows = rows;
    this.#packed = bytes;
  }

  /** The table as tab-separated text, exactly as the command line writes it. @returns {string} */
  toTsv() {
    return toTsv(this.#packed);
  }

  /**
   * The columns in order, by name. A missing value is NaN among numbers and null among text.
   * @returns {Map<string, Float64Array | (string | null)[]>}
   */
  toColumns() {
    return new Map(toColumns(this.#packed));
  }
}

/** One figure of a result. */
export class Figure {
  #describe;

  /**
   * Figures come from {@link run}.
   * @param {SentReport["figures"][number]} sent
   * @param {(order: FigureOrder, signal?: AbortSignal) => Promise<unknown>} describe
   */
  constructor({ name, label }, describe) {
    /** Its name, as in `heatmap`. */
    this.name = name;
    /** A short label for a menu. */
    this.label = label;
    this.#describe = describe;
  }

  /**
   * The figure as SVG text. If the workers no longer hold its analysis, they repeat that first.
   * @param {FigureOptions} [options]
   * @returns {Promise<string>}
   */
  async toSvg({ show = {}, signal, ...style } = {}) {
    /** @type {FigureOrder} */
    const order = { ...style, name: this.name, show: Object.entries(show).map(([name, value]) => [name, `${value}`]) };
    const request = /** @type {Uint8Array<ArrayBuffer>} */ (await this.#describe(order, signal));
    const { files } = await extras(request, {}, { signal });
    return files[0].text();
  }
}

/**
 * Runs one analysis. Workers stay warm between calls, and a `File` that was read before is not read again.
 * A refusal rejects with an `Error` whose message gives the cause and the remedy.
 *
 * @param {Recipe} recipe
 * @param {Record<string, Blob>} [files] A `File` or `Blob` for each file name in the recipe.
 * @param {Options} [options]
 * @returns {Promise<Result>}
 */
export async function run(recipe, files = {}, options = {}) {
  // Figures are drawn later, by when the caller may have changed these objects.
  const [question, given, { workers }] = [{ recipe: JSON.stringify(recipe ?? null) }, { ...files }, options];
  const [answer] = await Promise.all([ask(question, given, options), loadTables()]);
  const report = /** @type {SentReport} */ (answer);
  const figure = (/** @type {SentReport["figures"][number]} */ sent) =>
    new Figure(sent, (order, signal) => ask({ ...question, figure: order }, given, { workers, signal }));
  return {
    ...report,
    tables: Object.fromEntries(report.tables.map((sent) => [sent.name, new Table(sent)])),
    figures: Object.fromEntries(report.figures.map((sent) => [sent.name, figure(sent)])),
    recipe: JSON.parse(report.recipe),
  };
}
