"""`cardwright tune`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.tally import DRAWN, FIRST_WIN
from cardwright.toolkit import read_seed

from .. import aborts, options, rates, terminal

if TYPE_CHECKING:
    from ..batches.jobs import Counts, JobRunner
    from ..tuning import Sweep

_BATTLES = {"compiled": 10_000, "reference": 200}


def command(
    source: options.Source,
    vary: Annotated[
        list[str],
        typer.Option(
            "--vary",
            metavar="CARD.STAT=A..B",
            help='Also "CARD (FACE).STAT" or "CARD.KEYWORD". Several make a grid.',
            show_default=False,
        ),
    ],
    sides: options.Sides = None,
    target: Annotated[
        float, typer.Option("--target", metavar="PERCENT", help="The win rate wanted for the first side.")
    ] = 50,
    battles: Annotated[int | None, options.battles_option("For each value.")] = None,
    seed: options.Seed = None,
    policy: options.Policy = None,
    mode: options.Mode = None,
    settings: options.Settings = None,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Sweep numbers on cards, and find the values nearest a win rate."""
    from ..batches import player
    from ..batches.jobs import Job, JobRunner, Terms
    from ..tuning import combinations, read_sweeps

    if not 0 <= target <= 100:
        raise UsageError(f"--target is a percentage from 0 to 100, not {target}.")
    game = options.open_game(source, engine, sheet_game, editable=True)
    listed, seed = tuple(sides or []), read_seed(seed)
    battles = battles or _BATTLES[options.engine_in_use(game, mode)]
    runner = JobRunner([game], Terms(mode, options.read_settings(settings), options.read_policy(policy)))
    sweeps = read_sweeps(vary, runner.project())
    _check_present(sweeps, runner, listed)
    grid = dict(combinations(sweeps))
    jobs = [Job(listed, seed, battles, change=change) for change in grid.values()]
    points, refused, aborted = [], [], []
    with player(runner, cluster, threads) as play, terminal.ProgressBar("Values", len(jobs)) as bar:
        for values, job, counts in zip(grid, jobs, play(jobs), strict=True):
            named = {sweep.name: value for sweep, value in zip(sweeps, values, strict=True)}
            if counts.refusal:
                refused.append({"values": named, "reason": counts.refusal})
            else:
                points.append({"values": named, **_point(counts, battles)})
            if counts.aborted:
                aborted.append((named, job, counts))
            bar.update(len(points) + len(refused))
    if not points:
        raise Error(f"No value makes a legal battle. {refused[0]['reason']}")
    reason = None
    if aborted:
        named, job, counts = max(aborted, key=lambda found: found[2].aborted)
        reason = f"With {_named(named)}, {aborts.described(runner, job, counts)}"
    nearest = _nearest(points, target / 100)
    result = {"seed": seed, "target": target / 100, "points": points, "nearest": nearest, "refused": refused}
    result["abort_reason"] = reason
    if not nearest:
        result["error"] = f"There is no answer, because aborted battles could change it. {reason}"
    if as_json:
        terminal.say_json(result)
    else:
        _show(result, listed[0] if listed else "Player 1")
    if not nearest:
        terminal.note(f"error: {result['error']}")
        raise typer.Exit(1)
    if reason:
        terminal.note(f"warning: Some battles aborted, but they cannot change the answer. {reason}")


def _bounds(point: dict[str, Any]) -> tuple[float, float]:
    """Its win rate if the first side were to lose every aborted battle, and if it were to win them all."""
    return point["wins"][0] / point["battles"], (point["wins"][0] + point["aborted"]) / point["battles"]


def _nearest(points: list[dict[str, Any]], target: float) -> list[dict[str, int]]:
    """The values that are nearest however the aborted battles would have ended. There may be none."""
    bounds = [_bounds(point) for point in points]
    least = [max(low - target, target - high, 0) for low, high in bounds]
    most = [max(target - low, high - target) for low, high in bounds]
    return [
        point["values"]
        for place, point in enumerate(points)
        if all(most[place] <= distance for distance in least[:place] + least[place + 1 :])
    ]


def _check_present(sweeps: list[Sweep], runner: JobRunner, sides: tuple[str, ...]) -> None:
    present = {piece.card["name"] for pieces in runner.match(sides).pieces.values() for piece in pieces}
    for sweep in sweeps:
        if sweep.dial.card.name not in present:
            raise Error(f"{sweep.dial.card.name} is not in this battle, so varying it would change nothing.")
        for face in sweep.dial.unaffected_faces:
            terminal.note(
                f"note: {sweep.name} leaves the face {face} alone, which prints a number of its own."
            )


def _point(counts: Counts, battles: int) -> dict[str, Any]:
    wins, aborted = counts.tally[FIRST_WIN : len(counts.batches[0])], counts.aborted
    return {
        "battles": battles,
        "wins": wins,
        "draws": counts.tally[DRAWN],
        "aborted": aborted,
        "win_rate": None if aborts.can_matter(aborted, battles) else wins[0] / (battles - aborted),
        "interval": rates.interval(wins[0], battles, aborted),
    }


def _named(values: dict[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _show(result: dict[str, Any], side: str) -> None:
    points, target = result["points"], result["target"]
    has_aborts = any(point["aborted"] for point in points)
    rows = [(*points[0]["values"], "wins", "95% interval", "draws", "aborted", "")]
    for point in points:
        battles, aborted = point["battles"], point["aborted"]
        rows.append(
            (
                *map(str, point["values"].values()),
                rates.observed(point["wins"][0], battles, aborted),
                rates.span(point["interval"]),
                rates.observed(point["draws"], battles, aborted),
                f"{aborted:,}",
                terminal.bar(point["win_rate"] or 0) + (" <" if point["values"] in result["nearest"] else ""),
            )
        )
    if not has_aborts:
        rows = [(*row[:-2], row[-1]) for row in rows]
    terminal.say(f"How often {side} wins, in {points[0]['battles']:,} battles each, seed {result['seed']}\n")
    terminal.say_table(rows, ">" * (len(rows[0]) - 1) + "<")
    if result["nearest"]:
        terminal.say(f"\nNearest to {target * 100:g}%: {'; '.join(map(_named, result['nearest']))}")
    if all(_bounds(point)[1] < target for point in points):
        terminal.say("Every value is below the target.")
    if all(_bounds(point)[0] > target for point in points):
        terminal.say("Every value is above the target.")
    for found in result["refused"]:
        terminal.note(f"note: Left out {_named(found['values'])}. {found['reason']}")
