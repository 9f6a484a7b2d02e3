// Which file serves as what: files are evidence for each other, and nothing is displaced or replaced unasked.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { command, fixture, scratch } from "./support.mjs";
import { example, textFile, visits, workbookFile } from "./visitor.mjs";

const { visit } = await visits();
const packed = fs.readFileSync(example("androgen.tsv.gz"));
const LANES = gunzipSync(packed).toString().split("\n", 1)[0].split("\t").slice(1);
const [matrix, sheet] = ["expression.tsv", "samples.tsv"].map((name) => fs.readFileSync(fixture(name), "utf8"));
const INTERFERON = "IFIT1 IFIT2 IFIT3 ISG15 MX1 OAS1 OASL RSAD2 IRF7 STAT2 IFI44 IFI44L USP18 IFITM1 IFIH1".split(" ");
const OTHERS = fs.readFileSync(new URL("../../crate/data/assets/well-known-genes.txt", import.meta.url), "utf8").trim().split("\n");
const FOUND = /higher in treated than in control/;

const table = (name, header, rows) => textFile(name, [header, ...rows].join("\n"));
const roleOf = (visitor, name) => visitor.card(name).getByLabel("Used as").inputValue();
/** Waits for a card to say something. */
const says = (visitor, name, text) => visitor.card(name).getByText(text).first().waitFor();

async function correct(visitor, name, label, value) {
  const card = visitor.card(name);
  if (!(await card.getByLabel(label, { exact: true }).isVisible())) await card.getByText("Preview and corrections").click();
  await card.getByLabel(label, { exact: true }).selectOption(value);
  await visitor.settle();
}

async function score(visitor) {
  await visitor.choose("Score each sample");
  return visitor.run();
}

visit("a column can be made a sample, or be left out, on the matrix's card", async (visitor) => {
  await visitor.add(table("m.tsv", "gene\tA\tB\tPool\tTotal", OTHERS.slice(0, 60).map((gene, at) => `${gene}\t${at % 7}.5\t${at % 5}.1\t${at % 3}.2\t${at % 9}.4`)));
  await says(visitor, "m.tsv", "genes, 3 samples");
  await visitor.card("m.tsv").getByText("Preview and corrections").click();
  for (const [column, samples] of [["Total", 4], ["Pool", 3], ["Total", 2]]) {
    await visitor.press(column);
    await says(visitor, "m.tsv", `genes, ${samples} samples`);
  }
});

visit("a sheet is a sheet, though it names a gene as a treatment or holds only doses", async (visitor) => {
  await visitor.add(example("androgen.tsv.gz"), table("a.csv", "Sample,Treatment", LANES.map((lane, at) => `${lane},${at < 4 ? "untreated" : "TGFB1"}`)));
  assert.match(await score(visitor), /higher in TGFB1 than in untreated/);
  await visitor.press("Data");
  await visitor.press("Remove a.csv");
  await visitor.add(table("b.csv", "ID,Dose", LANES.map((lane, at) => `${lane},${at < 4 ? 0 : 10}`)));
  await says(visitor, "b.csv", "Describes 7 of 7 samples by Dose");
  await says(visitor, "androgen.tsv.gz", "7 samples, read counts");
});

visit("an annotated matrix and MaxQuant's table are matrices, and a GAF holds gene sets", async (visitor) => {
  const values = (row) => LANES.map((_, at) => (row * 7919 + at * 131) % 997).join("\t");
  const rows = (start) => OTHERS.slice(0, 80).map((gene, row) => `${start(gene, row)}\t${values(row)}`);
  await visitor.add(
    table("annotated.tsv", `GeneID\tSymbol\tDescription\t${LANES.join("\t")}`, rows((gene, row) => `${900 + 7 * row}\t${gene}\tprotein ${row}`)),
    table("proteinGroups.txt", `Protein IDs\tProtein names\tGene names\tLFQ intensity ${LANES.join("\tLFQ intensity ")}`, rows((gene, row) => `P${10000 + row}\tprotein ${row}\t${gene}`)),
    table("terms.txt", "!gaf-version: 2.2", OTHERS.slice(0, 9).map((gene) => `UniProtKB\tP1\t${gene}\tenables\tGO:0003723\tPMID:1\tIDA\t\tF\tx`)),
  );
  const roles = await Promise.all(["annotated.tsv", "proteinGroups.txt", "terms.txt"].map((name) => roleOf(visitor, name)));
  assert.deepEqual(roles, ["expression", "expression", "sets"]);
});

