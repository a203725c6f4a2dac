/** The strongest legal armies. */

import { percent, range } from "../jobs/figures.js";
import { asSide, menu, remembered, terms } from "../jobs/forms.js";
import { jobPanel } from "../jobs/panel.js";
import { field, h } from "../shell/dom.js";
import { link } from "../shell/router.js";
import { empty } from "../shell/states.js";
import { counted } from "../shell/words.js";
import { addArmy } from "../write/actions.js";

/** @typedef {{side: string, lines: string[], tallied: string[], win_rate: number, interval: number[]}} Army */

const POOLS = [
  ["own", "Your set"],
  ["all", "Your set and the game's cards"],
];

/** @type {import("../jobs/forms.js").Page} */
export function armiesPage(choices, { left }) {
  const common = terms(choices, true);
  const kept = remembered("kept", h("input", { list: "cards", placeholder: "Any cards" }));
  const pool = remembered("pool", menu(POOLS));
  return jobPanel(
    {
      route: "armies",
      verb: "Find armies",
      fields: [field("Must have", kept), field("Built from", pool), ...common.fields],
      values: () => ({
        ...common.values(),
        kept: kept.value ? [asSide(kept.value)] : [],
        all_cards: pool.value === "all",
      }),
      atFirst: empty(
        "See what players will build",
        "The search tries many legal armies, and tests the best on fresh dice.",
      ),
      render,
    },
    left,
  );
}

/**
 * @param {object} result
 * @param {Army[]} result.armies
 * @param {number} result.armies_tried
 * @param {{card: string, reason: string}[]} result.left_out
 * @param {string | null} result.abort_reason
 */
function render({ armies, armies_tried, left_out, abort_reason }) {
  const remarks = [...left_out.map(({ card, reason }) => `${card} is left out. ${reason}`), abort_reason];
  return [
    h(
      "h2",
      {},
      `The strongest of ${counted(armies_tried, "army", "armies")}, by their wins against the field`,
    ),
    h("div", { class: "armies" }, armies.map(armyPanel)),
    ...remarks.map((remark) => remark && h("p", { class: "faint" }, remark)),
  ];
}

/** @param {Army} army */
function armyPanel({ side, lines, tallied, win_rate, interval }) {
  const list = (/** @type {string[]} */ items) =>
    h(
      "ul",
      {},
      items.map((item) => h("li", {}, item)),
    );
  const inOrder = h(
    "details",
    { class: "faint" },
    h("summary", {}, "In the order that was tested"),
    list(lines),
  );
  return h(
    "article",
    { class: "panel stack figure" },
    h("p", {}, h("strong", {}, percent(win_rate)), h("span", { class: "faint" }, range(interval))),
    h("div", { class: "grow" }, list(tallied), tallied.length < lines.length && inOrder),
    h(
      "div",
      { class: "row" },
      h("button", { onclick: () => addArmy(lines.join("\n")) }, "Save as an army"),
      h("a", { class: "button", href: link("effect", { page: "matchup", side }) }, "Matchup"),
    ),
  );
}
