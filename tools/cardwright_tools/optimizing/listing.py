"""Lists the legal armies of a pool that is small enough."""

from __future__ import annotations

import math
import random
from itertools import combinations_with_replacement

from cardwright.toolkit import check_wanted

from ..armies import Army, ArmyBuilder
from .bounds import Bounds

_TRIES_FOR_EACH_ARMY = 25


def every_army(builder: ArmyBuilder, bounds: Bounds, most: int) -> list[Army]:
    """Each choice of cards once, in the order that the pool has them. Nothing, if there are too many."""
    shelves = (shelf for mould in builder.moulds for shelf in builder.shelves_for(mould.army)[:1])
    choices = dict.fromkeys(pick for shelf in shelves for pick in shelf.picks)
    dice = random.Random(0)
    picks = [pick.within(builder.sections_for(pick, dice)[0]) for pick in choices]
    usual = max(len(mould.army) for mould in builder.moulds)
    tries = most * _TRIES_FOR_EACH_ARMY
    if bounds.rosters or math.comb(len(picks) + usual, usual) > tries:
        return []
    armies: list[Army] = []
    size = largest = 0
    while size < max(usual, largest + 1):
        size += 1
        tries -= math.comb(len(picks) + size - 1, size)
        if tries < 0:
            break
        for chosen in combinations_with_replacement(picks, size):
            check_wanted()
            if bounds.allows(army := builder.pool.army(chosen)):
                armies.append(army)
                largest = size
            if len(armies) > most:
                return []
    return armies
