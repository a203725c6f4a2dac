"""Checks arithmetic, set algebra, comparisons and tests."""

from __future__ import annotations

from functools import partial

from cardwright.contract.catalog import Shape
from cardwright.contract.names import fold, suggest

from ..diagnostics import AlreadyReported, Rejected
from ..ir import build
from ..ir.nodes import Assign, Call, Const, Expr, If, ModeIs
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, TAGS, Type, set_of
from ..model import linked
from ..syntax import tree as t
from ..syntax.texts import plain
from . import expressions, names, pieces
from .coercion import as_set, coerce, common_type, in_words, mismatch
from .scope import Scope

_ARITHMETIC = {
    "+": Operation.ADD,
    "-": Operation.SUBTRACT,
    "*": Operation.MULTIPLY,
    "/": Operation.DIVIDE,
    "mod": Operation.MODULO,
}
_SET_ALGEBRA = {"+": Operation.UNION, "-": Operation.DIFFERENCE, "&": Operation.INTERSECT}
_POOL_ALGEBRA = {"+": Operation.POOL_ADD, "-": Operation.POOL_TAKE}
_COMPARISONS = {
    "==": Operation.EQUAL,
    "!=": Operation.UNEQUAL,
    "<": Operation.LESS,
    ">": Operation.LESS,
    "<=": Operation.AT_MOST,
    ">=": Operation.AT_MOST,
}


def binary(scope: Scope, node: t.Binary, hint: Type | None) -> Expr:
    if node.operator in ("and", "or"):
        return _logic(scope, node)
    algebraic = node.operator in _ARITHMETIC or node.operator in _SET_ALGEBRA
    left, right = _operands(scope, node.left, node.right, hint if algebraic else None)
    if algebraic:
        return combine(scope, node, left, right)
    common = common_type(left.type, right.type)
    if common is None or (
        node.operator not in ("==", "!=") and common.shape not in (Shape.NUMBER, Shape.MEMBER)
    ):
        message = (
            f"{in_words(left.type).capitalize()} cannot be compared with {in_words(right.type)} in this way."
        )
        raise Rejected("wrong-type", node.span, message, "Compare two numbers, or two values of one type.")
    if node.operator not in ("==", "!="):
        common = common.present
    left, right = coerce(scope, left, common, node.left), coerce(scope, right, common, node.right)
    if node.operator in (">", ">="):
        left, right = right, left
    return build.op(_COMPARISONS[node.operator], FLAG, left, right)


def _operands(scope: Scope, left: t.Node, right: t.Node, hint: Type | None) -> list[Expr]:
    """Each operand is a hint for the other."""
    if names.needs_hint(scope, left) and not names.needs_hint(scope, right) and hint is None:
        second = expressions.check(scope, right)
        return [expressions.check(scope, left, second.type), second]
    first = expressions.check(scope, left, hint)
    return scope.in_order(lambda: first, lambda: expressions.check(scope, right, first.type))


def combine(scope: Scope, node: t.Binary, left: Expr, right: Expr) -> Expr:
    operator, place = node.operator, scope.place(node)
    if left.type.shape == Shape.POOL and operator in _POOL_ALGEBRA:
        return build.op(
            _POOL_ALGEBRA[operator], left.type, left, coerce(scope, right, left.type, node.right), place=place
        )
    common = common_type(left.type, right.type)
    if operator in _SET_ALGEBRA and common and common.shape in (Shape.SET, Shape.MEMBER, Shape.ZONE):
        wanted = set_of(common.of)
        operands = coerce(scope, left, wanted, node.left), coerce(scope, right, wanted, node.right)
        return build.op(_SET_ALGEBRA[operator], wanted, *operands)
    if operator == "&" or left.type.shape in (Shape.SET, Shape.ZONE):
        hint = 'Write "and" between conditions.' if left.type == FLAG else "Use two sets of one type."
        message = f'"{operator}" cannot join {in_words(left.type)} and {in_words(right.type)}.'
        raise Rejected("wrong-type", node.span, message, hint)
    numbers = coerce(scope, left, NUMBER, node.left), coerce(scope, right, NUMBER, node.right)
    return build.arithmetic(_ARITHMETIC[operator], *numbers, place)


def _logic(scope: Scope, node: t.Binary) -> Expr:
    left = expressions.typed(scope, node.left, FLAG)
    with scope.nested() as before:
        right = expressions.typed(scope, node.right, FLAG)
    if not before:
        return build.conjunction(left, right) if node.operator == "and" else build.disjunction(left, right)
    result = scope.local("holds", FLAG)
    undecided = result if node.operator == "and" else build.negation(result)
    scope.emit(Assign(result, left), If(undecided, (*before, Assign(result, right))))
    return result


