"""Writes one function for lanes. Control flow becomes masks: a jump takes its lanes out until they rejoin."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from math import prod
from typing import assert_never

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import Fault

from ...ir import build
from ...ir import nodes as ir
from ...ir.operations import Operation
from ...ir.program import extents
from ...ir.traits import size
from ...ir.types import FLAG, NUMBER, Type
from ...ir.walk import walk
from ...optimize.lanes import holds
from ...optimize.plans import LanesPlan
from ..context import Context
from ..naming import Namer
from ..statements import indented

_WORTH_SKIPPING = 100
_SIZE_OF_A_DRAW = 15
_WIDEST_VECTOR = 16
# In narrow lanes these can only be the compiler's own starts for a highest or a lowest.
_EXTREMES = {NUMBER.low: "lanes(LANE_MIN)", NUMBER.high: "lanes(LANE_MAX)"}


def lane_name(context: Context, function: str) -> str:
    return context.function_name(f"{function} in lanes")


def _lane_number(of_type: Type, value: int) -> str:
    bits = -value if of_type == FLAG else (value + 2**31) % 2**32 - 2**31
    return "INT32_MIN" if bits == NUMBER.low else str(int(bits))


def constant(value: ir.Const) -> str:
    if value.type.shape == Shape.NUMBER and value.value in _EXTREMES:
        return _EXTREMES[value.value]
    return f"lanes({_lane_number(value.type, value.value)})"


def _is_worth_skipping(body: ir.Body) -> bool:
    """Whether some lane takes a branch is hard to predict, so a short one is run for nobody instead."""
    nodes = list(walk(body))
    draws = sum(isinstance(node, ir.Op) and node.operation == Operation.DRAW for node in nodes)
    is_open_ended = any(isinstance(node, ir.Call | ir.Invoke | ir.Loop) for node in nodes)
    return is_open_ended or size(body) + draws * _SIZE_OF_A_DRAW > _WORTH_SKIPPING


class LaneWriter:
    def __init__(self, context: Context, plan: LanesPlan, function: ir.Function) -> None:
        self._context = context
        self._program, self._bits = plan.program, plan.bits
        self._name = Namer(context.function_name, {"w", "mask", "result", "fresh", "playing"})
        self._numbers = count(1)
        self._mentions = Counter(node.name for node in walk(function) if isinstance(node, ir.Local))
        self._rejoining: dict[object, str] = {}
        self.locals: dict[str, None] = {}
        self.lines: list[str] = []

    def local(self, name: str) -> str:
        self.locals[self._name(name)] = None
        return self._name(name)

    def hold(self, stem: str, code: str) -> str:
        name = self.local(f"{stem}~{next(self._numbers)}~2")
        self.lines.append(f"{name} = {code}")
        return name

    @contextmanager
    def _under(self, head: str | None) -> Iterator[None]:
        outer, self.lines = self.lines, []
        yield
        self.lines = outer + ([f"{head}:", *indented(self.lines)] if head else self.lines)

    # ---- Expressions. A fault counts only in the lanes of `mask`.

    def value(self, node: ir.Expr, mask: str) -> str:
        match node:
            case ir.Const():
                return constant(node)
            case ir.Local():
                return self.local(node.name)
            case ir.Read():
                cells, index = self._cells(node.variable, node.indexes)
                if isinstance(index, ir.Const):
                    return f"{cells}[{index.value}]"
                return f"lanes_read({cells}, {self._length(node.variable)}, {self.value(index, mask)})"
            case ir.Lookup():
                entries = [_lane_number(node.type, cell) for cell in node.table]
                table = self._context.named_table(
                    node.name, "int32_t", entries + ["0"] * (-len(entries) % _WIDEST_VECTOR)
                )
                # A true flag is all ones in a lane, which is no position.
                index = build.convert(node.index, NUMBER) if node.index.type == FLAG else node.index
                return f"lanes_lookup({table}, {len(entries)}, {self.value(index, mask)})"
            case ir.Call():
                return self._call(node, mask)
            case ir.Either():
                test = self.hold("test", self.value(node.test, mask))
                then = self.value(node.then, f"lanes_intersect({mask}, {test})")
                otherwise = self.value(node.otherwise, f"lanes_difference({mask}, {test})")
                return f"lanes_blend({test}, {then}, {otherwise})"
            case ir.Op():
                return self._operation(node, mask)
            case ir.Fold() | ir.Argument() | ir.ModeIs():
                raise ir.NotLowered(node)
            case _:
                assert_never(node)

    def _call(self, node: ir.Call | ir.Invoke, mask: str) -> str:
        arguments = [self.value(argument, mask) for argument in node.arguments]
        return f"{lane_name(self._context, node.function)}({', '.join(('w', mask, *arguments))})"

    def _length(self, variable: ir.Variable) -> int:
        return prod(extents(variable, self._program.sizes))

    def _cells(self, variable: ir.Variable, indexes: tuple[ir.Expr, ...]) -> tuple[str, ir.Expr]:
        index = indexes[0] if indexes else build.number(0)
        for later, length in zip(indexes[1:], extents(variable, self._program.sizes)[1:], strict=True):
            index = build.add(build.scaled(index, length), later)
        return f"w.{self._context.field_name(variable.name)}", index

    def _operation(self, node: ir.Op, mask: str) -> str:
        facts = node.operation.facts
        if facts.lanes is None:
            raise ir.NotLowered(node)
        if facts.is_lazy and any(
            isinstance(n, ir.Call) or getattr(n, "place", 0) for n in walk(node.operands[1])
        ):
            left = self.hold("test", self.value(node.operands[0], mask))
            undecided = (
                f"lanes_{'intersect' if node.operation is Operation.AND else 'difference'}({mask}, {left})"
            )
            return f"lanes_{facts.lanes}({left}, {self.value(node.operands[1], undecided)})"
        operands = [self.value(operand, mask) for operand in node.operands]
        if not facts.lanes:
            was_flag = node.operands[0].type == FLAG
            if was_flag == (node.type == FLAG):
                return operands[0]
            return f"lanes_{'number' if was_flag else 'occupied'}({operands[0]})"
        match node.operation, node.operands:
            case Operation.DRAW, (ir.Const(value=seats), _, _):
                return f"lanes_draw(w, {mask}, {seats}, {operands[1]}, {operands[2]})"
            case Operation.NTH_MEMBER | Operation.COUNT | Operation.FIRST, (members, *_):
                operands.append(str(self._members(members.type)))
            case Operation.CONTAINS | Operation.SINGLE, (*_, member):
                is_bounded = member.type.shape == Shape.MEMBER and self._members(member.type, 1) <= self._bits
                operands.append(str(self._members(member.type) if is_bounded else 0))
        may_outgrow = Fault.OVERFLOW in facts.faults and not holds(self._bits, node.type.low, node.type.high)
        if facts.checked and (node.place or not facts.scalar or may_outgrow):
            return f"lanes_checked_{facts.lanes}(w, {mask}, {', '.join(operands)})"
        return f"lanes_{facts.lanes}({', '.join(operands)})"

    def _members(self, of_type: Type, beyond: int = 0) -> int:
        """The size of its domain, up to a lane's bits and so many more."""
        return min(self._bits + beyond, self._program.sizes.get(of_type.of, self._bits + beyond))

    # ---- Statements. `mask` is a variable, from which a jump removes its lanes.

    def body(self, statements: ir.Body, mask: str) -> None:
        for position, statement in enumerate(statements):
            if isinstance(statement, ir.Assign | ir.Invoke):
                self._assign(statement, statements[position:], mask)
            else:
                self._statement(statement, mask)

    def _assign(self, node: ir.Assign | ir.Invoke, rest: ir.Body, mask: str) -> None:
        code = self.value(node.value, mask) if isinstance(node, ir.Assign) else self._call(node, mask)
        if node.target is None:
            self.lines.append(code)
        else:
            target = self.local(node.target.name)
            here, onwards = (
                sum(isinstance(n, ir.Local) and n.name == node.target.name for n in walk(part))
                for part in (node, rest)
            )
            # The other lanes need not keep a local that lives only from here to the end of its block.
            is_new = here == 1 and onwards == self._mentions[node.target.name]
            self.lines.append(f"{target} = {code if is_new else f'lanes_blend({mask}, {code}, {target})'}")
        if isinstance(node, ir.Invoke) and node.function in self._context.finishing:
            self.lines.append(f"{mask} = lanes_going(w, {mask})")

    def _statement(self, node: ir.Statement, mask: str) -> None:
        match node:
            case ir.Write():
                (cells, index), value = self._cells(node.variable, node.indexes), self.value(node.value, mask)
                if isinstance(index, ir.Const):
                    self.lines.append(
                        f"{cells}[{index.value}] = lanes_blend({mask}, {value}, {cells}[{index.value}])"
                    )
                else:
                    length, position = self._length(node.variable), self.value(index, mask)
                    self.lines.append(f"lanes_write({mask}, {cells}, {length}, {position}, {value})")
            case ir.If():
                test = self.hold("test", self.value(node.test, mask))
                self._branches(
                    [
                        (node.then, f"lanes_intersect({mask}, {test})"),
                        (node.otherwise, f"lanes_difference({mask}, {test})"),
                    ],
                    mask,
                )
            case ir.Switch():
                value = self.hold("selected", self.value(node.value, mask))
                self._branches(
                    [
                        (case.body, f"lanes_intersect({mask}, lanes_equal({value}, lanes({case.value})))")
                        for case in node.cases
                    ],
                    mask,
                )
            case ir.Loop():
                self._loop(node, mask)
            case ir.Block():
                left = self._rejoining[node.label] = self.hold("left", "lanes(0)")
                self.body(node.body, mask)
                self.lines.append(f"{mask} = lanes_union({mask}, {left})")
            case ir.Step() | ir.Turn():
                self.lines.append("lanes_step(w)")
            case ir.Return() | ir.Finish() | ir.Fail() | ir.Leave() | ir.Break() | ir.Continue():
                self._jump(node, mask)
                self.lines.append(f"{mask} = lanes(0)")
            case _:
                raise ir.NotLowered(node)

    def _jump(self, node: ir.Statement, mask: str) -> None:
        match node:
            case ir.Return(value=value) if value is not None:
                self.lines.append(f"result = lanes_blend({mask}, {self.value(value, mask)}, result)")
            case ir.Finish():
                self.lines.append(f"lanes_finish(w, {mask}, {self.value(node.winner, mask)})")
            case ir.Fail():
                self.lines.append(f"lanes_give_up(w, {mask})")
            case ir.Leave() | ir.Break() | ir.Continue():
                waiting = self._rejoining[node.label if isinstance(node, ir.Leave) else type(node)]
                self.lines.append(f"{waiting} = lanes_union({waiting}, {mask})")

    def _may_lose_lanes(self, body: ir.Body) -> bool:
        return any(
            n.facts.jumps or (isinstance(n, ir.Invoke) and n.function in self._context.finishing)
            for n in walk(body)
        )

    def _branches(self, branches: list[tuple[ir.Body, str]], mask: str) -> None:
        taken = [(body, self.hold("taking", lanes)) for body, lanes in branches if body]
        for body, own in taken:
            may_lose = self._may_lose_lanes(body)
            if may_lose:
                self.lines.append(f"{mask} = lanes_difference({mask}, {own})")
            with self._under(f"if lanes_any({own})" if _is_worth_skipping(body) else None):
                self.body(body, own)
            if may_lose:
                self.lines.append(f"{mask} = lanes_union({mask}, {own})")

    def _loop(self, node: ir.Loop, mask: str) -> None:
        outer = dict(self._rejoining)
        done = self.hold("done", "lanes(0)")
        with self._under("while True"):
            self.turn(node.body, mask, done, True)
        self._rejoining = outer
        self.lines.append(f"{mask} = {done}")

    def turn(self, body: ir.Body, mask: str, done: str, may_break: bool) -> None:
        """One turn of a loop. It leaves in `mask` the lanes that go round again."""
        self._rejoining[ir.Break] = done
        if may_break:
            match body:
                case (ir.If(then=(ir.Break(),), otherwise=()), *_):
                    self.body(body[:1], mask)
                    body = body[1:]
            self.lines += [f"{mask} = lanes_going(w, {mask})", f"if not lanes_any({mask}): break"]
        again = self._rejoining[ir.Continue] = self.hold("again", "lanes(0)")
        self.body(body, mask)
        self.lines.append(f"{mask} = lanes_union({mask}, {again})")
