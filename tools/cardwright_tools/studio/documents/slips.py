"""Fixes for the lines that are not card lines: a misspelt type, tag, stat or name, or a missing bullet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from cardwright import Diagnostic

_MEANT = re.compile(r'Did you mean "(.+?)"\?')
_WORD = re.compile(r"[^\W\d]+|\d+")
_BULLET = "•"


def mended_lines(found: Diagnostic) -> Iterator[str]:
    """The whole line, as its hint would have it."""
    line, start = found.source, found.column - 1
    words = list(_WORD.finditer(line, start, start + found.length))
    if words and (meant := _MEANT.match(found.hint)):
        longest = len(_WORD.findall(meant[1])) + 1
        runs = [(one.start(), last.end()) for n, one in enumerate(words) for last in words[n : n + longest]]
        first, end = max(runs, key=lambda run: _likeness(line[run[0] : run[1]], meant[1]))
        yield line[:first] + meant[1] + line[end:]
    if f'"{_BULLET}"' in found.hint and not line[:start].strip():
        yield f"{line[:start]}{_BULLET} {line[start:]}"


def _likeness(typed: str, meant: str) -> float:
    return SequenceMatcher(None, typed.casefold(), meant.casefold()).ratio()
