"""`cardwright odds`"""

from typing import Annotated

import typer

from cardwright import Error, Game
from cardwright.contract.errors import NoBestPlay
from cardwright.toolkit import matchmaker_of

from .. import aborts, options, outcomes, terminal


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
    sides, policies, values = sides or [], options.read_policy(policy), options.read_settings(settings)

    def abort_reason(policies: list[str], chance: float) -> str:
        program = matchmaker_of(game).catalog["modes"][matchmaker_of(game).mode(mode)]["program"]
        # A small battle is solved on the reference engine, to spare a build, and so it is played there too.
        is_unbuilt = engine is None and matchmaker_of(game).build.needs_building(program)
        match = matchmaker_of(Game(matchmaker_of(game).build, "reference") if is_unbuilt else game).match(
            sides, mode, values, None
        )
        return aborts.reason_in_odds(match, policies, chance, budget)

    try:
        odds = game.odds(sides, policy=policies, mode=mode, options=values, budget=budget)
    except NoBestPlay as error:
        anyhow = ["random" if name.strip().lower() == "best" else name for name in policies]
        chance = game.odds(sides, policy=anyhow, mode=mode, options=values, budget=budget).aborted
        raise Error(f"{error} One does so because {abort_reason(anyhow, chance)}.") from None
    reason = abort_reason(policies, odds.aborted) if odds.aborted else None
    if reason:
        terminal.note(
            f"warning: Some battles abort, and could have ended any way. One does so because {reason}."
        )
    if as_json:
        terminal.say_json({**odds.to_json(), "abort_reason": reason})
    else:
        outcomes.show_odds(odds, sides, outcomes.has_scores(game, mode))
