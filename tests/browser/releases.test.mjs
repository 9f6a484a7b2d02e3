// The site offline, and what happens to open tabs and to caches when a new release is published.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { command, dist, launch, listen, root, scratch, serveSite } from "./support.mjs";
import { Visitor } from "./visitor.mjs";

const browser = await launch();
after(() => browser.close());

const NEXT = "release-00000002";
const releaseIn = (folder) => fs.readdirSync(folder).find((name) => name.startsWith("release-"));
const releaseOf = async (page) => /release-\w+/.exec(await page.locator("#boot").getAttribute("src"))[0];
const keptReleases = (page) => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").at(-1)));

/** A copy of the site, cached as on GitHub Pages, whose `publish` replaces it with another release. */
async function host(t, prefix) {
  const folder = scratch(t);
  fs.cpSync(dist, folder, { recursive: true });
  const first = releaseIn(folder);
  const site = await serveSite(folder, { prefix, headers: { "cache-control": "max-age=600" } });
  t.after(site.close);
  const publish = () => {
    fs.renameSync(path.join(folder, first), path.join(folder, NEXT));
    for (const file of ["index.html", "setwise.js", "service-worker.js"].map((name) => path.join(folder, name))) {
      fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(first, NEXT));
    }
  };
  return { ...site, first, publish };
}

/** A browser profile of its own. `visit` opens a tab in it. */
async function profile(t, site, serviceWorkers) {
  const context = await browser.newContext({ serviceWorkers });
  t.after(() => context.close());
  return { context, visit: () => Visitor.arrive(context, site) };
}

async function untilKept(page) {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

async function analyseExample(visitor) {
  await visitor.openExample("Androgen response");
  await visitor.choose("Score each sample");
  return visitor.run();
}

test("a release is named by its contents, and only the entry points stay at the root", (t) => {
  const stamp = (engine) => {
    const folder = scratch(t);
    const files = { "index.html": '<script src="./boot.js">', "boot.js": "", "engine.wasm": engine };
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
    for (const name of ["setwise.js", "service-worker.js", "runtime"]) fs.cpSync(path.join(root, "web/js", name), path.join(folder, name), { recursive: true });
    execFileSync(path.join(root, "tools/release.sh"), [folder]);
    return releaseIn(folder);
  };
  assert.equal(stamp("one"), stamp("one"));
  assert.notEqual(stamp("one"), stamp("two"));
  assert.deepEqual(fs.readdirSync(dist).filter((name) => name !== "types").sort(), ["embed.js", "index.html", releaseIn(dist), "service-worker.js", "setwise.js"]);
});

for (const prefix of ["/", "/a%20lab/tools/v1.0/"]) {
  test(`after one visit to ${prefix}, an example runs and exports with the server gone`, async (t) => {
    const site = await host(t, prefix);
    const { context, visit } = await profile(t, site, "allow");
    const { page } = await visit();
    await untilKept(page);
    assert.deepEqual(site.requests.filter((request) => !request.startsWith(`GET ${prefix}`) || request.includes("?")), []);
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
    await page.close();
    site.close();

    const visitor = await visit();
    assert.match(await analyseExample(visitor), /higher in androgen/);
    assert.match((await visitor.save("Save report")).buffer.toString(), /<svg/);
    assert.deepEqual(visitor.errors, []);
  });
}

test("the service worker is no way out, and keeps nothing of the user's", async (t) => {
  const [site, other] = [await host(t), await listen((_, response) => response.end())];
  t.after(other.close);
  const visitor = await (await profile(t, site, "allow")).visit();
  const { page } = visitor;
  const kept = () => page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url));
  await untilKept(page);
  const before = await kept();
  await analyseExample(visitor);
  site.requests.length = 0;
  const outcomes = await page.evaluate((origin) => {
    const startWorker = (url) => new Promise((_, refuse) => (new Worker(url).onerror = refuse));
    const attempts = [fetch(`${origin}/data`), navigator.serviceWorker.register("setwise.js"), startWorker("setwise.js"), fetch("index.html?secret")];
    return Promise.allSettled(attempts).then((all) => all.map(({ status }) => status));
  }, other.origin);
  assert.deepEqual(outcomes, ["rejected", "rejected", "rejected", "fulfilled"]);
  assert.deepEqual([other.requests, site.requests.filter((request) => /secret|setwise\.js/.test(request))], [[], []]);
  assert.deepEqual(await kept(), before);
});

