/** Every card's worth, and which are out of line. */

import { between, intervalBar, percent, points, scaleFor, table } from "../jobs/figures.js";
import { terms } from "../jobs/forms.js";
import { jobPanel } from "../jobs/panel.js";
import { findButton, watchButton } from "../jobs/replay.js";
import { address } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { link } from "../shell/router.js";
import { empty } from "../shell/states.js";
import { linkTo } from "../write/set.js";

/**
 * @typedef {object} Valued
 * @property {string} name
 * @property {string} card Its name without a face.
 * @property {string} type
 * @property {number} worth
 * @property {number[]} interval
 * @property {number} played
 * @property {string | null} outlier
 * @property {string} mark
 */

/**
 * @typedef {object} Outlier
 * @property {string} card
 * @property {string} title
 * @property {string} outlier
 * @property {string} advice
 * @property {import("../jobs/replay.js").Battle[]} replays
 */

/** @type {import("../jobs/forms.js").Page} */
export function reportPage(choices, { left }) {
  const { fields, values } = terms(choices, true);
  const advice = "Each card is tried in many random armies. You can go on writing while that runs.";
  const atFirst = empty("Find what is too strong or too weak", advice);
  return jobPanel({ route: "report", verb: "Value every card", fields, values, atFirst, render }, left);
}

/**
 * @param {object} result
 * @param {string} result.opening
 * @param {string} result.about
 * @param {Record<string, string[]>} result.headlines
 * @param {string[]} result.method
 * @param {Outlier[]} result.outliers
 * @param {Valued[]} result.cards
 * @param {number} job
 */
function render({ opening, about, headlines, method, outliers, cards }, job) {
  const whole = h(
    "a",
    { class: "button", href: address("report/page"), target: "_blank" },
    "Open the full report",
  );
  const mend = h("a", { class: "button", href: link("balance", { page: "edits" }) }, "Suggest edits");
  const [opener, ...remarks] = [about, ...method].map((line) => h("p", { class: "faint" }, line));
  return [
    h("div", { class: "row" }, h("h2", { class: "grow" }, opening), outliers.length > 0 && mend, whole),
    outliers.length > 0 &&
      h(
        "div",
        { class: "outliers" },
        outliers.map((one) => outlierNote(one, job)),
      ),
    cards.length > 0 && h("section", { class: "panel stack" }, opener, worths(cards, job), remarks),
    ...Object.entries(headlines).map(([heading, lines]) =>
      h(
        "section",
        { class: "panel stack" },
        h("h2", {}, heading),
        lines.map((line) => h("p", {}, line)),
      ),
    ),
  ];
}

/**
 * @param {Outlier} outlier
 * @param {number} job
 */
function outlierNote({ card, title, outlier, advice, replays }, job) {
  const open = h("a", { href: linkTo({ name: card }) }, "Edit the card");
  const actions = h(
    "div",
    { class: "row links" },
    open,
    watchButton(job, replays, "Watch a battle that shows it"),
  );
  return h("article", { class: `panel ${outlier}` }, h("h3", {}, title), h("p", {}, advice), actions);
}

/**
 * @param {Valued[]} cards
 * @param {number} job
 */
function worths(cards, job) {
  const scale = scaleFor(cards.flatMap((card) => card.interval));
  const rows = cards.map(({ name, card, type, worth, interval, played, outlier, mark }) => [
    h(
      "span",
      {},
      h("a", { href: linkTo({ name: card }) }, name),
      " ",
      mark && h("span", { class: `badge ${outlier}` }, mark),
    ),
    type,
    h("strong", {}, points(worth)),
    intervalBar(worth, interval, scale, outlier ?? ""),
    between(interval),
    percent(played),
    findButton({ job, card: name }),
  ]);
  return table(["Card", "Type", ">Worth", "", ">95% interval", ">Played", ">"], rows);
}
