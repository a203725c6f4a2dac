"""Checks what is particular to tables and maps."""

from __future__ import annotations

from dataclasses import replace

from cardwright.contract.catalog import DomainSort, Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.build import MOST_MEMBERS
from ..ir.nodes import Assign, Body, Case, Expr, Function, Local, Return, Switch
from ..ir.types import between, member_of
from ..model.rules import Signature
from ..syntax import declarations as d
from ..syntax import tree as t
from . import expressions
from .checker import Checker
from .scope import Scope


def check_parameters(checker: Checker, routine: d.Routine, signature: Signature) -> None:
    for (_, of_type), (name, _) in zip(signature.parameters, routine.parameters, strict=True):
        if of_type.shape == Shape.NUMBER:
            fits = of_type.high - of_type.low < MOST_MEMBERS
        else:
            sort = checker.rules.domains[of_type.of].sort if of_type.shape == Shape.MEMBER else None
            fits = sort in (DomainSort.ENUM, DomainSort.GRID, DomainSort.TAG) and not of_type.maybe
        if not fits:
            message = (
                f"A table's parameters are cells, enum members or ranges of up to {MOST_MEMBERS:,} numbers."
            )
            raise Rejected("wrong-type", name.span, message, 'Declare this as a "function".')
    if any(of_type.shape == Shape.NUMBER for _, of_type in signature.parameters):
        _index_by_members(checker, checker.rules.functions[signature.function])


def _index_by_members(checker: Checker, table: Function) -> None:
    """The cells of a table are found by members, so each range gets a domain."""
    parameters, arguments, opening = list[Local](), list[Expr](), []
    for given in table.parameters:
        if given.type.shape != Shape.NUMBER:
            parameters.append(given)
            arguments.append(given)
            continue
        low, high = given.type.low, given.type.high
        member = Local(member_of(checker.numbers(low, high)), f"{given.name} member")
        parameters.append(member)
        arguments.append(build.convert(build.add(given, -low), member.type))
        opening.append(Assign(given, build.add(build.convert(member, between(0, high - low)), low)))
    cells = replace(
        table, name=f"{table.name} cells", parameters=tuple(parameters), body=(*opening, *table.body)
    )
    checker.define(cells)
    checker.define(replace(table, body=(Return(build.call(cells, *arguments)),), tabulated=False))


def mapping(scope: Scope, routine: d.Routine, parameters: list[Local]) -> Body:
    domain = scope.rules.domains.get(parameters[0].type.of) if len(parameters) == 1 else None
    if domain is None or not domain.members:
        raise Rejected(
            "wrong-type", routine.name.span, "A map has one parameter, of an enum.", 'Use a "table".'
        )
    cases: dict[str, Case] = {}
    for key, node in routine.entries:
        name = key if isinstance(key, t.Name) else t.Name(key.span, key.raw)
        if name.text not in domain.members:
            raise scope.checker.unknown(name, f"member of {domain.name}", domain.members)
        if name.text in cases:
            raise Rejected("duplicate", key.span, f'"{name.text}" is mapped twice.', "Keep one.")
        cases[name.text] = Case(
            domain.members.index(name.text), (Return(expressions.typed(scope, node, scope.result)),)
        )
    missing = [member for member in domain.members if member not in cases]
    if missing and not scope.result.maybe:
        hint = f'Add a line "{missing[0]}: ...", or declare the result with "maybe".'
        raise Rejected("missing", routine.name.span, f'This map leaves out "{missing[0]}".', hint)
    return Switch(parameters[0], tuple(cases.values())), Return(
        build.constant(scope.result, build.blank(scope.result))
    )
