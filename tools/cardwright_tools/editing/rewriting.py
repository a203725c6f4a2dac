"""Lays out a file as it was saved: in its own encoding, and with its own line ends."""

from __future__ import annotations

import codecs
import re
from collections import Counter
from collections.abc import Callable

from charset_normalizer import CharsetMatch

from cardwright_compiler import WINDOWS, SourceFile, match_encoding, with_line_feeds

from .layout import formatted

Reword = Callable[[SourceFile, bool], SourceFile]
"""Changes a file's words, and only those in ASCII if it is told so."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_SEAM = re.compile("^\ufeff+", re.MULTILINE)
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}


def formatted_bytes(data: bytes, name: str, reword: Reword | None = None) -> bytes:
    """Raises `CompileError` for a file that cannot be read."""
    match = match_encoding(data, name)
    # What reads as Windows-1252 may be in another code page, which only agrees with it on ASCII.
    text = formatted_text(str(match), name, ascii_only=match.encoding == WINDOWS, reword=reword)
    return encoded_like(text, data, match)


def encoded_like(text: str, data: bytes, match: CharsetMatch) -> bytes:
    """In the encoding that `data` was matched with, and with its byte-order mark."""
    mark = next(filter(data.startswith, _BYTE_ORDER_MARKS), b"") if match.byte_order_mark else b""
    return mark + text.encode(_BYTE_ORDER_MARKS.get(mark, match.encoding))


def formatted_text(text: str, name: str, ascii_only: bool = False, reword: Reword | None = None) -> str:
    """A file with mixed line ends gets its commonest."""
    line_ends = Counter(_LINE_END.findall(text))
    file = SourceFile(name, _SEAM.sub("", with_line_feeds(text)))
    file = reword(file, ascii_only) if reword else file
    return formatted(file, ascii_only).replace("\n", max(line_ends, key=line_ends.__getitem__, default="\n"))
