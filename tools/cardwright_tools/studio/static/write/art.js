/** Gives a card a picture from the author's computer. */

import { asFault, post } from "../shell/api.js";
import { pickFile, upload } from "../shell/files.js";
import { toast } from "../shell/states.js";

const ART_LINE = /^art\s*:?\s*["“„].*$/im;
const FIRST_FACE = /^(?=face )/im;

/**
 * @param {import("../editor/editor.js").Editor} editor
 * @param {AbortSignal} left
 */
export function chooseArt(editor, left) {
  pickFile("image/*", async (file) => {
    try {
      const { name } = await post("art", await upload(file));
      if (!left.aborted) editor.text = withArt(editor.text, `art "${name}"`);
    } catch (error) {
      toast(asFault(error).message);
    }
  });
}

/**
 * @param {string} text
 * @param {string} line
 */
function withArt(text, line) {
  if (ART_LINE.test(text)) return text.replace(ART_LINE, () => line);
  return FIRST_FACE.test(text) ? text.replace(FIRST_FACE, () => `${line}\n`) : `${text.trimEnd()}\n${line}`;
}
