"""The header that begins a native state. The C struct and every offset are made from `FIELDS`."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

from .codes import MOST_PLAYERS


class HeaderField(NamedTuple):
    name: str
    code: str  # as in the module `struct`
    length: int = 1


FIELDS = (
    HeaderField("streams", "Q", 1 + MOST_PLAYERS),  # chance, then each seat's policy
    HeaderField("steps", "i"),
    HeaderField("manual", "i"),  # dice and draws wait for an answer
    HeaderField("site", "i"),  # where it waits; after a fault, the place
    HeaderField("frame_words", "i"),  # 0 before the start and after the end
    HeaderField("status", "b"),
    HeaderField("winner", "b"),
    HeaderField("fault", "b"),
    HeaderField("player", "b"),  # who must answer: a seat, CHANCE or NOBODY
    HeaderField("rows", "i"),  # of lasting abilities
)


def _size(fields: Sequence[HeaderField]) -> int:
    return sum(found.length * struct.calcsize(found.code) for found in fields)


def _offset(name: str) -> int:
    return _size(FIELDS[: [found.name for found in FIELDS].index(name)])


HEADER_SIZE = _size(FIELDS)
ROW_COUNT_OFFSET = _offset("rows")
POSITION_OFFSET = _offset("site")
"""Two states that differ only before this are the same position."""


def read_header(data: bytes) -> dict[str, int]:
    """Every field but the streams."""
    return {f.name: struct.unpack_from(f.code, data, _offset(f.name))[0] for f in FIELDS if f.length == 1}
