/** A whole file. */

import { saveAll } from "../editor/drafts.js";
import { Editor } from "../editor/editor.js";
import { post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { link } from "../shell/router.js";

/** @param {import("../shell/router.js").Visit} visit */
export async function showFile({ root, query, left }) {
  const file = query.get("file") ?? "";
  await saveAll();
  const read = await post("file/read", { file });
  if (left.aborted) return;
  const editor = new Editor({ file }, read, left);
  const back = h("a", { class: "button quiet", href: link("write") }, "← All cards");
  const desk = h("div", { class: "desk file" }, editor.box, editor.notes);
  fill(root, h("div", { class: "row toolbar" }, back, h("h1", {}, file)), desk);
  editor.ace.resize(true);
  editor.ace.gotoLine(Number(query.get("line")) || 1, 0, false);
  editor.ace.focus();
}
