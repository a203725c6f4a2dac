"""Lays out the entries of an observation, and says which cell of the state feeds each.

Pieces are numbered as in `Secrets`. Whatever concerns an unknown piece is summed into entries that all
unknown pieces share.
"""

from __future__ import annotations

from typing import NamedTuple

from ..contract.abilities import Route
from ..contract.catalog import Shape
from ..contract.codes import MOST_ALIKE_DICE, Encoding
from ..contract.layout import SiteKind
from ..contract.match import HIDDEN, Match
from ..contract.variables import KindVariable, Veil

# Sums of numbers this small are exact in a float32, so their order leaves no trace.
_LARGEST = 2**14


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


class Features:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._variables = match.layout["state"]["variables"]
        self.names: list[str] = []
        self.low: list[int] = []
        self.high: list[int] = []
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

    def _entries(self, subject: str, labels: list[str], low: int = 0, high: int = 1) -> int:
        position = len(self.names)
        self.names += [f"{subject}: {label}" if label else subject for label in labels]
        self.low += [low] * len(labels)
        self.high += [high] * len(labels)
        return position

    def _add_fields(self) -> None:
        match = self._match
        for field in match.catalog["fields"]:
            if field["variable"] not in self._variables:
                continue
            of = None if field["as_set"] else field["of"]
            for _, _, index, index_name in match.slots(None, field["index"]):
                cells = [
                    (match.offset(owner, field["index"], index), self._piece(of, owner), owner_name)
                    for owner, owner_name, _, _ in match.slots(of, None)
                ]
                name = f"{field['name']} {index_name}".strip()
                self._add(field["variable"], name, cells, self._piece(field["index"], index))

    def _add_pieces(self, kind: str) -> None:
        match = self._match
        cells = [(piece.number, self._piece(kind, piece.number), piece.name) for piece in match.pieces[kind]]
        self._add(KindVariable.OWNER.of(kind), "owner", cells)
        self._add(KindVariable.PRESENT.of(kind), "present", [(0, 0, "")])
        self._add(KindVariable.PRINTED_AS.of(kind), "card", cells, summed=False)
        self._add(KindVariable.FACE.of(kind), "face", cells, summed=False)
        self._add(KindVariable.CHANGED_TAGS.of(kind), "changed tags", cells, summed=False)
        names = match.zone_names(kind)
        for zone in match.catalog["kinds"][kind]["zones"]:
            for owner, _, index, _ in match.slots(zone["of"], zone["index"]):
                cell = zone["first"] + match.offset(owner, zone["index"], index)
                holder = [(cell, self._piece(zone["of"], owner), "")]
                self._add(
                    KindVariable.ZONES.of(kind), names[cell], holder, self._piece(zone["index"], index), False
                )

    def _add(
        self, variable: str, name: str, cells: list[tuple[int, int, str]], index: int = 0, summed: bool = True
    ) -> None:
        """Each cell comes with the piece that owns it, and that owner's name."""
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
            low, high = (min(max(stored[end], -_LARGEST), _LARGEST) for end in ("low", "high"))
        first = self._piece(domain, 0) if shape in (Shape.MEMBER, Shape.SET) else 0

        def entries(owner_name: str, owners: int) -> int:
            subject = f"{name} of {owner_name}" if owner_name else name
            position = self._entries(subject, labels, min(low, 0) * owners, max(high, 0) * owners)
            self._entries(subject, [HIDDEN] if first else [], 0, len(labels) * owners)
            return position

        hidden = entries(HIDDEN, len(cells)) if summed and any(owner for _, owner, _ in cells) else -1
        knowers = Veil.KNOWERS.of(variable) if variable in self._match.layout["secret_variables"] else ""
        self.readings += [
            Reading(
                variable,
                cell,
                form,
                entries(who, 1),
                hidden,
                owner,
                index,
                len(labels),
                first,
                low,
                high,
                knowers,
            )
            for cell, owner, who in cells
        ]

    def _labels(self, shape: str, domain: str) -> list[str]:
        match = self._match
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
        match = self._match
        for node, origin in enumerate(match.abilities.origins):
            if origin and origin.route is Route.LASTING and origin.grantor == node:
                holders = match.names(origin.holder)
                subject = f"lasting {node} from {origin.piece.name}"
                position = self._entries(subject, [*holders, HIDDEN], 0, match.layout["sizes"]["lasting"])
                source = self._piece(origin.piece.card["kind"], origin.piece.number)
                self.lasting[node] = (position, source, len(holders), self._piece(origin.holder, 0))
