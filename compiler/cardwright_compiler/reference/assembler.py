"""Turns a function's statements into a flat list of instructions, so that it can resume at any of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, assert_never

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import MOST_STEPS, Fault, Status
from cardwright.contract.layout import SiteKind

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import Liveness
from ..ir.loops import spell_out_loops
from ..ir.nodes import Space
from ..ir.operations import Abort
from . import chance
from .chance import Action
from .expressions import BATTLE, RESULT, Expressions, Locals
from .run import Finished, Run

if TYPE_CHECKING:
    from .interpreter import Interpreter

Instruction = Callable[[Locals], int]
"""Gives the position of the next one, or END."""

END = -1
_Label = list[int]


class Assembly:
    def __init__(self, interpreter: Interpreter, function: ir.Function) -> None:
        function = spell_out_loops(function)
        self._interpreter = interpreter
        self._place = function.place
        self._made = Expressions(interpreter)
        self._liveness = (
            Liveness(function, interpreter.pausing) if function.name in interpreter.pausing else None
        )
        self._loops: list[tuple[_Label, _Label]] = []
        self._blocks: dict[str, _Label] = {}
        self.code: list[Instruction] = []
        self.kept: dict[int, list[tuple[int, ir.Local]]] = {}
        """For each instruction that may pause, its live locals and their positions."""
        self.during: dict[int, ir.During] = {}
        for parameter in function.parameters:
            self._made.position(parameter)
        self._body(function.body)
        self._jump([END])
        self.blanks = [0] * (len(self._made.positions) - len(function.parameters))

    def _body(self, body: ir.Body) -> None:
        for statement in body:
            self._statement(statement)

    def _jump(self, label: _Label) -> None:
        self.code.append(lambda _: label[0])

    def _turn_back(self, start: int) -> None:
        place = self._place

        def instruction(call: Locals) -> int:
            call[BATTLE].count_turns(1, place)
            return start

        self.code.append(instruction)

    def _then_next(self, action: Action) -> None:
        following = len(self.code) + 1

        def instruction(call: Locals) -> int:
            action(call)
            return following

        self.code.append(instruction)

    def _statement(self, node: ir.Statement) -> None:
        made, here = self._made, len(self.code)
        end: _Label = []
        match node:
            case ir.If():
                test, otherwise = made.thunk(node.test), list[int]()
                self.code.append(lambda call: here + 1 if test(call) else otherwise[0])
                self._body(node.then)
                if node.otherwise:
                    self._jump(end)
                otherwise.append(len(self.code))
                self._body(node.otherwise)
            case ir.Switch():
                value, starts = made.thunk(node.value), dict[int, int]()
                self.code.append(lambda call: starts.get(value(call), end[0]))
                for case in node.cases:
                    starts[case.value] = len(self.code)
                    self._body(case.body)
                    self._jump(end)
            case ir.Loop():
                again: _Label = []
                self._loops.append((end, again))
                self._body(node.body)
                self._loops.pop()
                again.append(len(self.code))
                self._turn_back(here)
            case ir.Block():
                self._blocks[node.label] = end
                self._body(node.body)
            case ir.Leave():
                self._jump(self._blocks[node.label])
            case ir.Break() | ir.Continue():
                self._jump(self._loops[-1][isinstance(node, ir.Continue)])
            case ir.Each() | ir.EachAbility() | ir.Attempt():
                raise ir.NotLowered(node)
            case _:
                self._simple(node)
        end.append(len(self.code))

    def _assign(self, position: int, value: ir.Expr, following: int) -> None:
        thunk = self._made.thunk(value)

        def instruction(call: Locals) -> int:
            call[position] = thunk(call)
            return following

        self.code.append(instruction)

    def _simple(self, node: ir.Simple) -> None:
        made, here = self._made, len(self.code)
        if self._liveness and isinstance(node, ir.Waiting):
            self.during[here] = node.during
            self.kept[here] = [(made.position(local), local) for local in self._liveness.kept(node)]
        match node:
            case ir.Return():
                self._assign(RESULT, node.value or build.FALSE, END)
            case ir.Assign():
                self._assign(made.position(node.target), node.value, here + 1)
            case ir.Write():
                self._then_next(_write(made, node))
            case ir.Invoke():
                self._then_next(_invoke(made, node))
            case ir.Roll():
                self._then_next(chance.roll(made, node))
            case ir.Pick():
                self._then_next(chance.pick(made, node))
            case ir.Choose():
                self._then_next(chance.choose(made, node))
            case ir.Log():
                self._then_next(_log(made, node))
            case ir.Mark(point=point):
                coverage = self._interpreter.coverage
                self._then_next(lambda _: coverage.ran.add(point))
            case ir.Step():
                self._then_next(lambda call: _step(call[BATTLE], node))
            case ir.Turn():
                pass  # This engine counts every turn and call by itself.
            case ir.Finish():
                winner = made.thunk(node.winner)
                self._then_next(lambda call: _finish(call[BATTLE], winner(call)))
            case ir.Fail():
                self._then_next(lambda _: _fail(node))
            case _:
                assert_never(node)


def _write(made: Expressions, node: ir.Write) -> Action:
    name, cell, value = node.variable.name, made.cell(node.variable, node.indexes), made.thunk(node.value)

    def to_scratch(call: Locals) -> None:
        call[BATTLE].scratch[name] = value(call)

    def to_state(call: Locals) -> None:
        call[BATTLE].state[name][cell(call)] = int(value(call))

    def to_row_count(call: Locals) -> None:
        state, rows = call[BATTLE].state, value(call)
        state[name][0] = rows
        for column in made.interpreter.columns:
            state[column.name][rows:] = []
            state[column.name] += [column.default] * (rows - len(state[column.name]))

    if node.variable.region is ir.Region.ROW_COUNT:
        return to_row_count
    return to_scratch if node.variable.space == Space.SCRATCH else to_state


def _invoke(made: Expressions, node: ir.Invoke) -> Action:
    routine, arguments = made.interpreter.routine(node.function), made.all(node.arguments)
    target = made.position(node.target) if node.target else RESULT

    def act(call: Locals) -> None:
        battle: Run = call[BATTLE]
        call[target] = (
            routine.resume(battle) if battle.frames else routine.call(battle, [a(call) for a in arguments])
        )

    return act


def _log(made: Expressions, node: ir.Log) -> Action:
    site, cause, thunks = (
        made.interpreter.sites.get(node.site, 0),
        made.thunk(node.node),
        made.all(node.values),
    )
    blanks = [-(value.type.shape in (Shape.MEMBER, Shape.ZONE)) for value in node.values]

    def act(call: Locals) -> None:
        battle: Run = call[BATTLE]
        if battle.log is None:
            return
        battle.record(site, cause(call), (), node.site.kind == SiteKind.ROLL)
        log, counts, values = battle.log, (battle.effort, battle.turns), blanks[:]
        if log[-1].site != site or log[-1].values:
            return
        # Logging must not change the battle, even where it faults.
        battle.log, before = None, battle.snapshot() if log.is_full else log[-1].variables
        for position, thunk in enumerate(thunks):
            try:
                values[position] = int(thunk(call))
            except Abort:
                battle.state = {name: list(cells) for name, cells in before.items()}
        battle.log, (battle.effort, battle.turns) = log, counts
        log[-1] = log[-1]._replace(values=tuple(values))

    return act


def _step(battle: Run, node: ir.Step) -> None:
    battle.steps += node.acts
    battle.effort = 0 if node.acts else battle.effort + 1
    if max(battle.steps, battle.effort) > MOST_STEPS:
        raise Abort(Fault.TOO_LONG, node.place)


def _finish(battle: Run, winner: int) -> None:
    battle.status, battle.winner = Status.DRAWN if winner < 0 else Status.WON, winner
    raise Finished


def _fail(node: ir.Fail) -> None:
    raise Abort(node.fault, node.place)
