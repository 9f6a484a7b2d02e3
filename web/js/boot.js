// Starts the page. Trunk's own loader is an inline script, which the content security policy forbids.

import { ask } from "./runtime/engine.js";
import { extras } from "./runtime/extras.js";

const { js = "", wasm = "" } = document.getElementById("boot")?.dataset ?? {};
// The page's wasm finds the engine here.
Object.assign(globalThis, { setwiseEngine: { ask, extras } });
const { default: start } = await import(js);
await start({ module_or_path: wasm });
