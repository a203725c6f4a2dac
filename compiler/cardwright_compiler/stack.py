"""Makes room for deep recursion in any thread, and leaves Python's settings as they were."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_RECURSION_LIMIT = 1_000_000
_STACK_BYTES = 256 << 20
_lock = threading.Lock()


class _DeepCalls:
    """The recursion limit belongs to all threads, so the last to leave puts it back."""

    def __init__(self) -> None:
        self._inside = self._limit = 0

    def __enter__(self) -> None:
        with _lock:
            if not self._inside:
                self._limit = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._limit, _RECURSION_LIMIT))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with _lock:
            self._inside -= 1
            if not self._inside:
                sys.setrecursionlimit(self._limit)


deep_calls = _DeepCalls()
"""Enough for calls between Python functions, which use no C stack."""


def on_a_deep_stack(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For recursion that passes through C, as a generator's or `map`'s does."""

    @wraps(function)
    def run(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        results: list[_Result] = []
        failures: list[BaseException] = []

        def work() -> None:
            try:
                with deep_calls:
                    results.append(function(*arguments, **named))
            except BaseException as failure:
                failures.append(failure)

        thread = threading.Thread(target=work, daemon=True)
        if _start(thread):
            thread.join()
        else:
            work()
        if failures:
            raise failures[0]
        return results[0]

    return run


def _start(thread: threading.Thread) -> bool:
    with _lock:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        except RuntimeError:
            return False
        finally:
            threading.stack_size(usual)
    return True
