"""Works out how a value leans on secrets, from how the locals in it do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import Enum, auto

from cardwright.contract.catalog import Audience, Shape
from cardwright.contract.variables import KindVariable

from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.traits import plain
from ..ir.types import HOLDER, NODE
from ..ir.walk import children, walk
from ..model.rules import Rules


class Way(Enum):
    UNSEEN = auto()  # it holds pieces that may be unknown, or their zone; a redeal puts others there
    ANYWHERE = auto()  # it holds pieces that one routine took from the whole kind, wherever they lie
    PRINTED = auto()  # it is a set of pieces that have something printed on them
    TELLING = auto()  # it tells something of a secret, and would go on telling it after a redeal


Leaning = frozenset[tuple[Way, int]]
"""Each way comes with the phrase that a match must have for it to happen, or 0."""

OPEN: Leaning = frozenset()
UNSEEN: Leaning = frozenset({(Way.UNSEEN, 0)})
TELLING: Leaning = frozenset({(Way.TELLING, 0)})
_ANYWHERE: Leaning = frozenset({(Way.ANYWHERE, 0)})
_PRINTED: Leaning = frozenset({(Way.PRINTED, 0)}) | _ANYWHERE
_OF_THE_CARD = (KindVariable.FACE, KindVariable.CHANGED_TAGS, KindVariable.PRINTED_AS)
_ASKING = (Operation.EQUAL, Operation.UNEQUAL, Operation.CONTAINS)


def only(way: Way, leaning: Leaning) -> Leaning:
    return frozenset(part for part in leaning if part[0] is way)


def _looked_at(leaning: Leaning) -> Leaning:
    return frozenset((Way.TELLING, phrase) for way, phrase in leaning if way in (Way.UNSEEN, Way.TELLING))


def handed_on(leaning: Leaning) -> Leaning:
    """What another routine is told of it."""
    return leaning - _ANYWHERE


class Leanings:
    def __init__(self, rules: Rules, call: Callable[[str, tuple[Leaning, ...]], Leaning]) -> None:
        self._rules, self._call = rules, call
        self.kinds = {name for name, kind in rules.kinds.items() if kind.secret}
        self.of_fields: dict[str, Leaning] = {}
        """Those that the rules give pieces which may be unknown, or set on such pieces."""

    def of(self, value: ir.Expr, known: Mapping[str, Leaning]) -> Leaning:
        if value.type.of == NODE.of or value.type == HOLDER:
            return OPEN  # The runtime sees for itself whether a line is a hidden card's.
        match value:
            case ir.Local():
                return known.get(value.name, OPEN)
            case ir.Const():
                return UNSEEN if self.is_hidden_zone(value) else OPEN
            case ir.Read():
                return self._read(value, OPEN.union(*(self.of(index, known) for index in value.indexes)))
            case ir.Call():
                return self._call(value.function, tuple(self.of(part, known) for part in value.arguments))
            case ir.Fold():
                return self._fold(value, known)
        parts = [self.of(part, known) for part in children(value)]
        if self.is_hidden_zone(value):
            return UNSEEN.union(*parts)
        if not any(parts):
            return OPEN
        if isinstance(value, ir.Op):
            return self._operation(value, parts)
        return self.fitted(value, OPEN.union(*parts))

    def is_hidden_zone(self, value: ir.Expr) -> bool:
        return self.audience(value) not in (None, Audience.EVERYONE)

    def audience(self, value: ir.Expr) -> Audience | None:
        """None unless the value names a zone of a secret kind."""
        if value.type.shape != Shape.ZONE or value.type.of not in self.kinds:
            return None
        number = plain(value)
        if not isinstance(number, ir.Const) and number.type.shape == Shape.ZONE:
            return None
        first = number.value if isinstance(number, ir.Const) else max(0, number.type.low)
        zones = self._rules.kinds[value.type.of].zones
        return next((z.seen_by for z in zones if z.first <= first < z.first + z.count), Audience.EVERYONE)

    def fitted(self, value: ir.Expr, leaning: Leaning) -> Leaning:
        """How many pieces lie in a hidden zone is no secret."""
        return leaning if value.type.of in self.kinds else only(Way.TELLING, leaning)

    def _read(self, value: ir.Read, indexes: Leaning) -> Leaning:
        variable = value.variable
        if variable.role is ir.Declared.SECRET:
            return TELLING
        if variable.role is KindVariable.ZONES:
            return indexes - _ANYWHERE
        if variable.role in (KindVariable.ALL, KindVariable.PRESENT):
            return self.fitted(value, _ANYWHERE)
        is_printed = variable.role in _OF_THE_CARD or (
            variable.space is ir.Space.MATCH and variable.role is not KindVariable.BACK
        )
        if not is_printed:
            return only(Way.TELLING, indexes) | self.fitted(value, self.of_fields.get(variable.name, OPEN))
        is_a_set = value.type.shape == Shape.SET and value.type.of in self.kinds
        return _looked_at(indexes) | (_PRINTED if is_a_set else OPEN)

    def _operation(self, value: ir.Op, parts: list[Leaning]) -> Leaning:
        whole = OPEN.union(*parts)
        if value.operation is Operation.DIFFERENCE and not parts[0] >= _ANYWHERE:
            # What is left of pieces in the open is in the open.
            whole = parts[0] | parts[1] - only(Way.UNSEEN, parts[1]) - _ANYWHERE
        elif value.operation is Operation.INTERSECT and any(map(self._is_open_zone, value.operands)):
            whole -= only(Way.UNSEEN, whole) | _ANYWHERE
        elif value.operation is Operation.INTERSECT and not all(part >= _ANYWHERE for part in parts):
            whole -= _ANYWHERE
        if value.operation is not Operation.UNION and only(Way.PRINTED, whole):
            whole |= _looked_at(whole)
        return self.fitted(value, whole)

    def _is_open_zone(self, value: ir.Expr) -> bool:
        if not isinstance(value, ir.Read) or value.variable.role is not KindVariable.ZONES:
            return False
        return self.audience(value.indexes[0]) == Audience.EVERYONE

    def _fold(self, value: ir.Fold, known: Mapping[str, Leaning]) -> Leaning:
        source = self.of(value.source, known)
        member = only(Way.UNSEEN, source) | only(Way.ANYWHERE, source)
        inner = {**known, value.member.name: member}
        if value.member.type.of in self.kinds:
            member |= self._placed_by(value.test) | self.sorted_out(value.member, value.test, inner)
            inner[value.member.name] = member
        found = source | member | self.of(value.test, inner) | self.of(value.value, inner)
        return self.fitted(value, found)

    def sorted_out(self, piece: ir.Local, test: ir.Expr, known: Mapping[str, Leaning]) -> Leaning:
        """A test can pick hidden pieces out of the whole kind, by what it asks of where each lies."""
        found = OPEN
        for node in walk(test) if only(Way.ANYWHERE, known.get(piece.name, OPEN)) else ():
            if isinstance(node, ir.Read) and piece in node.indexes:
                found |= self.of_fields.get(node.variable.name, OPEN)
            elif isinstance(node, ir.Op) and node.operation in _ASKING and piece in walk(node):
                places = (part for part in node.operands if part.type.shape in (Shape.SET, Shape.ZONE))
                found = found.union(*(self.of(place, known) for place in places))
        return only(Way.UNSEEN, found)

    def _placed_by(self, test: ir.Expr) -> Leaning:
        """A test may say that its member lies in a hidden zone."""
        if not isinstance(test, ir.Op) or test.operation is Operation.NOT:
            return OPEN
        if test.operation is Operation.EQUAL and any(map(self.is_hidden_zone, test.operands)):
            return UNSEEN
        if test.operation is Operation.CONTAINS and isinstance(zone := test.operands[0], ir.Read):
            return UNSEEN if any(map(self.is_hidden_zone, zone.indexes)) else OPEN
        return OPEN.union(*map(self._placed_by, test.operands))
