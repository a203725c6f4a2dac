"""Turns the texts of `say`, events and rolls into sites and the values that fill them."""

from __future__ import annotations

from ..diagnostics import Rejected
from ..ir.nodes import Expr, Log, Site
from ..syntax import parse_expression
from ..syntax import tree as t
from ..syntax.texts import split_holes
from . import expressions
from .scope import Scope


class Telling:
    """A text being put together."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._text: list[str | int] = []
        self._values: list[tuple[str, Expr]] = []

    def field(self, name: str, value: Expr) -> int:
        if (name, value) not in self._values:
            self._values.append((name, value))
        return self._values.index((name, value))

    def add(self, *parts: str | int) -> Telling:
        self._text += parts
        return self

    def quote(self, text: t.Text) -> Telling:
        for part in split_holes(text):
            if isinstance(part, str):
                self.add(part)
                continue
            node = parse_expression(part.text, part.span, text.renames)
            with self._scope.asking("What is told"):
                value = expressions.check(self._scope, node)
            if value.type.shape not in ("number", "flag") and not value.type.of:
                raise Rejected("wrong-type", node.span, "There is nothing here to tell.", "Put a value here.")
            self.add(self.field(part.text.strip(), value))
        return self

    def log(
        self, kind: str, name: str, node: t.Node, secret: bool = False, faces: tuple[int, ...] = ()
    ) -> Log:
        types = tuple((field, value.type) for field, value in self._values)
        site = Site(kind, name, self._scope.place(node), tuple(self._text), types, secret, faces)
        return Log(site, self._scope.node, tuple(value for _, value in self._values))
