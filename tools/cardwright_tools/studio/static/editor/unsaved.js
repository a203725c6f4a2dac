/** Says whether everything is saved. If something is not, it says why, and offers the ways out. */

import { byId, fill, h } from "../shell/dom.js";
import { decide, draftEvents, drafts, drop, nameOf } from "./drafts.js";

export function showUnsaved() {
  const place = h("div");
  let shown = "";
  byId("alerts").append(place);
  draftEvents.addEventListener("change", () => {
    const stuck = [...drafts].filter(([, draft]) => draft.trouble);
    byId("saving").textContent = stuck.length ? "Not saved" : drafts.size ? "Saving…" : "Saved";
    const state = JSON.stringify(stuck.map(([key, draft]) => [key, draft.text, draft.trouble]));
    if (state !== shown) {
      fill(
        place,
        stuck.map(([key, draft]) => notice(key, draft)),
      );
    }
    shown = state;
  });
}

/**
 * @param {string} key
 * @param {import("./drafts.js").Draft} draft
 */
function notice(key, { target, text, trouble }) {
  const discard = (/** @type {string} */ label) => h("button", { onclick: () => drop(key) }, label);
  if (trouble?.conflict) {
    const bases = trouble.theirs === null ? [] : [trouble.theirs];
    const mine = h("button", { onclick: () => decide(key, { bases }) }, "Keep mine");
    const choices = h("div", { class: "row" }, h("strong", { class: "grow" }, trouble.message));
    choices.append(mine, discard(trouble.theirs === null ? "Discard mine" : "Keep the other"));
    return h("div", { class: "alert conflict", role: "alert" }, choices, bothVersions(text, trouble.theirs));
  }
  return h(
    "div",
    { class: "alert", role: "alert" },
    h("strong", {}, `${nameOf(target)} is not saved yet.`),
    h(
      "span",
      { class: "grow" },
      "This browser keeps your edit until it is. ",
      !trouble?.gone && trouble?.message,
    ),
    trouble?.encoding &&
      h("button", { onclick: () => decide(key, { utf8: true }) }, "Save the file as UTF-8"),
    discard("Discard the edit"),
  );
}

/**
 * @param {string} mine
 * @param {string | null} theirs
 */
export function bothVersions(mine, theirs) {
  return h(
    "div",
    { class: "versions" },
    version("Yours", mine, theirs ?? ""),
    version("In the file", theirs ?? "(nothing)", mine),
  );
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} other
 */
function version(title, text, other) {
  const shared = new Set(other.split("\n"));
  const lines = text.split("\n").map((line) => h(shared.has(line) ? "span" : "mark", {}, `${line}\n`));
  const box = h("pre", { tabindex: 0 }, lines);
  requestAnimationFrame(() => {
    box.scrollTop = (box.querySelector("mark")?.offsetTop ?? 0) - box.clientHeight / 2;
  });
  return h("figure", {}, h("figcaption", {}, title), box);
}
