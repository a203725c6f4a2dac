"""The HTML, Markdown and BBCode with which card makers lay out a cell. It changes no meaning."""

from __future__ import annotations

import html
import re

from cardwright.contract.names import visible

_STYLES = "b|i|u|em|strong|span|font|small|center"
_SPECIAL = r"[\\<\[&*_]"
_MARKUP = re.compile(
    rf"""
      \\(?P<escaped>{_SPECIAL})
    | (?P<line_end>\ *(?:</?(?:br|p|div|ul|li)\ */?>|\[br\]|(?-i:(?:\\r)?\\n))\ ?)
    | </?(?:{_STYLES})(?:\ [^<>]*=[^<>]*)?>
    | \[/?[biu]\]
    | (?P<entity>&\#?\w{{1,10}};)
    | (?:(?<![\w*])|(?<=\\n))(?P<mark>\*{{1,3}}|_{{1,3}})
      (?P<stressed>[^\s*_](?:[^\n]{{0,2000}}?[^\s\\])??)(?P=mark)(?![\w*])
    """,
    re.VERBOSE | re.IGNORECASE,
)


def without_markup(cell: str) -> str:
    text = _MARKUP.sub(_shown, cell)
    return text if visible(text).strip() else ""


def escaped(text: str) -> str:
    """A cell that `without_markup` turns back into this text."""
    return re.sub(_SPECIAL, r"\\\g<0>", text) if _MARKUP.search(text) else text


def _shown(found: re.Match[str]) -> str:
    if found["line_end"]:
        return "\n• " if "<li" in found[0].lower() else "\n"
    if found["entity"]:
        return html.unescape(found[0])
    return found["escaped"] or _MARKUP.sub(_shown, found["stressed"] or "")