test("with the service worker, an open tab keeps its release whole while new tabs get the next", { timeout: 300_000 }, async (t) => {
  const site = await host(t);
  const { context, visit } = await profile(t, site, "allow");
  const old = await visit();
  await untilKept(old.page);
  await (await context.newCDPSession(old.page)).send("Network.clearBrowserCache");
  site.publish();

  const fresh = await visit();
  assert.equal(await releaseOf(fresh.page), NEXT);
  await fresh.page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    while (!registration.waiting) await new Promise((resume) => setTimeout(resume, 100));
  });
  assert.match(await analyseExample(old), /higher in androgen/);
  assert.deepEqual(await keptReleases(old.page), [site.first, NEXT]);

  const outside = await context.newPage();
  await outside.goto(site.blank);
  await Promise.all([old.page.close(), fresh.page.close()]);
  while ((await keptReleases(outside)).length > 1) await outside.waitForTimeout(100);
  site.close();
  assert.equal(await releaseOf((await visit()).page), NEXT);
});

test("without it, an open tab is told to reload, and reloading helps", async (t) => {
  const site = await host(t);
  const { context, visit } = await profile(t, site, "block");
  const [visitor, importer] = [await visit(), await context.newPage()];
  const runOverlap = async (url) => {
    const recipe = { inputs: { sets: ["builtin:hallmark"] }, analysis: { method: "overlap" } };
    return (await (await import(`${url}setwise.js`)).run(recipe)).summary;
  };
  await importer.goto(site.blank);
  await importer.evaluate(async (url) => void (await import(`${url}setwise.js`)), site.url);
  site.publish();

  await assert.rejects(importer.evaluate(runOverlap, site.url), /new release .* Reload the page/);
  await importer.reload();
  assert.match(await importer.evaluate(runOverlap, site.url), /50 sets/);

  await visitor.press(/^Androgen response/);
  assert.match(await visitor.text(".notice.refused"), /new release .*\s+Reload the page/);
  assert.equal(await releaseOf((await visit()).page), NEXT);
});

test("a frame that comes from the cache loads the new release", async (t) => {
  const site = await host(t);
  const wiki = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(`<iframe src="${site.url}"></iframe>`));
  t.after(wiki.close);
  const page = await (await profile(t, site, "block")).context.newPage();
  const frame = page.locator("iframe").contentFrame();
  const open = async () => {
    await page.goto(wiki.origin.replace("127.0.0.1", "localhost"));
    await frame.getByRole("heading", { level: 1 }).waitFor();
    return releaseOf(frame);
  };
  assert.equal(await open(), site.first);
  site.publish();
  assert.equal(await open(), NEXT);
});

test("the release that a site serves can be kept beside the next", async (t) => {
  const [site, folder] = [await host(t), scratch(t)];
  const keep = (url) => promisify(execFile)(path.join(root, "tools/keep-release.sh"), [url, folder]);
  await keep(`${site.origin}/not-published`);
  assert.deepEqual(fs.readdirSync(folder), []);
  await keep(site.url);
  const list = (folder) => fs.readdirSync(path.join(folder, site.first), { recursive: true }).sort();
  assert.deepEqual(list(folder), list(dist));
});

test("the manual has a page for every method, offline too", async (t) => {
  const site = await host(t);
  const { methods } = JSON.parse(execFileSync(command, ["schema"], { maxBuffer: 1e8 }));
  const lacking = methods.filter(({ name }) => !fs.existsSync(path.join(dist, site.first, "manual/for", `${name}.html`)));
  assert.deepEqual(lacking.map(({ name }) => name), []);
  const { context, visit } = await profile(t, site, "allow");
  const visitor = await visit();
  await untilKept(visitor.page);
  site.close();
  await analyseExample(visitor);
  const [manual] = await Promise.all([context.waitForEvent("page"), visitor.page.locator(".result a.manual").click()]);
  await manual.waitForURL(/methods\/scores/);
  assert.match(await manual.locator("h1").innerText(), /^Scoring each sample/);
});
