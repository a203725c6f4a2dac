"""Makes the procedures that move pieces between zones and track who knows them, and each mode's muster."""

from __future__ import annotations

from cardwright.contract.catalog import Audience

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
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
    Read,
    Write,
)
from ..ir.types import PLAYER, VOID, between, member_of, set_of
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


def sees(rules: Rules, kind: Kind, zone: Expr, player: Expr = _PLAYER) -> Expr:
    """Whether the player sees a zone. Everyone sees what lies in none."""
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
    return build.contains(
        Lookup(set_of("Player"), f"{kind.name} zone viewers", tuple(viewers), index), player
    )


def _remove(cell: Read, pieces: Expr) -> Write:
    return build.write(cell, build.difference(cell, pieces))


def _add(cell: Read, pieces: Expr) -> Write:
    return build.write(cell, build.union(cell, pieces))


def _define_put(linker: Linker, kind: Kind, hidden_moves: HiddenMoves | None) -> None:
    variables = linker.variables(kind.name)
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    old, new = (Local(zone_type(kind.name).or_none, name) for name in ("old", "new"))
    left, entered = (
        build.read(variables.zones, build.assume(zone, zone.type.present)) for zone in (old, new)
    )
    moved, known = build.single(piece), build.read(variables.known, _PLAYER)
    # A piece that moves unseen could be any piece of the zone that it left.
    forgets = If(sees(linker.rules, kind, old), (), (_remove(known, build.union(left, moved)),))
    if kind.is_ordered:
        # Everyone sees which position it leaves.
        forgets = If(order.is_ordered(kind, old), (), (forgets,))
    learning = If(sees(linker.rules, kind, new), (_add(known, moved),), (forgets,))
    move: Body = (
        If(build.is_present(old), (_remove(left, moved),)),
        If(build.is_present(new), (_add(entered, moved),)),
        build.write(build.read(variables.zone, piece), new),
    )
    if kind.is_ordered:
        move += order.keep_positions(linker, kind, piece, old, new)
    if kind.has_tokens:
        move += (If(build.is_present(new), (_add(variables.present, moved),)),)
    if kind.secret:
        move += (Each(_PLAYER, PLAYERS, (learning,)),)
    put_one = Invoke(None, linked.put_one(kind.name), (piece, new))
    put_all: Body = (Each(piece, pieces, (put_one,)),)
    if hidden_moves:
        is_unowned = build.negation(build.is_present(build.read(variables.owner, piece)))
        may_be_lost = build.disjunction(is_unowned, hidden_moves.is_tracked())
        move += (If(may_be_lost, (hidden_moves.follow(piece, hidden_moves.place(piece, old)),)),)
        put_all = (
            If(hidden_moves.is_tracked(), _place_by_place(hidden_moves, pieces, piece, put_one), put_all),
        )
    one = (Assign(old, build.read(variables.zone, piece)), If(build.equal(old, new), (), move))
    linker.define(Function(linked.put_one(kind.name), (piece, new), VOID, one, True))
    linker.define(Function(linked.put(kind.name), (pieces, new), VOID, put_all, True))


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
    reveal: Body = (Each(_PLAYER, players, (_add(known, pieces),)),)
    if hidden_moves:
        found = Each(piece, pieces, (hidden_moves.follow(piece, hidden_moves.place(piece)),))
        reveal += (If(hidden_moves.is_tracked(), (found,)),)
    is_seen = sees(linker.rules, kind, build.read(variables.zone, piece))
    forget = If(is_seen, (), (_remove(known, build.single(piece)),))
    conceal = Each(_PLAYER, PLAYERS, (Each(piece, pieces, (forget,)),))
    linker.define(Function(linked.reveal(kind.name), (pieces, players), VOID, reveal, True))
    linker.define(Function(linked.conceal(kind.name), (pieces,), VOID, (conceal,), True))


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
