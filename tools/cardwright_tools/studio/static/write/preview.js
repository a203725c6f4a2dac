/** What the typed text comes to: the card's picture and each line's read-back, or an army's cards. */

import { address } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { counted } from "../shell/words.js";
import { lastSet, linkTo } from "./set.js";

/**
 * @typedef {object} Preview
 * @property {{title: string, svg: string}[]} pictures
 * @property {{text: string, meaning: string}[]} readings
 * @property {string[]} listed
 * @property {string[]} remarks
 */

/**
 * While the type line cannot be read, the last picture stays.
 * @param {HTMLElement} place
 * @param {Preview} preview
 */
export function showPictures(place, { pictures }) {
  const source = (/** @type {string} */ svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;
  if (pictures.length) {
    fill(
      place,
      pictures.map(({ title, svg }) => h("img", { alt: title, src: source(svg) })),
    );
  } else if (!place.querySelector("img")) {
    fill(place, h("p", { class: "plain" }, "The picture appears once the first line names a type of card."));
  }
}

/**
 * @param {HTMLElement} place
 * @param {Preview} preview
 */
export function showReadings(place, { readings, remarks }) {
  const rows = readings.flatMap(({ text, meaning }) => [
    text !== meaning && h("dt", {}, text),
    h("dd", {}, meaning),
  ]);
  fill(
    place,
    h(
      "ul",
      { class: "marks" },
      remarks.map((remark) => h("li", { class: "warning" }, remark)),
    ),
    rows.length > 0 &&
      h("section", { class: "panel" }, h("h2", {}, "How the game reads it"), h("dl", {}, rows)),
  );
}

/**
 * @param {HTMLElement} place
 * @param {Preview} preview
 */
export function showListed(place, { listed }) {
  const tiles = [...new Set(listed)].map((name) => {
    const picture = lastSet?.entries.find((entry) => entry.name === name)?.picture ?? "";
    const copies = listed.filter((other) => other === name).length;
    return h(
      "a",
      { class: "tile", href: linkTo({ name }) },
      h("img", { alt: name, loading: "lazy", src: address("picture", { name, picture }) }),
      copies > 1 && h("span", { class: "badge" }, `× ${copies}`),
    );
  });
  const tally = listed.length
    ? counted(listed.length, "card")
    : 'List its cards one to a line, as "2x Name".';
  fill(place, h("p", { class: "faint tally" }, tally), h("div", { class: "tiles" }, tiles));
}
