"""A module's Cython, kept in pieces so that a large one can be built in several parts at once."""

from __future__ import annotations

from dataclasses import dataclass

from ..ir.walk import reachable

_SHARED = "cdef Shared shared\n"
# A part costs a second before its first line is read, which is the time of about this many lines.
_FEWEST_LINES = 4000


@dataclass(frozen=True)
class Definition:
    name: str
    text: str
    result: str
    parameters: str
    calls: tuple[str, ...]
    is_inline: bool
    is_cold: bool

    @property
    def exported(self) -> str:
        """The prefix keeps an author's names clear of the C library's."""
        return self.text.replace(f"cdef {self.result} {self.name}(", f"cdef public {self._known_as}(", 1)

    @property
    def imported(self) -> str:
        return f"cdef extern {self._known_as}({self.parameters}) noexcept nogil\n"

    @property
    def _known_as(self) -> str:
        return f'{self.result} {self.name} "rules_{self.name}"'


@dataclass(frozen=True)
class WrittenModule:
    preamble: str
    definitions: dict[str, Definition]
    drivers: str
    entries: tuple[str, ...]  # the functions that the drivers call

    @property
    def source(self) -> str:
        return "\n\n".join(
            [self.preamble, *(found.text for found in self.definitions.values()), self.drivers]
        )

    def parts(self, most: int) -> list[str]:
        """Modules whose C is linked into one. The first has the drivers, and the code that is run most."""
        apart = [name for name, found in self.definitions.items() if not found.is_inline]
        lines = {name: sum(self._lines(inner) for inner in self._with_inlined([name])) for name in apart}
        before = sum(map(self._lines, self._with_inlined(self._inlined_entries)))
        total = before + sum(lines.values())
        count = min(most, total // _FEWEST_LINES)
        if count <= 1:
            return [self.source]
        shares: list[list[str]] = [[] for _ in range(count)]
        for name in sorted(apart, key=lambda name: self.definitions[name].is_cold):
            shares[before * count // total].append(name)
            before += lines[name]
        return [self._part(share, is_first=share is shares[0]) for share in shares]

    @property
    def _inlined_entries(self) -> list[str]:
        return [name for name in self.entries if self.definitions[name].is_inline]

    def _lines(self, name: str) -> int:
        return self.definitions[name].text.count("\n")

    def _with_inlined(self, names: list[str]) -> list[str]:
        definitions = self.definitions
        return reachable(names, lambda name: (c for c in definitions[name].calls if definitions[c].is_inline))

    def _part(self, share: list[str], is_first: bool) -> str:
        definitions, entries = self.definitions, self.entries if is_first else ()
        own = self._with_inlined([*share, *self._inlined_entries] if is_first else share)
        called = {*entries, *(callee for name in own for callee in definitions[name].calls)}
        shared = f'cdef {"public" if is_first else "extern"} Shared shared "shared_by_the_parts"\n'
        pieces = [
            self.preamble.replace(_SHARED, shared),
            "".join(definitions[name].imported for name in sorted(called.difference(own))),
            *(
                definitions[name].text if definitions[name].is_inline else definitions[name].exported
                for name in own
            ),
        ]
        return "\n\n".join([*pieces, self.drivers] if is_first else pieces)
