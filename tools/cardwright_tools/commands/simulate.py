"""`cardwright simulate`"""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from cardwright import Simulation

from .. import options, outcomes, terminal
from ..interrupts import INTERRUPTED, Interruption

_BATTLES = {"compiled": 10_000, "reference": 1_000}
_SEARCHED_BATTLES = 100
_SECONDS_TO_SEEK = 2


def command(
    source: options.Source,
    sides: options.Sides = None,
    battles: Annotated[int | None, options.battles_option("By default, 10,000 where that is quick.")] = None,
    seed: options.Seed = None,
    policy: options.Policy = None,
    mode: options.Mode = None,
    settings: options.Settings = None,
    threads: options.Threads = None,
    specialize: Annotated[
        bool | None,
        typer.Option(
            "--specialize/--no-specialize",
            help="Build a module for this matchup alone. By default, when the run would repay it.",
            show_default=False,
        ),
    ] = None,
    cluster: options.Cluster = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Play many battles, and count who wins."""
    game = options.open_game(source, engine, sheet_game)
    sides, policies, values = sides or [], options.read_policy(policy), options.read_settings(settings)
    game._match(sides, mode, values, None)
    used = options.engine_in_use(game, mode)
    if battles is None:
        battles = _SEARCHED_BATTLES if any("search" in name.lower() for name in policies) else _BATTLES[used]
    with terminal.ProgressBar("Battles", battles) as bar, Interruption() as interruption:

        def progress(done: int) -> bool:
            bar.update(done)
            return interruption.allows_more()

        if cluster is None:
            result = game.simulate(
                sides,
                battles,
                seed=seed,
                policy=policies,
                threads=threads,
                mode=mode,
                options=values,
                specialize=specialize,
                progress=progress,
            )
        else:
            from ..batches.arena import Arena, Terms
            from ..batches.spread import simulate_on

            arena = Arena([game], Terms(mode, values, policies, bool(specialize)))
            result = simulate_on(cluster, arena, sides, battles, seed, threads, bar.update)
    if result.battles < battles:
        terminal.note(f"Stopped after {result.battles:,} of {battles:,} battles.")
    if result.aborted:
        again = partial(game.simulate, sides, seed=result.seed, policy=policies, mode=mode, options=values)
        is_quick = (
            result.battles == battles
            and cluster is None
            and result.seconds < _SECONDS_TO_SEEK * result.aborted
        )
        number = _first_aborted(again, result.battles) if is_quick else "K"
        terminal.note(
            f"warning: {terminal.counted(result.aborted, 'battle')} aborted, at a limit or a fault. "
            f"To see why, run explain on the same battle with --seed {result.seed} --battle {number}"
        )
    if as_json:
        terminal.say_json(result.to_json())
    else:
        outcomes.show_simulation(result, sides)
    if result.battles < battles:
        raise typer.Exit(INTERRUPTED)


def _first_aborted(simulate: Callable[..., Simulation], battles: int) -> int:
    """Strides double until one holds an abort, and then halve."""
    first, stride, is_near = 0, 1, False
    while True:
        stride = min(stride, battles - first)
        if not simulate(stride, first_battle=first, specialize=False).aborted:
            first, stride = first + stride, stride if is_near else stride * 2
        elif stride == 1:
            return first
        else:
            stride, is_near = stride // 2, True
