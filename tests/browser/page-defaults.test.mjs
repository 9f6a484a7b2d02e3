// The engine makes every statistical decision, so the page, the command line and a saved run must agree.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { command, fixture, scratch, zipOf } from "./support.mjs";
import { textFile, visits } from "./visitor.mjs";

const { visit } = await visits();
const cells = (text) => text.trimEnd().split("\n").map((line) => line.split("\t"));
const [header, ...counts] = cells(fs.readFileSync(fixture("counts.tsv"), "utf8"));
const totals = header.slice(1).map((_, sample) => counts.reduce((sum, row) => sum + Number(row[sample + 1]), 0));
const perMillion = (count, sample) => (1e6 * count) / totals[sample];

/** Each way to write the counts, with the scale and the steps that a comparison of groups must record. */
const MATRICES = {
  "counts": [(count) => count, "counts filter_counts cpm"],
  "estimated counts": [(count, _, gene) => count + 0.37 * (gene % 2), "counts filter_counts cpm"],
  "TPM": [(count, sample) => perMillion(count, sample).toFixed(3), "linear log2"],
  "log values": [(count, sample) => Math.log2(perMillion(count + 0.5, sample)).toFixed(4), "log"],
};

/** Both have the same rows, whose numbers differ only in the last digits. */
function assertSameTable(page, native, label) {
  const [ours, theirs] = [page, native].map((text) => cells(text).sort(([a], [b]) => a.localeCompare(b)).flat());
  assert.equal(ours.length, theirs.length, label);
  const differs = (cell, index) => cell !== theirs[index] && !(Math.abs(cell - theirs[index]) <= 1e-9 + 1e-6 * Math.abs(cell));
  assert.deepEqual(ours.filter(differs), [], label);
}

for (const [kind, [write, preparation]] of Object.entries(MATRICES)) {
  visit(`the page's tables of ${kind} are the command line's`, async (visitor, page, t) => {
    const folder = scratch(t);
    const rows = counts.map(([name, ...row], gene) => [name, ...row.map((count, sample) => write(Number(count), sample, gene))]);
    const text = [header, ...rows].map((row) => row.join("\t")).join("\n");
    fs.cpSync(fixture(""), folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "x.tsv"), text);
    await visitor.add(textFile("x.tsv", text), fixture("samples.tsv"), fixture("sets.gmt"));

    const native = (recipe, table) => {
      fs.writeFileSync(path.join(folder, "recipe.json"), JSON.stringify(recipe));
      execFileSync(command, ["run", "recipe.json", "--out", "out"], { cwd: folder, stdio: "ignore" });
      return fs.readFileSync(path.join(folder, `out/${table}.tsv`), "utf8");
    };
    const questions = ["Which pathways differ", "Score each sample", "What is in my gene list", "Which pathways are enriched", "Which genes differ"];
    for (const question of questions) {
      await visitor.choose(question);
      for (const method of await visitor.field("Method").locator("option:not([disabled])").allInnerTexts()) {
        await visitor.choose(question);
        await visitor.field("Method").selectOption({ label: method });
        await visitor.settle();
        if (await visitor.button("Run").isDisabled()) continue;
        await visitor.run();
        const [saved, recipe] = [await visitor.save("TSV"), await visitor.recipe()];
        const table = saved.name.match(/-(\w+)\.tsv$/)[1];
        assertSameTable(saved.buffer.toString(), native(recipe, table), method);
        if (recipe.analysis.method !== "compare_groups") continue;
        assert.equal([recipe.files["x.tsv"].scale, ...recipe.prepare.map(({ step }) => step)].join(" "), preparation);
        const bare = { inputs: recipe.inputs, design: recipe.design, analysis: { method: "compare_groups" } };
        assertSameTable(saved.buffer.toString(), native(bare, table), "with nothing but the defaults");
      }
    }
    assert.ok((await page.locator(".runs button").count()) >= 10);
  });
}

/** A project of one run of gsva, as another release might have saved it: no recipe gives these scores. */
function outdatedProject() {
  const files = Object.fromEntries(["expression.tsv", "sets.gmt"].map((name) => [name, fs.readFileSync(fixture(name), "utf8")]));
  const describe = ([name, text]) => ({ name, path: name, bytes: text.length, sha256: createHash("sha256").update(text).digest("hex") });
  const run = {
    label: "GSVA",
    recipe: "recipe.json",
    tables: [{ name: "scores", title: "Scores", path: "scores.jsonl" }],
    title: "GSVA",
    summary: "An earlier finding.",
    findings: [],
    figures: [{ name: "heatmap", label: "Heatmap", scope: "overview" }],
    notes: [],
    methods: "",
    citations: [],
  };
  const recipe = { format: 1, inputs: { expression: "expression.tsv", sets: ["sets.gmt"] }, analysis: { method: "gsva" } };
  return textFile("old.setwise", zipOf({
    ...files,
    "recipe.json": JSON.stringify(recipe),
    "scores.jsonl": '{"name":"set","text":["UP"]}\n{"name":"S01","numbers":[7]}\n',
    "setwise/manifest.json": JSON.stringify({ format: 1, setwise: "0.1.0", inputs: Object.entries(files).map(describe), runs: [run], workspace: "" }),
  }));
}

visit("a saved run that its recipe no longer gives keeps its tables, gets no figure, and can be run again", async (visitor, page) => {
  await visitor.add(outdatedProject());
  await page.getByText("its recipe gives different results now").first().waitFor();
  assert.equal(await visitor.text(".summary"), "An earlier finding.");
  assert.deepEqual(await visitor.keys(), ["UP"]);
  assert.equal(await page.locator("canvas").count(), 0);

  assert.notEqual(await visitor.run("Run it with this release"), "An earlier finding.");
  await visitor.figure("GSVA scores");
  assert.equal(await page.locator(".runs button").count(), 2);
});
