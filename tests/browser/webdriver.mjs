// The few WebDriver commands that the tests in WebKit need. Playwright drives only its own build of WebKit.

import { spawn } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { listen } from "./support.mjs";

/** Repeats `attempt` until it gives something. */
export async function until(attempt, what, seconds = 120) {
  let failure;
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await pause(200)) {
    const result = await attempt().catch((error) => void (failure = error));
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${what}`, { cause: failure });
}

/** Starts WebKit on a display of its own. */
export async function launchWebKit() {
  const free = await listen(() => {});
  free.close();
  const env = { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1", NO_AT_BRIDGE: "1" };
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${new URL(free.origin).port}`], { env, detached: true, stdio: "ignore" });
  const send = async (path, body, method = "POST") => {
    const { value } = await (await fetch(free.origin + path, { method, body: body && JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await until(() => send("/status", undefined, "GET"), "the driver");
  const { sessionId } = await send("/session", { capabilities: { alwaysMatch: { timeouts: { script: 120_000 }, unhandledPromptBehavior: "accept" } } });
  const command = (name, body) => send(`/session/${sessionId}/${name}`, body);
  const evaluate = (action, argument = null) => command("execute/sync", { script: `return (${action})(arguments[0])`, args: [argument] });
  /** The text of the first element that matches and holds `text`, which is clicked if `click` is set. */
  const find = ([selector, text, click]) => {
    const element = [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
    if (click) element?.click();
    return element && (element.textContent || selector);
  };
  return {
    evaluate,
    goto: (url) => command("url", { url }),
    /** Goes into the frame that `action` returns, or back to the top. */
    enter: async (action) => command("frame", { id: action ? await until(() => evaluate(action), "the frame") : null }),
    text: (selector, text = "") => until(() => evaluate(find, [selector, text, false]), selector),
    click: (selector, text = "") => until(() => evaluate(find, [selector, text, true]), selector),
    close: () => send(`/session/${sessionId}`, undefined, "DELETE").finally(() => process.kill(-driver.pid)),
  };
}
