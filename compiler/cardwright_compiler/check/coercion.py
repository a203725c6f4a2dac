"""When a value of one type serves as another."""

from __future__ import annotations

from dataclasses import replace

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Const, Expr
from ..ir.types import Type, between, set_of
from ..syntax import tree as t
from .scope import Scope


def in_words(of_type: Type) -> str:
    if of_type.shape == "void":
        return "nothing"
    if of_type.shape == "set" and not of_type.of:
        return "an empty set"
    name = "number" if of_type.shape == "number" else str(of_type.present) if of_type.of else str(of_type)
    return name if name == "none" else f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"


def mismatch(node: t.Node, found: Type, wanted: str, hint: str = "") -> Rejected:
    if not hint and wanted == "a flag":
        hint = {
            "set": 'Write "... is not empty".',
            "member": 'Write "... is not none".',
            "number": 'Compare it, as in "... > 0".',
        }.get(found.shape, "")
    elif not hint and wanted == "a number":
        hint = (
            "Write count(...) for its size."
            if found.shape in ("set", "pool", "zone")
            else "Write number(...)."
        )
    hint = hint or f"Put {wanted} here."
    return Rejected("wrong-type", node.span, f"This is {in_words(found)}, but {wanted} is needed.", hint)


def fit(scope: Scope, value: Expr, wanted: Type, node: t.Node) -> Expr | None:
    found, place = value.type, scope.place(node)
    if found.shape == wanted.shape == "number":
        return build.within(value, wanted, place)
    if not found.of and found.shape in ("member", "set"):
        takes_none = found.shape == "member" and wanted.maybe
        if takes_none or wanted.shape == "set" or (found.shape, wanted.shape) == ("set", "pool"):
            return Const(wanted, -takes_none)
        return None
    if (found.shape, found.of) == (wanted.shape, wanted.of):
        return value if wanted.maybe else build.present(value, place)
    if found.shape == "number" and wanted.of == "number":
        value = build.within(value, wanted.member, place)
    elif found.of != wanted.of or not found.of:
        return None
    if wanted.shape == "set" and found.shape == "zone":
        return build.read(scope.checker.variables(found.of).zones, build.present(value, place))
    if wanted.shape == "set" and found.shape in ("member", "number"):
        return build.single(value)
    if wanted.shape == "pool" and found.shape in ("member", "number"):
        return build.op("pool_of", wanted, build.present(value, place))
    return None


def coerce(scope: Scope, value: Expr, wanted: Type, node: t.Node) -> Expr:
    if isinstance(value, Const) and wanted.shape == value.type.shape == "number":
        if not wanted.low <= value.value <= wanted.high:
            hint = f"Use a number from {wanted.low} to {wanted.high}, or widen the range."
            raise Rejected("out-of-range", node.span, f"{value.value} is outside {wanted}.", hint)
        return value
    fitted = fit(scope, value, wanted, node)
    if fitted is None:
        hint = ""
        if value.type.shape == "set" and wanted.shape == "member" and value.type.of == wanted.of:
            hint = 'Take one member, with first(...) or a "for" loop.'
        elif value.type.shape == "member" and not value.type.of and wanted.shape == "member":
            hint = f'Declare it as "maybe {wanted.of}".'
        raise mismatch(node, value.type, in_words(wanted), hint)
    return fitted


def as_set(scope: Scope, value: Expr, node: t.Node) -> Expr:
    found = value.type
    if found.shape not in ("set", "member", "zone", "number") or not (found.of or found.shape == "number"):
        hint = "Use faces(...) for the faces that a pool shows." if found.shape == "pool" else ""
        raise mismatch(node, found, "a set of something", hint)
    return coerce(scope, value, set_of(found.of or "number"), node)


def common_type(one: Type, other: Type) -> Type | None:
    """The type that can hold a value of either."""
    if one.shape == other.shape == "number":
        return between(min(one.low, other.low), max(one.high, other.high))
    domains = {"number" if found.shape == "number" else found.of for found in (one, other)} - {""}
    shapes = {one.shape, other.shape}
    if shapes == {"flag"}:
        return one
    if len(domains) != 1 or shapes & {"flag", "void"}:
        return None
    domain = domains.pop()
    if "pool" in shapes:
        return Type("pool", domain)
    if "set" in shapes or (len(shapes) > 1 and one.of and other.of):
        return set_of(domain)
    return None if domain == "number" else replace(one if one.of else other, maybe=one.maybe or other.maybe)
