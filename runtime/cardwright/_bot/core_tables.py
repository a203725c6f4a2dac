"""Packs what a seat notices, and a match's cast, into the tables that `sight.pxi` reads."""

from __future__ import annotations

from array import array
from itertools import accumulate, chain
from typing import Any

from .._core_tables import cell_size, locate, table
from ..contract.layout import Layout, Storage
from ..contract.terms import Form
from ..contract.variables import KindVariable
from .cast import Cast
from .glances import UNUSED, Glances
from .senses import Gauge, Senses

_COLUMNS = (KindVariable.OWNER, KindVariable.FACE, KindVariable.PRINTED_AS)
_MOST_MEMBERS = 64


def native_senses(core: Any, layout: Layout, senses: Senses) -> Any:
    variables = layout["state"]["variables"]

    def column(name: str) -> tuple[int, int]:
        return locate(variables[name], 0) if name else (0, 0)

    marks: list[tuple[int, ...]] = []
    gauges, domains, distances = list(senses.gauges), [], b""
    for domain in senses.domains:
        known, present = (domain.roles.get(role, "") for role in (KindVariable.KNOWN, KindVariable.PRESENT))
        domains.append(
            (
                *(
                    domain.sort,
                    domain.has_state,
                    domain.grid,
                    len(distances),
                    layout["sizes"].get(domain.name, 0),
                ),
                *(len(marks), len(domain.marks), len(gauges), len(domain.gauges)),
                *(locate(variables[known], senses.seat)[0] if known else 0, column(present)[0]),
                *chain.from_iterable(column(domain.roles.get(role, "")) for role in _COLUMNS),
                *column(domain.place),
            )
        )
        for name, cell, salt in domain.marks:
            marks.append((locate(variables[name], cell)[0], salt))
        gauges += domain.gauges
        for row, (rows, columns) in zip(domain.distances, domain.insets, strict=True):
            distances += row + bytes([rows << 4 | columns])
    most_terms = len(marks) + sum(_MOST_MEMBERS if found.form is Form.MEMBERS else 2 for found in gauges)
    return core.Senses(
        table(domains),
        table(marks),
        table(_gauge(variables, found) for found in gauges),
        distances,
        senses.relations,
        *(senses.seat, len(senses.gauges), senses.crossed, most_terms, layout["state"]["size"]),
    )


def _spare_bits(storage: Storage) -> int:
    """Those of a word that are not this cell's. It is negative for a cell of several words."""
    return 64 - 8 * cell_size(storage)


def _gauge(variables: dict[str, Storage], gauge: Gauge) -> tuple[int, ...]:
    storage, knowers = variables[gauge.variable], (0, 0)
    if gauge.knowers:
        veil = variables[gauge.knowers]
        knowers = locate(veil, gauge.cell)[0], gauge.stride * cell_size(veil)
    place = *locate(storage, gauge.cell), gauge.stride * cell_size(storage), _spare_bits(storage)
    return *place, gauge.default, gauge.salt, gauge.form, gauge.domain, *knowers


def native_glances(core: Any, layout: Layout, glances: Glances) -> Any:
    """For each resume point, the steps of the activities that its frame stands for."""
    steps: list[tuple[int, ...]] = []
    points = []
    for frame, activities in zip(layout["frames"], layout["frame_activities"], strict=True):
        first = len(steps)
        for number, places in activities:
            for what, value, other, domain, salt in glances.steps[number]:
                values = (places[at] if at != UNUSED else (UNUSED, 0) for at in (value, other))
                steps.append((what, *chain.from_iterable(values), other != UNUSED, domain, salt))
        points.append((sum(stored["words"] for stored in frame), first, len(steps)))
    words = array("Q", [number & (1 << 64) - 1 for step in steps for number in step])
    return core.Glances(table(points), words.tobytes(), table(glances.verbs))


def native_cast(core: Any, cast: Cast) -> Any:
    return core.Cast(
        table([accumulate((len(found) // 8 for found in cast.descriptions), initial=0)]),
        b"".join(cast.descriptions),
        table([accumulate(map(len, cast.figures), initial=0)]),
        table(chain.from_iterable(cast.figures)),
        table(cast.scripts),
        table(cast.offers),
    )
