/** The set's mistakes, each with a link to its place. */

import { h } from "../shell/dom.js";
import { link } from "../shell/router.js";
import { counted } from "../shell/words.js";
import { linkTo } from "./set.js";

/**
 * @param {import("./set.js").CardSet} set
 * @param {boolean} isOpen
 */
export function problemList({ problems, files }, isOpen) {
  if (!problems.length) return null;
  const errors = problems.filter((problem) => problem.severity === "error").length;
  const summary = errors
    ? `${counted(errors, "mistake")} to mend before the set can be played`
    : counted(problems.length, "warning");
  const items = problems.map(({ severity, message, hint, name, nth, file, line }) => {
    const inFile = file && files.includes(file) ? link("write", { file, line: String(line) }) : null;
    const href = name ? linkTo({ name, nth }) : inFile;
    const place =
      file &&
      h(href ? "a" : "span", { class: "place", href }, name ?? (line ? `${file}, line ${line}` : file));
    return h("li", { class: severity }, h("p", {}, place, message), hint && h("p", { class: "hint" }, hint));
  });
  return h(
    "details",
    { class: `problems ${errors ? "error" : "warning"}`, open: isOpen },
    h("summary", {}, summary),
    h("ul", { class: "marks" }, items),
  );
}
