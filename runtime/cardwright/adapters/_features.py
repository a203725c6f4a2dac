"""Lays out the entries of an observation, and says which cell of the state feeds each.

Pieces are numbered as in `Secrets`. Whatever concerns an unknown piece is summed into entries that all
unknown pieces share. Portable entries are for the slots that a mode has room for, and name no card.
"""

from __future__ import annotations

from typing import NamedTuple

from ..contract.abilities import NodeColumn, Route
from ..contract.catalog import Shape
from ..contract.codes import MOST_ALIKE_DICE, Encoding
from ..contract.layout import SiteKind
from ..contract.match import HIDDEN, Match
from ..contract.variables import KindVariable, Veil, cards_domain
from ._doings import Doings
from ._entries import LARGEST, Entries
from ._slots import in_slots
from ._traits import Traits, lasting_phrases


class Reading(NamedTuple):
    variable: str
    cell: int
    form: Encoding
    position: int
    hidden_position: int  # where it goes if its owner is unknown, or -1
    owner: int
    about: int  # a piece that must be known, or the cell is left out
    size: int
    first: int  # the piece that the value's member 0 is, if its kind is secret
    low: int
    high: int
    knowers: str  # the variable that says who knows the cell, if it is secret


class _Cell(NamedTuple):
    number: int
    owner: int  # the secret piece that it belongs to
    owner_name: str
    may_be_secret: bool = False
    is_there: bool = True  # a portable observation has slots that no piece fills


