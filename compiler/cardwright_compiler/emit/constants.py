"""Names the numbers in a module: enum members, table rows, sites and source lines."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import file_and_line, place_at
from cardwright.contract.layout import SiteKind, members
from cardwright.contract.variables import zones_domain

from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.program import Program
from ..lower.labels import COLUMN_LABELS
from .naming import Namer

_MOST_NAMED_MEMBERS = 4


class Constants:
    """Every name is taken at once, so that no local takes it. Only those that are used are declared."""

    def __init__(self, program: Program, namer: Namer, pausing: Iterable[str]) -> None:
        self._program = program
        self._members = {
            domain: [label and namer(label, f"{domain} {number}") for number, label in enumerate(labels)]
            for domain, labels in program.labels.items()
        }
        files = program.layout["files"]
        self._files = [namer(f"line of {_stem(name)}".upper(), f"file {n}") for n, name in enumerate(files)]
        self._sites = {
            site: namer(self._site_label(site).upper(), f"site {number}")
            for site, number in program.sites.items()
        }
        self._actions = {
            found["base"]: namer(f"option {found['text']}".upper(), f"action {found['base']}")
            for found in program.layout["actions"]
        }
        self._points = {name: namer(f"points of {name}", f"points {name}") for name in sorted(pausing)}
        self.used: dict[str, int] = {}
        self.numbers: dict[str, int] = {}
        """Those that most edits renumber, and that no playout needs quickly."""

    def _site_label(self, site: ir.Site) -> str:
        file, line = file_and_line(site.place)
        if site.kind is SiteKind.EVENT:
            return f"event {site.name}"
        return (
            f"{site.kind} at {_stem(self._program.layout['files'][file])} {line}"
            if line
            else f"{site.kind} site"
        )

    def _use(self, name: str, value: int) -> str:
        self.used[name] = value
        return name

    def member(self, domain: str, value: int) -> str:
        names = self._members.get(domain, [])
        return self._use(names[value], value) if 0 <= value < len(names) and names[value] else str(value)

    def members(self, domain: str, mask: int) -> str | None:
        """A small set of one word, by its members' names."""
        if not 0 < mask.bit_count() <= _MOST_NAMED_MEMBERS or mask >> min(
            64, len(self._members.get(domain, []))
        ):
            return None
        bits = [f"BIT({self.member(domain, number)})" for number in members(mask)]
        return f"({' | '.join(bits)})" if bits[1:] else bits[0]

    def place(self, place: int) -> str:
        file, line = file_and_line(place)
        return f"{self._use(self._files[file], place_at(file, 0))} + {line}" if line else str(place)

    def site(self, site: ir.Site) -> str:
        return self._number(self._sites[site], self._program.sites[site])

    def action(self, base: int) -> str:
        return self._number(self._actions[base], base)

    def first_point(self, function: str, number: int) -> str:
        """The number of a function's first resume point, among all the module's."""
        return self._number(self._points[function], number)

    def _number(self, name: str, value: int) -> str:
        self.numbers[name] = value
        return name


def domain_of(value: ir.Expr) -> str:
    """The domain whose labels name the numbers that this is compared with, if there is one."""
    if isinstance(value, ir.Read) and value.variable.role in COLUMN_LABELS:
        return COLUMN_LABELS[value.variable.role]
    if isinstance(value, ir.Op) and value.operation is Operation.CONVERT and not value.type.of:
        return domain_of(value.operands[0])
    if value.type.shape == Shape.ZONE:
        return zones_domain(value.type.of)
    return value.type.of if value.type.shape == Shape.MEMBER else ""


def _stem(file: str) -> str:
    return PurePosixPath(file).stem
