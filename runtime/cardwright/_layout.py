"""What the compiler tells the runtime about one built mode: its variables, actions and sites."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from typing import TypedDict

from ._catalog import ValueType

Cells = dict[str, dict[int, int]]
"""Some cells of some variables. The rest keep their defaults."""

Variables = Mapping[str, list[int]]
"""Every cell of the state's variables. A set is a bit mask, and `none` is -1."""


class Stored(TypedDict):
    """What one cell of a variable or a frame may hold."""

    type: ValueType  # a pool and the internal shape "word" are any 64 bits
    words: int
    low: int  # of a number, flag, member or zone; a set has no bit at or above its domain's size
    high: int


class Storage(Stored):
    offset: int  # a state's offsets count from the start of its header
    length: int
    format: str  # a struct code
    default: int
    indexes: list[tuple[str | None, int]]  # each dimension's domain, if it has one, and size


class Record(TypedDict):
    size: int
    variables: dict[str, Storage]


class Site(TypedDict):
    """A place in the rules that tells something, rolls or asks."""

    kind: str  # roll, pick, choice, note, change, trigger, fired, or event
    name: str
    file: str
    line: int
    text: list[str | int]  # a number stands for that value
    values: list[tuple[str, ValueType]]
    secret: bool
    faces: list[int]  # of a die, with repeats


class ActionRange(TypedDict):
    base: int
    size: int
    text: str
    of: str | None


class Layout(TypedDict):
    fingerprint: str
    sizes: dict[str, int]
    state: Record
    tables: Record
    sites: list[Site]
    actions: list[ActionRange]
    action_count: int
    frames: list[list[Stored]]  # for each resume point of the compiled engine, its live locals
    files: list[str]
    secret_kinds: list[str]
    silenced_kinds: list[str]
    maximizes: str | None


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
    """The variables in a native struct's bytes, decoded when asked for."""

    def __init__(self, record: Record, data: bytes | memoryview) -> None:
        self._variables = record["variables"]
        self._data = data
        self._decoded: dict[str, list[int]] = {}

    def __getitem__(self, name: str) -> list[int]:
        if name not in self._decoded:
            storage = self._variables[name]
            words = storage["words"]
            code = f"{storage['length'] * words}{storage['format']}"
            cells = list(struct.unpack_from(code, self._data, storage["offset"]))
            if words > 1:
                cells = [
                    sum(cells[start + word] << 64 * word for word in range(words))
                    for start in range(0, len(cells), words)
                ]
            self._decoded[name] = cells
        return self._decoded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)


def members(mask: int) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found
