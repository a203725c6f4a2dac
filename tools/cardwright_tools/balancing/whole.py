"""The whole of `balance`, with nothing printed: the tournament of the entrants, and each card's worth."""

from __future__ import annotations

import random
from dataclasses import dataclass

from cardwright import Error
from cardwright.toolkit import matchmaker_of

from ..valuing.arena import USUAL_BATTLES, Arena, Bout, Effort
from ..valuing.contexts import Contexts
from ..valuing.findings import NO_CARDS, value_cards
from ..valuing.pace import PROBES, affordable_share
from ..valuing.traits import read_pricing, read_tags
from ..valuing.valuation import most_battles
from .comparisons import Findings
from .field import Field, Selection, TooFewEntrants
from .schedule import Schedule
from .study import Study
from .trials import plan_trials

# Each is a minute or two of one core, in a game whose steps are dear.
_STEPS_FOR_MATCHUPS, _STEPS_FOR_CARDS = 800_000_000, 600_000_000


@dataclass(frozen=True)
class Request:
    selection: Selection
    battles: int | None = None
    """For each matchup. The cards' battles grow in proportion. None fits both to the game."""
    matchups: int = 5000
    worth: bool = True
    check_with: str | None = None
    scale: float = 1  # of the battles that were fitted


def balance(arena: Arena, seed: int, request: Request) -> Findings:
    """If the arena's runner has a second game, that is an old version to compare with."""
    runner, selection = arena.runner, request.selection
    try:
        field = Field(runner, selection, seed, request.matchups)
    except TooFewEntrants:
        if not request.worth or selection.armies is not None or len(runner.games[0].cards) < 2:
            raise
        field = None
    if not request.worth and field:
        return _tournament(arena, seed, request, field) | NO_CARDS
    try:
        contexts = Contexts.of(runner, seed)
    except Error as error:
        if not field or not any(entrant.own for entrant in field.entrants):
            raise
        unvalued = [{"name": "Every card", "reason": str(error)}]
        return _tournament(arena, seed, request, field) | NO_CARDS | {"unvalued": unvalued}
    rules = runner.project().rules
    findings = _tournament(arena, seed, request, field) if field else _no_tournament(arena, seed, request)
    pricing, tags = read_pricing(rules, selection.cost, selection.rarity), read_tags(rules, selection.tags)
    probes, wanted = map(contexts.plain_bout, range(PROBES)), most_battles(len(contexts.cards(tags)))
    battles = request.battles or _scaled(
        arena, request, affordable_share(arena, list(probes), wanted, _STEPS_FOR_CARDS)
    )
    return findings | value_cards(arena, contexts, pricing, Effort.of(battles), tags, request.check_with)


def _scaled(arena: Arena, request: Request, share: float = 1) -> int:
    return max(1, round(USUAL_BATTLES[arena.runner.engine] * request.scale * share))


def _tournament(arena: Arena, seed: int, request: Request, field: Field) -> Findings:
    trials = plan_trials(field, seed) if request.worth else []
    schedule = Schedule(field, trials, request.battles or USUAL_BATTLES["compiled"], seed)
    if request.battles is None:
        schedule = Schedule(field, trials, _scaled(arena, request, _affordable(arena, schedule)), seed)
    study, jobs = Study(arena.runner, schedule), schedule.jobs(len(arena.runner.games))
    for job, counts in zip(jobs, arena.results("Matchups", jobs), strict=True):
        study.add(job, counts)
    return study.findings()


def _affordable(arena: Arena, schedule: Schedule) -> float:
    seatings = random.Random(schedule.seed).sample(schedule.seatings, min(PROBES, len(schedule.seatings)))
    probes = [Bout(job.sides, 0, job.seed) for job in map(schedule.job, seatings)]
    return affordable_share(arena, probes, len(schedule.jobs(1)) * schedule.battles, _STEPS_FOR_MATCHUPS)


def _no_tournament(arena: Arena, seed: int, request: Request) -> Findings:
    """For a set with no card that fights alone, and no two armies."""
    runner = arena.runner
    lists = ("left_out", "refusals", "peers", "entrants", "outliers", "matchups", "worth", "unmeasured")
    return {
        "game": runner.games[0].name,
        "mode": matchmaker_of(runner.games[0]).mode(runner.terms.mode),
        "of": "cards",
        "policy": runner.terms.policies,
        "seed": seed,
        "engine": str(runner.engine),
        "sampled": False,
        "battles_per_matchup": request.battles or _scaled(arena, request),
        "first_player": {"win_rate": None, "interval": [0.0, 1.0]},
        "length": {},
        **dict.fromkeys(("pool", "refused", "battles", "aborted", "outlier_margin"), 0),
        **dict.fromkeys(("abort_reason", "draw_rate")),
        **{key: [] for key in lists},
    }
