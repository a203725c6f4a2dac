"""The armies whose shapes a field follows: those that are listed, or else some that a search finds."""

from __future__ import annotations

import random
from dataclasses import replace
from itertools import islice, product
from typing import TYPE_CHECKING

from cardwright import Error
from cardwright.contract.names import fold

from .. import legality
from .army import Army
from .finding import Search, trimmed
from .judge import Judge
from .pool import Pool

if TYPE_CHECKING:
    from cardwright_compiler import Project

_MOST_SEATINGS = 2000
_STEPS_FROM_NOTHING = 20_000
_INVENTED_MODELS = 4
_USUAL_SIZE = 5
_TRIES_TO_GROW = 40
_REASONS_IN_AN_ERROR = 3


def listed_models(project: Project, pool: Pool, judge: Judge, seat: int) -> list[Army]:
    """If the armies are legal only in seats of their own, the judge is given company."""
    supplied = legality.supplied_armies(project)
    armies = [
        pool.army(map(pool.pick, army["entries"]), army["name"])
        for army in project.catalog["armies"]
        if fold(army["name"]) not in supplied and army["entries"]
    ]
    for army in armies:
        judge.make_room_for(army)
    if legal := list(filter(judge.accepts, armies)):
        return legal
    alone = judge.company
    for seated in islice(product(armies, repeat=judge.seats), _MOST_SEATINGS):
        judge.company = [None if place == seat else army for place, army in enumerate(seated)]
        if judge.accepts(seated[seat]):
            return list(filter(judge.accepts, armies))
    judge.company = alone
    return []


def invented_models(pool: Pool, judge: Judge, search: Search, main_kind: str) -> list[Army]:
    dice, found = random.Random(0), []
    fighters = [pick for pick in pool.picks if pool.facts(pick).kind == main_kind]
    for _ in range(_INVENTED_MODELS):
        army = search.legal_from(pool.army(dice.sample(fighters, 1)), dice, _STEPS_FROM_NOTHING)
        if army is None:
            break
        army = trimmed(judge, army)
        for pick in dice.sample(fighters, min(len(fighters), _TRIES_TO_GROW)):
            grown = army.inserted(len(army), pick.within(army.picks[-1].section))
            if len(army) < _USUAL_SIZE and not army.places(pick.card) and judge.accepts(grown):
                army = grown
        found.append(replace(army, model=f"{len(army)} cards"))
    if not found:
        reasons = list(dict.fromkeys(map(judge.reason, search.refused)))[-_REASONS_IN_AN_ERROR:]
        lines = [f"No legal army for the mode {judge.mode} was found among these cards. The rules say:"]
        hint = "If there is one, list it as an army, and others will be built like it."
        raise Error("\n".join([*lines, *(f"  {reason}" for reason in reasons), hint]))
    return found
