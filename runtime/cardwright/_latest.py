"""Keeps the last working-out of a part of a view. Little changes from one view to the next."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from operator import itemgetter, ne
from typing import TYPE_CHECKING, Generic, TypeVar

from .contract.layout import Unpacked, Variables
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match

_Part = TypeVar("_Part")
_NAMING_TOKENS = (KindVariable.PRESENT, KindVariable.PRINTED_AS, KindVariable.COPY, KindVariable.GENERATION)


def _stored(match: Match, names: Iterable[str]) -> list[str]:
    """Those that the state has, and what gives tokens their names."""
    naming = (role.of(kind) for kind in match.token_kinds for role in _NAMING_TOKENS)
    return [name for name in dict.fromkeys((*names, *naming)) if name in match.layout["state"]["variables"]]


class _Reader:
    """Copies out the cells of some variables, in a form that can be compared."""

    def __init__(self, match: Match, names: list[str]) -> None:
        self._names = names
        spans = [
            slice(
                found["offset"],
                found["offset"] + found["length"] * found["words"] * struct.calcsize(found["format"]),
            )
            for found in map(match.layout["state"]["variables"].__getitem__, names)
        ]
        self._bytes_of = itemgetter(*spans, slice(0), slice(0))  # With fewer than two, it gives no tuple.

    def cells(self, variables: Variables) -> Sequence[object]:
        if type(variables) is Unpacked:
            found: Sequence[object] = self._bytes_of(bytes(variables.data))
            return found
        return [variables[name][:] for name in self._names]


class Latest(Generic[_Part]):
    """One part for each viewer, good while the variables that it was worked out from stay the same."""

    def __init__(self, match: Match, names: Iterable[str]) -> None:
        self._cells = _Reader(match, _stored(match, names)).cells
        self._kept: dict[int | None, tuple[object, object, _Part]] = {}

    def get(
        self, variables: Variables, viewer: int | None, work_out: Callable[[], _Part], also: object = None
    ) -> _Part:
        """`also` is anything else that the part depends on. The caller must not change the part."""
        cells, kept = self._cells(variables), self._kept.get(viewer)
        if kept is None or kept[0] != cells or kept[1] != also:
            kept = self._kept[viewer] = cells, also, work_out()
        return kept[2]


class LatestOfEach(Generic[_Part]):
    """A list of parts, each with variables of its own. Only those whose variables changed are worked out."""

    def __init__(self, match: Match, names: Iterable[Iterable[str]]) -> None:
        readers: dict[str, list[int]] = {}
        self._count = 0
        for own in names:
            for name in _stored(match, own):
                readers.setdefault(name, []).append(self._count)
            self._count += 1
        self._cells, self._readers = _Reader(match, list(readers)).cells, list(readers.values())
        self._kept: dict[int | None, tuple[Sequence[object], list[_Part]]] = {}

    def get(self, variables: Variables, viewer: int | None, work_out: Callable[[int], _Part]) -> list[_Part]:
        cells, kept = self._cells(variables), self._kept.get(viewer)
        if kept is None or type(kept[0]) is not type(cells):
            parts = [work_out(position) for position in range(self._count)]
        else:
            parts = kept[1][:]
            for position in set().union(*compress(self._readers, map(ne, cells, kept[0]))):
                parts[position] = work_out(position)
        self._kept[viewer] = cells, parts
        return parts
