"""The compiled engine: a built extension module behind the `Engine` contract."""

from __future__ import annotations

import importlib.util
from pathlib import Path
from types import ModuleType
from typing import Any

from ._engine import LogRecord, Outcome
from ._errors import Error
from ._layout import Cells, Layout, Unpacked, Variables, pack
from ._match import Match
from ._state import State

_imported: dict[str, ModuleType] = {}


def import_extension(path: Path) -> ModuleType:
    """A module's name holds a hash of its code, so edited rules load beside the old ones."""
    name = path.name.partition(".")[0]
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


class _Packing(State):
    """The part of the engine's contract that needs the layout, which the module does not hold."""

    __slots__ = ()
    _engine_name = "compiled"
    _bytes: Any
    _set_bytes: Any
    _records: Any
    _result: Any

    def _variables(self) -> Variables:
        return Unpacked(self._match.layout["state"], self._bytes())

    def _set_variables(self, cells: Cells) -> None:
        self._set_bytes(pack(self._match.layout["state"], cells, self._bytes()))

    def _outcome(self) -> Outcome:
        return Outcome(*self._result())

    def _log(self) -> list[LogRecord]:
        record = self._match.layout["state"]
        return [
            LogRecord(site, node, values, Unpacked(record, data))
            for site, node, values, data in self._records()
        ]


class NativeEngine:
    name = "compiled"

    def __init__(self, path: Path, layout: Layout) -> None:
        self.layout = layout
        self.path = path
        self.module = import_extension(path)
        self._state_type: Any = type("State", (self.module.Core, _Packing), {"__slots__": ()})

    def new_state(self, match: Match) -> State:
        tables = pack(self.layout["tables"], match.tables)
        state: State = self._state_type._create(match, tables, pack(self.layout["state"], match.start))
        return state
