"""Optimises functions on demand, callees first, so that code which folds away is never even looked at."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from itertools import count, product
from math import prod

from cardwright.contract.catalog import Shape

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Abort, Operation
from ..ir.program import Program
from ..ir.traits import Traits, faults, is_atom, size, uses_state
from ..ir.types import between
from ..ir.walk import callees, reachable, walk
from ..reference.interpreter import Interpreter
from ..reference.run import Run
from . import inlining, lookups
from .algebra import Algebra
from .kept_facts import is_worth_keeping
from .knowledge import Knowledge
from .simplifier import simplify

_MOST_EVALUATED = 1024
_MOST_SPECIALISED = 80


class Optimizer:
    def __init__(
        self,
        functions: Mapping[str, ir.Function],
        sizes: dict[str, int],
        knowledge: Knowledge,
        first_suffix: int,
        finished: Container[str] = (),
    ) -> None:
        self._given = functions
        self._finished = finished
        self.knowledge = knowledge
        self.algebra = Algebra(sizes, self.traits)
        self.suffixes = count(first_suffix)
        self._done: dict[str, ir.Function] = {}
        self._started: set[str] = set()
        self._traits: dict[str, Traits] = {}
        self._expressions: dict[str, ir.Expr | None] = {}
        self._specialised: dict[tuple[str, ir.Body], ir.Expr | None] = {}
        self._results: dict[str, tuple[int, int]] = {}
        self._interpreter = Interpreter(self._done.__getitem__, sizes)

    def reached_from(self, roots: Iterable[str]) -> dict[str, ir.Function]:
        names = reachable(roots, lambda name: callees(self._function(name) or self._given[name]))
        return {name: self._done[name] for name in names}

    def _function(self, name: str) -> ir.Function | None:
        """None while it is being optimised: a recursive call is taken to do anything."""
        if name not in self._started:
            self._started.add(name)
            function = self._given[name] if name in self._finished else simplify(self, self._given[name])
            self._traits[name] = Traits(faults(function, self.traits), uses_state(function, self.traits))
            self._done[name] = function
            self._expressions[name] = (
                None if self._stays_apart(function) else inlining.as_expression(self.algebra, function)
            )
            returned = [
                self.algebra.bounds(n.value) for n in walk(function) if isinstance(n, ir.Return) and n.value
            ]
            if returned:
                self._results[name] = min(low for low, _ in returned), max(high for _, high in returned)
        return self._done.get(name)

    def _stays_apart(self, function: ir.Function) -> bool:
        """For one matchup, more is gained by folding its tables into the caller than by keeping answers."""
        return is_worth_keeping(function) and not self.knowledge.evaluates

    def traits(self, name: str) -> Traits:
        self._function(name)
        return self._traits.get(name, Traits())

    def in_place_of(self, call: ir.Call) -> ir.Expr | None:
        """What a call amounts to, if that is known or small."""
        function = self._function(call.function)
        if function is None:
            return None
        expression = self._expressions[function.name]
        is_fixed = self.knowledge.evaluates and not self.traits(function.name).uses_state
        is_trivial = expression and size(expression) <= 2
        if is_fixed and not is_trivial and (found := self._evaluated(function, call)) is not None:
            return found
        expression = expression or self._with_constants(function, call)
        return expression and inlining.inline_expression(
            self.algebra, function, expression, call, next(self.suffixes)
        )

    def _with_constants(self, function: ir.Function, call: ir.Call) -> ir.Expr | None:
        """A function that branches on a member may be small once that is known."""
        known = tuple(
            ir.Assign(parameter, argument)
            for parameter, argument in zip(function.parameters, call.arguments, strict=True)
            if isinstance(argument, ir.Const) and argument.type.shape == Shape.MEMBER
        )
        if not known or size(function) > _MOST_SPECIALISED or function.rare or self._stays_apart(function):
            return None
        key = (function.name, known)
        if key not in self._specialised:
            self._specialised[key] = None  # for a call inside itself
            special = simplify(self, replace(function, body=known + function.body))
            self._specialised[key] = inlining.as_expression(self.algebra, special)
        return self._specialised[key]

    def narrowed(self, call: ir.Call) -> ir.Call:
        low, high = self._results.get(call.function, (-1, -2))
        if call.type.shape == Shape.NUMBER and low <= high:
            return replace(call, type=between(low, high))
        return replace(call, type=call.type.present) if low >= 0 else call

    def statements_for(
        self, name: str, target: ir.Local | None, arguments: tuple[ir.Expr, ...]
    ) -> ir.Body | None:
        function = self._function(name)
        if function is None or function.tabulated or function.rare or self._stays_apart(function):
            return None
        has_constants = any(isinstance(argument, ir.Const) for argument in arguments)
        limit = (
            self.knowledge.inlining_limit_with_constants if has_constants else self.knowledge.inlining_limit
        )
        if size(function) > limit:
            return None
        return inlining.inline_statements(function, target, arguments, next(self.suffixes))

    def _evaluated(self, function: ir.Function, call: ir.Call) -> ir.Expr | None:
        algebra = self.algebra
        ranges = [
            range(low, high + 1)
            for low, high in map(algebra.bounds, call.arguments)
            if high - low < _MOST_EVALUATED
        ]
        cells = prod(map(len, ranges))
        if len(ranges) < len(call.arguments) or not 0 < cells <= _MOST_EVALUATED:
            return None
        if function.tabulated and cells > 1:
            return None
        try:
            table = [self._interpreter.run(function.name, Run({}, {}), *given) for given in product(*ranges)]
        except (Abort, IndexError):
            return None
        return self._looked_up(call, ranges, table)

    def _looked_up(self, call: ir.Call, ranges: list[range], table: list[int]) -> ir.Expr:
        """The call as a look into a table of its answers, which has the last argument changing fastest."""
        algebra, cells = self.algebra, len(table)
        varying = [
            (argument, values)
            for argument, values in zip(call.arguments, ranges, strict=True)
            if not is_atom(argument) or len(values) > 1
        ]
        # An argument that makes no difference is left out of the index.
        for position in reversed(range(len(varying))):
            argument, values = varying[position]
            stride = prod(len(later) for _, later in varying[position + 1 :])
            firsts = [table[n - n // stride % len(values) * stride] for n in range(len(table))]
            if firsts == table and algebra.is_safe(argument):
                table = [cell for n, cell in enumerate(table) if n // stride % len(values) == 0]
                del varying[position]
        index: ir.Expr = build.number(0)
        for argument, values in varying:
            offset = (
                argument
                if not values.start
                else algebra.op(
                    Operation.SUBTRACT, between(0, len(values) - 1), argument, build.number(values.start)
                )
            )
            scaled = algebra.op(Operation.MULTIPLY, between(0, cells), index, build.number(len(values)))
            index = (
                offset if len(varying) == 1 else algebra.op(Operation.ADD, between(0, cells), scaled, offset)
            )
        return lookups.table(algebra, call.type, call.function, table, index)


def simplified(program: Program, knowledge: Knowledge) -> Program:
    """With only the functions that it can still reach."""
    optimizer = Optimizer(program.functions, program.sizes, knowledge, program.next_suffix)
    functions = optimizer.reached_from(program.roots)
    return replace(program, functions=functions, next_suffix=next(optimizer.suffixes))