for (const order of ["before", "with", "after"]) {
  visit(`damaged and stray files that come ${order} the good ones displace nothing`, async (visitor) => {
    const good = [example("androgen.tsv.gz"), example("androgen-samples.tsv")];
    const strays = [
      textFile("cut.tsv.gz", packed.subarray(0, packed.length - 2000)),
      textFile("md5sums.txt", "0cc175b9c0f1b6a831c399e269772661  a.fq.gz\n92eb5ffee6ae2fec3ad71c777531578f  b.fq.gz\n"),
      table("counts.tsv.summary", `Status\t${LANES.join("\t")}`, ["Assigned", "Unassigned_Unmapped"].map((row) => row + "\t5".repeat(7))),
      textFile("plot.png", fs.readFileSync(new URL("../../docs/images/data.png", import.meta.url))),
      textFile("reads.fastq", "@r1\nACGT\n+\nIIII\n"),
      table("signature.csv", "gene,up,down", INTERFERON.map((gene, at) => `${gene},${at + 0.5},-${at}.25`)),
    ];
    for (const files of { before: [strays, good], with: [[...good, ...strays]], after: [good, strays] }[order]) await visitor.add(...files);
    await says(visitor, "cut.tsv.gz", "damaged or incomplete");
    await says(visitor, "signature.csv", "Not used: androgen.tsv.gz has this role");
    assert.match(await score(visitor), /higher in androgen than in control/);
    assert.deepEqual((await visitor.recipe()).inputs, { expression: "androgen.tsv.gz", samples: "androgen-samples.tsv", sets: ["builtin:hallmark"] });
  });
}

