"""Searches, picks the finalists, and measures them on opponents and dice that the search never saw."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardwright import Error
from cardwright.contract.names import spoken

from .. import rates
from ..armies import Army, Wishes
from ..armies.judge import NO_WISHES
from ..armies.meetings import Meeting, Record, Table, interval, total
from ..valuing.arena import Arena, seed_of
from .bounds import Bounds
from .contest import Contest, distinct, wary_score
from .evolution import SHARE_FOR_THE_DECIDER, among, evolve

USUAL_BATTLES = {"compiled": 400_000, "reference": 4000}
_SHARE_FOR_THE_RACE, _SHARE_TO_CONFIRM, _SHARE_FOR_LISTED_ARMIES = 0.15, 0.15, 0.05
_MOST_LISTED_RIVALS = 20
_ORDERS_OF_AN_ENTRANT = 3


@dataclass(frozen=True)
class Request:
    battles: int  # in all, roughly
    top: int = 5
    wishes: Wishes = NO_WISHES
    kept: tuple[str, ...] = ()  # cards that every army is to have


def optimize(arena: Arena, request: Request, seed: int) -> dict[str, Any]:
    """What `cardwright optimize --json` prints. The arena reports progress, and may stop the work."""
    table = Table(arena.runner, request.wishes)
    builder, contest = table.builder, Contest(arena, table, seed, request.battles)
    bounds = Bounds(builder, [pick for name in request.kept for pick in builder.read(name).picks])
    harvest = evolve(contest, bounds, request.top)
    entrants = distinct(harvest.armies, _ORDERS_OF_AN_ENTRANT)
    share = _SHARE_FOR_THE_RACE / (2 if harvest.champions else 1)
    finalists = contest.race("Final heat", entrants, _ORDERS_OF_AN_ENTRANT * request.top, share, table.rivals)
    victors: list[Army] = []
    if harvest.champions:
        champions = among(harvest.champions[: len(harvest.armies)], builder.judge.seats)
        victors = distinct(contest.race("Playoff", entrants, request.top, share, champions))
    elif harvest.is_complete:
        victors = contest.race("Decider", finalists, 1, SHARE_FOR_THE_DECIDER, table.rivals)
    finalists = distinct([*victors, *distinct(finalists)[: request.top]])
    meetings = contest.meetings("fresh", len(finalists), _SHARE_TO_CONFIRM, table.rivals)
    records = dict(zip(finalists, contest.play("Confirming", finalists, meetings), strict=True))
    reason = _abort_reason(arena, records, meetings)
    ranked = _ranked(records, victors)[: request.top]
    if not ranked:
        raise Error(f"No battle of the best armies ended. {reason or 'The rules refuse their matches.'}")
    listed = _against_listed_armies(contest, ranked)
    return {
        "game": arena.runner.games[0].name,
        "mode": builder.judge.mode,
        "seed": seed,
        "armies": [
            {**_described(army), **_figures(records[army]), "against_listed": rivals}
            for army, rivals in zip(ranked, listed, strict=True)
        ],
        "opponents": len(meetings),
        "armies_tried": len(contest.armies_tried),
        "battles": contest.battles_played,
        "playoff": bool(harvest.champions),
        "limits": {spoken(kind): most for kind, most in bounds.most.items()},
        "left_out": [
            {"card": pick.name, "reason": builder.why_not(pick)}
            for pick in builder.refused
            if not builder.pool.facts(pick).is_bundled
        ],
        "abort_reason": reason,
    }


def _ranked(records: dict[Army, list[Record]], victors: list[Army]) -> list[Army]:
    """By score. The victors of a playoff or decider go first, unless they are clearly worse here."""
    finished = [army for army in records if total(records[army]).battles > total(records[army]).aborted]
    ranked = sorted(finished, key=lambda army: -wary_score(total(records[army])))
    floor = interval(records[ranked[0]])[0] if ranked else 0
    as_good = [army for army in victors if army in ranked and interval(records[army])[1] >= floor]
    return list(dict.fromkeys([*as_good, *ranked]))


def _described(army: Army) -> dict[str, Any]:
    return {"side": army.side, "cards": len(army)}


def _figures(records: Sequence[Record]) -> dict[str, Any]:
    whole = total(records)
    finished = whole.battles - whole.aborted
    return {
        "win_rate": whole.wins / finished,
        "interval": interval(records),
        "draw_rate": whole.draws / finished,
        "battles": whole.battles,
        "aborted": whole.aborted,
    }


def _against_listed_armies(contest: Contest, armies: list[Army]) -> list[list[dict[str, Any]]]:
    table = contest.table
    others = len(table.rival_builders)
    has_rivals = others == 1 or (others > 1 and table.is_even)
    rivals = table.rival_builders[0].models[-_MOST_LISTED_RIVALS:] if has_rivals else []
    matches = max(1, len(armies) * len(rivals) * len(table.seats))
    battles = max(1, round(contest.budget * _SHARE_FOR_LISTED_ARMIES / matches))
    meetings = [
        Meeting(
            (), (rival.side,) * others, table.seats, seed_of(contest.seed, "listed", rival.model), battles
        )
        for rival in rivals
    ]
    return [
        [
            {
                "army": rival.model,
                "win_rate": record.wins / (record.battles - record.aborted),
                "interval": rates.interval(record.wins, record.battles, record.aborted),
            }
            for rival, record in zip(rivals, records, strict=True)
            if record.battles > record.aborted
        ]
        for records in contest.play("Meeting the listed armies", armies, meetings)
    ]


def _abort_reason(arena: Arena, records: dict[Army, list[Record]], meetings: list[Meeting]) -> str | None:
    played = ((army, number) for army in records for number in range(len(meetings)))
    army, number = max(played, key=lambda found: records[found[0]][found[1]].aborted)
    return meetings[number].abort_reason(arena.runner, army.side) if records[army][number].aborted else None
