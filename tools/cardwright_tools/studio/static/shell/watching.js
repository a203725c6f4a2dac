/** Notices when the set's files change, and when the server goes away. */

import { asFault, get } from "./api.js";
import { ANSWERING, banner } from "./states.js";

const MILLISECONDS = 1000;
const changes = new EventTarget();
let revision = "";

/**
 * @param {() => unknown} listener
 * @param {AbortSignal} [until]
 */
export function onFilesChanged(listener, until) {
  changes.addEventListener("change", () => listener(), { signal: until });
}

/** The next look counts as a change, even if the files are then as they were at the last. */
export function forgetRevision() {
  revision = "";
}

export async function watchFiles() {
  try {
    const now = (await get("revision")).revision;
    const isChanged = now !== revision;
    revision = now;
    banner("server");
    dispatchEvent(new Event(ANSWERING));
    if (isChanged) changes.dispatchEvent(new Event("change"));
  } catch (error) {
    forgetRevision(); // Whatever failed in the meantime is then tried again.
    banner("server", asFault(error).message);
  }
  setTimeout(watchFiles, MILLISECONDS);
}
