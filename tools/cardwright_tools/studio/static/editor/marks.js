/** Underlines mistakes, and lists them with their fixes. */

import { fill, h } from "../shell/dom.js";

/** @typedef {import("ace-builds").Ace.Point} Point */
/** @typedef {{label: string, start: Point, end: Point, text: string}} Fix */
/** @typedef {{severity: string, message: string, hint: string, start: Point, end: Point, fixes: Fix[]}} Mark */

export class Marks {
  list = h("ul", { class: "marks", "aria-label": "Mistakes", "aria-live": "polite" });
  /** @type {number[]} */
  #underlines = [];
  #editor;

  /** @param {import("ace-builds").Ace.Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    // A fix is for the text that was checked.
    editor.on("change", () => {
      for (const button of this.list.querySelectorAll("button")) button.disabled = true;
    });
  }

  /** @param {Mark[]} marks */
  show(marks) {
    const { session } = this.#editor;
    for (const id of this.#underlines) session.removeMarker(id);
    this.#underlines = marks
      .filter((mark) => mark.start.row >= 0)
      .map(({ start, end, severity }) =>
        session.addMarker(ace.Range.fromPoints(start, end), `underline ${severity}`, "text", true),
      );
    fill(
      this.list,
      marks.map((mark) => this.#item(mark)),
    );
  }

  /** @param {Mark} mark */
  #item({ severity, message, hint, start, fixes }) {
    const goThere = () => {
      this.#editor.gotoLine(start.row + 1, start.column, false);
      this.#editor.focus();
    };
    const place =
      start.row >= 0 && h("button", { class: "place", onclick: goThere }, `Line ${start.row + 1}`);
    const buttons = fixes.map((fix) =>
      h("button", { class: "fix", onclick: () => this.#apply(fix) }, fix.label),
    );
    return h(
      "li",
      { class: severity },
      h("p", {}, place, h("strong", {}, message)),
      !(fixes.length && /^Did you mean "[^?]*"\?$/.test(hint)) && h("p", { class: "hint" }, hint),
      fixes.length > 0 && h("div", { class: "row" }, h("span", { class: "faint" }, "Write instead"), buttons),
    );
  }

  /** @param {Fix} fix */
  #apply({ start, end, text }) {
    this.#editor.session.replace(ace.Range.fromPoints(start, end), text);
    this.#editor.focus();
  }
}
