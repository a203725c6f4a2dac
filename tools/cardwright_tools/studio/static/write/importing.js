/** Brings in a spreadsheet. */

import { asFault } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { refresh } from "../shell/router.js";
import { toast } from "../shell/states.js";
import { counted } from "../shell/words.js";
import { change, UNDO } from "./actions.js";

const MOST_BYTES = 16 << 20;

export function chooseSheet() {
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.xlsx,.xlsm,.ods" });
  picker.addEventListener("change", () => picker.files?.[0] && bringIn(picker.files[0], false));
  picker.click();
}

/**
 * @param {File} file
 * @param {boolean} replaces
 */
async function bringIn(file, replaces) {
  if (file.size > MOST_BYTES) return toast(`${file.name} is larger than the limit of 16 MB.`);
  toast(`Reading ${file.name}…`);
  try {
    const { names } = await change("import", { name: file.name, contents: await base64(file), replaces });
    toast(`Brought in ${counted(names.length, "card")} from ${file.name}.`, UNDO);
    refresh();
  } catch (error) {
    const { message, rows, clashes } = asFault(error).details;
    const items = (rows ?? clashes ?? []).map((/** @type {string} */ text) => h("li", {}, text));
    const choices = clashes ? [{ label: "Replace them", run: () => bringIn(file, true) }] : [];
    toast("");
    ask(file.name, [h("p", {}, message), h("ul", {}, items)], choices, clashes ? "Cancel" : "Close");
  }
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener("loadend", () => resolve(String(reader.result).split("base64,")[1] ?? ""));
    reader.readAsDataURL(file);
  });
}
