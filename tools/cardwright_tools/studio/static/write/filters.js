/** The gallery's search box and menus. They keep their settings while a card is open. */

import { h } from "../shell/dom.js";

/** @typedef {import("./set.js").CardSet} CardSet */

const ARMIES = "(armies)";
const chosen = { words: "", type: "", tag: "", whose: "" };

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {CardSet} set */
function whose({ entries, is_a_game }) {
  if (!entries.some((entry) => entry.own)) return "all";
  return chosen.whose || (is_a_game ? "all" : "own");
}

/** @param {CardSet} set */
export function filtered(set) {
  const words = plain(chosen.words).split(/\s+/).filter(Boolean);
  const isOwnOnly = whose(set) === "own";
  return set.entries.filter(
    (entry) =>
      (entry.own || !isOwnOnly) &&
      (!chosen.type || chosen.type === (entry.sort === "army" ? ARMIES : entry.type)) &&
      (!chosen.tag || entry.tags.includes(chosen.tag)) &&
      words.every((word) => plain(`${entry.name}\n${entry.body}`).includes(word)),
  );
}

export function clearFilters() {
  Object.assign(chosen, { words: "", type: "", tag: "", whose: "all" });
}

/** @param {() => void} changed */
export function searchBox(changed) {
  const about = { type: "search", placeholder: "Search  ( / )", "aria-label": "Search" };
  const box = h("input", { ...about, value: chosen.words });
  box.addEventListener("input", () => {
    chosen.words = box.value;
    changed();
  });
  return box;
}

/**
 * @param {CardSet} set
 * @param {() => void} changed
 */
export function menus(set, changed) {
  const { entries } = set;

  /**
   * @param {keyof typeof chosen} name
   * @param {string} label
   * @param {string[][]} options Each is a value, and a text if that differs.
   */
  function menu(name, label, options) {
    const shown = options.map(([value, text]) => h("option", { value }, text ?? value));
    const select = h("select", { "aria-label": label }, shown);
    if (!options.some(([value]) => value === chosen[name])) chosen[name] = "";
    select.value = name === "whose" ? whose(set) : chosen[name];
    select.addEventListener("change", () => {
      chosen[name] = select.value;
      changed();
    });
    return options.length > 1 && select;
  }
  const each = (/** @type {string[]} */ values) =>
    [...new Set(values)]
      .filter(Boolean)
      .sort()
      .map((one) => [one]);
  const armies = entries.some((entry) => entry.sort === "army") ? [[ARMIES, "Armies"]] : [];
  const isMixed = new Set(entries.map((entry) => entry.own)).size > 1;
  const owners = [
    ["own", "Your cards"],
    ["all", "Every card"],
  ];
  return [
    menu("type", "Type", [["", "All types"], ...each(entries.map((entry) => entry.type)), ...armies]),
    menu("tag", "Tag", [["", "All tags"], ...each(entries.flatMap((entry) => entry.tags))]),
    isMixed && menu("whose", "Whose cards", owners),
  ];
}
