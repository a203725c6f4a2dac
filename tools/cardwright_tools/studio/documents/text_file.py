"""A file as plain lines, and back again with its own encoding and each line's own end."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache

from cardwright import CompileError
from cardwright_compiler import LINE_END, MOST_FILE_BYTES, match_encoding, plain_lines

from ...editing.rewriting import encoded_like
from ..faults import Refusal
from .merging import Hunk, applied, hunks

_AFTER_A_LINE = re.compile(f"({LINE_END.pattern}|\n)")


@lru_cache(64)
def text_of(data: bytes, name: str) -> str:
    """Raises `CompileError` if the bytes are no text."""
    return plain_lines(str(match_encoding(data, name)))


def with_text(data: bytes, name: str, text: str, as_utf_8: bool = False) -> bytes:
    """Lines that are as they were keep their bytes. Raises `Refusal` if the encoding cannot hold the rest."""
    match = match_encoding(data, name)
    parts = _AFTER_A_LINE.split(str(match))
    ends = Counter(end for end in parts[1::2] if end in ("\r\n", "\r", "\n"))
    usual = max(ends, key=ends.__getitem__, default="\n")
    old = [line + end for line, end in zip(parts[::2], [*parts[1::2], usual], strict=True)]
    changes = hunks([line.replace("\ufeff", "") for line in parts[::2]], text.split("\n"))
    lines = applied(old, [Hunk(start, end, tuple(one + usual for one in new)) for start, end, new in changes])
    typed = "".join(lines[:-1]) + _AFTER_A_LINE.sub("", lines[-1])
    with suppress(UnicodeEncodeError, CompileError):
        written = typed.encode() if as_utf_8 else encoded_like(typed, data, match)
        if len(written) > MOST_FILE_BYTES:
            raise Refusal(f"{name} would be larger than the limit of {MOST_FILE_BYTES >> 20} MB.")
        if text_of(written, name) == text:
            return written
    raise Refusal(f"{name} is in an older encoding, which cannot hold all these characters.", encoding=True)


def typed_text(text: str) -> str:
    """What an editor sent, as the compiler would read it."""
    return plain_lines(text).replace("\0", "")
