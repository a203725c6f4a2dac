"""The pieces of a battle, as one player may know them."""

from __future__ import annotations

from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from ._causes import WITHHELD
from ._fields import Fields, Row
from ._ids import hidden_id, piece_id
from ._latest import Latest
from ._survey import ATTACHED_TO, Survey
from .contract.catalog import Card, DomainSort, Field, Shape, ValueType
from .contract.layout import Variables, members
from .contract.names import fold, spoken
from .contract.tokens import present
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.listing import Piece
    from .contract.match import Match

    _Facts = tuple[Piece, int, int, int, int, int, str | None, Row, Row | None, str | None]
    """All that a piece's row is made from."""

_TAGS: ValueType = {"shape": Shape.SET, "of": "Tag"}
_NOWHERE = (None, None)

Place = tuple[str | None, str | None]
"""A grid, and one of its cells."""


class _Printed(NamedTuple):
    """One face of a card."""

    tags: int
    stats: dict[str, Any]
    shown: dict[str, Any]


def place_fields(match: Match, kind: str) -> list[Field]:
    """For each grid, the field that is named after it, or else the first that holds one of its cells."""
    places = []
    for grid, about in match.catalog["domains"].items():
        cell = {"shape": Shape.MEMBER, "of": grid}
        fitting = [found for found in match.fields(kind) if found["type"] == cell and not found["index"]]
        if about["sort"] == DomainSort.GRID:
            places += sorted(fitting, key=lambda found: fold(found["name"]) != fold(grid))[:1]
    return places


