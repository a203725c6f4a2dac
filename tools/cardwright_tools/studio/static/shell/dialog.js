/** A question in front of the screen. The browser keeps the focus within it, and Escape closes it. */

import { asFault } from "./api.js";
import { h } from "./dom.js";

/** @typedef {{label: string, run: () => unknown}} Choice It closes the dialog, unless it throws a `Fault`. */

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} body
 * @param {Choice[]} choices Enter takes the first.
 * @param {string} [dismiss]
 */
export function ask(title, body, choices, dismiss = "Cancel") {
  const problem = h("p", { class: "problem", role: "alert" });
  const buttons = choices.map((choice, n) => h("button", { class: !n && "primary", value: n }, choice.label));

  /** @param {SubmitEvent} event */
  async function choose(event) {
    event.preventDefault();
    const chosen = choices[Number(event.submitter?.getAttribute("value"))];
    for (const button of buttons) button.disabled = true;
    try {
      await chosen?.run();
      dialog.close();
    } catch (error) {
      problem.textContent = asFault(error).message;
    } finally {
      for (const button of buttons) button.disabled = false;
    }
  }

  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, dismiss);
  const row = h("div", { class: "row" }, buttons, cancel);
  const form = h("form", { class: "stack", onsubmit: choose }, h("h2", {}, title), body, problem, row);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
