"""The win rate at each combination of values, and which come nearest to a target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.toolkit import matchmaker_of

from ..batches.jobs import JobRunner
from ..valuing.arena import Arena
from .lineups import Lineups
from .points import Point, against_sides, against_the_field
from .sweeps import Sweep, combinations, read_sweeps

USUAL_BATTLES = {"compiled": 10_000, "reference": 200}


@dataclass(frozen=True)
class Request:
    sides: tuple[str, ...]  # One side, in a mode that needs more, meets the field.
    vary: tuple[str, ...]  # each as `--vary` takes it
    battles: int  # for each combination
    target: float = 0.5
    in_armies: bool = False


def tune(arena: Arena, request: Request, seed: int) -> dict[str, Any]:
    """What `cardwright tune --json` prints. The arena reports progress, and may stop the work."""
    runner, sides = arena.runner, request.sides
    sweeps = read_sweeps(request.vary, runner.project())
    grid, field = dict(combinations(sweeps)), None
    if _meets_the_field(runner, sides):
        varied = list(dict.fromkeys(sweep.dial.card.name for sweep in sweeps))
        lineups = Lineups(runner, sides[0], varied, request.in_armies, seed)
        field = {"in_armies": lineups.in_armies, "opponents_have": lineups.given}
        outcomes = against_the_field(arena, lineups, list(grid.values()), request.battles)
    elif request.in_armies:
        raise UsageError("--in-armies takes one side, which meets the field.")
    else:
        _check_present(sweeps, runner, sides)
        outcomes = against_sides(arena, sides, list(grid.values()), request.battles, seed)
    played: list[tuple[dict[str, int], Point]] = []
    refused = []
    for values, outcome in zip(grid, outcomes, strict=True):
        named = {sweep.name: value for sweep, value in zip(sweeps, values, strict=True)}
        if isinstance(outcome, str):
            refused.append({"values": named, "reason": outcome})
        else:
            played.append((named, outcome))
    if not played:
        raise Error(f"No value makes a legal battle. {refused[0]['reason']}")
    named, worst = max(played, key=lambda found: found[1].aborted)
    reason = f"With {as_text(named)}, {worst.abort_reason()}" if worst.aborted else None
    points = [{"values": named, **point.to_json()} for named, point in played]
    result = {
        "seed": seed,
        "target": request.target,
        "field": field,
        "points": points,
        "nearest": _nearest(points, request.target),
        "refused": refused,
        "notes": [
            f"{sweep.name} leaves the face {face} alone, which prints a number of its own."
            for sweep in sweeps
            for face in sweep.dial.unaffected_faces
        ],
        "abort_reason": reason,
    }
    if not result["nearest"]:
        result["error"] = f"There is no answer, because aborted battles could change it. {reason}"
    return result


def as_text(values: dict[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def bounds(point: dict[str, Any]) -> tuple[float, float]:
    """Its win rate if the first side were to lose every aborted battle, and if it were to win them all."""
    return point["wins"][0] / point["battles"], (point["wins"][0] + point["aborted"]) / point["battles"]


def _nearest(points: list[dict[str, Any]], target: float) -> list[dict[str, int]]:
    """The values that are nearest however the aborted battles would have ended. There may be none."""
    ends = [bounds(point) for point in points]
    least = [max(low - target, target - high, 0) for low, high in ends]
    most = [max(target - low, high - target) for low, high in ends]
    return [
        point["values"]
        for place, point in enumerate(points)
        if all(most[place] <= distance for distance in least[:place] + least[place + 1 :])
    ]


def _meets_the_field(runner: JobRunner, sides: Sequence[str]) -> bool:
    maker = matchmaker_of(runner.games[0])
    mode = maker.catalog["modes"][maker.mode(runner.terms.mode)]
    return len(sides) == 1 and mode["takes_sides"] and mode["fewest_players"] > 1


def _check_present(sweeps: list[Sweep], runner: JobRunner, sides: tuple[str, ...]) -> None:
    present = {piece.card["name"] for pieces in runner.match(sides).pieces.values() for piece in pieces}
    for sweep in sweeps:
        if sweep.dial.card.name not in present:
            raise Error(f"{sweep.dial.card.name} is not in this battle, so varying it would change nothing.")
