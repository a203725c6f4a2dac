"""What the compiler tells the runtime about one built mode: its variables, actions and sites."""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import chain
from typing import TypedDict

from .activities import Activity, FrameValue, Peeking, Question, UnderWay
from .catalog import ValueType
from .header import ROW_COUNT_OFFSET
from .variables import Builtin

Cells = dict[str, dict[int, int]]
"""Some cells of some variables. The rest keep their defaults."""

Variables = Mapping[str, list[int]]
"""Every cell of the state's variables. A set is a bit mask, and `none` is -1."""


class Stored(TypedDict):
    """What one cell of a variable or a frame may hold."""

    type: ValueType  # a pool and the internal shape "word" may hold any bits
    words: int
    low: int  # of a number, flag, member or zone; a set has no bit at or above its domain's size
    high: int


class Storage(Stored):
    role: str  # a `KindVariable`, if it is one
    kind: str
    offset: int  # a state's offsets count from the start of its header
    length: int
    format: str  # a struct code
    default: int
    indexes: list[tuple[str | None, int]]  # each dimension's domain, if it has one, and size


class Record(TypedDict):
    size: int
    variables: dict[str, Storage]


class StateRecord(Record):
    """A state is its header and fixed variables, the match's memory, then a row for each lasting ability."""

    row: Record


class SiteKind(StrEnum):
    ROLL = "roll"
    PICK = "pick"
    CHOICE = "choice"
    EVENT = "event"
    NOTE = "note"
    CHANGE = "change"
    TRIGGER = "trigger"
    FIRED = "fired"  # a phrase's handler ran
    REVEAL = "reveal"


class Site(TypedDict):
    """A place in the rules that tells something, rolls or asks."""

    kind: SiteKind
    name: str
    file: str
    line: int
    text: list[str | int]  # a number stands for that value
    values: list[tuple[str, ValueType]]
    secret: bool
    describes: list[tuple[int, int]]  # a value, and another that is the secret piece which it describes
    faces: list[int]  # of a die, with repeats


class ActionRange(TypedDict):
    base: int
    size: int
    text: str
    of: str | None


class Layout(TypedDict):
    fingerprint: str
    sizes: dict[str, int]
    state: StateRecord
    tables: Record
    sites: list[Site]
    actions: list[ActionRange]
    action_count: int
    frames: list[list[Stored]]  # for each resume point of the compiled engine, its live locals
    activities: list[Activity]
    has_telling_waits: bool
    frame_activities: list[
        list[tuple[int, list[FrameValue]]]
    ]  # and those that each of these frames stands for
    questions: list[Question]
    peeking: Peeking
    periods: dict[str, int]  # the number that stands for each one's end
    files: list[str]
    secret_kinds: list[str]
    secret_variables: list[str]  # each has its `Veil`
    silenced_kinds: list[str]
    maximizes: str | None


def with_memory(record: StateRecord, cells: int) -> StateRecord:
    """The state of a match whose cards remember this many values."""
    if Builtin.MEMORY not in record["variables"]:
        return record
    memory: Storage = {**record["variables"][Builtin.MEMORY], "length": cells, "indexes": [("memory", cells)]}
    words = -(-cells * struct.calcsize(memory["format"]) // 8)
    return {
        **record,
        "size": record["size"] + 8 * words,
        "variables": {**record["variables"], Builtin.MEMORY: memory},
    }


def row_count(state: bytes | memoryview) -> int:
    return int.from_bytes(state[ROW_COUNT_OFFSET : ROW_COUNT_OFFSET + 4], "little")


def size_with_rows(record: StateRecord, state: bytes | memoryview) -> int:
    return record["size"] + row_count(state) * record["row"]["size"]


def pack(record: Record, cells: Cells, onto: bytes | None = None) -> bytes:
    """The bytes of a native struct. Cells of variables that the build lacks are dropped."""
    data = bytearray(onto or record["size"])
    for name, storage in record["variables"].items():
        width = struct.calcsize(storage["format"]) * storage["words"]
        start = storage["offset"]
        if onto is None and storage["default"]:
            data[start : start + width * storage["length"]] = (
                _encode(storage, storage["default"]) * storage["length"]
            )
        for index, value in cells.get(name, {}).items():
            if index < storage["length"]:
                data[start + index * width : start + (index + 1) * width] = _encode(storage, value)
    return bytes(data)


def _encode(storage: Storage, value: int) -> bytes:
    if storage["words"] == 1:
        return struct.pack(storage["format"], value)
    return b"".join(struct.pack("Q", value >> 64 * word & (1 << 64) - 1) for word in range(storage["words"]))


class Unpacked(Mapping[str, list[int]]):
    """The variables in a native state's bytes, decoded when asked for. A column has a cell for each row."""

    def __init__(self, record: StateRecord, data: bytes | memoryview) -> None:
        self._record = record
        self._variables, self._columns = record["variables"], record["row"]["variables"]
        self.data = data
        self._decoded: dict[str, list[int]] = {}

    def __getitem__(self, name: str) -> list[int]:
        if name not in self._decoded:
            if name in self._columns:
                record = self._record
                rows = range(record["size"], size_with_rows(record, self.data), record["row"]["size"])
                self._decoded[name] = [self._decode(self._columns[name], start)[0] for start in rows]
            else:
                self._decoded[name] = self._decode(self._variables[name], 0)
        return self._decoded[name]

    def _decode(self, storage: Storage, start: int) -> list[int]:
        words = storage["words"]
        code = f"{storage['length'] * words}{storage['format']}"
        cells = list(struct.unpack_from(code, self.data, start + storage["offset"]))
        if words == 1:
            return cells
        return [
            sum(cells[first + word] << 64 * word for word in range(words))
            for first in range(0, len(cells), words)
        ]

    def __contains__(self, name: object) -> bool:
        return name in self._variables or name in self._columns

    def __iter__(self) -> Iterator[str]:
        return chain(self._variables, self._columns)

    def __len__(self) -> int:
        return len(self._variables) + len(self._columns)


def activities_in_frames(layout: Layout, snapshot: bytes) -> UnderWay:
    """Each frame ends with its resume point, and the outermost lies last."""
    first, end, found = size_with_rows(layout["state"], snapshot), len(snapshot), []
    while end > first:
        point = int.from_bytes(snapshot[end - 8 : end], "little")
        end -= 8 + 8 * sum(stored["words"] for stored in layout["frames"][point])
        for number, places in layout["frame_activities"][point]:
            # A set that is read as negative has the same members.
            values = (
                int.from_bytes(snapshot[end + 8 * at : end + 8 * (at + words)], "little", signed=True)
                if words
                else at
                for at, words in places
            )
            found.append((number, tuple(values)))
    return found


def lasting_abilities(variables: Variables) -> list[tuple[int, int]]:
    """The node and the holder of each."""
    if Builtin.LASTING_NODE not in variables:
        return []
    rows = zip(variables[Builtin.LASTING_NODE], variables[Builtin.LASTING_HOLDER], strict=True)
    return [(node, holder) for node, holder in rows if node]


def action_range(layout: Layout, action: int) -> ActionRange:
    ranges = layout["actions"]
    return ranges[bisect_right(ranges, action, key=lambda candidate: candidate["base"]) - 1]


def members(mask: int) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found
