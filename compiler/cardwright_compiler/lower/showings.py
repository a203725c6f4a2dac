"""Which locals a statement lets everyone know, by telling or storing them, or by turning a piece up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from cardwright.contract.catalog import Audience
from cardwright.contract.layout import SiteKind

from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.variables import PLAYERS
from ..ir.walk import walk
from ..model import linked
from .leanings import Leanings

_FAITHFUL = (Operation.CONVERT, Operation.ASSUME, Operation.PRESENT, Operation.WITHIN, Operation.SINGLE)


class Showings:
    def __init__(self, leanings: Leanings, functions: Mapping[str, ir.Function]) -> None:
        self._leanings, self._functions = leanings, functions
        self._parameters: dict[str, list[int]] = {}
        self._meanings: dict[str, dict[ir.Expr, ir.Expr]] = {}

    def of(self, function: ir.Function, node: ir.Statement) -> set[str]:
        values = (same for value in self._values(function, node) for same in self._same(function, value))
        return {value.name for value in values if isinstance(value, ir.Local)}

    def _same(self, function: ir.Function, value: ir.Expr) -> Iterator[ir.Expr]:
        """The value, and those that it is a copy of."""
        if function.name not in self._meanings:
            steps = [node for node in walk(function) if isinstance(node, ir.Assign)]
            times = Counter([*function.parameters, *(step.target for step in steps)])
            self._meanings[function.name] = {s.target: s.value for s in steps if times[s.target] == 1}
        yield value
        if isinstance(value, ir.Op) and value.operation in _FAITHFUL:
            yield from self._same(function, value.operands[0])
        elif isinstance(value, ir.Local) and value in self._meanings[function.name]:
            yield from self._same(function, self._meanings[function.name][value])

    def _values(self, function: ir.Function, node: ir.Statement) -> list[ir.Expr]:
        kinds = self._leanings.kinds
        match node:
            case ir.Log() if not node.site.secret and node.site.kind in (SiteKind.EVENT, SiteKind.NOTE):
                hidden = {position for position, _ in node.site.describes}
                told = (value for position, value in enumerate(node.values) if position not in hidden)
                return [value for value in told if value.type.of not in kinds]
            case ir.Write() if node.variable.role is ir.Declared.FIELD:
                return [value for value in (*node.indexes, node.value) if value.type.of not in kinds]
            case ir.Invoke(arguments=(pieces, *_)) if pieces.type.of in kinds and self._turns_up(
                function, node
            ):
                return [pieces]
            case ir.Invoke():
                return [node.arguments[position] for position in self._shown_parameters(node.function)]
        return []

    def _turns_up(self, function: ir.Function, node: ir.Invoke) -> bool:
        """A procedure that takes pieces and then an open zone is taken to put them there."""
        whither = [same for value in node.arguments[1:2] for same in self._same(function, value)]
        if node.function == linked.reveal(node.arguments[0].type.of):
            return PLAYERS in whither
        return Audience.EVERYONE in map(self._leanings.audience, whither)

    def _shown_parameters(self, name: str) -> list[int]:
        if name not in self._parameters:
            function, self._parameters[name] = self._functions[name], []
            shown = self._surely_shown(function, function.body)
            self._parameters[name] = [n for n, own in enumerate(function.parameters) if own.name in shown]
        return self._parameters[name]

    def _surely_shown(self, function: ir.Function, body: ir.Body) -> set[str]:
        shown: set[str] = set()
        for node in body:
            if isinstance(node, ir.If):
                shown |= self._surely_shown(function, node.then) & self._surely_shown(
                    function, node.otherwise
                )
            shown |= self.of(function, node)
        return shown
