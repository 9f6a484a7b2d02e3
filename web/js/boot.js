// Starts the page. Trunk's own loader is an inline script, which the content security policy forbids.

import "./runtime/policy.js";
import { ask } from "./runtime/engine.js";
import { extras } from "./runtime/extras.js";
import { connectToHost } from "./runtime/host-page.js";
import * as page from "./runtime/page.js";
import { paint, wakePainter } from "./runtime/painter.js";
import { compileOwn, once } from "./runtime/site.js";

const { js = "", wasm = "", rest } = document.getElementById("boot")?.dataset ?? {};
/** The exports of the page's module, once it has started. @type {Promise<WebAssembly.ModuleImports> | undefined} */
let started;
/** Adds the functions that `tools/split.sh` took out of the page's module. */
const loadRest = once(async () => rest && WebAssembly.instantiate(await compileOwn(rest), { primary: (await started) ?? {} }));
// The page's wasm finds the engine and its helpers here.
const setwiseEngine = { ask, extras, paint, wakePainter };
Object.assign(globalThis, { setwiseEngine, setwisePage: { ...page, loadRest }, setwiseHost: { connectToHost } });
try {
  const { default: start } = await import(js);
  // A frame that is about to load a newer release must take no files first.
  const [module, isCurrent] = await Promise.all([fetch(wasm), Reflect.get(globalThis, "setwiseIsCurrent") ?? true]);
  if (!isCurrent) await new Promise(() => {});
  started = start({ module_or_path: module });
  await started;
} catch (error) {
  page.reportCrash(String(error));
}
document.getElementById("loading")?.remove();
// The page is mounted at the end of the body, which leaves the footer above it.
document.body.append(document.getElementById("footer") ?? "");