class Features:
    def __init__(self, match: Match, portable: bool = False) -> None:
        self._match = match = in_slots(match) if portable else match
        self._is_portable = portable
        self._variables = match.layout["state"]["variables"]
        self.entries = Entries()
        self._entries = self.entries.add
        self.seats = len(match.names("Player"))
        self.readings: list[Reading] = []
        self.first_pieces, self._piece = match.secrets.first_pieces, match.secrets.piece
        self._entries("viewer", match.names("Player"))
        self._entries("to act", match.names("Player"))
        self.sites = {
            number: self._entries("choice", [f"{number} {site['name']}".strip()])
            for number, site in enumerate(match.layout["sites"])
            if site["kind"] == SiteKind.CHOICE
        }
        self._add_fields()
        for kind in match.pieces:
            self._add_pieces(kind)
        self.lasting: dict[int, tuple[int, int, int, int]] = {}
        """For a lasting ability's node: its position, its card, how many may hold it, and the first."""
        if match.layout["state"]["row"]["variables"]:
            self._add_lasting()
        self.doings = Doings(match, self.entries)
        self.traits = Traits(match, self.entries) if portable else None

    def _cell(self, cell: int, of: str | None, owner: int, name: str) -> _Cell:
        pieces = self._match.pieces
        is_there = of not in pieces or owner < len(pieces[of])
        return _Cell(cell, self._piece(of, owner), name, of in self.first_pieces, is_there)

    def _add_fields(self) -> None:
        match = self._match
        for field in match.catalog["fields"]:
            if field["variable"] not in self._variables:
                continue
            of = None if field["as_set"] else field["of"]
            for _, _, index, index_name in match.slots(None, field["index"]):
                cells = [
                    self._cell(match.offset(owner, field["index"], index), of, owner, owner_name)
                    for owner, owner_name, _, _ in match.slots(of, None)
                ]
                name = f"{field['name']} {index_name}".strip()
                self._add(field["variable"], name, cells, self._piece(field["index"], index))

    def _add_pieces(self, kind: str) -> None:
        match = self._match
        cells = [self._cell(number, kind, number, name) for number, name in enumerate(match.names(kind))]
        self._add(KindVariable.OWNER.of(kind), "owner", cells)
        self._add(KindVariable.PRESENT.of(kind), "present", [_Cell(0, 0, "")])
        self._add(KindVariable.PRINTED_AS.of(kind), "card", cells, summed=False)
        self._add(KindVariable.FACE.of(kind), "face", cells, summed=False)
        self._add(KindVariable.CHANGED_TAGS.of(kind), "changed tags", cells, summed=False)
        names = match.zone_names(kind)
        for zone in match.catalog["kinds"][kind]["zones"]:
            for owner, _, index, _ in match.slots(zone["of"], zone["index"]):
                cell = zone["first"] + match.offset(owner, zone["index"], index)
                holder = [self._cell(cell, zone["of"], owner, "")._replace(may_be_secret=False)]
                self._add(
                    KindVariable.ZONES.of(kind), names[cell], holder, self._piece(zone["index"], index), False
                )

    def _add(self, variable: str, name: str, cells: list[_Cell], index: int = 0, summed: bool = True) -> None:
        if variable not in self._variables:
            return
        stored = self._variables[variable]
        shape, domain = stored["type"]["shape"], stored["type"]["of"]
        form = {
            Shape.MEMBER: Encoding.MEMBER,
            Shape.ZONE: Encoding.MEMBER,
            Shape.SET: Encoding.SET,
            Shape.POOL: Encoding.POOL,
        }.get(shape, Encoding.NUMBER)
        labels, low, high = self._labels(shape, domain), 0, MOST_ALIKE_DICE if form == Encoding.POOL else 1
        if form == Encoding.NUMBER:
            low, high = (min(max(stored[end], -LARGEST), LARGEST) for end in ("low", "high"))
        names_secrets = shape in (Shape.MEMBER, Shape.SET) and domain in self.first_pieces
        first = self._piece(domain, 0) if names_secrets else 0

        def entries(owner_name: str, owners: int) -> int:
            subject = f"{name} of {owner_name}" if owner_name else name
            position = self._entries(subject, labels, min(low, 0) * owners, max(high, 0) * owners)
            self._entries(subject, [HIDDEN] if names_secrets else [], 0, len(labels) * owners)
            return position

        hidden = entries(HIDDEN, len(cells)) if summed and any(cell.may_be_secret for cell in cells) else -1
        knowers = Veil.KNOWERS.of(variable) if variable in self._match.layout["secret_variables"] else ""
        for cell in cells:
            places = entries(cell.owner_name, 1), hidden
            if cell.is_there:
                owners, sizes = (cell.owner, index), (len(labels), first, low, high)
                self.readings.append(Reading(variable, cell.number, form, *places, *owners, *sizes, knowers))

    def _labels(self, shape: str, domain: str) -> list[str]:
        match = self._match
        if self._is_portable and domain in ("phrases", *map(cards_domain, match.token_kinds)):
            return []  # Their members are of this match. The traits of a piece say which card it is.
        if shape == Shape.ZONE:
            names = match.zone_names(domain)
            owners = [
                zone[part] for zone in match.catalog["kinds"][domain]["zones"] for part in ("of", "index")
            ]
            if any(owner in self.first_pieces for owner in owners):
                return []  # The zone's number would name the piece that it belongs to.
            return [names.get(number, str(number)) for number in range(max(names, default=-1) + 1)]
        if shape == Shape.POOL:
            return match.names(domain)[:16]
        return match.names(domain) if shape in (Shape.MEMBER, Shape.SET) else [""]

    def _add_lasting(self) -> None:
        match, most = self._match, self._match.layout["sizes"]["lasting"]

        def entries(subject: str, kind: str) -> int:
            return self.entries.shared(subject, [*match.names(kind), HIDDEN], 0, most)

        for kind, phrase in lasting_phrases(match.catalog) if self._is_portable else ():
            entries(f"lasting ability {phrase} of a {kind}", kind)
        for node, origin in enumerate(match.abilities.origins):
            if origin and origin.route is Route.LASTING and origin.grantor == node:
                subject = f"lasting {node} from {origin.piece.name}"
                if self._is_portable:
                    subject = f"lasting ability {match.tables[NodeColumn.PHRASE][node]} of a {origin.holder}"
                source = self._piece(origin.piece.card["kind"], origin.piece.number)
                holders = len(match.names(origin.holder)), self._piece(origin.holder, 0)
                self.lasting[node] = (entries(subject, origin.holder), source, *holders)
