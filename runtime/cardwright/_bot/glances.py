"""How a seat reads what a battle is in the middle of. It hides what `cardwright._progress` hides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..contract.activities import NO_KEEPER, Activity, Held, Keepers
from ..contract.catalog import Shape
from ..contract.layout import Layout, action_range
from ..contract.terms import Glance, Sort
from .descriptions import salt
from .senses import Senses

UNUSED = -1
_OF_A_MEMBER = {Sort.NAME: Glance.NAME, Sort.NUMBER: Glance.NUMBER, Sort.SEAT: Glance.SEAT}


class Step(NamedTuple):
    what: Glance
    value: int = UNUSED  # its position among the activity's values
    other: int = UNUSED  # that of a seat which alone may know the value, or of a line's holder
    domain: int = 0  # for a choice, where its run of `Glances.verbs` starts
    salt: int = 0


class Verb(NamedTuple):
    """A range of actions that a choice may offer. One of no size ends the choice's run."""

    base: int
    size: int
    domain: int


class Glances:
    def __init__(self, layout: Layout, senses: Senses) -> None:
        self._layout, self._senses = layout, senses
        self.verbs: list[Verb] = []
        self.steps = [list(self._steps(activity)) for activity in layout["activities"]]
        """For each activity. They run outermost first."""

    def _steps(self, activity: Activity) -> Iterator[Step]:
        yield from self._gates(activity)
        if not activity["routine"]:
            return
        if "node" in activity:
            yield Step(Glance.LINE, activity["node"])
        for held in activity.get("values", ()):
            yield from self._value(held, "verbs" in activity)
        for taken in activity.get("taken", ()):
            actions = action_range(self._layout, taken["base"])
            if (keeper := _sole_keeper(taken.get("keepers", []))) is not None:
                yield Step(Glance.TAKEN, other=keeper, salt=salt(actions["text"]))
                if "member" in taken and self._senses.sort_of(of := actions["of"] or "") is Sort.PIECE:
                    yield Step(Glance.PIECE, taken["member"], keeper, self._senses.numbers[of])
        if subject := activity.get("subject"):
            yield from self._value(subject, False)
        if "verbs" in activity:
            ranges = [action_range(self._layout, base) for base in activity["verbs"]]
            name = salt(activity["routine"], *(found["text"] for found in ranges))
            yield Step(Glance.CHOICE, domain=len(self.verbs), salt=name)
            numbers = self._senses.numbers
            self.verbs += [Verb(r["base"], r["size"], numbers.get(r["of"] or "", 0)) for r in ranges]
            self.verbs.append(Verb(0, 0, 0))

    def _gates(self, activity: Activity) -> Iterator[Step]:
        if "is_announced" in activity:
            yield Step(Glance.OPEN)
        for at in activity.get("keepers", ()):
            yield Step(Glance.CLOSE) if at == NO_KEEPER else Step(Glance.NEED_SEAT, at)
        if "node" in activity:
            yield Step(Glance.NEED_LINE, activity["node"], activity.get("holder", UNUSED))
        for held in activity.get("values", ()):
            of = held["type"]["of"]
            if held["type"]["shape"] == Shape.MEMBER and of in self._layout["secret_kinds"]:
                yield Step(Glance.NEED_PIECE, held["at"], domain=self._senses.numbers[of])

    def _value(self, held: Held, is_at_choice: bool) -> Iterator[Step]:
        """Of the outer routines, only the pieces are noticed."""
        shape, of = held["type"]["shape"], held["type"]["of"]
        sort, keeper = self._senses.sort_of(of), _sole_keeper(held.get("keepers", []))
        if shape == Shape.MEMBER and sort is Sort.PIECE:
            what: Glance | None = Glance.PIECE
        elif not is_at_choice:
            what = None
        elif shape in (Shape.NUMBER, Shape.FLAG):
            what = Glance.NUMBER
        elif shape == Shape.MEMBER:
            what = _OF_A_MEMBER.get(sort)
        elif sort in (Sort.NAME, Sort.NUMBER):
            what = Glance.POOL if shape == Shape.POOL else Glance.SET
        else:
            what = None
        if what is not None and keeper is not None:
            yield Step(what, held["at"], keeper, self._senses.numbers.get(of, 0), salt(held["name"]))


def _sole_keeper(keepers: Keepers) -> int | None:
    """None if the value is left out."""
    if not keepers:
        return UNUSED
    return keepers[0] if len(keepers) == 1 and keepers[0] != NO_KEEPER else None
