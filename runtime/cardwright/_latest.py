"""Keeps the last working-out of a part of a view. Little changes from one view to the next."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .contract.layout import Unpacked, Variables
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match

_Part = TypeVar("_Part")
_NAMING_TOKENS = (KindVariable.PRESENT, KindVariable.PRINTED_AS, KindVariable.COPY)


class Latest(Generic[_Part]):
    """One part for each viewer, good while the variables that it was worked out from stay the same."""

    def __init__(self, match: Match, names: Iterable[str]) -> None:
        stored = match.layout["state"]["variables"]
        naming = (role.of(kind) for kind in match.token_kinds for role in _NAMING_TOKENS)
        self._names = [name for name in dict.fromkeys((*names, *naming)) if name in stored]
        spans = [
            slice(
                found["offset"],
                found["offset"] + found["length"] * found["words"] * struct.calcsize(found["format"]),
            )
            for found in map(stored.__getitem__, self._names)
        ]
        self._bytes_of = itemgetter(slice(0), slice(0), *spans)  # With fewer than two, it gives no tuple.
        self._kept: dict[int | None, tuple[object, object, _Part]] = {}

    def get(
        self, variables: Variables, viewer: int | None, work_out: Callable[[], _Part], also: object = None
    ) -> _Part:
        """`also` is anything else that the part depends on. The caller must not change the part."""
        cells: Any
        if isinstance(variables, Unpacked):
            cells = b"".join(self._bytes_of(variables.data))
        else:
            cells = [variables[name][:] for name in self._names]
        kept = self._kept.get(viewer)
        if kept is None or kept[0] != cells or kept[1] != also:
            kept = self._kept[viewer] = cells, also, work_out()
        return kept[2]
