"""Makes the pieces that a player does not know trade places, as `cardwright.contract.secrets` explains.

The core module's redeal.pxi takes the same steps, so a seed gives one deal on both engines.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import CHANCE
from cardwright.contract.layout import members
from cardwright.contract.match import Match
from cardwright.contract.secrets import Cell, Name, Secrets, Tracking
from cardwright.contract.variables import Builtin, KindVariable, Veil, zones_domain

from .hidden_moves import group_of, keep_to_viewer, shuffled, tracking, with_new_moves
from .run import GOLDEN_RATIO, WORD, Run, mix

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_HOLDER = Builtin.LASTING_HOLDER
_HOLDER_SALT = 1 << 15


class _Held(NamedTuple):
    """A cell of a variable or of a frame, with what it holds."""

    cell: Cell
    value: int
    usual: int
    is_set: bool
    names: list[Name]


def redeal(
    engine: ReferenceEngine, match: Match, truth: Run, viewer: int
) -> tuple[Run, tuple[int, ...]] | None:
    """The new battle, and what each of the viewer's actions has become.

    None if the battle would not wait in the same place, with the same options for the viewer.
    """
    secrets, battle = match.secrets, truth.copy()
    keep_to_viewer(match, battle, viewer)
    for variable, at in _unknown_values(secrets, battle, viewer):
        battle.state[variable][at] = battle.state[Veil.LEAST.of(variable)][at]
    battle.steps = 0  # The steps taken so far depend on the hidden cards.
    groups = _unknown_groups(secrets, battle, viewer)
    held = _held_cells(engine, secrets, battle, groups)
    targets = list(range(len(secrets.pieces)))
    cards = with_new_moves(secrets, battle, viewer, groups)
    if cards is None:
        return None
    cards = shuffled(battle, cards, sorted(groups.values()))
    for slot, card in zip(_canonical_order(held, groups), cards, strict=True):
        targets[slot] = card

    def renamed(names: list[Name], value: int) -> int:
        name = _name_of(names, value)
        return value + (targets[name.piece] - name.piece) * name.stride

    frames = {f"frame {n}": list(values) for n, (_, _, values) in enumerate(truth.frames)}
    for cell, value, _, is_set, names in held:
        shift = (targets[cell.owner] - cell.owner) * cell.owner_stride
        shift += (targets[cell.about] - cell.about) * cell.about_stride
        moved = (
            sum(1 << renamed(names, member) for member in members(value)) if is_set else renamed(names, value)
        )
        (frames if cell.variable in frames else battle.state)[cell.variable][cell.cell + shift] = moved
    if any(found.cell.variable == _HOLDER for found in held):
        holders = battle.state[_HOLDER]
        for slots, _ in _rows_alike(engine, secrets, battle):
            for slot, holder in zip(slots, sorted(holders[slot] for slot in slots), strict=True):
                holders[slot] = holder
    for variable, at in _unknown_values(secrets, battle, viewer):
        _, least, most, among = (battle.state[part.of(variable)][at] for part in Veil)
        values = members(among) or range(least, max(least, most) + 1)
        battle.state[variable][at] = values[battle.below(CHANCE, len(values))]
    battle.frames = [
        (*frame[:2], tuple(values)) for frame, values in zip(truth.frames, frames.values(), strict=True)
    ]
    if not truth.frames:
        return battle, ()
    again = battle.copy()
    again.manual, again.steps, again.wants_scores = True, 0, False
    engine.run(again)
    if (again.state, again.frames, again.site, again.player) != (
        battle.state,
        battle.frames,
        truth.site,
        truth.player,
    ):
        return None
    battle.options = again.options
    if truth.player != viewer:
        return battle, ()
    offered = tuple(renamed(secrets.names["actions"], action) for action, _ in sorted(truth.options))
    return (battle, offered) if set(offered) == {action for action, _ in battle.options} else None


def _unknown_values(secrets: Secrets, battle: Run, viewer: int) -> list[tuple[str, int]]:
    return [
        (variable, cell)
        for variable, cell in secrets.values
        if not battle.state[Veil.KNOWERS.of(variable)][cell] >> viewer & 1
    ]


def _name_of(names: list[Name], value: int) -> Name:
    return names[value] if 0 <= value < len(names) else Name(0, 0, value)


def _unknown_groups(secrets: Secrets, battle: Run, viewer: int) -> dict[int, int]:
    groups = {}
    for piece, (kind, number, back, first_owner) in enumerate(secrets.pieces):
        if piece and not battle.state[KindVariable.KNOWN.of(kind)][viewer] >> number & 1:
            owners, zones = (
                battle.state.get(KindVariable.OWNER.of(kind)),
                battle.state.get(KindVariable.ZONE.of(kind)),
            )
            owner = owners[number] if owners else first_owner
            by_zone = owner < 0 or tracking(secrets, battle, kind, viewer) == Tracking.BY_ZONE
            zone = zones[number] if zones and by_zone else -1
            groups[piece] = group_of(
                back, owner, _name_of(secrets.names.get(zones_domain(kind), []), zone).rest
            )
    return groups


def _held_cells(
    engine: ReferenceEngine, secrets: Secrets, battle: Run, groups: dict[int, int]
) -> list[_Held]:
    held = []
    for cell in secrets.cells:
        storage = engine.layout["state"]["variables"][cell.variable]
        names = secrets.names.get(secrets.domain(storage["type"]) or "", [])
        if names or cell.owner in groups or cell.about in groups:
            value = battle.state[cell.variable][cell.cell]
            held.append(_Held(cell, value, storage["default"], storage["type"]["shape"] == Shape.SET, names))
    for column, salt in secrets.columns:
        of_type = engine.layout["state"]["row"]["variables"][column]["type"]
        names = secrets.names[secrets.domain(of_type) or ""]
        for slot, value in enumerate(battle.state[column]):
            cell = Cell(column, slot, salt ^ slot << 16, 0, 0, 0, 0)
            held.append(_Held(cell, value, -1, of_type["shape"] == Shape.SET, names))
    for slots, kind in _rows_alike(engine, secrets, battle):
        for slot in slots:
            holder = battle.state[_HOLDER][slot]
            if _name_of(secrets.names[kind], holder).piece in groups:
                cell = Cell(_HOLDER, slot, _HOLDER_SALT ^ slots[0] << 16, 0, 0, 0, 0)
                held.append(_Held(cell, holder, -1, False, secrets.names[kind]))
    for number, (function, position, values) in enumerate(battle.frames):
        types = [local.type for local in engine.interpreter.routine(function).pauses[position].kept]
        secret = [
            (at, domain) for at, found in enumerate(types) if (domain := secrets.domain(found.described()))
        ]
        depth = len(battle.frames) - 1 - number
        for ordinal, (at, domain) in enumerate(secret):
            cell = Cell(f"frame {number}", at, ordinal ^ depth << 16, 0, 0, 0, 0)
            held.append(_Held(cell, values[at], -1, types[at].shape == Shape.SET, secrets.names[domain]))
    return held


def _rows_alike(engine: ReferenceEngine, secrets: Secrets, battle: Run) -> list[tuple[list[int], str]]:
    """The slots of lasting abilities that differ only in their holders, with the holders' secret kind.

    Those that were given together lie in the order of their holders' numbers, which must leave no trace.
    """
    columns = [battle.state[name] for name in engine.layout["state"]["row"]["variables"] if name != _HOLDER]
    found: dict[tuple[int, ...], tuple[list[int], str]] = {}
    for slot, node in enumerate(battle.state.get(Builtin.LASTING_NODE, [])):
        if kind := secrets.holder_kinds.get(node):
            found.setdefault(tuple(column[slot] for column in columns), ([], kind))[0].append(slot)
    return list(found.values())


def _canonical_order(held: list[_Held], groups: dict[int, int]) -> list[int]:
    facts = []
    for cell, value, usual, is_set, names in held:
        if not is_set and value == usual:
            continue
        for member in members(value) if is_set else [value]:
            name = _name_of(names, member)
            pieces = (cell.owner, cell.about, name.piece)
            if any(piece in groups for piece in pieces):
                facts.append((mix(mix(cell.salt) + name.rest & WORD), pieces))
    linked = {piece for _, pieces in facts if sum(p in groups for p in pieces) > 1 for piece in pieces}
    colours = {piece: mix(GOLDEN_RATIO + group) for piece, group in groups.items()}
    order, ties_before = sorted(groups), -1
    while True:
        gathered: dict[int, int] = defaultdict(int)
        for colour, pieces in facts:
            for piece in pieces:
                colour = mix(colour + (colours[piece] if piece in groups else mix(piece)) & WORD)
            for role, piece in enumerate(pieces):
                gathered[piece] += mix(colour + role & WORD)
        colours = {piece: mix(colour + gathered[piece] & WORD) for piece, colour in colours.items()}
        order.sort(key=lambda piece: (groups[piece], colours[piece]))
        tied = [
            first
            for first, second in pairwise(order)
            if colours[first] == colours[second] and second in linked
        ]
        if not tied:
            return order
        # Pieces that point at each other and still look alike are interchangeable, so any may be singled out.
        colours[tied[0]] += len(tied) == ties_before
        ties_before = len(tied)
