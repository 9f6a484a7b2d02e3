// Starts the page. Trunk's own loader is an inline script, which the content security policy forbids.

import { ask } from "./runtime/engine.js";
import { extras } from "./runtime/extras.js";
import { connectToHost } from "./runtime/host-page.js";
import * as page from "./runtime/page.js";
import { paint, wakePainter } from "./runtime/painter.js";

const { js = "", wasm = "" } = document.getElementById("boot")?.dataset ?? {};
// The page's wasm finds the engine and its helpers here.
const setwiseEngine = { ask, extras, paint, wakePainter };
Object.assign(globalThis, { setwiseEngine, setwisePage: page, setwiseHost: { connectToHost } });
try {
  const { default: start } = await import(js);
  await start({ module_or_path: wasm });
} catch (error) {
  page.reportCrash(String(error));
}
document.getElementById("loading")?.remove();
// The page is mounted at the end of the body, which leaves the footer above it.
document.body.append(document.getElementById("footer") ?? "");
