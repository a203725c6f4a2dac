"""Makes new legal armies from strong ones, by changes that the cards' merits favour."""

from __future__ import annotations

import random
from collections.abc import Sequence

from ..armies import Army, ArmyBuilder, Pick
from ..armies.pool import Shelf
from .bounds import Bounds
from .merits import Merits

_CHANGES = (1, 1, 1, 2, 2, 3, 5)
_TRIES_FOR_A_CHANGE = 10
_CARDS_COMPARED = (1, 2, 4, 8, 16)
_PLACES_COMPARED = (1, 2, 4)
_SHARE_OF_THE_SAME_FAMILY = 0.6
_WAYS = {"swap": 10, "borrow": 4, "add": 4, "remove": 2, "move": 3}


class Breeder:
    def __init__(self, builder: ArmyBuilder, bounds: Bounds, merits: Merits, dice: random.Random) -> None:
        self._builder, self._bounds, self._merits, self._dice = builder, bounds, merits, dice
        self._facts = builder.pool.facts

    def child(self, parent: Army, mate: Army) -> Army:
        army, shelf = parent, self._builder.shelves_for(parent)[0]
        for _ in range(self._dice.choice(_CHANGES)):
            army = self._legally_changed(army, mate, shelf)
        return army

    def _legally_changed(self, army: Army, mate: Army, shelf: Shelf) -> Army:
        for _ in range(_TRIES_FOR_A_CHANGE):
            changed = army
            for _ in range(2):  # A second change may pay for the first.
                changed = self._changed(changed, mate, shelf)
                if changed != army and self._bounds.allows(changed, army):
                    return changed
        return army

    def _changed(self, army: Army, mate: Army, shelf: Shelf) -> Army:
        dice = self._dice
        way = dice.choices(list(_WAYS), list(_WAYS.values()))[0]
        if way == "add" or not army.picks:
            return self._placed(army, self._promising(shelf.picks))
        if way == "move":
            place = dice.randrange(len(army))
            return self._placed(army.removed(place), army.picks[place])
        places = dice.choices(range(len(army)), k=dice.choice(_PLACES_COMPARED))
        place = min(places, key=lambda place: self._hope(army.picks[place]))
        if way == "remove":
            return army.removed(place)
        old = self._facts(army.picks[place])
        if way == "borrow":
            choices = [pick for pick in (*army.picks, *mate.picks) if self._facts(pick).kind == old.kind]
        elif dice.random() < _SHARE_OF_THE_SAME_FAMILY:
            choices = shelf.of_family.get(old.family, [])
        else:
            choices = shelf.of_kind.get(old.kind, [])
        if not choices:
            return army
        new = self._promising(choices)
        if army.picks[place].section in self._builder.sections_for(new, dice):
            return army.replaced(place, new)
        return self._placed(army.removed(place), new)

    def _placed(self, army: Army, pick: Pick) -> Army:
        section = self._builder.sections_for(pick, self._dice)[0]
        order = self._builder.sections.index
        first = sum(order(held.section) < order(section) for held in army.picks)
        others = sum(held.section == section for held in army.picks)
        return army.inserted(first + self._dice.randint(0, others), pick.within(section))

    def _promising(self, picks: Sequence[Pick]) -> Pick:
        return max(self._dice.choices(picks, k=self._dice.choice(_CARDS_COMPARED)), key=self._hope)

    def _hope(self, pick: Pick) -> float:
        """A card that has seldom played gets its chance."""
        return self._dice.gauss(self._merits.of(pick), self._merits.doubt(pick))
