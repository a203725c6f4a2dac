"""Checks the statements that create, copy, transform and destroy."""

from __future__ import annotations

from functools import partial

from cardwright.contract.catalog import Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Expr, Invoke
from ..ir.types import PLAYER, member_of
from ..ir.variables import card_type
from ..model import linked
from ..syntax import tree as t
from ..syntax.texts import plain
from . import calls, expressions, pieces
from .coercion import mismatch
from .scope import Scope


def card_named(scope: Scope, node: t.Text, kind: str) -> Expr:
    scope.rules.token_names.setdefault((kind, plain(node)), node.span)
    return scope.checker.variables(kind).row(plain(node))


def _card(scope: Scope, node: t.Node, kind: str | None) -> tuple[str, Expr]:
    """A piece serves as the card that it is printed as."""
    kinds = [found.name for found in scope.rules.token_kinds]
    if isinstance(node, t.Text):
        kind = kind or (kinds[0] if len(kinds) == 1 else scope.rules.default_kind)
        if kind is None:
            hint = f'Name it first: let made: card of KIND = "{node.raw}".'
            raise Rejected("no-kind", node.span, "This does not say what kind of card it is.", hint)
        return kind, card_named(scope, node, scope.checker.token_kind(kind, node.span).name)
    value = expressions.check(scope, node)
    if (
        value.type.shape == Shape.MEMBER
        and value.type.of in scope.rules.kinds
        and kind in (None, value.type.of)
    ):
        kind = scope.checker.token_kind(value.type.of, node.span).name
        return kind, pieces.row(scope, build.present(value, scope.place(node)))
    for name in [kind] if kind else kinds:
        if value.type.present == card_type(name):
            return name, build.present(value, scope.place(node))
    raise mismatch(node, value.type, "a card", "Put a card's name in quotes, a token slot or a piece here.")


def _token(scope: Scope, node: t.Node) -> Expr:
    piece = calls.piece(scope, node)
    scope.checker.token_kind(piece.type.of, node.span)
    return piece


def create(scope: Scope, node: t.Create | t.Copy) -> Expr:
    scope.must_act(node.span, "create a piece")
    if isinstance(node, t.Copy) and not node.printed:
        model = _token(scope, node.piece)
        kind, function = model.type.of, linked.copy(model.type.of)
    else:
        kind, model = _card(scope, node.card if isinstance(node, t.Create) else node.piece, None)
        function = linked.create(kind)
    arguments = scope.in_order(lambda: model, partial(expressions.typed, scope, node.owner, PLAYER.or_none))
    made = scope.local("made", member_of(kind))
    scope.emit(Invoke(made, function, tuple(arguments)))
    return made


def transform(scope: Scope, node: t.Transform) -> None:
    scope.must_act(node.span, "transform a piece")
    piece = _token(scope, node.piece)
    arguments = scope.in_order(lambda: piece, lambda: _card(scope, node.card, piece.type.of)[1])
    scope.emit(Invoke(None, linked.transform(piece.type.of), tuple(arguments)))


def destroy(scope: Scope, node: t.Destroy) -> None:
    scope.must_act(node.span, "destroy anything")
    members = expressions.members(scope, node.members)
    domain = members.type.of
    if domain in scope.rules.kinds:
        scope.checker.token_kind(domain, node.span)
    elif domain not in scope.rules.records:
        raise mismatch(node.members, members.type, "a piece or a record")
    scope.emit(Invoke(None, linked.destroy(domain), (members,)))
