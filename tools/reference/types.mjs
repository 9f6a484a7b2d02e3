// The schema as TypeScript declarations.

import { bounds, fields, forms, help, isStepList, mapValues, NOTICE, steps } from "./schema.mjs";

/** @import { Catalog, Schema } from "./schema.mjs" */

/** @param {Catalog} catalog */
export function types({ recipe, methods }) {
  const analyses = methods.map(({ name, question, options }) => tagged("method", name, { ...options, description: question }));
  const preparations = steps(recipe).map(([name, schema]) => tagged("step", name, schema));
  const union = (/** @type {{ type: string }[]} */ members) => members.map(({ type }) => `\n  | ${type}`).join("");
  const parts = [
    `// ${NOTICE}`,
    `${comment(recipe, "")}export interface Recipe ${object(recipe, "", { analysis: "Analysis" })}`,
    `/** A step that prepares the matrix. */\nexport type Step =${union(preparations)};`,
    `/** A method and its options. */\nexport type Analysis =${union(analyses)};`,
    ...[...preparations, ...analyses].map(({ declaration }) => declaration),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** The interface of one step or method, which its field `tag` names. @param {string} tag @param {string} name @param {Schema} schema */
function tagged(tag, name, schema) {
  const type = `${name}_${tag}`.replaceAll(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  const properties = { [tag]: { const: name }, ...schema.properties };
  const body = object({ properties, required: [tag, ...(schema.required ?? [])] }, "");
  return { type, declaration: `${comment(schema, "")}export interface ${type} ${body}` };
}

/** @param {Schema} schema @param {string} indent @param {Record<string, string>} named Types to use for some fields. */
function object(schema, indent, named = {}) {
  const inner = `${indent}  `;
  const lines = fields(schema).map(([name, field]) => {
    const optional = schema.required?.includes(name) ? "" : "?";
    return `${comment(field, inner)}${inner}${name}${optional}: ${named[name] ?? typeOf(field, inner)};\n`;
  });
  return `{\n${lines.join("")}${indent}}`;
}

/** @param {Schema} schema @param {string} indent @returns {string} */
function typeOf(schema, indent) {
  const one = (/** @type {Schema} */ form) => {
    if ("const" in form) return JSON.stringify(form.const);
    if (isStepList(form)) return "Step[]";
    if (form.type === "array") return `Array<${typeOf(form.items ?? {}, indent)}>`;
    if (form.type !== "object") return form.type === "integer" ? "number" : (form.type ?? "unknown");
    return form.properties ? object(form, indent) : `Record<string, ${typeOf(mapValues(form) ?? {}, indent)}>`;
  };
  return [...new Set(forms(schema).map(one))].join(" | ");
}

/** @param {Schema} schema @param {string} indent */
function comment(schema, indent) {
  const range = forms(schema).map((form) => bounds(form.minimum, form.maximum)).find(Boolean);
  const parts = [help(schema), range && `A number${range}.`, "default" in schema && `@default ${JSON.stringify(schema.default)}`];
  const text = parts.filter(Boolean).join(" ").replaceAll("*/", "*\\/");
  return text && `${indent}/** ${text} */\n`;
}
