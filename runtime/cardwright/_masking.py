"""Works out which known pieces a player's events must not name.

A player may know every card of a deck and still not see which of them is drawn. The state only forgets
them when the card moves, and by then the draw has been logged.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .contract.engine import LogRecord
from .contract.layout import SiteKind, Variables, action_range, members
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match

Masks = dict[str, int]
"""A set of pieces for each secret kind."""


class _Selection(NamedTuple):
    """Chance or another player has singled out a piece in a zone that the viewer cannot see."""

    kind: str
    piece: int
    zone: int
    candidates: int


class Masking:
    """Follows a log for one viewer. Give it the records that they are told, and each reveal."""

    def __init__(self, match: Match, viewer: int) -> None:
        self._match, self._viewer = match, viewer
        self._kinds = match.layout["secret_kinds"]
        self._selections: list[_Selection] = []
        self.shown: Masks = dict.fromkeys(self._kinds, 0)
        """What the viewer was shown or chose, since the last selection."""

    def follow(self, record: LogRecord) -> None:
        site = self._match.layout["sites"][record.site]
        if site["kind"] == SiteKind.REVEAL:
            kind, (pieces, players) = site["values"][0][1]["of"], record.values
            if players >> self._viewer & 1:
                self.shown = {**self.shown, kind: self.shown[kind] | pieces}
                self._selections = [
                    s for s in self._selections if s.kind != kind or not pieces >> s.piece & 1
                ]
        elif site["kind"] == SiteKind.PICK:
            self._select(site["values"][0][1]["of"], record.values[0], False, record.variables)
        elif site["kind"] == SiteKind.CHOICE:
            seat, action = record.values
            found = action_range(self._match.layout, action)
            self._select(found["of"] or "", action - found["base"], seat == self._viewer, record.variables)

    def _select(self, kind: str, piece: int, by_viewer: bool, variables: Variables) -> None:
        if kind not in self._kinds:
            return
        self.shown = {**self.shown, kind: by_viewer << piece}
        zone = variables[KindVariable.ZONE.of(kind)][piece]
        if not by_viewer and not self._sees(kind, zone):
            # A copy of this shares the old list.
            candidates = variables[KindVariable.ZONES.of(kind)][zone]
            self._selections = [*self._selections, _Selection(kind, piece, zone, candidates)]

    def in_doubt(self, variables: Variables) -> Masks:
        """The pieces that may be the one selected. That lasts until one of them leaves its zone."""
        self._selections = [
            s
            for s in self._selections
            if not s.candidates & ~variables[KindVariable.ZONES.of(s.kind)][s.zone]
        ]
        doubted = dict.fromkeys(self._kinds, 0)
        for selection in self._selections:
            doubted[selection.kind] |= selection.candidates & ~self.shown[selection.kind]
        return doubted

    def vanishing(self, before: Variables, after: Variables) -> Masks:
        """The known pieces that move, or may have moved, out of a zone that the viewer cannot see."""
        vanished = dict.fromkeys(self._kinds, 0)
        for kind in self._kinds:
            forgotten = (
                before[KindVariable.KNOWN.of(kind)][self._viewer]
                & ~after[KindVariable.KNOWN.of(kind)][self._viewer]
            )
            for piece in members(forgotten):
                zone = before[KindVariable.ZONE.of(kind)][piece]
                if (
                    not self._sees(kind, zone)
                    and before[KindVariable.ZONES.of(kind)][zone] & ~after[KindVariable.ZONES.of(kind)][zone]
                ):
                    vanished[kind] |= 1 << piece
        return vanished

    def without(self, record: LogRecord, pieces: Masks) -> LogRecord:
        """The record, as if the viewer did not know these pieces."""
        known = {
            KindVariable.KNOWN.of(kind): list(record.variables[KindVariable.KNOWN.of(kind)])
            for kind in self._kinds
        }
        if not any(known[KindVariable.KNOWN.of(kind)][self._viewer] & mask for kind, mask in pieces.items()):
            return record
        for kind, mask in pieces.items():
            known[KindVariable.KNOWN.of(kind)][self._viewer] &= ~mask
        return record._replace(variables={**record.variables, **known})

    def _sees(self, kind: str, zone: int) -> bool:
        return bool(self._match.zone_viewers(kind, zone) >> self._viewer & 1)
