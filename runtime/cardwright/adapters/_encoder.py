"""Packs the layout of an observation into the tables that the core module's encoder reads."""

from __future__ import annotations

from itertools import accumulate, chain
from typing import Any

from .._core_tables import locate, table
from ..contract.match import Match
from ..contract.variables import Builtin
from ._doings import Doings
from ._features import Features
from ._traits import Traits

_NOWHERE = (0, 0, 0, 0)
_NO_VALUE = (-1, 0)


def native_encoder(workspace: Any, match: Match, features: Features) -> Any:
    variables = match.layout["state"]["variables"]
    readings = table(
        (*locate(variables[name], cell), variables[name]["words"], *rest, *knowing)
        for name, cell, *rest, knowers in features.readings
        for knowing in [locate(variables[knowers], cell) if knowers else (0, 0)]
    )
    sites = table([features.sites.get(site, 0)] for site in range(len(match.layout["sites"])))
    core, size = workspace.core_tables.core, len(features.entries.names)
    parts = core.Doings(*_doings(match, features.doings)), core.Traits(*_traits(match, features.traits))
    return core.Encoder(workspace, size, features.seats, readings, sites, *_lasting(match, features), *parts)


def _lasting(match: Match, features: Features) -> tuple[bytes, bytes]:
    record = match.layout["state"]
    if not features.lasting:
        return b"", b""
    columns = (record["row"]["variables"][name] for name in (Builtin.LASTING_NODE, Builtin.LASTING_HOLDER))
    rows = table([(record["size"], record["row"]["size"]), *(locate(column, 0) for column in columns)])
    return table(features.lasting.get(node, _NOWHERE) for node in range(max(features.lasting) + 1)), rows


def _doings(match: Match, doings: Doings) -> tuple[bytes, bytes, bytes]:
    """For each resume point, the steps of the activities that its frame stands for."""
    steps: list[tuple[int, ...]] = []
    points = []
    for frame, activities in zip(match.layout["frames"], match.layout["frame_activities"], strict=True):
        first = len(steps)
        for number, places in activities:
            for what, value, other, *rest in doings.steps[number]:
                value_place, other_place = (places[at] if at >= 0 else _NO_VALUE for at in (value, other))
                steps.append((what, *value_place, *other_place, other >= 0, *rest))
        points.append((sum(stored["words"] for stored in frame), first, len(steps)))
    return table(points), table(steps), table(doings.lines)


def _traits(match: Match, traits: Traits | None) -> tuple[bytes, bytes, bytes]:
    if traits is None:
        return b"", b"", b""
    variables = match.layout["state"]["variables"]

    def spot(name: str, cell: int) -> tuple[int, int]:
        return locate(variables[name], cell) if name else (0, 0)

    slots = table(
        (
            *(slot.position, slot.piece, slot.number, slot.first_run, slot.faces, slot.first_owner),
            spot(slot.present, 0)[0],
            *chain.from_iterable(spot(name, slot.number) for name in (slot.row, slot.face, slot.owner)),
        )
        for slot in traits.slots
    )
    return (
        slots,
        table([accumulate(map(len, traits.runs), initial=0)]),
        table(chain.from_iterable(traits.runs)),
    )
