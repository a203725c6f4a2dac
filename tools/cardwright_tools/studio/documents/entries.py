"""A card or an army as it stands in its file: a heading, and a body that is edited without its margin."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from cardwright.contract.names import fold
from cardwright_compiler import Report, SourceFile, read_cards

_BEFORE_A_HEADING = re.compile(r"^(?=(?:card|army) )", re.MULTILINE)
_USUAL_INDENT = "  "


@dataclass(frozen=True)
class Entry:
    sort: str  # card or army
    name: str
    lines: tuple[str, ...]  # the heading first
    start: int = 0  # the heading's place among the file's lines, from 0
    file: str = ""

    @staticmethod
    def new(sort: str, name: str, body: str) -> Entry:
        return Entry(sort, name, (f"{sort} {name}",)).with_body(body)

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    @cached_property
    def key(self) -> str:
        return fold(self.name)

    @cached_property
    def margin(self) -> str:
        own = _indent(self.lines[0])
        indents = (_indent(line) for line in self.lines[1:] if not _is_remark(line))
        deeper = [indent for indent in indents if len(indent.expandtabs()) > len(own.expandtabs())]
        return min(deeper, key=lambda indent: len(indent.expandtabs()), default=own + _USUAL_INDENT)

    @cached_property
    def body(self) -> str:
        return "\n".join(map(self._without_margin, self.lines[1:]))

    def _without_margin(self, line: str) -> str:
        return line.removeprefix(self.margin) if line.startswith(self.margin) else line.lstrip()

    def with_body(self, body: str) -> Entry:
        """Each line gets the margin, so that nothing typed can reach beyond this entry."""
        remarks = {self._without_margin(line): line for line in self.lines[1:] if _is_remark(line)}
        rows = body.rstrip().split("\n") if body.strip() else []
        lines = [remarks.get(row, self.margin + row if row else "") for row in rows]
        if lines and not _indent(lines[-1]):  # A comment at the margin would belong to the next entry.
            lines[-1] = self.margin + lines[-1]
        return replace(self, lines=(self.lines[0], *lines))

    def with_name(self, name: str) -> Entry:
        opening = len(_indent(self.lines[0])) + len(self.sort)
        return replace(self, name=name, lines=(f"{self.lines[0][:opening]} {name}", *self.lines[1:]))

    def has_body(self, body: str) -> bool:
        return _bare(body) == _bare(self.body)


def _bare(body: str) -> str:
    return textwrap.dedent(body).rstrip()


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _is_remark(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


@lru_cache(256)
def entries_of(file: str, text: str) -> list[Entry]:
    """It is read a heading at a time, so that after an edit only that entry is parsed again."""
    entries, start = list[Entry](), 0
    for part in _BEFORE_A_HEADING.split(text):
        entries += (Entry(one.sort, one.name, one.lines, start + one.start, file) for one in _parsed(part))
        start += part.count("\n")
    return entries


@lru_cache(50_000)
def _parsed(text: str) -> list[Entry]:
    file, entries = SourceFile("", text), []
    for block in read_cards(file, Report()).blocks:
        start, end = block.name.span.line - 1, block.last_line
        for number, line in enumerate(file.lines[end:], end + 1):
            if line.strip() and not (_is_remark(line) and _indent(line)):
                break
            end = number if line.strip() else end
        entries.append(Entry(block.sort, block.name.typed, tuple(file.lines[start:end]), start))
    return entries


def replaced(text: str, old: Entry, *new: Entry) -> str:
    """A file's text with these entries in the place of that one. With none, a blank line goes too."""
    lines, start = text.split("\n"), old.start
    if not new and start and not lines[start - 1].strip():
        start -= 1
    lines[start : old.end] = "\n".join(entry.text for entry in new).split("\n")[:-1]
    return "\n".join(lines)


def appended(text: str, more: str) -> str:
    ending = len(text) - len(text.rstrip("\n"))
    return text + "\n" * max(0, 2 - ending) + more
