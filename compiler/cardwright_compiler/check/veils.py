"""Follows secret values from where they are chosen or rolled to the fields that keep them."""

from __future__ import annotations

from functools import reduce

from cardwright.contract.catalog import Audience, Shape
from cardwright.contract.layout import SiteKind
from cardwright.contract.names import spoken
from cardwright.contract.variables import Veil

from ..ir import build
from ..ir.nodes import Assign, Body, Call, Const, Declared, Each, Expr, Fold, Local, Op, Read
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, PLAYER, Type, between, set_of
from ..ir.variables import EVERY_SEAT, veil, with_veil
from ..ir.walk import flattened, walk
from ..model.cells import blank, can_be_secret
from ..model.rules import Field
from ..syntax import tree as t
from .messages import Message
from .scope import Scope

Known = tuple[Expr, ...]
"""A value for each part of a `Veil`."""

_KNOWERS = between(0, EVERY_SEAT)
_NUMBERS = set_of("number")
_NO_MASK = Const(_NUMBERS, 0)


def _seats(players: Expr) -> Expr:
    return build.convert(players, _KNOWERS)


def seat_of(player: Expr) -> Expr:
    return _seats(build.single(player))


def can_follow(scope: Scope, of_type: Type) -> bool:
    """A piece of a secret kind needs no veil, since a redeal puts another card in its place."""
    kind = scope.rules.kinds.get(of_type.of)
    return can_be_secret(scope.rules, of_type) and not (kind and kind.secret)


def _players(seats: Expr) -> Expr:
    return build.convert(seats, _NUMBERS)


def _any_of(scope: Scope, of_type: Type, knowers: Expr) -> Known:
    if of_type.shape != Shape.MEMBER:
        return knowers, build.number(of_type.low), build.number(of_type.high), Const(_NUMBERS, 0)
    last = build.first(scope.checker.everyone(of_type.of), Operation.LAST)
    return knowers, build.number(-of_type.maybe), build.convert(last, NUMBER), Const(_NUMBERS, 0)


def _is_open(scope: Scope, options: Expr) -> bool:
    """Whether everyone can work these options out. A call may read anything."""
    hidden = {name for name, kind in scope.rules.kinds.items() if kind.secret}
    has_secrets = hidden or any(found.seen_by != Audience.EVERYONE for found in scope.rules.fields.values())
    return veil_of(scope, options) is None and not any(
        node.type.of in hidden or (has_secrets and isinstance(node, Call)) for node in walk(options)
    )


def note_answer(scope: Scope, local: Local, player: Expr, options: Expr | tuple[Expr, Expr] | None) -> None:
    """The local has just been given a value that only the player knows: one of a set, or within two ends."""
    if not can_follow(scope, local.type):
        return
    knowers, least, most, among = _any_of(scope, local.type, seat_of(player))
    if isinstance(options, tuple):
        if all(_is_open(scope, end) for end in options):
            least, most = options
    elif options and _is_open(scope, options) and scope.rules.domains[options.type.of].size <= 64:
        among = build.convert(options, _NUMBERS)
    scope.emit(*covering(scope, local, (knowers, least, most, among)))


def _shadows(scope: Scope, local: Local) -> tuple[Local, ...]:
    if local not in scope.veils:
        types = (_KNOWERS, NUMBER, NUMBER, _NUMBERS)
        scope.veils[local] = tuple(
            scope.local(f"{local.name}_{part}", of_type) for part, of_type in zip(Veil, types, strict=True)
        )
    return scope.veils[local]


def covering(scope: Scope, local: Local, known: Known) -> tuple[Assign, ...]:
    return tuple(map(Assign, _shadows(scope, local), known))


def narrowing(scope: Scope, local: Local, known: Known) -> tuple[Assign, ...]:
    """Covers it, but tells nobody who did not know it."""
    knowers = build.intersect(_players(known[0]), _players(_shadows(scope, local)[0]))
    return covering(scope, local, (_seats(knowers), *known[1:]))


def _own_veil(scope: Scope, value: Expr) -> Known | None:
    if isinstance(value, Op) and value.operation in (Operation.WITHIN, Operation.PRESENT):
        return _own_veil(scope, value.operands[0])
    if isinstance(value, Read) and value.variable.role is Declared.SECRET:
        return tuple(build.read(veil(value.variable, part), *value.indexes) for part in Veil)
    return scope.veils.get(value) if isinstance(value, Local) else None


def veil_of(scope: Scope, value: Expr) -> Known | None:
    """None unless the value comes from a secret. Whoever knows all that it comes from knows it."""
    if own := _own_veil(scope, value):
        return own
    bound = {node.member for node in walk(value) if isinstance(node, Fold)}
    parts = (_own_veil(scope, node) for node in walk(value) if bound.isdisjoint(walk(node)))
    knowers = [_players(part[0]) for part in parts if part]
    if not knowers:
        return None
    of_type = value.type if can_be_secret(scope.rules, value.type) else FLAG
    return _any_of(scope, of_type, _seats(reduce(build.intersect, knowers)))


