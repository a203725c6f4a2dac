/** Draws a scene: its boards, and what each player has. It knows no game. */

import { h } from "../shell/dom.js";
import { marksOf } from "./inspector.js";

/** @typedef {import("./types.js").Figure} Figure */
/** @typedef {import("./types.js").Group} Group */

const HEX_HEIGHT = 2 / Math.sqrt(3);
const MOST_NAMES_SHOWN = 6;

/** @param {number | null} owner */
const seatClass = (owner) => (owner === null ? "seat-none" : `seat-${owner}`);

export class Stage {
  /**
   * @param {import("./offers.js").Offers} offers
   * @param {import("./inspector.js").Inspector} inspector
   * @param {Memory} memory
   */
  constructor(offers, inspector, memory) {
    this.offers = offers;
    this.inspector = inspector;
    this.memory = memory;
  }

  /** @param {import("./types.js").Game} game */
  draw({ scene, seat, sides }) {
    // With a board the person's own cards come first. Without one, the sides face each other.
    const rank = (/** @type {number | null} */ owner) => (owner === seat ? 2 : owner === null ? 1 : 0);
    const order = scene.boards.length ? -1 : 1;
    const areas = scene.areas
      .filter((area) => area.owner !== null || area.groups.length || area.marks.length)
      .sort((one, other) => order * (rank(one.owner) - rank(other.owner)))
      .map((area) => this.area(area, area.owner === seat, sides[area.owner ?? -1]));
    const boards = scene.boards.map((board) => this.board(board));
    return [boards.length > 0 && h("div", { class: "boards" }, boards), h("div", { class: "areas" }, areas)];
  }

  /** @param {import("./types.js").Board} board */
  board({ name, grid, hexagonal, rows }) {
    const [down, tall] = hexagonal ? [0.75 * HEX_HEIGHT, HEX_HEIGHT] : [1, 1];
    const places = rows.flatMap((cells, row) =>
      cells.flatMap((cell, column) =>
        cell.name ? [{ cell, x: column + (hexagonal ? (row % 2) / 2 : 0), y: row * down }] : [],
      ),
    );
    const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const cells = places.map(({ cell, x, y }) => this.cell(grid, cell, x - left, y - top));
    const style = `--across: ${Math.max(...xs) - left + 1}; --down: ${Math.max(...ys) - top + tall}; --tall: ${tall}`;
    const attributes = {
      class: `board ${hexagonal ? "hexagonal" : "square"}`,
      role: "group",
      "aria-label": name,
    };
    return h("div", { class: "room", style }, h("div", attributes, cells));
  }

  /**
   * @param {string} grid
   * @param {import("./types.js").Cell} cell
   * @param {number} x
   * @param {number} y
   */
  cell(grid, cell, x, y) {
    // A mark with a value, such as a terrain, says more than a flag.
    const marks = cell.marks.toSorted((one, other) => +other.includes(": ") - +one.includes(": "));
    const [mark] = marks;
    const options = this.offers.ofCell(grid, cell.name);
    const notes = cell.figures.length ? [] : marks.slice(0, 2).map((text) => text.replace(/^[^:]*: /, ""));
    const made = h(
      "div",
      {
        class: `cell ${mark ? "marked" : ""}`,
        style: `--x: ${x}; --y: ${y}; --hue: ${this.memory.hueOf(mark)}`,
      },
      h("span", { class: "place" }, cell.name),
      notes.map((note) => h("span", { class: "note" }, note)),
      cell.figures.map((figure) => this.figure(figure, "token", cell.name, options)),
    );
    this.offers.attach(made, options);
    this.inspector.watchCell(made, cell);
    return made;
  }

  /**
   * @param {Figure} figure
   * @param {"token" | "plate" | "chip"} look
   * @param {string} where
   * @param {import("./types.js").Option[]} [beneath] The options of the cell that it covers.
   */
  figure(figure, look, where, beneath = []) {
    const classes = [
      `piece ${look} ${seatClass(figure.owner)}`,
      figure.id && figure.id === this.offers.subject && "subject",
      this.memory.hasChanged(figure, where) && "fresh",
      figure.hidden && "unknown",
    ];
    const name = look === "token" ? figure.name.replace(` (${figure.face})`, "") : figure.name;
    const stats = figure.stats.map((stat) => stat.replaceAll(" ", "\u00a0")).join(" · ");
    const made = h(
      "div",
      { class: classes.filter(Boolean).join(" "), tabindex: look !== "chip" && 0 },
      h("b", {}, figure.hidden && look === "token" ? "?" : name),
      look !== "chip" && h("span", { class: "stats" }, stats),
      look === "plate" && h("span", { class: "lines" }, figure.lines.join(" · ")),
      look === "token" ? h("span", { class: "brief" }, brief(figure)) : h("span", {}, marksOf(figure)),
    );
    const own = this.offers.ofPiece(figure.id);
    if (own.length) this.offers.attach(made, [...own, ...beneath]);
    this.inspector.watchFigure(made, figure);
    return made;
  }

