// The first look under the files, and the figure editor's colours, order and resolution.

import assert from "node:assert/strict";
import fs from "node:fs";
import { crc32 } from "node:zlib";
import { fixture } from "./support.mjs";
import { example, textFile, visits } from "./visitor.mjs";

const { visit } = await visits();

/** The simulated matrix, with its last sample once more. */
function withCopy() {
  const lines = fs.readFileSync(fixture("expression.tsv"), "utf8").trimEnd().split("\n");
  return textFile("copied.tsv", lines.map((line, row) => `${line}\t${row ? line.split("\t").at(-1) : "again"}`).join("\n"));
}

visit("the samples are shown without being asked for, and follow the files", async (visitor, page) => {
  await visitor.add(example("androgen.tsv.gz"));
  assert.match(await visitor.figure("Sample PCA"), /500 genes/);
  await visitor.add(example("androgen-samples.tsv"));
  await page.getByText(/PC1 .* goes with treatment.*No sample is an outlier or a copy/).waitFor();
  await visitor.press("Correlations");
  await visitor.figure("Sample correlations");
  await visitor.press("Results");
  await page.getByText("No results yet").waitFor();
  await visitor.press("Data");
  await visitor.figure("Sample correlations");
  await visitor.press("Remove all");
  await visitor.openExample("Influenza challenge");
  await page.getByText(/Among 34 samples/).waitFor();
});

visit("a copy is found, left out and taken back", async (visitor, page) => {
  await visitor.add(withCopy());
  await page.getByText("Samples S12 and again have the same values").waitFor();
  await visitor.press("Leave out again");
  await page.getByText(/Among 12 samples/).waitFor();
  await visitor.press("Leave out again");
  await page.getByText(/Among 13 samples/).waitFor();
});

visit("a group's colour and place hold in every figure and in the report", async (visitor, page) => {
  await visitor.add(...["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
  await visitor.figure("Sample PCA");
  await visitor.unfold("Edit and save this figure");
  await visitor.field("Colour of treated").fill("#123456");
  await visitor.press("Move treated earlier");
  await visitor.button("Move control earlier").waitFor();

  await visitor.choose("Score each sample");
  await visitor.run();
  await visitor.press("Scores by group");
  await visitor.figure("in each sample");
  await visitor.unfold("Edit and save this figure");
  const svg = (await visitor.save("SVG")).buffer.toString();
  assert.ok(svg.includes("#123456") && svg.indexOf(">treated<") < svg.indexOf(">control<"));
  assert.ok((await visitor.save("Save report")).buffer.includes("#123456"));
  await visitor.press("Reset colours and order");
  await visitor.button("Move treated earlier").waitFor();

  await visitor.field("PNG resolution (dpi)").selectOption("600");
  const { buffer } = await visitor.save("PNG");
  const at = buffer.indexOf("pHYs");
  assert.equal(Math.round(buffer.readUInt32BE(at + 4) * 0.0254), 600);
  assert.equal(buffer.readUInt32BE(at + 13), crc32(buffer.subarray(at, at + 13)));
  assert.equal(await page.evaluate((bytes) => createImageBitmap(new Blob([new Uint8Array(bytes)])).then((it) => it.width), [...buffer]), buffer.readUInt32BE(16));
});

visit("the report of a check has the findings of every check", async (visitor) => {
  await visitor.openExample("Leukaemia");
  await visitor.run("Check my samples");
  const report = (await visitor.save("Save report")).buffer.toString();
  for (const words of ["04016 is recorded as male", "follow ploidy", "No sample is an outlier or a copy"]) assert.ok(report.includes(words), words);
});
