"""The checksum of a built module, which holds after `strip` and `auditwheel repair` have rewritten it."""

from __future__ import annotations

import struct
from collections.abc import Iterator

from .digests import digest

_ELF = b"\x7fELF\x02\x01"  # with 64 bits, little-endian
_SECTION_TABLE = struct.Struct("<40xQ10xHH")
_SECTION = struct.Struct("<4xIQ8xQQ")
_PROGRAM_BITS, _NO_BITS = 1, 8
_WRITTEN, _LOADED = 1, 2


def code_checksum(module: bytes) -> str:
    """Of its code and constants. It is that of the whole file for other formats, and if a part is missing."""
    try:
        return digest(*sorted(_code(module)) if module.startswith(_ELF) else [module]).hex()
    except (struct.error, OverflowError, EOFError):
        return digest(module).hex()


def _code(module: bytes) -> Iterator[bytes]:
    table, step, count = _SECTION_TABLE.unpack_from(module)
    if table + step * count > len(module):
        raise EOFError
    for number in range(count):
        sort, flags, start, size = _SECTION.unpack_from(module, table + number * step)
        if sort != _NO_BITS and start + size > len(module):
            raise EOFError
        if sort == _PROGRAM_BITS and flags & (_WRITTEN | _LOADED) == _LOADED:
            yield module[start : start + size]
