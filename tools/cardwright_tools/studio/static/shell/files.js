/** Files that the author chooses on their computer. */

import { Fault } from "./api.js";
import { h } from "./dom.js";

const MOST_BYTES = 16 << 20;

/**
 * @param {string} accept
 * @param {(file: File) => unknown} use
 */
export function pickFile(accept, use) {
  const picker = h("input", { type: "file", accept });
  picker.addEventListener("change", () => picker.files?.[0] && use(picker.files[0]));
  picker.click();
}

/**
 * As a route takes it. Throws a `Fault`.
 * @param {File} file
 * @returns {Promise<{name: string, contents: string}>}
 */
export function upload(file) {
  const { name, size } = file;
  return new Promise((resolve, reject) => {
    if (size > MOST_BYTES) throw new Fault({ message: `${name} is larger than the limit of 16 MB.` });
    const reader = new FileReader();
    reader.onload = () => resolve({ name, contents: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Fault({ message: `${name} has changed or gone. Choose it again.` }));
    reader.readAsDataURL(file);
  });
}
