/** Offers the game's words as the author types. */

import { asFault, post } from "../shell/api.js";
import { routeOf } from "./drafts.js";

/** @typedef {{text: string, replaces: number, sort: string, reminder: string, has_slots: boolean}} Suggestion */

/**
 * @param {import("ace-builds").Ace.Editor} editor
 * @param {import("./drafts.js").Target} target
 */
export function offerWords(editor, target) {
  editor.setOptions({ enableBasicAutocompletion: true, enableLiveAutocompletion: true });
  editor.setOption("liveAutocompletionDelay", 200);
  // Enter starts a new line, unless a suggestion was picked with the arrows. Tab takes the first.
  const list = ace.require("ace/autocomplete").Autocomplete.for(editor);
  // Ace turns this on whenever the list is asked for.
  editor.commands.on("afterExec", () => {
    list.autoSelect = false;
  });
  list.keyboardHandler.bindKey("Tab", () => {
    if (list.popup.getRow() < 0) list.goTo("down");
    list.insertMatch();
  });
  editor.completers = [
    {
      async getCompletions(_editor, session, cursor, _prefix, give) {
        const upTo = (/** @type {typeof cursor} */ end) =>
          session.getTextRange(new ace.Range(0, 0, end.row, end.column));
        const text = upTo(cursor);
        /** @type {{suggestions: Suggestion[]}} */
        const { suggestions } = await post(`${routeOf(target)}/complete`, { ...target, text }).catch(
          (error) => asFault(error) && { suggestions: [] },
        );
        // The answer may come when the author has typed on, beyond this word.
        const now = upTo(editor.getCursorPosition());
        const isInTime = now.startsWith(text) && /^\p{L}*$/u.test(now.slice(text.length));
        give(null, isInTime ? suggestions.map((one) => completion(one, cursor)) : []);
      },
    },
  ];
}

/**
 * @param {Suggestion} one
 * @param {import("ace-builds").Ace.Point} cursor
 */
function completion(one, { row, column }) {
  const range = new ace.Range(row, column - one.replaces, row, column);
  // The game's keywords are the likeliest, and bare words the least so.
  const score = { keyword: 30, trigger: 20, sentence: 20, word: 0 }[one.sort] ?? 10;
  const common = { score, caption: one.text, meta: one.sort, docText: one.reminder || undefined, range };
  if (!one.has_slots) return { ...common, value: one.text };
  let slots = 0;
  const snippet = one.text.replace(/<([^<>]+)>|[$}\\]/g, (mark, slot) =>
    slot ? `\${${++slots}:${slot}}` : `\\${mark}`,
  );
  return { ...common, snippet };
}
