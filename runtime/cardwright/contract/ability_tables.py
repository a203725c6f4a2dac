"""Turns the lines of a match's pieces into the tables that `abilities` describes.

The core module writes the same tables from prepared cards, in `assembly.pxi`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from .abilities import ARGUMENTS_PER_PHRASE, CELLS_PER_PHRASE, NodeColumn, Route, make_cursor
from .card_nodes import CardNode, CardNodes
from .catalog import Line, Mention
from .codes import MOST_ROOM, Room
from .errors import Error
from .layout import Cells
from .listing import include
from .variables import Builtin, KindVariable, named_variable

if TYPE_CHECKING:
    from .listing import Piece
    from .match import Match


@dataclass(frozen=True)
class Origin:
    piece: Piece
    line: Line
    line_number: int
    holder: str
    route: Route
    grantor: int = 0  # the granting node, or a lasting ability's own root
    implied: str = ""  # the text of the line that the printed one brings in, if the node is part of such


class Needs(NamedTuple):
    """How much a match's cards put in the tables."""

    nodes: int
    argument_words: int
    cells: int
    memory: int
    offers: int

    def missing_room(self, sizes: Mapping[str, int]) -> Room:
        """What a build must have for these tables, in large steps so that many battles share it."""
        phrases = max(
            self.nodes, -(-self.argument_words // ARGUMENTS_PER_PHRASE), -(-self.cells // CELLS_PER_PHRASE)
        )
        room = []
        for capacity, needed in (("phrases", phrases), ("memory", self.memory), ("offers", self.offers)):
            size, most = sizes[capacity], MOST_ROOM[capacity]
            if needed > most:
                raise Error(
                    f"This battle has too many cards: their lines need {needed:,} places of "
                    f"`capacity {capacity}`, and the limit is {most:,}."
                )
            while size < needed:
                size = min(4 * size, most)
            if size > sizes[capacity]:
                room.append((capacity, size))
        return tuple(room)


class AbilityTables:
    def __init__(self, match: Match, tables: Cells) -> None:
        self._match = match
        self.tables = tables
        self._sizes = match.built_layout["sizes"]
        self.origins: list[Origin | None] = [None]
        self.offers: list[tuple[int, int | None]] = []
        """For each offer's number: its node, and its holder where the node may have several."""
        self._words = 0
        self.memory = 0
        self._lists: dict[tuple[str, int, int], list[tuple[bool, int]]] = defaultdict(list)
        self._memories: dict[str, list[int]] = defaultdict(list)
        self._indirect: dict[tuple[str, int], list[int]] = defaultdict(list)
        for pieces in match.pieces.values():
            for piece in pieces:
                own, before = CardNodes(piece.card, match.catalog, match.built_layout), len(self.origins) - 1
                for node in own.nodes:
                    self._add(piece, node, before)
                self._words += own.words
        self.needs = Needs(len(self.origins), self._words, self._write_lists(), self.memory, len(self.offers))

    def _add(self, piece: Piece, node: CardNode, before: int) -> None:
        """The earlier pieces have `before` nodes."""
        number, grantor, phrase = before + node.number, node.grantor and before + node.grantor, node.phrase
        self.origins.append(
            Origin(piece, node.line, node.line_number, node.holder, node.route, grantor, node.implied)
        )
        holders = len(self._match.pieces[node.holder])
        if node.is_shared and phrase["memory"]:
            self._memories[node.holder] += [phrase["memory"], self.memory]
        row = node.columns | {
            NodeColumn.PARENT: node.parent and before + node.parent,
            NodeColumn.SOURCE: piece.number,
            NodeColumn.GRANTOR: grantor,
            NodeColumn.MEMORY: self.memory,
            NodeColumn.OFFER: len(self.offers) if phrase["offers"] else 0,
            NodeColumn.ARGUMENTS: self._words + node.first_word,
        }
        for column, value in row.items():
            self.tables[column][number] = value
        self.memory += phrase["memory"] * (holders if node.is_shared else 1)
        if node.offers_to_each_holder:
            self.offers += [(number, holder) for holder in range(holders)]
        elif phrase["offers"]:
            self.offers.append((number, None))
        self._listen(piece, node, number)
        for position, words, argument in node.arguments:
            if isinstance(argument, CardNode):
                value = before + argument.number
            else:
                value = argument if isinstance(argument, int) else self._mentioned(argument, piece, node)
            for word in range(words):
                cell = self._words + position + word
                self.tables[NodeColumn.VALUES][cell] = value >> 64 * word & (1 << 64) - 1

    def _mentioned(self, mention: Mention, piece: Piece, node: CardNode) -> int:
        if mention["token"]:
            return self._match.rows[mention["name"]]
        if not mention["spares"]:
            return self.tables.get(named_variable(mention["kind"], mention["name"]), {}).get(0, 0)
        spares = piece.spares[mention["name"], node.line_number]
        return spares[0].number if mention["single"] else sum(1 << spare.number for spare in spares)

    def _listen(self, piece: Piece, node: CardNode, number: int) -> None:
        phrase = node.phrase
        kind, listener = phrase["kind"], phrase["listener"]
        if kind is None or listener is None:
            return
        holders = [piece.number] if node.is_printed else range(len(self._match.pieces[kind]))
        entry = (node.route is Route.LASTING, number if node.always_applies else -number)
        for holder in holders:
            self._lists[kind, listener, holder].append(entry)
        mask = sum(1 << holder for holder in holders)
        for variable, index in node.sets_of_holders():
            include(self.tables, variable, index, mask)
        if not node.is_printed and holders:
            self._indirect[kind, listener].append(number)
        for hook in phrase["unbound"]:
            include(self.tables, Builtin.HEARD, hook, 1)

    def _write_lists(self) -> int:
        positions: dict[tuple[int, ...], int] = {(): 0}
        used = 1
        for (kind, listener, holder), listed in self._lists.items():
            cells = tuple(cell for _, cell in sorted(listed, key=lambda entry: entry[0]))
            head, rest = (cells[0], cells[1:]) if cells[0] > 0 else (0, cells)
            if rest not in positions:
                positions[rest] = used
                self.tables[NodeColumn.CELLS].update(enumerate(rest, used))
                used += len(rest) + 1
            cursor = make_cursor(head, positions[rest])
            self.tables[KindVariable.FIRST.of(kind)][listener * self._sizes[kind] + holder] = cursor
        for (kind, listener), nodes in self._indirect.items():
            self.tables[KindVariable.INDIRECT.of(kind)][listener] = used
            self.tables[NodeColumn.CELLS].update(enumerate(nodes, used))
            used += len(nodes) + 1
        for kind, memories in self._memories.items():
            self.tables[KindVariable.MEMORIES.of(kind)][0] = used
            self.tables[NodeColumn.CELLS].update(enumerate(memories, used))
            used += len(memories) + 1
        return used
