/** Adds, copies, renames and deletes cards and armies, and takes any of that back. */

import { requireSaved } from "../editor/drafts.js";
import { asFault, post } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { field, h } from "../shell/dom.js";
import { link, refresh } from "../shell/router.js";
import { toast } from "../shell/states.js";
import { forgetSet, linkTo } from "./set.js";

/** @typedef {{name: string, nth: number}} Named */

export const UNDO = { label: "Undo", run: () => step("undo") };

/**
 * @param {string} route
 * @param {object} [values]
 */
export async function change(route, values) {
  await requireSaved();
  const answer = await post(route, values);
  forgetSet();
  return answer;
}

/** @param {unknown} error */
const report = (error) => toast(asFault(error).message);

/** @param {string} [value] */
const nameBox = (value = "") => h("input", { value, required: true, autocomplete: "off" });

/** @param {"undo" | "redo"} way */
export function step(way) {
  return change(way).then(({ label }) => {
    toast(`${way === "undo" ? "Undid" : "Redid"} ${label}.`);
    if (location.hash.startsWith("#write?")) location.hash = link("write");
    else refresh();
  }, report);
}

/**
 * @param {string[]} types
 * @param {import("./set.js").Entry[]} shown The commonest type among these is offered first.
 */
export function addCard(types, shown) {
  const name = nameBox();
  const count = (/** @type {string} */ type) => shown.filter((entry) => entry.type === type).length;
  const [usual] = [...types].sort((one, other) => count(other) - count(one));
  const type = h(
    "select",
    {},
    types.map((one) => h("option", { selected: one === usual }, one)),
  );
  const run = async () => {
    location.hash = linkTo(await change("add-card", { name: name.value, type: type.value }));
  };
  ask("New card", [field("Name", name), field("Type", type)], [{ label: "Add card", run }]);
}

/** @param {string} [body] */
export function addArmy(body = "") {
  const name = nameBox();
  const run = async () => {
    location.hash = linkTo(await change("add-army", { name: name.value, body }));
  };
  ask("New army", [field("Name", name)], [{ label: "Add army", run }]);
}

/** @param {Named} entry */
export function rename(entry) {
  const name = nameBox(entry.name);
  const run = async () => {
    location.replace(linkTo(await change("rename", { ...entry, to: name.value })));
    toast(`Renamed ${entry.name}.`, UNDO);
  };
  const note = h("p", { class: "faint" }, "Your armies and card lines that name it will follow.");
  ask(`Rename ${entry.name}`, [field("Name", name), note], [{ label: "Rename", run }]);
  name.select();
}

/** @param {Named} entry */
export function copy(entry) {
  return change("copy", entry).then((made) => {
    location.hash = linkTo(made);
    toast(`This is a copy of ${entry.name}.`, UNDO);
  }, report);
}

/** @param {Named} entry */
export function remove(entry) {
  return change("delete", entry).then(({ armies }) => {
    location.replace(link("write", armies.length ? { show: "mistakes" } : {}));
    toast(
      `Deleted ${entry.name}.${armies.length ? ` It is still listed in ${armies.join(", ")}.` : ""}`,
      UNDO,
    );
  }, report);
}
