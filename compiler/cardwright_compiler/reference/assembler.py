"""Turns a function's statements into a Python function, which starts at its beginning or at a pause."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, assert_never

from ..ir import nodes as ir
from ..ir.nodes import Space
from .chance import Choice, Die, Draw
from .expressions import Expressions, counting, failure
from .nesting import Level, Lines
from .pauses import Pause, Way
from .telling import Telling

if TYPE_CHECKING:
    from .interpreter import Interpreter

_CASES_IN_A_ROW = 3


class Assembler:
    """It makes one Python function."""

    def __init__(self, interpreter: Interpreter, function: ir.Function, pauses: Sequence[Pause]) -> None:
        self._interpreter, self._function = interpreter, function
        self._pauses = {id(pause.statement): pause for pause in pauses}
        self._made, self._lines = Expressions(interpreter), Lines()
        self._loops: list[Level] = []
        self._blocks: dict[str, Level] = {}
        self._flags: list[str] = []

    def from_the_start(self) -> Callable[..., Any]:
        """It takes the battle and the arguments."""
        parameters = self._made.parameters(self._function.parameters)
        self._body(self._function.body)
        # One that calls no other is bounded by its caller's count.
        return self._finished(parameters, [f" {counting('1', self._function.place)}"] * self._made.calls)

    def from_a_pause(self, pause: Pause) -> Callable[..., Any]:
        """It takes the battle, the result of the call that it waited for, and the locals that it kept."""
        parameters = ["returned", *self._made.parameters(pause.kept)]
        self._resume(pause.way)
        return self._finished(parameters, [])

    def _finished(self, parameters: list[str], start: list[str]) -> Callable[..., Any]:
        self._lines.add("return 0")
        head, names = self._made.head(parameters) + start, [*self._made.names.values(), *self._flags]
        return self._interpreter.define(self._lines.finished(head, parameters, names))

    @contextmanager
    def _branch(self) -> Iterator[None]:
        """Lines that may not run, or not to their end."""
        surely_set = set(self._made.set)
        if self._lines.is_deep:
            with self._lines.apart():
                yield
        else:
            yield
        self._made.set = surely_set

    def _body(self, body: ir.Body) -> None:
        for statement in body:
            self._statement(statement)

    def _inner(self, head: str, body: ir.Body) -> None:
        with self._lines.under(head), self._branch():
            self._body(body)

    @contextmanager
    def _loop(self) -> Iterator[None]:
        with self._lines.loop() as level, self._branch():
            self._lines.add(counting("1", self._function.place))
            self._loops.append(level)
            yield
            self._loops.pop()

    @contextmanager
    def _block(self, label: str) -> Iterator[None]:
        with self._lines.loop() as level, self._branch():
            self._blocks[label] = level
            yield
            self._lines.jump((level, "break"))

    def _resume(self, way: Way) -> None:
        """The rest of the statement that the way leads through, then those after it."""
        (body, index), inner = way[0], way[1:]
        match node := body[index]:
            case ir.Invoke():
                if node.target:
                    self._lines.add(f"{self._made.target(node.target)} = returned")
            case ir.If() | ir.Switch():
                self._resume(inner)
            case ir.Block():
                with self._block(node.label):
                    self._resume(inner)
            case ir.Loop():
                flag = f"resumes{len(self._flags)}"
                self._flags.append(flag)
                self._lines.add(f"{flag} = True")
                with self._loop():
                    with self._lines.under(f"if {flag}:"), self._branch():
                        self._lines.add(f"{flag} = False")
                        self._resume(inner)
                    self._inner("else:", node.body)
            case _:
                self._statement(node)
        self._body(body[index + 1 :])

    def _statement(self, node: ir.Statement) -> None:
        match node:
            case ir.If():
                self._inner(f"if {self._made.text(node.test)}:", node.then)
                if node.otherwise:
                    self._inner("else:", node.otherwise)
            case ir.Switch():
                self._cases(
                    self._made.text(node.value), sorted({c.value: c.body for c in node.cases}.items())
                )
            case ir.Loop():
                with self._loop():
                    self._body(node.body)
            case ir.Block():
                with self._block(node.label):
                    self._body(node.body)
            case ir.Leave():
                self._lines.jump((self._blocks[node.label], "break"))
            case ir.Break():
                self._lines.jump((self._loops[-1], "break"))
            case ir.Continue():
                self._lines.jump((self._loops[-1], "continue"))
            case ir.Each() | ir.EachAbility() | ir.Attempt():
                raise ir.NotLowered(node)
            case _ if pause := self._pauses.get(id(node)):
                self._pausing(pause)
            case _:
                self._simple(node)

    def _cases(self, value: str, cases: list[tuple[int, ir.Body]]) -> None:
        """A search by halves."""
        if value != "t":
            self._lines.add(f"t = {value}")
        if len(cases) <= _CASES_IN_A_ROW:
            for position, (wanted, body) in enumerate(cases):
                self._inner(f"{'elif' if position else 'if'} t == {int(wanted)}:", body)
            return
        half = len(cases) // 2
        with self._lines.under(f"if t < {int(cases[half][0])}:"):
            self._cases("t", cases[:half])
        with self._lines.under("else:"):
            self._cases("t", cases[half:])

    def _pausing(self, pause: Pause) -> None:
        name = self._interpreter.named(self._function.name)
        frame = f"({name}, {pause.position}, ({''.join(map(self._kept, pause.kept))}))"
        with self._lines.under("try:"):
            self._simple(pause.statement)
        self._lines.add(f"except Waiting: battle.frames.append({frame}); raise")

    def _kept(self, local: ir.Local) -> str:
        return f"+{self._made.local(local)}, "

    def _assign(self, target: ir.Local | None, value: str) -> None:
        self._lines.add(f"{self._made.target(target)} = {value}" if target else value)

    def _simple(self, node: ir.Simple) -> None:
        made, lines, interpreter = self._made, self._lines, self._interpreter
        match node:
            case ir.Assign():
                self._assign(node.target, made.text(node.value))
            case ir.Return():
                lines.give(made.text(node.value) if node.value else "0")
            case ir.Invoke():
                self._assign(node.target, made.call(node.function, node.arguments))
            case ir.Write():
                self._write(node)
            case ir.Roll():
                self._assign(node.target, f"{interpreter.named(Die(interpreter, node).roll)}(battle)")
            case ir.Pick():
                pick = interpreter.named(Draw(interpreter, node).pick)
                self._assign(node.target, f"{pick}(battle, {made.text(node.source)})")
            case ir.Choose():
                self._choose(node)
            case ir.Log():
                telling = Telling(interpreter, node)
                tell = f"{interpreter.named(telling.tell)}(battle, {made.listed(telling.locals)})"
                lines.add(f"if battle.log is not None: {tell}")
            case ir.Mark():
                lines.add(f"ran.add({node.point})")
            case ir.Step():
                lines.add(f"battle.step({node.acts}, {node.place})")
            case ir.Turn():
                pass  # This engine counts turns and calls by itself.
            case ir.Finish():
                lines.add(f"battle.finish({made.text(node.winner)})")
            case ir.Fail():
                lines.add(failure(node.fault, node.place))
            case _:
                assert_never(node)

    def _write(self, node: ir.Write) -> None:
        made, name = self._made, self._interpreter.key_of(node.variable)
        value = made.text(node.value)
        if node.variable.space is Space.SCRATCH:
            self._lines.add(f"battle.scratch[{name}] = {value}")
        elif node.variable.region is ir.Region.ROW_COUNT:
            self._lines.add(f"battle.set_row_count({name}, {value}, columns)")
        else:
            made.records.add("state")
            self._lines.add(f"new = {value}; cell = {made.cell(node.variable, node.indexes)}")
            self._lines.add(f"if state[{name}][cell] != new: battle.own({name})[cell] = +new")

    def _choose(self, node: ir.Choose) -> None:
        made, choice = self._made, Choice(self._interpreter, node)
        given = f"{made.text(node.player)}, ({made.listed(group.options for group in node.groups)})"
        choose = self._interpreter.named(choice.choose)
        self._lines.add(f"group, member = {choose}(battle, {given}, ({made.listed(choice.locals)}))")
        groups: dict[str, list[int]] = {}
        for number, group in enumerate(node.groups):
            if group.member:
                groups.setdefault(made.target(group.member), []).append(number)
        for name, numbers in groups.items():
            self._lines.add(f"{name} = member if group in {tuple(numbers)} else 0")
        self._assign(node.target, "group")
