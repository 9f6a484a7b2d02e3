// From files to an answer, by each of the ways in.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { dist, fixture } from "./support.mjs";
import { example, textFile, visits } from "./visitor.mjs";

const { site, visit } = await visits();
const INTERFERON = "IFIT1 IFIT2 IFIT3 ISG15 MX1 OAS1 OASL RSAD2 IRF7 STAT2 IFI44 IFI44L USP18 IFITM1 IFIH1";

visit("the first screen takes under 400 kB gzipped, and no worker is fetched until it is needed", async () => {
  assert.deepEqual(site.requests.filter((request) => /setwise-(app-rest|worker|extras|decode|painter)|assets\/|examples\//.test(request)), []);
  const files = site.requests.map((request) => request.slice(`GET ${new URL(site.url).pathname}`.length) || "index.html");
  const bytes = files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(path.join(dist, file))).length, 0);
  // The budget is for the published build, which `./dev test` checks.
  const budget = process.env.SETWISE_QUICK ? Infinity : 400_000;
  assert.ok(files.some((file) => file.endsWith(".wasm")) && bytes < budget, `${bytes} bytes in ${files}`);
});

test("the engine takes under 3 MB gzipped", { skip: process.env.SETWISE_QUICK && "the budget is for the published build" }, () => {
  const engine = fs.readdirSync(dist, { recursive: true }).find((file) => file.endsWith("setwise-worker_bg.wasm"));
  const bytes = gzipSync(fs.readFileSync(path.join(dist, engine))).length;
  assert.ok(bytes < 3_000_000, `${bytes} bytes`);
});

visit("the foot of the page links to the licences of the data and of the compiled crates", async ({ page }) => {
  const address = await page.locator("main ~ footer").getByRole("link", { name: "Licences and credits" }).evaluate((link) => link.href);
  const text = await (await fetch(address)).text();
  for (const words of ["GNU GENERAL PUBLIC LICENSE", "Artistic License 2.0", "SIL OPEN FONT LICENSE", "MSigDB", "\nleptos v", "\nfaer v", "= faer ="]) {
    assert.ok(text.includes(words), words);
  }
});

visit("dropped counts and a sheet give the first answer in two clicks", async (visitor) => {
  await visitor.drop(example("androgen.tsv.gz"), example("androgen-samples.tsv"));
  assert.match(await visitor.text(".file .account"), /genes, 7 samples, read counts, Ensembl.*\d+% matched/);
  await visitor.press("Choose a question");
  assert.match(await visitor.run(), /higher in androgen than in control/);
  assert.match(await visitor.text("h1"), /Comparison of groups/);
  assert.match(await visitor.text("[role=row]:has-text('Androgen response')"), /supported/);
});

visit("counts dropped alone show the androgen response, with groups made on the page", async (visitor) => {
  await visitor.add(example("androgen.tsv.gz"));
  const lanes = await visitor.page.getByRole("group", { name: "Samples" }).getByRole("button").allInnerTexts();
  for (const [group, samples] of [["untreated", lanes.slice(0, 4)], ["hormone", lanes.slice(4)]]) {
    for (const sample of samples) await visitor.press(sample);
    await visitor.enter("Group name", group);
    await visitor.press(`Assign ${samples.length} samples`);
  }
  await visitor.choose("Score each sample");
  assert.match(await visitor.run(), /higher in hormone than in untreated/);
  assert.ok((await visitor.keys()).slice(0, 3).includes("Hallmark\nAndrogen response"));
  assert.equal((await visitor.recipe()).labels.group[lanes[0]], "untreated");
});

visit("a file for each of many samples is read as one matrix", async (visitor, page) => {
  const counts = (sample) => INTERFERON.split(" ").map((gene, row) => `${gene}\t${(row * 7 + sample * 13) % 97}\n`).join("");
  await visitor.add(...Array.from({ length: 30 }, (_, sample) => textFile(`S${sample}.counts`, counts(sample))));
  assert.match(await visitor.text(".file .account"), /15 genes.* 30 samples/);
  assert.equal(await page.getByText("Read together with S0.counts.").count(), 29);
});

visit("groups are made from a gene's expression, though the rows are Ensembl IDs", async (visitor) => {
  await visitor.add(example("androgen.tsv.gz"));
  await visitor.press("Split on a gene");
  await visitor.enter("Gene", "KLK3");
  await visitor.press("Make high and low groups");
  assert.match(await visitor.text(".made"), /KLK3 level: low \(3\) and high \(3\)/);
});

