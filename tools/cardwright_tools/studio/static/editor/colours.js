/** What the editor colours. It knows no game, so it goes by the shape of a line. */

const RULES = [
  { token: "comment", regex: /^\s*#.*$/ },
  { token: "keyword", regex: /^\s*(?:card|army|game|tags|stat|face|flavou?r|art|copies)\b/ },
  { token: "keyword", regex: /^\s*[-•*](?=\s)/ },
  { token: "string", regex: /"[^"]*"/ },
  { token: "constant.numeric", regex: /[-+]?\b\d+\b/ },
];

export function cardMode() {
  const mode = new (ace.require("ace/mode/text").Mode)();
  const { TextHighlightRules } = ace.require("ace/mode/text_highlight_rules");
  mode.HighlightRules = class extends TextHighlightRules {
    $rules = { start: RULES.map((rule) => ({ ...rule })) };
  };
  mode.lineCommentStart = "#";
  mode.getNextLineIndent = (/** @type {string} */ _, /** @type {string} */ line) => mode.$getIndent(line);
  return mode;
}
