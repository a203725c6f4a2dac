"""Turns Ctrl-C into a request to stop, so that a long run can report what it has done."""

from __future__ import annotations

import signal
import threading
import time
from typing import Any

INTERRUPTED = 130
_PATIENCE_SECONDS = 0.5


class Interruption:
    """Ctrl-C stops at once if it is the second, or if the run has not been asking `allows_more`."""

    def __init__(self) -> None:
        self._requested = False
        self._asked = float("-inf")
        self._previous: Any = None

    def allows_more(self) -> bool:
        self._asked = time.monotonic()
        return not self._requested

    def _handle(self, number: int, frame: object) -> None:
        if self._requested or time.monotonic() - self._asked > _PATIENCE_SECONDS:
            raise KeyboardInterrupt
        self._requested = True

    def __enter__(self) -> Interruption:
        if threading.current_thread() is threading.main_thread():
            self._previous = signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, *error: object) -> None:
        if self._previous is not None:
            signal.signal(signal.SIGINT, self._previous)
