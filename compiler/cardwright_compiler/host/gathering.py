"""Finds and reads the files that a list of SOURCEs stands for. It is quick, and parses nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from cardwright import CompileError, Error
from cardwright.contract.catalog import Source
from cardwright.contract.errors import UsageError
from cardwright.contract.files import read_bytes
from cardwright.contract.names import fold, nearest, suggest

from ..decoding import decode, plain_lines
from ..diagnostics import Related, Span, diagnose
from ..sources import CARDS, RULES, SCENARIOS, SUFFIXES, Heading, as_file, heading_of, is_sheet, suffix_of

MOST_FILE_BYTES = 16 << 20
MOST_BYTES = 64 << 20
MOST_FOLDER_ENTRIES = 50_000
LIBRARY = "std"

_BUNDLE = Path(os.path.realpath(str(import_module("cardwright_compiler.games").__file__))).parent


def gather(
    locations: Sequence[str], game: str | None = None, unsaved: Mapping[Path, str] | None = None
) -> list[Source]:
    """The rules and cards of these SOURCEs, with the game that they add to and the standard library.

    `game`, a SOURCE too, is the game of spreadsheets and of files that name none. `unsaved` holds an editor's
    texts by their real paths. Raises `Error` or `CompileError`.
    """
    if not game and locations and all(map(is_sheet, locations)):
        raise UsageError(
            f"A spreadsheet does not say which game it is for. Add --game GAME after {locations[0]}."
        )
    found = _Gathering((CARDS, RULES), unsaved)
    for location in [*([game] if game else []), *locations]:
        found.add(location)
    found.add_the_game([*([game] if game else []), *locations])
    found.add_folder(_BUNDLE / LIBRARY, bundled=True)
    sources = [source for source in found.sources.values() if suffix_of(source["name"]) != SCENARIOS]
    sources += found.sheets
    return sorted(sources, key=lambda source: (not source["bundled"], source["name"]))


def gather_texts(texts: Sequence[Source], loaded: Sequence[Source] = ()) -> list[Source]:
    """As `gather`, for sources that are in no file. Unless they are for another game, they add to the
    `loaded` ones, and each replaces the one whose path ends in its name."""
    found = _Gathering((CARDS, RULES))
    games = [{heading.game for heading in map(heading_of, some) if heading} for some in (texts, loaded)]
    is_adding = bool(loaded) and games[0] <= games[1]
    replaced = tuple(f"/{text['name']}" for text in texts)
    sources = [s for s in loaded if is_adding and not f"/{s['name']}".endswith(replaced)]
    if not is_adding:
        found.sources = {Path(str(number)): text for number, text in enumerate(texts)}
        found.add_the_game([])
        found.add_folder(_BUNDLE / LIBRARY, bundled=True)
        sources = [source for source in found.sources.values() if source["bundled"]]
    sources += [text for text in texts if suffix_of(text["name"]) != SCENARIOS]
    return sorted(sources, key=lambda source: (not source["bundled"], source["name"]))


def gather_scenarios(locations: Sequence[str]) -> list[Source]:
    """The scenario files of these SOURCEs themselves, without those of a game that they add to."""
    found = _Gathering((SCENARIOS,))
    for location in locations:
        found.add(location)
    return [source for source in found.sources.values() if suffix_of(source["name"]) == SCENARIOS]


def gather_additions(locations: Sequence[str]) -> list[Source]:
    """The rules, cards and sheets of these SOURCEs themselves."""
    found = _Gathering((CARDS, RULES))
    for location in locations:
        found.add(location)
    return [
        source for source in found.sources.values() if suffix_of(source["name"]) != SCENARIOS
    ] + found.sheets


def files_of(locations: Sequence[str]) -> dict[Path, Source]:
    """Every file of these SOURCEs themselves, by its real path."""
    found = _Gathering(SUFFIXES)
    for location in locations:
        found.add(location)
    return found.sources


@cache
def bundled_games() -> list[str]:
    return sorted(path.name for path in _BUNDLE.iterdir() if path.is_dir() and _is_game_folder(path))


def _is_game_folder(path: Path) -> bool:
    return path.name not in (LIBRARY, "__pycache__") and any(path.rglob(f"*{RULES}"))


def path_of(name: str, bundled: bool) -> Path:
    """Where a source of this name is on disk."""
    return _BUNDLE / name if bundled else Path(name)


def _located(code: str, span: Span, message: str, hint: str, related: Related = ()) -> CompileError:
    return CompileError([diagnose("error", code, span, message, hint, related)])


class _Gathering:
    def __init__(self, suffixes: tuple[str, ...], unsaved: Mapping[Path, str] | None = None) -> None:
        self._unsaved = unsaved or {}
        self.sheets: list[Source] = []
        self._suffixes = suffixes
        self._size = 0
        self.sources: dict[Path, Source] = {}

    def add(self, location: str) -> None:
        path = Path(location)
        # The os.path tests, unlike Path's, answer for any name, however long or odd.
        is_folder, is_file = os.path.isdir(location), os.path.isfile(location)  # noqa: PTH112, PTH113
        if fold(location) in bundled_games() and not (is_folder and any(sources_under(path))):
            self.add_folder(_BUNDLE / fold(location), bundled=True)
        elif is_folder:
            if not any(sources_under(path)):
                raise Error(f"The folder {location} holds no .cards, .rules or .scenarios file.")
            self.add_folder(path)
        elif (is_file or path in self._unsaved) and suffix_of(path.name) in SUFFIXES:
            self._add_file(path)
        elif is_file and is_sheet(location):
            self._add_sheet(path)
        elif is_file:
            kinds = ".cards, .rules, .scenarios, .csv, .tsv, .xlsx or .ods"
            raise Error(f"{location} is not a source. Name a {kinds} file.")
        else:
            raise _not_found(location)

    def add_folder(self, folder: Path, bundled: bool = False) -> None:
        for path in sources_under(folder):
            if suffix_of(path.name) in self._suffixes:
                self._add_file(path if bundled else _inside(folder, path), bundled)

    def _add_file(self, path: Path, bundled: bool = False) -> None:
        real = Path(os.path.realpath(path))
        # One file of a bundled game is still part of that game, and replaces nothing.
        if bundled or real not in self.sources:
            name = path.relative_to(_BUNDLE).as_posix() if bundled else str(path)
            name = name.encode("utf-8", "replace").decode()
            if real in self._unsaved:
                text = plain_lines(self._unsaved[real])
            elif bundled:
                text = plain_lines(self._read(path).decode())
            else:
                text = decode(self._read(path), name)
            self.sources[real] = {"name": name, "text": text, "bundled": bundled}

    def _add_sheet(self, path: Path) -> None:
        from ..sheets.tables import read_sheet

        if CARDS in self._suffixes:
            tables = read_sheet(self._read(path), str(path).encode("utf-8", "replace").decode())
            self.sheets += [table for table in tables if table not in self.sheets]

    def _read(self, path: Path) -> bytes:
        data = read_bytes(path, MOST_FILE_BYTES)
        self._size += len(data)
        if self._size > MOST_BYTES:
            raise Error(f"With {path}, the sources are larger than the limit of {MOST_BYTES >> 20} MB.")
        return data

    def add_the_game(self, locations: Sequence[str]) -> None:
        headings = self._headings() or self._headings_of_scenarios(locations)
        wanted = min(headings, key=lambda heading: not heading.defines)
        if not wanted.defines and not self._add_neighbours(wanted.game, locations):
            if wanted.game not in bundled_games():
                hint = suggest(wanted.game, bundled_games()) + " For a game of your own, name its folder too."
                if any(suffix_of(source["name"]) == RULES for source in self.sources.values()):
                    hint += f' One of its .rules files must begin "define game {wanted.game}".'
                raise _located("unknown-game", wanted.span, f'There is no game "{wanted.game}".', hint)
            if all(suffix_of(name) == SCENARIOS for name in locations):
                self._add_what_is_tested(wanted.game, locations)
            self.add_folder(_BUNDLE / wanted.game, bundled=True)
        for other in headings:
            if other.game != wanted.game:
                raise _located(
                    "wrong-game",
                    other.span,
                    f'This file is for the game "{other.game}", and another is for "{wanted.game}".',
                    "Give the files of one game at a time.",
                    [(wanted.span, "the other is here")],
                )

    def _headings(self) -> list[Heading]:
        return [heading for source in self.sources.values() if (heading := heading_of(source))]

    def _headings_of_scenarios(self, locations: Sequence[str]) -> list[Heading]:
        scenarios = gather_scenarios(locations)
        if headings := [heading for source in scenarios if (heading := heading_of(source))]:
            return headings
        if not (sources := [*self.sources.values(), *scenarios]):
            raise Error("Name at least one SOURCE: a bundled game, a file or a folder.")
        hint = 'Begin it with a line "game NAME", or "define game NAME" in the .rules file of a new game.'
        hint += f" The bundled games are: {', '.join(bundled_games())}." if bundled_games() else ""
        span = Span(as_file(sources[0]), 1)
        raise _located("missing-game", span, "This file does not say which game it is for.", hint)

    def _add_what_is_tested(self, game: str, scenario_files: Sequence[str]) -> None:
        """Scenarios named alone test the cards and rules of their game that lie beside them."""
        for folder in dict.fromkeys(Path(name).parent for name in scenario_files):
            for path in sorted(folder.glob("[!.]*")):
                heading = heading_at(folder, path) if suffix_of(path.name) in self._suffixes else None
                if heading and heading.game == game:
                    self._add_file(path)

    def _add_neighbours(self, game: str, locations: Sequence[str]) -> bool:
        """Adds an author's own game, if it is defined beside one of the files that were named."""
        for folder in dict.fromkeys(Path(name).parent for name in locations if Path(name).is_file()):
            beside = (heading_at(folder, path) for path in sorted(folder.glob(f"*{RULES}")))
            if any(heading and heading.defines and heading.game == game for heading in beside):
                for path in sources_under(folder):
                    heading = heading_at(folder, path) if suffix_of(path.name) in self._suffixes else None
                    of_game = heading.game == game if heading else suffix_of(path.name) == RULES
                    if of_game:
                        self._add_file(_inside(folder, path))
                return True
        return False


