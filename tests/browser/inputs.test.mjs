// Large files, and what is fetched only when it is needed: the binary readers, the libraries and the annotation.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { command, launch, openApi, root, scratch, serveSite } from "./support.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const binary = ["table.xlsx", "csr.h5ad", "layers.h5ad", "r/data.frame.rds", "r/dgCMatrix.rds", "r/Seurat5.rds"];
const paths = [...binary.map((name) => `crate/binary/tests/files/${name}`), "web/assets/examples/androgen.tsv.gz"];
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

test("R's files are read however they are compressed, and another layer when it is asked for", async () => {
  const page = await open();
  const matrixOf = (expression, files) => tableOf(page, { inputs: { expression }, files, analysis: { method: "prepare" } }, "expression");
  for (const name of ["data.frame.rds", "dgCMatrix.rds", "Seurat5.rds"]) {
    assert.equal(await matrixOf(name), "gene\ta\tb\tc\td\nTP53\t1\t0\t7\t0\nACTB\t0\t5\t8\t11\nKRAS\t3\t6\t0\t12\n");
  }
  assert.equal(await matrixOf("layers.h5ad", { "layers.h5ad": { layer: "counts" } }), "gene\ta\tb\nKRAS\t7\t9\n");
});

test("a matrix of several pieces is read whole, whether or not the pieces that are sent for early come", async (t) => {
  const folder = scratch(t);
  const at = (name) => path.join(folder, name);
  const [genes, samples] = [["G", 6000], ["S", 400]].map(([prefix, length]) => Array.from({ length }, (_, place) => prefix + place));
  const rows = genes.map((gene, row) => [gene, ...samples.map((_, column) => Math.sin(row * column + row).toFixed(9))]);
  fs.writeFileSync(at("large.tsv"), [["gene", ...samples], ...rows].map((row) => `${row.join("\t")}\n`).join(""));
  fs.writeFileSync(at("sets.gmt"), `MOST\t\t${genes.slice(100).join("\t")}\nREST\t\t${genes.slice(0, 100).join("\t")}\n`);
  const recipe = { inputs: { expression: "large.tsv", sets: ["sets.gmt"] }, analysis: { method: "zscore", max_size: null } };
  fs.writeFileSync(at("recipe.json"), JSON.stringify(recipe));
  execFileSync(command, ["run", "recipe.json", "--out", "out"], { cwd: folder, stdio: "ignore" });

  for (const fails of [false, true]) {
    const page = await openApi(browser, site, ["large.tsv", "sets.gmt"].map(at));
    await page.evaluate((fails) => {
      const read = Blob.prototype.arrayBuffer;
      globalThis.sentFor = 0;
      Blob.prototype.arrayBuffer = function () {
        globalThis.sentFor += 1;
        return fails ? Promise.reject(new Error("unreadable")) : read.call(this);
      };
    }, fails);
    assert.equal(await tableOf(page, recipe, "scores"), fs.readFileSync(at("out/scores.tsv"), "utf8"));
    assert.ok((await page.evaluate(() => globalThis.sentFor)) >= 2);
    await page.close();
  }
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
