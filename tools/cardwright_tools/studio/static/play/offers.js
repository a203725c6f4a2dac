/** Ties a decision's options to the pieces and cells that they take. */

import { h } from "../shell/dom.js";

/** @typedef {import("./types.js").Option} Option */

export class Offers {
  /**
   * @param {import("./types.js").Decision | null} decision
   * @param {(option: Option) => void} choose
   */
  constructor(decision, choose) {
    this.options = decision?.options ?? [];
    this.subject = decision?.subject ?? null;
    this.choose = choose;
    /** Those that something on the table stands for. @type {Map<Option, HTMLElement>} */
    this.placed = new Map();
  }

  /** @param {string | null} id */
  ofPiece(id) {
    return id ? this.options.filter((option) => option.piece === id) : [];
  }

  /**
   * @param {string} grid
   * @param {string} cell
   */
  ofCell(grid, cell) {
    return this.options.filter((option) => option.grid === grid && option.cell === cell);
  }

  /**
   * A click takes the one option, or opens a menu of several.
   * @param {HTMLElement} element
   * @param {Option[]} options
   */
  attach(element, options) {
    const [first] = options;
    if (!first) return;
    for (const option of options) this.placed.set(option, element);
    element.classList.add("offered");
    element.tabIndex = 0;
    element.role = "button";
    element.ariaLabel = options.map((option) => option.text).join("; ");
    element.dataset.actions = options.map((option) => option.action).join(" ");
    element.addEventListener("click", (event) => {
      event.stopPropagation();
      if (options.length > 1) this.openMenu(element, options);
      else this.choose(first);
    });
    element.addEventListener("keydown", (event) => {
      if (event.target !== element || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      element.click();
    });
  }

  /** @param {Option} option */
  button(option) {
    const point = (/** @type {boolean} */ isOn) => () =>
      this.placed.get(option)?.classList.toggle("pointed", isOn);
    const pointing = {
      onmouseenter: point(true),
      onfocus: point(true),
      onmouseleave: point(false),
      onblur: point(false),
    };
    const attributes = { class: "option", "data-action": option.action, onclick: () => this.choose(option) };
    return h("button", { ...attributes, ...pointing }, option.text);
  }

  /**
   * @param {HTMLElement} anchor
   * @param {Option[]} options
   */
  openMenu(anchor, options) {
    const menu = h(
      "div",
      { class: "menu", popover: "auto" },
      options.map((option) => this.button(option)),
    );
    menu.addEventListener("toggle", (event) => event.newState === "closed" && menu.remove());
    anchor.closest(".stage")?.append(menu);
    menu.showPopover();
    const { left, bottom } = anchor.getBoundingClientRect();
    menu.style.left = `${Math.max(8, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - menu.offsetHeight - 8))}px`;
    menu.querySelector("button")?.focus();
  }
}
