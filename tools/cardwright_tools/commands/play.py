"""`cardwright play`"""

from typing import Annotated

import typer

from .. import options, terminal
from ..battles import open_battle
from ..drawing.replay import cast
from ..table import Table


def command(
    source: options.Source,
    sides: options.Sides = None,
    player: Annotated[int, typer.Option("--player", metavar="N", help="The side that you play.")] = 1,
    policy: options.Policy = None,
    seed: options.Seed = None,
    mode: options.Mode = None,
    settings: options.Settings = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
) -> None:
    """Play a battle against a policy. SOURCE may also be a saved game."""
    battle = open_battle(
        source,
        sides,
        seed=seed,
        number=None,
        mode=mode,
        settings=settings,
        engine=engine,
        sheet_game=sheet_game,
    )
    table = Table(battle.state, battle.seat(player), options.read_policy(policy))
    terminal.say("\n".join([battle.title, *cast(battle.state)]))
    terminal.say(f'You are Player {player}. Type an option\'s number, or "help".')
    table.play()
