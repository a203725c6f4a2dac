"""Writes the statements of one function, and notes where it can resume."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import assert_never

from cardwright.contract.catalog import Shape
from cardwright.contract.layout import SiteKind

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import Liveness
from ..ir.operations import Operation
from ..ir.traits import is_atom
from ..ir.types import VOID, Type
from . import decisions
from .constants import domain_of
from .context import Context
from .expressions import Expressions

Lines = Iterator[str]


@dataclass(frozen=True)
class Resumption:
    point: int
    words: int
    restores: list[str]
    pause: str


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines] or ["    pass"]


class Statements(Expressions):
    def __init__(self, context: Context, function: ir.Function) -> None:
        super().__init__(context)
        self.function = function
        self.is_direct = function.direct
        self.resumptions: list[Resumption] = []
        self.first_point = ""
        self.attempts = False
        self._liveness = Liveness(function, context.pausing) if function.name in context.pausing else None
        self._numbers = count(1)
        self._labels: dict[str, int] = {}
        self._blocks = count(1)

    @property
    def way_out(self) -> str:
        """The statement that leaves the function when the battle has halted."""
        return (
            "return" if self.function.result == VOID else f"return {self.constant(self.function.result, 0)}"
        )

    def temporary(self, stem: str, of_type: Type) -> ir.Local:
        return ir.Local(of_type, f"{stem}~{next(self._numbers)}~0")

    def resumption(self, node: ir.Waiting) -> Resumption | None:
        if self._liveness is None:
            return None
        kept = self._liveness.kept(node)
        number, point = self.context.resume_point(kept, node.during), len(self.resumptions)
        self.first_point = self.context.constants.first_point(self.function.name, number - point)
        position, restores = 0, []
        for local in kept:
            cells = [f"frame[{position + word}]" for word in range(self.context.words(local.type))]
            restores.append(
                f"{self.local(local)} = "
                + (self.call(f"join{len(cells)}", *cells) if cells[1:] else cells[0])
            )
            position += len(cells)
        words = (word for local in kept for word in self.words(local))
        pause = self.call("pause_at", "b", *words, f"{self.first_point} + {point}")
        self.resumptions.append(Resumption(point, position, restores, pause))
        return self.resumptions[-1]

    def body(self, statements: ir.Body) -> list[str]:
        return [line for statement in statements for line in self._statement(statement)]

    def _block(self, head: str, statements: ir.Body) -> Lines:
        yield f"{head}:"
        yield from indented(self.body(statements))

    def _statement(self, node: ir.Statement) -> Lines:
        match node:
            case ir.If():
                yield from self._branch(node, "if")
            case ir.Switch():
                yield from self._switch(node)
            case ir.Loop(body=(ir.If(test=test, then=(ir.Break(),), otherwise=()), *rest)):
                yield from self._block(f"while {self.top(build.negation(test))}", tuple(rest))
            case ir.Loop():
                yield from self._block("while True", node.body)
            case ir.Block():
                label = self._labels[node.label] = next(self._blocks)
                yield from self._block("if block()", node.body)
                yield f"END_OF_BLOCK({label})"
            case ir.Attempt():
                yield from self._attempt(self.body(node.body), False)
            case ir.Leave():
                yield f"LEAVE_BLOCK({self._labels[node.label]})"
            case ir.Break():
                yield "break"
            case ir.Continue():
                yield "continue"
            case ir.Each() | ir.EachAbility():
                raise ir.NotLowered(node)
            case _:
                yield from self._simple(node)

    def _simple(self, node: ir.Simple) -> Lines:
        match node:
            case ir.Assign():
                yield f"{self.local(node.target)} = {self.top(node.value)}"
            case ir.Write():
                yield self._write(node)
            case ir.Invoke():
                yield from self._invoke(node)
            case ir.Log():
                yield from self._log(node)
            case ir.Roll() | ir.Pick() | ir.Choose():
                yield from decisions.write(self, node).splitlines()
            case ir.Return():
                yield f"return {self.top(node.value)}" if node.value else "return"
            case ir.Finish():
                yield from (self.call("finish", "b", node.winner), self.way_out)
            case ir.Fail():
                yield self.call("fail", "b", f"FAULT_{node.fault.name}", self.place(node.place))
            case ir.Step():
                yield self.call("step" if node.acts else "exert", "b", self.place(node.place))
            case ir.Turn():
                yield self.call("count_turns", "b", node.count, self.place(node.place))
            case ir.Mark():
                raise ir.NotLowered(node)
            case _:
                assert_never(node)

    def _write(self, node: ir.Write) -> str:
        """A set of several words that gains or loses one member is touched in one word."""
        cell, words = self.cell(node.variable, node.indexes), self.context.words(node.variable.type)
        if node.variable.region is ir.Region.PRONOUNS:
            return self.call(f"store{words}", "&b.state", node.value)
        match node.value:
            case ir.Op(
                operation=Operation.UNION | Operation.DIFFERENCE as how,
                operands=(ir.Read() as old, ir.Op(operation=Operation.SINGLE, operands=(member,))),
            ) if words > 1 and (old.variable, old.indexes) == (node.variable, node.indexes):
                if not self._may_be_outside(member, words):
                    return self.call(
                        "add_member" if how is Operation.UNION else "drop_member", f"&{cell}", member
                    )
        return f"{cell} = {self.top(node.value)}"

    def _branch(self, node: ir.If, word: str) -> Lines:
        yield from self._block(f"{word} {self.top(node.test)}", node.then)
        match node.otherwise:
            case (ir.If() as other,):
                yield from self._branch(other, "elif")
            case (_, *_):
                yield from self._block("else", node.otherwise)

    def _switch(self, node: ir.Switch) -> Lines:
        value = node.value
        if not is_atom(value):
            value = self.temporary("selected", value.type)
            yield from self._statement(ir.Assign(value, node.value))
        for position, case in enumerate(node.cases):
            word = "elif" if position else "if"
            yield from self._block(
                f"{word} {self.code(value)} == {self.named(domain_of(node.value), case.value)}", case.body
            )

    def _invoke(self, node: ir.Invoke) -> Lines:
        context, arguments = self.context, list(node.arguments)
        resumption = self.resumption(node) if node.function in context.pausing else None
        if resumption:
            # On resuming, the call is made again, and its arguments must not be worked out again.
            for position, argument in enumerate(arguments):
                if not is_atom(argument):
                    held = arguments[position] = self.temporary("argument", argument.type)
                    yield f"{self.local(held)} = {self.top(argument)}"
            yield f"RESUME_POINT({resumption.point})"
        call = self.call(context.function_name(node.function), "b", *arguments)
        yield f"{self.local(node.target)} = {call}" if node.target else call
        if resumption or node.function in context.finishing:
            yield "if is_halted(b):"
            yield from indented([*([resumption.pause] if resumption else []), self.way_out])

    def _attempt(self, lines: list[str], may_write: bool) -> Lines:
        self.attempts = True
        yield f"if ATTEMPT(b, &attempt, {int(may_write)}):"
        yield from indented(lines)
        yield f"end_attempt(b, &attempt, {int(may_write)})"

    def _log(self, node: ir.Log) -> Lines:
        words: list[str] = []
        amendments: list[str] = []
        for value in node.values:
            if self.context.can_fault(value):
                amended = [
                    self.call("amend", "b", len(words) + n, word) for n, word in enumerate(self.words(value))
                ]
                amendments += self._attempt(amended, True)
                value = ir.Const(value.type, -(value.type.shape in (Shape.MEMBER, Shape.ZONE)))
            words += self.words(value)
        logger = "log_step" if node.site.kind is SiteKind.ROLL else "log_event"
        logged = self.call(logger, "b", self.context.constants.site(node.site), node.node, *words)
        yield f"if is_logging(b) and {logged}:" if amendments else f"if is_logging(b): {logged}"
        yield from indented(amendments) if amendments else ()
