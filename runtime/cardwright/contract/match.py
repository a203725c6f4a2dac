"""A matchup: the pieces that the sides bring, and the constant tables that an engine reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .ability_tables import AbilityTables, Needs
from .catalog import Audience, Catalog, Entry, Field, Shape, ValueType, Zone
from .codes import MOST_ALIKE_DICE, Room
from .layout import Cells, Layout, Variables, members, with_memory
from .listing import Listing, Piece, TooManyCards
from .names import spoken
from .secrets import Secrets
from .sides import Roster
from .variables import Builtin, KindVariable, Veil, cards_domain

HIDDEN = "a hidden card"


@dataclass(frozen=True)
class Setup:
    """A matchup as the caller asked for it."""

    sides: tuple[str | tuple[str, ...], ...]
    mode: str
    options: tuple[tuple[str, int], ...]
    position: str


class Match:
    """Its pieces and tables are worked out when first asked for. A compiled playout never asks."""

    def __init__(
        self, roster: Roster, setup: Setup, layout: Layout, sides: list[list[Entry]], room: Room = ()
    ) -> None:
        self.roster = roster
        self.setup = setup
        self.catalog: Catalog = roster.catalog
        self.built_layout = layout
        """The build's own, which has no place for what the cards remember."""
        self.sides = sides
        self.room = room
        self.mode = self.catalog["modes"][setup.mode]
        self.players = len(sides) or self.mode["fewest_players"]
        self.teams = self.mode["teams"].get(str(self.players), self.players)
        self.token_kinds = roster.token_kinds
        self._as_listed: Match | None = None
        self.prepared: dict[object, Any] = {}
        """What views keep from one state to the next."""

    @property
    def as_listed(self) -> Match:
        """The match of which this is a copy, or else itself."""
        return self._as_listed or self

    def __copy__(self) -> Match:
        made = object.__new__(type(self))
        vars(made).update(vars(self), layout=self.layout, abilities=self.abilities, _as_listed=self.as_listed)
        return made

    @cached_property
    def _listing(self) -> Listing:
        try:
            return Listing(self, self.sides, shares_spares=False)
        except TooManyCards:
            return Listing(self, self.sides, shares_spares=True)

    @cached_property
    def pieces(self) -> dict[str, list[Piece]]:
        return self._listing.pieces

    @cached_property
    def start(self) -> Cells:
        return self._listing.start

    @cached_property
    def rows(self) -> dict[str, int]:
        return self._listing.rows

    @cached_property
    def abilities(self) -> AbilityTables:
        tables = defaultdict(dict, {name: dict(cells) for name, cells in self._listing.tables.items()})
        for variable, value in self.settings():
            tables[variable][0] = value
        return AbilityTables(self, tables)

    @cached_property
    def tables(self) -> Cells:
        return self.abilities.tables

    @cached_property
    def needs(self) -> Needs:
        return self.abilities.needs

    @cached_property
    def layout(self) -> Layout:
        return {**self.built_layout, "state": with_memory(self.built_layout["state"], self.needs.memory)}

    def settings(self) -> tuple[tuple[str, int], ...]:
        """The tables that no card fills, each with its one value."""
        return (
            (Builtin.PLAYERS, (1 << self.players) - 1),
            (Builtin.TEAMS, self.teams),
            (Builtin.MODE, self.mode["number"]),
            *self.setup.options,
        )

    def names(self, domain: str) -> list[str]:
        """What the members of a domain are called in this match."""
        return self._names[domain]

    def rename(self, names: Mapping[str, list[str]] | None = None) -> None:
        """Its pieces have changed, or some domains are to have other names."""
        vars(self).pop("_names", None)
        vars(self).pop("_zone_names", None)
        if names:
            self._names.update(names)

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names = {
            name: [spoken(m) for m in found["members"]] for name, found in self.catalog["domains"].items()
        }
        names.update({kind: [piece.name for piece in pieces] for kind, pieces in self.pieces.items()})
        for kind in self.token_kinds:
            names[cards_domain(kind)] = [row.card["name"] for row in self.as_listed.pieces[kind]]
        names["phrases"] = [origin.line["text"] if origin else "nothing" for origin in self.abilities.origins]
        names["Player"] = [f"Player {seat + 1}" for seat in range(self.players)]
        names["number"] = [str(number) for number in range(64)]
        return names

    @property
    def bot(self) -> Any:
        """What plays the policy `trained` on this match's engine."""
        raise NotImplementedError

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self.as_listed)

    def known(self, variables: Variables, player: int | None, domain: str) -> int:
        """The members of a domain that a player can tell apart. None is the all-seeing player."""
        if player is None or domain not in self.layout["secret_kinds"]:
            return -1
        return variables[KindVariable.KNOWN.of(domain)][player]

    def zone_of(self, kind: str, zone: int) -> Zone:
        """The declaration that a numbered zone comes from."""
        return [found for found in self.catalog["kinds"][kind]["zones"] if found["first"] <= zone][-1]

    def zone_viewers(self, kind: str, zone: int) -> int:
        """The players who see a zone. Everyone sees what lies in none."""
        everyone = (1 << self.players) - 1
        if zone < 0:
            return everyone
        found = self.zone_of(kind, zone)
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
        return [
            name for face, name in enumerate(names[:16]) for _ in range(value >> 8 * face & MOST_ALIKE_DICE)
        ]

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
        if found["as_set"]:
            return cells[index] >> owner & 1
        return cells[self.offset(owner, found["index"], index)]

    def knows(self, variables: Variables, viewer: int | None, found: Field, owner: int, index: int) -> bool:
        if viewer is None or not found["secret"]:
            return True
        knowers = variables[Veil.KNOWERS.of(found["variable"])][self.offset(owner, found["index"], index)]
        return bool(knowers >> viewer & 1)

    def face(self, variables: Variables, kind: str, number: int) -> int:
        return self.cell(variables, KindVariable.FACE.of(kind), number)

    def owner(self, variables: Variables, kind: str, number: int) -> int:
        return self.cell(variables, KindVariable.OWNER.of(kind), number)

    def tags(self, variables: Variables, kind: str, number: int) -> int:
        printed = self.pieces[kind][number].card["faces"][self.face(variables, kind, number)]["tags"]
        return printed ^ self.cell(variables, KindVariable.CHANGED_TAGS.of(kind), number)

    def cell(self, variables: Variables, name: str, index: int) -> int:
        return variables[name][index] if name in variables else self.start.get(name, {}).get(index, 0)
