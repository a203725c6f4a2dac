"""What a source's name and first line say of it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cardwright.contract.catalog import Source
from cardwright.contract.files import SHEET_SUFFIXES, TEXT_SUFFIXES
from cardwright.contract.names import INVISIBLE, fold

from .diagnostics import SourceFile, Span

CARDS, RULES, SCENARIOS = SUFFIXES = TEXT_SUFFIXES
_SHEET = re.compile(rf"({'|'.join(map(re.escape, SHEET_SUFFIXES))})( \[.*\])?$", re.IGNORECASE)
_HEADING = r"(?:(define)[^\S\n]+)?game:?[^\S\n]+([^#\s][^#\n]{0,200})"
_OPENING_HEADING = re.compile(rf"(?:[\s{INVISIBLE}]++|#.*+)*+{_HEADING}", re.IGNORECASE)
_LATER_HEADING = re.compile(f"^{_HEADING}", re.IGNORECASE | re.MULTILINE)
_DECLARING = re.compile(rf"^(?:[^\S\n]|[{INVISIBLE}])*+(?:tags|stat)\b", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Heading:
    """A file's `game NAME` or `define game NAME`."""

    game: str
    defines: bool
    span: Span


def suffix_of(name: str) -> str:
    return name[name.rfind(".") :].lower() if "." in name else ""


def is_sheet(name: str) -> bool:
    return bool(_SHEET.search(name))


def may_declare(source: Source) -> bool:
    """A quick test that passes every source whose cards add a tag or a stat to the game."""
    name = source["name"]
    return is_sheet(name) or (suffix_of(name) != RULES and bool(_DECLARING.search(source["text"])))


def as_file(source: Source) -> SourceFile:
    return SourceFile(source["name"], source["text"], source["bundled"])


def heading_of(source: Source) -> Heading | None:
    text = source["text"]
    if (found := _OPENING_HEADING.match(text) or _LATER_HEADING.search(text)) is None:
        return None
    start, game = found.start(2), found[2].rstrip().rstrip(".")
    span = Span(
        as_file(source), text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start), len(game)
    )
    return Heading(fold(game), bool(found[1]) and suffix_of(source["name"]) == RULES, span)
