// The part of JSON Schema that `setwise schema` uses.

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | boolean} [additionalProperties]
 * @property {string[]} [required]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minItems]
 * @property {number} [maxItems]
 */
/**
 * @typedef {object} Method
 * @property {string} name
 * @property {string} title
 * @property {string} question
 * @property {string[][]} needs
 * @property {string[]} uses
 * @property {Schema} options
 * @property {Record<string, object>} presets
 */
/** @typedef {{ recipe: Schema, methods: Method[] }} Catalog */

export const NOTICE = "Written by `node tools/reference.mjs` from `setwise schema`. To change it, change the Rust source.";

/**
 * The alternatives that a schema allows, each a constant or of one type.
 * @param {Schema} schema
 * @returns {Schema[]}
 */
export function forms(schema) {
  const alternatives = schema.oneOf ?? schema.anyOf;
  if (alternatives) return alternatives.flatMap(forms);
  if (schema.enum) return schema.enum.map((value) => ({ const: value }));
  return [schema.type].flat().map((type) => ({ ...schema, type }));
}

/** @param {Schema} schema */
export const help = (schema) => (schema.description ?? "").replaceAll(/\s+/g, " ");

/** @param {Schema} schema */
export const fields = (schema) => Object.entries(schema.properties ?? {});

/** The schema of the values, if this is a map with keys of the user's choosing. @param {Schema} schema */
export const mapValues = ({ additionalProperties: values }) => (typeof values === "object" ? values : undefined);

/** @param {Schema} schema */
export const isStepList = ({ items }) => items !== undefined && forms(items).every((form) => form.properties?.step);

/** Each step of `prepare` by name, without its field `step`. @param {Schema} recipe @returns {[string, Schema][]} */
export function steps(recipe) {
  return forms(recipe.properties?.prepare.items ?? {}).map((schema) => {
    const { step, ...properties } = schema.properties ?? {};
    return [String(step.const), { ...schema, properties }];
  });
}

/** A number's bounds in words, such as " from 0 to 1". @param {number} [least] @param {number} [most] */
export function bounds(least, most) {
  const [from, to] = [least, most].map((bound) => bound?.toLocaleString("en", { maximumSignificantDigits: 21 }));
  if (from && from === to) return ` exactly ${from}`;
  return (from ? ` from ${from}` : "") + (to ? `${from ? "" : " up"} to ${to}` : "");
}
