"""What is known about the battles that a module will play. The general module knows nothing."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

from cardwright.contract.catalog import Catalog
from cardwright.contract.variables import Builtin, KindVariable

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import VariableRole
from ..ir.variables import DEPTH
from .algebra import Algebra


class Knowledge:
    logs = True
    """Whether the battles may be logged."""

    scores = True
    """Whether a policy may ask for preferences."""

    inlining_limit = 4
    """The size up to which a body of statements is inlined here, and not left to the C compiler."""

    inlining_limit_with_constants = 16

    evaluates = False
    """Whether functions of the match alone can be worked out now."""

    def read(self, algebra: Algebra, cell: ir.Read) -> ir.Expr:
        return cell

    def keeps(self, algebra: Algebra, write: ir.Write) -> bool:
        return True

    def phrases(self) -> set[int] | None:
        return None

    def sole_nodes(self, kind: str, listener: int) -> Sequence[int] | None:
        """Each piece's one node for a listener, or 0, if that never changes."""
        return None


class WithoutRecursion(Knowledge):
    """No function can call itself, so nothing needs to count how deep the calls go."""

    def read(self, algebra: Algebra, cell: ir.Read) -> ir.Expr:
        return build.number(0) if cell == DEPTH else cell

    def keeps(self, algebra: Algebra, write: ir.Write) -> bool:
        return write.variable != DEPTH.variable


class CardPoolKnowledge(Knowledge):
    """A phrase that no card uses is never met."""

    def __init__(self, catalog: Catalog) -> None:
        self._used: set[int] = set()
        self._note(catalog["cards"])
        phrases = [catalog["phrases"][number] for number in self._used]
        self._rows: dict[VariableRole, Container[object]] = {
            KindVariable.HOLDERS: {(phrase["kind"], phrase["listener"]) for phrase in phrases},
            KindVariable.LISTENING: {
                (phrase["kind"], group) for phrase in phrases for group in phrase["bound"]
            },
            Builtin.HEARD: {("", hook) for phrase in phrases for hook in phrase["unbound"]},
        }

    def _note(self, data: Any) -> None:
        if isinstance(data, dict):
            self._used.update([data["phrase"]] if "phrase" in data and "arguments" in data else [])
            data = list(data.values())
        for inner in data if isinstance(data, list | tuple) else ():
            self._note(inner)

    def read(self, algebra: Algebra, cell: ir.Read) -> ir.Expr:
        owner, table = cell.variable.kind, cell.variable.role
        match cell.indexes:
            case (ir.Const(value=row),) if table in self._rows and (owner, row) not in self._rows[table]:
                return build.constant(cell.type, 0)
        return cell

    def phrases(self) -> set[int] | None:
        return self._used