def membership(scope: Scope, node: t.Membership) -> Expr:
    if isinstance(node.container, t.NumberSpan):
        parts = (node.member, node.container.low, node.container.high)
        value, low, high = scope.in_order(
            *(partial(expressions.typed, scope, part, NUMBER) for part in parts)
        )
        return build.conjunction(
            build.op(Operation.AT_MOST, FLAG, low, value), build.op(Operation.AT_MOST, FLAG, value, high)
        )
    member, container = _operands(scope, node.member, node.container, None)
    return contained(scope, member, node.member, container, node.container)


def contained(
    scope: Scope, member: Expr, member_node: t.Node, container: Expr, container_node: t.Node
) -> Expr:
    if container.type.shape == Shape.POOL:
        container = build.op(Operation.POOL_FACES, set_of(container.type.of), container)
    if container.type == set_of(""):
        return build.FALSE
    container = as_set(scope, container, container_node)
    wanted = NUMBER if container.type.of == "number" else container.type.member.or_none
    if member.type.shape == Shape.SET:
        raise mismatch(member_node, member.type, in_words(wanted), 'For sets, write "A & B is not empty".')
    return build.contains(container, coerce(scope, member, wanted, member_node))


def is_test(scope: Scope, node: t.IsTest) -> Expr:
    word = node.quality.text if isinstance(node.quality, t.Name) else None
    if isinstance(node.subject, t.Name) and node.subject.text == "mode" and isinstance(node.quality, t.Name):
        if word not in scope.rules.modes:
            raise scope.checker.unknown(node.quality, "mode", scope.rules.modes)
        return ModeIs(FLAG, node.quality.text)
    subject = expressions.check(scope, node.subject)
    found = subject.type
    if word == "empty":
        if found.shape == Shape.POOL:
            return build.equal(subject, Const(found, 0))
        if found.shape == Shape.NUMBER:
            raise mismatch(node.subject, found, "a set", 'Write "== 0" for a number.')
        return build.negation(build.occupied(as_set(scope, subject, node.subject)))
    if word == "none":
        if found.shape not in (Shape.MEMBER, Shape.ZONE):
            raise mismatch(node.subject, found, "something that can be none", 'For a set, write "is empty".')
        return build.negation(build.is_present(subject))
    if found.shape == Shape.MEMBER and found.of in scope.rules.kinds:
        return _piece_is(scope, subject, node)
    if found.shape not in (Shape.MEMBER, Shape.ZONE):
        raise mismatch(node.subject, found, "a piece or a member", 'Write "==" to compare.')
    quality = expressions.check(scope, node.quality, found)
    if found.shape == Shape.ZONE:
        return build.equal(subject, coerce(scope, quality, found.or_none, node.quality))
    return contained(scope, subject, node.subject, quality, node.quality)


def _piece_is(scope: Scope, piece: Expr, node: t.IsTest) -> Expr:
    kind = piece.type.of
    if isinstance(node.quality, t.Text):
        return build.contains(
            pieces.printed_as_any(scope, scope.checker.variables(kind).named(plain(node.quality))), piece
        )
    if isinstance(node.quality, t.Name) and not scope.find(node.quality.text):
        field = scope.rules.fields.get((kind, node.quality.text))
        if (
            field
            and field.is_set_of_owners
            and not field.index
            and node.quality.text not in scope.rules.members
        ):
            return build.contains(build.read(field.variable), piece)
    quality = expressions.check(scope, node.quality, TAGS)
    if quality.type.of == kind:
        return contained(scope, piece, node.subject, quality, node.quality)
    return pieces.has_any_tag(
        scope, build.present(piece, scope.place(node)), coerce(scope, quality, TAGS, node.quality)
    )


def has_test(scope: Scope, node: t.HasTest) -> Expr:
    piece = expressions.check(scope, node.subject)
    kind, name = piece.type.of, fold(plain(node.keyword))
    if piece.type.shape != Shape.MEMBER or kind not in scope.rules.kinds:
        raise mismatch(node.subject, piece.type, "a piece")
    known = [p.name for p in scope.rules.phrases if p.name and p.kind == kind]
    if name not in map(fold, known):
        if scope.checker.excuses(plain(node.keyword)):
            raise AlreadyReported
        message = f'No keyword for {kind} is called "{plain(node.keyword)}".'
        raise Rejected("unknown-name", node.keyword.span, message, suggest(name, known))
    if not scope.card_time:
        scope.checker.asked_keywords.add(name)
    return Call(FLAG, linked.has_keyword(kind, name), (build.present(piece, scope.place(node)),))
