// Attempts to send something to a second server, for the tests of privacy in each browser.

/** Tries each way that a page or a worker has to send something to `origin`, and waits for them to end. */
export async function tryToReach([origin, who]) {
  const to = (way) => `${origin}/${who}-${way}`;
  const ended = (target, ...events) => new Promise((end) => events.forEach((event) => target.addEventListener(event, end)));
  const element = (tag, properties) => ended(document.body.appendChild(Object.assign(document.createElement(tag), properties)), "load", "error");
  const ways = [
    () => fetch(to("fetch"), { method: "POST", body: "data" }),
    () => import(to("import")),
    () => ended(new WebSocket(to("socket").replace("http", "ws")), "open", "error"),
    () => {
      const source = new EventSource(to("events"));
      return ended(source, "open", "error").then(() => source.close());
    },
    () => {
      const request = new XMLHttpRequest();
      request.open("GET", to("xhr"));
      request.send();
      return ended(request, "loadend");
    },
    ...(who === "page"
      ? [
          () => navigator.sendBeacon(to("beacon"), "data"),
          () => element("img", { src: to("image") }),
          () => element("iframe", { src: to("frame") }),
          () => element("link", { rel: "stylesheet", href: to("style") }),
        ]
      : [() => globalThis.importScripts(to("script"))]),
  ];
  // WebKit sends no event for some of what its policy blocks.
  const timeout = new Promise((end) => setTimeout(end, 3000));
  await Promise.race([timeout, Promise.allSettled(ways.map(async (way) => way()))]);
}
