"""The pieces and lines of one match, each with the number of its description."""

from __future__ import annotations

from typing import NamedTuple

from ..contract.errors import Error
from ..contract.layout import members
from ..contract.match import Match
from ..contract.terms import Facet
from ..contract.variables import KindVariable
from .descriptions import Describer, Description, common_descriptions

_MOST_DESCRIPTIONS = 1 << 16


class Figure(NamedTuple):
    """A piece, or for a kind that comes and goes, a row. The state may have another face and owner."""

    description: int  # the first of its first face
    faces: int
    face: int
    owner: int
    parent_domain: int  # of the piece that it is a part of, or 0
    parent: int


class Script(NamedTuple):
    """The line that a node is part of. Domain 0 stands for a piece that everyone knows."""

    description: int
    source_domain: int
    source: int
    holder_domain: int


class Cast:
    def __init__(self, match: Match, numbers: dict[str, int], describer: Describer) -> None:
        self.descriptions = list(common_descriptions())
        self._firsts: dict[tuple[Description, ...], int] = {}
        parents = _parents(match, numbers)
        self.figures: list[list[Figure]] = [[] for _ in numbers]
        """For each domain."""
        for kind, pieces in match.pieces.items():
            faces = match.start.get(KindVariable.FACE.of(kind), {})
            for piece in pieces:
                facets = describer.faces(piece.card)
                printed = self._number(*facets), len(facets) // len(Facet), faces[piece.number], piece.owner
                self.figures[numbers[kind]].append(
                    Figure(*printed, *parents.get((kind, piece.number), (0, 0)))
                )
        self.scripts = [Script(0, 0, 0, 0)]
        for origin in filter(None, match.abilities.origins):
            kind, line = origin.piece.card["kind"], self._number(describer.line(origin.line))
            source = 0 if kind in match.token_kinds else numbers[kind]
            self.scripts.append(Script(line, source, origin.piece.number, numbers.get(origin.holder, 0)))
        self.offers = [(node, -1 if holder is None else holder) for node, holder in match.abilities.offers]
        if len(self.descriptions) > _MOST_DESCRIPTIONS:
            raise Error("This battle has too many different cards for the policy trained.")

    def _number(self, *run: Description) -> int:
        if run not in self._firsts:
            self._firsts[run] = len(self.descriptions)
            self.descriptions += run
        return self._firsts[run]


def _parents(match: Match, numbers: dict[str, int]) -> dict[tuple[str, int], tuple[int, int]]:
    found = {}
    for kind, pieces in match.pieces.items():
        faces = match.catalog["kinds"][kind]["faces"]
        for piece in pieces if kind not in match.token_kinds else ():
            for variable, of in {
                part["variable"]: part["card"]["kind"] for part in piece.card["parts"]
            }.items():
                for cell in range(piece.number * faces, (piece.number + 1) * faces):
                    for part in members(match.tables[variable].get(cell, 0)):
                        found[of, part] = numbers[kind], piece.number
    return found
