"""A matchup: the pieces that the sides bring, and the constant tables that an engine reads."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .ability_tables import AbilityTables
from .catalog import Audience, Card, Catalog, Entry, Field, Mention, Shape, ValueType
from .codes import Room
from .errors import Error
from .layout import Cells, Layout, Variables, members, with_memory
from .names import fold, spoken
from .secrets import Secrets
from .sides import Roster
from .variables import Builtin, KindVariable, named_variable

SPARE_SECTION = 1
HIDDEN = "a hidden card"


@dataclass(frozen=True)
class Setup:
    """A matchup as the caller asked for it."""

    sides: tuple[str | tuple[str, ...], ...]
    mode: str
    options: tuple[tuple[str, int], ...]
    position: str


@dataclass
class Piece:
    card: Card
    number: int
    owner: int
    section: int
    name: str
    spares: dict[tuple[str, int], list[Piece]] = field(default_factory=dict)


class Match:
    def __init__(
        self, roster: Roster, setup: Setup, layout: Layout, sides: list[list[Entry]], room: Room = ()
    ) -> None:
        self.roster = roster
        self.setup = setup
        self.catalog: Catalog = roster.catalog
        self.layout = layout
        self.room = room
        self.mode = self.catalog["modes"][setup.mode]
        self.players = len(sides) or self.mode["fewest_players"]
        self.teams = self.mode["teams"].get(str(self.players), self.players)
        self.pieces: dict[str, list[Piece]] = {kind: [] for kind in self.catalog["kinds"]}
        self.tables: Cells = defaultdict(dict)
        self.start: Cells = defaultdict(dict)
        self._copies: Counter[str] = Counter()
        self._taken: set[str] = set()
        self._card_numbers: dict[str, int] = {}
        self.tables[Builtin.PLAYERS][0] = (1 << self.players) - 1
        self.tables[Builtin.TEAMS][0] = self.teams
        self.tables[Builtin.MODE][0] = self.mode["number"]
        for variable, value in setup.options:
            self.tables[variable][0] = value
        for owner, entries in [*enumerate(sides), (-1, self.mode["supply"])]:
            for place, entry in enumerate(entries):
                card = self.catalog["cards"][entry["card"]]
                self._add(card, owner, entry["section"], place, entry["face"], ())
        self.abilities = AbilityTables(self)
        self.layout = {**layout, "state": with_memory(layout["state"], self.abilities.memory)}

    def _add(
        self,
        card: Card,
        owner: int,
        section: int,
        place: int,
        face: int,
        ancestors: tuple[Piece, ...],
        name: str = "",
    ) -> Piece:
        kind = card["kind"]
        number, capacity = len(self.pieces[kind]), self.layout["sizes"][kind]
        if number == capacity:
            raise Error(
                f"This battle has too many cards: {card['name']} would be {spoken(kind)} number "
                f"{number + 1}, and the game has room for {capacity}."
            )
        piece = Piece(card, number, owner, section, self._new_name(name or card["name"]))
        self.pieces[kind].append(piece)
        self.start[KindVariable.OWNER.of(kind)][number] = owner
        self.start[KindVariable.FACE.of(kind)][number] = face
        self.tables[KindVariable.PLACE.of(kind)][number] = place
        self._enter_printed(piece)
        self._add_dependants(piece, place, (*ancestors, piece))
        return piece

    def _new_name(self, printed: str) -> str:
        """Saved games tell pieces apart by name, and a card may itself be called "Guard #2"."""
        name = printed
        while fold(name) in self._taken:
            self._copies[printed] += 1
            name = f"{printed} #{self._copies[printed] + 1}"
        self._taken.add(fold(name))
        return name

    def _enter_printed(self, piece: Piece) -> None:
        card, number = piece.card, piece.number
        kind = card["kind"]
        about = self.catalog["kinds"][kind]
        self.include(KindVariable.ALL.of(kind), 0, 1 << number)
        self.tables[KindVariable.SECTION.of(kind)][number] = piece.section
        self.tables[KindVariable.CARD.of(kind)][number] = self._card_numbers.setdefault(
            card["name"], len(self._card_numbers)
        )
        self.tables[KindVariable.FACES.of(kind)][number] = len(card["faces"])
        self.tables[KindVariable.BACK.of(kind)][number] = card["faces"][0]["tags"] & about["back"]
        self.include(named_variable(kind, fold(card["name"])), 0, 1 << number)
        for tag in members(card["faces"][0]["tags"]):
            self.include(KindVariable.TAGGED.of(kind), tag, 1 << number)
        for offset, face in enumerate(card["faces"]):
            row = number * about["faces"] + offset
            self.tables[KindVariable.PRINTED_TAGS.of(kind)][row] = face["tags"]
            for stat in about["stats"]:
                self.tables[stat["variable"]][row] = face["stats"].get(stat["name"], stat["default"])

    def _add_dependants(self, piece: Piece, place: int, lineage: tuple[Piece, ...]) -> None:
        faces = self.catalog["kinds"][piece.card["kind"]]["faces"]
        first_faces: dict[str, int] = {}
        for part in piece.card["parts"]:
            name = part["card"]["name"]
            # A part that another face prints again, or that is named for its card, is no second copy.
            if first_faces.setdefault(name, part["faces"]) != part["faces"] and part["faces"]:
                name += f" ({piece.card['faces'][members(part['faces'])[0]]['name']})"
            elif name == piece.card["name"]:
                name += f" ({spoken(part['card']['kind'])})"
            added = self._add(part["card"], piece.owner, piece.section, place, 0, lineage, name)
            for face in members(part["faces"] or (1 << faces) - 1):
                self.include(part["variable"], piece.number * faces + face, 1 << added.number)
        for line_number, line in enumerate(piece.card["lines"]):
            for mention in _mentions(line["nodes"]):
                key = (mention["name"], line_number)
                if not mention["spares"] or key in piece.spares:
                    continue
                card = self.catalog["cards"][self.roster.cards[mention["name"]]]
                # A spare that brings its own card would never end, so it shares its ancestor's spares.
                earlier = next((p for p in lineage[:-1] if p.card is piece.card), None)
                spares = piece.spares[key] = earlier.spares[key] if earlier and key in earlier.spares else []
                if earlier is None or key not in earlier.spares:
                    for _ in range(mention["spares"]):
                        spares.append(self._add(card, piece.owner, SPARE_SECTION, place, 0, lineage))

    def include(self, variable: str, index: int, mask: int) -> None:
        cells = self.tables[variable]
        cells[index] = cells.get(index, 0) | mask

    def names(self, domain: str) -> list[str]:
        """What the members of a domain are called in this match."""
        return self._names[domain]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names = {
            name: [spoken(m) for m in found["members"]] for name, found in self.catalog["domains"].items()
        }
        names.update({kind: [piece.name for piece in pieces] for kind, pieces in self.pieces.items()})
        names["Player"] = [f"Player {seat + 1}" for seat in range(self.players)]
        names["number"] = [str(number) for number in range(64)]
        return names

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self)

    def known(self, variables: Variables, player: int | None, domain: str) -> int:
        """The members of a domain that a player can tell apart. None is the all-seeing player."""
        if player is None or domain not in self.layout["secret_kinds"]:
            return -1
        return variables[KindVariable.KNOWN.of(domain)][player]

    def zone_viewers(self, kind: str, zone: int) -> int:
        """The players who see a zone. Everyone sees what lies in none."""
        everyone = (1 << self.players) - 1
        if zone < 0:
            return everyone
        found = [z for z in self.catalog["kinds"][kind]["zones"] if z["first"] <= zone][-1]
        seat = (zone - found["first"]) // self.offset(1, found["index"], 0)
        return {Audience.EVERYONE: everyone, Audience.NOBODY: 0, Audience.OWNER: 1 << seat & everyone}[
            found["seen_by"]
        ]

    def show(self, value: int, value_type: ValueType, known: int = -1) -> Any:
        """A stored value as JSON-ready data, without the names of members outside `known`."""
        shape, domain = value_type["shape"], value_type["of"]
        if shape in (Shape.NUMBER, Shape.FLAG):
            return value if shape == Shape.NUMBER else bool(value)
        if shape == Shape.ZONE:
            return self.zone_names(domain, {domain: known})[value] if value >= 0 else None
        names: list[Any] = list(range(64)) if domain == "number" else self.names(domain)
        if shape == Shape.MEMBER:
            return None if not 0 <= value < len(names) else names[value] if known >> value & 1 else HIDDEN
        if shape == Shape.SET:
            value &= (1 << len(names)) - 1
            unknown = (value & ~known).bit_count()
            return [names[member] for member in members(value & known)] + [HIDDEN] * unknown
        return [name for face, name in enumerate(names[:16]) for _ in range(value >> 4 * face & 15)]

    def zone_names(self, kind: str, known: Mapping[str, int] | None = None) -> dict[int, str]:
        """A zone that belongs to a piece does not name it, if `known` leaves that piece out."""
        return (
            self._name_zones(kind, known)
            if known and kind in self._zoned_by_secrets
            else self._zone_names[kind]
        )

    @cached_property
    def _zone_names(self) -> dict[str, dict[int, str]]:
        return {kind: self._name_zones(kind, {}) for kind in self.pieces}

    @cached_property
    def _zoned_by_secrets(self) -> set[str]:
        secret, kinds = set(self.layout["secret_kinds"]), self.catalog["kinds"]
        return {
            kind for kind in kinds for zone in kinds[kind]["zones"] if {zone["of"], zone["index"]} & secret
        }

    def _name_zones(self, kind: str, known: Mapping[str, int]) -> dict[int, str]:
        def shown(domain: str | None, member: int, name: str) -> str:
            return name if known.get(domain or "", -1) >> member & 1 else HIDDEN

        found = {}
        for zone in self.catalog["kinds"][kind]["zones"]:
            for owner, owner_name, index, index_name in self.slots(zone["of"], zone["index"]):
                whose = f"{shown(zone['of'], owner, owner_name)}'s " if zone["of"] else ""
                number = zone["first"] + self.offset(owner, zone["index"], index)
                found[number] = (
                    f"{whose}{spoken(zone['name'])} {shown(zone['index'], index, index_name)}".strip()
                )
        return found

    def slots(self, of: str | None, index: str | None) -> list[tuple[int, str, int, str]]:
        """Each owner and index of a field or zone, with their names."""
        return [
            (owner, owner_name, position, position_name)
            for owner, owner_name in enumerate(self.names(of) if of else [""])
            for position, position_name in enumerate(self.names(index) if index else [""])
        ]

    def offset(self, owner: int, index_domain: str | None, index: int) -> int:
        return owner * self.layout["sizes"][index_domain] + index if index_domain else owner

    def fields(self, of: str | None) -> list[Field]:
        """The fields that this mode keeps for each member of a domain, or for the battle."""
        return self._fields.get(of, [])

    @cached_property
    def _fields(self) -> dict[str | None, list[Field]]:
        kept: dict[str | None, list[Field]] = {}
        for found in self.catalog["fields"]:
            if found["variable"] in self.layout["state"]["variables"]:
                kept.setdefault(found["of"], []).append(found)
        return kept

    def read(self, variables: Variables, found: Field, owner: int = 0, index: int = 0) -> int:
        cells = variables[found["variable"]]
        if found["of"] and found["type"]["shape"] == Shape.FLAG:
            return cells[index] >> owner & 1
        return cells[self.offset(owner, found["index"], index)]

    def face(self, variables: Variables, kind: str, number: int) -> int:
        return self._cell(variables, KindVariable.FACE.of(kind), number)

    def owner(self, variables: Variables, kind: str, number: int) -> int:
        return self._cell(variables, KindVariable.OWNER.of(kind), number)

    def tags(self, variables: Variables, kind: str, number: int) -> int:
        printed = self.pieces[kind][number].card["faces"][self.face(variables, kind, number)]["tags"]
        return printed ^ self._cell(variables, KindVariable.CHANGED_TAGS.of(kind), number)

    def _cell(self, variables: Variables, name: str, index: int) -> int:
        return variables[name][index] if name in variables else self.start.get(name, {}).get(index, 0)


def _mentions(arguments: list[Any]) -> list[Mention]:
    found: list[Any] = []
    for argument in arguments:
        if isinstance(argument, Mapping):
            found += _mentions(argument["arguments"]) if "phrase" in argument else [argument]
    return found
