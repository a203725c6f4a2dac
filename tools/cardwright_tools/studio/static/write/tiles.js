/** The grid of cards. It grows as it is scrolled, so a set of thousands opens at once. */

import { address } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { counted } from "../shell/words.js";
import { linkTo } from "./set.js";

const TILES_AT_A_TIME = 48;

/**
 * @param {import("./set.js").Entry[]} entries
 * @param {number} first How many to show from the start.
 */
export function grid(entries, first) {
  const tiles = h("div", { class: "tiles" }, entries.slice(0, Math.max(first, TILES_AT_A_TIME)).map(tile));
  const end = h("div", { class: "grid-end" });
  const watcher = new IntersectionObserver((seen) => {
    if (!seen.some((one) => one.isIntersecting)) return;
    const shown = tiles.children.length;
    tiles.append(...entries.slice(shown, shown + TILES_AT_A_TIME).map(tile));
    watcher.unobserve(end);
    if (tiles.children.length < entries.length) watcher.observe(end);
  });
  watcher.observe(end);
  tiles.addEventListener("keydown", (event) => moveFocus(tiles, event));
  return h("div", { class: "grid" }, tiles, end);
}

/** @param {import("./set.js").Entry} entry */
function tile(entry) {
  const { name, picture, errors, warnings } = entry;
  const face = picture
    ? h("img", { alt: name, loading: "lazy", src: address("picture", { name, picture }) })
    : h(
        "div",
        { class: "plain" },
        h("strong", {}, name),
        h("span", { class: "faint" }, entry.sort === "army" ? "Army" : "Card"),
        h("pre", {}, entry.body),
      );
  const badge = errors
    ? h("span", { class: "badge error" }, counted(errors, "mistake"))
    : warnings > 0 && h("span", { class: "badge warning" }, counted(warnings, "warning"));
  return h("a", { class: "tile", href: linkTo(entry), title: name }, face, badge);
}

/**
 * @param {HTMLElement} tiles
 * @param {KeyboardEvent} event
 */
function moveFocus(tiles, event) {
  const across = getComputedStyle(tiles).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const all = [...tiles.querySelectorAll("a")];
  all[all.indexOf(/** @type {HTMLAnchorElement} */ (event.target)) + step]?.focus();
}
