"""When a value of one type serves as another."""

from __future__ import annotations

from dataclasses import replace

from cardwright.contract.catalog import Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Const, Expr
from ..ir.operations import Operation
from ..ir.types import Type, between, set_of
from ..syntax import tree as t
from .scope import Scope


def in_words(of_type: Type) -> str:
    if of_type.shape == Shape.VOID:
        return "nothing"
    if of_type.shape == Shape.SET and not of_type.of:
        return "an empty set"
    name = "number" if of_type.shape == Shape.NUMBER else str(of_type.present) if of_type.of else str(of_type)
    return name if name == "none" else f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"


def mismatch(node: t.Node, found: Type, wanted: str, hint: str = "") -> Rejected:
    if not hint and wanted == "a flag":
        hint = {
            Shape.SET: 'Write "... is not empty".',
            Shape.MEMBER: 'Write "... is not none".',
            Shape.NUMBER: 'Compare it, as in "... > 0".',
        }.get(found.shape, "")
    elif not hint and wanted == "a number":
        hint = (
            "Write count(...) for its size."
            if found.shape in (Shape.SET, Shape.POOL, Shape.ZONE)
            else "Write number(...)."
        )
    hint = hint or f"Put {wanted} here."
    return Rejected("wrong-type", node.span, f"This is {in_words(found)}, but {wanted} is needed.", hint)


def fit(scope: Scope, value: Expr, wanted: Type, node: t.Node) -> Expr | None:
    found, place = value.type, scope.place(node)
    if found.shape == wanted.shape == Shape.NUMBER:
        return build.within(value, wanted, place)
    if not found.of and found.shape in (Shape.MEMBER, Shape.SET):
        takes_none = found.shape == Shape.MEMBER and wanted.maybe
        if takes_none or wanted.shape == Shape.SET or (found.shape, wanted.shape) == (Shape.SET, Shape.POOL):
            return Const(wanted, -takes_none)
        return None
    if (found.shape, found.of) == (wanted.shape, wanted.of):
        return value if wanted.maybe else build.present(value, place)
    if found.shape == Shape.NUMBER and wanted.of == "number":
        value = build.within(value, wanted.member, place)
    elif found.of != wanted.of or not found.of:
        return None
    if wanted.shape == Shape.SET and found.shape == Shape.ZONE:
        return build.read(scope.checker.variables(found.of).zones, build.present(value, place))
    if wanted.shape == Shape.SET and found.shape in (Shape.MEMBER, Shape.NUMBER):
        return build.single(value)
    if wanted.shape == Shape.POOL and found.shape in (Shape.MEMBER, Shape.NUMBER):
        return build.op(Operation.POOL_OF, wanted, build.present(value, place))
    return None


def coerce(scope: Scope, value: Expr, wanted: Type, node: t.Node) -> Expr:
    if isinstance(value, Const) and wanted.shape == value.type.shape == Shape.NUMBER:
        if not wanted.low <= value.value <= wanted.high:
            hint = f"Use a number from {wanted.low} to {wanted.high}, or widen the range."
            raise Rejected("out-of-range", node.span, f"{value.value} is outside {wanted}.", hint)
        return value
    fitted = fit(scope, value, wanted, node)
    if fitted is None:
        hint = ""
        if value.type.shape == Shape.SET and wanted.shape == Shape.MEMBER and value.type.of == wanted.of:
            hint = 'Take one member, with first(...) or a "for" loop.'
        elif value.type.shape == Shape.MEMBER and not value.type.of and wanted.shape == Shape.MEMBER:
            hint = f'Declare it as "maybe {wanted.of}".'
        raise mismatch(node, value.type, in_words(wanted), hint)
    return fitted


def as_set(scope: Scope, value: Expr, node: t.Node) -> Expr:
    found = value.type
    if found.shape not in (Shape.SET, Shape.MEMBER, Shape.ZONE, Shape.NUMBER) or not (
        found.of or found.shape == Shape.NUMBER
    ):
        hint = "Use faces(...) for the faces that a pool shows." if found.shape == Shape.POOL else ""
        raise mismatch(node, found, "a set of something", hint)
    return coerce(scope, value, set_of(found.of or "number"), node)


def common_type(one: Type, other: Type) -> Type | None:
    """The type that can hold a value of either."""
    if one.shape == other.shape == Shape.NUMBER:
        return between(min(one.low, other.low), max(one.high, other.high))
    domains = {"number" if found.shape == Shape.NUMBER else found.of for found in (one, other)} - {""}
    shapes = {one.shape, other.shape}
    if shapes == {Shape.FLAG}:
        return one
    if len(domains) != 1 or shapes & {"flag", "void"}:
        return None
    domain = domains.pop()
    if Shape.POOL in shapes:
        return Type(Shape.POOL, domain)
    if Shape.SET in shapes or (len(shapes) > 1 and one.of and other.of):
        return set_of(domain)
    return None if domain == "number" else replace(one if one.of else other, maybe=one.maybe or other.maybe)
