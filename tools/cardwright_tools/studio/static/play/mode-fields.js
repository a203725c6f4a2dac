/** The fields of a new game that depend on its mode: the sides, the person's seat, and the options. */

import { asFault, get } from "../shell/api.js";
import { field, fill, h } from "../shell/dom.js";

/** @typedef {{name: string, title: string, fewest: number, most: number, takesSides: boolean}} Mode */
/** @typedef {{name: string, title: string, usual: string, words?: string[], low?: number, high?: number}} Setting */

const MOST_SUGGESTIONS = 60;

/** As they were last started, which the next form begins with. */
let last = { mode: "", seat: 0, sides: /** @type {string[]} */ ([]), settings: /** @type {string[]} */ ([]) };

/**
 * @param {Mode[]} modes
 * @param {string[]} parts The armies and cards that a side may name.
 * @param {HTMLElement} seedField
 * @param {HTMLElement} problem
 * @param {HTMLButtonElement} start It waits until the mode's fields are there.
 */
export function modeFields(modes, parts, seedField, problem, start) {
  const titles = modes.map((one) =>
    h("option", { value: one.name, selected: one.name === last.mode }, one.title),
  );
  const select = h("select", { onchange: load }, titles);
  const seats = h("div", { class: "stack" });
  const options = h("div", { class: "options" });
  const suggestions = h("datalist", { id: "side-parts" });
  /** @type {HTMLInputElement[]} */
  let sides = [];
  /** @type {[Setting, HTMLInputElement | HTMLSelectElement][]} */
  let settings = [];
  let seat = 0;

  async function load() {
    const mode = /** @type {Mode} */ (modes.find((one) => one.name === select.value));
    start.disabled = true;
    problem.textContent = "";
    fill(
      seats,
      h("p", { class: "row faint", role: "status" }, h("span", { class: "spinner" }), "Reading the rules…"),
    );
    try {
      /** @type {{sides: string[], options: Setting[]}} */
      const about = await get("play/mode", { mode: mode.name });
      if (mode.name !== select.value) return;
      const before = last.mode === mode.name ? last : { seat: 0, sides: about.sides, settings: [] };
      seat = before.seat;
      showSeats(
        mode,
        Array.from({ length: Math.max(mode.fewest, before.sides.length) }, (_, n) => before.sides[n] ?? ""),
      );
      settings = about.options.map((one) => [one, control(one, before.settings)]);
      fill(
        options,
        settings.map(([one, input]) => field(one.title, input)),
        seedField,
      );
      start.disabled = false;
    } catch (error) {
      fill(seats, h("button", { type: "button", onclick: load }, "Try again"));
      problem.textContent = asFault(error).message;
    }
  }

  /**
   * @param {Mode} mode
   * @param {string[]} typed
   */
  function showSeats(mode, typed) {
    seat = Math.min(seat, typed.length - 1);
    const attributes = {
      list: suggestions.id,
      required: true,
      autocomplete: "off",
      oninput: suggest,
      onfocus: suggest,
    };
    sides = mode.takesSides ? typed.map((value) => h("input", { ...attributes, value })) : [];
    const rows = typed.map((_, n) => {
      const mine = h("input", { type: "radio", name: "seat", checked: n === seat, onchange: () => sit(n) });
      const side = sides[n];
      const label = h("label", { class: "row" }, mine, side ? "I play this side" : `I am Player ${n + 1}`);
      return h("div", { class: "seat" }, side && field(`Player ${n + 1}`, side), label);
    });
    /** @param {string} label @param {(now: string[]) => string[]} change */
    const button = (label, change) =>
      h(
        "button",
        { type: "button", onclick: () => showSeats(mode, change(sides.map((one) => one.value))) },
        label,
      );
    const changes = [
      typed.length < mode.most && button("Add a player", (now) => [...now, ""]),
      typed.length > mode.fewest && button("Remove the last player", (now) => now.slice(0, -1)),
    ];
    const advice = h("p", { class: "faint grow" }, "A side is an army, or cards joined by +.");
    fill(seats, rows, mode.takesSides && h("div", { class: "row" }, advice, changes));
  }

  /** @param {number} chosen */
  function sit(chosen) {
    seat = chosen;
  }

  /** @param {Event & {target: HTMLInputElement}} event */
  function suggest(event) {
    const [, before = "", word = ""] = event.target.value.match(/^((?:.*\+\s*)?(?:\d+x\s+)?)(.*)$/) ?? [];
    const fitting = parts.filter((part) => part.toLowerCase().includes(word.toLowerCase()));
    fill(
      suggestions,
      fitting.slice(0, MOST_SUGGESTIONS).map((part) => h("option", { value: before + part })),
    );
  }

  load();
  return {
    sides: h("div", { class: "stack" }, modes.length > 1 && field("Mode", select), seats, suggestions),
    more: h("details", {}, h("summary", {}, "Options"), options),
    values() {
      const changed = settings.filter(([one, input]) => input.value && input.value !== one.usual);
      last = {
        mode: select.value,
        seat,
        sides: sides.map((one) => one.value),
        settings: changed.map(([one, input]) => `${one.name}=${input.value}`),
      };
      return last;
    },
  };
}

/**
 * @param {Setting} setting
 * @param {string[]} before
 */
function control({ name, usual, words, low, high }, before) {
  const value = before.find((one) => one.startsWith(`${name}=`))?.slice(name.length + 1) ?? usual;
  if (words)
    return h(
      "select",
      {},
      words.map((word) => h("option", { selected: word === value }, word)),
    );
  return h("input", { type: low === undefined ? "text" : "number", min: low, max: high, value });
}
