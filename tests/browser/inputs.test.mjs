// What is fetched only when it is needed: the binary readers, the libraries and the annotation.

import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { launch, openApi, root, serveSite } from "./support.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const paths = ["crate/binary/tests/files/table.xlsx", "crate/binary/tests/files/csr.h5ad", "web/assets/examples/androgen.tsv.gz"];
const open = () => openApi(browser, site, paths.map((name) => path.join(root, name)));
const tableOf = (page, recipe, name) =>
  page.evaluate(async ([recipe, name]) => (await globalThis.run(recipe, globalThis.files)).tables[name].toTsv(), [recipe, name]);
const fetched = (name) => site.requests.some((request) => request.includes(name));

test("a library that fails to download is reported, and Ensembl IDs meet it on the next try", async () => {
  const inputs = { expression: "androgen.tsv.gz", sets: ["builtin:hallmark"] };
  const recipe = { inputs, prepare: [{ step: "filter_counts" }, { step: "cpm", log: true }], analysis: { method: "zscore" } };
  const page = await open();
  site.broken.add("assets/hallmark.gmt.gz");
  await assert.rejects(tableOf(page, recipe, "scores"), /hallmark/);
  site.broken.clear();

  const row = (await tableOf(page, recipe, "scores")).split("\n").find((line) => line.startsWith("HALLMARK_ANDROGEN_RESPONSE"));
  assert.deepEqual(row.split("\t").slice(1).map((score) => Math.sign(Number(score))), [-1, -1, -1, -1, 1, 1, 1]);
  assert.ok(fetched("annotation.bin") && !fetched("go-bp") && !fetched("setwise-decode"));
});

test("a workbook and an AnnData file are read", async () => {
  const page = await open();
  const matrixOf = (expression) => tableOf(page, { inputs: { expression }, analysis: { method: "prepare" } }, "expression");
  assert.equal(await matrixOf("table.xlsx"), "gene\ta\tb\nTP53\t1.5\tNA\n2021-09-02\t1e-7\t2\n");
  assert.equal(await matrixOf("csr.h5ad"), "gene\ta\tb\nTP53\t1.5\t0\nACTB\t0\t0\nKRAS\t3\t4\n");
});

test("a matrix too large for a browser is refused with the command line that would read it", async () => {
  const page = await open();
  await page.evaluate(() => {
    const header = "%%MatrixMarket matrix coordinate integer general\n30000 900000 200000000\n";
    globalThis.files["matrix.mtx"] = new Blob([header]);
  });
  const recipe = { inputs: { expression: ["matrix.mtx"] }, analysis: { method: "prepare" } };
  await assert.rejects(tableOf(page, recipe, "expression"), /150 million non-zero values.*setwise run/);
});
