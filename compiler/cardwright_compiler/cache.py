"""Where the compiler keeps the results of slow work. Its caller says where that is."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

_Value = TypeVar("_Value")


class Cache(Hashable, Protocol):
    def remember(self, key: str, make: Callable[[], _Value]) -> _Value:
        """What `make` gave for this key before, or else what it gives now."""


class _NoCache:
    def remember(self, key: str, make: Callable[[], _Value]) -> _Value:
        return make()


NO_CACHE: Cache = _NoCache()
