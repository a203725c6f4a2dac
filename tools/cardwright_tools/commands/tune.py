"""`cardwright tune`"""

from typing import Annotated

import typer

from cardwright.contract.errors import UsageError

from .. import options, terminal


def command(
    source: options.Source,
    vary: Annotated[
        list[str],
        typer.Option(
            "--vary",
            metavar="CARD.STAT=A..B",
            help='Also "CARD (FACE).STAT", "CARD.KEYWORD" or "CARD.2 damage". Several make a grid.',
            show_default=False,
        ),
    ],
    sides: options.Sides = None,
    target: Annotated[
        float, typer.Option("--target", metavar="PERCENT", help="The win rate wanted for the first side.")
    ] = 50,
    in_armies: Annotated[
        bool, typer.Option("--in-armies", help="The side is one card, which plays in random armies.")
    ] = False,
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
    """Sweep numbers on cards, and find the values nearest a win rate. One side meets the field."""
    from ..long_runs import LongRun
    from ..tuning import summary
    from ..tuning.curve import USUAL_BATTLES, Request, tune

    if not 0 <= target <= 100:
        raise UsageError(f"--target is a percentage from 0 to 100, not {target}.")
    game = options.open_game(source, engine, sheet_game, editable=True)
    run = LongRun([game], mode, settings, policy)
    battles = battles or USUAL_BATTLES[run.engine]
    request = Request(tuple(sides or ()), tuple(vary), battles, target / 100, in_armies)
    with run.playing(("tune", request), seed, cluster, threads) as (arena, seed):
        result = tune(arena, request, seed)
    run.finish()
    for note in result["notes"]:
        terminal.note(f"note: {note}")
    if as_json:
        terminal.say_json(result)
    else:
        summary.show(result, sides[0] if sides else "Player 1")
    if "error" in result:
        terminal.note(f"error: {result['error']}")
        raise typer.Exit(1)
    if reason := result["abort_reason"]:
        terminal.note(f"warning: Some battles aborted, but they cannot change the answer. {reason}")
