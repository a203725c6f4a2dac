"""Lays out the lines of a Python function: its loops, the jumps out of them, and what nests too deep."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

# Python allows 100 levels of indentation, and 20 of loops and `try`.
_DEEPEST_INDENT = 60
_DEEPEST_LOOP = 14


@dataclass(eq=False)
class Level:
    """A Python loop, or a nested function that stands for a body."""

    is_function: bool = False
    crossing: list[Jump] = field(default_factory=list)  # the jumps that leave it for somewhere further out


Jump = tuple[Level | None, str]
"""A loop with `break` or `continue`, or else None with `return`."""


class Lines:
    """Python has no jump past the innermost loop, so `leaving` holds the number of the jump under way."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._functions: list[list[str]] = []
        self._indent = 1
        self._loops = 0
        self._levels: list[Level] = []
        self._jumps: list[Jump] = []

    def add(self, line: str) -> None:
        self._lines.append(" " * self._indent + line)

    @property
    def is_deep(self) -> bool:
        return self._indent > _DEEPEST_INDENT or self._loops > _DEEPEST_LOOP

    @contextmanager
    def under(self, head: str) -> Iterator[None]:
        self.add(head)
        self._indent += 1
        before = len(self._lines)
        yield
        if len(self._lines) == before:
            self.add("pass")
        self._indent -= 1

    @contextmanager
    def loop(self) -> Iterator[Level]:
        self._levels.append(Level())
        self._loops += 1
        with self.under("while True:"):
            yield self._levels[-1]
        self._loops -= 1
        self._go_on_leaving(self._levels.pop())

    @contextmanager
    def apart(self) -> Iterator[None]:
        """What is added inside goes in a nested function, which is called here."""
        name, outer = f"part{len(self._functions)}", (self._lines, self._indent, self._loops)
        self._lines, self._indent, self._loops = [f" def {name}():", "  pass"], 2, 0
        self._functions.append(self._lines)
        self._levels.append(Level(is_function=True))
        yield
        self._lines, self._indent, self._loops = outer
        self.add(f"{name}()")
        self._go_on_leaving(self._levels.pop())

    def give(self, value: str) -> None:
        if any(level.is_function for level in self._levels):
            self.add(f"result = {value}")
            self.jump((None, "return"))
        else:
            self.add(f"return {value}")

    def jump(self, jump: Jump) -> None:
        if self._ends_here(jump):
            self.add(jump[1] if jump[0] else "return result")
            return
        if jump not in self._jumps:
            self._jumps.append(jump)
        innermost = self._levels[-1]
        if jump not in innermost.crossing:
            innermost.crossing.append(jump)
        self.add(f"leaving = {self._jumps.index(jump) + 1}; {'return' if innermost.is_function else 'break'}")

    def _ends_here(self, jump: Jump) -> bool:
        return (
            self._levels[-1] is jump[0] if jump[0] else not any(level.is_function for level in self._levels)
        )

    def _go_on_leaving(self, left: Level) -> None:
        for jump in left.crossing:
            with self.under(f"if leaving == {self._jumps.index(jump) + 1}:"):
                self.add("leaving = 0")
                self.jump(jump)

    def finished(self, head: list[str], parameters: list[str], names: list[str]) -> list[str]:
        """The whole function. `names` are all its locals, which the nested functions share."""
        start = [" leaving = 0"] if self._jumps else []
        if self._functions:
            shared = list(dict.fromkeys([*names, "leaving", "result"]))
            start = [f" {name} = 0" for name in shared if name not in parameters]
            for first, *rest in self._functions:
                start += [first, f"  nonlocal {', '.join(shared)}", *rest]
        return [*head, *start, *self._lines]
