"""The legal ways to put one card into an army, to take one out, or to swap one."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from .army import MAIN, Army, Pick

if TYPE_CHECKING:
    from .builder import ArmyBuilder

_TRIES_FOR_A_SWAP = 20


def with_card(builder: ArmyBuilder, army: Army, pick: Pick, dice: random.Random) -> Army | None:
    """It replaces a card of its family if it can. Otherwise it is added, or replaces one of its kind."""
    facts = builder.pool.facts
    places = [place for place, old in enumerate(army.picks) if facts(old).kind == facts(pick).kind]
    dice.shuffle(places)
    kin = [place for place in places if facts(army.picks[place]).family == facts(pick).family]
    others = [place for place in places if place not in kin]

    def swapped(among: list[int]) -> Army | None:
        return next(filter(builder.judge.accepts, (army.replaced(place, pick) for place in among)), None)

    if facts(pick).kind == builder.main_kind:  # The army keeps its size, if it can.
        return swapped(kin) or swapped(others) or with_added(builder, army, pick, dice)
    return swapped(kin) or with_added(builder, army, pick, dice) or swapped(others)


def with_added(builder: ArmyBuilder, army: Army, pick: Pick, dice: random.Random) -> Army | None:
    return next(filter(builder.judge.accepts, insertions(builder, army, pick, dice)), None)


def insertions(builder: ArmyBuilder, army: Army, pick: Pick, dice: random.Random) -> Iterator[Army]:
    """In each section where the models list such a card, and at each place, since it may attach."""
    for section in builder.sections_for(pick, dice):
        places = [place + 1 for place, old in enumerate(army.picks) if old.section == section]
        dice.shuffle(places)
        if section == MAIN:
            places.append(0)
        yield from (army.inserted(place, pick.within(section)) for place in places or [len(army)])


def without(builder: ArmyBuilder, army: Army, place: int) -> Army | None:
    """None if the rules need that card, as they do in a deck of a fixed size. `swaps` may then serve."""
    return army.removed(place) if builder.judge.accepts(army.removed(place)) else None


def swaps(builder: ArmyBuilder, army: Army, place: int, dice: random.Random, most: int = 1) -> list[Army]:
    """The newcomers are of its family, or else of its kind, and are drawn as those of the field are."""
    old = army.picks[place]
    facts, held = builder.pool.facts(old), {pick.card for pick in army.picks}
    for shelf in builder.shelves_for(army):
        for choices in (shelf.of_family.get(facts.family, []), shelf.of_kind.get(facts.kind, [])):
            picks = dice.sample(choices, min(len(choices), most * _TRIES_FOR_A_SWAP))
            picks.sort(key=lambda pick: pick.card in held)
            changed = (army.replaced(place, pick) for pick in picks if pick.card != old.card)
            if found := list(islice(filter(builder.judge.accepts, changed), most)):
                return found
    return []
