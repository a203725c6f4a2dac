"""Runs functions of the IR, turning each into a Python function when it is first called."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NoReturn

from ..ir.nodes import Function, Invoke, Site, Variable
from ..ir.operations import Abort
from ..stack import deep_calls
from . import run
from .assembler import Assembler
from .expressions import with_extreme
from .pauses import Pause, find_pauses
from .run import Coverage, Frame, Run, Waiting

Entry = Callable[..., int]
"""It takes the battle, then the arguments."""

Watcher = Callable[[Run, int, int], bool]
"""Hears of each resumed function that returns: the battle, how many frames have ended, and the result.

It gives True if the battle is of no more interest, and that is then left as it is.
"""


def _fail(fault: int, place: int) -> NoReturn:
    raise Abort(fault, place)


class Interpreter:
    def __init__(
        self,
        function: Callable[[str], Function],
        sizes: dict[str, int],
        sites: Mapping[Site, int] | None = None,
        pausing: Container[str] = (),
        coverage: Coverage | None = None,
        columns: Sequence[Variable] = (),
    ) -> None:
        self.function = function
        self.sizes = sizes
        self.sites = sites or {}
        self.pausing = pausing
        self.coverage = coverage or Coverage()
        self._routines: dict[str, Routine] = {}
        self._names: dict[str, str] = {}
        self._keys: dict[str, str] = {}
        self._numbers = count()
        self._globals: dict[str, Any] = {
            "run": run,
            "Waiting": Waiting,
            "fail": _fail,
            "with_extreme": with_extreme,
            "ran": self.coverage.ran,
            "disabled": self.coverage.disabled,
            "columns": columns,
        }

    def routine(self, name: str) -> Routine:
        if name not in self._routines:
            function = self.function(name)
            self._routines[name] = (Table if function.tabulated else Routine)(self, function)
        return self._routines[name]

    def named(self, value: object) -> str:
        """A name by which the Python functions can use it."""
        name = f"g{next(self._numbers)}"
        self._globals[name] = value
        return name

    def key_of(self, variable: Variable) -> str:
        """A name for the variable's key. Being the very object that a state has, it is found sooner."""
        if variable.name not in self._keys:
            self._keys[variable.name] = self.named(sys.intern(str(variable.name)))
        return self._keys[variable.name]

    def named_later(self, make: Callable[[], Entry]) -> str:
        """The name of a function that is made when it is first called."""

        def first_call(*arguments: Any) -> int:
            made = self._globals[name] = make()
            return made(*arguments)

        name = self.named(first_call)
        return name

    def name_of(self, function: str) -> str:
        if function not in self._names:
            self._names[function] = self.named_later(lambda: self.routine(function).entry)
        return self._names[function]

    def define(self, lines: list[str]) -> Entry:
        defined: dict[str, Entry] = {}
        exec(compile("\n".join(lines), "<rules>", "exec"), self._globals, defined)
        return defined["made"]

    def run(self, name: str, battle: Run, *arguments: int) -> int:
        """Calls a function from outside."""
        with deep_calls:
            return int(self.routine(name).entry(battle, *arguments))

    def resume(self, battle: Run, watcher: Watcher | None = None) -> bool:
        """Plays a paused battle on, within `deep_calls`. False if the watcher drops it.

        It goes from the innermost frame outwards, so that those which still wait afterwards are not touched.
        """
        frames, battle.frames, result = battle.frames, [], 0
        for ended, (name, position, kept) in enumerate(frames, 1):
            try:
                result = self.routine(name).resumed(position)(battle, result, *kept)
            except Waiting:
                battle.frames += frames[ended:]
                raise
            if watcher and watcher(battle, ended, result):
                return False
        return True

    def could_pause_in(self, name: str, frames: Sequence[Frame]) -> bool:
        """Whether a call of that function can leave such frames."""
        called: str | None = name
        with deep_calls:
            for function, position, kept in reversed(frames):
                if function != called or type(position) is not int:
                    return False
                pauses = self.routine(function).pauses
                if not 0 <= position < len(pauses) or len(kept) != len(pauses[position].kept):
                    return False
                statement = pauses[position].statement
                called = statement.function if isinstance(statement, Invoke) else None
        return called is None


class Routine:
    def __init__(self, interpreter: Interpreter, function: Function) -> None:
        self._interpreter = interpreter
        self.function = function
        self._resumed: dict[int, Entry] = {}

    @cached_property
    def _spelt_out(self) -> tuple[Function, list[Pause]]:
        return find_pauses(self.function, self._interpreter.pausing)

    @property
    def pauses(self) -> list[Pause]:
        return self._spelt_out[1]

    @cached_property
    def entry(self) -> Entry:
        return self.assembled()

    def assembled(self) -> Entry:
        return Assembler(self._interpreter, *self._spelt_out).from_the_start()

    def resumed(self, position: int) -> Entry:
        if position not in self._resumed:
            assembler = Assembler(self._interpreter, *self._spelt_out)
            self._resumed[position] = assembler.from_a_pause(self.pauses[position])
        return self._resumed[position]


class Table(Routine):
    def assembled(self) -> Entry:
        work_out, known = super().assembled(), dict[tuple[int, ...], int]()

        def look_up(battle: Run, *arguments: int) -> int:
            if arguments not in known:
                counts, battle.effort, battle.turns = (battle.effort, battle.turns), 0, 0
                known[arguments] = work_out(battle, *arguments)
                battle.effort, battle.turns = counts
            return known[arguments]

        return look_up