class Pieces:
    """Lists the pieces of one kind. A match that is passed must be as it stands."""

    def __init__(self, match: Match, kind: str) -> None:
        self._kind, self._about = kind, match.catalog["kinds"][kind]
        self._printed: dict[tuple[int, int], _Printed] = {}
        self._tags: dict[int, list[str]] = {}
        self._hidden_ids = [hidden_id(kind, position) for position in range(len(match.pieces[kind]))]
        self._kept: dict[tuple[int | None, int], tuple[_Facts, Row, str]] = {}  # by viewer and piece
        self._wholes = _wholes(match, kind)
        self._fields = Fields(match, kind)
        zoned = (domain for zone in self._about["zones"] for domain in (zone["of"], zone["index"]) if domain)
        named = {kind, *zoned, *(whole.kind for whole in self._wholes.values())}
        own = (KindVariable.OWNER, KindVariable.CHANGED_TAGS, KindVariable.ZONE)
        read = [role.of(other) for other in named for role in (KindVariable.KNOWN, KindVariable.FACE)]
        self._latest = Latest[list[Row]](
            match, [*self._fields.variables, *read, *(role.of(kind) for role in own)]
        )
        grids = {name for name, about in match.catalog["domains"].items() if about["sort"] == DomainSort.GRID}
        self._cell_fields = [(field["name"], field["type"]["of"]) for field in place_fields(match, kind)]
        self._cell_zones: dict[int, Place] = {
            zone["first"] + match.offset(cell, zone["index"], index): (zone["of"], name)
            for zone in self._about["zones"]
            if zone["of"] in grids
            for cell, name, index, _ in match.slots(zone["of"], zone["index"])
        }

    def listed(self, match: Match, variables: Variables, viewer: int | None, survey: Survey) -> list[Row]:
        surveyed = survey.get(self._kind, {})
        work_out = partial(self._work_out, match, variables, viewer, surveyed)
        return self._latest.get(variables, viewer, work_out, surveyed)

    def _work_out(
        self, match: Match, variables: Variables, viewer: int | None, surveyed: dict[int, Row]
    ) -> list[Row]:
        kind, known = self._kind, {other: match.known(variables, viewer, other) for other in match.pieces}
        zone_names, here = match.zone_names(kind, known), present(match, variables, kind)
        roles = (KindVariable.OWNER, KindVariable.FACE, KindVariable.CHANGED_TAGS)
        owners, faces, changes = (_cells(match, variables, kind, role) for role in roles)
        zones = variables.get(KindVariable.ZONE.of(kind))
        seen: list[Row] = []
        unseen = []
        for piece, fields in zip(
            match.pieces[kind], self._fields.rows(match, variables, viewer), strict=True
        ):
            number = piece.number
            if not here >> number & 1:
                continue
            is_known, zone = known[kind] >> number & 1, zones[number] if zones else -1
            whole = self._wholes.get(number)
            facts = (
                piece,
                faces[number],
                changes[number],
                owners[number],
                is_known,
                zone,
                zone_names.get(zone),
                fields,
                surveyed.get(number),
                whole and _whole_id(match, variables, whole, known),
            )
            kept = self._kept.get((viewer, number))
            if kept is None or kept[0] != facts:
                row = self._row(match, facts)
                # Listed order would give the unknown pieces away.
                order = "" if is_known else f"{row['owner']} {row['zone']} {row['tags']} {row['fields']}"
                kept = self._kept[viewer, number] = facts, row, order
            if is_known:
                seen.append(kept[1])
            else:
                unseen.append(kept)
        unseen.sort(key=itemgetter(2))
        return seen + [row | {"id": own} for (_, row, _), own in zip(unseen, self._hidden_ids, strict=False)]

    def _row(self, match: Match, facts: _Facts) -> Row:
        piece, face, changes, owner, is_known, zone, zone_name, fields, surveyed, whole_id = facts
        printed = self._printed.get((id(piece.card), face)) or self._print(match, piece.card, face)
        tags = (printed.tags ^ changes) & (-1 if is_known else self._about["back"])
        if tags not in self._tags:
            self._tags[tags] = match.show(tags, _TAGS)
        grid, cell = self._place(fields, zone) if self._cell_fields or self._cell_zones else _NOWHERE
        shown: Row = {
            "id": None,
            "kind": self._kind,
            "name": None,
            "owner": owner if owner >= 0 else None,
            "zone": zone_name,
            "grid": grid,
            "cell": cell,
            "tags": self._tags[tags],
            "fields": fields,
            "text": None,
            "current": {},
            "attached_to": None,
        }
        if is_known:
            shown |= printed.shown
            shown["id"], shown["name"] = piece_id(match, self._kind, piece.number), piece.name
            shown["stats"], shown["current"] = printed.stats, printed.stats | (surveyed or {})
            attached_to = shown["current"].pop(ATTACHED_TO, None)
            shown["attached_to"] = whole_id if piece.number in self._wholes else attached_to
        return shown

    def _place(self, fields: dict[str, Any], zone: int) -> Place:
        for name, grid in self._cell_fields:
            if fields[name] not in (None, WITHHELD):
                return grid, fields[name]
        return self._cell_zones.get(zone, _NOWHERE)

    def _print(self, match: Match, card: Card, number: int) -> _Printed:
        face = card["faces"][number]
        stats = {
            spoken(stat["name"]): match.show(face["stats"][stat["name"]], stat["type"])
            for stat in self._about["stats"]
            if stat["name"] in face["stats"]
        }
        lines = (line["text"] for line in card["lines"] if not line["faces"] or line["faces"] >> number & 1)
        shown = {"card": card["name"], "face": face["name"] or None, "text": "\n".join(lines)}
        return self._printed.setdefault((id(card), number), _Printed(face["tags"], stats, shown))


def _cells(match: Match, variables: Variables, kind: str, role: KindVariable) -> list[int]:
    if role.of(kind) in variables:
        return variables[role.of(kind)]
    start = match.start.get(role.of(kind), {})
    return [start.get(number, 0) for number in range(len(match.pieces[kind]))]


class _Whole(NamedTuple):
    """The piece whose card prints a part, and the faces that do."""

    kind: str
    number: int
    faces: int


def _wholes(match: Match, kind: str) -> dict[int, _Whole]:
    found = {}
    for other, pieces in match.pieces.items():
        faces = match.catalog["kinds"][other]["faces"]
        for piece in pieces:
            for part in (part for part in piece.card["parts"] if part["card"]["kind"] == kind):
                face = members(part["faces"] or 1)[0]
                for number in members(match.tables[part["variable"]][piece.number * faces + face]):
                    if match.pieces[kind][number].card is part["card"]:
                        found[number] = _Whole(other, piece.number, part["faces"] or -1)
    return found


def _whole_id(match: Match, variables: Variables, whole: _Whole, known: dict[str, int]) -> str | None:
    """A part that is printed on the other side of its card is attached to nothing."""
    is_up = whole.faces >> match.face(variables, whole.kind, whole.number) & 1
    return piece_id(match, whole.kind, whole.number, known[whole.kind]) if is_up else None
