/** What a screen shows while it is empty, waiting or failed, and brief messages. */

import { asFault } from "./api.js";
import { byId, h } from "./dom.js";

const TOAST_MILLISECONDS = 8000;
/** An event of the window, each time the server is found to be there. */
export const ANSWERING = "answering";

/**
 * @param {string} title
 * @param {string} advice What to do next.
 * @param {import("./dom.js").Child[]} actions
 */
export function empty(title, advice, ...actions) {
  const row = h("div", { class: "row" }, actions);
  return h("div", { class: "state" }, h("h2", {}, title), h("p", {}, advice), row);
}

/** @param {string} what */
export function waiting(what) {
  return h(
    "div",
    { class: "state waiting", role: "status" },
    h("span", { class: "spinner" }),
    h("p", {}, what),
  );
}

/**
 * @param {unknown} error A `Fault`.
 * @param {() => unknown} [retry]
 */
export function failed(error, retry) {
  const fault = asFault(error);
  const way = fault.details.mistakes
    ? h("a", { class: "button", href: "#write?show=mistakes" }, "Show the mistakes")
    : retry && h("button", { onclick: () => retry() }, "Try again");
  const shown = h("div", { class: "state failed", role: "alert" }, h("p", {}, fault.message), way);
  if (fault.details.gone) addEventListener(ANSWERING, () => shown.isConnected && retry?.(), { once: true });
  return shown;
}

/**
 * @param {string} message With none, the last one goes.
 * @param {{label: string, run: () => unknown}} [action]
 */
export function toast(message, action) {
  const run = () => {
    shown.remove();
    action?.run();
  };
  const shown = h("div", { class: "toast" }, message, action && h("button", { onclick: run }, action.label));
  byId("toasts").replaceChildren(...(message ? [shown] : []));
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS);
}

/**
 * A line across the top of every screen. It stays until it is given no children.
 * @param {string} name
 * @param {import("./dom.js").Child[]} children
 */
export function banner(name, ...children) {
  const id = `alert-${name}`;
  const [old, made] = [
    document.getElementById(id),
    h("div", { id, class: "alert", role: "alert" }, children),
  ];
  if (old?.textContent === made.textContent) return;
  old?.remove();
  if (children.length) byId("alerts").append(made);
}
