"""Asks questions in the rules language about a moment of a battle, as scenarios do."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from cardwright import CompileError, Error
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import FAULT_REASONS, Fault, Room
from cardwright.contract.layout import Cells, Variables
from cardwright.contract.match import Match
from cardwright.contract.names import fold_word
from cardwright.contract.tokens import as_it_stands
from cardwright.toolkit import FactReader, Property, Thing

from ..cache import Cache
from ..diagnostics import Rejected, Report, Span
from ..ir.nodes import Const, Expr, Function, Return, Variable
from ..ir.operations import Abort
from ..ir.traits import used_variables
from ..ir.types import FLAG, member_of
from ..ir.walk import callees, walk
from ..lower.mode import ModeRules
from ..model.rules import RoutineSort, Rules
from ..reference.engine import filled
from ..reference.interpreter import Interpreter
from ..reference.run import Run
from ..stack import deep_calls

_QUESTION = "the question"


class _Questions:
    """The functions of one mode that questions have needed. They may be more than the mode plays with."""

    def __init__(self, rules: Rules, program: str, room: Room) -> None:
        self.mode = ModeRules(rules, program, room)
        self.functions: dict[str, Function] = {}
        self.variables: dict[str, Variable] = {}
        self.interpreter = Interpreter(self.functions.__getitem__, self.mode.sizes)

    def add(self, roots: list[str]) -> None:
        if missing := [name for name in roots if name not in self.functions]:
            self.take(self.mode.reached_from(missing))

    def take(self, functions: dict[str, Function]) -> None:
        fresh = {name: function for name, function in functions.items() if name not in self.functions}
        self.functions.update(fresh)
        self.variables.update(used_variables(walk(list(fresh.values()))))


class _OnDemand(dict[str, Any]):
    def __init__(self, make: Callable[[str], list[int]]) -> None:
        super().__init__()
        self._make = make

    def __missing__(self, name: str) -> list[int]:
        cells = self[name] = self._make(name)
        return cells


_shared: WeakKeyDictionary[Rules, dict[tuple[str, Room], _Questions]] = WeakKeyDictionary()


class Inspector:
    def __init__(self, rules: Rules, match: Match, cache: Cache) -> None:
        self._rules = rules
        self._cache = cache
        self._match = match
        build, known = (match.mode["program"], match.room), _shared.setdefault(rules, {})
        self._questions = known[build] = known.get(build) or _Questions(rules, *build)
        self._tables = _OnDemand(partial(self._given, match.tables))

    def holds(self, expression: str, span: Span, variables: Variables) -> bool:
        questions = self._questions
        with deep_calls:
            checked = self._check(expression, span, f"{_QUESTION} {len(questions.functions)}", variables)
        question = questions.mode.lower(checked)
        questions.add(callees(question))
        questions.take({question.name: question})
        return bool(self._ask(question.name, (), variables))

    def properties(self, thing: Thing | None) -> list[Property]:
        wanted = [(Shape.MEMBER, thing.domain)] if thing else []
        return [
            Property(
                fold_word(name),
                found.result.described(),
                partial(self._ask, found.function, (thing.number,) if thing else ()),
            )
            for name, overloads in self._rules.routines.items()
            for found in overloads
            if found.sort in (RoutineSort.FUNCTION, RoutineSort.TABLE, RoutineSort.VALUE)
            and [(of.shape, of.of) for _, of in found.parameters] == wanted
        ]

    def _check(self, expression: str, span: Span, name: str, variables: Variables) -> Function:
        from ..check import expressions
        from ..check.checker import Checker
        from ..check.scope import Scope
        from ..syntax.parser import RulesParser

        def quoted(text: str) -> Expr:
            thing = FactReader(as_it_stands(self._match, variables)).thing(text)
            return Const(member_of(thing.domain), thing.number)

        parser = RulesParser(self._cache)
        scope = Scope(
            Checker(self._rules, Report(), parser, taken=dict.fromkeys(self._rules.routines, span)),
            "An expectation",
        )
        scope.quoted = quoted
        try:
            test = expressions.typed(scope, parser.expression(expression, span), FLAG)
        except Rejected as rejected:
            raise CompileError([rejected.diagnostic]) from None
        return Function(name, (), FLAG, (Return(test),))

    def _given(self, cells: Cells, name: str) -> list[int]:
        return filled([self._questions.variables[name]], self._questions.mode.sizes, cells)[name]

    def _ask(self, function: str, arguments: tuple[int, ...], variables: Variables) -> int:
        self._questions.add([function])
        state = _OnDemand(
            lambda name: list(variables[name]) if name in variables else self._given(self._match.start, name)
        )
        try:
            return self._questions.interpreter.run(function, Run(state, self._tables), *arguments)
        except Abort as abort:
            raise Error(f"This cannot be worked out: {FAULT_REASONS[Fault(abort.fault)]}.") from None
