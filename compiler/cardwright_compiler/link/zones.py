"""Makes the procedures that move pieces between zones and track who knows them, and each mode's muster."""

from __future__ import annotations

from cardwright.contract.catalog import Audience

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Const,
    Each,
    Expr,
    Fold,
    FoldKind,
    Function,
    If,
    Invoke,
    Local,
    Lookup,
    Loop,
    Read,
    Write,
)
from ..ir.types import FLAG, PLAYER, VOID, between, member_of, set_of
from ..ir.variables import PLAYERS, zone_type
from ..model import linked
from ..model.cells import places
from ..model.rules import Kind, Mode, Rules
from . import order
from .hidden_moves import HiddenMoves, moves_unseen
from .linker import Linker

_PLAYER = Local(PLAYER, "player")


def link_zones(linker: Linker) -> None:
    for kind in linker.rules.kinds.values():
        hidden_moves = HiddenMoves(linker, kind) if moves_unseen(linker, kind) else None
        _define_put(linker, kind, hidden_moves)
        if kind.is_ordered:
            order.define_move(linker, kind)
        if kind.secret:
            _define_secrecy(linker, kind, hidden_moves)
        if hidden_moves:
            hidden_moves.define()
            _define_handing_over(linker, kind, hidden_moves)
    for mode in linker.rules.modes.values():
        if mode.program == mode.name:
            linker.define(Function(linked.set_up(mode.name), (), VOID, _set_up(linker, mode), True))


def sees(rules: Rules, kind: Kind, zone: Expr, player: Expr) -> Expr:
    return build.contains(_viewers(rules, kind, zone), player)


def _viewers(rules: Rules, kind: Kind, zone: Expr) -> Expr:
    """Everyone sees what lies in no zone."""
    seats = rules.domains["Player"].size
    everyone = (1 << seats) - 1
    viewers = [everyone]
    for found in kind.zones:
        for position in range(found.count):
            viewers.append(
                {Audience.EVERYONE: everyone, Audience.NOBODY: 0}.get(
                    found.seen_by, 1 << position * seats // found.count
                )
            )
    index = build.add(build.convert(zone, between(-1, len(viewers) - 2)), 1)
    return Lookup(set_of("Player"), f"{kind.name} zone viewers", tuple(viewers), index)


def _remove(cell: Read, pieces: Expr) -> Write:
    return build.write(cell, build.difference(cell, pieces))


def _define_put(linker: Linker, kind: Kind, hidden_moves: HiddenMoves | None) -> None:
    variables = linker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    old, new = (Local(zone_type(kind.name).or_none, name) for name in ("old", "new"))
    arrival: Body = (build.write(build.read(variables.zone, piece), new),)
    positions = order.keep_positions(linker, kind, piece, old, new) if kind.is_ordered else ()
    move = _moving(linker.rules, kind, build.single(piece), old, new, (*arrival, *positions))
    put_one = Invoke(None, linked.put_one(kind.name), (piece, new))
    put_all: Body = (Each(piece, pieces, (put_one,)),)
    if kind.secret and not kind.is_ordered:
        group = Local(pieces.type, "group")
        together = _moving(linker.rules, kind, group, old, new, (Each(piece, group, arrival),))
        put_all = _zone_by_zone(kind, pieces, group, old, (If(build.equal(old, new), (), together),))
    if hidden_moves:
        is_unowned = build.negation(build.is_present(build.read(variables.owner, piece)))
        may_be_lost = build.disjunction(is_unowned, hidden_moves.is_tracked())
        move += (If(may_be_lost, (hidden_moves.follow(piece, hidden_moves.place(piece, old)),)),)
        any_unowned = Fold(FLAG, FoldKind.ANY, piece, pieces, is_unowned, build.TRUE)
        untracked = If(any_unowned, (Each(piece, pieces, (put_one,)),), put_all)
        put_all = (
            If(
                hidden_moves.is_tracked(), _place_by_place(hidden_moves, pieces, piece, put_one), (untracked,)
            ),
        )
    one = (Assign(old, build.read(variables.zone, piece)), If(build.equal(old, new), (), move))
    linker.define(Function(linked.put_one(kind.name), (piece, new), VOID, one, True))
    linker.define(Function(linked.put(kind.name), (pieces, new), VOID, put_all, True))


def _moving(rules: Rules, kind: Kind, moved: Expr, old: Local, new: Local, arrival: Body) -> Body:
    """Takes pieces from one zone to another, and notes who knows them there."""
    variables = kind.variables
    left, entered = (
        build.read(variables.zones, build.assume(zone, zone.type.present)) for zone in (old, new)
    )
    move: Body = (
        If(build.is_present(old), (_remove(left, moved),)),
        If(build.is_present(new), (build.include(entered, moved),)),
        *arrival,
    )
    if kind.has_tokens:
        move += (If(build.is_present(new), (build.include(variables.present, moved),)),)
    if not kind.secret:
        return move
    known, seeing = build.read(variables.known, _PLAYER), _viewers(rules, kind, new)
    blind = build.difference(PLAYERS, build.union(seeing, _viewers(rules, kind, old)))
    # A piece that moves unseen could be any piece of the zone that it left.
    forgetting: Body = (Each(_PLAYER, blind, (_remove(known, build.union(left, moved)),)),)
    if kind.is_ordered:
        # Everyone sees which position it leaves.
        forgetting = (If(order.is_ordered(kind, old), (), forgetting),)
    return (
        *move,
        Each(_PLAYER, build.intersect(PLAYERS, seeing), (build.include(known, moved),)),
        *forgetting,
    )


