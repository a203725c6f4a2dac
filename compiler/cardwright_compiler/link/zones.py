"""Makes the procedures that move pieces between zones and track who knows them, and each mode's muster."""

from __future__ import annotations

from ..check.checker import Checker
from ..check.model import Kind, Mode
from ..ir import build
from ..ir.nodes import Assign, Body, Const, Each, Expr, Fold, Function, If, Invoke, Local, Lookup, Read, Write
from ..ir.types import FLAG, PLAYER, VOID, between, member_of, set_of
from ..ir.variables import PLAYERS, zone_type
from .strays import Strays, can_stray

_PLAYER = Local(PLAYER, "player")


def link_zones(checker: Checker) -> None:
    for kind in checker.rules.kinds.values():
        strays = Strays(checker, kind) if can_stray(checker, kind) else None
        _define_put(checker, kind, strays)
        if kind.secret:
            _define_secrecy(checker, kind, strays)
        if strays:
            strays.define()
            _define_handing_over(checker, kind, strays)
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


def _remove(cell: Read, pieces: Expr) -> Write:
    return build.write(cell, build.difference(cell, pieces))


def _add(cell: Read, pieces: Expr) -> Write:
    return build.write(cell, build.union(cell, pieces))


def _define_put(checker: Checker, kind: Kind, strays: Strays | None) -> None:
    variables = checker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    old, new = (Local(zone_type(kind.name).or_none, name) for name in ("old", "new"))
    left, entered = (
        build.read(variables.zones, build.assume(zone, zone.type.present)) for zone in (old, new)
    )
    moved, known = build.single(piece), build.read(variables.known, _PLAYER)
    # A piece that moves unseen could be any piece of the zone that it left.
    forgets = If(_sees(checker, kind, old), (), (_remove(known, build.union(left, moved)),))
    learning = If(_sees(checker, kind, new), (_add(known, moved),), (forgets,))
    move: Body = (
        If(build.is_present(old), (_remove(left, moved),)),
        If(build.is_present(new), (_add(entered, moved),)),
        build.write(build.read(variables.zone, piece), new),
        *[Each(_PLAYER, PLAYERS, (learning,))] * kind.secret,
    )
    put_one = Invoke(None, f"put one {kind.name}", (piece, new))
    put_all: Body = (Each(piece, pieces, (put_one,)),)
    if strays:
        is_unowned = build.negation(build.is_present(build.read(variables.owner, piece)))
        may_stray = build.disjunction(is_unowned, strays.is_tracked())
        move += (If(may_stray, (strays.follow(piece, strays.place(piece, old)),)),)
        put_all = (If(strays.is_tracked(), _place_by_place(strays, pieces, piece, put_one), put_all),)
    one = (Assign(old, build.read(variables.zone, piece)), If(build.equal(old, new), (), move))
    checker.define(Function(f"put one {kind.name}", (piece, new), VOID, one, True))
    checker.define(Function(f"put {kind.name}", (pieces, new), VOID, put_all, True))


def _place_by_place(strays: Strays, pieces: Local, piece: Local, put_one: Invoke) -> Body:
    """Moves made in the order of the pieces' numbers would tell where those pieces lay."""
    rest, turn, other = Local(pieces.type, "rest"), Local(piece.type, "turn"), Local(piece.type, "other")
    nearest = Fold(pieces.type, "with_lowest", other, rest, build.TRUE, strays.place(other))
    step = (
        Assign(piece, build.assume(build.first(nearest), piece.type)),
        Assign(rest, build.difference(rest, build.single(piece))),
        put_one,
    )
    return Assign(rest, pieces), Each(turn, pieces, step)


def _define_secrecy(checker: Checker, kind: Kind, strays: Strays | None) -> None:
    variables = checker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    players, known = Local(set_of("Player"), "players"), build.read(variables.known, _PLAYER)
    reveal: Body = (Each(_PLAYER, players, (_add(known, pieces),)),)
    if strays:
        found = Each(piece, pieces, (strays.follow(piece, strays.place(piece)),))
        reveal += (If(strays.is_tracked(), (found,)),)
    is_seen = _sees(checker, kind, build.read(variables.zone, piece))
    forget = If(is_seen, (), (_remove(known, build.single(piece)),))
    conceal = Each(_PLAYER, PLAYERS, (Each(piece, pieces, (forget,)),))
    checker.define(Function(f"reveal {kind.name}", (pieces, players), VOID, reveal, True))
    checker.define(Function(f"conceal {kind.name}", (pieces,), VOID, (conceal,), True))


def _define_handing_over(checker: Checker, kind: Kind, strays: Strays) -> None:
    owner = checker.variables(kind.name).owner
    piece, heir = Local(member_of(kind.name), "piece"), Local(PLAYER.or_none, "heir")
    was = Local(strays.place_type, "was")
    body = (
        Assign(was, strays.place(piece)),
        build.write(build.read(owner, piece), heir),
        strays.follow(piece, was),
    )
    checker.define(Function(f"set {owner.name}", (piece, heir), VOID, body, True, rare=True))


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
