"""Turns folds over sets into mask algebra where it can, and into functions with a loop where it cannot."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Assign, Const, Expr, Fold, If, Local, Op, Return
from ..ir.types import FLAG, NUMBER, set_of
from ..ir.walk import rewrite
from ..lower.liveness import free_locals
from .algebra import Algebra
from .traits import can_overflow, mentions, plain


def simplify_fold(algebra: Algebra, fold: Fold) -> Expr:
    source, test, member = fold.source, fold.test, fold.member
    if test != build.TRUE and (fold.how == "every" or algebra.is_safe(test) or _conjuncts(test)[1:]):
        source, test = _narrowed(algebra, source, test, member)
    if test == build.FALSE and algebra.is_safe(source):
        source = Const(source.type, 0)
    if source == Const(source.type, 0):
        return build.constant(fold.type, 0)
    if test == build.TRUE and fold.how in ("every", "any"):
        return source if fold.how == "every" else algebra.op("occupied", FLAG, source)
    if (
        fold.how in ("every", "any")
        and isinstance(test, Op)
        and test.name in ("or", "any_of")
        and algebra.is_cheap(source)
    ):
        sure = _mask(algebra, test.operands[0], member)
        if sure is not None and (fold.how == "every" or algebra.is_safe(test)):
            rest = replace(
                fold, source=algebra.op("difference", source.type, source, sure), test=test.operands[1]
            )
            found = algebra.op("intersect", source.type, source, sure)
            if fold.how == "any":
                return algebra.op(
                    "or", FLAG, algebra.op("occupied", FLAG, found), simplify_fold(algebra, rest)
                )
            return algebra.op("union", source.type, found, simplify_fold(algebra, rest))
    if fold.how.startswith("with_") and isinstance(fold.value, Const):
        return source
    return replace(fold, source=source, test=test)


def _conjuncts(test: Expr) -> list[Expr]:
    if isinstance(test, Op) and test.name in ("and", "both"):
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test]


def _narrowed(algebra: Algebra, source: Expr, test: Expr, member: Local) -> tuple[Expr, Expr]:
    """Moves what it can of the test into the set."""
    rest: Expr = build.TRUE
    for part in _conjuncts(test):
        mask = _mask(algebra, part, member) if algebra.is_safe(rest) else None
        if mask is None:
            rest = algebra.op("and", FLAG, rest, part)
        else:
            source = algebra.op("intersect", source.type, source, mask)
    return source, rest


def _mask(algebra: Algebra, test: Expr, member: Local) -> Expr | None:
    """All the members that pass a test, if that needs no loop."""
    of_type = set_of(member.type.of or "number")
    everyone = algebra.everyone(of_type)

    def is_fixed(value: Expr) -> bool:
        return not mentions(value, member.name) and algebra.is_cheap(value)

    if is_fixed(test):
        return algebra.op("only_if", of_type, everyone, test)
    if not isinstance(test, Op):
        return None
    if test.name == "contains" and plain(test.operands[1]) == member and is_fixed(test.operands[0]):
        return test.operands[0] if test.operands[0].type == of_type else None
    if test.name in ("equal", "unequal") and member.type.of:
        left, right = sorted(test.operands, key=lambda operand: plain(operand) != member)
        if plain(left) == member and right.type.of == member.type.of and is_fixed(right):
            one = algebra.op("single", of_type, right)
            return one if test.name == "equal" else algebra.op("difference", of_type, everyone, one)
    joins = {"not": "difference", "and": "intersect", "both": "intersect", "or": "union", "any_of": "union"}
    if test.name in joins:
        masks = [mask for operand in test.operands if (mask := _mask(algebra, operand, member)) is not None]
        if len(masks) == len(test.operands):
            return algebra.op(joins[test.name], of_type, *[everyone] * (test.name == "not"), *masks)
    return None


def lift_folds(function: ir.Function) -> list[ir.Function]:
    """The function, after those that now do its folds."""
    lifted: list[ir.Function] = []

    def lift(node: Any) -> Any:
        if not isinstance(node, Fold):
            return node
        members = Local(node.source.type, "the members")
        free = sorted(free_locals(replace(node, source=build.TRUE)), key=lambda local: local.name)
        name = f"{node.how} {node.member.name.partition('~')[0]} in {function.name} {len(lifted) + 1}"
        lifted.append(
            ir.Function(
                name, (members, *free), node.type, _loop(node, members), place=node.place or function.place
            )
        )
        return ir.Call(node.type, name, (node.source, *free))

    rewritten = rewrite(function, lift)
    return [*lifted, rewritten]


def _loop(fold: Fold, members: Local) -> ir.Body:
    found, best, value = (
        Local(fold.type, "the result"),
        Local(NUMBER, "the best"),
        Local(fold.value.type, "the value"),
    )
    nothing, one = build.constant(fold.type, 0), build.single(fold.member)
    start: ir.Body = (Assign(found, nothing),)
    if fold.how == "any":
        return (ir.Each(fold.member, members, (If(fold.test, (Return(build.TRUE),)),)), Return(build.FALSE))
    if fold.how == "every":
        grown = Assign(found, build.union(found, build.only_if(one, fold.test)))
        return (*start, ir.Each(fold.member, members, (grown,)), Return(found))
    turn: ir.Body
    if fold.how in ("sum", "union"):
        name, place = ("add", fold.place * can_overflow(fold)) if fold.how == "sum" else ("union", 0)
        turn = (Assign(found, Op(fold.type, name, (found, fold.value), place)),)
    else:
        is_highest, seen = fold.how.endswith("highest"), Local(FLAG, "has any")
        start += (
            Assign(best, build.number(NUMBER.low if is_highest else NUMBER.high)),
            Assign(seen, build.FALSE),
        )
        improved = Assign(best, Op(NUMBER, "max" if is_highest else "min", (best, value)))
        if fold.how.startswith("with_"):
            still_tie = build.only_if(
                found, Op(FLAG, "at_most", (value, best) if is_highest else (best, value))
            )
            joined = Assign(found, build.union(found, build.only_if(one, build.equal(value, best))))
            turn = (Assign(value, fold.value), Assign(found, still_tie), improved, joined)
        else:
            turn = (Assign(value, fold.value), improved, Assign(seen, build.TRUE))
            ending = Return(ir.Either(fold.type, seen, best, nothing))
            return (*start, ir.Each(fold.member, members, (If(fold.test, turn),)), ending)
    return (*start, ir.Each(fold.member, members, (If(fold.test, turn),)), Return(found))
