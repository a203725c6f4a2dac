/** Small edits that would bring the set together, to accept or refuse one by one. */

import { points } from "../jobs/figures.js";
import { terms } from "../jobs/forms.js";
import { jobPanel } from "../jobs/panel.js";
import { asFault } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { counted } from "../shell/words.js";
import { change } from "../write/actions.js";
import { linkTo } from "../write/set.js";

/**
 * @typedef {object} Edit
 * @property {string} card With its face.
 * @property {string} name
 * @property {string} line
 * @property {string} new_line
 * @property {number} effect
 * @property {number | null} worth_before
 * @property {number} usual
 * @property {string} before The card's text.
 * @property {string} after
 */

/** By job and edit. @type {Map<string, "Accepted" | "Refused">} */
const verdicts = new Map();

/** @type {import("../jobs/forms.js").Page} */
export function editsPage(choices, { left }) {
  const { fields, values } = terms(choices, true);
  const advice =
    "A few numbers are changed and tested in fresh armies. Your cards change only if you accept.";
  const atFirst = empty("Find small edits that balance the set", advice);
  return jobPanel({ route: "edits", verb: "Look for edits", fields, values, atFirst, render }, left);
}

/**
 * @param {object} result
 * @param {Edit[]} result.edits
 * @param {number} result.spread_before
 * @param {number} result.spread_after
 * @param {{name: string, outlier: string, reason: string}[]} result.unmended
 * @param {number} job
 */
function render({ edits, spread_before, spread_after, unmended }, job) {
  const [before, after] = [spread_before, spread_after].map((spread) => (100 * spread).toFixed(1));
  const title = edits.length
    ? `With ${counted(edits.length, "edit")}, the spread of the cards goes from ${before} points to ${after}.`
    : `No small edit clearly brings these cards closer. Their spread is ${before} points.`;
  const others = unmended.map(({ name, outlier, reason }) =>
    h("p", {}, `${name} is too ${outlier}. ${reason}`),
  );
  return [
    h("h2", {}, title),
    ...edits.map((edit, n) => proposal(edit, `${job} ${n}`)),
    others.length > 0 && h("section", { class: "panel stack" }, h("h2", {}, "Still out of line"), others),
  ];
}

/**
 * @param {Edit} edit
 * @param {string} key
 */
function proposal({ card, name, line, new_line, effect, worth_before, usual, before, after }, key) {
  const [choices, problem] = [h("div", { class: "row" }), h("p", { class: "problem", role: "alert" })];

  /** @param {"Accepted" | "Refused" | undefined} verdict */
  async function decide(verdict) {
    try {
      if (verdict === "Accepted") await change("edits/accept", { name, before, after });
      if (verdicts.get(key) === "Accepted")
        await change("edits/accept", { name, before: after, after: before });
    } catch (error) {
      problem.textContent = asFault(error).message;
      return;
    }
    if (verdict) verdicts.set(key, verdict);
    else verdicts.delete(key);
    offer();
    choices.querySelector("button")?.focus();
  }

  function offer() {
    const verdict = verdicts.get(key);
    const accept = h("button", { class: "primary", onclick: () => decide("Accepted") }, "Accept");
    const refuse = h("button", { onclick: () => decide("Refused") }, "Refuse");
    const undo = h("button", { class: "quiet", onclick: () => decide(undefined) }, "Undo");
    fill(problem);
    fill(choices, verdict ? [h("span", { class: "badge" }, verdict), undo] : [accept, refuse]);
  }

  offer();
  const was =
    worth_before === null ? "" : `It is worth ${points(worth_before)}, where ${points(usual)} is usual. `;
  const about = h(
    "div",
    { class: "grow" },
    h("h3", {}, h("a", { href: linkTo({ name }) }, card)),
    h("p", {}, h("del", {}, line)),
    h("p", {}, h("ins", {}, new_line)),
    h("p", { class: "faint" }, `${was}This edit makes a difference of ${points(effect)}.`),
    problem,
  );
  return h("article", { class: "panel row proposal" }, about, choices);
}
