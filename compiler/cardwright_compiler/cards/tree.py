"""The syntax tree of a .cards file. It knows no game, so a type line and a stats line are both rows."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from cardwright.contract.names import PLAIN_PUNCTUATION

from ..diagnostics import Span
from ..model.additions import Addition

BULLET = re.compile(r"[•●▪◦·]\s*|[-*–—](?:\s+|$|(?=[^\W\d]|[\"“+]))")
ALTERNATIVE = "•"
"""Stands in a bullet's text where a deeper bullet begins."""


# It is never changed, and like a span it is not frozen.
@dataclass(slots=True, unsafe_hash=True)
class Text:
    """What was typed, perhaps over several lines. `raw` is the text of `spans`, joined by single spaces."""

    raw: str
    spans: tuple[Span, ...]

    @property
    def span(self) -> Span:
        return self.spans[0]

    @property
    def typed(self) -> str:
        return " ".join(self.raw.split())

    @property
    def plain(self) -> str:
        return self.typed.translate(PLAIN_PUNCTUATION)

    def at(self, start: int, end: int) -> Span:
        """The place of `raw[start:end]`, or of as much as is on its first line."""
        for span in self.spans:
            if start <= span.length:
                return span.part(start, max(1, min(end, span.length) - start))
            start, end = start - span.length - 1, end - span.length - 1
        return self.spans[-1]

    def cut(self, start: int, end: int) -> Text:
        """Part of a text of one line, without the spaces around it."""
        part = self.raw[start:end]
        start += len(part) - len(part.lstrip())
        return Text(part.strip(), (self.span.part(start, len(part.strip())),))


@dataclass(frozen=True, slots=True)
class Bullet:
    text: Text


@dataclass(frozen=True, slots=True)
class Flavor:
    text: Text

    @property
    def words(self) -> str:
        quoted = len(self.text.plain) > 1 and self.text.plain[0] == self.text.plain[-1] == '"'
        return self.text.typed[1:-1] if quoted else self.text.typed


@dataclass(frozen=True, slots=True)
class Row:
    """Any other line, with the lines indented under it."""

    text: Text
    items: tuple[Item, ...] = ()


Item = Row | Bullet | Flavor


@dataclass(frozen=True, slots=True)
class Block:
    """A card or an army. A broken one has a name alone, and its fault has been reported."""

    sort: str  # card or army
    name: Text
    items: tuple[Item, ...]
    last_line: int
    broken: bool = False

    @property
    def source(self) -> str:
        """Its lines, as they would stand in a file of their own."""
        span = self.name.span
        lines = (line.expandtabs() for line in span.file.lines[span.line - 1 : self.last_line])
        return textwrap.dedent("\n".join(line for line in lines if not line.lstrip().startswith("#"))) + "\n"


@dataclass(frozen=True, slots=True)
class Declaration:
    """A `tags` or `stat` line, with those that continue it."""

    lines: tuple[Text, ...]
    additions: tuple[Addition, ...]


@dataclass(frozen=True, slots=True)
class CardsFile:
    game: Text | None
    blocks: tuple[Block, ...]
    declarations: tuple[Declaration, ...]
