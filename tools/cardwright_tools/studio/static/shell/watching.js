/** Notices when the set's files change, and when the server goes away. */

import { asFault, get } from "./api.js";
import { banner } from "./states.js";

const MILLISECONDS = 1000;
const changes = new EventTarget();
let revision = "";

/**
 * @param {() => unknown} listener
 * @param {AbortSignal} until
 */
export function onFilesChanged(listener, until) {
  changes.addEventListener("change", () => listener(), { signal: until });
}

export async function watchFiles() {
  try {
    const before = revision;
    ({ revision } = await get("revision"));
    banner("server");
    if (revision !== before) changes.dispatchEvent(new Event("change"));
  } catch (error) {
    banner("server", asFault(error).message);
  }
  setTimeout(watchFiles, MILLISECONDS);
}
