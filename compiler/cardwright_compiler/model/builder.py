"""How the checker and the linker add functions to a game's rules."""

from __future__ import annotations

from dataclasses import dataclass

from cardwright.contract.catalog import DomainSort
from cardwright.contract.codes import place_at

from ..diagnostics import Span
from ..ir import build
from ..ir.nodes import Body, Expr, Function, Local, Mark, Op
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, VOID, Type
from ..ir.variables import KindVariables, in_use
from .cells import places
from .rules import Domain, Point, PointSort, Rules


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
        if domain in self.rules.kinds and self.rules.kinds[domain].has_tokens:
            return self.variables(domain).present
        return in_use(domain) if domain in self.rules.records else places(self.rules, domain)

    def numbers(self, low: int, high: int) -> str:
        """A domain whose members stand for these numbers."""
        name = f"{low} to {high}"
        members = [str(number) for number in range(low, high + 1)]
        self.rules.domains.setdefault(name, Domain(name, DomainSort.NUMBER, len(members), members))
        return name

    def procedure(self, name: str, parameters: tuple[Local, ...], body: Body, result: Type = VOID) -> str:
        return self.define(Function(name, parameters, result, body, acts=True))
