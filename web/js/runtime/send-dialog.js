// Asks the user what to send to a host page, naming both.

/** @import { SentResult } from "./embedding.js" */
/**
 * The `Offer` of `web/app/src/embed.rs`.
 * @typedef {{ describe: () => string, toTsv: (index: number) => string, free: () => void }} Offer
 */
/** @typedef {Omit<SentResult, "tables"> & { tables: { name: string, label: string }[] }} Description */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * What the user agrees to send to `origin`, if anything.
 * @param {Offer} offer @param {string} origin
 * @returns {Promise<SentResult | undefined>}
 */
export async function askToSend(offer, origin) {
  /** @type {Description} */
  const { tables, ...account } = JSON.parse(offer.describe());
  const indices = await chooseTables(tables.map(({ label }) => label), origin);
  return indices && { ...account, tables: Object.fromEntries(indices.map((at) => [tables[at].name, offer.toTsv(at)])) };
}

/** @param {string[]} labels @param {string} origin @returns {Promise<number[] | undefined>} */
function chooseTables(labels, origin) {
  const boxes = labels.map((_, index) => element("input", { type: "checkbox", checked: index === 0 }));
  const ticked = () => boxes.flatMap((box, index) => (box.checked ? [index] : []));
  const send = element("button", { type: "button", className: "primary", onclick: () => dialog.close("send") });
  const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const nameWhatIsSent = () => {
    const { length } = ticked();
    send.textContent = `Send the finding${length ? ` and ${length} table${length > 1 ? "s" : ""}` : ""} to ${origin}`;
  };
  const about =
    `The page around Setwise, at ${origin}, will get this run's finding, notes, methods paragraph and recipe, which ` +
    "can name your files, groups and samples, and the tables ticked below. It may keep them or pass them on.";
  /** @type {HTMLDialogElement} */
  const dialog = element(
    "dialog",
    { className: "card sending", ariaLabel: `Send to ${origin}`, onchange: nameWhatIsSent },
    element("h2", {}, `Send this result to ${origin}?`),
    element("p", {}, about),
    element("div", {}, ...labels.map((label, index) => element("label", {}, boxes[index], label))),
    element("div", { className: "actions" }, send, cancel),
  );
  nameWhatIsSent();
  document.body.appendChild(dialog).showModal();
  cancel.focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "send" ? ticked() : undefined);
    };
  });
}
