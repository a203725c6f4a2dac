"""Runs functions of the IR, assembling each when it is first called."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property

from ..ir.nodes import Function, Site, Variable
from ..stack import deep_calls
from .assembler import END, Assembly
from .expressions import BATTLE, RESULT, Locals
from .run import Coverage, Run, Waiting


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
        self.columns = columns
        self._routines: dict[str, Routine] = {}

    def routine(self, name: str) -> Routine:
        if name not in self._routines:
            function = self.function(name)
            self._routines[name] = (Table if function.tabulated else Routine)(self, function)
        return self._routines[name]

    def run(self, name: str, battle: Run, *arguments: int) -> int:
        """Calls a function from outside, or resumes it if the battle has frames."""
        with deep_calls:
            routine = self.routine(name)
            return int(routine.resume(battle) if battle.frames else routine.call(battle, list(arguments)))


class Routine:
    def __init__(self, interpreter: Interpreter, function: Function) -> None:
        self._interpreter = interpreter
        self.function = function

    @cached_property
    def assembly(self) -> Assembly:
        return Assembly(self._interpreter, self.function)

    def call(self, battle: Run, arguments: list[int]) -> int:
        battle.count_turns(1, self.function.place)
        return self._go([battle, 0, *arguments, *self.assembly.blanks], 0)

    def resume(self, battle: Run) -> int:
        _, position, values = battle.frames.pop()
        call: Locals = [battle, 0, *[0] * len(self.function.parameters), *self.assembly.blanks]
        for (place, _), value in zip(self.assembly.kept[position], values, strict=True):
            call[place] = value
        return self._go(call, position)

    def _go(self, call: Locals, position: int) -> int:
        code = self.assembly.code
        try:
            while position != END:
                position = code[position](call)
        except Waiting:
            kept = tuple(int(call[place]) for place, _ in self.assembly.kept[position])
            call[BATTLE].frames.append((self.function.name, position, kept))
            raise
        result: int = call[RESULT]
        return result


class Table(Routine):
    @cached_property
    def _known(self) -> dict[tuple[int, ...], int]:
        return {}

    def call(self, battle: Run, arguments: list[int]) -> int:
        key = tuple(arguments)
        if key not in self._known:
            counts, battle.effort, battle.turns = (battle.effort, battle.turns), 0, 0
            self._known[key] = super().call(battle, arguments)
            battle.effort, battle.turns = counts
        return self._known[key]
