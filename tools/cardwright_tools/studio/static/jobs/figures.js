/** Figures, written and drawn. */

import { h } from "../shell/dom.js";

/**
 * A change in a side's score, in battles out of 100.
 * @param {number} share
 */
export function points(share) {
  const size = Math.abs(share * 100).toFixed(1);
  return `${share < 0 && Number(size) ? "−" : "+"}${size}`;
}

/** @param {number[]} interval */
export const between = (interval) => interval.map(points).join(" to ");

/**
 * What happened in all the battles played, or in none, is still not certain.
 * @param {number} share
 */
export function percent(share) {
  if (share <= 0 || share >= 1) return share <= 0 ? "none" : "all";
  return `${Math.min(Math.max(share * 100, 0.1), 99.9).toFixed(1)}%`;
}

/** @param {number[]} interval */
export const range = (interval) => interval.map((end) => `${(end * 100).toFixed(1)}%`).join(" to ");

/**
 * The ends of a scale that holds these values, and zero.
 * @param {number[]} values
 */
export function scaleFor(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const room = 0.06 * (high - low) || 0.01;
  return [low - room, high + room];
}

/**
 * A dot for an estimate, on a band for its interval, with a line at zero.
 * @param {number} value
 * @param {number[]} interval
 * @param {number[]} scale
 * @param {string} [tone]
 */
export function intervalBar(value, [low, high], [start, end], tone = "") {
  const at = (/** @type {number} */ figure) => (100 * (figure - start)) / (end - start);
  return h(
    "div",
    { class: `interval ${tone}`, "aria-hidden": "true" },
    h("span", { class: "zero", style: `left: ${at(0)}%` }),
    h("span", { class: "band", style: `left: ${at(low)}%; width: ${at(high) - at(low)}%` }),
    h("span", { class: "dot", style: `left: ${at(value)}%` }),
  );
}

/** @param {number} share */
export function shareBar(share) {
  return h("div", { class: "share", "aria-hidden": "true" }, h("span", { style: `width: ${100 * share}%` }));
}

/**
 * @param {string[]} headings One that begins with ">" is over numbers.
 * @param {import("../shell/dom.js").Child[][]} rows
 */
export function table(headings, rows) {
  const style = (/** @type {number} */ column) => ({ class: headings[column].startsWith(">") && "number" });
  const top = h(
    "tr",
    {},
    headings.map((heading, n) => h("th", style(n), heading.replace(">", ""))),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((cell, n) => h("td", style(n), cell)),
    ),
  );
  return h("table", {}, h("thead", {}, top), h("tbody", {}, body));
}
