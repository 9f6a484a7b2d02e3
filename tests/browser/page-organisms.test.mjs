// Other organisms and protein tables, from the page.

import assert from "node:assert/strict";
import fs from "node:fs";
import zlib from "node:zlib";
import { textFile, visits } from "./visitor.mjs";

const { visit } = await visits();

const SAMPLES = ["c1", "c2", "c3", "t1", "t2", "t3"];
const sheet = textFile("samples.tsv", ["sample\tgroup", ...SAMPLES.map((name) => `${name}\t${name[0] === "c" ? "control" : "treated"}`)].join("\n"));
const table = (name, header, rows) => textFile(name, [header, ...rows].map((cells) => cells.join("\t")).join("\n"));
/** An amount that varies a little between the samples, and is four times as high in the treated ones if it `rises`. */
const amounts = (row, rises) => SAMPLES.map((_, sample) => Math.round((500 + (row % 97) * 9) * (1 + 0.1 * Math.sin(row * 7 + sample ** 2 * row)) * (rises && sample > 2 ? 4 : 1)));

visit("fly genes are offered their orthologs, which are fetched only then, or their own annotations", async (visitor, page) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  const genes = Array.from({ length: 5000 }, (_, row) => `FBgn${String(30000 + row).padStart(7, "0")}`);
  await visitor.add(table("counts.tsv", ["gene", ...SAMPLES], genes.map((gene, row) => [gene, ...amounts(row, row < 60)])), sheet);
  await visitor.button("Use fly genes").waitFor();
  assert.ok(!asked.some((url) => url.includes("orthologs")));
  await visitor.press("Use fly genes");
  await visitor.settle();
  await visitor.press("Choose a question");
  assert.match(await visitor.run(), /\d+ sets/);
  assert.equal((await visitor.recipe()).species, "fly");

  const terms = genes.slice(0, 400).map((gene, row) => ["FB", gene, `s${row}`, "involved_in", row < 60 ? "GO:0006096" : "GO:0007049", "ref", "IDA", "", "P"]);
  await visitor.press("Data");
  await visitor.add(table("fb.gaf", ["!gaf-version: 2.2"], terms));
  assert.match(await visitor.card("fb.gaf").innerText(), /sets of biological process from 400 annotated genes/);
  await visitor.choose("Which pathways differ between groups?");
  assert.match(await visitor.run(), /higher in treated than in control.*\(GO:\d{7}\)/);
});

visit("MaxQuant's table is read as intensities, and the result counts what is in one group only", async (visitor) => {
  const assets = new URL("../../crate/data/assets/hallmark.gmt.gz", import.meta.url);
  const genes = [...new Set(zlib.gunzipSync(fs.readFileSync(assets)).toString().split("\n").flatMap((line) => line.split("\t").slice(2)))].slice(0, 900);
  const rows = genes.map((gene, row) => [`X${row}`, gene, ...amounts(row, false).map((amount, sample) => (row < 5 && sample < 3 ? 0 : amount))]);
  await visitor.add(table("proteinGroups.txt", ["Protein IDs", "Gene names", ...SAMPLES.map((name) => `LFQ intensity ${name}`)], rows), sheet);
  assert.match(await visitor.card("proteinGroups.txt").innerText(), /900 proteins, 6 samples, protein intensities/);
  await visitor.press("Choose a question");
  assert.match(await visitor.run(), /5 proteins were seen only in treated/);
});
