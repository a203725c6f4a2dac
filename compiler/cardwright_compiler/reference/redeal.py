"""Makes the pieces that a player does not know trade places, as `cardwright._secrets` explains.

The core module's redeal.pxi takes the same steps, so a seed gives one deal on both engines.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from cardwright._engine import CHANCE, FIRST_UNOWNED
from cardwright._layout import members
from cardwright._match import Match
from cardwright._secrets import Cell, Name, Secrets

from .battle import GOLDEN_RATIO, WORD, Battle, mix

if TYPE_CHECKING:
    from .engine import ReferenceEngine


class _Held(NamedTuple):
    """A cell of a variable or of a frame, with what it holds."""

    cell: Cell
    value: int
    usual: int
    is_set: bool
    names: list[Name]


def redeal(engine: ReferenceEngine, match: Match, truth: Battle, viewer: int) -> Battle | None:
    """None if the battle would not wait in the same place, with the same options for the viewer."""
    secrets, battle = match.secrets, truth.copy()
    groups = _unknown_groups(secrets, truth, viewer)
    held = _held_cells(engine, secrets, truth, groups)
    targets = list(range(len(secrets.pieces)))
    cards = _shuffled(battle, _with_new_strays(secrets, battle, viewer, groups), sorted(groups.values()))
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
    battle.frames = [
        (*frame[:2], tuple(values)) for frame, values in zip(truth.frames, frames.values(), strict=True)
    ]
    if not truth.frames:
        return battle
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
        return battle
    offered = {renamed(secrets.names["actions"], action) for action, _ in truth.options}
    return battle if offered == {action for action, _ in battle.options} else None


def _name_of(names: list[Name], value: int) -> Name:
    return names[value] if 0 <= value < len(names) else Name(0, 0, value)


def _shuffled(battle: Battle, cards: list[int], groups: list[int]) -> list[int]:
    """Each run of cards in one group is shuffled apart."""
    shuffled: list[int] = []
    for card, group in zip(cards, groups, strict=True):
        first = groups.index(group)
        other = first + battle.below(CHANCE, len(shuffled) - first + 1)
        shuffled.append(card)
        shuffled[other], shuffled[-1] = card, shuffled[other]
    return shuffled


def _with_new_strays(secrets: Secrets, battle: Battle, viewer: int, groups: dict[int, int]) -> list[int]:
    """The unknown cards, group by group, once it is drawn afresh which of them have strayed."""
    marks, stocks = {}, dict(groups)
    for piece in groups:
        kind, number, back, _ = secrets.pieces[piece]
        missed_by, came_from = (battle.state[f"{kind}.{role}"][number] for role in ("missed by", "came from"))
        marks[piece] = came_from, missed_by
        if missed_by >> viewer & 1:
            owner = came_from if came_from < FIRST_UNOWNED else -1
            stocks[piece] = _group(secrets, kind, back, owner, came_from - FIRST_UNOWNED - 1)
    cards = sorted(groups, key=lambda piece: (groups[piece], marks[piece]))
    if not any(missed_by for _, missed_by in marks.values()):
        return cards
    positions = sorted(range(len(cards)), key=lambda position: stocks[cards[position]])
    drawn = _shuffled(battle, sorted(groups, key=stocks.__getitem__), sorted(stocks.values()))
    for position, card in zip(positions, drawn, strict=True):
        kind, number, _, _ = secrets.pieces[card]
        state = battle.state
        state[f"{kind}.came from"][number], state[f"{kind}.missed by"][number] = marks[cards[position]]
        cards[position] = card
    return cards


def _group(secrets: Secrets, kind: str, back: int, owner: int, zone: int) -> int:
    zone = _name_of(secrets.names.get(f"{kind} zones", []), zone if owner < 0 else -1).rest
    return (zone + 1 << 32) + (back << 4) + owner + 2


def _unknown_groups(secrets: Secrets, battle: Battle, viewer: int) -> dict[int, int]:
    groups = {}
    for piece, (kind, number, back, first_owner) in enumerate(secrets.pieces):
        if piece and not battle.state[f"{kind}.known"][viewer] >> number & 1:
            owners, zones = battle.state.get(f"{kind}.owner"), battle.state.get(f"{kind}.zone")
            owner = owners[number] if owners else first_owner
            groups[piece] = _group(secrets, kind, back, owner, zones[number] if zones else -1)
    return groups


def _held_cells(
    engine: ReferenceEngine, secrets: Secrets, battle: Battle, groups: dict[int, int]
) -> list[_Held]:
    held = []
    for cell in secrets.cells:
        storage = engine.layout["state"]["variables"][cell.variable]
        names = secrets.names.get(secrets.domain(storage["type"]) or "", [])
        if names or cell.owner in groups or cell.about in groups:
            value = battle.state[cell.variable][cell.cell]
            held.append(_Held(cell, value, storage["default"], storage["type"]["shape"] == "set", names))
    for column, salt in secrets.columns:
        of_type = engine.layout["state"]["row"]["variables"][column]["type"]
        names = secrets.names[secrets.domain(of_type) or ""]
        for slot, value in enumerate(battle.state[column]):
            cell = Cell(column, slot, salt ^ slot << 16, 0, 0, 0, 0)
            held.append(_Held(cell, value, -1, of_type["shape"] == "set", names))
    for number, (function, position, values) in enumerate(battle.frames):
        types = [local.type for _, local in engine.interpreter.routine(function).assembly.kept[position]]
        secret = [
            (at, domain) for at, found in enumerate(types) if (domain := secrets.domain(found.described()))
        ]
        depth = len(battle.frames) - 1 - number
        for ordinal, (at, domain) in enumerate(secret):
            cell = Cell(f"frame {number}", at, ordinal ^ depth << 16, 0, 0, 0, 0)
            held.append(_Held(cell, values[at], -1, types[at].shape == "set", secrets.names[domain]))
    return held


def _canonical_order(held: list[_Held], groups: dict[int, int]) -> list[int]:
    facts = []
    for cell, value, usual, is_set, names in held:
        for member in members(value) if is_set else [value] * (value != usual):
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