def follow(scope: Scope, local: Local, value: Expr) -> None:
    """Notes that the local may hold a secret. Its veil is kept up by `secret_flow`."""
    if scope.veils and can_be_secret(scope.rules, local.type) and veil_of(scope, value):
        _shadows(scope, local)


def following(scope: Scope, local: Local, value: Expr) -> Body:
    """What comes just before the local is given this value."""
    if can_be_secret(scope.rules, local.type) and (known := veil_of(scope, value)):
        return covering(scope, local, known)
    return (Assign(scope.veils[local][0], build.number(EVERY_SEAT)),) if local in scope.veils else ()


def any_value_of(scope: Scope, of_type: Type, value: Expr) -> Known:
    """This and the next three give a veil without its knowers."""
    if isinstance(value, Const):
        return _exactly(build.number(value.value))
    is_narrower = of_type.shape == value.type.shape == Shape.NUMBER
    return _any_of(scope, value.type if is_narrower else of_type, build.number(0))[1:]


def range_of(scope: Scope, local: Local) -> Known:
    knowers, *hidden = _shadows(scope, local)
    is_open, shown = build.equal(knowers, EVERY_SEAT), _exactly(build.convert(local, NUMBER))
    return tuple(build.either(part.type, is_open, own, part) for own, part in zip(shown, hidden, strict=True))


def shifted(known: Known, amount: int) -> Known:
    def moved(end: Expr) -> Expr:
        end = build.arithmetic(Operation.MIN, end, build.number(NUMBER.high - max(amount, 0)), 0)
        end = build.arithmetic(Operation.MAX, end, build.number(NUMBER.low - min(amount, 0)), 0)
        return build.add(end, amount)

    least, most = map(moved, known[:2])
    return least, most, build.either(_NUMBERS, build.equal(least, most), _exactly(least)[2], _NO_MASK)


def either_of(one: Known, other: Known) -> Known:
    has_masks = build.conjunction(build.occupied(one[2]), build.occupied(other[2]))
    return (
        build.arithmetic(Operation.MIN, one[0], other[0], 0),
        build.arithmetic(Operation.MAX, one[1], other[1], 0),
        build.either(_NUMBERS, has_masks, build.union(one[2], other[2]), _NO_MASK),
    )


def _exactly(number: Expr) -> Known:
    if isinstance(number, Const):
        return number, number, Const(_NUMBERS, 1 << number.value if 0 <= number.value < 64 else 0)
    bit = build.arithmetic(Operation.MIN, number, build.number(63), 0)
    bit = build.arithmetic(Operation.MAX, bit, build.number(0), 0)
    return number, number, build.either(_NUMBERS, build.equal(bit, number), build.single(bit), _NO_MASK)


def store(scope: Scope, field: Field, cell: Read, value: Expr) -> None:
    nobody = build.number(0)
    knowers, least, most, among = _own_veil(scope, value) or _any_of(scope, field.type, nobody)
    if field.type.shape == Shape.NUMBER:
        least = build.arithmetic(Operation.MAX, least, build.number(field.type.low), 0)
        most = build.arithmetic(Operation.MIN, most, build.number(field.type.high), 0)
    if field.seen_by == Audience.OWNER:
        owner = cell.indexes[0]
        if field.of != "Player":
            owner = build.read(scope.checker.variables(field.of or "").owner, owner)
        knowers = _seats(build.union(_players(knowers), build.convert(build.single(owner), _NUMBERS)))
    parts = [scope.hold(part) for part in (value, knowers, least, most, among)]
    cells = (build.read(variable, *cell.indexes) for variable in with_veil(cell.variable))
    scope.emit(*map(build.write, cells, parts))


def revealing(scope: Scope, field: Field, cell: Read, players: Expr | None, node: t.Node) -> Body:
    known, least, most, among = (build.read(veil(cell.variable, part), *cell.indexes) for part in Veil)
    message = Message(scope)
    if field.of:
        message.add(message.field("owner", cell.indexes[0]), "'s ")
    message.add(spoken(field.name))
    if field.index:
        message.add(" ", message.field("index", cell.indexes[-1]))
    message.add(" is ", message.field("value", cell))
    if players is None:
        return (
            message.log(SiteKind.NOTE, "reveal", node),
            *flattened(map(blank, (known, least, most, among))),
        )
    viewer = scope.local("viewer", PLAYER)
    message.field("told to", viewer)
    more = _seats(build.union(_players(known), build.convert(build.single(viewer), _NUMBERS)))
    return (
        Each(
            viewer,
            players,
            (message.log(SiteKind.NOTE, "reveal", node, secret=True), build.write(known, more)),
        ),
    )
