"""Ctrl-C: a command gets a moment to report what it has done, and then the process ends."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

INTERRUPTED = 130
_PATIENCE_SECONDS = 0.5
_SECONDS_TO_WIND_UP = 1.8

pressed = threading.Event()
"""Set once Ctrl-C has doomed this process. Errors after that are its effects, and not worth showing."""


@contextmanager
def ending_the_process() -> Iterator[None]:
    """Within it, Ctrl-C raises `KeyboardInterrupt` once, and the process ends soon in any case."""
    if os.name != "posix" or signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        yield
        return
    # Python runs a handler only between bytecodes, but it writes to this pipe during native code too.
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    threading.Thread(target=_watchdog, args=(signals,), daemon=True).start()
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        # An exception while Python shuts down would be printed.
        signal.signal(signal.SIGINT, signal.SIG_IGN if pressed.is_set() else signal.SIG_DFL)


def _interrupt(number: int, frame: object) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.unraisablehook = lambda _: None
    pressed.set()
    raise KeyboardInterrupt


def _watchdog(signals: int) -> None:
    while os.read(signals, 1)[0] != signal.SIGINT:
        pass
    pressed.set()
    if build := sys.modules.get("cardwright_compiler.host.processes"):
        build.stop_all()
    time.sleep(_SECONDS_TO_WIND_UP)
    os._exit(INTERRUPTED)


class Interruption:
    """Turns Ctrl-C into a request to stop, unless it is the second or the run is not asking `allows_more`."""

    def __init__(self) -> None:
        self._requested = False
        self._asked = float("-inf")
        self._previous: Any = None

    def allows_more(self) -> bool:
        self._asked = time.monotonic()
        return not self._requested

    def _handle(self, number: int, frame: object) -> None:
        if self._requested or time.monotonic() - self._asked > _PATIENCE_SECONDS:
            self._previous(number, frame)
        self._requested = True

    def __enter__(self) -> Interruption:
        handler = signal.getsignal(signal.SIGINT)
        if threading.current_thread() is threading.main_thread() and callable(handler):
            self._previous = handler
            signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, *error: object) -> None:
        if signal.getsignal(signal.SIGINT) == self._handle:
            signal.signal(signal.SIGINT, self._previous)
