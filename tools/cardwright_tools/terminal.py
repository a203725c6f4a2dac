"""Everything that a command prints. Results go to standard output, all else to standard error.

Names come from other people's files, so nothing here reads markup, and control characters are spelt out.
"""

from __future__ import annotations

import io
import json
import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from cardwright import CompileError, Diagnostic, Error

if TYPE_CHECKING:
    import rich.progress

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_BETWEEN_LINES = 5.0


def prepare_streams() -> None:
    """A name that the terminal cannot show is escaped, and is no error."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def plain(text: str) -> str:
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    _write(sys.stdout, text)


def note(text: str = "") -> None:
    _write(sys.stderr, text)


def _write(stream: TextIO, text: str) -> None:
    print(plain(text), file=stream, flush=True)


def say_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for found in diagnostics:
        note(f"{found}\n")


def report_error(error: Error, as_json: bool = False) -> None:
    diagnostics = error.diagnostics if isinstance(error, CompileError) else ()
    if as_json:
        say_json({"error": str(error), "diagnostics": [found.to_json() for found in diagnostics]})
    if not diagnostics:
        note(f"error: {error}")
    elif not as_json:
        show_diagnostics(diagnostics)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def width(text: str) -> int:
    """The columns that a text takes in a terminal."""
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def say_table(rows: Iterable[Sequence[str]], align: str, indent: str = "") -> None:
    """`align` has a < or > for each column. No cell is ever cut short or wrapped."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(width(row[column]) for row in cells) for column in range(len(align))] if cells else []
    for row in cells:
        padded = (
            cell + " " * (most - width(cell)) if side == "<" else " " * (most - width(cell)) + cell
            for cell, most, side in zip(row, widths, align, strict=True)
        )
        say((indent + "  ".join(padded)).rstrip())


def bar(share: float, columns: int = 30) -> str:
    block = "█" if "utf" in (sys.stdout.encoding or "").lower() else "#"
    return block * round(share * columns)


class ProgressBar:
    """Appears once a run has lasted a moment: a bar on a terminal, elsewhere a line now and then."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total = label, total
        self._is_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (
            _SECONDS_BEFORE_A_BAR if self._is_terminal else _SECONDS_BETWEEN_LINES
        )
        self._bar: rich.progress.Progress | None = None

    def report(self, label: str, done: int, total: int) -> None:
        """For a run of several stages."""
        self._label, self._total = label, total
        self.update(done)

    def update(self, done: int) -> None:
        if time.monotonic() < self._due:
            return
        if not self._is_terminal:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            note(f"{self._label}: {done:,} of {self._total:,}")
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(self._label, total=self._total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=self._total, description=self._label)

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *error: Any) -> None:
        if self._bar is not None:
            self._bar.stop()
