"""How the checker and the linker add functions to a game's rules."""

from __future__ import annotations

from dataclasses import dataclass

from cardwright.contract.codes import place_at

from ..diagnostics import Span
from ..ir import build
from ..ir.nodes import Body, Const, Expr, Function, Mark, Op
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, set_of
from ..ir.variables import PLAYERS, KindVariables
from .rules import Point, PointSort, Rules


@dataclass
class RulesBuilder:
    rules: Rules

    def place(self, span: Span) -> int:
        files = self.rules.files
        return place_at(files.index(span.file) if span.file in files else 0, span.line)

    def define(self, function: Function) -> str:
        self.rules.functions[function.name] = function
        return function.name

    def fresh_name(self, stem: str) -> str:
        """A name for a function, reserved until it is defined. An author's text in it must be `quoted`."""
        name, copy = stem, 1
        while name in self.rules.functions:
            copy += 1
            name = f"{stem} {copy}"
        return self.define(Function(name, (), NUMBER, ()))

    def point(self, sort: PointSort, name: str, span: Span) -> tuple[Expr, Body]:
        """The test that a point is switched on, and the statement that notes that it ran."""
        if span.file in self.rules.modules:
            return build.TRUE, ()
        point = Point(sort, name, span)
        if point not in self.rules.points[-50:]:
            self.rules.points.append(point)
        number = len(self.rules.points) - 1 - self.rules.points[::-1].index(point)
        return Op(FLAG, Operation.ENABLED, (build.number(number),)), (Mark(number),)

    def variables(self, kind: str) -> KindVariables:
        return self.rules.kinds[kind].variables

    def everyone(self, domain: str) -> Expr:
        if domain in self.rules.kinds:
            return self.variables(domain).all
        if domain == "Player":
            return PLAYERS
        return Const(set_of(domain), (1 << self.rules.domains[domain].size) - 1)
