// The schema as a page of the manual.

import { bounds, fields, forms, help, isStepList, mapValues, NOTICE, steps } from "./schema.mjs";

/** @import { Catalog, Method, Schema } from "./schema.mjs" */

/** What methods need, where that is more than an input's name. @type {Record<string, string>} */
const NEEDS = {
  counts: "`expression` as counts",
  log_expression: "`expression` on a log scale",
  variable: "a design with a `variable`",
  two_groups: "a design with `test` and `reference`",
};
/** @type {Record<string, string>} */
const KINDS = { string: "text", boolean: "`true` or `false`", null: "`null`", number: "a number", integer: "a whole number" };

/** @param {unknown} value */
const code = (value) => `\`${JSON.stringify(value)}\``;
/** @param {string[]} names */
const links = (names) => names.map((name) => `[\`${name}\`](#${name})`).join(", ");

/** @param {Catalog} catalog */
export function manual({ recipe, methods }) {
  const parts = [
    `<!-- ${NOTICE} -->`,
    "# Reference",
    "Every field of a [recipe](recipes.md), every step and every method. [Choosing a method](choosing.md) says which to use.",
    `Steps: ${links(steps(recipe).map(([name]) => name))}.`,
    `Methods: ${links(methods.map(({ name }) => name))}.`,
    "## Fields",
    table("Field", recipe),
    "## Steps",
    'Each is an item of `prepare`, written as `{ "step": NAME, OPTION: VALUE }`.',
    ...steps(recipe).flatMap(([name, schema]) => [`### \`${name}\``, help(schema), table("Option", schema)]),
    "## Methods",
    'One is the recipe\'s `analysis`, written as `{ "method": NAME, OPTION: VALUE }`.',
    ...methods.flatMap(method),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** @param {Method} method */
function method({ name, title, question, needs, uses, options, presets }) {
  const listed = (/** @type {string[]} */ all) => new Intl.ListFormat("en-GB").format(all.map((need) => NEEDS[need] ?? `\`${need}\``));
  const needed = needs.map(listed).filter(Boolean).join("; or ") || "no input";
  return [
    `### \`${name}\``,
    `**${title}.** ${question} ${help(options)}`.trim(),
    `Needs ${needed}.${uses.length > 0 ? ` If given, it also uses ${listed(uses)}.` : ""}`,
    table("Option", options),
    Object.entries(presets).map(([label, preset]) => `- Preset "${label}": ${code(preset)}`).join("\n"),
  ];
}

/** @param {string} heading @param {Schema} schema */
function table(heading, schema) {
  const lines = rows(schema, "").map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`);
  return lines.length > 0 ? [`| ${heading} | Takes | Default | Meaning |`, "|---|---|---|---|", ...lines].join("\n") : "It has no options.";
}

/** A row for each field, and for the fields inside it. @param {Schema} schema @param {string} path @returns {string[][]} */
function rows(schema, path) {
  return fields(schema).flatMap(([name, field]) => {
    const usual = "default" in field ? code(field.default) : schema.required?.includes(name) ? "required" : "";
    const choices = forms(field).filter((form) => "const" in form && form.description);
    const meaning = [help(field), ...choices.map((choice) => `\`${choice.const}\`: ${help(choice)}`)];
    const row = [`\`${path}${name}\``, takes(field), usual, meaning.filter(Boolean).join("<br>")];
    return [row, ...forms(field).flatMap((form) => rowsWithin(form, path + name))];
  });
}

/** @param {Schema} form @param {string} path */
function rowsWithin(form, path) {
  const values = mapValues(form);
  if (form.type === "array") return rows(form.items ?? {}, `${path}[].`);
  // Methods have sections of their own.
  if (form.type !== "object" || form.properties?.method) return [];
  return values ? rows(values, `${path}.NAME.`) : rows(form, `${path}.`);
}

/** @param {Schema} schema @returns {string} */
function takes(schema) {
  const one = (/** @type {Schema} */ form) => {
    if ("const" in form) return code(form.const);
    const method = form.properties?.method?.const;
    if (method) return `${links([String(method)])} as a \`method\` with its options`;
    if (isStepList(form)) return "a list of [steps](#steps)";
    if (form.type === "object") return "an object";
    if (form.type === "null") return KINDS.null;
    if (form.type !== "array") return (KINDS[String(form.type)] ?? "anything") + bounds(form.minimum, form.maximum);
    const length = bounds(form.minItems, form.maxItems);
    const item = takes(form.items ?? {});
    return `a list${length && ` of${length.replace(" from", "")} items`}${item === "text" ? " of names" : ` (each ${item})`}`;
  };
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(new Set(forms(schema).map(one)));
}
