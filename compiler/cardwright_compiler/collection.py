"""Holds off Python's search for garbage."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 50_000
_spared = iter(range(12))  # A process that goes on for long must free its garbage in the end.


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes many objects and frees few, where that search would take much of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            _spare_the_search()
            gc.enable()


def _spare_the_search() -> None:
    """Counts a great many new objects as old ones. Otherwise each of three searches would visit them all."""
    if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count() and next(_spared, None) is not None:
        gc.freeze()
        gc.unfreeze()
