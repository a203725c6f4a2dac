/** Shows the card, or the cell, that is pointed at or has the focus. */

import { address } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";

/** @param {import("./types.js").Figure | import("./types.js").Cell} marked */
export function marksOf(marked) {
  const changes = "changes" in marked ? marked.changes : [];
  return [
    ...changes.map((text) => h("span", { class: "mark change" }, `${text} now`)),
    ...marked.marks.map((text) => h("span", { class: "mark" }, text)),
  ];
}

export class Inspector {
  /** @type {HTMLElement | null} */
  #watched = null;

  constructor() {
    this.element = h("aside", { class: "inspector", hidden: true });
    /** A browser keeps a picture by its address, and the next game may have other cards. */
    this.game = crypto.randomUUID();
  }

  hide() {
    this.#watched = null;
    this.element.hidden = true;
  }

  /**
   * @param {HTMLElement} element
   * @param {import("./types.js").Figure} figure
   */
  watchFigure(element, figure) {
    this.watch(element, () => {
      const words = h(
        "div",
        {},
        [figure.stats.join(", "), ...figure.lines].map((line) => h("p", {}, line)),
      );
      const src = address("play/card", { card: figure.card, face: figure.face ?? "", game: this.game });
      // A part of a card has no picture of its own.
      /** @type {HTMLElement} */
      const picture = h("img", { src, alt: words.textContent, onerror: () => picture.replaceWith(words) });
      return [h("h3", {}, figure.name), h("div", {}, marksOf(figure)), !figure.hidden && picture];
    });
  }

  /**
   * @param {HTMLElement} element
   * @param {import("./types.js").Cell} cell
   */
  watchCell(element, cell) {
    if (cell.marks.length) this.watch(element, () => [h("h3", {}, cell.name), h("div", {}, marksOf(cell))]);
  }

  /**
   * @param {HTMLElement} element
   * @param {() => import("../shell/dom.js").Child[]} contents
   */
  watch(element, contents) {
    /** @param {Event} event */
    const show = (event) => {
      event.stopPropagation();
      if (this.#watched === element) return;
      this.#watched = element;
      const offer = element.closest(".offered")?.ariaLabel;
      fill(this.element, contents(), offer && h("p", { class: "offer" }, `Click to: ${offer}`));
      this.element.hidden = false;
    };
    // A pointer that rests where it clicked shows nothing, so that the new lines of the log can be read.
    for (const name of ["mousemove", "focusin"]) element.addEventListener(name, show);
    for (const name of ["mouseleave", "focusout"]) element.addEventListener(name, () => this.hide());
  }
}
