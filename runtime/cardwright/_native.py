"""The compiled engine: the core module and a game's module."""

from __future__ import annotations

import importlib.util
import threading
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ._blind_search import search_imagined_battles
from ._core_tables import CoreTables
from ._imagining import holds_a_secret
from ._policies import Seats, is_search
from ._prepared import PreparedCards
from ._simulate import Brief, BriefRun, stepping
from ._state import State
from .contract.ability_tables import Needs
from .contract.activities import UnderWay
from .contract.engine import BuiltModule, EngineName, LogRecord, Machine, Outcome, Playouts
from .contract.errors import Error
from .contract.header import POSITION_OFFSET
from .contract.layout import Cells, Unpacked, Variables, activities_in_frames, pack
from .contract.match import Match
from .contract.sides import Roster
from .contract.tally import tally_size
from .contract.validation import is_in_range
from .contract.wanted import check_wanted

_imported: dict[str, ModuleType] = {}
_importing = threading.Lock()


def import_extension(path: Path) -> ModuleType:
    """A module's name holds a hash of its code, so edited rules load beside the old ones."""
    name = path.name.partition(".")[0]
    with _importing:
        if name not in _imported:
            spec = importlib.util.spec_from_file_location(name, path)
            try:
                if spec is None or spec.loader is None:
                    raise ImportError("it is not a module for this Python")
                module = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(module)
            except ImportError as error:
                raise Error(f"The built module {path} cannot be loaded: {error}. Build it again.") from None
            _imported[name] = module
    return _imported[name]


class NativeState(State):
    """The Python half of a compiled state. The core module adds the other."""

    __slots__ = ()
    _workspace: Any

    @property
    def _machine(self) -> Machine:
        return _NativeMachine(self)


class _NativeMachine:
    """The core's methods, and those that need the layout, which the modules do not hold."""

    __slots__ = ("_core", "_match")

    def __init__(self, state: NativeState) -> None:
        self._core: Any = state
        self._match = state._match

    def muster(self) -> None:
        self._core._muster()

    def advance(self, codes: list[int]) -> None:
        self._core._advance(codes)

    def decide(self, code: int) -> int:
        seat = self._core.player
        if is_search(code) and holds_a_secret(self._core, seat, is_asked=True):
            return search_imagined_battles(self._core, seat, code)
        action: int | None = self._core._choose(code)
        if action is None:
            raise Error("The rules abort the battle when they weigh the options of this choice.")
        return action

    def reseed(self, seed: int, battle: int) -> None:
        self._core._reseed(seed, battle)

    def streams(self) -> list[int]:
        return list(self._core._streams())

    def set_streams(self, streams: list[int]) -> None:
        self._core._set_streams(streams)

    def skip_draw(self, player: int) -> None:
        self._core._skip_draw(player)

    def is_manual(self) -> bool:
        return bool(self._core._is_manual())

    def set_manual(self, manual: bool) -> None:
        self._core._set_manual(manual)

    def pending_site(self) -> int:
        return int(self._core._pending_site())

    def outcome(self) -> Outcome:
        return Outcome(*self._core._result())

    def variables(self) -> Variables:
        return Unpacked(self._match.layout["state"], self._core._dump())

    def set_variables(self, cells: Cells) -> None:
        if not self._core._adopt(pack(self._match.layout["state"], cells, self.dump())):
            raise Error("The battle would not wait for the same choice in that position.")

    def dump(self) -> bytes:
        return bytes(self._core._dump())

    def position(self) -> bytes:
        return self.dump()[POSITION_OFFSET:]

    def load(self, data: bytes) -> None:
        if not is_in_range(self._match, data) or not self._core._adopt(data):
            raise Error("This snapshot is cut short or altered.")

    def start_log(self) -> None:
        self._core._start_log()

    def log(self) -> list[LogRecord]:
        return list(self._core._records or ())

    def under_way(self) -> UnderWay:
        return activities_in_frames(self._match.layout, self._core._dump())

    def survey(self, asked: list[tuple[int, int]]) -> list[int | None]:
        answers: list[int | None] = self._core._survey(asked)
        return answers

    def drop_choice(self) -> None:
        self._core._drop_choice()

    def tallied(self) -> list[int]:
        return list(self._core._tallied())

    def playouts(self, seed: int, first: int, count: int, codes: list[int], /) -> list[int]:
        """Once a search has met a secret that it cannot redeal, battles are played with their histories."""
        core, searches = self._core, any(map(is_search, codes))
        if not (searches and core._has_stopped_a_search()):
            tally: list[int] = core._playouts(seed, first, count, codes)
            if not (searches and core._has_stopped_a_search()):
                return tally
        return stepping(core, Seats(codes, {}))(seed, first, count, codes)

    def solve(self, codes: list[int], budget: int) -> tuple[list[float], int] | None:
        try:
            solved: tuple[list[float], int] | None = self._core._explore(codes, budget)
        except MemoryError:
            raise Error(
                "This battle's exact odds need too much memory. Use simulate to estimate them."
            ) from None
        return solved

    def redeal(self, player: int) -> tuple[int, ...] | None:
        actions: tuple[int, ...] | None = self._core._redeal(player)
        return actions


@cache
def _state_type(core: ModuleType) -> Any:
    return core.state_type(NativeState, __package__)


class NativeEngine:
    name = EngineName.COMPILED

    def __init__(self, built: BuiltModule, roster: Roster) -> None:
        self.layout = built.layout
        self.core = import_extension(built.core)
        self._rules: int = import_extension(built.module).rules()
        self._prepared = PreparedCards(self.core, self._rules, self.layout, roster)

    def needs(self, match: Match) -> Needs:
        packed = self._prepared.stock.pack(self._prepared.lineup(match))
        # With too many pieces, the match's own listing says which has no room.
        return Needs(*packed[0]) if packed else match.abilities.needs

    def packed(self, match: Match) -> tuple[bytes, bytes]:
        """The tables and the first state of a match that has room in this build."""
        _, tables, start = self._prepared.stock.pack(self._prepared.lineup(match))
        return tables, start

    def copied(self, data: dict[str, Any]) -> dict[str, Any]:
        made: dict[str, Any] = self.core.copied(data)
        return made

    def new_state(self, match: Match) -> State:
        workspace = self.core.Workspace(self._rules, CoreTables(self.core, match), *self.packed(match))
        state: State = _state_type(self.core)._create(match, workspace)
        return state

    def play_briefly(self, matches: Sequence[tuple[Match, list[int]]], run: BriefRun) -> list[Brief | None]:
        """Fields and plays each match under its policies, without a state. See `BriefRun`."""
        lineups = [self._prepared.lineup(match, codes, tally_size(match)) for match, codes in matches]
        done = self._prepared.stock.play(lineups, *run)
        while done < len(lineups):
            check_wanted()
            done += self._prepared.stock.play(lineups[done:], *run)
        return [lineup.result() for lineup in lineups]

    def play_briefly_from(self, state: State, codes: list[int], run: BriefRun) -> Brief | None:
        native: Any = state
        played: Brief | None = native._play_briefly(run.seed, run.first, run.battles, codes, run.patience)
        return played

    def specialized_playouts(self, module: Path, match: Match) -> Playouts:
        """Plays with a module that has the match's tables and starting state compiled in."""
        rules = import_extension(module).rules()
        workspace = self.core.Workspace(rules, CoreTables(self.core, match), None, None)
        return partial(self.core.specialized_playouts, workspace)
