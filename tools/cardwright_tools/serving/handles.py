"""The games and states that a client holds by number."""

from __future__ import annotations

import itertools
from typing import Generic, TypeVar

from cardwright import Error
from cardwright.contract.errors import UsageError

from .. import terminal

_Thing = TypeVar("_Thing")


class Handles(Generic[_Thing]):
    """Numbers are never used twice, so a stale one cannot reach another thing."""

    def __init__(self, noun: str, many: int, most: int) -> None:
        """It warns when `many` are open, and at each tenfold of that."""
        self._noun, self._many, self.most = noun, many, most
        self._things: dict[int, _Thing] = {}
        self._numbers = itertools.count(1)

    def __len__(self) -> int:
        return len(self._things)

    def add(self, thing: _Thing) -> int:
        if len(self) >= self.most:
            raise Error(self._advice())
        number = next(self._numbers)
        self._things[number] = thing
        if len(self) == self._many:
            self._many *= 10
            terminal.note(f"warning: {self._advice()}")
        return number

    def get(self, number: object) -> _Thing:
        if type(number) is not int or number not in self._things:
            raise UsageError(f"There is no {self._noun} {number!r:.60}.")
        return self._things[number]

    def replace(self, number: int, thing: _Thing) -> None:
        self._things[number] = thing

    def remove(self, number: int) -> None:
        self._things.pop(number, None)

    def _advice(self) -> str:
        return (
            f"{len(self):,} {self._noun}s are open, and the limit is {self.most:,}. "
            "Release those that you no longer need."
        )
