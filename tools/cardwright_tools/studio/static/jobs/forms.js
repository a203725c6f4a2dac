/** The fields that the jobs' forms share. Each keeps its value while the page is open. */

import { requireSaved } from "../editor/drafts.js";
import { get } from "../shell/api.js";
import { field, fill, h } from "../shell/dom.js";
import { link } from "../shell/router.js";
import { empty, waiting } from "../shell/states.js";

/** @typedef {{cards: string[], armies: string[], modes: {name: string, sides: number}[]}} Choices */
/** @typedef {(choices: Choices, visit: import("../shell/router.js").Visit) => Promise<HTMLElement[]>} Page */

const POLICIES = [
  ["standard", "The game's rule of thumb"],
  ["random", "At random"],
  ["search:100", "Tree search (slow)"],
];
const EFFORTS = [
  ["usual", "Usual"],
  ["quick", "Quick"],
  ["thorough", "Thorough"],
];

/** @type {Map<string, string>} */
const kept = new Map();

/**
 * @template {HTMLInputElement | HTMLSelectElement} Control
 * @param {string} name
 * @param {Control} control
 * @param {string | null} [asked] A value from the address, which comes first.
 */
export function remembered(name, control, asked) {
  if (asked) kept.set(name, asked);
  control.value = kept.get(name) ?? control.value;
  if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
  control.addEventListener("change", () => kept.set(name, control.value));
  return control;
}

/** @param {string[][]} options Each is a value and its text. */
export function menu(options) {
  return h(
    "select",
    {},
    options.map(([value, text]) => h("option", { value }, text)),
  );
}

/**
 * @param {Choices} choices
 * @param {boolean} hasEffort
 */
export function terms({ modes }, hasEffort) {
  const mode = remembered("mode", menu(modes.map(({ name }) => [name, name.replaceAll("_", " ")])));
  const [policy, effort] = [remembered("policy", menu(POLICIES)), remembered("effort", menu(EFFORTS))];
  return {
    mode,
    fields: [
      modes.length > 1 && field("Mode", mode),
      field("Choices by", policy),
      hasEffort && field("Effort", effort),
    ],
    values: () => ({ mode: mode.value, policy: policy.value, effort: effort.value }),
  };
}

/**
 * A name as a side, in quotes if it could be read as anything else.
 * @param {string} name
 */
export function asSide(name) {
  return /^\p{L}[\p{L}\d'!, -]*$/u.test(name) ? name : `"${name}"`;
}

/**
 * A screen of several pages. Their fields can name the lists "cards" and "sides".
 * @param {string} name
 * @param {string} title
 * @param {Record<string, {title: string, show: Page}>} pages
 * @returns {import("../shell/router.js").Screen}
 */
export function tabbedScreen(name, title, pages) {
  /**
   * @param {string} id
   * @param {string[]} values
   */
  const list = (id, values) =>
    h(
      "datalist",
      { id },
      values.map((value) => h("option", { value })),
    );
  let last = Object.keys(pages)[0];
  return {
    name,
    title,
    async show(visit) {
      last = Object.keys(pages).find((page) => page === visit.query.get("page")) ?? last;
      const tabs = Object.entries(pages).map(([page, about]) =>
        h(
          "a",
          { class: "button tab", href: link(name, { page }), "aria-current": page === last && "page" },
          about.title,
        ),
      );
      const page = pages[last];
      fill(visit.root, waiting("Reading your cards…"));
      await requireSaved();
      /** @type {Choices} */
      const choices = await get("choices");
      if (!choices.modes.length) {
        const write = h("a", { class: "button primary", href: link("write") }, "Write a card");
        const advice = "Choose a game, and write a first card.";
        return fill(visit.root, empty("There is nothing to measure yet", advice, write));
      }
      const lists = [
        list("cards", choices.cards),
        list("sides", [...choices.armies, ...choices.cards].map(asSide)),
      ];
      const parts = await page.show(choices, visit);
      fill(
        visit.root,
        h("div", { class: "stack page" }, h("nav", { class: "row", "aria-label": title }, tabs), parts),
        lists,
      );
    },
  };
}
