"""A mould is a legal army that others are cast from: they have its shape, with other cards in its places."""

from __future__ import annotations

import random
from collections.abc import Sequence

from cardwright.contract.layout import members

from .army import Army, Pick
from .judge import Judge
from .pool import Pool, Shelf

_CASTS = 40
_TRIALS_OF_A_TAG = 30
_DRAWS_OF_A_NEW_CARD = 6
_SHARE_OF_OWN_CARDS = 0.75
_SHARE_WITH_FREE_COPIES = 0.2
_LEAST_SHARE_OF_THE_SIZE = 0.6
# For each cast, the chance that a place goes to any card of its kind, and not to one of its family.
_LOOSENESS = (0, 0.15, 0.3, 1)


class Mould:
    def __init__(self, judge: Judge, pool: Pool, army: Army, banned: int | None = None) -> None:
        """`banned` holds the tags that the army cannot take in, such as other factions'."""
        self._judge, self._pool, self.army = judge, pool, army
        self.kinds = pool.kinds(army)
        self.banned = self._refused_tags() if banned is None else banned
        self.everything = Shelf(
            pool, (pick for pick in pool.picks if not pool.facts(pick).tags & self.banned)
        )
        self.own = Shelf(pool, (pick for pick in self.everything.picks if pool.facts(pick).is_own))
        self.unmixed = army if len(self.own.picks) == len(self.everything.picks) else self._of_own_cards()
        """A legal cast of the author's cards alone, if they can make one."""

    def has_place_for(self, pick: Pick) -> bool:
        facts = self._pool.facts(pick)
        return facts.kind in self.kinds and not facts.tags & self.banned

    def cast(self, dice: random.Random) -> Army:
        is_mixed = self.unmixed is None
        if army := self.try_casts(dice, is_mixed):
            return army
        army = self.unmixed or self.army
        places = dice.sample(range(len(army)), len(army))
        return self._recast_by_halves(army, places, dice, is_mixed)

    def try_casts(self, dice: random.Random, is_mixed: bool) -> Army | None:
        for _ in range(_CASTS):
            army = self.rough_cast(dice, is_mixed)
            if len(army) >= len(self.army) * _LEAST_SHARE_OF_THE_SIZE and self._judge.accepts(army):
                return army
        return None

    def rough_cast(self, dice: random.Random, is_mixed: bool) -> Army:
        """It may not be legal. Copies of a card in the mould mostly become copies of another."""
        looseness, has_free_copies = dice.choice(_LOOSENESS), dice.random() < _SHARE_WITH_FREE_COPIES
        chosen: dict[str, Pick | None] = {}
        taken: set[str] = set()
        picks = []
        for old in self.army.picks:
            if has_free_copies or old.card not in chosen:
                chosen[old.card] = self._stand_in(old, taken, dice, looseness, is_mixed)
            if new := chosen[old.card]:
                picks.append(new.within(old.section))
                if not has_free_copies:
                    taken.add(new.card)
        return self.army.of(picks)

    def _stand_in(
        self, old: Pick, taken: set[str], dice: random.Random, looseness: float, is_mixed: bool
    ) -> Pick | None:
        facts, is_loose = self._pool.facts(old), dice.random() < looseness
        shelves = [self.own]
        if is_mixed:
            shelves = (
                [self.own, self.everything] if dice.random() < _SHARE_OF_OWN_CARDS else [self.everything]
            )
        for shelf in shelves:
            choices = shelf.of_kind.get(facts.kind) if is_loose else shelf.of_family.get(facts.family)
            if choices and (pick := _new_card(choices, taken, dice)):
                return pick
        return None

    def _recast_by_halves(self, army: Army, places: list[int], dice: random.Random, is_mixed: bool) -> Army:
        """For rules that few casts meet. It changes as many of these places as it can, and stays legal."""
        changed, taken = army, {pick.card for pick in army.picks}
        for place in places:
            if new := self._stand_in(army.picks[place], taken, dice, dice.choice(_LOOSENESS), is_mixed):
                changed = changed.replaced(place, new)
                taken.add(new.card)
        if self._judge.accepts(changed):
            return changed
        if len(places) > 1:
            for half in (places[::2], places[1::2]):
                army = self._recast_by_halves(army, half, dice, is_mixed)
        return army

    def _of_own_cards(self) -> Army | None:
        if all(self._pool.facts(pick).is_own for pick in self.army.picks):
            return self.army
        return self.try_casts(random.Random(0), is_mixed=False)

    def _refused_tags(self) -> int:
        pool, army, dice = self._pool, self.army, random.Random(0)
        present = pool.tags(army)
        with_tag: dict[int, list[Pick]] = {}
        for pick in pool.picks:
            if pool.facts(pick).kind in self.kinds:
                for tag in members(pool.facts(pick).tags & ~present):
                    with_tag.setdefault(tag, []).append(pick)
        welcome = present
        for tag, picks in with_tag.items():
            for _ in range(_TRIALS_OF_A_TAG):
                if not welcome >> tag & 1 and self._takes(pick := dice.choice(picks), dice):
                    welcome |= pool.facts(pick).tags
        return sum(1 << tag for tag in with_tag) & ~welcome

    def _takes(self, pick: Pick, dice: random.Random) -> bool:
        kind = self._pool.facts(pick).kind
        place = dice.choice(
            [n for n, old in enumerate(self.army.picks) if self._pool.facts(old).kind == kind]
        )
        army = self.army.replaced(place, pick)
        if dice.random() < 0.5:  # A dear card may need the room of two.
            return self._judge.accepts(army)
        other = dice.randrange(len(army))
        return self._judge.accepts(army if other == place else army.removed(other))


def _new_card(choices: Sequence[Pick], taken: set[str], dice: random.Random) -> Pick | None:
    for _ in range(_DRAWS_OF_A_NEW_CARD):
        if (pick := choices[int(dice.random() * len(choices))]).card not in taken:
            return pick
    left = [pick for pick in choices if pick.card not in taken]
    return dice.choice(left) if left else None
