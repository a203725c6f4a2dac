/** A number on a card, swept into a curve. */

import { percent, range, table } from "../jobs/figures.js";
import { asSide, menu, remembered, terms } from "../jobs/forms.js";
import { jobPanel } from "../jobs/panel.js";
import { findButton } from "../jobs/replay.js";
import { asFault, get } from "../shell/api.js";
import { field, fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { curve } from "./curve.js";

const STEPS_EACH_WAY = 3;

/** @type {import("../jobs/forms.js").Page} */
export async function sweepPage(choices, { query, left }) {
  const common = terms(choices, true);
  const card = h("input", { list: "cards", required: true, value: choices.cards[0] });
  const number = Object.assign(menu([]), { required: true });
  const [from, to] = [0, 1].map(() => h("input", { type: "number", required: true }));
  const [side, against] = ["Random armies", "The field"].map((placeholder) =>
    remembered(placeholder, h("input", { list: "sides", placeholder })),
  );
  /** @type {{name: string, label: string, value: number | null}[]} */
  let numbers = [];

  function suggestRange() {
    const printed = numbers[number.selectedIndex]?.value ?? 0;
    from.valueAsNumber =
      printed > 0 ? Math.max(1, printed - STEPS_EACH_WAY) : printed - (printed && STEPS_EACH_WAY);
    to.valueAsNumber = printed + STEPS_EACH_WAY;
  }

  async function listNumbers() {
    const found = await get("numbers", { card: card.value }).catch(asFault);
    numbers = found.numbers ?? [];
    card.setCustomValidity(
      numbers.length ? "" : (found.message ?? "This card has no number. Choose another."),
    );
    fill(number, [...menu(numbers.map(({ name, label }) => [name, label])).options]);
    number.selectedIndex = 0;
    suggestRange();
  }

  function values() {
    const own = side.value || (against.value && asSide(card.value));
    const ends = [from.valueAsNumber, to.valueAsNumber].sort((one, other) => one - other);
    const sides = [own, against.value].filter(Boolean);
    return { ...common.values(), card: card.value, number: number.value, from: ends[0], to: ends[1], sides };
  }

  remembered("swept card", card, query.get("card")).addEventListener("change", listNumbers);
  number.addEventListener("change", suggestRange);
  await listNumbers();
  const fields = Object.entries({
    Card: card,
    Number: number,
    From: from,
    To: to,
    "Played in": side,
    Against: against,
  });
  return jobPanel(
    {
      route: "sweep",
      verb: "Sweep",
      fields: [...fields.map(([label, control]) => field(label, control)), ...common.fields],
      values,
      atFirst: empty(
        "See what a number does",
        "Choose a card and one of its numbers. Each value plays the same battles.",
      ),
      render,
    },
    left,
  );
}

/**
 * @param {object} result
 * @param {string} result.card
 * @param {string[]} result.sides
 * @param {(import("./curve.js").Point & {values: object})[]} result.points
 * @param {{values: object, reason: string}[]} result.refused
 * @param {string[]} result.notes
 * @param {string | null} result.abort_reason
 * @param {number} job
 */
function render({ card, sides, points, refused, notes, abort_reason }, job) {
  const rows = points.map(({ value, win_rate, interval, change }) => [
    String(value),
    h("strong", {}, win_rate === null ? "unknown" : percent(win_rate)),
    range(interval),
    findButton({ job, card, change, sides }),
  ]);
  const who = `${sides[0] ?? "random armies with it"} against ${sides[1] ?? "the field"}`;
  const remarks = refused.map(({ values, reason }) => `${Object.values(values)[0]} is left out. ${reason}`);
  return [
    h(
      "section",
      { class: "panel stack" },
      h("h2", {}, `${Object.keys(points[0].values)[0].replace(`${card}.`, `${card}, `)}: wins of ${who}`),
      h("div", { class: "halves" }, curve(points), table([">Value", ">Wins", ">95% interval", ">"], rows)),
      [...remarks, ...notes, abort_reason].map((remark) => remark && h("p", { class: "faint" }, remark)),
    ),
  ];
}
