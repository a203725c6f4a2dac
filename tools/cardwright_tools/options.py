"""The arguments and options that several commands share, and how they are read."""

from __future__ import annotations

from typing import Annotated

import typer

import cardwright
from cardwright._errors import UsageError

_SOURCE_HELP = "A bundled game's name, a file, a folder or a built module."

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE_HELP, show_default=False)]
Sources = Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCE_HELP, show_default=False)]
Sides = Annotated[
    list[str] | None,
    typer.Argument(metavar="SIDE...", help='An army, or cards joined as "A + 2x B".', show_default=False),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Engine = Annotated[
    str | None,
    typer.Option("--engine", metavar="compiled|reference", help="By default, the fastest that works here."),
]
Mode = Annotated[str | None, typer.Option("--mode", metavar="NAME", help="Another way to play the game.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Set an option of the mode.")
]
Policy = Annotated[
    list[str] | None,
    typer.Option(
        "--policy",
        metavar="P",
        help="standard, random, search:N, or for odds best. Once for all sides, or once for each.",
    ),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="S", help="By default, one is drawn and reported.")
]
Threads = Annotated[int | None, typer.Option("--threads", metavar="T", help="By default, all cores.")]
SheetGame = Annotated[
    str | None, typer.Option("--game", metavar="GAME", help="The game that a spreadsheet's cards are for.")
]
Watch = Annotated[bool, typer.Option("--watch", help="Run again whenever a file changes.")]


def read_settings(settings: list[str] | None) -> dict[str, str]:
    """The `options` of the Python API, from each `--set`."""
    found = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise UsageError(f'Write --set OPTION=VALUE, not "{setting}".')
        found[name.strip()] = value.strip()
    return found


def read_policy(policy: list[str] | None) -> list[str]:
    """The `policy` of the Python API, from each `--policy`."""
    return policy or ["standard"]


def open_game(source: str, engine: str | None = None, sheet_game: str | None = None) -> cardwright.Game:
    """Loads a SOURCE, and shows its warnings and notes."""
    return cardwright.load(source, engine=engine)
