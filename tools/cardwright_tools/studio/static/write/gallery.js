/** The whole set, to search and filter. */

import { asFault } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { fill, h } from "../shell/dom.js";
import { oneAtATime } from "../shell/pacing.js";
import { link, refresh } from "../shell/router.js";
import { empty, failed, waiting } from "../shell/states.js";
import { onFilesChanged } from "../shell/watching.js";
import { counted } from "../shell/words.js";
import { addArmy, addCard, step } from "./actions.js";
import { clearFilters, filtered, menus, searchBox } from "./filters.js";
import { chooseSheet } from "./importing.js";
import { problemList } from "./problems.js";
import { lastSet, loadSet } from "./set.js";
import { grid } from "./tiles.js";
import { welcome } from "./welcome.js";

/** @typedef {import("./set.js").CardSet} CardSet */

/** Where the author was, for when they come back from a card. */
const place = { top: 0, tiles: 0, sought: "" };

/** @param {string} name */
function reveal(name) {
  place.sought = name;
  refresh();
}

/** @param {import("../shell/router.js").Visit} visit */
export async function showGallery({ root, query, left }) {
  const [tools, notes, results] = [h("div", { class: "row grow" }), h("div"), h("div", { class: "results" })];
  const search = searchBox(refilter);
  const page = [h("div", { class: "row toolbar" }, search, tools), notes, results];
  /** @type {CardSet | undefined} */
  let shown;

  function refilter() {
    Object.assign(place, { top: 0, tiles: 0 });
    if (shown) showResults(results, shown);
  }

  /** @param {CardSet} set */
  async function show(set) {
    if (JSON.stringify(set) === JSON.stringify(shown)) return;
    shown = set;
    if (set.is_empty) return welcome(root, set.folder);
    const isOpen = query.has("show") || !set.entries.length || Boolean(notes.querySelector("[open]"));
    fill(tools, menus(set, refilter), h("span", { class: "grow" }), buttons(set));
    fill(notes, set.read_only && h("p", { class: "alert" }, set.read_only), problemList(set, isOpen));
    if (!results.isConnected) fill(root, page);
    showResults(results, set);
  }

  const load = oneAtATime(async () => {
    try {
      await show(await loadSet());
    } catch (error) {
      if (!shown || !asFault(error).details.gone) fill(root, failed(error, refresh));
    }
  });
  results.addEventListener("scroll", () => {
    Object.assign(place, { top: results.scrollTop, tiles: results.querySelectorAll(".tile").length });
  });
  addEventListener("keydown", (event) => shortcut(event, search, results), { signal: left });
  onFilesChanged(load, left);
  if (lastSet && !lastSet.is_empty) await show(lastSet);
  else fill(root, waiting("Reading your cards…"));
  await load();
}

/**
 * @param {HTMLElement} results
 * @param {CardSet} set
 */
function showResults(results, set) {
  const { entries, problems } = set;
  const found = filtered(set);
  const armies = found.filter((entry) => entry.sort === "army").length;
  const tally = [counted(found.length - armies, "card"), armies && counted(armies, "army", "armies")];
  const sought = found.findIndex((entry) => entry.name === place.sought);
  const showAll = () => {
    clearFilters();
    refresh();
  };
  if (found.length) {
    fill(
      results,
      h("p", { class: "faint tally" }, tally.filter(Boolean).join(", ")),
      grid(found, Math.max(place.tiles, sought + 1)),
    );
  } else if (entries.length) {
    const button = h("button", { onclick: showAll }, "Show every card");
    fill(results, empty("Nothing matches", "Try fewer words, or another type or tag.", button));
  } else if (problems.some((problem) => problem.severity === "error")) {
    fill(results, empty("The cards cannot be read", "Mend the mistake above, and they will appear."));
  } else {
    fill(results, empty("There are no cards yet", "Add one with New card, or bring in a spreadsheet."));
  }
  results.scrollTop = place.top;
  results.querySelectorAll(".tile")[sought]?.scrollIntoView();
  place.sought = "";
}

/** @param {CardSet} set */
function buttons(set) {
  if (set.read_only) return [];
  /**
   * @param {"undo" | "redo"} way
   * @param {string} label
   */
  const stepper = (way, label) =>
    h(
      "button",
      { class: "quiet", disabled: !set[way], title: `${label} ${set[way]}`, onclick: () => step(way) },
      label,
    );
  const disabled = !set.types.length;
  return [
    stepper("undo", "Undo"),
    stepper("redo", "Redo"),
    h("button", { class: "quiet", disabled: !set.files.length, onclick: () => chooseFile(set) }, "Files"),
    h("button", { disabled, onclick: () => chooseSheet(reveal) }, "Import sheet"),
    h("button", { disabled, onclick: () => addArmy() }, "New army"),
    h("button", { disabled, class: "primary", onclick: () => addCard(set.types, filtered(set)) }, "New card"),
  ];
}

/** @param {CardSet} set */
function chooseFile({ files, folder }) {
  const items = files.map((file) => h("li", {}, h("a", { href: link("write", { file }) }, file)));
  const about = `Open one to declare tags and stats, or to change keywords and rules. They are in ${folder}.`;
  const dialog = ask("Files", [h("p", { class: "faint" }, about), h("ul", {}, items)], [], "Close");
  addEventListener("hashchange", () => dialog.close(), { once: true });
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} search
 * @param {HTMLElement} results
 */
function shortcut(event, search, results) {
  const isIn = (/** @type {string} */ places) =>
    event.target instanceof Element && event.target.closest(places);
  const isArrow = isIn("input") ? event.key === "ArrowDown" : event.key.startsWith("Arrow");
  if (isArrow && !event.altKey && !event.metaKey && !isIn(".tile, select, dialog, .problems")) {
    event.preventDefault();
    const { top } = results.getBoundingClientRect();
    [...results.querySelectorAll("a")].find((tile) => tile.getBoundingClientRect().top >= top)?.focus();
  }
  if (isIn("input, dialog")) return;
  if (event.key === "/") {
    event.preventDefault();
    search.focus();
  } else if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    step(event.shiftKey ? "redo" : "undo");
  }
}
