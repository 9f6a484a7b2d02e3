// The files that follow from the schema of recipes.

import { execFileSync } from "node:child_process";
import { manual } from "./manual.mjs";
import { types } from "./types.mjs";

/**
 * Each file's location and text.
 * @param {string} command
 * @returns {[URL, string][]}
 */
export function generate(command) {
  const catalog = JSON.parse(execFileSync(command, ["schema"], { encoding: "utf8", maxBuffer: Infinity }));
  return [
    [new URL("../../docs/reference.md", import.meta.url), manual(catalog)],
    [new URL("../../web/js/recipe.d.ts", import.meta.url), types(catalog)],
  ];
}
