"""Makes the procedures that move pieces between zones and track who knows them, and each mode's muster."""

from __future__ import annotations

from cardwright._engine import FIRST_UNOWNED

from ..check.checker import Checker
from ..check.model import Kind, Mode
from ..ir import build
from ..ir.nodes import Assign, Body, Const, Each, Expr, Fold, Function, If, Invoke, Local, Lookup
from ..ir.types import FLAG, PLAYER, VOID, Type, between, member_of, set_of
from ..ir.variables import PLAYERS, zone_type

_PLAYER = Local(PLAYER, "player")


def link_zones(checker: Checker) -> None:
    for kind in checker.rules.kinds.values():
        _define_put(checker, kind)
        if kind.secret:
            _define_secrecy(checker, kind)
            _define_straying(checker, kind)
    for mode in checker.rules.modes.values():
        if mode.program == mode.name:
            checker.define(Function(f"set up {mode.name}", (), VOID, _set_up(checker, mode), True))


def _sees(checker: Checker, kind: Kind, zone: Expr) -> Expr:
    """Whether the player sees a zone. Everyone sees what lies in none."""
    seats = checker.rules.domains["Player"].size
    everyone = (1 << seats) - 1
    viewers = [everyone]
    for found in kind.zones:
        for position in range(found.count):
            viewers.append(
                {"everyone": everyone, "nobody": 0}.get(found.seen_by, 1 << position * seats // found.count)
            )
    index = build.add(build.convert(zone, between(-1, len(viewers) - 2)), 1)
    return build.contains(
        Lookup(set_of("Player"), f"{kind.name} zone viewers", tuple(viewers), index), _PLAYER
    )


def _define_put(checker: Checker, kind: Kind) -> None:
    variables = checker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    old, new = (Local(zone_type(kind.name).or_none, name) for name in ("old", "new"))
    left, entered = (
        build.read(variables.zones, build.assume(zone, zone.type.present)) for zone in (old, new)
    )
    moved, known = build.single(piece), build.read(variables.known, _PLAYER)
    # A piece that moves unseen could be any piece of the zone that it left.
    forgets = If(
        _sees(checker, kind, old),
        (),
        (build.write(known, build.difference(known, build.union(left, moved))),),
    )
    learning = If(_sees(checker, kind, new), (build.write(known, build.union(known, moved)),), (forgets,))
    move = (
        If(build.is_present(old), (build.write(left, build.difference(left, moved)),)),
        If(build.is_present(new), (build.write(entered, build.union(entered, moved)),)),
        build.write(build.read(variables.zone, piece), new),
        *[Each(_PLAYER, PLAYERS, (learning,)), _follow(checker, kind, piece, old)] * kind.secret,
    )
    one = (Assign(old, build.read(variables.zone, piece)), If(build.equal(old, new), (), move))
    checker.define(Function(f"put one {kind.name}", (piece, new), VOID, one, True))
    each = Each(piece, pieces, (Invoke(None, f"put one {kind.name}", (piece, new)),))
    checker.define(Function(f"put {kind.name}", (pieces, new), VOID, (each,), True))


def _define_secrecy(checker: Checker, kind: Kind) -> None:
    variables = checker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    players, known = Local(set_of("Player"), "players"), build.read(variables.known, _PLAYER)
    reveal = Each(_PLAYER, players, (build.write(known, build.union(known, pieces)),))
    found = Each(piece, pieces, (_follow(checker, kind, piece, build.read(variables.zone, piece)),))
    forget = build.write(known, build.difference(known, build.single(piece)))
    unseen = If(_sees(checker, kind, build.read(variables.zone, piece)), (), (forget,))
    checker.define(Function(f"reveal {kind.name}", (pieces, players), VOID, (reveal, found), True))
    checker.define(
        Function(
            f"conceal {kind.name}",
            (pieces,),
            VOID,
            (Each(_PLAYER, PLAYERS, (Each(piece, pieces, (unseen,)),)),),
            True,
        )
    )


def _whereabouts(owner: Expr, zone: Expr, of_type: Type) -> Expr:
    """The owner, or else the zone, as one number."""
    unowned = build.assume(
        build.add(build.convert(zone, between(-1, of_type.high)), FIRST_UNOWNED + 1), of_type
    )
    return build.either(of_type, build.is_present(owner), build.assume(owner, of_type), unowned)


def _follow(checker: Checker, kind: Kind, piece: Local, old_zone: Expr) -> If:
    variables = checker.variables(kind.name)
    owner = build.read(variables.owner, piece)
    has_moved = build.conjunction(
        build.negation(build.is_present(owner)),
        build.negation(build.equal(old_zone, build.read(variables.zone, piece))),
    )
    was = _whereabouts(owner, old_zone, variables.came_from.type)
    return If(
        build.disjunction(has_moved, build.occupied(build.read(variables.missed_by, piece))),
        (Invoke(None, f"follow {kind.name}", (piece, was)),),
    )


def _define_straying(checker: Checker, kind: Kind) -> None:
    """Keeps who did not see a piece change hands, and where it came from. `cardwright._secrets` says why."""
    variables = checker.variables(kind.name)
    piece, heir = Local(member_of(kind.name), "piece"), Local(PLAYER.or_none, "heir")
    owner, zone = build.read(variables.owner, piece), build.read(variables.zone, piece)
    missed_by, came_from = build.read(variables.missed_by, piece), build.read(variables.came_from, piece)
    was, now = Local(came_from.type, "was"), _whereabouts(owner, zone, came_from.type)
    is_unknown = build.negation(build.contains(build.read(variables.known, _PLAYER), piece))
    unaware = build.either(missed_by.type, build.equal(was, now), missed_by, PLAYERS)
    follow = (
        If(build.occupied(missed_by), (), (build.write(came_from, was),)),
        build.write(missed_by, Fold(missed_by.type, "every", _PLAYER, unaware, is_unknown, build.TRUE)),
        If(build.equal(came_from, now), (build.write(missed_by, 0),)),
        If(build.occupied(missed_by), (), (build.write(came_from, 0),)),
    )
    hand_over = (
        Assign(was, now),
        build.write(owner, heir),
        Invoke(None, f"follow {kind.name}", (piece, was)),
    )
    checker.define(Function(f"follow {kind.name}", (piece, was), VOID, follow, True))
    checker.define(Function(f"set {variables.owner.name}", (piece, heir), VOID, hand_over, True))


def _set_up(checker: Checker, mode: Mode) -> Body:
    rules = checker.rules
    flags = [field for field in rules.fields.values() if field.of and field.type == FLAG and field.default]
    defaults = [
        build.write(build.read(field.variable, *index), checker.everyone(field.of or ""))
        for field in flags
        for index in (
            [[Const(member_of(field.index), n)] for n in range(_size(checker, mode, field.index))]
            if field.index
            else [[]]
        )
    ]
    secret = {kind.name: checker.variables(kind.name).all for kind in rules.kinds.values() if kind.secret}
    return (
        *defaults,
        *(Invoke(None, f"reveal {kind}", (everything, PLAYERS)) for kind, everything in secret.items()),
        *([Each(_PLAYER, PLAYERS, (Invoke(None, mode.muster, (_PLAYER,)),))] if mode.muster else []),
        # What is mustered into a hidden zone was never on show.
        *(Invoke(None, f"conceal {kind}", (everything,)) for kind, everything in secret.items()),
    )


def _size(checker: Checker, mode: Mode, domain: str) -> int:
    return mode.sizes.get(domain, checker.rules.domains[domain].size)
