/** One card beside its picture, or one army beside its cards. */

import { saveAll } from "../editor/drafts.js";
import { Editor } from "../editor/editor.js";
import { Worth } from "../effect/worth.js";
import { asFault, post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { afterQuiet, oneAtATime } from "../shell/pacing.js";
import { link } from "../shell/router.js";
import { empty, waiting } from "../shell/states.js";
import { copy, remove, rename } from "./actions.js";
import { chooseArt } from "./art.js";
import { showListed, showPictures, showReadings } from "./preview.js";
import { wordsButton } from "./vocabulary.js";

const PREVIEW_MILLISECONDS = 120;
const WORTH_MILLISECONDS = 200;

/** @param {import("../shell/router.js").Visit} visit */
export async function showEntry({ root, query, left }) {
  const named = { name: query.get("name") ?? "", nth: Number.parseInt(query.get("nth") ?? "", 10) || 0 };
  const back = h("a", { class: "button quiet", href: link("write") }, "← All cards");
  fill(root, waiting(`Opening ${named.name}…`));
  await saveAll();
  const read = await post("entry/read", named).catch(asFault);
  if (left.aborted) return;
  if (read.details?.gone) throw read;
  if (read instanceof Error) return fill(root, empty("This cannot be opened", read.message, back));

  const target = { sort: String(read.sort), name: String(read.name), nth: named.nth };
  const isCard = target.sort === "card";
  const editor = new Editor(target, read, left);
  const [beside, readings] = [
    h("div", { class: isCard ? "pictures" : "listed" }),
    h("div", { class: "notes readings" }),
  ];
  const preview = oneAtATime(async () => {
    const shown = await post("entry/preview", { ...target, text: editor.text }).catch(asFault);
    if (shown instanceof Error) return;
    (isCard ? showPictures : showListed)(beside, shown);
    showReadings(readings, shown);
  });
  const previewSoon = afterQuiet(PREVIEW_MILLISECONDS, preview, left);
  const worth = isCard ? new Worth({ ...target, before: read.text }, left) : null;
  let isSound = false;
  const valueSoon = afterQuiet(WORTH_MILLISECONDS, () => isSound && worth?.update(editor.text, false), left);
  editor.ace.on("change", () => {
    isSound = false;
  });
  editor.onChecked = (hasErrors) => {
    isSound = !hasErrors;
    beside.classList.toggle("stale", hasErrors);
    previewSoon();
    if (hasErrors) worth?.update(editor.text, true);
    else valueSoon();
  };

  editor.ace.setOptions({ minLines: 7, maxLines: 24 });
  const writing = h(
    "div",
    { class: "stack" },
    editor.box,
    read.read_only ? h("div", {}, wordsButton()) : help(editor, isCard, read.text, left),
  );
  writing.append(editor.notes, readings);
  fill(
    root,
    heading(back, target, read),
    h("div", { class: `desk ${target.sort}` }, beside, writing, worth?.element),
  );
  editor.ace.navigateFileEnd();
  editor.ace.focus();
}

/**
 * @param {HTMLElement} back
 * @param {import("./actions.js").Named} entry
 * @param {{file: string, read_only: string}} read
 */
function heading(back, entry, { file, read_only }) {
  const where =
    read_only || (file ? `in ${file}` : "is one of the game's. An edit is saved as your own version.");
  const actions = [
    file && h("button", { onclick: () => rename(entry) }, "Rename"),
    h("button", { onclick: () => copy(entry) }, "Copy"),
    file && h("button", { onclick: () => remove(entry) }, "Delete"),
  ];
  const note = h("span", { class: "faint grow" }, where);
  return h("div", { class: "row toolbar" }, back, h("h1", {}, entry.name), note, read_only ? [] : actions);
}

/**
 * @param {Editor} editor
 * @param {boolean} isCard
 * @param {string} opened The text as it was at first.
 * @param {AbortSignal} left
 */
function help(editor, isCard, opened, left) {
  const addLine = (text = "") => {
    const bullet = isCard ? (editor.text.match(/^[-•*] /m)?.[0] ?? "• ") : "";
    // What a card's faces share must stand above them.
    const face = editor.text.split("\n").findIndex((line) => isCard && /^face /i.test(line));
    const row = face > 0 ? face - 1 : editor.ace.session.getLength() - 1;
    const above = editor.ace.session.getLine(row);
    const end = editor.ace.session.insert(
      { row, column: above.length },
      `${above ? "\n" : ""}${bullet}${text}`,
    );
    editor.ace.navigateTo(end.row, end.column);
    editor.ace.focus();
    if (!text) editor.ace.execCommand("startAutocomplete");
  };
  const revert = h("button", { class: "quiet", disabled: true }, "Revert");
  revert.addEventListener("click", () => {
    editor.text = opened;
  });
  editor.ace.on("change", () => {
    revert.disabled = editor.text === opened;
  });
  return h(
    "div",
    { class: "row" },
    h("button", { onclick: () => addLine() }, isCard ? "Add a line" : "Add a card"),
    isCard && wordsButton(addLine),
    isCard && h("button", { onclick: () => chooseArt(editor, left) }, "Choose art"),
    h("span", { class: "grow" }),
    revert,
    h("span", { class: "faint keys" }, "Ctrl+Space suggests words. Esc leaves the text."),
  );
}
