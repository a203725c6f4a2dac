"""`cardwright explain`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cardwright.contract.errors import UsageError
from cardwright.contract.files import TEXT_SUFFIXES
from cardwright.toolkit import match_of, saved_game

from .. import options, terminal
from ..battles import open_battle
from ..drawing.replay import Replay, cast
from ..writing import Force, Writer


def command(
    source: options.Source,
    sides: options.Sides = None,
    seed: options.Seed = None,
    number: Annotated[
        int | None,
        typer.Option(
            "--battle", metavar="K", help="Replay battle K, from 0, of the simulation with this seed."
        ),
    ] = None,
    player: Annotated[
        int | None, typer.Option("--player", metavar="N", help="Tell only what Player N saw.")
    ] = None,
    moves: Annotated[bool, typer.Option("--moves", help="Draw the board after every move.")] = False,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write a replay to step through.")
    ] = None,
    save: Annotated[Path | None, typer.Option("--save", metavar="FILE", help="Write a saved game.")] = None,
    force: Force = False,
    policy: options.Policy = None,
    mode: options.Mode = None,
    settings: options.Settings = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Tell one battle, roll by roll. SOURCE may also be a saved game."""
    writer = Writer([source, sheet_game], force)
    for path in filter(None, (save, html)):
        writer.check(path)
        if path.suffix.lower() in TEXT_SUFFIXES and not force:
            raise UsageError(f"{path} is a source's name, and would be read as one. Name another file.")
    if save and html and save.resolve() == html.resolve():
        raise UsageError("--save and --html name the same file. Give each its own.")
    battle = open_battle(
        source,
        sides,
        seed=seed,
        number=number,
        mode=mode,
        settings=settings,
        engine=engine,
        sheet_game=sheet_game,
    )
    state, viewer = battle.state, None if player is None else battle.seat(player)
    if battle.seed is not None or policy:
        state.playout(options.read_policy(policy))
    replay = Replay(state, viewer)
    if save:
        writer.write(save, saved_game(state))
    if html:
        from ..drawing import page

        writer.write(html, page.render(replay, battle.title).encode("utf-8", "replace"))
    if as_json:
        outcome = {"status": state.status, "winner": state.winner, "returns": state.returns}
        about = {"game": match_of(state).game.name, "seed": battle.seed, "battle": number or 0}
        terminal.say_json({**about, **outcome, "events": [asdict(event) for event in replay.events]})
    else:
        terminal.say("\n".join([battle.title, *cast(state), *replay.lines(moves)]).rstrip())
    for path in filter(None, (save, html)):
        terminal.note(f"Wrote {path}")
