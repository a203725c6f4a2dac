"""Each face of each card, drawn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardwright import Diagnostic
from cardwright_compiler import CheckedCard, Face

from ..printing import Drawing, Printer
from ..printing.content import paragraphs_of, stats_of


@dataclass(frozen=True)
class Printed:
    card: CheckedCard
    face: Face
    drawing: Drawing

    @property
    def stats(self) -> list[tuple[str, str]]:
        return stats_of(self.face)

    @property
    def paragraphs(self) -> list[str]:
        return [paragraph.text for paragraph in paragraphs_of(self.face)]

    @property
    def text(self) -> str:
        rows = [", ".join((self.card.type, *self.face.tags)), ", ".join(map(" ".join, self.stats))]
        return "\n".join(filter(None, (*rows, *self.paragraphs)))


def drawn(printer: Printer, cards: Iterable[CheckedCard]) -> list[Printed]:
    return [Printed(card, face, printer.draw(card, face)) for card in cards for face in card.faces]


def with_copies(faces: Iterable[Printed]) -> list[Printed]:
    return [face for face in faces for _ in range(face.card.copies)]


def problems_of(faces: Sequence[Printed]) -> list[tuple[Printed, Diagnostic]]:
    """Each once, though several faces may share it."""
    return list({found.message: (face, found) for face in faces for found in face.drawing.problems}.values())
