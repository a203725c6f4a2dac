/** An empty folder: the author chooses a game, and is given a first card. */

import { get, post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { refresh } from "../shell/router.js";
import { failed, waiting } from "../shell/states.js";
import { linkTo } from "./set.js";

/**
 * @param {HTMLElement} root
 * @param {string} folder
 */
export async function welcome(root, folder) {
  /** @type {Record<"games" | "examples", {name: string, about: string}[]>} */
  const { games, examples } = await get("starters");

  /**
   * @param {string} label
   * @param {string} about
   * @param {object} choice
   */
  function button(label, about, choice) {
    const start = async () => {
      fill(root, waiting("Reading the game's rules, and writing your first card…"));
      try {
        location.hash = linkTo(await post("start", choice));
      } catch (error) {
        fill(root, failed(error, refresh));
      }
    };
    const name = label.replaceAll("_", " ");
    return h(
      "button",
      { onclick: start, "aria-label": name, "aria-description": about },
      h("b", {}, name),
      h("span", { class: "faint" }, about),
    );
  }

  /**
   * @param {string} title
   * @param {string} about
   * @param {HTMLElement[]} buttons
   */
  function way(title, about, buttons) {
    const heading = h("div", {}, h("h2", {}, title), h("p", { class: "faint" }, about));
    return h("section", { class: "panel stack" }, heading, h("div", { class: "starters" }, buttons));
  }

  const ways = [
    way(
      "Add cards to a game that is built in",
      "Your cards play with and against the game's own.",
      games.map(({ name, about }) => button(name, about, { game: name })),
    ),
    way("Start a game of your own", "Its rules are yours to change.", [
      button("New game", "It begins as a small duel.", {}),
    ]),
    way(
      "Copy an example",
      "Each is a small, finished set to take apart.",
      examples.map(({ name, about }) => button(name, about, { example: name })),
    ),
  ];
  const about = h(
    "p",
    { class: "faint" },
    `${folder} has no cards yet. Choose a game to get your first. After that you can bring in a spreadsheet.`,
  );
  fill(
    root,
    h("div", { class: "welcome stack" }, h("h1", {}, "Which game are your cards for?"), about, ways),
  );
}