  /**
   * @param {import("./types.js").Area} area
   * @param {boolean} isMine
   * @param {string | undefined} side
   */
  area(area, isMine, side) {
    /** @param {(layout: string) => boolean} fits */
    const groups = (fits) =>
      area.groups.filter((one) => fits(one.layout)).map((one) => this.group(area, one));
    return h(
      "section",
      { class: `area ${seatClass(area.owner)}` },
      h(
        "header",
        {},
        h("h2", {}, isMine ? `${area.title} (you)` : area.title),
        side && h("span", { class: "side faint", title: side }, side),
        h(
          "span",
          {},
          area.marks.map((text) => h("span", { class: "mark" }, text)),
        ),
      ),
      h(
        "div",
        { class: "columns" },
        groups((layout) => layout === "column"),
      ),
      groups((layout) => layout === "full" || layout === "names"),
      h(
        "div",
        { class: "piles" },
        groups((layout) => layout === "count"),
      ),
    );
  }

  /**
   * @param {import("./types.js").Area} area
   * @param {Group} group
   */
  group(area, { title, layout, figures }) {
    const where = `${area.title} ${title}`;
    const isOffered = (/** @type {Figure} */ figure) => this.offers.ofPiece(figure.id).length > 0;
    const isBlank = (/** @type {Figure} */ figure) =>
      figure.hidden && !figure.marks.length && layout !== "column";
    const look = layout === "column" || layout === "full" ? "plate" : "chip";
    const shown = figures.filter((one) => (layout === "count" ? isOffered(one) : !isBlank(one)));
    const backs = layout === "count" ? [] : figures.filter(isBlank).map((figure) => figure.name);
    const list = h(
      "div",
      { class: "figures" },
      shown.map((figure) => this.figure(figure, look, where)),
      [...new Set(backs)].map((name) => h("div", { class: "piece chip unknown" }, faceDown(backs, name))),
    );
    const heading = [title, layout !== "column" && h("span", { class: "badge" }, String(figures.length))];
    if (look === "plate" || shown.length <= MOST_NAMES_SHOWN || shown.some(isOffered)) {
      return h("div", { class: `group ${layout}` }, h("h3", {}, heading), list);
    }
    const { opened } = this.memory;
    const ontoggle = () => (folded.open ? opened.add(where) : opened.delete(where));
    /** @type {HTMLDetailsElement} */
    const folded = h(
      "details",
      { class: "group", open: opened.has(where), ontoggle },
      h("summary", {}, heading),
      list,
    );
    return folded;
  }
}

/**
 * @param {string[]} backs The name of each hidden figure, which ends with any tags on its back.
 * @param {string} name
 */
function faceDown(backs, name) {
  return `${backs.filter((one) => one === name).length} face down${name.match(/ \(.*/)?.[0] ?? ""}`;
}

/**
 * What a token has room for. Counts come first, since they are mostly wounds.
 * @param {Figure} figure
 */
function brief({ marks, face, changes }) {
  const isCount = (/** @type {string} */ mark) => /\d$/.test(mark);
  return [...marks.filter(isCount), ...changes, face, ...marks.filter((mark) => !isCount(mark))]
    .filter(Boolean)
    .join(", ");
}

/** What lasts from one drawing of a game to the next. */
export class Memory {
  /** The folded groups that the person has opened. @type {Set<string>} */
  opened = new Set();
  /** @type {string[]} */
  #tints = [];
  /** @type {Set<string>} */
  #before = new Set();
  /** @type {Set<string>} */
  #now = new Set();

  nextScene() {
    [this.#before, this.#now] = [this.#now, new Set()];
  }

  /**
   * @param {Figure} figure
   * @param {string} where
   */
  hasChanged(figure, where) {
    const look = JSON.stringify([figure.name, figure.marks, where]);
    this.#now.add(look);
    return this.#before.size > 0 && !this.#before.has(look);
  }

  /**
   * Hues a golden angle apart stay distinct, however many there are.
   * @param {string | undefined} mark
   */
  hueOf(mark) {
    if (mark && !this.#tints.includes(mark)) this.#tints.push(mark);
    return 95 + 137.5 * this.#tints.indexOf(mark ?? "");
  }
}
