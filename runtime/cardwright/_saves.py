"""Snapshots, which suit one build, and saved games, which suit every later release."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._chronicle import log_of
from ._history import Step, begin_dictated, steps_of, take_step
from ._meaning import Meaning, cards_of_sides
from ._options import describe_action
from ._prebuilt import Prebuilt
from .contract.catalog import Source
from .contract.codes import CHANCE, MOST_PLAYERS, PolicyCode
from .contract.digests import DIGEST_SIZE, digest
from .contract.errors import CompileError, Error, UsageError
from .contract.files import is_same_file, is_source_file, read_bytes, write_atomically
from .contract.layout import SiteKind
from .contract.match import Match, Setup
from .contract.variables import Builtin

if TYPE_CHECKING:
    from ._game import Game
    from ._state import State

SAVE_FORMAT = "cardwright saved game"
SAVE_VERSION = 1
_SNAPSHOT_MARK = b"CWSNAP"
MOST_SAVE_BYTES = 256 << 20
_USE = re.compile(r"^[^\S\n]*use\s+(\w+)", re.MULTILINE)
_MODULE = re.compile(r"^define module (\w+)", re.MULTILINE)


def _build_of(state: State) -> str:
    match = state._match
    return f"{state._match.engine.name} {match.catalog['fingerprint']} {match.layout['fingerprint']}"


def snapshot(state: State) -> bytes:
    header = {
        "rules": state._match.catalog["fingerprint"],
        "build": _build_of(state),
        **_setup_json(state._match),
    }
    body = json.dumps(header).encode() + b"\n" + state._machine.dump()
    return _SNAPSHOT_MARK + digest(body) + body


def restore(game: Game, data: bytes) -> State:
    if (
        not isinstance(data, bytes | bytearray | memoryview)
        or bytes(data[: len(_SNAPSHOT_MARK)]) != _SNAPSHOT_MARK
    ):
        raise Error("This is not a snapshot. Make one with state.to_bytes().")
    data = bytes(data[len(_SNAPSHOT_MARK) :])
    checksum, body = data[:DIGEST_SIZE], data[DIGEST_SIZE:]
    if digest(body) != checksum:
        raise Error("This snapshot is cut short or altered.")
    header_text, _, dump = body.partition(b"\n")
    other_rules = Error(
        "This snapshot is from other rules, cards or engine. Only a saved game outlasts a change."
    )
    try:
        header = json.loads(header_text)
        if header["rules"] != game._catalog["fingerprint"]:
            raise other_rules
        state = _origin(game, header)
        if header["build"] != _build_of(state):
            raise other_rules
        take_step(state, ("restore", dump))
    except (KeyError, TypeError, ValueError):
        raise Error("This snapshot is cut short or altered.") from None
    return state


def unpickle(game: Game, setup: Setup, steps: list[Step]) -> State:
    state = game._matchmaker.matched(setup).origin.clone()
    for step in steps:
        take_step(state, step)
    return state


def _setup_json(match: Match) -> dict[str, Any]:
    setup = match.setup
    options = {option["variable"]: option for option in match.catalog["options"]}
    return {
        "sides": setup.sides,
        "mode": setup.mode,
        "options": {
            options[name]["name"]: match.show(value, options[name]["type"]) for name, value in setup.options
        },
        "position": setup.position,
    }


def _origin(game: Game, setup: dict[str, Any]) -> State:
    return game._matchmaker.match(
        setup["sides"], setup["mode"], setup["options"], setup["position"]
    ).origin.clone()


def save(state: State, path: str | os.PathLike[str]) -> None:
    own = (source["name"] for source in state._match.catalog["sources"] if not source["bundled"])
    if is_source_file(path) or any(is_same_file(path, name) for name in own):
        raise UsageError(f"{path} is a source file, which a saved game does not replace. Write to another.")
    write_atomically(path, saved_game(state))


def saved_game(state: State) -> bytes:
    match = state._match
    if any(isinstance(step, tuple) and step[0] == "restore" for step in steps_of(state)):
        raise Error("A restored or resampled state has no history, so it cannot be saved. Use to_bytes().")
    steps = list(_steps_in_words(state))
    saved = {
        "format": SAVE_FORMAT,
        "version": SAVE_VERSION,
        "game": match.catalog["game"],
        **_setup_json(match),
        "chance": "manual" if state._machine.is_manual() else "auto",
        "copies": "apart" if match.cell(state._machine.variables(), Builtin.COPIES_APART, 0) else "as one",
        "steps": steps,
        "streams": [str(stream) for stream in state._machine.streams()[: 1 + match.players]],
        "meaning": _meaning_json(match, steps),
        "sources": without_folders(_in_use(match.catalog["sources"])),
    }
    return json.dumps(saved, ensure_ascii=False, indent=1).encode("utf-8", "replace")


def _meaning_json(match: Match, steps: list[str | list[str | int]]) -> dict[str, Any]:
    meaning = Meaning(match)
    said = "\n".join({step if isinstance(step, str) else str(step[0]) for step in steps})
    quoted = {str(number): text for number, text in enumerate(meaning.texts) if text and text in said}
    return {"digest": meaning.digest, "sides": cards_of_sides(match), "quoted": quoted}


def without_folders(sources: list[Source]) -> list[Source]:
    """What is handed to others does not say where its author keeps their files."""
    folders = [Path(source["name"]).parts[:-1] for source in sources if not source["bundled"]]
    shared = len(os.path.commonprefix(folders))  # noqa: RUF071 - these are parts, not characters
    return [
        source if source["bundled"] else {**source, "name": "/".join(Path(source["name"]).parts[shared:])}
        for source in sources
    ]


def _in_use(sources: list[Source]) -> list[Source]:
    """Leaves out the library modules that nothing uses."""
    modules = {found[1]: s for s in sources if s["bundled"] and (found := _MODULE.search(s["text"]))}
    unused = {source["name"] for source in modules.values()}
    reached = [source for source in sources if source["name"] not in unused]
    for source in reached:
        for module in filter(None, map(modules.get, _USE.findall(source["text"]))):
            if module["name"] in unused:
                unused.remove(module["name"])
                reached.append(module)
    return [source for source in sources if source["name"] not in unused]


def _steps_in_words(state: State) -> Iterator[str | list[str | int]]:
    """Action numbers may differ in a later release."""
    follower = state._match.origin.clone()
    begin_dictated(follower)
    for action in manual_actions(state):
        words = _true_text(follower, action)
        alike = _reading(follower, words)
        yield words if len(alike) == 1 else [words, alike.index(action) + 1]
        follower.apply(action)


def manual_actions(state: State) -> Iterator[int]:
    """Every choice, die and draw so far, as the actions that play them again with manual chance."""
    for record in log_of(state):
        site = state._match.layout["sites"][record.site]
        if site["kind"] in (SiteKind.CHOICE, SiteKind.ROLL, SiteKind.PICK):
            action = record.values[site["kind"] == SiteKind.CHOICE]
            yield sorted(set(site["faces"])).index(action) if site["kind"] == SiteKind.ROLL else action


def _reading(state: State, words: object) -> list[int]:
    return [action for action in state.legal_actions() if _true_text(state, action) == words]


class SavedGame:
    @classmethod
    def in_file(cls, path: str | os.PathLike[str]) -> SavedGame:
        return cls(read_bytes(path, MOST_SAVE_BYTES), str(path))

    @classmethod
    def in_text(cls, text: str | bytes) -> SavedGame:
        if not isinstance(text, str | bytes):
            raise UsageError(f"A saved game is the text that to_save gave, not {text!r:.60}.")
        if len(text) > MOST_SAVE_BYTES:
            raise Error(f"This text is larger than the limit of {MOST_SAVE_BYTES >> 20} MB.")
        return cls(text, "This text")

    def __init__(self, data: str | bytes, name: str) -> None:
        self._name = name
        try:
            self._saved = saved = json.loads(_decoded(data), parse_float=_number)
        except json.JSONDecodeError as error:
            raise self._damaged(f"it is cut short, or is not JSON at line {error.lineno}") from None
        except (ValueError, RecursionError):
            raise self._damaged("it is some other kind of file") from None
        if not isinstance(saved, dict) or saved.get("format") != SAVE_FORMAT:
            raise self._damaged("it is some other kind of file")
        if self._field("version", int) > SAVE_VERSION:
            raise Error(f"{name} was saved by a later release of Cardwright (format {saved['version']}).")
        if saved["version"] < 1:
            raise self._damaged('its "version" is wrong')
        self.sources = [self._source(listed) for listed in self._field("sources", list)]

    def _source(self, listed: object) -> Source:
        match listed:
            case {"name": str(name), "text": str(text), "bundled": bool(bundled)}:
                return {"name": name, "text": text, "bundled": bundled}
        raise self._damaged('each of its "sources" needs a "name", a "text" and "bundled"')

    def own_game(self, engine: str | None) -> Game:
        from ._loader import from_sources

        try:
            return from_sources(self.sources, engine)
        except CompileError as error:
            raise self._damaged(
                f"the sources that it holds have errors:\n{str(error).removesuffix('.')}"
            ) from None

    def _damaged(self, why: str) -> Error:
        return Error(f"{self._name} cannot be opened as a saved game: {why}.")

    def _field(self, name: str, expected: type) -> Any:
        if not isinstance(self._saved.get(name), expected):
            raise self._damaged(f'its "{name}" is missing or wrong')
        return self._saved[name]

    def opened_in(self, game: Game) -> State:
        if self._has_rules_of(game):
            return self.replay(game)
        if isinstance(game._matchmaker.build, Prebuilt) and (
            origin := self._origin_that_means_the_same(game)
        ):
            return self._replayed(origin, self._rewordings(origin))
        return self.replay(self.own_game(game._matchmaker.asked_engine))

    def _origin_that_means_the_same(self, game: Game) -> State | None:
        if "meaning" not in self._saved:
            return None
        setup, meaning = self._setup(), self._field("meaning", dict)
        for sides in (setup["sides"], meaning.get("sides")):
            with contextlib.suppress(Error):
                origin = _origin(game, {**setup, "sides": sides})
                if Meaning(origin._match).digest == meaning.get("digest"):
                    return origin
        return None

    def _rewordings(self, origin: State) -> list[tuple[str, str]]:
        """The old and the new words of the card lines that the steps quote."""
        quoted = self._saved["meaning"].get("quoted")
        if not isinstance(quoted, dict) or not all(isinstance(text, str) for text in quoted.values()):
            raise self._damaged('its "meaning" is wrong')
        texts = enumerate(Meaning(origin._match).texts)
        return [(old, new) for number, new in texts if (old := quoted.get(str(number), new)) != new]

    def _setup(self) -> dict[str, Any]:
        wanted = {"sides": list, "mode": str, "options": dict, "position": str}
        return {name: self._field(name, expected) for name, expected in wanted.items()}

    def _has_rules_of(self, game: Game) -> bool:
        def texts(sources: list[Source]) -> list[str]:
            return sorted("\n".join(source["text"].splitlines()) for source in sources)

        return texts(self.sources) == texts(_in_use(game._catalog["sources"]))

    def replay(self, game: Game) -> State:
        setup = self._setup()
        try:
            state = _origin(game, setup)
        except Error as error:
            raise self._damaged(f"its set-up is wrong. {str(error).removesuffix('.')}") from None
        return self._replayed(state, [])

    def _replayed(self, state: State, rewordings: list[tuple[str, str]]) -> State:
        begin_dictated(state)
        for number, step in enumerate(self._field("steps", list), 1):
            words, which = step if isinstance(step, list) and len(step) == 2 else (step, 1)
            spellings = [words, *(str(words).replace(old, new) for old, new in rewordings)]
            alike = next(filter(None, (_reading(state, spelling) for spelling in spellings)), [])
            if type(which) is not int or not 0 < which <= len(alike):
                raise self._damaged(f"its step {number}, {step!r:.200}, does not fit the battle")
            state.apply(alike[which - 1])
        # A game that does not say was begun with each copy of a card as an option of its own.
        take_step(state, ("copies apart", self._saved.get("copies") != "as one"))
        take_step(state, ("play", (int(PolicyCode.ASK),) * state.players))
        streams = self._field("streams", list)
        if len(streams) != 1 + state.players or not all(map(_is_stream, streams)):
            raise self._damaged('its "streams" are wrong')
        take_step(state, ("streams", (*map(int, streams), *[0] * (MOST_PLAYERS - state.players))))
        if self._saved.get("chance") not in ("auto", "manual"):
            raise self._damaged('its "chance" is missing or wrong')
        if self._saved["chance"] == "auto":
            take_step(state, ("manual", False))
            take_step(state, ("play", (int(PolicyCode.ASK),) * state.players))
        return state


def _decoded(data: str | bytes) -> str:
    """An editor may have saved the file again, in an encoding of its own."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252")


def _number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _is_stream(text: object) -> bool:
    return (
        isinstance(text, str) and text.isascii() and text.isdigit() and len(text) <= 20 and int(text) < 2**64
    )


def _true_text(state: State, action: int) -> str:
    if state.player == CHANCE:
        return state.describe(action)
    return describe_action(state._match, action, state._machine.variables(), None)
