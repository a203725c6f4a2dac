"""Reads the lines `copies 3` and `art "goblin.png"`, which have no effect on play."""

from __future__ import annotations

import re

from cardwright.contract.names import visible
from cardwright.contract.sides import MOST_COPIES

from ..diagnostics import Rejected
from ..model.additions import ART
from .tree import Text
from .words import is_number, wording

ART_LINE = re.compile(rf"{ART}\s*:?\s*(?=[\"“„])", re.IGNORECASE)
ART_HINT = 'Write the name of its file in quotes, on a line of its own: art "goblin.png".'
COPIES_HINT = f"Copies is a whole number from 0 to {MOST_COPIES}."
_QUOTED = re.compile(r"[\"“„](.*)[\"“”]\.?")


def read_art(line: Text) -> str:
    quoted = _QUOTED.fullmatch(ART_LINE.sub("", visible(line.raw), count=1))
    if not quoted or not quoted[1].strip():
        raise Rejected("bad-art", line.span, "This line names no picture.", ART_HINT)
    return quoted[1].strip()


def read_copies(entry: Text) -> int:
    line = wording(entry.raw)
    start = 1 + (line.words[1:2] in ((":",), ("=",)))
    typed = line.typed(start, len(line.words)) if line.words[start:] else ""
    if not is_count(visible(typed), MOST_COPIES):
        message = f'Copies cannot be "{typed}".' if typed else "Copies has no value."
        raise Rejected("bad-copies", entry.span, message, COPIES_HINT)
    return int(visible(typed))


def is_count(text: str, most: int) -> bool:
    return is_number(text) and len(text) < 20 and int(text) <= most
