/** A game in progress: the stage, the question, the log, and undo, hint and save. */

import { asFault, get, post } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { field, fill, h } from "../shell/dom.js";
import { refresh } from "../shell/router.js";
import { toast } from "../shell/states.js";
import { Inspector } from "./inspector.js";
import { leave, leavingButton } from "./leaving.js";
import { Offers } from "./offers.js";
import { Memory, Stage } from "./stage.js";

/** @typedef {import("./types.js").Game} Game */

const DETAILS = ["roll", "pick", "change", "reveal"];

/**
 * @param {import("../shell/router.js").Visit} visit
 * @param {Game} game
 */
export function showTable({ root, left }, game) {
  const [inspector, memory] = [new Inspector(), new Memory()];
  const stage = h("div", { class: "stage" });
  const prompt = h("h2", { class: "prompt", tabindex: -1 });
  const answers = h("div", { class: "answers" });
  const thinking = h("p", { class: "thinking row faint" });
  const log = h("ol", { class: "log", tabindex: 0, "aria-label": "Log", "aria-live": "polite" });
  const undo = h(
    "button",
    { onclick: () => send("play/undo"), title: "Ctrl+Z. The dice stay the same." },
    "Undo",
  );
  const hint = h(
    "button",
    { onclick: showHint, title: "What the game's rules of thumb would choose" },
    "Hint",
  );
  const save = h("button", { onclick: () => askToSave() }, "Save");
  const tools = h(
    "div",
    { class: "tools" },
    undo,
    hint,
    save,
    h("button", { onclick: askToLeave }, "New game"),
  );
  const question = h("section", { class: "question panel" }, prompt, answers, thinking);
  const table = h(
    "div",
    { class: "table" },
    h("div", { class: "beside" }, tools, question, log, inspector.element),
    stage,
  );
  let offers = new Offers(null, () => {});
  let isListOpen = false;

  /**
   * @param {string} route
   * @param {object} [values]
   */
  async function send(route, values = {}) {
    if (table.ariaBusy === "true") return;
    table.ariaBusy = "true";
    toast(""); // A hint was for the last question.
    fill(
      thinking,
      h("span", { class: "spinner" }),
      "The others are playing…",
      leavingButton("Give the game up"),
    );
    try {
      ({ game } = await post(route, { ...values, turn: game.turn }));
      draw();
    } catch (error) {
      if (!left.aborted) report(error);
    } finally {
      table.ariaBusy = "false";
      fill(thinking);
    }
  }

  function draw() {
    offers = new Offers(game.decision, ({ action }) => send("play/act", { action }));
    const scrolled = stage.querySelector(".areas")?.scrollTop ?? 0;
    memory.nextScene();
    inspector.hide();
    fill(stage, new Stage(offers, inspector, memory).draw(game));
    stage.querySelector(".areas")?.scrollTo(0, scrolled);
    stage.querySelector(".areas .offered")?.scrollIntoView({ block: "nearest" });
    drawQuestion();
    drawLog();
    undo.disabled = !game.canUndo;
    hint.disabled = save.disabled = !game.decision;
    table.dataset.turn = game.turn;
    prompt.focus();
  }

  function drawQuestion() {
    prompt.textContent = game.decision?.prompt ?? game.result;
    question.classList.toggle("over", !game.decision);
    if (!game.decision) return fill(answers, h("button", { class: "primary", onclick: leave }, "Play again"));
    const placed = [...offers.placed.keys()];
    const ontoggle = () => {
      isListOpen = list.open;
    };
    /** @type {HTMLDetailsElement} */
    const list = h(
      "details",
      { open: isListOpen, ontoggle },
      h("summary", {}, "Click what is outlined, or open a list"),
      h(
        "div",
        { class: "answers" },
        offers.options.filter((one) => placed.includes(one)).map((one) => offers.button(one)),
      ),
    );
    const others = offers.options.filter((one) => !placed.includes(one));
    fill(
      answers,
      placed.length > 0 && list,
      others.map((one) => offers.button(one)),
    );
    question.scrollTo(0, 0);
  }

  function drawLog() {
    if (!game.since) log.replaceChildren();
    for (const item of log.querySelectorAll(".new")) item.classList.remove("new");
    for (const { kind, text } of game.events) {
      const look = DETAILS.includes(kind) ? "detail" : kind === "choice" || kind === "end" ? kind : "";
      log.append(h("li", { class: `${look} ${game.since ? "new" : ""}` }, text));
    }
    log.scrollTo(0, log.scrollHeight);
  }

  async function showHint() {
    try {
      const { action } = await get("play/hint", { turn: game.turn });
      const option = offers.options.find((one) => one.action === action);
      if (!option) return;
      const shown = offers.placed.get(option) ?? answers.querySelector(`[data-action="${action}"]`);
      shown?.classList.add("pointed");
      shown?.scrollIntoView({ block: "nearest" });
      toast(`By the game's rules of thumb: ${option.text}`);
    } catch (error) {
      report(error);
    }
  }

  /** @param {() => unknown} [then] */
  function askToSave(then) {
    const name = h("input", {
      value: game.savedAs || game.sides.join(" against ").slice(0, 60) || game.mode,
    });
    let taken = "";

    async function write() {
      try {
        ({ game } = await post("play/save", { turn: game.turn, name: name.value, replaces: taken }));
      } catch (error) {
        const fault = asFault(error);
        taken = fault.details.taken ?? "";
        if (taken) fault.message += " Save again to replace it, or give another name.";
        throw fault;
      }
      toast(`Saved as ${game.savedAs}, in the set's saves folder.`);
      await then?.();
    }

    ask("Save this game", [field("Name", name)], [{ label: "Save", run: write }]);
    name.select();
  }

  function askToLeave() {
    if (!game.isUnsaved) return leave();
    const choices = [
      { label: "Save it first", run: () => askToSave(leave) },
      { label: "Give it up", run: leave },
    ];
    ask("This game is not saved", [h("p", {}, "Starting another gives it up.")], choices, "Keep playing");
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
    if (!isUndo || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    undo.click();
  }

  addEventListener("keydown", onKey, { signal: left });
  fill(root, table);
  draw();
}

/** @param {unknown} error */
function report(error) {
  const fault = asFault(error);
  toast(fault.message);
  if (fault.details.stale) refresh();
}
