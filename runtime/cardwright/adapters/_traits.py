"""Describes pieces by what is printed on them, in entries that are the same whatever the sides.

The abilities that get entries are the phrases that the game's cards use.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

from .._ids import place_id
from ..contract.catalog import Card, Catalog, Line, Node, Shape, SlotRole
from ..contract.layout import Variables, members
from ..contract.match import Match
from ..contract.names import spoken
from ..contract.variables import KindVariable
from ._entries import LARGEST, Entries

Run = list[tuple[int, int]]
"""Entries of one slot, counted from its first, with their values."""


class Slot(NamedTuple):
    """A place in the observation that shows one run: number `first_run + faces * row + face`."""

    position: int
    piece: int  # the secret piece that must be known
    number: int  # within its kind
    first_run: int
    faces: int
    row: str  # the variables that give these, or else the row is `number` and the face is 0
    face: str
    present: str
    owner: str  # if the viewer is the piece's owner, the slot's first entry is 1
    first_owner: int


def nodes_in(
    catalog: Catalog, node: Node, role: SlotRole = SlotRole.PHRASE, holder: str = ""
) -> Iterator[tuple[Node, SlotRole, str]]:
    """It and all within it, each with the role of its slot and the kind that holds a keyword there."""
    yield node, role, holder
    for argument, slot in zip(node["arguments"], catalog["phrases"][node["phrase"]]["slots"], strict=False):
        if isinstance(argument, Mapping) and "phrase" in argument:
            yield from nodes_in(catalog, cast(Node, argument), slot["role"], slot["holder"] or "")


def all_cards(catalog: Catalog) -> list[Card]:
    return [found for card in catalog["cards"] for found in (card, *(part["card"] for part in card["parts"]))]


def lasting_phrases(catalog: Catalog) -> list[tuple[str, int]]:
    """Each phrase that some card gives as a lasting ability, after the kind that it is given to."""
    roots = (root for card in all_cards(catalog) for line in card["lines"] for root in line["nodes"])
    nodes = (found for root in roots for found in nodes_in(catalog, root))
    return sorted({(holder, node["phrase"]) for node, role, holder in nodes if role == SlotRole.LASTING})


class Traits:
    def __init__(self, match: Match, entries: Entries) -> None:
        self._match, self._entries, self._catalog = match, entries, match.catalog
        self.slots: list[Slot] = []
        self.runs: list[Run] = []
        cards = all_cards(self._catalog)
        self._examples: dict[int, str] = {}
        for line in sorted(
            (line for card in cards for line in card["lines"]),
            key=lambda line: (-len(line["text"]), line["text"]),
        ):
            self._examples |= dict.fromkeys((node["phrase"] for node in self._nodes(line)), line["text"])
        for kind in match.pieces:
            self._add_kind(kind, [card for card in cards if card["kind"] == kind])
        if any(actions["of"] == "offers" for actions in match.layout["actions"]):
            self._add_offers(
                [line for card in cards for line in card["lines"] if self._offers_something(line)]
            )

    def _nodes(self, line: Line) -> list[Node]:
        return [node for root in line["nodes"] for node, _, _ in nodes_in(self._catalog, root)]

    def _offers_something(self, line: Line) -> bool:
        return any(self._catalog["phrases"][node["phrase"]]["offers"] for node in self._nodes(line))

    def _of_line(self, line: Line) -> Counter[str]:
        """How often it uses each phrase, and the numbers in their slots."""
        found: Counter[str] = Counter()
        for node in self._nodes(line):
            name = f"ability {node['phrase']}"
            found[f'{name}, as in "{self._examples[node["phrase"]]}"'] += 1
            slots = self._catalog["phrases"][node["phrase"]]["slots"]
            for number, (argument, slot) in enumerate(zip(node["arguments"], slots, strict=False), 1):
                if type(argument) is int and argument:
                    found[f"{name}, slot {number}"] += argument.bit_count() if slot["set_of"] else argument
        return found

    def _of_face(self, card: Card, number: int) -> Counter[str]:
        match, face = self._match, card["faces"][number]
        found = Counter(
            {"known": 1, **{f"tag {match.names('Tag')[tag]}": 1 for tag in members(face["tags"])}}
        )
        for stat in self._catalog["kinds"][card["kind"]]["stats"]:
            name, value = spoken(stat["name"]), face["stats"].get(stat["name"], stat["default"])
            if stat["type"]["shape"] == Shape.MEMBER:
                name, value = f"{name} {match.show(value, stat['type'])}", 1
            found[name] += value
        for line in card["lines"]:
            if not line["faces"] or line["faces"] >> number & 1:
                found.update(self._of_line(line))
        return found

    def _run(self, labels: dict[str, int], traits: Counter[str]) -> Run:
        return [
            (labels[name], min(max(value, -LARGEST), LARGEST))
            for name, value in traits.items()
            if name in labels
        ]

    def _add_kind(self, kind: str, cards: list[Card]) -> None:
        match, variables = self._match, self._match.layout["state"]["variables"]
        names = {
            name for card in cards for face in range(len(card["faces"])) for name in self._of_face(card, face)
        }
        labels = {name: offset for offset, name in enumerate(["yours", *sorted(names)])}
        first_run, faces = len(self.runs), self._catalog["kinds"][kind]["faces"]
        roles = (KindVariable.PRINTED_AS, KindVariable.FACE, KindVariable.PRESENT, KindVariable.OWNER)
        row, face, here, owner = (role.of(kind) if role.of(kind) in variables else "" for role in roles)
        positions = [self._entries.add(slot, list(labels), -LARGEST, LARGEST) for slot in match.names(kind)]
        for piece, position in zip(match.pieces[kind], positions, strict=False):
            first_face = 0 if face else match.cell({}, KindVariable.FACE.of(kind), piece.number)
            shown = [min(first_face + number, len(piece.card["faces"]) - 1) for number in range(faces)]
            self.runs += [self._run(labels, self._of_face(piece.card, number)) for number in shown]
            secret = match.secrets.piece(kind, piece.number)
            self.slots.append(
                Slot(position, secret, piece.number, first_run, faces, row, face, here, owner, piece.owner)
            )

    def _add_offers(self, lines: list[Line]) -> None:
        """The action "use offer-n" takes the ability that the slot of that name describes."""
        match = self._match
        names = sorted({name for line in lines for name in self._of_line(line)})
        names += [f"{whose} {kind} number" for whose in ("from", "with") for kind in match.pieces]
        labels = {name: offset for offset, name in enumerate(names)}
        slots = (place_id("offer", number) for number in range(match.layout["sizes"]["offers"]))
        positions = [self._entries.add(slot, names, -LARGEST, LARGEST) for slot in slots]
        for (node, holder), position in zip(match.abilities.offers, positions, strict=False):
            origin = match.abilities.origins[node]
            assert origin is not None
            traits, kind, secret = self._of_line(origin.line), origin.piece.card["kind"], 0
            if kind not in match.token_kinds:
                traits[f"from {kind} number"] = origin.piece.number + 1
                secret = match.secrets.piece(kind, origin.piece.number)
            if holder is not None:
                traits[f"with {origin.holder} number"] = holder + 1
            self.slots.append(Slot(position, secret, 0, len(self.runs), 1, "", "", "", "", -1))
            self.runs.append(self._run(labels, traits))

    def write(self, variables: Variables, player: int, known: int, seen: list[int]) -> None:
        """What the core module's encoder does."""
        for slot in self.slots:
            if not known >> slot.piece & 1 or (
                slot.present and not variables[slot.present][0] >> slot.number & 1
            ):
                continue
            row = variables[slot.row][slot.number] if slot.row else slot.number
            face = variables[slot.face][slot.number] if slot.face else 0
            for offset, value in self.runs[slot.first_run + slot.faces * row + face]:
                seen[slot.position + offset] = value
            if (variables[slot.owner][slot.number] if slot.owner else slot.first_owner) == player:
                seen[slot.position] = 1
