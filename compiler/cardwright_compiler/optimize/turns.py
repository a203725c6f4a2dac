"""Counts the turns of loops and the calls that a battle makes, so that no nest of them runs for ever.

A count costs two instructions, so short innermost work gets none. The compiled engine therefore never
counts more than the reference engine does, and a runaway only takes it a little longer to notice.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.program import Program
from ..ir.walk import callees, children, walk, with_children

_MOST_UNCOUNTED = 64
_LARGEST_SHORT_SET = 256
_TURNS_OF_A_SHORT_LOOP = 8


def count_turns(program: Program) -> Program:
    """Folds must have been lifted. A function with no line of its own is reported at that of `play`."""
    functions, counter = program.functions, _Counter(program.sizes)
    counted = {
        name: counter.function(functions[name], functions[name].place or functions[program.play].place)
        for group in components(functions, lambda name: callees(functions[name]))
        for name in group
    }
    return replace(program, functions={name: counted[name] for name in functions})


class _Counter:
    def __init__(self, sizes: Mapping[str, int]) -> None:
        self._sizes = sizes
        self._uncounted_in: dict[str, int] = {}
        self._sure_calls_in: dict[str, int] = {}
        self._counting: set[str] = set()  # the functions that count each call of themselves
        self._place = 0

    def function(self, function: ir.Function, place: int) -> ir.Function:
        self._place = place
        function = with_children(function, self._counted)
        uncounted, sure_calls = self._uncounted(function), self._sure_calls(function.body)
        # Code that few battles run counts for itself, which spares the callers that all battles run.
        is_cold = function.rare or function.role is not ir.Role.ROUTINE
        if uncounted > (_TURNS_OF_A_SHORT_LOOP if is_cold else _MOST_UNCOUNTED):
            self._counting.add(function.name)
            return replace(function, body=(ir.Turn(place, 1 + sure_calls), *function.body))
        self._uncounted_in[function.name] = uncounted
        self._sure_calls_in[function.name] = sure_calls
        return function

    def _sure_calls(self, body: ir.Body) -> int:
        """The uncounted calls that a body begins with, so that a tree of calls is charged in full."""
        opening = takewhile(lambda statement: isinstance(statement, ir.Invoke | ir.Assign | ir.Write), body)
        called = (statement.function for statement in opening if isinstance(statement, ir.Invoke))
        return sum(1 + self._sure_calls_in[name] for name in called if name in self._sure_calls_in)

    def _counted(self, node: Any) -> Any:
        if isinstance(node, ir.Expr):
            return node
        node = with_children(node, self._counted)
        if isinstance(node, ir.Each | ir.EachAbility | ir.Loop) and not self._is_short(node):
            start = 1 if _opens_with_its_test(node) else 0
            return replace(node, body=(*node.body[:start], ir.Turn(self._place), *node.body[start:]))
        return node

    def _is_short(self, loop: ir.Each | ir.EachAbility | ir.Loop) -> bool:
        if isinstance(loop, ir.Loop):
            return _takes_steps(loop)
        if isinstance(loop, ir.Each) and self._sizes.get(loop.source.type.of, 0) > _LARGEST_SHORT_SET:
            return False
        return self._uncounted(loop) <= _MOST_UNCOUNTED

    def _uncounted(self, node: Any) -> int:
        """About how many turns and calls one run of a node makes without counting them."""
        match node:
            case ir.Call() | ir.Invoke():
                own = 0 if node.function in self._counting else 1 + self._uncounted_in.get(node.function, 0)
                return own + sum(map(self._uncounted, node.arguments))
            case ir.Each(body=(ir.Turn(), *_)):
                return self._uncounted(node.source)
            case ir.Loop() | ir.EachAbility(body=(ir.Turn(), *_)):
                return 0
            case ir.Each() | ir.EachAbility():
                return _TURNS_OF_A_SHORT_LOOP * (1 + sum(map(self._uncounted, children(node))))
            case ir.Switch():
                return self._uncounted(node.value) + max(map(self._uncounted, node.cases), default=0)
        return sum(map(self._uncounted, children(node)))


def _opens_with_its_test(loop: ir.Statement) -> bool:
    match loop:
        case ir.Loop(body=(ir.If(then=(ir.Break(),), otherwise=()), *_)):
            return True
    return False


def _takes_steps(loop: ir.Loop) -> bool:
    """Whether each turn is a step of the battle, which has a lower limit of its own."""
    opening = takewhile(
        lambda statement: not any(isinstance(n, ir.Continue) for n in walk(statement)), loop.body
    )
    return any(isinstance(statement, ir.Step) and statement.acts for statement in opening)
