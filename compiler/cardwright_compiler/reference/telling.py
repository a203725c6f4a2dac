"""What the interpreter does at a statement that logs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cardwright.contract.catalog import Shape
from cardwright.contract.layout import SiteKind

from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.operations import Abort
from .expressions import Formula, by_name
from .run import Run

if TYPE_CHECKING:
    from .interpreter import Interpreter


class Telling:
    def __init__(self, interpreter: Interpreter, node: ir.Log) -> None:
        self._interpreter, self._node = interpreter, node
        self.locals = by_name(free_locals((node.node, *node.values)))

    @cached_property
    def _formulas(self) -> list[Formula]:
        return [
            Formula(self._interpreter, value, self.locals) for value in (self._node.node, *self._node.values)
        ]

    @cached_property
    def _site(self) -> int:
        return self._interpreter.sites.get(self._node.site, 0)

    def tell(self, battle: Run, *held: int) -> None:
        node, site, (cause, *formulas) = self._node, self._site, self._formulas
        battle.record(site, cause.value(battle, held), (), node.site.kind == SiteKind.ROLL)
        log, counts = battle.log, (battle.effort, battle.turns)
        if log is None or log[-1].site != site or log[-1].values:
            return
        values = [-(value.type.shape in (Shape.MEMBER, Shape.ZONE)) for value in node.values]
        # Logging must not change the battle, even where it faults.
        battle.log, before = None, battle.snapshot() if log.is_full else log[-1].variables
        for position, formula in enumerate(formulas):
            try:
                values[position] = int(formula.value(battle, held))
            except Abort:
                battle.state.update({name: list(cells) for name, cells in before.items()})
        battle.log, (battle.effort, battle.turns) = log, counts
        log[-1] = log[-1]._replace(values=tuple(values))
