"""`cardwright odds`"""

from typing import Annotated

import typer

from .. import options, outcomes, terminal


def command(
    source: options.Source,
    sides: options.Sides = None,
    policy: options.Policy = None,
    mode: options.Mode = None,
    settings: options.Settings = None,
    budget: Annotated[
        int | None, typer.Option("--budget", metavar="N", help="Give up past this many distinct states.")
    ] = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Work out the exact odds of a small battle."""
    game = options.open_game(source, engine, sheet_game)
    odds = game.odds(
        sides or [],
        policy=options.read_policy(policy),
        mode=mode,
        options=options.read_settings(settings),
        budget=budget,
    )
    if as_json:
        terminal.say_json(odds.to_json())
    else:
        outcomes.show_odds(odds, sides or [])
