"""Limits on a search that a game's rules leave unsaid, and that its listed armies show."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence

from ..armies import Army, ArmyBuilder, Pick
from ..armies.changes import insertions
from ..armies.moulds import Mould

_REFUSALS_OF_A_FULL_ARMY = 12


class Bounds:
    def __init__(self, builder: ArmyBuilder, kept: Sequence[Pick] = ()) -> None:
        """Every army is to have the `kept` cards."""
        self._builder, self.kept = builder, kept
        moulds = list(dict.fromkeys([*builder.all_moulds, *builder.moulds]))
        kinds = sorted({kind for mould in moulds for kind in mould.kinds})
        self.most: dict[str, int] = {}
        """For each kind of card of which the rules allow any number, the most that a model has."""
        for kind in [] if builder.judge.wishes.most_cards else kinds:
            largest = max(moulds, key=lambda mould: self._counts(mould.army)[kind])
            if self._is_unlimited(largest, kind):
                self.most[kind] = max(self._counts(largest.army)[kind], self._counts(kept)[kind])
        self.rosters = {kind for kind in kinds if len(kinds) > 1 and self._is_a_roster(kind)}
        """The kinds of which an army has all that its faction has, as a warband has its fighters."""

    def allows(self, army: Army, parent: Army | None = None) -> bool:
        counts = self._counts(army)
        if any(counts[kind] > most for kind, most in self.most.items()):
            return False
        if parent and any(counts[kind] < self._counts(parent)[kind] for kind in self.rosters):
            return False
        held = {pick[:2] for pick in army.picks}
        return all(pick[:2] in held for pick in self.kept) and self._builder.judge.accepts(army)

    def _counts(self, cards: Army | Sequence[Pick]) -> Counter[str]:
        picks = cards.picks if isinstance(cards, Army) else cards
        return Counter(self._builder.pool.facts(pick).kind for pick in picks)

    def _is_unlimited(self, mould: Mould, kind: str) -> bool:
        """Adds cards until either the rules or the room of a battle stop it."""
        army, judge, dice = mould.army, self._builder.judge, random.Random(0)
        picks, refusals = mould.everything.of_kind.get(kind, []), 0
        while picks and refusals < _REFUSALS_OF_A_FULL_ARMY:
            tried = list(insertions(self._builder, army, dice.choice(picks), dice))
            if grown := next(filter(judge.accepts, tried), None):
                army, refusals = grown, 0
            elif judge.lacks_only_room(tried[0], mould.army):
                return True
            else:
                refusals += 1
        return False

    def _is_a_roster(self, kind: str) -> bool:
        listed = [mould for mould in self._builder.all_moulds if mould.army in self._builder.models]
        whole = {
            frozenset(picks)
            for mould in listed
            if (picks := {pick.card for pick in mould.everything.of_kind.get(kind, [])})
            if picks <= {pick.card for pick in mould.army.picks}
        }
        return len(whole) > max(1, len(listed) / 2)
