"""Lets one thread give up a long job that another is doing."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_worker = threading.local()


class _Unwanted(BaseException):
    pass


def check_wanted() -> None:
    """A long job calls this now and then, so that a worker drops it when its run has stopped."""
    if getattr(_worker, "is_stopped", bool)():
        raise _Unwanted


@contextmanager
def until(is_stopped: Callable[[], bool]) -> Iterator[None]:
    """Leaves the block at the first `check_wanted` in this thread after `is_stopped` turns true."""
    _worker.is_stopped = is_stopped
    try:
        with suppress(_Unwanted):
            yield
    finally:
        del _worker.is_stopped
