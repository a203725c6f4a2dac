/** Gives up the game, even while it is being built or a policy is thinking. */

import { asFault, post } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { refresh } from "../shell/router.js";
import { toast } from "../shell/states.js";

export async function leave() {
  try {
    await post("play/leave");
    refresh();
  } catch (error) {
    toast(asFault(error).message);
  }
}

/**
 * For a wait. It appears only once the wait has grown long.
 * @param {string} label
 */
export function leavingButton(label) {
  return h("button", { type: "button", class: "late", onclick: leave }, label);
}
