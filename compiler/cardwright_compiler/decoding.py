"""Turns the bytes of a file, however an editor saved it, into text with plain line ends."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from cardwright import CompileError

from .diagnostics import SourceFile, Span, diagnose

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

WINDOWS = "cp1252"
_NARROW = ["utf_8", WINDOWS]
_ENCODINGS = [*_NARROW, "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_MOST_CHAOS = 0.2  # charset_normalizer's own limit for text that looks garbled
LINE_END = re.compile("\r\r\n|\r\n|[\r\x0b\x0c\x85\u2028\u2029]")


def decode(data: bytes, name: str) -> str:
    """Raises `CompileError` if the bytes are no text."""
    return plain_lines(str(match_encoding(data, name)))


def match_encoding(data: bytes, name: str) -> CharsetMatch:
    from charset_normalizer import from_bytes

    # Any even number of letters also spells Chinese in UTF-16, where a real line end has a zero byte.
    encodings = _ENCODINGS if 0 in data else _NARROW
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=_rank, default=None)
    if match is None or (match.encoding == WINDOWS and match.chaos >= _MOST_CHAOS):
        before = re.split("[\ufffd\0]", data.decode("utf-8", "replace"), maxsplit=1)[0]
        message = "This file is not in UTF-8, UTF-16 or Windows-1252, or it mixes them."
        raise _not_text(name, before, message, "Save it as UTF-8, and see that this character is right.")
    if "\0" in (text := str(match)):
        message = "This file is not text from here on."
        raise _not_text(name, text.partition("\0")[0], message, "Save it as plain text, in UTF-8.")
    return match


def _rank(match: CharsetMatch) -> tuple[int, int]:
    """Most lines first. The library's `best` suits prose, and takes some valid UTF-8 for Windows-1252."""
    text = str(match)
    return text.count("\0") - text.count("\n") - text.count("\r"), _ENCODINGS.index(match.encoding)


def plain_lines(text: str) -> str:
    # Files that were joined together have a byte-order mark at each seam.
    return with_line_feeds(text.replace("\ufeff", ""))


def with_line_feeds(text: str) -> str:
    return LINE_END.sub("\n", text)


def _not_text(name: str, before: str, message: str, hint: str) -> CompileError:
    file = SourceFile(name, plain_lines(before))
    span = Span(file, len(file.lines), len(file.lines[-1]) + 1)
    return CompileError([diagnose("error", "not-text", span, message, hint)])
