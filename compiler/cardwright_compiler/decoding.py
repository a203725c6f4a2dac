"""Turns the bytes of a file, however an editor saved it, into text with plain line ends."""

from __future__ import annotations

import codecs
import re

from cardwright import CompileError

from .diagnostics import SourceFile, Span, diagnose

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile("\r\r\n|\r\n|[\r\x0b\x0c\x85\u2028\u2029]")


def decode(data: bytes, name: str) -> str:
    """Raises `CompileError` if the bytes are no text."""
    encoding, body = _encoding(data)
    try:
        text = body.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise _not_text(name, body[: error.start].decode(encoding)) from None
        try:
            text = body.decode("cp1252")
        except UnicodeDecodeError as second_error:
            raise _not_text(name, body[: second_error.start].decode("cp1252")) from None
    if "\0" in text:
        raise _not_text(name, text[: text.index("\0")])
    return plain_lines(text)


def plain_lines(text: str) -> str:
    # Files that were joined together have a byte-order mark at each seam.
    return _LINE_END.sub("\n", text.replace("\ufeff", ""))


def _encoding(data: bytes) -> tuple[str | None, bytes]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding, data[len(mark) :]
    # With no mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > len(data[:2000]) // 8:
        return "utf-16-be" if even > odd else "utf-16-le", data
    return None, data


def _not_text(name: str, before: str) -> CompileError:
    file = SourceFile(name, plain_lines(before))
    span = Span(file, len(file.lines), len(file.lines[-1]) + 1)
    hint = "Save it as plain text, in UTF-8."
    return CompileError([diagnose("error", "not-text", span, "This file is not text from here on.", hint)])