visit("another study takes over with one press, and its sheet follows", async (visitor) => {
  await visitor.add(example("androgen.tsv.gz"), example("androgen-samples.tsv"));
  await visitor.add(...["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
  await visitor.card("expression.tsv").getByRole("button", { name: "Use this file instead" }).click();
  assert.match(await score(visitor), FOUND);
});

visit("a correction does not change a file's role", async (visitor) => {
  await visitor.add(workbookFile("book.xlsx", { values: matrix, notes: "who\twhat\nAnn\tcounted\nBen\tchecked" }));
  await correct(visitor, "book.xlsx", "Worksheet", "notes");
  await visitor.card("book.xlsx").locator(".refusal").waitFor();
  assert.equal(await roleOf(visitor, "book.xlsx"), "expression");
  await correct(visitor, "book.xlsx", "Worksheet", "values");
  await says(visitor, "book.xlsx", /genes, \d+ samples/);
});

visit("the scale of a matrix is shown, and can be corrected and taken back", async (visitor) => {
  await visitor.add(example("androgen.tsv.gz"), example("androgen-samples.tsv"));
  await correct(visitor, "androgen.tsv.gz", "Scale", "values not on a log scale");
  await says(visitor, "androgen.tsv.gz", "7 samples, values not on a log scale");
  await score(visitor);
  assert.equal((await visitor.recipe()).files["androgen.tsv.gz"].scale, "linear");
  await visitor.press("Data");
  await correct(visitor, "androgen.tsv.gz", "Scale", "");
  await says(visitor, "androgen.tsv.gz", "7 samples, read counts");
  assert.equal(await visitor.field("Scale").locator("option:checked").innerText(), "Automatic: read counts");
});

visit("a list and its background can both be pasted, and a second list leaves the first", async (visitor) => {
  for (const [genes, button] of [[INTERFERON, "Use this list"], [[...INTERFERON, ...OTHERS], "Use as background"], [INTERFERON.slice(1), "Use this list"]]) {
    await visitor.press("Data");
    if (!(await visitor.field("Paste a gene list").isVisible())) await visitor.unfold("Paste a gene list");
    await visitor.field("Paste a gene list").fill(genes.join(" "));
    await visitor.press(button);
    await visitor.settle();
  }
  assert.match(await visitor.text(".notice"), /in place of pasted-genes\.txt/);
  await visitor.run();
  const { genes, universe } = (await visitor.recipe()).inputs;
  assert.deepEqual([genes, universe], ["pasted-genes (2).txt", "pasted-background.txt"]);
  await visitor.press("Data");
  await says(visitor, "pasted-genes.txt", "15 genes");
});

visit("a file of the same name waits to be told whether it replaces the first", async (visitor, page) => {
  await visitor.add(...["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
  await visitor.add(textFile("sets.gmt", `MORE\tna\t${Array.from({ length: 20 }, (_, gene) => `G1${gene + 10}`).join("\t")}`));
  await says(visitor, "sets (2).gmt", "another file has the same name");
  await visitor.press("Keep both");
  await visitor.add(textFile("samples.tsv", sheet.replaceAll("treated", "dosed")));
  await visitor.press("Replace that file");
  assert.match(await score(visitor), /higher in dosed than in control/);
  assert.deepEqual((await visitor.recipe()).inputs, { expression: "expression.tsv", samples: "samples.tsv", sets: ["sets.gmt", "sets (2).gmt"] });
  await visitor.press("Data");
  assert.equal(await page.locator(".file .name").count(), 4);
});

visit("each file of sets is reported by itself, and the user's dropped sets are named", async (visitor, page) => {
  const own = `IFN\tna\t${INTERFERON.join("\t")}\nTINY\tna\tMX1\nWORMS\tna\tunc-119\tdpy-10`;
  await visitor.add(example("all.tsv.gz"), textFile("own.gmt", own), textFile("fly.gmt", "WING\tna\tFBgn0000490\tFBgn0004009"));
  await page.getByLabel("Hallmark").check();
  await page.getByText(/^Your data have [\d,]+ of their/).waitFor();
  await says(visitor, "own.gmt", /no gene in your data, and are left out: WORMS/);
  assert.match(await visitor.card("fly.gmt").locator(".refusal").innerText(), /no gene/);
  assert.doesNotMatch(await visitor.card("fly.gmt").innerText(), /\d%/);
  await score(visitor);
  await visitor.unfold("What was done with the data");
  await page.getByText(/Of your own sets, these were left out.*TINY, WORMS and WING/).waitFor();
});

visit("one workbook is both matrix and sheet, in a project and on the command line too", async (visitor, page, t) => {
  const book = workbookFile("study.xlsx", { design: sheet, values: matrix });
  await visitor.add(book, fixture("sets.gmt"));
  await says(visitor, "the sample sheet in study.xlsx", /Describes (\d+) of \1 samples/);
  await correct(visitor, "study.xlsx", "Identifier column", "gene");
  const summary = await score(visitor);
  assert.match(summary, FOUND);

  const folder = scratch(t);
  fs.writeFileSync(path.join(folder, book.name), book.buffer);
  fs.copyFileSync(fixture("sets.gmt"), path.join(folder, "sets.gmt"));
  fs.writeFileSync(path.join(folder, "recipe.json"), JSON.stringify(await visitor.recipe()));
  assert.match(execFileSync(command, ["run", "recipe.json", "--out", "out"], { cwd: folder, stdio: "pipe" }).toString(), FOUND);

  const project = await visitor.save("Save project");
  await page.reload();
  await visitor.add(project);
  assert.equal(await score(visitor), summary);
});

visit("a list of only the significant genes opens on over-representation", async (visitor) => {
  await visitor.add(table("hits.tsv", "gene\tlogFC", INTERFERON.map((gene, at) => `${gene}\t${(at % 4 ? 1 : -1) * (1.1 + at / 7)}`)));
  await says(visitor, "hits.tsv", "taken as a list of selected genes");
  await visitor.press("Choose a question");
  await visitor.run();
  assert.equal((await visitor.recipe()).analysis.method, "ora");
});

visit("samples whose names do not pair up are paired by hand", async (visitor) => {
  const names = ["Ann", "Ben", "Cy", "Di", "Ed", "Flo", "Gus"];
  await visitor.add(example("androgen.tsv.gz"), table("s.tsv", "sample\tgroup", names.map((name, at) => `${name}\t${at < 4 ? "control" : "treated"}`)));
  await visitor.unfold("Pair samples by hand");
  for (const [at, lane] of LANES.entries()) {
    await visitor.field(lane).selectOption(names[at]);
    await says(visitor, "s.tsv", `Describes ${at + 1} of 7 samples`);
  }
  assert.match(await score(visitor), FOUND);
  assert.equal((await visitor.recipe()).files["s.tsv"].sample_names[LANES[6]], "Gus");
});
