"""Where a match's state names its secret pieces, so that an engine can make unknown ones trade places.

Pieces of secret kinds are numbered from 1 across those kinds, and 0 stands for anything public. Unknown
pieces with one back form a group if they have one owner, or have none and lie in one zone. A redeal first
gives each a colour, a hash of all that the state says about it with unknown pieces standing for their
colours. That puts a group's places in an order that owes nothing to which card is where. It then deals the
group's cards onto them. A card keeps its own face.

A piece that joined its group unseen, as a card taken in secret from a shared deck does, could be any piece of
the group that it came from. So the state keeps who missed the move, and a redeal first draws afresh which of
that group's cards are the strays. Those marks stay out of the colours: they would tell where a stray lies.
"""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from ._catalog import ValueType

if TYPE_CHECKING:
    from ._match import Match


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
                back = backs.setdefault((kind, match.tables[f"{kind}.back"][piece.number]), len(backs))
                self.pieces.append(Piece(kind, piece.number, back, piece.owner))
            self._name(kind, match.layout["sizes"][kind], kind, 0, 1)
        self._name_zones()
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

    def piece(self, domain: str | None, member: int) -> int:
        is_secret = domain in self.first_pieces and member < len(self._match.pieces[domain])
        return self.first_pieces[domain or ""] + member if is_secret else 0

    def domain(self, value_type: ValueType) -> str | None:
        """The key in `names` for values of this type, if they can name a secret piece."""
        shape, of = value_type["shape"], value_type["of"]
        found = f"{of} zones" if shape == "zone" else of if shape in ("member", "set") else None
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
                    self._name(f"{kind} zones", size, zone["index"], zone["first"] + owner * width, 1)
                self._name(f"{kind} zones", size, zone["of"], zone["first"], width, width)

    def _cells(self, variable: str) -> list[Cell]:
        storage = self._match.layout["state"]["variables"][variable]
        kind, _, role = variable.rpartition(".")
        if role in ("face", "missed by", "came from") and kind in self.first_pieces:
            return []
        indexes = [(f"{kind} zones", storage["length"])] if role == "zones" else storage["indexes"]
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
