// What a developer gets: the npm package, its types, its figures, and the reference.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { generate } from "../../tools/reference/generate.mjs";
import { command, dist, fixture, launch, openApi, root, scratch, serveSite } from "./support.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const inputs = ["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture);
const scoring = {
  inputs: { expression: "expression.tsv", samples: "samples.tsv", sets: ["sets.gmt"] },
  design: { variable: "group", test: "treated", reference: "control" },
  analysis: { method: "gsva" },
};

const CONSUMER = `
import { run, type Recipe } from "setwise";
import type { SentResult, SetwiseApp } from "setwise/embed";

const good: Recipe = { prepare: [{ step: "filter_counts" }], analysis: { method: "gsva", kernel: "poisson" } };
const result = await run(good, { "counts.tsv": new Blob() }, { onProgress: ({ done, total }) => done / total });
const texts: string[] = [result.tables.scores.toTsv(), await result.figures.heatmap.toSvg({ width: 500 }), result.findings[0].text];
export const use = (app: SetwiseApp, sent: SentResult) => app.give({ recipe: { seed: 2 }, files: [new File([sent.summary, ...texts], "a")] });
`;
const MISTAKES = {
  gvsa: '{ analysis: { method: "gvsa" } }',
  poison: '{ analysis: { method: "gsva", kernel: "poison" } }',
  tau: '{ analysis: { method: "limma", tau: 1 } }',
  log3: '{ prepare: [{ step: "log3" }], analysis: { method: "gsva" } }',
};

/** Packs the site under test, and installs the tarball in a new project. Returns that project's folder. */
function install(t) {
  const [source, project] = [scratch(t), scratch(t)];
  for (const name of ["package.json", "web/js"]) fs.cpSync(path.join(root, name), path.join(source, name), { recursive: true });
  fs.cpSync(dist, path.join(source, "dist"), { recursive: true });
  fs.symlinkSync(path.join(root, "node_modules"), path.join(source, "node_modules"));
  const npm = (cwd, ...words) => execFileSync("npm", [...words, "--offline", "--silent"], { cwd, encoding: "utf8" }).trim();
  const tarball = path.join(source, npm(source, "pack"));
  fs.writeFileSync(path.join(project, "package.json"), '{ "type": "module" }');
  npm(project, "install", "--no-audit", tarball);
  return project;
}

test("the tarball, installed elsewhere, has types that catch mistakes and runs an analysis", async (t) => {
  const project = install(t);
  const bad = Object.values(MISTAKES).map((recipe) => `void run(${recipe});`);
  fs.writeFileSync(path.join(project, "good.ts"), CONSUMER);
  fs.writeFileSync(path.join(project, "bad.ts"), ['import { run } from "setwise";', ...bad].join("\n"));
  const options = ["--strict", "--noEmit", "--target", "es2023", "--module", "nodenext", "good.ts", "bad.ts"];
  const { stdout } = spawnSync(path.join(root, "node_modules/.bin/tsc"), options, { cwd: project, encoding: "utf8" });
  const errors = stdout.split("\n").filter((line) => /error TS/.test(line));
  assert.deepEqual(errors.map((line) => /^bad\.ts.*(gvsa|poison|tau|log3)/.exec(line)?.[1] ?? line), Object.keys(MISTAKES));

  const installed = await serveSite(path.join(project, "node_modules/setwise/dist"), { prefix: "/node_modules/setwise/dist/" });
  t.after(installed.close);
  const page = await openApi(browser, installed, inputs);
  const summary = await page.evaluate(async (recipe) => (await globalThis.run(recipe, globalThis.files)).summary, scoring);
  assert.match(summary, /higher in treated/);
  assert.equal(await page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length), 0);
});

test("a figure is the command line's, even after other runs, and a choice that it cannot follow is refused", async (t) => {
  const folder = scratch(t);
  fs.cpSync(fixture(""), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "recipe.json"), JSON.stringify(scoring));
  execFileSync(command, ["run", "recipe.json", "--out", "out", "--width", "500", "--show", "set=DOWN"], { cwd: folder, stdio: "ignore" });

  const page = await openApi(browser, site, inputs);
  const { names, findings } = await page.evaluate(async (recipe) => {
    globalThis.result = await globalThis.run(recipe, globalThis.files);
    await globalThis.run({ ...recipe, analysis: { method: "zscore" } }, globalThis.files);
    globalThis.files["sets.gmt"] = new Blob();
    return { names: Object.keys(globalThis.result.figures), findings: globalThis.result.findings };
  }, scoring);
  const written = fs.readdirSync(path.join(folder, "out")).filter((name) => name.endsWith(".svg"));
  assert.deepEqual(names.map((name) => `${name}.svg`).sort(), written.sort());
  assert.deepEqual(findings, []);

  const draw = (set) => page.evaluate((set) => globalThis.result.figures.walk.toSvg({ width: 500, show: { set } }), set);
  assert.equal(await draw("DOWN"), fs.readFileSync(path.join(folder, "out/walk.svg"), "utf8"));
  await assert.rejects(draw("DWON"), /walk cannot show set "DWON"/);
});

test("the reference and the types of recipes are those of the schema", () => {
  for (const [file, text] of generate(command)) {
    assert.ok(fs.readFileSync(file, "utf8") === text, `${path.basename(file.pathname)} is stale: run node tools/reference.mjs`);
  }
});
