// Setwise in another site's page: what the host can hand in, and how little it hears.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { fixture, launch, listen, serveSite } from "./support.mjs";
import { textFile, Visitor } from "./visitor.mjs";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const SANDBOX = 'sandbox="allow-scripts allow-downloads allow-modals"';
const PRESET = {
  design: { variable: "group", test: "control", reference: "treated" },
  analysis: { method: "zscore" },
};
/** The host notes every message that reaches it, and not just those that the element understands. */
const EAVESDROPPER = `<script>
  heard = [];
  addEventListener("message", ({ data }) => heard.push(data));
  for (const type of ["setwise-result", "setwise-error"]) addEventListener(type, ({ detail }) => (window[type] = detail));
</script>`;

const element = (attributes) => `<script type="module" src="${site.url}embed.js"></script><setwise-app ${attributes}></setwise-app>`;
const heard = (page) => page.evaluate(() => globalThis.heard);
const heightOf = async (page) => (await page.locator("setwise-app").boundingBox()).height;

/** Opens a wiki page on another site, which also serves the fixtures. `visitor` is at the frame in it. */
async function openWiki(t, body) {
  const wiki = await listen((pathname, response) => {
    if (pathname === "/") response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${EAVESDROPPER}${body}`);
    else if (fs.existsSync(fixture(pathname))) response.end(fs.readFileSync(fixture(pathname)));
    else response.writeHead(404).end();
  });
  const page = await browser.newPage({ viewport: { width: 1000, height: 1400 } });
  t.after(() => page.close().then(wiki.close));
  page.setDefaultTimeout(90_000);
  const origin = wiki.origin.replace("127.0.0.1", "localhost");
  await page.goto(origin);
  await page.locator("iframe").contentFrame().getByRole("heading", { level: 1 }).waitFor();
  return { page, origin, wiki, visitor: new Visitor(page.frames()[1]) };
}

async function runPreset(visitor) {
  await visitor.page.locator(".file .account").nth(2).waitFor();
  await visitor.settle();
  await visitor.press("Question");
  return visitor.run();
}

for (const [kind, sandbox] of [["plain", ""], ["sandboxed", SANDBOX]]) {
  test(`a ${kind} iframe takes a preset from its address, analyses and saves`, async (t) => {
    const address = `${site.url}#${new URLSearchParams({ theme: "dark", recipe: JSON.stringify(PRESET) })}`;
    const { page, visitor } = await openWiki(t, `<iframe src="${address}" width="600" height="900" ${sandbox}></iframe>`);
    await visitor.add(...["expression.tsv", "samples.tsv", "sets.gmt"].map(fixture));
    assert.match(await runPreset(visitor), /higher in control/);
    assert.equal(await visitor.page.locator("html").getAttribute("data-theme"), "dark");
    assert.equal(await visitor.button("Send to this page").count(), 0);
    const [download] = await Promise.all([page.waitForEvent("download"), visitor.press("Excel")]);
    assert.match(download.suggestedFilename(), /zscore.*\.xlsx$/);
  });

  test(`a ${kind} element hands in a preset and sets, and hears nothing until the user sends it`, async (t) => {
    const attributes = `recipe='${JSON.stringify(PRESET)}' sets="sets.gmt#lab.gmt" accept-results ${sandbox}`;
    const { page, origin, wiki, visitor } = await openWiki(t, element(attributes));
    await visitor.page.locator(".file .account").waitFor();
    await visitor.add(fixture("expression.tsv"), textFile("patients.tsv", fs.readFileSync(fixture("samples.tsv"))));
    assert.match(await runPreset(visitor), /higher in control/);
    // A host that squeezes the frame learns nothing from how the user's content then wraps.
    await page.setViewportSize({ width: 620, height: 1400 });
    await visitor.press("Send to this page");
    await visitor.page.locator("dialog").getByRole("button", { name: "Cancel" }).click();
    await visitor.press("Send to this page");
    const before = await heard(page);
    assert.deepEqual([before[0], before.at(-1)], [{ type: "setwise:ready" }, { type: "setwise:height", height: null }]);
    assert.ok(before.slice(1, -1).every(({ type, height }) => type === "setwise:height" && height !== null));
    assert.deepEqual(wiki.requests.filter((request) => !/^GET \/(sets\.gmt|favicon\.ico)?$/.test(request)), []);

    await visitor.press(`Send the finding and 1 table to ${origin}`);
    const result = await (await page.waitForFunction(() => globalThis["setwise-result"])).jsonValue();
    assert.match(result.summary, /higher in control/);
    assert.deepEqual([result.recipe.analysis.method, [result.recipe.inputs.sets].flat()], ["zscore", ["lab.gmt"]]);
    assert.equal(Object.keys(result.tables).length, 1);
    assert.match(Object.values(result.tables)[0], /^set\t[^]*\nUP\t/);
    assert.equal((await heard(page)).length, before.length + 1);
  });
}

