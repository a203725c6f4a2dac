"""The arguments and options that several commands share, and how they are read."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any

import typer

import cardwright
from cardwright.contract.catalog import Source as SourceText
from cardwright.contract.errors import UsageError
from cardwright.contract.names import fold
from cardwright.toolkit import built_folder, matchmaker_of
from cardwright_compiler import cached_project, is_sheet

from . import terminal

if TYPE_CHECKING:
    from cardwright_compiler import Project

_COUNT = re.compile(r"\d+(_\d+)*|\d{1,3}(,\d{3})+|\d+(\.\d+)?[eE]\d\d?", re.ASCII)
_SOURCE_HELP = "A bundled game's name, a file, a folder, a spreadsheet or a built module."

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE_HELP, show_default=False)]
Sources = Annotated[list[str], typer.Argument(metavar="SOURCE", help=_SOURCE_HELP, show_default=False)]
Sides = Annotated[
    list[str] | None,
    typer.Argument(metavar="SIDE", help='An army, or cards joined as "A + 2x B".', show_default=False),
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
        help="standard, random, trained, search:N, search:N:trained, or for odds best. "
        "Once for all sides, or once for each.",
    ),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="S", help="By default, one is drawn and reported.")
]
Threads = Annotated[int | None, typer.Option("--threads", metavar="T", help="By default, all cores.")]
SheetGame = Annotated[
    str | None, typer.Option("--game", metavar="GAME", help="The game that a spreadsheet's cards are for.")
]
Out = Annotated[
    str | None, typer.Option("--out", metavar="FILE", help="Write there, not to standard output.")
]
Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster", metavar="ADDRESS", help='Play on this Dask scheduler, or "local" to start one.'
    ),
]
Only = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="TAG", help="Only cards with one of these types or tags."),
]
Cost = Annotated[
    str | None, typer.Option("--cost", metavar="STAT", help="The stat that is a card's price, if not cost.")
]
Rarity = Annotated[
    str | None,
    typer.Option("--rarity", metavar="TAGS", help="The group of tags that ranks cards, if not rarity."),
]
Watch = Annotated[bool, typer.Option("--watch", help="Run again whenever a file changes.")]


def battles_option(about: str, most: int = 2**60) -> Any:
    """`-n`, which may be written as 1000000, 1,000,000 or 1e6."""

    def read(text: str) -> int:
        number = Decimal(text.replace(",", "")) if _COUNT.fullmatch(text) else Decimal(0)
        if not 1 <= number <= most or number != int(number):
            raise typer.BadParameter(f"Write an integer from 1 to {most:,}, such as 10000 or 1e6.")
        return int(number)

    return typer.Option("-n", "--battles", metavar="N", parser=read, help=about)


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


def retyped(
    sheet_game: str | None, mode: str | None, settings: list[str] | None, policy: list[str] | None
) -> list[str]:
    """These options as words of a command line, for a command that is suggested to the user."""
    given = {"--game": [sheet_game], "--mode": [mode], "--set": settings, "--policy": policy}
    return [
        word for flag, values in given.items() for value in values or () if value for word in (flag, value)
    ]


def open_game(
    source: str, engine: str | None = None, sheet_game: str | None = None, editable: bool = False
) -> cardwright.Game:
    """Loads a SOURCE, and shows its warnings and notes.

    A built module is compiled afresh from the sources that it holds, where its own code will not do:
    for the reference engine, and if its cards are to be `editable`.
    """
    if built_folder(source) and engine != "reference" and not editable:
        return cardwright.load(source, engine=engine)
    from cardwright_compiler import CompiledBuild

    project = open_project([source], sheet_game)
    show_remarks(project)
    return cardwright.Game(CompiledBuild(project), engine)


def open_project(sources: Sequence[str], sheet_game: str | None = None) -> Project:
    """The sources of one game. A built module gives those that it was built from."""
    from cardwright_compiler import gather

    built = [name for name in sources if built_folder(name)]
    if not built and sheet_game and built_folder(sheet_game):
        built = [sheet_game]
    if not built:
        return cached_project(gather(sources, sheet_game))
    if len(built) > 1:
        raise UsageError(f"{built[0]} and {built[1]} are each a whole game. Name one at a time.")
    return cached_project(_with_additions(built[0], [name for name in sources if name not in built]))


def _with_additions(module: str, additions: Sequence[str]) -> list[SourceText]:
    from cardwright_compiler import gather_additions, heading_of

    game, added = cardwright.load(module), gather_additions(additions)
    for source in added:
        heading = None if is_sheet(source["name"]) else heading_of(source)
        if heading and heading.game != fold(game.name):
            raise cardwright.Error(
                f"{source['name']} is for {heading.game}, and {module} is for {game.name}."
            )
    return [*matchmaker_of(game).catalog["sources"], *added]


def show_remarks(project: Project) -> None:
    """Raises its errors, or else shows the warnings and notes about the author's own files."""
    if project.has_errors:
        raise cardwright.CompileError(project.diagnostics)
    bundled = {source["name"] for source in project.sources if source["bundled"]}
    terminal.show_diagnostics(found for found in project.diagnostics if found.file not in bundled)


def check_not_a_source(out: str | None, sources: Sequence[str]) -> None:
    if out and os.path.realpath(out) in map(os.path.realpath, sources):
        raise UsageError(f"{out} is the file that is being read. Write to another.")


def without_sheets(sources: Sequence[str]) -> list[str]:
    """Those that can hold scenarios."""
    from cardwright_compiler import is_sheet

    return [name for name in sources if not is_sheet(name) and not built_folder(name)]


def by_game(sources: Sequence[str]) -> list[list[str]]:
    """Groups SOURCEs by the game that they name. Any that names none goes with the first."""
    from cardwright_compiler import files_of, heading_of

    if len(sources) == 1:
        return [list(sources)]
    groups: dict[str, list[str]] = {}
    for source in sources:
        headings = map(heading_of, files_of(without_sheets([source])).values())
        game = next((heading.game for heading in headings if heading), "")
        groups.setdefault(fold(cardwright.load(source).name) if built_folder(source) else game, []).append(
            source
        )
    unnamed = groups.pop("", [])
    first, *others = groups.values() or [[]]
    return [[*first, *unnamed], *others]


def has_c_compiler() -> bool:
    from cardwright_compiler import find_toolchain

    return find_toolchain() is not None


def engine_in_use(game: cardwright.Game, mode: str | None) -> str:
    """Its name. If it is the slow one for want of a C compiler, this says how to get the fast one."""
    name = matchmaker_of(game).engine(mode).name
    if name == "reference" and matchmaker_of(game).asked_engine is None:
        terminal.note(
            "note: There is no C compiler, so this runs on the slow reference engine. For the fast one, "
            'install gcc or clang, or in Cardwright\'s folder run: pip install ".[zig]"'
        )
    return name
