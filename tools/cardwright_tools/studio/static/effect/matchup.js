/** Any sides against each other. */

import { shareBar, table } from "../jobs/figures.js";
import { asSide, remembered, terms } from "../jobs/forms.js";
import { jobPanel } from "../jobs/panel.js";
import { watchButton } from "../jobs/replay.js";
import { field, fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { counted } from "../shell/words.js";

/**
 * @typedef {object} Outcome
 * @property {string} label
 * @property {number} share
 * @property {string} rate
 * @property {string} [interval]
 * @property {import("../jobs/replay.js").Battle[]} replays
 */

/** @type {import("../jobs/forms.js").Page} */
export function matchupPage(choices, { query, left }) {
  const [common, sides] = [terms(choices, false), h("div", { class: "sides" })];
  const known = (choices.armies.length > 1 ? choices.armies : choices.cards).map(asSide);

  function seat() {
    const length = choices.modes.find((mode) => mode.name === common.mode.value)?.sides ?? 0;
    const fields = Array.from({ length }, (_, n) => {
      const box = h("input", { list: "sides", required: true, value: known[n] ?? known[0] });
      return field(`Side ${n + 1}`, remembered(`side ${n}`, box, n ? null : query.get("side")));
    });
    fill(sides, fields);
  }
  seat();
  common.mode.addEventListener("change", seat);

  const advice = 'A side is an army, or cards joined as "A + 2x B". A small battle gets exact odds.';
  return jobPanel(
    {
      route: "matchup",
      verb: "Play it out",
      fields: [sides, ...common.fields],
      values: () => ({
        ...common.values(),
        sides: [...sides.querySelectorAll("input")].map((box) => box.value),
      }),
      atFirst: empty("Set sides against each other", advice),
      render,
    },
    left,
  );
}

/**
 * @param {{rows: Outcome[], battles?: number, states?: number, abort_reason: string}} result
 * @param {number} job
 */
function render({ rows, battles, states, abort_reason }, job) {
  const title = battles
    ? `Over ${counted(battles, "battle")}`
    : `Exact, over ${counted(states ?? 0, "state")}`;
  const cells = rows.map(({ label, share, rate, interval, replays }) => [
    label,
    h("strong", {}, rate),
    shareBar(share),
    interval,
    watchButton(job, replays),
  ]);
  const headings = ["Winner", battles ? ">Rate" : ">Chance", "", battles ? ">95% interval" : "", ">"];
  return [
    abort_reason && h("p", { class: "alert" }, abort_reason),
    h("section", { class: "panel" }, h("h2", {}, title), table(headings, cells)),
  ];
}
