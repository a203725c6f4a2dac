"""Where a match's state names its secret pieces, so that an engine can make unknown ones trade places.

Pieces of secret kinds are numbered from 1 across those kinds, and 0 stands for anything public. Unknown
pieces with one back form a group if they have one owner, or have none and lie in one zone. A redeal first
gives each a colour, a hash of all that the state says about it with unknown pieces standing for their
colours. That puts a group's places in an order that owes nothing to which card is where. It then deals the
group's cards onto them. A card keeps its own face.

Pieces also move unseen between groups. For each player, the state keeps these things:

- The *cohort* of each unknown piece. When a piece leaves a group unseen, the pieces of that group become a
  cohort, and each stays in it until the player sees it. The player knows each cohort's cards, and at first
  how many of them lie in each place. While there are cohorts, each zone of an owner is a place of its own.
- The *trail*. A move from a place that holds two cohorts leaves those numbers in doubt. From then on, the
  trail lists each unseen move, each piece of a cohort that is seen, and each new cohort.

A redeal undoes the trail, which leads to numbers that the player knows, and plays it again by chance. It
first finds ways for the pieces that were seen, and then lets each other move take any piece of its source.
Last it shuffles each cohort. When a trail is full, the cohorts that it may have mixed become one. So the
player forgets something, but learns nothing.

Which pieces a rival knows may itself be a secret. So in a zone that neither of the two sees, a redeal has
the rival know just what the player knows. It also drops the rivals' cohorts and trails, and what the lines of
unknown pieces remember, which could not go with a place to another card.

A secret value that the player does not know is blanked before the deal, and drawn afresh after it, as its
`Veil` allows.

All else that the waiting routines hold stays as it is. Where that would tell a secret, the runtime does not
redeal the battle, but plays it again from an earlier wait.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from .abilities import NodeColumn, Route
from .activities import HOLDER_STRIDE, UnderWay
from .catalog import Shape, ValueType
from .variables import Builtin, KindVariable, zones_domain

if TYPE_CHECKING:
    from .ability_tables import Origin
    from .layout import Variables
    from .match import Match

NOWHERE = -1
"""In a trail, where a piece goes that is seen. Other places count owners and then zones, from none."""

TRAIL_COLUMNS = (
    KindVariable.TRAIL_PIECE,
    KindVariable.TRAIL_COHORT,
    KindVariable.TRAIL_FROM,
    KindVariable.TRAIL_TO,
)
"""An entry with no piece says that its cohort begins here. Of a piece, only the back matters."""

_OF_THE_CARD = (
    KindVariable.FACE,
    KindVariable.PRINTED_AS,
    KindVariable.COPY,
    KindVariable.CREATED,
    KindVariable.GENERATION,
)
TRACKING_ROLES = (KindVariable.TRACKING, KindVariable.COHORT, KindVariable.TRAIL_LENGTH, *TRAIL_COLUMNS)


class Tracking(IntEnum):
    NONE = 0
    BY_ZONE = 1
    BY_OWNER = 2  # once a trail has been full


class Piece(NamedTuple):
    kind: str
    number: int
    back: int
    owner: int  # at the start, and for ever if the state does not keep owners


class Name(NamedTuple):
    """One value of a domain. It is `rest`, plus `stride` times the piece's number within its kind."""

    piece: int
    stride: int
    rest: int


class Cell(NamedTuple):
    """A cell that holds a secret piece, or belongs to one or two. Strides count cells."""

    variable: str
    cell: int
    salt: int
    owner: int
    owner_stride: int
    about: int
    about_stride: int


