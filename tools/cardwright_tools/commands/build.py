"""`cardwright build`"""

from pathlib import Path
from typing import Annotated

import typer

from cardwright.toolkit import matchmaker_of, without_folders
from cardwright_compiler import cached_project

from .. import options, terminal
from ..writing import Force, Writer


def command(
    source: options.Source,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="By default, generated/PACKAGE, or dist for a wheel."),
    ] = None,
    wheel: Annotated[
        bool, typer.Option("--wheel", help="Make a wheel that runs without Cardwright or a compiler.")
    ] = False,
    name: Annotated[
        str | None, typer.Option("--name", metavar="PACKAGE", help="By default, GAME_rules.")
    ] = None,
    version: Annotated[str, typer.Option("--version", metavar="V", help="The wheel's version.")] = "1.0",
    specialize: Annotated[
        bool, typer.Option("--specialize", help="Leave out all that these cards do not use.")
    ] = False,
    force: Force = False,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Compile a game and its cards into a module that can be shipped."""
    from cardwright_compiler import CompiledBuild

    from .. import shipping

    game = options.open_game(source, None, sheet_game)
    writer = Writer([source, sheet_game], force)
    package = shipping.package_name(game.name, name)
    build = CompiledBuild(cached_project(without_folders(matchmaker_of(game).catalog["sources"])))
    if wheel:
        files = [shipping.write_wheel(build, out or Path("dist"), package, version, specialize, writer)]
    else:
        files = shipping.write_module(build, out or Path("generated", package), specialize, writer)
    if as_json:
        terminal.say_json({"game": game.name, "package": package, "files": [str(file) for file in files]})
    else:
        terminal.say("\n".join(map(str, files)))
