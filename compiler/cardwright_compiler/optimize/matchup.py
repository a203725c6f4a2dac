"""Partial evaluation against one match: its tables are constants, as is state that nothing can change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from cardwright.contract.abilities import CursorField, cursor_field
from cardwright.contract.codes import PolicyCode
from cardwright.contract.layout import Variables
from cardwright.contract.match import Match
from cardwright.contract.variables import KindVariable

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Space
from ..ir.operations import Operation
from ..ir.program import Program, extents
from ..ir.types import between
from ..ir.variables import NODE_CELLS, NODE_VALUES
from ..ir.walk import walk
from . import lookups
from .algebra import Algebra
from .knowledge import Knowledge
from .optimizer import simplified


class MatchKnowledge(Knowledge):
    logs = False
    inlining_limit = 120
    inlining_limit_with_constants = 200
    evaluates = True

    def __init__(self, program: Program, match: Match, start: Variables, policies: list[int]) -> None:
        self.scores = PolicyCode.STANDARD in policies
        self.sizes = program.sizes | {kind: max(1, len(pieces)) for kind, pieces in match.pieces.items()}
        self.sizes["phrases"] = len(match.abilities.origins)
        self.sizes["memory"] = max(1, match.abilities.memory)
        self.sizes["offers"] = max(1, len(match.abilities.offers))
        for domain, table in (("arguments", NODE_VALUES), ("cells", NODE_CELLS)):
            self.sizes[domain] = max(match.tables.get(table.name, ()), default=0) + 2
        self.changing: set[str] = set()
        """The variables that some statement may change. It grows as such statements turn up."""
        self.unread: set[str] = set()
        self._full_sizes = program.sizes
        self._tables = match.tables
        self._start = start

    def cell(self, variable: ir.Variable, indexes: Sequence[int]) -> int:
        position = 0
        for index, length in zip(indexes, extents(variable, self._full_sizes), strict=True):
            position = position * length + index
        if variable.space == Space.MATCH:
            return self._tables.get(variable.name, {}).get(position, variable.default)
        cells = self._start.get(variable.name, [])
        return cells[position] if 0 <= position < len(cells) else variable.default

    def indexes_at_start(self, variable: ir.Variable) -> Iterator[tuple[int, ...]]:
        is_column = variable.region is ir.Region.ROW
        lengths = [len(self._start.get(variable.name, []))] if is_column else extents(variable, self.sizes)
        return product(*map(range, lengths))

    def read(self, algebra: Algebra, cell: ir.Read) -> ir.Expr:
        variable = cell.variable
        if variable.space not in (Space.MATCH, Space.STATE) or variable.name in self.changing:
            return cell
        if variable.region is ir.Region.ROW:
            rows = [*self._start.get(variable.name, []), variable.default]
            return lookups.table(algebra, cell.type, variable.name, rows, cell.indexes[0])
        lengths = extents(variable, self.sizes)
        choices = [
            [i.value] if isinstance(i, ir.Const) else range(n)
            for i, n in zip(cell.indexes, lengths, strict=True)
        ]
        varying = [(i, n) for i, n in zip(cell.indexes, lengths, strict=True) if not isinstance(i, ir.Const)]
        index = varying[0][0] if varying else build.number(0)
        for later, length in varying[1:]:
            wide = between(0, lengths[0] * length)
            index = algebra.op(
                Operation.ADD, wide, algebra.op(Operation.MULTIPLY, wide, index, build.number(length)), later
            )
        return lookups.table(
            algebra, cell.type, variable.name, [self.cell(variable, at) for at in product(*choices)], index
        )

    def keeps(self, algebra: Algebra, write: ir.Write) -> bool:
        variable = write.variable
        if variable.space != Space.STATE:
            return True
        if variable.name not in self.changing:
            # A table of the rows at the start has no cell for a new row.
            if variable.region is not ir.Region.ROW and _same(
                self.read(algebra, ir.Read(variable.type, variable, write.indexes)), write.value
            ):
                return False
            self.changing.add(variable.name)
        return variable.name not in self.unread

    def sole_nodes(self, kind: str, listener: int) -> Sequence[int] | None:
        row = self._tables.get(KindVariable.FIRST.of(kind), {})
        cursors = [row.get(listener * self._full_sizes[kind] + piece, 0) for piece in range(self.sizes[kind])]
        return None if any(cursor_field(cursor, CursorField.NEXT_CELL) for cursor in cursors) else cursors


def _same(one: ir.Expr, other: ir.Expr) -> bool:
    return (
        one.value == other.value
        if isinstance(one, ir.Const) and isinstance(other, ir.Const)
        else one == other
    )


def specialize(program: Program, knowledge: MatchKnowledge) -> Program:
    """Starts by taking all state as constant, and tries again until no more of it turns out to change."""
    program = replace(program, sizes=knowledge.sizes, set_up=None, survey=None)
    while True:
        assumed = set(knowledge.changing)
        special = simplified(program, knowledge)
        if knowledge.changing != assumed:
            continue
        unread = knowledge.changing - _read_variables(special.functions)
        if unread <= knowledge.unread:
            return special
        knowledge.unread |= unread


def _read_variables(functions: dict[str, ir.Function]) -> set[str]:
    """A variable that is read only to work out its own next value does not count, unless that can fault."""
    counts: dict[str, int] = {}
    for node in walk(list(functions.values())):
        if isinstance(node, ir.Read):
            counts[node.variable.name] = counts.get(node.variable.name, 0) + 1
        elif isinstance(node, ir.Write) and all(
            isinstance(n, ir.Read | ir.Const | ir.Local) or (isinstance(n, ir.Op) and not n.place)
            for n in walk(node.value)
        ):
            own = sum(isinstance(n, ir.Read) and n.variable == node.variable for n in walk(node.value))
            counts[node.variable.name] = counts.get(node.variable.name, 0) - own
    for function in functions.values():
        for name in _only_put_back(function):
            counts[name] -= 1
    return {name for name, count in counts.items() if count > 0}


def _only_put_back(function: ir.Function) -> list[str]:
    """The variable of each read whose value is kept only to be written to that variable again."""
    nodes = list(walk(function))
    mentions = Counter(node.name for node in nodes if isinstance(node, ir.Local))
    put_back = Counter(
        (node.value.name, node.variable)
        for node in nodes
        if isinstance(node, ir.Write) and isinstance(node.value, ir.Local)
    )
    return [
        node.value.variable.name
        for node in nodes
        if isinstance(node, ir.Assign)
        and isinstance(node.value, ir.Read)
        and mentions[node.target.name] == 1 + put_back[node.target.name, node.value.variable]
    ]
