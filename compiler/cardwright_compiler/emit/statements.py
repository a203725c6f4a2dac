"""Writes the statements of one function, and notes where it can resume."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from ..ir import build
from ..ir import nodes as ir
from ..ir.types import VOID, Type
from ..lower.liveness import Liveness
from ..optimize.traits import is_atom
from . import decisions
from .context import Context
from .expressions import Expressions, bare
from .faces import only_tested, watched_test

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
        self.is_direct = function.name in context.direct
        self.resumptions: list[Resumption] = []
        self.attempts = False
        self._liveness = Liveness(function, context.pausing) if function.name in context.pausing else None
        self.tested_faces = only_tested(self, function, self._liveness) if self._liveness else set()
        self._numbers = count(1)
        self._labels: dict[str, int] = {}

    @property
    def way_out(self) -> str:
        """The statement that leaves the function when the battle has halted."""
        return (
            "return" if self.function.result == VOID else f"return {self.constant(self.function.result, 0)}"
        )

    def _code(self, value: ir.Expr) -> str:
        return watched_test(self, value, self.tested_faces) or super()._code(value)

    def temporary(self, stem: str, of_type: Type) -> ir.Local:
        return ir.Local(of_type, f"{stem}~{next(self._numbers)}~0")

    def resumption(self, node: ir.Statement) -> Resumption | None:
        if self._liveness is None:
            return None
        kept = self._liveness.kept(node)
        point, position, restores = self.context.resume_point(kept), 0, []
        for local in kept:
            cells = [f"frame[{position + word}]" for word in range(self.context.words(local.type))]
            restores.append(
                f"{self.local(local)} = "
                + (self.call(f"join{len(cells)}", *cells) if cells[1:] else cells[0])
            )
            position += len(cells)
        pause = self.call("pause_at", "b", *(word for local in kept for word in self.words(local)), point)
        self.resumptions.append(Resumption(point, position, restores, pause))
        return self.resumptions[-1]

    def body(self, statements: ir.Body) -> list[str]:
        return [line for statement in statements for line in self._statement(statement)]

    def _block(self, head: str, statements: ir.Body) -> Lines:
        yield f"{head}:"
        yield from indented(self.body(statements))

    def _statement(self, node: ir.Statement) -> Lines:
        match node:
            case ir.Assign():
                yield f"{self.local(node.target)} = {self.top(node.value)}"
            case ir.Write(
                value=ir.Op(
                    name="union" | "difference" as how,
                    operands=(ir.Read() as old, ir.Op(name="single", operands=(member,))),
                )
            ) if (
                (old.variable, old.indexes) == (node.variable, node.indexes)
                and (words := self.context.words(old.type)) > 1
                and not self._may_be_outside(member, words)
            ):
                yield self.call(
                    "add_member" if how == "union" else "drop_member", f"&{self.code(old)}", member
                )
            case ir.Write():
                yield f"{self.cell(node.variable, node.indexes)} = {self.top(node.value)}"
            case ir.Invoke():
                yield from self._invoke(node)
            case ir.If():
                yield from self._branch(node, "if")
            case ir.Switch():
                yield from self._switch(node)
            case ir.Loop(body=(ir.If(test=test, then=(ir.Break(),), otherwise=()), *rest)):
                yield from self._block(f"while {self.top(build.negation(test))}", tuple(rest))
            case ir.Loop():
                yield from self._block("while True", node.body)
            case ir.Block():
                # Resume points are numbered through the module, so these labels start past any of them.
                label = self._labels[node.label] = 1_000_000 + next(self._numbers)
                yield from self._block("if block()", node.body)
                yield f"LABEL({label})"
            case ir.Attempt():
                yield from self._attempt(self.body(node.body), False)
            case ir.Log():
                yield from self._log(node)
            case ir.Roll() | ir.Pick() | ir.Choose():
                yield from decisions.write(self, node).splitlines()
            case _:
                yield from self._simple(node)

    def _simple(self, node: ir.Statement) -> Lines:
        match node:
            case ir.Leave():
                yield f"GOTO({self._labels[node.label]})"
            case ir.Break() | ir.Continue():
                yield type(node).__name__.lower()
            case ir.Return():
                yield f"return {self.top(node.value)}" if node.value else "return"
            case ir.Finish():
                yield from (self.call("finish", "b", node.winner), self.way_out)
            case ir.Fail():
                yield self.call("fail", "b", int(node.fault), node.place)
            case ir.Step():
                yield self.call("step" if node.acts else "exert", "b", node.place)
            case ir.Turn():
                yield self.call("count_turns", "b", node.count, node.place)
            case _:
                raise AssertionError(f"{node} was not lowered")

    def _branch(self, node: ir.If, word: str) -> Lines:
        yield from self._block(f"{word} {bare(self.test(node.test))}", node.then)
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
            yield from self._block(f"{word} {self.code(value)} == {case.value}", case.body)

    def _invoke(self, node: ir.Invoke) -> Lines:
        context, arguments = self.context, list(node.arguments)
        resumption = self.resumption(node) if node.function in context.pausing else None
        if resumption:
            # On resuming, the call is made again, and its arguments must not be worked out again.
            for position, argument in enumerate(arguments):
                if not is_atom(argument):
                    held = arguments[position] = self.temporary("argument", argument.type)
                    yield f"{self.local(held)} = {self.top(argument)}"
            yield f"LABEL({resumption.point})"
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
                value = ir.Const(value.type, -(value.type.shape in ("member", "zone")))
            words += self.words(value)
        teller = "tell_step" if node.site.kind == "roll" else "tell"
        told = self.call(teller, "b", self.context.program.sites[node.site], node.node, *words)
        yield f"if is_logging(b) and {told}:" if amendments else f"if is_logging(b): {told}"
        yield from indented(amendments) if amendments else ()