visit("groups from the samples' names are compared in all pairs, side by side", async (visitor, page) => {
  await visitor.add(example("tissues.tsv.gz"));
  await visitor.press("Use these groups");
  await visitor.choose("Which pathways differ between groups?");
  await visitor.field("Comparisons").selectOption("All pairs");
  await visitor.unfold("Advanced options");
  await visitor.enter("Permutations", "100");
  assert.match(await visitor.run(), /of the 6 comparisons/);
  assert.equal(await page.locator(".runs button").count(), 1);
  await visitor.figure("All comparisons");
});

visit("a pasted list gives an answer in two clicks", async (visitor) => {
  await visitor.field("Paste a gene list").fill(INTERFERON.replaceAll(" ", "\n"));
  await visitor.press("Use this list");
  await visitor.run();
  assert.equal((await visitor.keys())[0], "Hallmark\nInterferon alpha response");
  assert.match(await visitor.text(".chosen"), /In your list: \d+ genes/);
});

visit("the influenza example is paired by subject, and finds the interferon responses", async (visitor) => {
  await visitor.openExample("Influenza");
  await visitor.press("Choose a question");
  assert.equal(await visitor.field("Paired by").inputValue(), "subject");
  assert.match(await visitor.run(), /higher in after than in before/);
  for (const set of ["alpha", "gamma"]) assert.match(await visitor.text(`[role=row]:has-text('Interferon ${set}')`), /supported/);
});

visit("the tissues example opens with projection", async (visitor) => {
  await visitor.openExample("Four tissues");
  await visitor.press("Choose a question");
  await visitor.run();
  assert.equal((await visitor.recipe()).analysis.method, "projection");
});

visit("a check of the leukaemia samples finds faults, and its remedies go into the recipe", async (visitor, page) => {
  await visitor.openExample("Leukaemia");
  await visitor.run("Check my samples");
  const findings = await visitor.text(".findings");
  assert.match(findings, /04016 is recorded as male/);
  assert.match(findings, /ploidy/);
  const project = await visitor.save("Save project");
  await page.reload();
  await visitor.add(project);
  assert.equal(await visitor.text(".findings"), findings, "a reopened project has the checks together again");
  for (const remedy of ["Leave out 04016", "Adjust for ploidy", "Centre the samples"]) await visitor.press(remedy);
  await visitor.run("Run again");
  assert.match(await visitor.text(".changed"), /covariates from none to ploidy; with 04016 left out; with the step center_samples/);
  assert.doesNotMatch(await visitor.text(".result"), /04016 is recorded/);
});

visit("a question that the data cannot answer says what is missing", async (visitor) => {
  await visitor.add(fixture("expression.tsv"), fixture("sets.gmt"));
  await visitor.choose("Which pathways differ between groups?");
  assert.match(await visitor.text(".lack"), /Needs groups of samples/);
  assert.ok(await visitor.button("Run").isDisabled());
});

visit("a correction to how a file is read is saved in the recipe", async (visitor) => {
  const lines = fs.readFileSync(fixture("expression.tsv"), "utf8").trimEnd().split("\n");
  const named = lines.map((line, row) => `${row ? `probe${row}_at` : "probe"}\t${line}`).join("\n");
  await visitor.add(textFile("two-ids.tsv", named), fixture("sets.gmt"));
  await visitor.unfold("Preview and corrections");
  await visitor.field("Identifier column").first().selectOption("gene");
  await visitor.choose("Score each sample");
  await visitor.run();
  assert.equal((await visitor.recipe()).files["two-ids.tsv"].id_column, "gene");
});

visit("every method of the catalogue has a form with help for each option", async (visitor, page) => {
  await visitor.openExample("Leukaemia");
  await visitor.press("Choose a question");
  await visitor.settle();
  assert.ok((await page.locator(".questions .entry").count()) <= 7, "the rest are folded away");
  await visitor.unfold("More questions");
  await page.locator(".questions details .entry").first().waitFor();
  let forms = 0;
  for (const entry of await page.locator(".questions .entry").all()) {
    await entry.click();
    for (const method of await visitor.field("Method").locator("option").allInnerTexts()) {
      await visitor.field("Method").selectOption({ label: method });
      if (!(await page.locator(".form details[open]").count())) await visitor.unfold("Advanced options");
      await visitor.field("Seed").waitFor();
      assert.deepEqual(await page.locator(".options :is(.field, .check):not(.ticks *):has(> small:empty)").allInnerTexts(), [], method);
      forms++;
    }
  }
  assert.ok(forms > 20, `${forms} forms`);
});
