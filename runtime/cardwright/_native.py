"""The compiled engine: the core module and a game's module, behind the `Engine` contract."""

from __future__ import annotations

import importlib.util
import threading
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ._engine import LogRecord, Outcome, Playouts
from ._errors import Error
from ._guide import Guide
from ._layout import Cells, Layout, Unpacked, Variables, pack
from ._match import Match
from ._state import State
from ._validation import is_in_range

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
    """The part of the engine's contract that needs the layout, which the modules do not hold."""

    __slots__ = ()
    _engine_name = "compiled"
    _arena: Any
    _adopt: Any
    _choose: Any
    _explore: Any
    _records: list[LogRecord]
    _result: Any

    def _variables(self) -> Variables:
        return Unpacked(self._match.layout["state"], self._dump())

    def _set_variables(self, cells: Cells) -> None:
        if not self._adopt(pack(self._match.layout["state"], cells, self._dump())):
            raise Error("The battle would not wait for the same choice in that position.")

    def _load(self, data: bytes) -> None:
        if not is_in_range(self._match, data) or not self._adopt(data):
            raise Error("This snapshot is cut short or altered.")

    def _outcome(self) -> Outcome:
        return Outcome(*self._result())

    def _log(self) -> list[LogRecord]:
        return list(self._records or ())

    def _decide(self, code: int) -> int:
        action: int | None = self._choose(code)
        if action is None:
            raise Error("The rules abort the battle when they weigh the options of this choice.")
        return action

    def _solve(self, codes: list[int], budget: int) -> tuple[list[float], int] | None:
        try:
            solved: tuple[list[float], int] | None = self._explore(codes, budget)
        except MemoryError:
            raise Error(
                "This battle's exact odds need too much memory. Use simulate to estimate them."
            ) from None
        return solved

    def _as_action(self, action: Any) -> int:
        if not hasattr(action, "__index__") or isinstance(action, bool):
            self._refuse(action)
        try:
            return int(action.__index__())
        except TypeError:
            self._refuse(action)


@cache
def _state_type(core: ModuleType) -> Any:
    return core.state_type(NativeState, __package__)


class NativeEngine:
    name = "compiled"

    def __init__(self, core_path: Path, module_path: Path, layout: Layout) -> None:
        self.layout = layout
        self.core_path = core_path
        self.path = module_path
        self.core = import_extension(core_path)
        self._rules: int = import_extension(module_path).rules()

    def new_state(self, match: Match) -> State:
        tables, start = pack(self.layout["tables"], match.tables), pack(match.layout["state"], match.start)
        arena = self.core.Arena(self._rules, Guide(self.core, match), tables, start)
        state: State = _state_type(self.core)._create(match, arena)
        return state


def specialized_playouts(engine: NativeEngine, module_path: Path, match: Match) -> Playouts:
    """Plays with a module that has the match's tables and starting state compiled in."""
    arena = engine.core.Arena(import_extension(module_path).rules(), Guide(engine.core, match), None, None)
    return partial(engine.core.specialized_playouts, arena)
