"""Turns the texts of `say`, events and rolls into sites and the values that fill them."""

from __future__ import annotations

from collections.abc import Iterator

from cardwright.contract.catalog import Shape
from cardwright.contract.layout import SiteKind
from cardwright.contract.variables import KindVariable

from ..diagnostics import Rejected
from ..ir.nodes import Call, Expr, Fold, Log, Op, Read, Site, Space
from ..ir.operations import Operation
from ..ir.walk import children, walk
from ..syntax import tree as t
from ..syntax.texts import split_holes
from . import expressions
from .scope import Scope


class Message:
    """A text being put together."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._text: list[str | int] = []
        self._values: list[tuple[str, Expr]] = []

    def field(self, name: str, value: Expr) -> int:
        if (name, value) not in self._values:
            self._values.append((name, value))
        return self._values.index((name, value))

    def add(self, *parts: str | int) -> Message:
        self._text += parts
        return self

    def quote(self, text: t.Text) -> Message:
        for part in split_holes(text):
            if isinstance(part, str):
                self.add(part)
                continue
            node = self._scope.checker.parser.expression(part.text, part.span, text.renames)
            with self._scope.asking("What is told"):
                value = expressions.check(self._scope, node)
            if value.type.shape not in (Shape.NUMBER, Shape.FLAG) and not value.type.of:
                raise Rejected("wrong-type", node.span, "There is nothing here to tell.", "Put a value here.")
            self.add(self.field(part.text.strip(), value))
        return self

    def log(
        self, kind: SiteKind, name: str, node: t.Node, secret: bool = False, faces: tuple[int, ...] = ()
    ) -> Log:
        # What is said to one player is meant for them, whatever it describes.
        describes = () if secret else tuple(self._described_pieces())
        types = tuple((field, value.type) for field, value in self._values)
        site = Site(kind, name, self._scope.place(node), tuple(self._text), types, secret, faces, describes)
        return Log(site, self._scope.node, tuple(value for _, value in self._values))

    def _described_pieces(self) -> Iterator[tuple[int, int]]:
        """Logs the secret pieces whose printed side a value reads, as values with no name."""
        for position, (_, value) in enumerate(self._values[:]):
            for piece in self.pieces_described_by(value):
                yield position, self.field("", piece)

    def pieces_described_by(self, value: Expr) -> Iterator[Expr]:
        bound = {found.member for found in walk(value) if isinstance(found, Fold)}
        for reader in filter(self._reads_printed_side, walk(value)):
            for piece in children(reader):
                if self._is_secret_piece(piece) and bound.isdisjoint(walk(piece)):
                    yield piece

    def _is_secret_piece(self, value: Expr) -> bool:
        kind = self._scope.rules.kinds.get(value.type.of)
        return value.type.shape == Shape.MEMBER and kind is not None and kind.secret

    def _reads_printed_side(self, value: Expr) -> bool:
        if isinstance(value, Read):
            role = value.variable.role
            is_printed = value.variable.space is Space.MATCH and role is not KindVariable.ALL
            return is_printed or role in (KindVariable.FACE, KindVariable.CHANGED_TAGS)
        if isinstance(value, Op) and value.operation == Operation.CONTAINS:
            return any(map(self._reads_printed_side, walk(value.operands[0])))
        return isinstance(value, Call)