test("the element fits its content until the user puts something in, and then fills the window", async (t) => {
  const { page, visitor } = await openWiki(t, element(""));
  const content = await visitor.page.evaluate(() => Math.ceil(document.body.getBoundingClientRect().height));
  await page.waitForFunction((content) => document.querySelector("setwise-app").offsetHeight === content, content);
  assert.ok(content > 480 && content < 1300);
  await visitor.enter("Paste a gene list", "TP53");
  await page.waitForFunction(() => globalThis.heard.at(-1).height === null);
  assert.equal(await heightOf(page), 1400 - 32);
});

test("a script can hand in data and change the theme at any time", async (t) => {
  const { page, visitor } = await openWiki(t, element('files="expression.tsv" sets="sets.gmt" theme="dark"'));
  await visitor.page.locator("html[data-theme=dark]").waitFor();
  await page.locator("setwise-app").evaluate(async (app, recipe) => {
    app.give({ recipe, files: [new File([await (await fetch("samples.tsv")).blob()], "sheet.tsv")] });
    app.setAttribute("theme", "light");
  }, PRESET);
  assert.match(await runPreset(visitor), /higher in control/);
  assert.equal(await visitor.page.locator("html").getAttribute("data-theme"), "light");
});

test("a new recipe fetches no file again, and an element that is moved still takes files", async (t) => {
  const { page, wiki, visitor } = await openWiki(t, `${element('sets="/sets.gmt"')}<div></div>`);
  await visitor.page.locator(".file").waitFor();
  await page.evaluate((recipe) => {
    const app = document.querySelector("setwise-app");
    app.setAttribute("recipe", JSON.stringify(recipe));
    app.give({ files: [new File(["TP53\nMKI67\n"], "first.txt")] });
  }, PRESET);
  await visitor.page.getByText("first.txt").first().waitFor();
  assert.equal(wiki.requests.filter((request) => request.includes("sets.gmt")).length, 1);
  await page.evaluate(() => {
    const app = document.querySelector("div").appendChild(document.querySelector("setwise-app"));
    app.give({ files: [new File(["TP53\nMKI67\n"], "second.txt")] });
  });
  await page.locator("iframe").contentFrame().getByText("second.txt").first().waitFor();
});

test("a file that the host cannot fetch, and a recipe that is wrong, are reported", async (t) => {
  const { page, visitor } = await openWiki(t, element('sets="absent.gmt"'));
  await page.getByRole("alert").getByText(/absent\.gmt answered with status 404/).waitFor();
  await page.locator("setwise-app").evaluate((app) => app.give({ recipe: { desing: {} } }));
  assert.match(await visitor.text(".notice.refused"), /desing/);
});

test("one missing file of sets leaves the rest of the preset", async (t) => {
  const { page, visitor } = await openWiki(t, element(`recipe='${JSON.stringify(PRESET)}' sets="absent.gmt sets.gmt" files="expression.tsv samples.tsv"`));
  await page.getByRole("alert").getByText(/absent\.gmt answered with status 404/).waitFor();
  assert.match(await runPreset(visitor), /higher in control/);
  assert.equal(await visitor.page.evaluate(() => history.length), 2, "the frame adds nothing to its host's history");
});

test("a download that the sandbox blocks does not count as saved", async (t) => {
  const { visitor } = await openWiki(t, `<iframe src="${site.url}" width="900" height="900" sandbox="allow-scripts allow-modals"></iframe>`);
  await visitor.score();
  await visitor.press("Save project");
  await visitor.page.getByText("Check your downloads").waitFor();
  assert.ok(await visitor.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))));
});

test("only the parent is heard", async (t) => {
  const { page, visitor } = await openWiki(t, `<iframe src="${site.url}"></iframe>`);
  const give = (given) => top.frames[0].postMessage({ type: "setwise:give", ...given }, "*");
  await visitor.page.evaluate(give, { theme: "dark" });
  await page.evaluate(give, { recipe: { desing: {} } });
  await visitor.page.locator(".notice.refused").waitFor();
  assert.equal(await visitor.page.locator("html").getAttribute("data-theme"), "light");
});