class Secrets:
    def __init__(self, match: Match) -> None:
        self._match = match
        self.pieces = [Piece("", 0, 0, 0)]
        self.first_pieces: dict[str, int] = {}
        self.names: dict[str, list[Name]] = {}
        """For each domain that can name a secret piece, and for "actions", what each value names."""
        backs: dict[tuple[str, int], int] = {}
        for kind in match.layout["secret_kinds"]:
            self.first_pieces[kind] = len(self.pieces)
            for piece in match.pieces[kind]:
                back = backs.setdefault(
                    (kind, match.tables[KindVariable.BACK.of(kind)][piece.number]), len(backs)
                )
                self.pieces.append(Piece(kind, piece.number, back, piece.owner))
            self._name(kind, match.layout["sizes"][kind], kind, 0, 1)
        self._name_zones()
        stored = match.layout["state"]["variables"]
        self.trails = {
            kind: {role.of(kind): stored[role.of(kind)]["default"] for role in TRACKING_ROLES}
            for kind in self.first_pieces
            if KindVariable.TRACKING.of(kind) in stored
        }
        """For each kind that can move unseen, the variables that track it, with their blank values."""
        self.names["actions"] = [Name(0, 0, action) for action in range(match.layout["action_count"])]
        for actions in match.layout["actions"]:
            self._name("actions", 0, actions["of"], actions["base"], 1)
        self.cells = [
            cell for variable in match.layout["state"]["variables"] for cell in self._cells(variable)
        ]
        self.columns = [
            (column, crc32(column.encode()) >> 1)
            for column, storage in match.layout["state"]["row"]["variables"].items()
            if self.domain(storage["type"])
        ]
        """The columns of a lasting ability's row that can name a secret piece, each with its salt."""
        self.holder_kinds = {
            node: origin.holder
            for node, origin in enumerate(match.abilities.origins)
            if origin and origin.route is Route.LASTING and origin.holder in self.first_pieces
        }
        """The lasting abilities whose holder is of a secret kind. A row keeps it as a plain number."""
        self.values = [
            (variable, cell)
            for variable in match.layout["secret_variables"]
            for cell in range(stored[variable]["length"])
        ]
        """The cells that may hold a secret value."""
        self.memories = list(self._memories()) if Builtin.MEMORY in stored else []
        """Each cell of memory that a secret piece holds or prints, with that piece."""

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        """For each node, the secret piece that prints it and the first that may hold it."""
        return [self._line(origin) if origin else (0, 0) for origin in self._match.abilities.origins]

    def _line(self, origin: Origin) -> tuple[int, int]:
        kind = origin.piece.card["kind"]
        source = 0 if kind in self._match.token_kinds else self.piece(kind, origin.piece.number)
        return source, self.piece(origin.holder, 0)

    @cached_property
    def telling(self) -> set[int]:
        """The activities in which a redeal would leave a secret, with these cards."""
        phrases = {0, *self._match.tables.get(NodeColumn.PHRASE, {}).values()}
        activities = enumerate(self._match.layout["activities"])
        return {number for number, found in activities if phrases.intersection(found.get("telling", ()))}

    def is_told_by(self, under_way: UnderWay, variables: Variables, viewer: int, is_asked: bool) -> bool:
        """Whether one of these activities is telling, or runs a line of an unknown card."""
        for number, values in under_way:
            activity = self._match.layout["activities"][number]
            if number in self.telling and not (is_asked and "tells_by_options" in activity):
                return True
            source, first = self.lines[values[activity["node"]]] if "node" in activity else (0, 0)
            holder = (
                first + values[activity["holder"]] % HOLDER_STRIDE if first and "holder" in activity else 0
            )
            for kind, piece, _, _ in (self.pieces[source], self.pieces[holder]):
                if not self._match.known(variables, viewer, kind) >> piece & 1:
                    return True
        return False

    def piece(self, domain: str | None, member: int) -> int:
        is_secret = domain in self.first_pieces and member < len(self._match.pieces[domain])
        return self.first_pieces[domain or ""] + member if is_secret else 0

    def domain(self, value_type: ValueType) -> str | None:
        """The key in `names` for values of this type, if they can name a secret piece."""
        shape, of = value_type["shape"], value_type["of"]
        found = (
            zones_domain(of) if shape == Shape.ZONE else of if shape in (Shape.MEMBER, Shape.SET) else None
        )
        return found if found in self.names and found != "actions" else None

    def _name(self, domain: str, size: int, kind: str | None, first: int, stride: int, runs: int = 1) -> None:
        if kind not in self.first_pieces:
            return
        names = self.names.setdefault(domain, [Name(0, 0, value) for value in range(size)])
        for number in range(len(self._match.pieces[kind])):
            for rest in range(first, first + runs):
                names[rest + number * stride] = Name(self.piece(kind, number), stride, rest)

    def _name_zones(self) -> None:
        """A zone that belongs to a piece goes where the piece goes."""
        sizes = self._match.layout["sizes"]
        for kind, about in self._match.catalog["kinds"].items():
            shapes = [
                (z, sizes.get(z["of"] or "", 1), sizes.get(z["index"] or "", 1)) for z in about["zones"]
            ]
            size = max((zone["first"] + owners * width for zone, owners, width in shapes), default=0)
            for zone, owners, width in shapes:
                for owner in range(owners):
                    self._name(zones_domain(kind), size, zone["index"], zone["first"] + owner * width, 1)
                self._name(zones_domain(kind), size, zone["of"], zone["first"], width, width)

    def _memories(self) -> Iterator[tuple[int, int]]:
        tables, origins = self._match.tables, self._match.abilities.origins
        for node, origin in enumerate(origins):
            if origin is None:
                continue
            size = self._match.catalog["phrases"][tables[NodeColumn.PHRASE][node]]["memory"]
            kind = origin.piece.card["kind"]
            source = 0 if kind in self._match.token_kinds else self.piece(kind, origin.piece.number)
            is_shared = tables[NodeColumn.SHARED][node]
            for holder in range(len(self._match.pieces[origin.holder]) if is_shared else 1):
                # A lasting ability has left its card behind.
                pieces = {
                    0 if origin.route is Route.LASTING else source,
                    self.piece(origin.holder, holder) if is_shared else 0,
                }
                first = tables[NodeColumn.MEMORY][node] + holder * size
                yield from ((cell, piece) for piece in pieces - {0} for cell in range(first, first + size))

    def _cells(self, variable: str) -> list[Cell]:
        storage = self._match.layout["state"]["variables"][variable]
        kind, role = storage["kind"], storage["role"]
        if role in (*_OF_THE_CARD, *TRACKING_ROLES) and kind in self.first_pieces:
            return []
        indexes = (
            [(zones_domain(kind), storage["length"])] if role == KindVariable.ZONES else storage["indexes"]
        )
        naming = [
            (self.names[domain], size, prod(later for _, later in indexes[position + 1 :]))
            for position, (domain, size) in enumerate(indexes)
            if domain in self.names
        ]
        holds_pieces = self.domain(storage["type"]) is not None
        cells = []
        for cell in range(storage["length"] if naming or holds_pieces else 0):
            rest, roles = cell, []
            for names, size, step in naming:
                index = cell // step % size
                name = names[index] if index < len(names) else Name(0, 0, index)
                rest -= (index - name.rest) * step
                roles += [name.piece, name.stride * step]
            if holds_pieces or any(roles):
                cells.append(
                    Cell(variable, cell, crc32(f"{variable} {rest}".encode()) >> 1, *[*roles, 0, 0, 0, 0][:4])
                )
        return cells
