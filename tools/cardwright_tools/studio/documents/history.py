"""Writes changes to the author's files, all or none, and takes them back."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from cardwright import Error
from cardwright.contract.files import read_bytes, write_atomically
from cardwright_compiler import MOST_FILE_BYTES

from ..folder import Folder
from .merging import merged
from .text_file import text_of, with_text

_STEPS_KEPT = 100

Texts = Mapping[str, str | None]
"""By each file's name in the folder. None stands for a file that is not there."""


@dataclass(frozen=True)
class Step:
    label: str  # as in "Undo deleting Treants"
    before: Texts
    after: Texts


class History:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.done: deque[Step] = deque(maxlen=_STEPS_KEPT)
        self.undone: deque[Step] = deque()

    def read(self, file: str) -> str | None:
        data = self._bytes(file)
        return None if data is None else text_of(data, file)

    def do(self, step: Step, is_typing: bool = False, as_utf_8: bool = False) -> None:
        """Typing that goes on in one place is one step."""
        self._write(step.before, step.after, as_utf_8)
        last = self.done[-1] if self.done else None
        if is_typing and last and (last.label, last.after) == (step.label, step.before):
            step = Step(step.label, self.done.pop().before, step.after)
        if step.before != step.after:
            self.done.append(step)
        self.undone.clear()

    def undo(self) -> str:
        if not self.done:
            raise Error("There is nothing to undo.")
        self._write(self.done[-1].after, self.done[-1].before)
        self.undone.append(step := self.done.pop())
        return step.label

    def redo(self) -> str:
        if not self.undone:
            raise Error("There is nothing to redo.")
        self._write(self.undone[-1].before, self.undone[-1].after)
        self.done.append(step := self.undone.pop())
        return step.label

    def _bytes(self, file: str) -> bytes | None:
        path = self._folder.inside(file)
        return read_bytes(path, MOST_FILE_BYTES) if path.is_file() else None

    def _write(self, before: Texts, after: Texts, as_utf_8: bool = False) -> None:
        if self._folder.why_read_only:
            raise Error(self._folder.why_read_only)
        old = {file: self._bytes(file) for file in after}
        new = {file: _changed(old[file], file, before[file], after[file], as_utf_8) for file in after}
        written = []
        try:
            for file in after:
                if new[file] != old[file]:
                    self._put(file, new[file])
                    written.append(file)
        except Error:
            for file in written:
                with suppress(Error):
                    self._put(file, old[file])
            raise

    def _put(self, file: str, data: bytes | None) -> None:
        path = self._folder.inside(file)
        try:
            if data is None:
                path.unlink()
            else:
                path.parent.mkdir(exist_ok=True)
                write_atomically(path, data)
        except OSError as error:
            raise Error(f"{path} cannot be written: {error.strerror}.") from None


def _changed(
    data: bytes | None, file: str, before: str | None, after: str | None, as_utf_8: bool
) -> bytes | None:
    """Whatever another editor has done to the file since `before` is kept."""
    now = None if data is None else text_of(data, file)
    if now != before:
        lines = None
        if before is not None and after is not None and now is not None:
            lines = merged(before.split("\n"), after.split("\n"), now.split("\n"))
        if lines is None:
            raise Error(f"Another editor has changed the same part of {file}, so it is left as it is.")
        after = "\n".join(lines)
    return None if after is None else with_text(data or b"", file, after, as_utf_8)
