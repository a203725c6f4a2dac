"""The tags and stats that card files and sheets add to a game. They are checked with its rules."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from cardwright.contract.names import spoken

from ..diagnostics import Span

MOST_ADDED_STAT = 9999
COPIES, ART = "copies", "art"
"""The words of the lines that say how a card is printed, which every game has."""


class AdditionSort(StrEnum):
    TAGS = "tags"
    STAT = "stat"


@dataclass(frozen=True)
class AddedName:
    text: str  # as the rules would write it, with underscores for spaces
    span: Span

    @property
    def spoken(self) -> str:
        return spoken(self.text)


@dataclass(frozen=True)
class Addition:
    """A stat, or a group with its tags."""

    sort: AdditionSort
    name: AddedName
    tags: tuple[AddedName, ...] = ()
    from_cells: bool = False  # its tags are whatever a column holds, and not a list made on purpose
    doubtful_heading: str = ""  # of a column that may mean something else, and so must cause no error

    @property
    def line(self) -> str:
        """As a .cards file declares it."""
        listed = f": {', '.join(tag.spoken for tag in self.tags)}" if self.tags else ""
        return f"{self.sort} {self.name.spoken}{listed}"

    @property
    def key(self) -> str:
        """The rules need no new check while this stays the same."""
        spans = (name.span for name in (self.name, *self.tags))
        places = [(span.file.name, span.line, span.column, span.length) for span in spans]
        return ascii((self.line, self.from_cells, self.doubtful_heading, self.name.span.source, places))
