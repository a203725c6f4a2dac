/** Brings in a spreadsheet. */

import { asFault } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { pickFile, upload } from "../shell/files.js";
import { toast } from "../shell/states.js";
import { counted } from "../shell/words.js";
import { change, UNDO } from "./actions.js";
import { linkTo } from "./set.js";

/** @typedef {(name: string) => void} Reveal Shows the gallery at a card. */

/** @param {Reveal} reveal */
export function chooseSheet(reveal) {
  pickFile(".csv,.tsv,.xlsx,.xlsm,.ods", (file) => bringIn(file, false, reveal));
}

/**
 * @param {File} file
 * @param {boolean} replaces
 * @param {Reveal} reveal
 */
async function bringIn(file, replaces, reveal) {
  toast(`Reading ${file.name}…`);
  try {
    /** @type {{names: string[], faulty: string[], remarks: string[]}} */
    const { names, faulty, remarks } = await change("import", { ...(await upload(file)), replaces });
    const title = `Brought in ${counted(names.length, "card")} from ${file.name}`;
    toast(`${title}.`, UNDO);
    reveal(names[0]);
    if (!faulty.length && !remarks.length) return;
    const links = faulty.map((name) =>
      h("a", { href: linkTo({ name }), onclick: () => dialog.close() }, name),
    );
    const toMend = list("These have a line that the game cannot read. Open each one to mend it.", links);
    const dialog = ask(title, [...toMend, ...list("Check these in the sheet.", remarks)], [], "Close");
  } catch (error) {
    const { message, rows, clashes, remarks } = asFault(error).details;
    const choice = clashes
      ? { label: "Replace them", run: () => bringIn(file, true, reveal) }
      : { label: "Choose a sheet", run: () => chooseSheet(reveal) };
    const faults = rows || clashes ? list(message, rows ?? clashes) : [h("p", {}, message)];
    toast("");
    ask(file.name, [...faults, ...list("Check these too.", remarks ?? [])], [choice], "Cancel");
  }
}

/**
 * @param {string} opening
 * @param {import("../shell/dom.js").Child[]} items
 */
function list(opening, items) {
  const rows = items.map((item) => h("li", {}, item));
  return rows.length ? [h("p", {}, opening), h("ul", {}, rows)] : [];
}
