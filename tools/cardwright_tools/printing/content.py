"""What one face of a card says, in the order in which it is printed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from cardwright.contract.names import spoken
from cardwright_compiler import ALTERNATIVE, CardLine, Face

_LONGEST_BOLD_LINE = 50


class Voice(Enum):
    PLAIN = auto()
    KEYWORD = auto()
    REMINDER = auto()
    HEADING = auto()
    LABEL = auto()
    FLAVOR = auto()


@dataclass(frozen=True)
class Paragraph:
    runs: tuple[tuple[str, Voice], ...]
    is_alternative: bool = False
    is_ruled_off: bool = False  # from what stands above it
    is_close: bool = False  # to what stands above it

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs).replace("\xa0", " ")


def stats_of(face: Face) -> list[tuple[str, str]]:
    return [(spoken(name), str(stat.shown)) for name, stat in face.stats.items()]


def paragraphs_of(face: Face) -> Iterator[Paragraph]:
    for line in face.lines:
        yield from _line(line)
    alike = Counter((part.type, part.name, tuple(_part(part.common))) for part in face.parts)
    for (sort, name, paragraphs), count in alike.items():
        heading = ((name if count == 1 else f"{count} × {name}", Voice.HEADING), (f" {sort}", Voice.LABEL))
        is_named_for_its_sort = name.casefold().endswith(sort.casefold())
        yield Paragraph(heading[:1] if is_named_for_its_sort else heading, is_ruled_off=True)
        yield from paragraphs
    if face.flavor:
        yield Paragraph(((face.flavor, Voice.FLAVOR),), is_ruled_off=True)


def _line(line: CardLine) -> Iterator[Paragraph]:
    first, *alternatives = (text.strip() for text in line.text.typed.split(ALTERNATIVE))
    is_keyword = (line.keyword and not line.lent) or line.reminder
    runs = [(first, Voice.KEYWORD if is_keyword and len(first) < _LONGEST_BOLD_LINE else Voice.PLAIN)]
    if line.reminder:
        runs.append((f" ({line.reminder})", Voice.REMINDER))
    yield Paragraph(tuple(runs))
    for text in alternatives:
        yield Paragraph(((text, Voice.PLAIN),), is_alternative=True, is_close=True)


def _part(face: Face) -> Iterator[Paragraph]:
    items: list[list[tuple[str, Voice]]] = [[(tag, Voice.PLAIN)] for tag in face.tags]
    items += [[(f"{name}\xa0", Voice.LABEL), (value, Voice.KEYWORD)] for name, value in stats_of(face)]
    if items:
        runs = [run for item in items for run in (("\xa0· ", Voice.LABEL), *item)]
        yield Paragraph(tuple(runs[1:]), is_close=True)
    yield from paragraphs_of(face)
