"""`cardwright tune`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright import Error
from cardwright._errors import UsageError
from cardwright._results import ABORTED, DRAWN, FIRST_WIN
from cardwright._simulate import read_seed

from .. import options, terminal
from ..outcomes import interval

if TYPE_CHECKING:
    from ..batches.arena import Arena, Counts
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
    from ..batches.arena import Arena, Job, Terms
    from ..tuning import combinations, read_sweeps

    if not 0 <= target <= 100:
        raise UsageError(f"--target is a percentage from 0 to 100, not {target}.")
    game, listed, seed = options.open_game(source, engine, sheet_game), tuple(sides or []), read_seed(seed)
    battles = battles or _BATTLES[options.engine_in_use(game, mode)]
    arena = Arena([game], Terms(mode, options.read_settings(settings), options.read_policy(policy)))
    sweeps = read_sweeps(vary, arena.project())
    _check_present(sweeps, arena, listed)
    grid = dict(combinations(sweeps))
    jobs = [Job(listed, seed, battles, change=change) for change in grid.values()]
    points, refused = [], []
    with player(arena, cluster, threads) as play, terminal.ProgressBar("Values", len(jobs)) as bar:
        for values, counts in zip(grid, play(jobs), strict=True):
            named = {sweep.name: value for sweep, value in zip(sweeps, values, strict=True)}
            if counts.refusal:
                refused.append({"values": named, "reason": counts.refusal})
            else:
                points.append({"values": named, **_point(counts, battles)})
            bar.update(len(points) + len(refused))
    if not points:
        raise Error(f"No value makes a legal battle. {refused[0]['reason']}")
    best = min(abs(point["win_rate"] - target / 100) for point in points)
    nearest = [point["values"] for point in points if abs(point["win_rate"] - target / 100) == best]
    result = {"seed": seed, "target": target / 100, "points": points, "nearest": nearest, "refused": refused}
    if as_json:
        terminal.say_json(result)
    else:
        _show(result, listed[0] if listed else "Player 1")


def _check_present(sweeps: list[Sweep], arena: Arena, sides: tuple[str, ...]) -> None:
    present = {piece.card["name"] for pieces in arena.match(sides).pieces.values() for piece in pieces}
    for sweep in sweeps:
        if sweep.dial.card.name not in present:
            raise Error(f"{sweep.dial.card.name} is not in this battle, so varying it would change nothing.")


def _point(counts: Counts, battles: int) -> dict[str, Any]:
    wins = counts.tally[FIRST_WIN : len(counts.batches[0])]
    return {
        "battles": battles,
        "wins": wins,
        "draws": counts.tally[DRAWN],
        "aborted": counts.tally[ABORTED],
        "win_rate": wins[0] / battles,
        "interval": interval(wins[0], battles),
    }


def _show(result: dict[str, Any], side: str) -> None:
    def named(values: dict[str, int]) -> str:
        return ", ".join(f"{name} = {value}" for name, value in values.items())

    points = result["points"]
    rows = [(*points[0]["values"], "wins", "95% interval", "draws", "")]
    for point in points:
        rate, (low, high) = point["win_rate"], point["interval"]
        curve = terminal.bar(rate) + (" <" if point["values"] in result["nearest"] else "")
        drawn = f"{point['draws'] / point['battles']:.1%}"
        rows.append(
            (*map(str, point["values"].values()), f"{rate:.1%}", f"{low:.1%} to {high:.1%}", drawn, curve)
        )
    terminal.say(f"How often {side} wins, in {points[0]['battles']:,} battles each, seed {result['seed']}\n")
    terminal.say_table(rows, ">" * (len(rows[0]) - 1) + "<")
    terminal.say(f"\nNearest to {result['target'] * 100:g}%: {'; '.join(map(named, result['nearest']))}")
    rates = [point["win_rate"] for point in points]
    if not min(rates) <= result["target"] <= max(rates):
        terminal.say(f"Every value is {'below' if max(rates) < result['target'] else 'above'} the target.")
    for found in result["refused"]:
        terminal.note(f"note: Left out {named(found['values'])}. {found['reason']}")
    if aborted := sum(point["aborted"] for point in points):
        terminal.note(f"warning: {terminal.counted(aborted, 'battle')} aborted, at a limit or a fault.")
