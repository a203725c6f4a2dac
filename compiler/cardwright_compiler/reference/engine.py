"""The reference engine behind the runtime's contract."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from math import prod

from cardwright.contract.codes import MOST_PLAYERS, NOBODY, Fault, PolicyCode, Status
from cardwright.contract.layout import Cells as SomeCells
from cardwright.contract.match import Match
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_MEASURE, FIRST_WIN

from ..ir.liveness import pausing_functions
from ..ir.nodes import Region, Space, Variable
from ..ir.operations import Abort
from ..ir.program import Program, extents
from ..stack import deep_calls
from .interpreter import Interpreter, Watcher
from .machine import ReferenceMachine
from .run import Cells, Coverage, Finished, Run, Waiting

ASKING = (PolicyCode.ASK,) * MOST_PLAYERS


def filled(variables: Iterable[Variable], sizes: dict[str, int], given: SomeCells) -> Cells:
    found = {}
    for variable in variables:
        length = 0 if variable.region is Region.ROW else prod(extents(variable, sizes))
        cells = found[sys.intern(str(variable.name))] = [variable.default] * length
        for index, value in given.get(variable.name, {}).items():
            if index < len(cells):
                cells[index] = value
    return found


class ReferenceEngine:
    def __init__(self, program: Program, coverage: Coverage | None = None) -> None:
        self.program = program
        self.layout = program.layout
        pausing = pausing_functions(program.functions)
        columns = [variable for variable in program.variables.values() if variable.region is Region.ROW]
        self.interpreter = Interpreter(
            program.functions.__getitem__, program.sizes, program.sites, pausing, coverage, columns
        )

    def new_machine(self, match: Match) -> ReferenceMachine:
        variables, sizes = (
            self.program.variables.values(),
            self.program.sizes | {"memory": match.abilities.memory},
        )
        state = filled(
            (variable for variable in variables if variable.space == Space.STATE), sizes, match.start
        )
        tables = filled(
            (variable for variable in variables if variable.space == Space.MATCH), sizes, match.tables
        )
        return ReferenceMachine(self, match, Run(state, tables))

    def muster(self, battle: Run) -> None:
        battle.manual = True
        try:
            if self.program.set_up:
                self.interpreter.run(self.program.set_up, battle)
        except Abort as abort:
            _abort(battle, abort)
        except (Waiting, Finished):
            _abort(battle, Abort(Fault.NO_OPTION, self.program.functions[self.program.play].place))
        battle.manual, battle.steps = False, 0

    def run(self, battle: Run, policies: Sequence[int] = ASKING, answer: int | None = None) -> None:
        """Plays on until the battle waits or ends."""
        with deep_calls:
            self.run_watched(battle, policies, answer, None)

    def run_watched(
        self, battle: Run, policies: Sequence[int], answer: int | None, watcher: Watcher | None
    ) -> None:
        """The same, for a caller that is within `deep_calls`."""
        if battle.status != Status.PLAYING:
            return
        battle.policies, battle.answer, battle.effort, battle.turns = policies, answer, 0, 0
        try:
            try:
                if not battle.frames:
                    self.interpreter.run(self.program.play, battle)
                elif not self.interpreter.resume(battle, watcher):
                    return
                battle.status = Status.DRAWN
            except Finished:
                pass
            battle.site, battle.player, battle.options = 0, NOBODY, []
            self.measures(battle)
        except Waiting:
            pass
        except Abort as abort:
            _abort(battle, abort)

    def measures(self, battle: Run) -> dict[str, int]:
        battle.effort = battle.turns = 0
        return {found.name: self.interpreter.run(found.function, battle) for found in self.program.measures}

    def survey(self, battle: Run, asked: Iterable[tuple[int, int]]) -> list[int | None]:
        answers: list[int | None] = []
        trial = None
        for question, piece in asked:
            trial = trial or Run(battle.state.copy(), battle.tables, lent=battle.state)
            trial.effort = trial.turns = 0
            try:
                answers.append(self.interpreter.run(self.program.survey or "", trial, question, piece))
            except Abort:
                answers.append(None)
                trial = None
        return answers

    def tallied(self, battle: Run) -> list[int]:
        if battle.status == Status.ABORTED:
            return [ABORTED]
        places, start = [DRAWN if battle.status == Status.DRAWN else FIRST_WIN + battle.winner], FIRST_MEASURE
        for measure, value in zip(self.program.measures, self.measures(battle).values(), strict=True):
            places.append(start + value - measure.low)
            start += measure.high - measure.low + 1
        return places


def _abort(battle: Run, abort: Abort) -> None:
    battle.status, battle.winner, battle.fault, battle.site = Status.ABORTED, -1, abort.fault, abort.place
    battle.player, battle.frames, battle.options = NOBODY, [], []
