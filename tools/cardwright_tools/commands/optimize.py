"""`cardwright optimize`"""

from typing import Annotated

import typer

from .. import options, terminal


def command(
    source: options.Source,
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=1, max=100, help="How many armies to give.")
    ] = 5,
    kept: Annotated[
        list[str] | None, typer.Option("--with", metavar="CARD", help="Only armies that have this card.")
    ] = None,
    cards: Annotated[
        int | None, typer.Option("--cards", metavar="N", min=1, help="The most cards in any army.")
    ] = None,
    copies: Annotated[
        int | None,
        typer.Option("--copies", metavar="N", min=1, help="The most copies of a card in any army."),
    ] = None,
    all_cards: Annotated[
        bool, typer.Option("--all-cards", help="Build from the game's cards as well as your set.")
    ] = False,
    battles: Annotated[int | None, options.battles_option("In all, roughly.", 2**40)] = None,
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
    """Find the strongest legal armies or decks, and confirm them against the field."""
    from ..armies import Wishes
    from ..long_runs import LongRun
    from ..optimizing import summary
    from ..optimizing.finals import USUAL_BATTLES, Request, optimize

    game = options.open_game(source, engine, sheet_game)
    run = LongRun([game], mode, settings, policy)
    battles = battles or USUAL_BATTLES[run.engine]
    request = Request(battles, top, Wishes(cards, copies, all_cards), tuple(kept or ()))
    with run.playing(("optimize", request), seed, cluster, threads) as (arena, seed):
        result = optimize(arena, request, seed)
    if as_json:
        terminal.say_json(result)
    else:
        summary.show(result)
    summary.show_remarks(result)
    run.finish()
