"""`cardwright new`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.files import write_atomically
from cardwright.contract.names import fold, suggest

from .. import options, terminal


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.", show_default=False)
    ],
    game: Annotated[
        str | None,
        typer.Option(
            "--game", metavar="GAME", help="Add to this bundled game. Without it, start a new game."
        ),
    ] = None,
    example: Annotated[
        str | None, typer.Option("--example", metavar="NAME", help="Copy this example from the manual.")
    ] = None,
) -> None:
    """Start a folder of your own cards and keywords, or a whole new game."""
    from cardwright_compiler import bundled_games

    from .. import starters

    if game is not None and fold(game) not in bundled_games():
        raise UsageError(f'There is no bundled game "{game}". {suggest(game, bundled_games())}')
    examples = starters.examples()
    if example is not None and game is not None:
        raise UsageError("Give --game or --example, not both.")
    if example is not None and fold(example) not in examples:
        raise UsageError(f'There is no example "{example}". {suggest(example, examples)}')
    if folder.is_file() or (folder.is_dir() and any(path.name[0] != "." for path in folder.iterdir())):
        raise Error(f"{folder} is there already, and is not an empty folder. Choose another name.")
    name = starters.name_for(folder)
    if name in bundled_games():
        raise UsageError(
            f"{name} is a bundled game. To add to it, name another folder and give --game {name}."
        )
    if example:
        starter = starters.copy_of(examples[fold(example)])
    else:
        starter = starters.addition(name, options.open_project([game])) if game else starters.new_game(name)
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in starter.files.items():
        write_atomically(folder / file, text.encode())
        terminal.say(str(folder / file))
    sides = " ".join(f'"{side}"' for side in starter.sides)
    place = shlex.quote(str(folder))
    then = f"simulate {place} {sides}" if sides else f"keywords {place}"
    terminal.note(f"\nNext:\n  cardwright test {place}\n  cardwright {then}")
