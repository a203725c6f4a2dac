"""The whole of `balance`, with nothing printed: the tournament of the entrants, and each card's worth."""

from __future__ import annotations

from dataclasses import dataclass

from cardwright import Error
from cardwright.toolkit import matchmaker_of

from ..valuing.arena import USUAL_BATTLES, Arena, Effort
from ..valuing.contexts import Contexts
from ..valuing.findings import NO_CARDS, value_cards
from ..valuing.traits import read_pricing, read_tags
from .comparisons import Findings
from .field import Field, Selection, TooFewEntrants
from .schedule import Schedule
from .study import Study
from .trials import plan_trials


@dataclass(frozen=True)
class Request:
    selection: Selection
    battles: int = USUAL_BATTLES["compiled"]  # for each matchup. The cards' battles grow in proportion.
    matchups: int = 5000
    worth: bool = True
    check_with: str | None = None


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
    return findings | value_cards(
        arena,
        contexts,
        read_pricing(rules, selection.cost, selection.rarity),
        Effort.of(request.battles),
        read_tags(rules, selection.tags),
        request.check_with,
    )


def _tournament(arena: Arena, seed: int, request: Request, field: Field) -> Findings:
    schedule = Schedule(field, plan_trials(field, seed) if request.worth else [], request.battles, seed)
    study, jobs = Study(arena.runner, schedule), schedule.jobs(len(arena.runner.games))
    for job, counts in zip(jobs, arena.results("Matchups", jobs), strict=True):
        study.add(job, counts)
    return study.findings()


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
        "battles_per_matchup": request.battles,
        "first_player": {"win_rate": None, "interval": [0.0, 1.0]},
        "length": {},
        **dict.fromkeys(("pool", "refused", "battles", "aborted", "outlier_margin"), 0),
        **dict.fromkeys(("abort_reason", "draw_rate")),
        **{key: [] for key in lists},
    }
