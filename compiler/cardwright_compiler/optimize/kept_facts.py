"""Keeps the answers of some functions until something that they read is written.

A *fact* is one answer, such as who has the ability of one node. It takes a slot when it is first asked for.
While it is worked out, `dependencies` has the code note which variables it reads. A write marks its variable
as changed, and the next question about any fact first forgets those that read it.

Facts lie outside the state, and every run begins with all variables marked. So clones, saves and exact odds
know nothing of them.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cardwright.contract.catalog import Shape

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Assign, Body, Each, Expr, If, Invoke, Local, Return, Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import functions_that, substituted
from ..ir.types import FLAG, NUMBER, VOID, Type, between, member_of, set_of
from ..ir.walk import rewrite, walk
from .dependencies import CHANGED, GROUPS, MOST_GROUPS, READ_SO_FAR, note_dependencies

_FACTS = "kept facts"
_MOST_FACTS = 256
_FORGET, _REWIND = "forget stale facts", "rewind facts"
_KEEP, _LEARN = "keep fact", "learn what a fact reads"
_FACT = Local(member_of(_FACTS), "fact")
_GROUP = Local(member_of(GROUPS), "group")
_OUTER = Local(READ_SO_FAR.type, "read before")


def _cell(name: str, of_type: Type, *indexes: Expr) -> ir.Read:
    return build.read(ir.Variable(name, Space.MEMO, of_type, tuple(i.type.of for i in indexes)), *indexes)


_FRESH = _cell("fresh facts", set_of(_FACTS))
_LAST_SLOT = _cell("last slot of a fact", between(0, _MOST_FACTS - 1))
_WATCHED = _cell("read by any fact", set_of(GROUPS))
_WRITTEN = _cell("written in this playout", set_of(GROUPS))
_READS = _cell("read by fact", set_of(GROUPS), _FACT)
_READERS = _cell("facts that read", set_of(_FACTS), _GROUP)
_IS_STALE = build.occupied(build.intersect(CHANGED, _WATCHED))


def keep_facts(program: Program) -> Program:
    functions = program.functions
    logging = functions_that(functions, lambda node: isinstance(node, ir.Log))
    kept = [found for name, found in functions.items() if is_worth_keeping(found) and name not in logging]
    if not kept:
        return program
    functions = note_dependencies(functions, [found.name for found in kept])
    keepings = {found.name: _Keeping(functions[found.name]) for found in kept}
    for function in [found for found in functions.values() if found.searches_abilities]:
        functions |= {found.name: found for found in _trusting_facts(function, keepings)}
    functions |= {found.name: found for keeping in keepings.values() for found in keeping.functions()}
    functions |= {found.name: found for found in (_forget(), _rewind(), _keep(), _learn())}
    return replace(
        program,
        functions=functions,
        rewind_facts=_REWIND,
        sizes=program.sizes | {_FACTS: _MOST_FACTS, GROUPS: MOST_GROUPS},
    )


def is_worth_keeping(function: ir.Function) -> bool:
    dear = (ir.Call, ir.Fold, ir.Loop, ir.Each, ir.EachAbility)
    return function.kept and any(isinstance(node, dear) for node in walk(function))


def _trusting_facts(function: ir.Function, keepings: Mapping[str, _Keeping]) -> list[ir.Function]:
    """Has a question look its facts up in place, and start again in a copy if one is stale.

    With no call to come back from, it needs no stack frame.
    """
    careful = replace(function, name=f"{function.name} with care", span=None)
    start_again = Return(build.call(careful, *function.parameters))

    def look_up(node: Any) -> Any:
        match node:
            case Assign(value=ir.Call(function=name) as call) if name in keepings:
                return keepings[name].in_place(node.target, call.arguments, start_again)
        return node

    trusting = rewrite(function, look_up)
    return [] if trusting == function else [trusting, careful]


class _Keeping:
    """The first parameter that is a member finds the slot. The others are kept there, to be compared."""

    def __init__(self, function: ir.Function) -> None:
        self._function = function
        self._arguments = arguments = function.parameters
        key = [found for found in arguments if found.type.shape == Shape.MEMBER and not found.type.maybe][:1]
        self._slot = _cell(f"slot of {function.name}", _FACT.type, *key)
        self._others = {
            found: _stored(f"argument {n}", found.type)
            for n, found in enumerate(arguments)
            if found not in key
        }
        self._kept = _stored("answer", function.result)
        self._answer = Local(function.result, "the answer")
        self._afresh = replace(function, name=f"{function.name} afresh", kept=False, rare=True)

    def functions(self) -> list[ir.Function]:
        """The function itself has only the quick way, so that it needs no stack frame."""
        slow_way = (If(_IS_STALE, (Invoke(None, _FORGET, ()), *self._if_known())), *self._renewal())
        renew = replace(self._afresh, name=f"renew {self._function.name}", body=slow_way, span=None)
        quick_way = (
            If(build.negation(_IS_STALE), self._if_known()),
            Return(build.call(renew, *self._arguments)),
        )
        return [replace(self._function, body=quick_way, span=None), renew, self._afresh]

    def in_place(self, target: Local, arguments: tuple[Expr, ...], otherwise: ir.Statement) -> Body:
        given = {parameter.name: value for parameter, value in zip(self._arguments, arguments, strict=True)}
        is_known = substituted(self._is_known(), given)
        return (
            Assign(_FACT, substituted(self._slot, given)),
            If(build.disjunction(_IS_STALE, build.negation(is_known)), (otherwise,)),
            *self._look_up(target, arguments),
        )

    def _is_known(self) -> Expr:
        same = (build.equal(cell, argument) for argument, cell in self._others.items())
        return build.conjunction(build.contains(_FRESH, _FACT), *same)

    def _if_known(self) -> Body:
        known = (*self._look_up(self._answer, self._arguments), Return(self._answer))
        return Assign(_FACT, self._slot), If(self._is_known(), known)

    def _look_up(self, target: Local, arguments: tuple[Expr, ...]) -> Body:
        is_right = build.equal(target, build.call(self._afresh, *arguments))
        check = (
            Assign(_OUTER, READ_SO_FAR),
            Assign(Local(FLAG, "is right"), ir.Op(FLAG, Operation.CONFIRM, (is_right,))),
            build.write(READ_SO_FAR, _OUTER),
        )
        return (
            build.include(READ_SO_FAR, _READS),
            Assign(target, build.convert(self._kept, target.type)),
            If(ir.Op(FLAG, Operation.CHECKS_FACTS, ()), check),
        )

    def _renewal(self) -> Body:
        return (
            Assign(_OUTER, READ_SO_FAR),
            build.write(READ_SO_FAR, 0),
            Assign(self._answer, build.call(self._afresh, *self._arguments)),
            Invoke(_FACT, _KEEP, (self._slot, _OUTER)),
            build.write(self._slot, _FACT),
            *(build.write(cell, argument) for argument, cell in self._others.items()),
            build.write(self._kept, self._answer),
            Return(self._answer),
        )


def _stored(what: str, of_type: Type) -> ir.Read:
    """All facts share a few arrays, one for each way of holding a value."""
    is_integer = of_type.shape in (Shape.NUMBER, Shape.MEMBER, Shape.ZONE)
    held = NUMBER if is_integer else of_type
    return _cell(f"kept {what} as {held}", held, _FACT)


def _forget() -> ir.Function:
    fresh = Local(_FRESH.type, "fresh")
    body = (
        Assign(fresh, _FRESH),
        Each(_GROUP, build.intersect(CHANGED, _WATCHED), (Assign(fresh, build.difference(fresh, _READERS)),)),
        build.write(_FRESH, fresh),
        build.include(_WRITTEN, CHANGED),
        build.write(CHANGED, 0),
    )
    return ir.Function(_FORGET, (), VOID, body, acts=True)


def _rewind() -> ir.Function:
    """A fact that the last playout left alone holds in the next."""
    body = (build.include(CHANGED, _WRITTEN), Invoke(None, _FORGET, ()), build.write(_WRITTEN, 0))
    return ir.Function(_REWIND, (), VOID, body, acts=True)


def _keep() -> ir.Function:
    """Slot 0 stands for none, and is never fresh. Once all are taken, a new fact is worked out each time."""
    is_new = build.disjunction(build.equal(_FACT, 0), build.occupied(build.difference(READ_SO_FAR, _READS)))
    body = (
        If(is_new, (Invoke(_FACT, _LEARN, (_FACT,)),)),
        If(build.equal(_FACT, 0), (), (build.include(_FRESH, build.single(_FACT)),)),
        build.include(READ_SO_FAR, _OUTER),
        Return(_FACT),
    )
    return ir.Function(_KEEP, (_FACT, _OUTER), _FACT.type, body, acts=True)


def _learn() -> ir.Function:
    take_slot = (
        If(build.equal(_LAST_SLOT, _LAST_SLOT.type.high), (Return(_FACT),)),
        build.write(_LAST_SLOT, build.add(_LAST_SLOT, 1)),
        Assign(_FACT, build.convert(_LAST_SLOT, _FACT.type)),
    )
    body = (
        If(build.equal(_FACT, 0), take_slot),
        Each(_GROUP, READ_SO_FAR, (build.include(_READERS, build.single(_FACT)),)),
        build.include(_READS, READ_SO_FAR),
        build.include(_WATCHED, READ_SO_FAR),
        Return(_FACT),
    )
    return ir.Function(_LEARN, (_FACT,), _FACT.type, body, acts=True, rare=True)
