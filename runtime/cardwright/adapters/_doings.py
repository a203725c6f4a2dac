"""How the action in progress enters an observation. It hides what `cardwright._progress` hides from a view.

Each activity has a short list of steps. They run outermost first, and those that write do so only while the
player may know where the battle stands. An inner value replaces an outer one of the same name.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._options import verb_of
from ..contract.activities import HOLDER_STRIDE, NO_KEEPER, Activity, Held, Keepers, UnderWay
from ..contract.catalog import DomainSort, Shape
from ..contract.codes import Doing
from ..contract.layout import action_range
from ..contract.match import Match
from ._entries import LARGEST, Entries

_UNUSED = -1
_NAMED_ONE_BY_ONE = (DomainSort.ENUM, DomainSort.PLAYER, DomainSort.TAG)


class Step(NamedTuple):
    what: Doing
    value: int = _UNUSED  # its position among the activity's values
    other: int = _UNUSED  # that of a seat which alone may know the value, or of a line's holder
    position: int = 0
    size: int = 0
    first: int = 0  # the piece that member 0 is, if its kind is secret


class Doings:
    def __init__(self, match: Match, entries: Entries) -> None:
        self._match, self._entries = match, entries
        self.steps = [list(self._steps(activity)) for activity in match.layout["activities"]]
        self.lines = match.secrets.lines

    def _steps(self, activity: Activity) -> Iterator[Step]:
        entries, secrets = self._entries, self._match.secrets
        if "is_announced" in activity:
            yield Step(Doing.OPEN)
        for at in activity.get("keepers", ()):
            yield Step(Doing.CLOSE) if at == NO_KEEPER else Step(Doing.NEED_SEAT, at)
        if "node" in activity:
            yield Step(Doing.NEED_LINE, activity["node"], activity.get("holder", _UNUSED))
        for held in activity.get("values", ()):
            if held["type"]["shape"] == Shape.MEMBER and (first := secrets.piece(held["type"]["of"], 0)):
                yield Step(Doing.NEED_PIECE, held["at"], first=first)
        if activity["routine"] and "node" not in activity and "prompts" not in activity:
            yield Step(
                Doing.MARK, position=entries.shared(f"in {activity['routine']} at {activity['step']}", [""])
            )
        for taken in activity.get("taken", ()):
            actions = action_range(self._match.layout, taken["base"])
            yield Step(Doing.MARK, position=entries.shared(f"chose {verb_of(actions)}", [""]))
            if "member" in taken and actions["of"]:
                yield from self._member("chose", actions["of"], taken["member"], [])
        for held in activity.get("values", ()):
            yield from self._value(held)
        if subject := activity.get("subject"):
            yield from self._member(
                "subject", subject["type"]["of"], subject["at"], subject.get("keepers", [])
            )

    def _sort(self, domain: str) -> DomainSort:
        if about := self._match.catalog["domains"].get(domain):
            return about["sort"]
        return DomainSort.NUMBER if domain == "number" else DomainSort.INTERNAL

    def _value(self, held: Held) -> Iterator[Step]:
        shape, domain, keepers = held["type"]["shape"], held["type"]["of"], held.get("keepers", [])
        if shape == Shape.MEMBER:
            is_small = self._sort(domain) in _NAMED_ONE_BY_ONE
            yield from self._member(
                f"busy with {held['name']}" if is_small else "busy with", domain, held["at"], keepers
            )
        elif shape in (Shape.NUMBER, Shape.FLAG) and (seat := _sole_keeper(keepers)) is not None:
            position = self._entries.shared(f"busy with {held['name']}", [""], -LARGEST, LARGEST)
            yield Step(Doing.NUMBER, held["at"], seat, position, LARGEST)

    def _member(self, subject: str, domain: str, at: int, keepers: Keepers) -> Iterator[Step]:
        match, seat = self._match, _sole_keeper(keepers)
        if seat is not None and self._sort(domain) not in (DomainSort.INTERNAL, DomainSort.CARDS):
            names = match.names(domain)
            position = self._entries.shared(f"{subject} ({domain})", names)
            yield Step(Doing.MEMBER, at, seat, position, len(names), match.secrets.piece(domain, 0))

    def write(self, under_way: UnderWay, player: int, known: int, seen: list[int]) -> None:
        """What the core module's encoder does."""
        is_open = True
        for number, values in under_way:
            for what, at, other_at, position, size, first in self.steps[number]:
                value, other = (_UNUSED if place == _UNUSED else values[place] for place in (at, other_at))
                if what == Doing.OPEN:
                    is_open = True
                elif what == Doing.CLOSE or (what == Doing.NEED_SEAT and value != player):
                    is_open = False
                elif what == Doing.NEED_PIECE:
                    is_open &= value < 0 or bool(known >> first + value & 1)
                elif what == Doing.NEED_LINE:
                    source, first = self.lines[value]
                    holder = first + other % HOLDER_STRIDE if first and other >= 0 else 0
                    is_open &= bool(known >> source & known >> holder & 1)
                elif not is_open or (other_at != _UNUSED and other != player):
                    continue
                elif what == Doing.MARK:
                    seen[position] = 1
                elif what == Doing.NUMBER:
                    seen[position] = min(max(value, -size), size)
                elif what == Doing.MEMBER and 0 <= value < size and (not first or known >> first + value & 1):
                    seen[position + value] = 1


def _sole_keeper(keepers: Keepers) -> int | None:
    """None if the value is left out."""
    if not keepers:
        return _UNUSED
    return keepers[0] if len(keepers) == 1 and keepers[0] != NO_KEEPER else None