def _zone_by_zone(kind: Kind, pieces: Local, group: Local, zone: Local, body: Body) -> Body:
    """Runs a body for each `group` of the pieces that lie together. One in no zone is a group by itself."""
    rest, first = Local(pieces.type, "rest"), Local(member_of(kind.name), "first piece")
    beside = build.intersect(rest, build.read(kind.variables.zones, build.assume(zone, zone.type.present)))
    turn = (
        If(build.negation(build.occupied(rest)), (Break(),)),
        Assign(first, build.assume(build.first(rest), first.type)),
        Assign(zone, build.read(kind.variables.zone, first)),
        Assign(group, build.either(group.type, build.is_present(zone), beside, build.single(first))),
        Assign(rest, build.difference(rest, group)),
    )
    return Assign(rest, pieces), Loop((*turn, *body))


def _place_by_place(hidden_moves: HiddenMoves, pieces: Local, piece: Local, put_one: Invoke) -> Body:
    """Moves made in the order of the pieces' numbers would tell where those pieces lay."""
    rest, turn, other = Local(pieces.type, "rest"), Local(piece.type, "turn"), Local(piece.type, "other")
    nearest = Fold(pieces.type, FoldKind.WITH_LOWEST, other, rest, build.TRUE, hidden_moves.place(other))
    step = (
        Assign(piece, build.assume(build.first(nearest), piece.type)),
        Assign(rest, build.difference(rest, build.single(piece))),
        put_one,
    )
    return Assign(rest, pieces), Each(turn, pieces, step)


def _define_secrecy(linker: Linker, kind: Kind, hidden_moves: HiddenMoves | None) -> None:
    variables = linker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    players, known = Local(set_of("Player"), "players"), build.read(variables.known, _PLAYER)
    reveal: Body = (Each(_PLAYER, players, (build.include(known, pieces),)),)
    if hidden_moves:
        found = Each(piece, pieces, (hidden_moves.follow(piece, hidden_moves.place(piece)),))
        reveal += (If(hidden_moves.is_tracked(), (found,)),)
    group, zone = Local(pieces.type, "group"), Local(zone_type(kind.name).or_none, "zone")
    blind = build.difference(PLAYERS, _viewers(linker.rules, kind, zone))
    conceal = _zone_by_zone(kind, pieces, group, zone, (Each(_PLAYER, blind, (_remove(known, group),)),))
    linker.define(Function(linked.reveal(kind.name), (pieces, players), VOID, reveal, True))
    linker.define(Function(linked.conceal(kind.name), (pieces,), VOID, conceal, True))


def _define_handing_over(linker: Linker, kind: Kind, hidden_moves: HiddenMoves) -> None:
    owner = linker.variables(kind.name).owner
    piece, heir = Local(member_of(kind.name), "piece"), Local(PLAYER.or_none, "heir")
    was = Local(hidden_moves.place_type, "was")
    body = (
        Assign(was, hidden_moves.place(piece)),
        build.write(build.read(owner, piece), heir),
        hidden_moves.follow(piece, was),
    )
    linker.define(Function(linked.set_owner(kind.name), (piece, heir), VOID, body, True, rare=True))


def _set_up(linker: Linker, mode: Mode) -> Body:
    rules = linker.rules
    flags = [field for field in rules.fields.values() if field.is_set_of_owners and field.default]
    defaults = [
        build.write(build.read(field.variable, *index), places(rules, field.of or ""))
        for field in flags
        for index in (
            [[Const(member_of(field.index), n)] for n in range(_size(linker, mode, field.index))]
            if field.index
            else [[]]
        )
    ]
    secret = {kind.name: linker.variables(kind.name).all for kind in rules.kinds.values() if kind.secret}
    return (
        *defaults,
        *(Invoke(None, linked.reveal(kind), (everything, PLAYERS)) for kind, everything in secret.items()),
        *([Each(_PLAYER, PLAYERS, (Invoke(None, mode.muster, (_PLAYER,)),))] if mode.muster else []),
        # What is mustered into a hidden zone was never on show.
        *(Invoke(None, linked.conceal(kind), (everything,)) for kind, everything in secret.items()),
    )


def _size(linker: Linker, mode: Mode, domain: str) -> int:
    return mode.sizes.get(domain, linker.rules.domains[domain].size)
