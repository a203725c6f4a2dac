"""Turns the lines of a match's pieces into the tables that `abilities` describes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from .abilities import ARGUMENTS_PER_PHRASE, CELLS_PER_PHRASE, NodeColumn, Route, make_cursor, words_of_set
from .catalog import Line, Node, OfferScope, Phrase, Slot, SlotRole
from .codes import MOST_ROOM, Room
from .errors import Error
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


class AbilityTables:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._tables = match.tables
        self._sizes = match.layout["sizes"]
        self.origins: list[Origin | None] = [None]
        self.offers: list[tuple[int, int | None]] = []
        """For each offer's number: its node, and its holder where the node may have several."""
        self._arguments = 0
        self.memory = 0
        self._lists: dict[tuple[str, int, int], list[tuple[bool, int]]] = defaultdict(list)
        self._memories: dict[str, list[int]] = defaultdict(list)
        self._indirect: dict[tuple[str, int], list[int]] = defaultdict(list)
        for pieces in match.pieces.values():
            for piece in pieces:
                for number, line in enumerate(piece.card["lines"]):
                    route = Route.LENT if line["lent"] else Route.PRINTED
                    for node in line["nodes"]:
                        self._add(node, Origin(piece, line, number, line["holder"], route), 0)
        cells = self._write_lists()
        phrases = max(
            len(self.origins), -(-self._arguments // ARGUMENTS_PER_PHRASE), -(-cells // CELLS_PER_PHRASE)
        )
        self._needs = {"phrases": phrases, "memory": self.memory, "offers": len(self.offers)}

    def missing_room(self) -> Room:
        """What a build must have for these tables, in large steps so that many battles share it."""
        room = []
        for capacity, needed in self._needs.items():
            size, most = self._sizes[capacity], MOST_ROOM[capacity]
            if needed > most:
                raise Error(
                    f"This battle has too many cards: their lines need {needed:,} places of "
                    f"`capacity {capacity}`, and the limit is {most:,}."
                )
            while size < needed:
                size = min(4 * size, most)
            if size > self._sizes[capacity]:
                room.append((capacity, size))
        return tuple(room)

    def _add(self, node: Node, origin: Origin, parent: int) -> int:
        number = len(self.origins)
        if origin.route is Route.LASTING and not origin.grantor:
            origin = replace(origin, grantor=number)
        self.origins.append(origin)
        phrase = self._match.catalog["phrases"][node["phrase"]]
        card = origin.piece.card
        holders = len(self._match.pieces[origin.holder])
        shared = origin.route > Route.LENT or (origin.route is Route.LENT and origin.line["lent_to_many"])
        shared |= card["kind"] in self._match.token_kinds
        if shared and phrase["memory"]:
            self._memories[origin.holder] += [phrase["memory"], self.memory]
        row = {
            NodeColumn.PHRASE: node["phrase"],
            NodeColumn.PARENT: parent,
            NodeColumn.SOURCE: origin.piece.number,
            NodeColumn.SOURCE_KIND: self._match.catalog["kinds"][card["kind"]]["number"],
            NodeColumn.SOURCE_TYPE: card["type_tag"],
            NodeColumn.FACES: origin.line["faces"],
            NodeColumn.ROUTE: origin.route,
            NodeColumn.GRANTOR: origin.grantor,
            NodeColumn.SHARED: shared,
            NodeColumn.MEMORY: self.memory,
            NodeColumn.OFFER: len(self.offers) if phrase["offers"] else 0,
            NodeColumn.ARGUMENTS: self._arguments,
        }
        for column, value in row.items():
            self._tables[column][number] = int(value)
        self.memory += phrase["memory"] * (holders if shared else 1)
        if phrase["offers"] == OfferScope.UNBOUND and shared:
            self.offers += [(number, holder) for holder in range(holders)]
        elif phrase["offers"]:
            self.offers.append((number, None))
        if phrase["uses_pronouns"]:
            self._keep_pronouns(number)
        self._listen(number, phrase, origin)
        self._write_arguments(number, node, phrase, origin)
        return number

    def _keep_pronouns(self, number: int) -> None:
        while number:
            self._tables[NodeColumn.KEEPS_PRONOUNS][number] = 1
            number = self._tables[NodeColumn.PARENT][number]

    def _write_arguments(self, number: int, node: Node, phrase: Phrase, origin: Origin) -> None:
        position = self._arguments
        widths = [
            words_of_set(self._sizes[slot["set_of"]]) if slot["set_of"] else 1 for slot in phrase["slots"]
        ]
        self._arguments += sum(widths)
        for slot, width, argument in zip(phrase["slots"], widths, node["arguments"], strict=True):
            value = self._argument(argument, slot, origin, number)
            for word in range(width):
                self._tables[NodeColumn.VALUES][position + word] = value >> 64 * word & (1 << 64) - 1
            position += width

    def _argument(self, argument: Any, slot: Slot, origin: Origin, parent: int) -> int:
        if argument is None or isinstance(argument, int):
            return argument or 0
        if "phrase" in argument:
            if slot["role"] == SlotRole.GRANTED:
                origin = replace(origin, holder=slot["holder"] or "", route=Route.GRANTED, grantor=parent)
            elif slot["role"] == SlotRole.LASTING:
                origin = replace(origin, holder=slot["holder"] or "", route=Route.LASTING, grantor=0)
            elif "text" in argument:
                origin = replace(origin, implied=argument["text"])
            return self._add(argument, origin, parent)
        if argument["token"]:
            return self._match.rows[argument["name"]]
        if not argument["spares"]:
            return self._tables.get(named_variable(argument["kind"], argument["name"]), {}).get(0, 0)
        spares = origin.piece.spares[argument["name"], origin.line_number]
        return spares[0].number if argument["single"] else sum(1 << spare.number for spare in spares)

    def _listen(self, number: int, phrase: Phrase, origin: Origin) -> None:
        kind, listener = phrase["kind"], phrase["listener"]
        if kind is None or listener is None:
            return
        # Any place may come to hold a token's card, so its lines are looked for as granted ones are.
        printed = origin.route is Route.PRINTED and kind not in self._match.token_kinds
        holders = [origin.piece.number] if printed else range(len(self._match.pieces[kind]))
        always = printed and not origin.line["faces"] and kind not in self._match.layout["silenced_kinds"]
        for holder in holders:
            self._lists[kind, listener, holder].append(
                (origin.route is Route.LASTING, number if always else -number)
            )
        mask = sum(1 << holder for holder in holders)
        include(self._tables, KindVariable.HOLDERS.of(kind), listener, mask)
        if printed:
            include(self._tables, KindVariable.PRINTED_ON.of(kind), listener, mask)
        elif holders and phrase["unbound"]:
            self._indirect[kind, listener].append(number)
        for group in phrase["bound"]:
            include(self._tables, KindVariable.LISTENING.of(kind), group, mask)
        for hook in phrase["unbound"]:
            include(self._tables, Builtin.HEARD, hook, 1)

    def _write_lists(self) -> int:
        positions: dict[tuple[int, ...], int] = {(): 0}
        used = 1
        for (kind, listener, holder), listed in self._lists.items():
            cells = tuple(cell for _, cell in sorted(listed, key=lambda entry: entry[0]))
            head, rest = (cells[0], cells[1:]) if cells[0] > 0 else (0, cells)
            if rest not in positions:
                positions[rest] = used
                self._tables[NodeColumn.CELLS].update(enumerate(rest, used))
                used += len(rest) + 1
            cursor = make_cursor(head, positions[rest])
            self._tables[KindVariable.FIRST.of(kind)][listener * self._sizes[kind] + holder] = cursor
        for (kind, listener), nodes in self._indirect.items():
            self._tables[KindVariable.INDIRECT.of(kind)][listener] = used
            self._tables[NodeColumn.CELLS].update(enumerate(nodes, used))
            used += len(nodes) + 1
        for kind, memories in self._memories.items():
            self._tables[KindVariable.MEMORIES.of(kind)][0] = used
            self._tables[NodeColumn.CELLS].update(enumerate(memories, used))
            used += len(memories) + 1
        return used
