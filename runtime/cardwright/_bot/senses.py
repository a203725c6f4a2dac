"""What one seat notices in a mode's state, whatever the cards. All of it follows from the layout.

It is what a view shows: no field of an unknown piece, and no secret value that the seat does not know.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..contract.catalog import Catalog, DomainSort, Field, Shape, ValueType
from ..contract.layout import Layout
from ..contract.terms import FAR, Form, Relation, Sort
from ..contract.variables import KindVariable, Veil
from .descriptions import salt

_MOST_INDEXES = 12
_FEW_FIELDS = 16
_SORTS = {
    DomainSort.ENUM: Sort.NAME,
    DomainSort.TAG: Sort.UNREAD,  # Their numbers change when a card declares one.
    DomainSort.PLAYER: Sort.SEAT,
    DomainSort.KIND: Sort.PIECE,
    DomainSort.GRID: Sort.CELL,
    DomainSort.NUMBER: Sort.NUMBER,
}


class Mark(NamedTuple):
    """A set, which a member of its domain is in or is not."""

    variable: str
    cell: int
    salt: int


class Gauge(NamedTuple):
    """A field. That of member m is `stride` times m cells on. It is noticed unless it has its default."""

    variable: str
    cell: int
    stride: int
    salt: int
    form: Form
    default: int
    domain: int  # of its members
    knowers: str


@dataclass
class Domain:
    name: str
    sort: Sort
    marks: list[Mark] = field(default_factory=list)
    gauges: list[Gauge] = field(default_factory=list)
    roles: dict[KindVariable, str] = field(default_factory=dict)
    """Of a kind, those variables that the state has."""
    place: str = ""  # the variable that says which cell of `grid` a piece stands on
    grid: int = 0
    distances: list[bytes] = field(default_factory=list)
    insets: list[tuple[int, int]] = field(default_factory=list)
    """How many rows, and how many columns, lie between each cell and the nearest edge."""
    has_state: bool = False  # beyond its zones


class Senses:
    def __init__(self, catalog: Catalog, layout: Layout, players: int, teams: int, seat: int) -> None:
        self._catalog, self._layout, self._variables = catalog, layout, layout["state"]["variables"]
        self.seat, self._players = seat, players
        self.relations = [Relation.NOBODY]
        """For each seat, after that for none."""
        for other in range(players):
            side = Relation.ALLY if other % teams == seat % teams else Relation.ENEMY
            self.relations.append(Relation.OWN if other == seat else side)
        names = ["", *sorted({*catalog["domains"], *layout["sizes"]})]
        self.numbers = {name: number for number, name in enumerate(names)}
        self.domains = [self._domain(name) for name in names]
        self._of_battle: list[Gauge] = []
        self._of_players: list[Gauge] = []
        fields = [found for found in catalog["fields"] if found["variable"] in self._variables]
        for found in fields:
            self._note_place(found)
        for found in fields:
            self._add_field(found)
        for kind in catalog["kinds"]:
            self._add_zones(kind)
        self.gauges = self._of_battle + self._of_players
        self.crossed = len(self.gauges if len(self.gauges) <= _FEW_FIELDS else self._of_battle)
        """How many of the `gauges` are weighed together with an option that is no piece or cell."""

    def sort_of(self, domain: str) -> Sort:
        if about := self._catalog["domains"].get(domain):
            return _SORTS.get(about["sort"], Sort.UNREAD)
        is_range = domain == "number" or " to " in domain
        return Sort.NUMBER if is_range else Sort.OFFER if domain == "offers" else Sort.UNREAD

    def _domain(self, name: str) -> Domain:
        domain = Domain(name, self.sort_of(name))
        if domain.sort is Sort.PIECE:
            domain.roles = {role: role.of(name) for role in KindVariable if role.of(name) in self._variables}
            if name not in self._layout["secret_kinds"]:
                domain.roles.pop(KindVariable.KNOWN, None)
            domain.has_state = bool({KindVariable.FACE, KindVariable.PRESENT} & domain.roles.keys())
        return domain

    def _named(self, name: str) -> Domain:
        return self.domains[self.numbers[name]]

    def _note_place(self, found: Field) -> None:
        """A kind's first field that holds a cell is where its pieces stand."""
        of, grid = found["of"] or "", found["type"]["of"]
        is_cell = found["type"]["shape"] == Shape.MEMBER and self.sort_of(grid) is Sort.CELL
        if is_cell and self.sort_of(of) is Sort.PIECE and not (found["index"] or found["secret"]):
            kind, about = self._named(of), self._catalog["domains"][grid]
            if not kind.place:
                kind.place, kind.grid = found["variable"], self.numbers[grid]
                self._named(grid).distances = _distances(about["rows"], about["hexagonal"])
                self._named(grid).insets = _insets(about["rows"])

    def _members(self, domain: str | None) -> Iterator[tuple[int, object]]:
        """Those that own or index a field, each with what stands for it in a salt."""
        if domain is None:
            yield 0, ""
        elif self.sort_of(domain) is Sort.SEAT:
            yield from enumerate(map(int, self.relations[1:]))
        elif self.sort_of(domain) is Sort.NAME and self._layout["sizes"][domain] <= _MOST_INDEXES:
            yield from enumerate(self._catalog["domains"][domain]["members"])

    def _add_field(self, found: Field) -> None:
        variable, of, value_type = found["variable"], found["of"], found["type"]
        width = self._layout["sizes"][found["index"]] if found["index"] else 1
        is_general = of is None or self.sort_of(of) is Sort.SEAT
        if of and not is_general:
            self._named(of).has_state = True
        for index, index_name in self._members(found["index"]):
            if found["as_set"] and of:
                if not found["secret"]:
                    mark = Mark(variable, index, salt(variable, index_name))
                    self._named(of).marks.append(mark)
                    if is_general and found["shown"]:
                        self._of_players.append(Gauge(*mark[:2], 0, mark.salt, Form.MEMBERS, 0, 0, ""))
            elif of and not is_general:
                if variable != self._named(of).place:
                    self._named(of).gauges += self._gauge(found, index, width, salt(variable, index_name))
            else:
                for owner, owner_name in self._members(of):
                    cell, own_salt = owner * width + index, salt(variable, owner_name, index_name)
                    gauges = self._of_players if of else self._of_battle
                    gauges += self._gauge(found, cell, 0, own_salt)
                    # A player's set of pieces mostly says no more than their owner does.
                    is_army = of is not None and self.sort_of(value_type["of"]) is Sort.PIECE
                    if value_type["shape"] == Shape.SET and not found["secret"] and not is_army:
                        self._named(value_type["of"]).marks.append(Mark(variable, cell, own_salt))

    def _gauge(self, found: Field, cell: int, stride: int, own_salt: int) -> list[Gauge]:
        variable, form = found["variable"], self._form(found["type"])
        if form is None or not found["shown"]:  # What pictures leave out is bookkeeping.
            return []
        default = 0 if found["type"]["shape"] == Shape.SET else self._variables[variable]["default"]
        knowers = Veil.KNOWERS.of(variable) if variable in self._layout["secret_variables"] else ""
        return [Gauge(variable, cell, stride, own_salt, form, default, 0, knowers)]

    def _form(self, value_type: ValueType) -> Form | None:
        shape, of = value_type["shape"], value_type["of"]
        if shape in (Shape.NUMBER, Shape.FLAG):
            return Form.NUMBER
        sort = self.sort_of(of)
        if shape == Shape.MEMBER:
            return {Sort.NAME: Form.NAME, Sort.NUMBER: Form.NUMBER, Sort.SEAT: Form.SEAT}.get(
                sort, Form.PRESENCE
            )
        if shape != Shape.SET or sort is Sort.CELL:
            return None
        is_small = sort in (Sort.NAME, Sort.NUMBER) and self._layout["sizes"][of] <= 64
        return Form.MEMBERS if is_small else Form.COUNT

    def _add_zones(self, kind: str) -> None:
        variable = KindVariable.ZONES.of(kind)
        for zone in self._catalog["kinds"][kind]["zones"] if variable in self._variables else ():
            width = self._layout["sizes"][zone["index"]] if zone["index"] else 1
            for owner, owner_name in self._members(zone["of"]):
                for index, index_name in self._members(zone["index"]):
                    cell = zone["first"] + owner * width + index
                    own_salt = salt(kind, zone["name"], owner_name, index_name)
                    self._named(kind).marks.append(Mark(variable, cell, own_salt))
                    self._of_players.append(
                        Gauge(variable, cell, 0, own_salt, Form.ZONE, 0, self.numbers[kind], "")
                    )


def _insets(rows: list[int]) -> list[tuple[int, int]]:
    """They are the same from either side of the board, so what one seat learns serves the other."""
    return [
        (min(row, len(rows) - 1 - row, FAR), min(column, length - 1 - column, FAR))
        for row, length in enumerate(rows)
        for column in range(length)
    ]


def _distances(rows: list[int], is_hexagonal: bool) -> list[bytes]:
    cells = [(row, column) for row, length in enumerate(rows) for column in range(length)]

    def between(one: tuple[int, int], other: tuple[int, int]) -> int:
        down, across = abs(one[0] - other[0]), one[1] - other[1]
        if not is_hexagonal:
            return down + abs(across)
        return down + max(0, (abs(2 * across + one[0] % 2 - other[0] % 2) - down) // 2)

    return [bytes(min(between(one, other), FAR) for other in cells) for one in cells]
