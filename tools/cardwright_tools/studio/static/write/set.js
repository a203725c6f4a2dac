/** The set as the server lists it. */

import { saveAll } from "../editor/drafts.js";
import { get } from "../shell/api.js";
import { link } from "../shell/router.js";

/**
 * @typedef {object} Entry A card or an army.
 * @property {string} name
 * @property {number} nth Which of those that have this name by mistake.
 * @property {string} sort
 * @property {boolean} own
 * @property {string} body
 * @property {string} type
 * @property {string[]} tags
 * @property {string} picture It changes when the picture does, and is empty if there is none.
 * @property {number} errors
 * @property {number} warnings
 */

/**
 * @typedef {object} Problem
 * @property {string} severity
 * @property {string} message
 * @property {string} hint
 * @property {string} [file]
 * @property {number} [line]
 * @property {string} [name]
 * @property {number} [nth]
 */

/**
 * @typedef {object} CardSet
 * @property {Entry[]} entries
 * @property {Problem[]} problems
 * @property {string[]} types
 * @property {string[]} files
 * @property {string} folder
 * @property {string} read_only Why it is, if it is.
 * @property {boolean} is_empty
 * @property {boolean} is_a_game It was opened as a bundled game, and not as the author's folder.
 * @property {string} undo
 * @property {string} redo
 */

/** @type {CardSet | undefined} */
export let lastSet;

/** After a change that the last listing should not be seen without. */
export function forgetSet() {
  lastSet = undefined;
}

export async function loadSet() {
  await saveAll();
  lastSet = /** @type {CardSet} */ (await get("set"));
  return lastSet;
}

/** @param {{name: string, nth?: number}} entry */
export function linkTo({ name, nth }) {
  return link("write", nth ? { name, nth: String(nth) } : { name });
}
