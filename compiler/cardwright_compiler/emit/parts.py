"""A module's Cython, kept in pieces so that a large one can be built in parts.

A part's text holds only what its own functions use, so an edit of the rules leaves most parts as they were.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ..ir.walk import reachable

_SHARED = "cdef Shared shared\n"
_WORD = re.compile(r"\w+")
# A part costs as much as 1,000 lines before its first is read.
_FEWEST_LINES = 3000


@dataclass(frozen=True)
class Definition:
    name: str
    text: str
    result: str
    parameters: str
    calls: tuple[str, ...]
    is_inline: bool
    home: str  # those of one home go in one part, if they fit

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
    tables: dict[str, str]  # the declaration of each
    constants: dict[str, int]
    numbers: dict[str, int]  # constants that most edits renumber, and that no playout needs quickly
    definitions: dict[str, Definition]
    drivers: str
    entries: tuple[str, ...]  # the functions that the drivers call

    @property
    def source(self) -> str:
        return _joined(
            self.preamble,
            *self.tables.values(),
            _enum(self.constants | self.numbers),
            *(found.text for found in self.definitions.values()),
            self.drivers,
        )

    def parts(self) -> list[str]:
        """Modules whose C is linked into one. The first has the drivers and the `numbers`."""
        shares = list(self._shares())
        if len(shares) <= 2:
            return [self.source]
        return [self._first_part(), *map(self._later_part, shares)]

    def _shares(self) -> Iterator[list[str]]:
        """Parts end where homes do, so that one which grows moves no function of another."""
        apart = sorted((found.home, name) for name, found in self.definitions.items() if not found.is_inline)
        share: list[str] = []
        lines = 0
        for _, home in groupby(apart, key=lambda entry: entry[0]):
            for _, name in home:
                if lines >= 3 * _FEWEST_LINES:
                    yield share
                    share, lines = [], 0
                share.append(name)
                lines += sum(self.definitions[own].text.count("\n") for own in self._with_inlined([name]))
            if lines >= _FEWEST_LINES:
                yield share
                share, lines = [], 0
        if share:
            yield share

    def _with_inlined(self, names: list[str]) -> list[str]:
        definitions = self.definitions
        return reachable(names, lambda name: (c for c in definitions[name].calls if definitions[c].is_inline))

    def _first_part(self) -> str:
        inlined = [name for name in self.entries if self.definitions[name].is_inline]
        values = "".join(f"    const int number_{name} = {value};\n" for name, value in self.numbers.items())
        defined = f'cdef extern from *:\n    """\n{values}    """\n'
        return self._part(_joined(defined, self._code(inlined, self.entries), self.drivers), "public")

    def _later_part(self, share: list[str]) -> str:
        return self._part(self._code(share, ()), "extern")

    def _code(self, names: list[str], also_called: tuple[str, ...]) -> str:
        own = [self.definitions[name] for name in sorted(self._with_inlined(names))]
        called = {*also_called, *(callee for found in own for callee in found.calls)}
        outside = sorted(called.difference(found.name for found in own))
        return _joined(
            "".join(self.definitions[name].imported for name in outside),
            *(found.text if found.is_inline else found.exported for found in own),
        )

    def _part(self, code: str, sharing: str) -> str:
        words = set(_WORD.findall(code))
        numbers = [name for name in sorted(self.numbers) if name in words]
        # The C compiler reaches what is declared hidden directly, and not through a table.
        in_c = "".join(f"    extern HIDDEN const int number_{name};\n" for name in numbers)
        in_cython = "".join(f'    const int {name} "number_{name}"\n' for name in numbers)
        return _joined(
            self.preamble.replace(_SHARED, f'cdef {sharing} Shared shared "shared_by_the_parts"\n'),
            *(self.tables[name] for name in sorted(self.tables) if name in words),
            _enum({name: value for name, value in self.constants.items() if name in words}),
            f'cdef extern from * nogil:\n    """\n{in_c}    """\n{in_cython}' if numbers else "",
            code,
        )


def _enum(constants: dict[str, int]) -> str:
    members = "".join(f"    {name} = {value}\n" for name, value in sorted(constants.items()))
    return members and f"cdef enum:\n{members}"


def _joined(*pieces: str) -> str:
    return "\n\n".join(filter(None, pieces))