def heading_at(folder: Path, path: Path) -> Heading | None:
    try:
        text = decode(read_bytes(_inside(folder, path), MOST_FILE_BYTES), str(path))
    except Error:
        return None
    return heading_of({"name": str(path), "text": text, "bundled": False})


def _inside(folder: Path, path: Path) -> Path:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise Error(f"{path} is a link to a file outside {folder}. Copy the file in, or name it as a SOURCE.")
    if not path.is_file():
        raise Error(f"{path} is not a file that can be read.")
    return path


def sources_under(folder: Path) -> Iterator[Path]:
    """The source files under a folder. Hidden files and links to other folders are passed over."""

    def refuse(error: OSError) -> None:
        raise Error(f"{error.filename} cannot be read: {error.strerror}.")

    seen = 0
    for place, folders, names in os.walk(folder, onerror=refuse):
        seen += len(folders) + len(names)
        if seen > MOST_FOLDER_ENTRIES:
            raise Error(
                f"{folder} holds more than {MOST_FOLDER_ENTRIES:,} files. Name the game's own folder."
            )
        is_environment = "pyvenv.cfg" in names
        folders[:] = [] if is_environment else sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if suffix_of(name) in SUFFIXES and not name.startswith("."):
                yield Path(place, name)


def _not_found(location: str) -> Error:
    folder = Path(location).parent
    try:
        beside = [path.name for path in folder.iterdir() if path.is_dir() or suffix_of(path.name) in SUFFIXES]
    except (OSError, ValueError):
        beside = []
    if meant := nearest(location, bundled_games()):
        hint = f' Did you mean "{meant}"?'
    elif meant := nearest(Path(location).name, beside):
        hint = f' Did you mean "{folder / meant}"?'
    else:
        hint = f" The bundled games are: {', '.join(bundled_games())}." if bundled_games() else ""
    return Error(f'There is no game, file or folder named "{location}".{hint}')
