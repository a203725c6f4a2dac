"""Checks expressions. A hint is the type that the context wants; it settles literals and shared names."""

from __future__ import annotations

from functools import partial

from cardwright.contract.catalog import Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Const, Expr, Fold, FoldKind, If
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, Type, between, set_of
from ..syntax import tree as t
from . import calls, chance, choices, names, operators, records, tokens
from .coercion import as_set, coerce, common_type, in_words, mismatch
from .scope import Scope

MOST_LISTED_DICE = 64
_AGGREGATES = {"sum": FoldKind.SUM, "highest": FoldKind.HIGHEST, "lowest": FoldKind.LOWEST}


def check(scope: Scope, node: t.Node, hint: Type | None = None) -> Expr:
    match node:
        case t.Integer():
            return build.number(node.value)
        case t.Name() | t.Attribute():
            return names.reference(scope, node, (), hint)
        case t.Call(callee=t.Name() | t.Attribute() as callee):
            return calls.call(scope, node, callee, hint)
        case t.Text():
            return names.quoted(scope, node, hint)
        case t.Collection():
            return _collection(scope, node, hint)
        case t.NumberSpan():
            ends = scope.in_order(*(partial(typed, scope, end, NUMBER) for end in (node.low, node.high)))
            return build.op(Operation.SPAN, set_of("number"), *ends, place=scope.place(node))
        case t.Unary(operator="not"):
            return build.negation(typed(scope, node.operand, FLAG))
        case t.Unary():
            return build.arithmetic(
                Operation.SUBTRACT, build.number(0), typed(scope, node.operand, NUMBER), scope.place(node)
            )
        case t.Binary():
            return operators.binary(scope, node, hint)
        case t.Membership() | t.IsTest():
            test = (
                operators.membership(scope, node)
                if isinstance(node, t.Membership)
                else operators.is_test(scope, node)
            )
            return build.negation(test) if node.negated else test
        case t.HasTest():
            return operators.has_test(scope, node)
        case t.Either():
            return _either(scope, node, hint)
        case t.Quantified() | t.Extremes() | t.Aggregate():
            return _fold(scope, node, hint)
        case t.Roll():
            return chance.roll(scope, node)
        case t.RandomPick():
            return chance.pick(scope, node)
        case t.Create() | t.Copy():
            return tokens.create(scope, node)
        case t.NewRecord():
            return records.new(scope, node)
        case t.Agrees():
            return choices.agrees(scope, node)
    raise Rejected("wrong-arguments", node.span, "This cannot be called.", "Remove the brackets.")


def typed(scope: Scope, node: t.Node, wanted: Type) -> Expr:
    return coerce(scope, check(scope, node, wanted), wanted, node)


def members(scope: Scope, node: t.Node, hint: Type | None = None) -> Expr:
    return as_set(scope, check(scope, node, hint), node)


def asked(scope: Scope, node: t.Node | None, description: str = "A condition") -> Expr:
    """A condition that must not act. With none, it holds."""
    with scope.asking(description):
        return build.TRUE if node is None else typed(scope, node, FLAG)


def fixed(scope: Scope, node: t.Node, wanted: Type | None = None) -> Const:
    with scope.asking("A constant"):
        value = check(scope, node) if wanted is None else typed(scope, node, wanted)
    if not isinstance(value, Const):
        hint = "Use numbers, constants and enum members, and no division by zero."
        raise Rejected("not-constant", node.span, "This must be known before any battle starts.", hint)
    return value


def _collection(scope: Scope, node: t.Collection, hint: Type | None) -> Expr:
    items = node.items or ()
    values: list[Expr] = []

    def item(entry: t.Node) -> Expr:
        values.append(check(scope, entry, values[0].type if values else hint))
        return values[-1]

    checked = scope.in_order(*(partial(item, entry) for entry in items))
    domain = next(
        (value.type.of or "number" for value in checked if value.type.of or value.type.shape == Shape.NUMBER),
        "",
    )
    if hint and hint.shape == Shape.POOL and domain in ("", hint.of):
        if len(items) > MOST_LISTED_DICE:
            message = f"A pool can be written with up to {MOST_LISTED_DICE} dice."
            raise Rejected("limit", node.span, message, 'Add the others with "+=".')
        pool: Expr = Const(hint, 0)
        for value, entry in zip(checked, items, strict=True):
            pool = build.op(
                Operation.POOL_ADD, hint, pool, coerce(scope, value, hint, entry), place=scope.place(node)
            )
        return pool
    wanted = set_of(domain)
    return build.union_of(
        wanted, (coerce(scope, v, wanted, entry) for v, entry in zip(checked, items, strict=True))
    )


def _either(scope: Scope, node: t.Either, hint: Type | None) -> Expr:
    test = typed(scope, node.test, FLAG)
    with scope.nested() as before_then:
        then = check(scope, node.then, hint)
    with scope.nested() as before_otherwise:
        otherwise = check(scope, node.otherwise, hint or then.type)
    common = common_type(then.type, otherwise.type)
    if common is None and hint is None:
        raise mismatch(node.otherwise, otherwise.type, in_words(then.type), "Give both cases the same type.")
    common = common or hint or NUMBER
    then, otherwise = coerce(scope, then, common, node.then), coerce(scope, otherwise, common, node.otherwise)
    if not before_then and not before_otherwise:
        return build.either(common, test, then, otherwise)
    result = scope.local("either", common)
    scope.emit(If(test, (*before_then, Assign(result, then)), (*before_otherwise, Assign(result, otherwise))))
    return result


def _fold(scope: Scope, node: t.Quantified | t.Extremes | t.Aggregate, hint: Type | None) -> Expr:
    source, place = members(scope, node.source), scope.place(node)
    with scope.asking("The part that is worked out for each member"):
        member = scope.declare(node.member.text, source.type.member)
        if isinstance(node, t.Extremes):
            score = choices.score(scope, node.value, flags=(0, 1))
            return Fold(
                source.type,
                FoldKind.WITH_HIGHEST if node.how == "highest" else FoldKind.WITH_LOWEST,
                member,
                source,
                build.TRUE,
                score,
                place,
            )
        test = build.TRUE if node.test is None else typed(scope, node.test, FLAG)
        if isinstance(node, t.Quantified):
            if node.how == "every":
                return Fold(source.type, FoldKind.EVERY, member, source, test, build.TRUE, place)
            found = Fold(FLAG, FoldKind.ANY, member, source, test, build.TRUE, place)
            return found if node.how == "any" else build.negation(found)
        value = check(scope, node.value, hint)
        if node.how == "sum" and value.type.shape in (Shape.SET, Shape.MEMBER, Shape.ZONE):
            value = as_set(scope, value, node.value)
            return Fold(value.type, FoldKind.UNION, member, source, test, value, place)
        value = coerce(scope, value, NUMBER, node.value)
        terms = scope.rules.domains[source.type.of].size if node.how == "sum" else 1
        low, high = build.bounds(value)
        return Fold(
            between(min(0, low * terms), max(0, high * terms)),
            _AGGREGATES[node.how],
            member,
            source,
            test,
            value,
            place,
        )
