/** The form that starts a game, and the list of saved ones. */

import { asFault, get, post } from "../shell/api.js";
import { field, fill, h } from "../shell/dom.js";
import { link, refresh } from "../shell/router.js";
import { empty, waiting } from "../shell/states.js";
import { leavingButton } from "./leaving.js";
import { modeFields } from "./mode-fields.js";

/** @typedef {{name: string, title: string}} Named */

/** The opponent of the last game, which the next form begins with. */
const last = { policy: "standard", playouts: "500" };

/**
 * @param {import("../shell/router.js").Visit} visit
 * @param {(game: import("./types.js").Game) => void} onStarted
 */
export async function showSetup({ root, left }, onStarted) {
  fill(root, waiting("Reading the set…"));
  const choices = await get("play/choices");
  if (choices.isEmpty) {
    const write = h("a", { class: "button primary", href: link("write") }, "Write a card");
    return fill(root, empty("There is nothing to play yet", "Choose a game, and write a first card.", write));
  }
  const problem = h("p", { class: "problem", role: "alert" });
  const opponent = opponentFields(choices.policies);
  const seed = h("input", { inputmode: "numeric", placeholder: "Fresh dice" });
  const start = h("button", { class: "primary" }, "Start the game");
  const mode = modeFields(choices.modes, choices.parts, field("Seed", seed), problem, start);

  /**
   * @param {string} route
   * @param {object} values
   */
  async function begin(route, values) {
    const wait = waiting("Setting the game up. A large game takes a minute or two the first time.");
    wait.append(leavingButton("Cancel"));
    page.hidden = true;
    root.append(wait);
    try {
      const { game } = await post(route, { ...values, policy: opponent.policy() });
      if (!left.aborted) onStarted(game);
    } catch (error) {
      if (asFault(error).details.stale) return refresh();
      problem.textContent = asFault(error).message;
      wait.remove();
      page.hidden = false;
      start.focus();
    }
  }

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    begin("play/start", { ...mode.values(), seed: seed.value });
  }

  const form = h(
    "form",
    { class: "panel stack", onsubmit: submit },
    h("h1", {}, "New game"),
    mode.sides,
    opponent.element,
    mode.more,
    problem,
    h("div", { class: "row" }, start),
  );
  const page = h(
    "div",
    { class: "setup" },
    form,
    savedGames(choices.saves, (name) => begin("play/resume", { name })),
  );
  fill(root, page);
}

/** @param {Named[]} policies */
function opponentFields(policies) {
  const options = policies.map((one) =>
    h("option", { value: one.name, selected: one.name === last.policy }, one.title),
  );
  const playouts = h("input", { type: "number", min: 1, max: 100000, value: last.playouts, required: true });
  const effort = field("Playouts for each choice", playouts);
  const showEffort = () => {
    effort.hidden = playouts.disabled = !select.value.includes("N");
  };
  const select = h("select", { onchange: showEffort }, options);
  showEffort();
  return {
    element: h("div", { class: "row" }, field("Opponent", select), effort),
    policy() {
      Object.assign(last, { policy: select.value, playouts: playouts.value });
      return select.value.replace("N", playouts.value);
    },
  };
}

/**
 * @param {{name: string, time: number}[]} saves
 * @param {(name: string) => void} resume
 */
function savedGames(saves, resume) {
  const when = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
  const rows = saves.map(({ name, time }) =>
    h(
      "div",
      { class: "row" },
      h("div", { class: "grow" }, h("h3", {}, name), h("p", { class: "faint" }, when.format(1000 * time))),
      h("button", { "aria-label": `Resume ${name}`, onclick: () => resume(name) }, "Resume"),
    ),
  );
  const advice = rows.length
    ? "A game goes on with the cards that it began with, against the opponent chosen here."
    : "Save a game while you play, and it will wait here.";
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, "Saved games"),
    h("p", { class: "faint" }, advice),
    rows,
  );
}
