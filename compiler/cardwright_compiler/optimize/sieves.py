"""Puts a fold's test to its whole set at once, one part after another, instead of to each member in turn.

A part sees just the members that the test would have taken it to, so the same faults are met. A test that
asks a card's phrase becomes one walk of that phrase, with the set in hand.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.nodes import Assign, Body, Expr, Fold, FoldKind, If, Local, Return
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import Traits, faulting_functions, mentions, plain
from ..ir.types import set_of
from ..ir.walk import children, rewrite, walk, with_children
from .algebra import Algebra
from .audiences import audience
from .masks import JOINS, Masks
from .tag_sets import TagSets


def sift_folds(program: Program) -> Program:
    sieves = _Sieves(program)
    functions = {
        name: rewrite(found, partial(sieves.fold, found)) for name, found in program.functions.items()
    }
    added = {found.name: found for found in (*sieves.functions, *sieves.tag_sets.functions)}
    return replace(program, functions=functions | added)


class _Sieves:
    def __init__(self, program: Program) -> None:
        self.given = given = program.functions
        faulting = faulting_functions(given)
        self.algebra = Algebra(program.sizes, lambda name: Traits(name in faulting or name not in given))
        self.tag_sets = TagSets(self.algebra)
        self.functions: list[ir.Function] = []
        self._made_in: Counter[str] = Counter()
        self._for_sets: dict[tuple[str, int], str | None] = {}

    def fold(self, within: ir.Function, node: Any) -> Any:
        if not isinstance(node, Fold) or node.test == build.TRUE:
            return node
        source, test = Masks(self.algebra, node.member, scans=True).narrowed(node.source, node.test)
        # The search for any member stops at the first, and so may never meet a fault that a sieve would.
        if test != build.TRUE and node.how is not FoldKind.ANY:
            members = Local(set_of(node.member.type.of or "number"), "the members")
            if (steps := _Sieve(self, node.member).steps(members, test)) is not None:
                free = sorted(free_locals(test) - {node.member}, key=lambda local: local.name)
                self._made_in[within.name] += 1
                name = f"sift {node.member.name} in {within.name} {self._made_in[within.name]}"
                place = node.place or within.place
                sieve = ir.Function(
                    name, (members, *free), members.type, (*steps, Return(members)), place=place
                )
                self.functions.append(sieve)
                source, test = build.call(sieve, source, *free), build.TRUE
        if test == build.TRUE and node.how in (FoldKind.EVERY, FoldKind.ANY):
            return source if node.how is FoldKind.EVERY else build.occupied(source)
        return replace(node, source=source, test=test)

    def for_sets(self, name: str, position: int) -> str | None:
        """A function that takes a set in the place of that argument, and gives the members that pass."""
        if (name, position) not in self._for_sets:
            self._for_sets[name, position] = None
            if name in self.given and not self.given[name].rare and not self.given[name].kept:
                self._make_for_sets(self.given[name], position)
        return self._for_sets[name, position]

    def _make_for_sets(self, function: ir.Function, position: int) -> None:
        member, name = function.parameters[position], f"{function.name} among {position + 1}"
        if not member.type.of or member.type.maybe:
            return
        members, sieve = Local(set_of(member.type.of), "the members"), _Sieve(self, member)

        def answered(test: Expr) -> Body | None:
            steps = sieve.steps(members, rewrite(test, partial(self.fold, function)))
            return steps and (*steps, Return(members))

        match function.body:
            case (Return(value=test),) if test is not None:
                body = answered(test)
            case (ir.Switch(value=value, cases=cases), Return()) if not mentions(value, member.name):
                # A phrase may hold others of its vocabulary.
                self._for_sets[function.name, position] = name
                tests = {case.value: _returned(case.body) for case in cases}
                bodies = {number: answered(test) for number, test in tests.items() if test}
                sifted = tuple(ir.Case(number, found) for number, found in bodies.items() if found)
                one_by_one = sieve.loop(members, build.call(function, *function.parameters))
                body = (ir.Switch(value, sifted), *one_by_one, Return(members))
            case _:
                body = None
        if body:
            parameters = tuple(members if found == member else found for found in function.parameters)
            self.functions.append(
                replace(function, name=name, parameters=parameters, result=members.type, body=body)
            )
            self._for_sets[function.name, position] = name


def _returned(body: Body) -> Expr | None:
    return body[0].value if isinstance(body[0], Return) else None


class _Sieve:
    def __init__(self, sieves: _Sieves, member: Local) -> None:
        self._sieves = sieves
        self._member = member
        self._numbers = count(1)
        self._masks = Masks(sieves.algebra, member, scans=True)

    def loop(self, members: Local, test: Expr) -> Body:
        return (Assign(members, Fold(members.type, FoldKind.EVERY, self._member, members, test, build.TRUE)),)

    def steps(self, members: Local, test: Expr) -> Body | None:
        """They leave in `members` those that pass. None where nothing is better than a loop."""
        if (mask := self._masks.passing(test)) is not None:
            return (Assign(members, build.intersect(members, mask)),)
        if isinstance(test, ir.Op) and test.operation is Operation.NOT:
            return self._negated(members, test.operands[0])
        if isinstance(test, ir.Op) and test.operation in JOINS:
            return self._joined(members, test)
        steps = self._for_some(members, test)
        return steps and (If(build.occupied(members), steps),)

    def _for_some(self, members: Local, test: Expr) -> Body | None:
        """These work out what does not depend on the member, and so must not run for an empty set."""
        if self._is_fixed(test):
            return (Assign(members, build.only_if(members, test)),)
        if (tagged := self._sieves.tag_sets.passing(test, self._member)) is not None:
            return (Assign(members, build.intersect(members, tagged)),)
        if isinstance(test, ir.Either) and self._is_fixed(test.test):
            branches = self._both(members, test.then, members, test.otherwise)
            return branches and (If(test.test, *branches),)
        if isinstance(test, ir.Call) and (call := self._for_sets(members, test)):
            return (Assign(members, call),)
        return self._by_audience(members, test) or self._hoisting(members, test)

    def _by_audience(self, members: Local, test: Expr) -> Body | None:
        if (found := audience(self._sieves.given, test, self._member)) is None:
            return None
        heard = self._local("heard", members)
        return (
            Assign(heard, build.intersect(members, found.pieces)),
            Assign(members, build.difference(members, heard)),
            *(self.steps(members, found.test_of_others) or self.loop(members, found.test_of_others)),
            *self.loop(heard, test),
            Assign(members, build.union(members, heard)),
        )

    def _negated(self, members: Local, test: Expr) -> Body | None:
        failing = self._local("failing", members)
        steps = self.steps(failing, test)
        return steps and (
            Assign(failing, members),
            *steps,
            Assign(members, build.difference(members, failing)),
        )

    def _joined(self, members: Local, test: ir.Op) -> Body | None:
        left, right = test.operands
        is_safe = test.operation.facts.is_lazy or self._sieves.algebra.is_safe(right)
        if JOINS[test.operation] is Operation.INTERSECT and is_safe:
            in_turn = self._both(members, left, members, right)
            return in_turn and (*in_turn[0], *in_turn[1])
        others = self._local("others", members)
        if (both := self._both(members, left, others, right)) is None:
            return None
        undecided = (Assign(others, build.difference(others, members)),) if is_safe else ()
        joined = build.op(JOINS[test.operation], members.type, members, others)
        return (Assign(others, members), *both[0], *undecided, *both[1], Assign(members, joined))

    def _both(self, these: Local, one: Expr, those: Local, other: Expr) -> tuple[Body, Body] | None:
        first, second = self.steps(these, one), self.steps(those, other)
        if first is None and second is None:
            return None
        return first or self.loop(these, one), second or self.loop(those, other)

    def _for_sets(self, members: Local, call: ir.Call) -> Expr | None:
        varying = [n for n, argument in enumerate(call.arguments) if not self._is_fixed(argument)]
        given = call.arguments[varying[0]]
        if varying[1:] or plain(given) != self._member or given.type.of != self._member.type.of:
            return None
        name = self._sieves.for_sets(call.function, varying[0])
        arguments = tuple(members if n in varying else argument for n, argument in enumerate(call.arguments))
        return ir.Call(members.type, name, arguments) if name else None

    def _hoisting(self, members: Local, test: Expr) -> Body | None:
        held = {value: self._local("same for all", value) for value in self._fixed_parts(test)}
        if not held:
            return None
        rest = _with_locals(test, held)
        steps = self.steps(members, rest)
        is_dear = any(isinstance(node, ir.Call | Fold) for node in walk(list(held)))
        if steps is None and not is_dear:
            return None
        return (
            *(Assign(local, value) for value, local in held.items()),
            *(steps or self.loop(members, rest)),
        )

    def _fixed_parts(self, value: Expr) -> Iterator[Expr]:
        """Those that each member's test is sure to work out, and that a mask cannot hold as they are."""
        if self._is_fixed(value):
            if not self._sieves.algebra.can_be_speculated(value):
                yield value
        elif isinstance(value, ir.Either | Fold):
            yield from self._fixed_parts(value.test if isinstance(value, ir.Either) else value.source)
        elif isinstance(value, ir.Op) and value.operation.facts.is_lazy:
            yield from self._fixed_parts(value.operands[0])
        else:
            for child in children(value):
                yield from self._fixed_parts(child)

    def _is_fixed(self, value: Expr) -> bool:
        return not mentions(value, self._member.name)

    def _local(self, stem: str, like: Expr) -> Local:
        return Local(like.type, f"{stem} {next(self._numbers)}")


def _with_locals(value: Expr, held: dict[Expr, Local]) -> Expr:
    return held.get(value) or with_children(value, lambda child: _with_locals(child, held))
