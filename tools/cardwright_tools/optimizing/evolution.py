"""The search: generations of armies, each bred from the strongest of the last."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, field

from cardwright import Error

from ..armies import Army, with_card
from ..armies.meetings import total
from .bounds import Bounds
from .breeding import Breeder
from .contest import Contest, Opposition, distinct, wary_score
from .listing import every_army
from .merits import Merits

_SHARE_FOR_GENERATIONS, _SHARE_FOR_A_LIST = 0.65, 0.25
SHARE_FOR_THE_DECIDER = 0.3
"""Once every army has been tried, breeding can only find a better order, and this is spared from it."""
_BATTLES_FOR_A_LISTED_ARMY = 100
_MOST_LISTED = 5000
_ORDERS_OF_A_PARENT = 3
_OVERWHELMING = 0.95  # Parents that score this well are too good for the field to tell them apart.


@dataclass
class Harvest:
    armies: list[Army] = field(default_factory=list)  # the best of each generation, the latest first
    champions: list[Army] = field(default_factory=list)  # that took the field's place, if it was too weak
    is_complete: bool = False  # Every army was tried.


def among(armies: list[Army], seats: int) -> Opposition:
    return lambda dice: tuple(dice.choice(armies).side for _ in range(seats - 1))


def evolve(contest: Contest, bounds: Bounds, wanted: int) -> Harvest:
    """The harvest has at least the `wanted` number of armies, if that many were met."""
    table, dice = contest.table, random.Random(contest.seed)
    builder, generations = table.builder, min(30, max(1, round(math.log2(contest.budget)) - 4))
    size = min(400, max(8, round(math.sqrt(contest.budget * _SHARE_FOR_GENERATIONS / generations))))
    harvest, merits, share = Harvest(), Merits(builder.pool), _SHARE_FOR_GENERATIONS
    breeder = Breeder(builder, bounds, merits, dice)
    listed = every_army(builder, bounds, min(_MOST_LISTED, contest.budget // _BATTLES_FOR_A_LISTED_ARMY))
    if listed:
        armies = contest.race(
            "Trying every army, heat", listed, max(size // 4, wanted), _SHARE_FOR_A_LIST, table.rivals
        )
        harvest.armies, harvest.is_complete = list(armies), True
        share -= _SHARE_FOR_A_LIST + SHARE_FOR_THE_DECIDER
    else:
        armies = _founders(contest, bounds, 2 * size)
    parents: list[Army] = []
    for generation in range(generations):
        champions = harvest.champions[: 2 * size]
        opposition = among(champions, builder.judge.seats) if champions else table.rivals
        meetings = contest.meetings(generation, max(size, len(armies)), share / generations, opposition)
        stage = f"Generation {generation + 1} of {generations}"
        records = dict(zip(armies, map(total, contest.play(stage, armies, meetings)), strict=True))
        # These parents were chosen on other battles, so luck does not flatter their scores here.
        is_overwhelming = wary_score(total(records[army] for army in parents)) >= _OVERWHELMING
        strengths = dict(zip(armies, merits.learn(armies, list(records.values())), strict=True))
        ranked = sorted(armies, key=lambda army: -strengths[army])
        parents = distinct(ranked, _ORDERS_OF_A_PARENT)[: size // 4]
        harvest.armies[:0] = (
            [*parents, *distinct(ranked)[:wanted]] if generation == generations - 1 else parents[:2]
        )
        if len(table.seats) > 1 and (champions or is_overwhelming):
            harvest.champions[:0] = parents
        # The lesser of two draws favours the stronger parents.
        ranks = (min(dice.choices(range(len(parents)), k=2)) for _ in range(size - len(parents)))
        children = [breeder.child(parents[rank], dice.choice(parents)) for rank in ranks]
        armies = list(dict.fromkeys([*parents, *children]))
    return harvest


def _founders(contest: Contest, bounds: Bounds, count: int) -> list[Army]:
    """Random armies, and the listed ones that are made of the same cards."""
    builder, dice = contest.table.builder, random.Random(contest.seed)
    if bounds.kept:
        drawn = builder.containing(bounds.kept[0], count, contest.seed)
    else:
        drawn = builder.field(count, contest.seed)
    founders = []
    for army in [*(mould.army for mould in builder.moulds if mould.unmixed in (None, mould.army)), *drawn]:
        joined = army
        for pick in [*bounds.kept] * len(bounds.kept):  # One of them may push another out.
            if all(held[:2] != pick[:2] for held in joined.picks):
                joined = with_card(builder, joined, pick, dice) or joined
        founders.append(joined)
    if founders := list(dict.fromkeys(filter(bounds.allows, founders))):
        return founders
    together = builder.pool.army(bounds.kept)
    names = " and ".join(pick.name for pick in bounds.kept)
    raise Error(f"No legal army with {names} was found. {builder.judge.reason(together)}".strip())
