// Setwise's JavaScript API: gene set analysis in Web Workers, with no data leaving the browser.

import { ask } from "./runtime/engine.js";
import { compileOwn, once } from "./runtime/site.js";
import startTables, { toColumns, toTsv } from "./setwise-tables.js";

/** @import { SentReport } from "./runtime/messages.js" */
/** @typedef {import("./runtime/engine.js").Options} Options */
/**
 * @typedef {object} Result
 * @property {string} summary The finding, in a sentence or two.
 * @property {Record<string, Table>} tables The tables by name, the main one first.
 * @property {string[]} notes What was done with the inputs. Reasons for doubt start with "Warning:".
 * @property {object} recipe The recipe with every default and automatic choice filled in.
 * @property {string} methods A paragraph for a paper's methods section.
 * @property {string[]} citations The works that the paragraph cites.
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

/**
 * Runs one analysis. Workers stay warm between calls, and a `File` that was read before is not read again.
 * A refusal rejects with an `Error` whose message gives the cause and the remedy.
 *
 * @param {object} recipe
 * @param {Record<string, Blob>} [files] A `File` or `Blob` for each file name in the recipe.
 * @param {Options} [options]
 * @returns {Promise<Result>}
 */
export async function run(recipe, files = {}, options = {}) {
  const [answer] = await Promise.all([ask({ recipe: JSON.stringify(recipe ?? null) }, files, options), loadTables()]);
  const report = /** @type {SentReport} */ (answer);
  const tables = Object.fromEntries(report.tables.map((table) => [table.name, new Table(table)]));
  return { ...report, tables, recipe: JSON.parse(report.recipe) };
}
