"""Turns the cards that the sides list into pieces, and fills the tables of what is printed on them.

The core module does the same with prepared cards, in `listing.pxi`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .catalog import Card, Entry, Kind, Mention, Phrase
from .errors import Error
from .layout import Cells, members
from .names import fold, spoken
from .tokens import blank_card
from .variables import KindVariable, named_variable, row_variable

if TYPE_CHECKING:
    from .match import Match

SPARE_SECTION = 1


class TooManyCards(Error):
    pass


@dataclass
class Piece:
    card: Card
    number: int
    owner: int
    section: int
    name: str
    spares: dict[tuple[str, int], list[Piece]] = field(default_factory=dict)
    generation: int = 0  # how many pieces have had its place before


def include(cells: Cells, variable: str, index: int, mask: int) -> None:
    cells[variable][index] = cells[variable].get(index, 0) | mask


class Listing:
    def __init__(self, match: Match, sides: list[list[Entry]], shares_spares: bool) -> None:
        """If it `shares_spares`, all of a side's lines that bring one card draw on the same spares."""
        self._match, self._shares_spares = match, shares_spares
        self.pieces: dict[str, list[Piece]] = {kind: [] for kind in match.catalog["kinds"]}
        self.tables: Cells = defaultdict(dict)
        self.start: Cells = defaultdict(dict)
        self.rows: dict[str, int] = {}
        """By folded name, the row of each card from which pieces can be made."""
        self._copies: Counter[str] = Counter()
        self._taken: set[str] = set()
        self._card_numbers: dict[str, int] = {}
        self._shared: dict[tuple[int, str, int], list[Piece]] = {}
        self._wanted = list(match.catalog["tokens"])
        for owner, entries in [*enumerate(sides), (-1, match.mode["supply"])]:
            for place, entry in enumerate(entries):
                card = match.catalog["cards"][entry["card"]]
                self._add(card, owner, entry["section"], place, entry["face"], ())
        self._add_places()
        for kind in self.pieces:
            self._note_twins(kind)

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
        number, capacity = len(self.pieces[kind]), self._match.built_layout["sizes"][kind]
        if number == capacity:
            raise TooManyCards(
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
        about = self._match.catalog["kinds"][kind]
        self.tables[KindVariable.SECTION.of(kind)][number] = piece.section
        self.tables[KindVariable.CARD.of(kind)][number] = self._card_numbers.setdefault(
            card["name"], len(self._card_numbers)
        )
        for variable, index in sets_of_card(card):
            include(self.tables, variable, index, 1 << number)
        for variable, cells_a_piece, cell, value in printed_cells(card, about):
            self.tables[variable][number * cells_a_piece + cell] = value

    def _add_dependants(self, piece: Piece, place: int, lineage: tuple[Piece, ...]) -> None:
        faces = self._match.catalog["kinds"][piece.card["kind"]]["faces"]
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
                include(self.tables, part["variable"], piece.number * faces + face, 1 << added.number)
        for line_number, line in enumerate(piece.card["lines"]):
            for mention in mentions(line["nodes"]):
                key = (mention["name"], line_number)
                if mention["token"]:
                    self._wanted.append(mention["name"])
                if not mention["spares"] or key in piece.spares:
                    continue
                card = self._match.catalog["cards"][self._match.roster.cards[mention["name"]]]
                if self._shares_spares:
                    shared = (piece.owner, mention["name"], mention["spares"])
                    is_new = shared not in self._shared
                    spares = piece.spares[key] = self._shared.setdefault(shared, [])
                    for _ in range(mention["spares"] if is_new else 0):
                        spares.append(self._add(card, piece.owner, SPARE_SECTION, place, 0, lineage))
                    continue
                # A spare that brings its own card would never end, so it shares its ancestor's spares.
                earlier = next((p for p in lineage[:-1] if p.card is piece.card), None)
                spares = piece.spares[key] = earlier.spares[key] if earlier and key in earlier.spares else []
                if earlier is None or key not in earlier.spares:
                    for _ in range(mention["spares"]):
                        spares.append(self._add(card, piece.owner, SPARE_SECTION, place, 0, lineage))

    def _add_places(self) -> None:
        """See `tokens`."""
        match = self._match
        listed = {kind: len(self.pieces[kind]) for kind in match.token_kinds}
        for name in self._wanted:
            card = match.catalog["cards"][match.roster.cards[name]]
            row = next((piece for piece in self.pieces[card["kind"]] if piece.card is card), None)
            self.rows[name] = (row or self._add(card, -1, SPARE_SECTION, 0, 0, ())).number
            self.tables[row_variable(card["kind"], name)][0] = self.rows[name]
        for kind, count in listed.items():
            while len(self.pieces[kind]) < match.built_layout["sizes"][kind]:
                self._add(blank_card(kind), -1, SPARE_SECTION, 0, 0, ())
            self.start[KindVariable.PRESENT.of(kind)][0] = (1 << count) - 1
            copies: Counter[str] = Counter()
            for piece in self.pieces[kind]:
                copies[piece.card["name"]] += 1
                number = copies[piece.card["name"]] if piece.number < count else 0
                self.start[KindVariable.COPY.of(kind)][piece.number] = number
                self.start[KindVariable.PRINTED_AS.of(kind)][piece.number] = piece.number

    def _note_twins(self, kind: str) -> None:
        phrases, earlier = self._match.catalog["phrases"], dict[int, int]()
        for piece in self.pieces[kind]:
            twins = earlier.get(id(piece.card), 0)
            earlier[id(piece.card)] = twins | 1 << piece.number
            if kind in self._match.token_kinds:
                twins = (1 << piece.number) - 1
            elif twins and is_individual(piece.card, phrases):
                continue
            if twins:
                self.tables[KindVariable.TWINS.of(kind)][piece.number] = twins
                include(self.tables, KindVariable.WITH_TWINS.of(kind), 0, 1 << piece.number)


def sets_of_card(card: Card) -> list[tuple[str, int]]:
    """The cells, as variable and index, that have every piece of this card."""
    kind = card["kind"]
    tagged = [(KindVariable.TAGGED.of(kind), tag) for tag in members(card["faces"][0]["tags"])]
    return [(KindVariable.ALL.of(kind), 0), (named_variable(kind, fold(card["name"])), 0), *tagged]


def printed_cells(card: Card, about: Kind) -> Iterator[tuple[str, int, int, int]]:
    """A variable, how many cells it has for each piece, one of those, and what this card has there."""
    kind = card["kind"]
    yield KindVariable.FACES.of(kind), 1, 0, len(card["faces"])
    yield KindVariable.BACK.of(kind), 1, 0, card["faces"][0]["tags"] & about["back"]
    for cell, face in enumerate(card["faces"]):
        yield KindVariable.PRINTED_TAGS.of(kind), about["faces"], cell, face["tags"]
        for stat in about["stats"]:
            yield stat["variable"], about["faces"], cell, face["stats"].get(stat["name"], stat["default"])


def is_individual(card: Card, phrases: list[Phrase]) -> bool:
    """Whether each of its pieces has more of its own than the state's fields show."""
    nodes = [node for line in card["lines"] for node in line["nodes"]]
    has_spares = any(mention["spares"] for mention in mentions(nodes))
    return has_spares or bool(card["parts"]) or card["type_tag"] < 0 or _remembers(phrases, nodes)


def _remembers(phrases: list[Phrase], arguments: list[Any]) -> bool:
    nodes = (found for found in arguments if isinstance(found, Mapping) and "phrase" in found)
    return any(phrases[node["phrase"]]["memory"] or _remembers(phrases, node["arguments"]) for node in nodes)


def mentions(arguments: list[Any]) -> list[Mention]:
    found: list[Any] = []
    for argument in arguments:
        if isinstance(argument, Mapping):
            found += mentions(argument["arguments"]) if "phrase" in argument else [argument]
    return found
