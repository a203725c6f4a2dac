"""What the core module needs to know of one match, in the forms that it reads."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from types import ModuleType
from typing import Any

from .contract.catalog import Shape, ValueType
from .contract.engine import LogRecord
from .contract.layout import SiteKind, Storage, Unpacked, size_with_rows
from .contract.match import Match
from .contract.secrets import TRACKING_ROLES
from .contract.tally import measure_starts, tally_size
from .contract.variables import Builtin, KindVariable, Veil, zones_domain
from .contract.wanted import check_wanted

_CHOICE_VALUES = [(1, True), (1, True)]


def table(rows: Iterable[Iterable[int]]) -> bytes:
    return array("i", chain.from_iterable(rows)).tobytes()


def cell_size(storage: Storage) -> int:
    return struct.calcsize(storage["format"]) * storage["words"]


def locate(storage: Storage, cell: int) -> tuple[int, int]:
    """A cell's offset, and the width of its words, which is negative if they are signed."""
    width = struct.calcsize(storage["format"])
    return storage["offset"] + cell * cell_size(storage), -width if storage["format"].islower() else width


class CoreTables:
    def __init__(self, core: ModuleType, match: Match) -> None:
        self.core = core
        self._match = match
        self.players, self.teams, self.tally_size = match.players, match.teams, tally_size(match)
        self.check_wanted = check_wanted
        self.scores = match.mode["scores"] and match.players
        self.measures = [
            (start, found["low"], found["high"])
            for found, start in zip(match.mode["measures"], measure_starts(match), strict=True)
        ]
        names = [found["name"] for found in match.mode["measures"]]
        self.objective = names.index(wanted) if (wanted := match.layout["maximizes"]) else -1

    def read_log(self, data: bytes) -> Iterator[LogRecord]:
        record, view, position = self._match.layout["state"], memoryview(data), 0
        while position < len(data):
            site, node, count = struct.unpack_from("3q", data, position)
            start, position, values = position + 24, position + 24 + 8 * max(count, ~count), []
            for words, signed in self._logged[site]:
                values.append(int.from_bytes(view[start : start + 8 * words], "little", signed=signed))
                start += 8 * words
            if count >= 0:
                size = size_with_rows(record, view[position:])
                variables = Unpacked(record, view[position : position + size])
                position += size
            yield LogRecord(site, node, tuple(values), variables)

    @cached_property
    def _logged(self) -> list[list[tuple[int, bool]]]:
        """For each site, the words that each of its values takes, and whether it is signed."""
        sizes = self._match.layout["sizes"]

        def form(value_type: ValueType) -> tuple[int, bool]:
            if value_type["shape"] == Shape.SET:
                return max(1, (sizes.get(value_type["of"], 64) + 63) // 64), False
            return (2, False) if value_type["shape"] == Shape.POOL else (1, value_type["shape"] != Shape.WORD)

        return [
            _CHOICE_VALUES
            if site["kind"] == SiteKind.CHOICE
            else [form(found) for _, found in site["values"]]
            for site in self._match.layout["sites"]
        ]

    @property
    def bot(self) -> Any:
        return self._match.bot

    @property
    def secrets(self) -> Any:
        """The core's form of `Secrets`. Should two threads make it at once, both get the same one."""
        return vars(self).get("_secrets") or vars(self).setdefault("_secrets", self._pack_secrets())

    def _pack_secrets(self) -> Any:
        layout, secrets = self._match.layout, self._match.secrets
        variables = layout["state"]["variables"]
        spans: dict[str | None, tuple[int, int]] = {None: (0, 0)}
        for domain, names in secrets.names.items():
            spans[domain] = (sum(count for _, count in spans.values()), len(names))

        def holding(value_type: ValueType) -> tuple[int, ...]:
            return value_type["shape"] == Shape.SET, *spans[secrets.domain(value_type)]

        def place(variable: str, cell: int) -> tuple[int, int]:
            return locate(variables[variable], cell) if variable in variables else (0, 0)

        pieces: list[tuple[int, ...]] = [(0,) * 12]
        kinds = list(secrets.first_pieces)
        for kind, number, back, owner in secrets.pieces[1:]:
            known = (
                number,
                variables[KindVariable.KNOWN.of(kind)]["offset"],
                cell_size(variables[KindVariable.KNOWN.of(kind)]),
            )
            zone = (*place(KindVariable.ZONE.of(kind), number), *spans.get(zones_domain(kind), (0, 0)))
            pieces.append(
                (kinds.index(kind), back, *known, owner, *place(KindVariable.OWNER.of(kind), number), *zone)
            )
        cells: list[tuple[int, ...]] = []
        for variable, cell, salt, owner, owner_stride, about, about_stride in secrets.cells:
            storage = variables[variable]
            size, usual = cell_size(storage), storage["default"] if abs(storage["default"]) < 2**31 else 0
            roles = (owner, owner_stride * size, about, about_stride * size)
            cells.append(
                (*locate(storage, cell), storage["words"], *holding(storage["type"]), salt, usual, *roles)
            )
        state_cells, frames = len(cells), []
        for column, salt in secrets.columns:
            storage = layout["state"]["row"]["variables"][column]
            cells.append(
                (*locate(storage, 0), storage["words"], *holding(storage["type"]), salt, -1, 0, 0, 0, 0)
            )
        for frame in layout["frames"]:
            first, words = len(cells), 0
            for stored in frame:
                if secrets.domain(stored["type"]):
                    salt = len(cells) - first
                    cells.append(
                        (8 * words, 8, stored["words"], *holding(stored["type"]), salt, -1, 0, 0, 0, 0)
                    )
                words += stored["words"]
            frames.append((words, first, len(cells) - first))
        names_table = table(chain.from_iterable(secrets.names.values()))
        viewers = [
            [
                self._match.zone_viewers(kind, zone)
                for zone in range(-1, variables[KindVariable.ZONES.of(kind)]["length"])
            ]
            for kind in kinds
        ]
        kinds_table = table(self._kind(kind, sum(map(len, viewers[:n]))) for n, kind in enumerate(kinds))
        tables: tuple[bytes, ...] = (
            kinds_table,
            table(viewers),
            table(pieces),
            names_table,
            table(cells),
            table(frames),
        )
        values = table(
            chain.from_iterable(
                place(name, cell) for name in (variable, *(part.of(variable) for part in Veil))
            )
            for variable, cell in secrets.values
        )
        tables += (self._holders(spans), self._memories(), values, self._watched(), table(secrets.lines))
        return self.core.Secrets(
            *tables, self.players, state_cells, len(secrets.columns), spans["actions"][0]
        )

    def _watched(self) -> bytes:
        """For each resume point, the activities that may hold a secret from the seat that is asked."""
        layout, rows = self._match.layout, []
        for point, activities in enumerate(layout["frame_activities"]):
            for number, places in activities:
                activity = layout["activities"][number]
                is_telling = number in self._match.secrets.telling and "tells_by_options" not in activity
                node = places[activity["node"]] if "node" in activity else (0, 0)
                holder = places[activity["holder"]] if "holder" in activity else (-1, 0)
                if is_telling or "node" in activity:
                    rows.append((point, is_telling, *node, *holder))
        return table(rows)

    def _holders(self, spans: dict[str | None, tuple[int, int]]) -> bytes:
        columns, kinds = self._match.layout["state"]["row"]["variables"], self._match.secrets.holder_kinds
        if not kinds or Builtin.LASTING_NODE not in columns:
            return b""
        places = (*locate(columns[Builtin.LASTING_NODE], 0), *locate(columns[Builtin.LASTING_HOLDER], 0))
        return table((*places, *spans[kinds.get(node)]) for node in range(max(kinds) + 1))

    def _memories(self) -> bytes:
        variables = self._match.layout["state"]["variables"]
        return table(
            (*locate(variables[Builtin.MEMORY], cell), piece) for cell, piece in self._match.secrets.memories
        )

    def _kind(self, kind: str, first_viewers: int) -> list[int]:
        match = self._match
        variables = match.layout["state"]["variables"]
        seats, trail = (
            variables[KindVariable.KNOWN.of(kind)]["length"],
            variables.get(KindVariable.TRAIL_PIECE.of(kind)),
        )
        packed = [match.secrets.first_pieces[kind], len(match.pieces[kind]), seats, first_viewers]
        packed += [
            variables[KindVariable.ZONES.of(kind)]["length"] + 1,
            trail["length"] // seats if trail else 0,
        ]
        for role in (KindVariable.KNOWN, *TRACKING_ROLES):
            if storage := variables.get(role.of(kind)):
                row_size = cell_size(storage) * storage["length"] // seats
                packed += [*locate(storage, 0), row_size, storage["default"]]
            else:
                packed += [0, 0, 0, 0]
        return packed
