"""Keeps for each tag the set of pieces that have it now, so that no loop looks at each piece's tags."""

from __future__ import annotations

from cardwright.contract.layout import members
from cardwright.contract.variables import KindVariable

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.operations import Operation
from ..ir.traits import mentions, substituted
from ..ir.types import member_of, set_of
from ..ir.variables import kind_variables
from ..ir.walk import walk
from .algebra import Algebra

_ABOUT_TAGS = {
    KindVariable.PRINTED_TAGS,
    KindVariable.CHANGED_TAGS,
    KindVariable.FACE,
    KindVariable.PRINTED_AS,
}
_MOST_TAGS = 2
_TAG = ir.Local(member_of("Tag"), "tag")


class TagSets:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._by_test: dict[ir.Expr, ir.Function] = {}

    @property
    def functions(self) -> list[ir.Function]:
        return list(self._by_test.values())

    def passing(self, test: ir.Expr, piece: ir.Local) -> ir.Expr | None:
        """The pieces that pass, if the test asks whether a piece has any of a few tags."""
        match test:
            case ir.Op(
                operation=Operation.OCCUPIED,
                operands=(ir.Op(operation=Operation.INTERSECT, operands=(own, wanted)),),
            ) if self._is_tags_of(own, piece) and not mentions(wanted, piece.name):
                if tags := _listed(wanted):
                    function = self._function(own, piece)
                    return build.union_of(function.result, (build.call(function, tag) for tag in tags))
        return None

    def _is_tags_of(self, value: ir.Expr, piece: ir.Local) -> bool:
        read = [node.variable for node in walk(value) if isinstance(node, ir.Read)]
        return (
            value.type.of == "Tag"
            and free_locals(value) == {piece}
            and any(variable.role is KindVariable.PRINTED_TAGS for variable in read)
            and all(variable.role in _ABOUT_TAGS and variable.kind == piece.type.of for variable in read)
            and self._algebra.can_be_speculated(value)
        )

    def _function(self, own: ir.Expr, given: ir.Local) -> ir.Function:
        kind = given.type.of
        piece = ir.Local(member_of(kind), "piece")
        test = build.contains(substituted(own, {given.name: piece}), _TAG)
        if test not in self._by_test:
            everyone = kind_variables(kind).all
            found = ir.Fold(set_of(kind), ir.FoldKind.EVERY, piece, everyone, test, build.TRUE)
            name = f"{kind} tagged now {len(self._by_test) + 1}"
            self._by_test[test] = ir.Function(name, (_TAG,), found.type, (ir.Return(found),), kept=True)
        return self._by_test[test]


def _listed(tags: ir.Expr) -> list[ir.Expr] | None:
    match tags:
        case ir.Const(value=mask) if mask.bit_count() <= _MOST_TAGS:
            return [ir.Const(_TAG.type, tag) for tag in members(mask)]
        case ir.Op(operation=Operation.SINGLE, operands=(tag,)) if not tag.type.maybe:
            return [tag]
        case ir.Op(operation=Operation.UNION, operands=(left, right)):
            one, other = _listed(left), _listed(right)
            return one + other if one and other else None
    return None
