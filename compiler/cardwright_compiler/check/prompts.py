"""Checks the question that a choice puts to its player."""

from __future__ import annotations

from cardwright.contract.catalog import Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Expr, Local, Prompt, PromptHole
from ..ir.types import FLAG, between
from ..syntax import tree as t
from ..syntax.texts import Hole, split_holes
from . import expressions, veils
from .messages import Message
from .scope import Scope


def prompt(scope: Scope, node: t.Asking | None) -> Prompt | None:
    if node is None:
        return None
    texts: list[tuple[str | int, ...]] = []
    holes: list[PromptHole] = []
    tests: list[Expr] = []
    while node is not None:
        text = node.text
        parts = split_holes(text)
        texts.append(
            tuple(_place(scope, text, part, holes) if isinstance(part, Hole) else part for part in parts)
        )
        if node.test:
            with scope.asking("A prompt"):
                tests.append(_without_secrets(scope, expressions.typed(scope, node.test, FLAG), node.test))
        node = node.otherwise
    numbers = between(0, len(tests))
    which: Expr = build.number(len(tests))
    for number, test in reversed(list(enumerate(tests))):
        which = build.either(numbers, test, build.number(number), which)
    return Prompt(tuple(texts), tuple(holes), _in_a_local(scope, which) if tests else None)


def _place(scope: Scope, text: t.Text, hole: Hole, holes: list[PromptHole]) -> int:
    node = scope.checker.parser.expression(hole.text, hole.span, text.renames)
    with scope.asking("A prompt"):
        value = _without_secrets(scope, expressions.check(scope, node), node)
    if value.type.shape not in (Shape.NUMBER, Shape.FLAG) and not value.type.of:
        raise Rejected("wrong-type", node.span, "There is nothing here to tell.", "Put a value here.")
    shown = _in_a_local(scope, value)
    described = (_in_a_local(scope, piece) for piece in Message(scope).pieces_described_by(value))
    holes.append(PromptHole(shown, tuple(described)))
    return len(holes) - 1


def _without_secrets(scope: Scope, value: Expr, node: t.Node) -> Expr:
    if veils.veil_of(scope, value):
        hint = 'Tell it before the choice, with "say to PLAYER".'
        raise Rejected("bad-text", node.span, "A prompt cannot depend on a secret value.", hint)
    return value


def _in_a_local(scope: Scope, value: Expr) -> Local:
    if isinstance(value, Local):
        return value
    local = scope.local("asked_about", value.type)
    scope.emit(Assign(local, value))
    return local
