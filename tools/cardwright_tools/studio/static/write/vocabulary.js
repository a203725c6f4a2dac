/** What the game's cards can say, to search and to take a line from. */

import { get } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { fill, h } from "../shell/dom.js";
import { oneAtATime } from "../shell/pacing.js";
import { empty, failed, waiting } from "../shell/states.js";

/**
 * @typedef {object} Phrase
 * @property {string} vocabulary
 * @property {string[]} patterns
 * @property {string} reminder
 * @property {{card: string, text: string} | null} example
 */

const ADVICE = "Put your own in place of what is in blue. What is in [brackets] may be left out.";

/** @param {(line: string) => void} [addLine] None, where the card cannot be changed. */
export function wordsButton(addLine) {
  return h("button", { onclick: () => showVocabulary(addLine) }, "What cards can say");
}

/** @param {(line: string) => void} [addLine] */
function showVocabulary(addLine) {
  const results = h("div", { class: "phrases", tabindex: 0 }, waiting("Reading the game's words…"));
  const search = h("input", { type: "search", placeholder: "Search, as in: damage", "aria-label": "Search" });

  /** @param {string} line */
  function take(line) {
    dialog.close();
    addLine?.(line);
  }

  const load = oneAtATime(async () => {
    try {
      /** @type {{phrases: Phrase[]}} */
      const { phrases } = await get("words", { search: search.value });
      const rows = phrases.flatMap((phrase, n) => [
        phrase.vocabulary !== phrases[n - 1]?.vocabulary && h("h3", {}, phrase.vocabulary),
        row(phrase, addLine && take),
      ]);
      fill(
        results,
        rows.length ? rows : empty("Nothing matches", "Try fewer words, or another word for it."),
      );
      results.scrollTo(0, 0);
    } catch (error) {
      fill(results, failed(error, load));
    }
  });
  search.addEventListener("input", load);
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  const dialog = ask(
    "What cards can say",
    [h("p", { class: "faint" }, ADVICE, addLine && " Click a line to add it."), search, results],
    [],
    "Close",
  );
  load();
}

/**
 * @param {Phrase} phrase
 * @param {(line: string) => void} [take]
 */
function row({ vocabulary, patterns, reminder, example }, take) {
  const button = (/** @type {string} */ line) =>
    take ? h("button", { type: "button", class: "link", onclick: () => take(line) }, line) : line;
  /** @type {(slot: string, name: string) => string} */
  const asInPattern = (slot, name) => patterns.join().match(`\\{${name}:[^}]*\\}`)?.[0] ?? slot;
  const isWhole = (/** @type {string} */ pattern) => vocabulary === "keyword" && !/[{<[]/.test(pattern);
  return h(
    "div",
    { class: "phrase" },
    patterns.map((pattern) =>
      h("p", {}, isWhole(pattern) ? button(pattern) : h("b", {}, withBlanks(pattern))),
    ),
    reminder && h("p", { class: "faint" }, withBlanks(reminder.replace(/\{(\w+)\}/g, asInPattern))),
    example &&
      !patterns.some(isWhole) &&
      h("p", { class: "faint" }, `${example.card}: `, button(example.text)),
  );
}

/**
 * A slot such as `{who: target}` is shown by its sort, and `<has|have>` as "has/have".
 * @param {string} pattern
 */
function withBlanks(pattern) {
  const parts = pattern
    .replace(/<([^<>]*)>/g, (_, words) => words.replaceAll("|", "/"))
    .split(/\{(?:\w+: *)?([^}]*)\}/);
  return parts.map((part, n) =>
    n % 2 ? h("i", {}, part.replace(/ (=|for) .*/, "").replace("..", " to ")) : part,
  );
}
