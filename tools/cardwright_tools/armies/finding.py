"""Finds a legal army from an illegal one, or from nothing.

Each refusal in a muster is a hurdle. The search keeps one army at each hurdle that it has met, and changes
those at random, so it never loses the ground that it has gained.
"""

from __future__ import annotations

import random
from collections.abc import Sequence

from cardwright.toolkit import check_wanted

from .army import Army, Pick
from .judge import TOO_LARGE, Judge
from .pool import Pool, Shelf

_SHARE_AT_THE_LATEST_HURDLE = 0.5
_SHARE_FROM_THE_START = 0.2
_SIZES_OF_A_CHANGE = (1, 1, 1, 1, 1, 1, 2, 2, 3, 6)


class Search:
    def __init__(self, judge: Judge, pool: Pool, shelf: Shelf, sections: Sequence[str]) -> None:
        self._judge, self._pool, self._shelf, self._sections = judge, pool, shelf, sections
        self._families = list(shelf.of_family.values())
        self.refused: list[Army] = []
        """After a search that fails, an army at each hurdle, with those that were met last at the end."""

    def legal_from(
        self, start: Army, dice: random.Random, steps: int, kept: Pick | None = None
    ) -> Army | None:
        at_hurdle: dict[int, Army] = {}
        first_at_hurdle: dict[int, Army] = {}
        army = start
        for _ in range(steps):
            check_wanted()
            if army.picks and (kept is None or any(pick[:2] == kept[:2] for pick in army.picks)):
                hurdle = self._judge.objection(army)
                if hurdle is None:
                    return army
                if hurdle != TOO_LARGE or not at_hurdle:
                    at_hurdle[hurdle] = army
                    first_at_hurdle.setdefault(hurdle, army)
            army = self._changed(self._next_start(start, list(at_hurdle.values()), dice), dice)
        self.refused = list(first_at_hurdle.values())
        return None

    def _next_start(self, start: Army, armies: list[Army], dice: random.Random) -> Army:
        if not armies or dice.random() < _SHARE_FROM_THE_START:
            return start
        return armies[-1] if dice.random() < _SHARE_AT_THE_LATEST_HURDLE else dice.choice(armies)

    def _changed(self, army: Army, dice: random.Random) -> Army:
        way, family = (
            dice.choice(("add", "add", "remove", "remove", "swap", "move")),
            dice.choice(self._families),
        )
        for _ in range(dice.choice(_SIZES_OF_A_CHANGE)):
            if way == "add" or not army.picks:
                army = self._placed(army, dice.choice(family), dice)
                continue
            place = dice.randrange(len(army))
            old = army.picks[place]
            if way == "remove":
                army = army.removed(place)
            elif way == "swap":
                army = army.replaced(
                    place, dice.choice(self._shelf.of_kind.get(self._pool.facts(old).kind, [old]))
                )
            else:
                army = self._placed(army.removed(place), old, dice)
        return army

    def _placed(self, army: Army, pick: Pick, dice: random.Random) -> Army:
        place = dice.randint(0, len(army))
        section = army.picks[max(place - 1, 0)].section if army.picks else self._sections[0]
        return army.inserted(place, pick.within(dice.choice((section, section, dice.choice(self._sections)))))


def trimmed(judge: Judge, army: Army, spared: Sequence[Pick] = ()) -> Army:
    """Without the cards that it does not need in order to be legal, but for those spared."""
    names = {pick.card for pick in spared}
    while True:
        size = len(army)
        for place in reversed(range(size)):
            if army.picks[place].card not in names and judge.accepts(army.removed(place)):
                army = army.removed(place)
        if len(army) == size:
            return army
