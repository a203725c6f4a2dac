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
  /** @type {{games: string[], examples: string[]}} */
  const { games, examples } = await get("starters");

  /**
   * @param {string} label
   * @param {object} choice
   */
  function button(label, choice) {
    const start = async () => {
      fill(root, waiting("Reading the game's rules, and writing your first card…"));
      try {
        location.hash = linkTo(await post("start", choice));
      } catch (error) {
        fill(root, failed(error, refresh));
      }
    };
    return h("button", { onclick: start }, label.replaceAll("_", " "));
  }

  /**
   * @param {string} title
   * @param {string} about
   * @param {HTMLElement[]} buttons
   */
  function way(title, about, buttons) {
    const heading = h("div", {}, h("h2", {}, title), h("p", { class: "faint" }, about));
    return h("section", { class: "panel stack" }, heading, h("div", { class: "row" }, buttons));
  }

  const ways = [
    way(
      "Add cards to a game that is built in",
      "Your cards play with and against the game's own.",
      games.map((game) => button(game, { game })),
    ),
    way("Start a game of your own", "It begins as a small duel, with rules that you can change.", [
      button("New game", {}),
    ]),
    way(
      "Copy an example",
      "Each is a small, finished set to take apart.",
      examples.map((example) => button(example, { example })),
    ),
  ];
  const about = h("p", { class: "faint" }, `${folder} has no cards yet. Choose a game to get your first.`);
  fill(
    root,
    h("div", { class: "welcome stack" }, h("h1", {}, "Which game are your cards for?"), about, ways),
  );
}
