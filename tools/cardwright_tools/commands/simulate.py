"""`cardwright simulate`"""

from typing import Annotated

import typer

from cardwright.toolkit import matchmaker_of

from .. import aborts, options, outcomes, terminal
from ..interrupts import INTERRUPTED, Interruption

_BATTLES = {"compiled": 10_000, "reference": 1_000}
_SEARCHED_BATTLES = 100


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
    match = matchmaker_of(game).match(sides, mode, values, None)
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
            from ..batches.jobs import JobRunner, Terms
            from ..batches.spread import simulate_on

            runner = JobRunner([game], Terms(mode, values, policies, bool(specialize)))
            result = simulate_on(cluster, runner, sides, battles, seed, threads, bar.update)
    if result.battles < battles:
        terminal.note(f"Stopped after {result.battles:,} of {battles:,} battles.")
    reason = None
    if result.first_aborted is not None:
        # After Ctrl-C there is no time to play a runaway battle again.
        if result.battles == battles:
            reason = aborts.reason_in_battle(match, result.seed, result.first_aborted, policies)
        terminal.note(
            f"warning: {terminal.counted(result.aborted, 'battle')} aborted, and could have ended any way. "
            + (f"The first did so because {reason}. " if reason else "")
            + f"To see it, run explain with --seed {result.seed} --battle {result.first_aborted}"
        )
    if as_json:
        terminal.say_json({**result.to_json(), "abort_reason": reason})
    else:
        outcomes.show_simulation(result, sides, outcomes.has_scores(game, mode))
    if result.battles < battles:
        raise typer.Exit(INTERRUPTED)
