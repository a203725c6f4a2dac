"""What a battle's rules and cards mean, in a form that outlasts edits to the rest of their game."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .contract.catalog import Card, Entry, Node
from .contract.digests import digest
from .contract.layout import members
from .contract.match import Match
from .contract.variables import KindVariable


class Meaning:
    """The numbers of phrases and tags shift as a game grows, so neither goes into the digest."""

    def __init__(self, match: Match) -> None:
        self._catalog, self._meanings = match.catalog, match.catalog["meanings"]
        self._phrases: set[int] = set()
        self.texts: list[str] = []
        """The words of every line, in an order that is the same for battles that mean the same."""
        pieces = [
            (
                self._card(piece.card),
                piece.owner,
                match.names("Section")[piece.section],
                match.start[KindVariable.FACE.of(kind)][piece.number],
            )
            for kind in match.pieces
            for piece in match.pieces[kind]
        ]
        # Handlers that tie run in the order of their phrases.
        order = [self._meanings["phrases"][number] for number in sorted(self._phrases)]
        mode = self._meanings["modes"][match.setup.mode]
        self.digest = digest(json.dumps([mode, order, pieces], sort_keys=True)).hex()

    def _card(self, card: Card) -> list[Any]:
        self.texts += [line["text"] for line in card["lines"]]
        return [
            card["name"],
            card["type"],
            [{**face, "tags": self._tags(face["tags"])} for face in card["faces"]],
            [{**line, "text": "", "nodes": list(map(self._node, line["nodes"]))} for line in card["lines"]],
            [{**part, "card": self._card(part["card"])} for part in card["parts"]],
        ]

    def _node(self, node: Node) -> list[Any]:
        number, arguments = node["phrase"], list(node["arguments"])
        self._phrases.add(number)
        self.texts.append(node.get("text", ""))
        for slot, value in enumerate(arguments):
            if isinstance(value, Mapping) and "phrase" in value:
                arguments[slot] = self._node(node["arguments"][slot])
            elif isinstance(value, int) and value >= 0 and slot in self._meanings["tag_slots"][number]:
                is_set = self._catalog["phrases"][number]["slots"][slot]["set_of"]
                arguments[slot] = self._tags(value if is_set else 1 << value)
        return [self._meanings["phrases"][number], arguments]

    def _tags(self, mask: int) -> list[str]:
        names = self._catalog["domains"]["Tag"]["members"]
        return [names[tag] for tag in members(mask) if tag < len(names)]


def cards_of_sides(match: Match) -> list[list[str]]:
    """The sides with no army's name in them, since an army's list may change."""

    def listed(entry: Entry) -> str:
        card = match.catalog["cards"][entry["card"]]
        face = f" ({card['faces'][entry['face']]['name']})" if entry["face"] else ""
        return f'{match.names("Section")[entry["section"]]}: "{card["name"]}"{face}'

    return [list(map(listed, match.roster.read_side(side))) for side in match.setup.sides]
