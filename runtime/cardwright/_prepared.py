"""Prepares each card once for a build, so that the core module can put any match together.

`prepared.pxi` explains the records.
"""

from __future__ import annotations

import struct
import threading
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from types import ModuleType
from typing import Any

from ._core_tables import cell_size, table
from .contract.abilities import NodeColumn, Route
from .contract.card_nodes import CardNode, CardNodes
from .contract.catalog import Card, Mention
from .contract.layout import Layout, Record, pack
from .contract.listing import is_individual, mentions, printed_cells, sets_of_card
from .contract.match import Match
from .contract.names import fold
from .contract.sides import Roster
from .contract.tokens import blank_card
from .contract.variables import Builtin, KindVariable, row_variable

_SETTINGS_KEPT = 256
_STAMP = struct.Struct("6iQ")
_OWN_PIECE = -1
_OF_THE_STATE = (
    KindVariable.OWNER,
    KindVariable.FACE,
    KindVariable.PRESENT,
    KindVariable.COPY,
    KindVariable.PRINTED_AS,
)
_OF_THE_TABLES = (
    KindVariable.PLACE,
    KindVariable.SECTION,
    KindVariable.CARD,
    KindVariable.TWINS,
    KindVariable.WITH_TWINS,
    KindVariable.FIRST,
    KindVariable.INDIRECT,
    KindVariable.MEMORIES,
)
_CAPACITIES = ("phrases", "memory", "offers", "arguments", "cells")
_OF_THE_NODES = (NodeColumn.MEMORY, NodeColumn.OFFER, NodeColumn.VALUES, NodeColumn.CELLS)

_Row = tuple[int, ...]
_Keys = dict[tuple[str, int], int]


class _From(IntEnum):
    ZERO = 0
    PIECE = 1
    NODE = 2
    WORD = 3


class _Brings(IntEnum):
    PART = 0
    SPARES = 1
    TOKEN = 2


class _Means(IntEnum):
    ROW = 0
    NAMED = 1
    FIRST_SPARE = 2
    SPARES = 3


def _column(record: Record, variable: str) -> _Row:
    storage = record["variables"].get(variable)
    return (storage["offset"], cell_size(storage), storage["length"]) if storage else (0, 0, 0)


def _count_with_parts(cards: Iterable[Card]) -> int:
    return sum(1 + _count_with_parts(part["card"] for part in card["parts"]) for card in cards)


class PreparedCards:
    """A catalog's cards keep their numbers. After them come each kind's blank card, and then the parts."""

    def __init__(self, core: ModuleType, rules: int, layout: Layout, roster: Roster) -> None:
        self._core, self._layout, self._roster, self._catalog = core, layout, roster, roster.catalog
        self._tables = layout["tables"]
        self._kinds = {kind: number for number, kind in enumerate(self._catalog["kinds"])}
        self._cards = [*self._catalog["cards"], *map(blank_card, roster.token_kinds)]
        self._prepared: set[int] = set()
        self._parts: dict[int, int] = {}
        self._names: dict[str, int] = {}
        self._lock = threading.Lock()
        self._settings = lru_cache(_SETTINGS_KEPT)(self._stamps_of_settings)
        tokens = [roster.cards[name] for name in self._catalog["tokens"]]
        first_blank = len(self._catalog["cards"])
        blanks = {kind: number for number, kind in enumerate(roster.token_kinds, first_blank)}
        kinds, pieces, listeners = self._describe_kinds(blanks)
        memory = layout["state"]["variables"].get(Builtin.MEMORY)
        most = (
            (len(kinds), pieces, listeners, _count_with_parts(self._cards), len(tokens)),
            (*(layout["sizes"][name] for name in _CAPACITIES), cell_size(memory) if memory else 0),
            *(_column(self._tables, column) for column in _OF_THE_NODES),
        )
        blank_tables, blank_state = pack(self._tables, {}), pack(layout["state"], {})
        self.stock = core.Stock(rules, table(most), table(kinds), table([tokens]), blank_tables, blank_state)
        self._prepare(*tokens, *blanks.values())

    def lineup(self, match: Match, codes: Sequence[int] = (), tally_size: int = 0) -> Any:
        settings, supply = self._settings(match.settings()), match.mode["supply"]
        return self._core.Lineup(self.stock, self._prepare, match.sides, supply, settings, codes, tally_size)

    def _describe_kinds(self, blanks: dict[str, int]) -> tuple[list[_Row], int, int]:
        """A record of each, and how many pieces and listeners they have in all."""
        rows, pieces, listeners = [], 0, 0
        for kind, about in self._catalog["kinds"].items():
            columns = [_column(self._layout["state"], role.of(kind)) for role in _OF_THE_STATE]
            columns += [_column(self._tables, role.of(kind)) for role in _OF_THE_TABLES]
            capacity = self._layout["sizes"][kind]
            rows.append((pieces, capacity, about["faces"], listeners, blanks.get(kind, -1), *chain(*columns)))
            pieces += capacity
            own = (phrase["listener"] or 0 for phrase in self._catalog["phrases"] if phrase["kind"] == kind)
            listeners += 1 + max(own, default=0)
        return rows, pieces, listeners

    def _prepare(self, *numbers: int) -> None:
        """With all that they bring."""
        with self._lock:
            records, waiting = {}, list(numbers)
            while waiting:
                if (number := waiting.pop()) not in self._prepared and number not in records:
                    dependants, keys = self._dependants(self._cards[number])
                    records[number] = (number, *self._records(self._cards[number], dependants, keys))
                    waiting += (card for _, card, *_ in dependants)
            self.stock.add(list(records.values()))
            self._prepared.update(records)

    def _dependants(self, card: Card) -> tuple[list[_Row], _Keys]:
        """They are in the order in which a listing adds them."""
        found: list[_Row] = []
        keys: _Keys = {}
        for part in card["parts"]:
            if id(part["card"]) not in self._parts:
                self._cards.append(part["card"])
                self._parts[id(part["card"])] = len(self._cards) - 1
            faces = ((part["faces"] or -1) + 2**31) % 2**32 - 2**31
            sets = _column(self._tables, part["variable"])
            found.append((_Brings.PART, self._parts[id(part["card"])], 1, 0, faces, *sets))
        for line_number, line in enumerate(card["lines"]):
            for mention in mentions(line["nodes"]):
                key, spares = (mention["name"], line_number), mention["spares"]
                if mention["token"]:
                    found.append((_Brings.TOKEN, self._roster.cards[mention["name"]], 0, 0, 0, 0, 0, 0))
                if spares and key not in keys:
                    keys[key] = len(keys)
                    brought = self._roster.cards[mention["name"]]
                    found.append((_Brings.SPARES, brought, spares, keys[key], 0, 0, 0, 0))
        return found, keys

    def _records(self, card: Card, dependants: list[_Row], keys: _Keys) -> tuple[bytes, ...]:
        kind, own = card["kind"], CardNodes(card, self._catalog, self._layout)
        stamps = [
            stamp
            for variable, stride, cell, value in printed_cells(card, self._catalog["kinds"][kind])
            for stamp in self._stamps(variable, cell, value, _From.PIECE, stride=stride)
        ]
        stamps += (stamp for node in own.nodes for stamp in self._stamps_of_node(node))
        memberships = self._memberships(sets_of_card(card), _OWN_PIECE)
        references: list[_Row] = []
        for node in own.nodes:
            holders = _OWN_PIECE if node.is_printed else self._kinds.get(node.phrase["kind"] or "", 0)
            memberships += self._memberships(node.sets_of_holders(), holders)
            references += (
                self._reference(value, position, words, keys.get((value["name"], node.line_number), 0))
                for position, words, value in node.arguments
                if not isinstance(value, int | CardNode)
            )
        abilities = list(map(self._ability, own.nodes))
        about = (
            (self._kinds[kind], self._name(card["name"]), self._name(fold(card["name"]))),
            (is_individual(card, self._catalog["phrases"]), len(keys), len(own.nodes), own.words),
            (len(stamps), *map(len, (memberships, dependants, references, abilities))),
            _column(self._tables, row_variable(kind, fold(card["name"]))),
        )
        return table(about), b"".join(stamps), *map(table, (memberships, dependants, references, abilities))

    def _name(self, name: str) -> int:
        return self._names.setdefault(name, len(self._names))

    def _stamps(
        self,
        variable: str,
        cell: int,
        value: int,
        moves_with: _From = _From.ZERO,
        adds: _From = _From.ZERO,
        stride: int = 1,
    ) -> Iterator[bytes]:
        """One for each word of the cell, unless a blank table already holds that value."""
        storage = self._tables["variables"].get(variable)
        if storage is None or (value == storage["default"] and adds is _From.ZERO):
            return
        size, width = cell_size(storage), struct.calcsize(storage["format"])
        start, end = storage["offset"] + cell * size, storage["offset"] + storage["length"] * size
        for word in range(storage["words"]):
            bits = value >> 64 * word & (1 << 64) - 1
            yield _STAMP.pack(start + word * width, end, width, stride * size, moves_with, adds, bits)

    def _stamps_of_settings(self, settings: tuple[tuple[str, int], ...]) -> bytes:
        return b"".join(stamp for variable, value in settings for stamp in self._stamps(variable, 0, value))

    def _stamps_of_node(self, node: CardNode) -> Iterator[bytes]:
        cells = [(column, value, _From.ZERO) for column, value in node.columns.items()]
        cells += [
            (NodeColumn.PARENT, node.parent, _From.NODE if node.parent else _From.ZERO),
            (NodeColumn.GRANTOR, node.grantor, _From.NODE if node.grantor else _From.ZERO),
            (NodeColumn.SOURCE, 0, _From.PIECE),
            (NodeColumn.ARGUMENTS, node.first_word, _From.WORD),
        ]
        for column, value, adds in cells:
            yield from self._stamps(column, node.number, value, _From.NODE, adds)
        for position, words, argument in node.arguments:
            if isinstance(argument, CardNode):
                yield from self._stamps(NodeColumn.VALUES, position, argument.number, _From.WORD, _From.NODE)
            elif isinstance(argument, int):
                for word in range(words):
                    bits = argument >> 64 * word & (1 << 64) - 1
                    yield from self._stamps(NodeColumn.VALUES, position + word, bits, _From.WORD)
        if node.phrase["kind"] is not None and node.phrase["listener"] is not None:
            for hook in node.phrase["unbound"]:
                yield from self._stamps(Builtin.HEARD, hook, 1)

    def _memberships(self, cells: list[tuple[str, int]], holders: int) -> list[_Row]:
        columns = ((_column(self._tables, variable), index) for variable, index in cells)
        return [(start + index * size, size, holders) for (start, size, end), index in columns if index < end]

    def _reference(self, mention: Mention, position: int, words: int, key: int) -> _Row:
        if mention["token"]:
            return _Means.ROW, position, words, 0, self._roster.cards[mention["name"]]
        if not mention["spares"]:
            return _Means.NAMED, position, words, self._kinds[mention["kind"]], self._name(mention["name"])
        kind = self._kinds[self._cards[self._roster.cards[mention["name"]]]["kind"]]
        return _Means.FIRST_SPARE if mention["single"] else _Means.SPARES, position, words, kind, key

    def _ability(self, node: CardNode) -> _Row:
        phrase = node.phrase
        kind, listener = phrase["kind"], phrase["listener"]
        return (
            node.number,
            self._kinds[node.holder],
            node.is_shared,
            phrase["memory"],
            bool(phrase["offers"]) + node.offers_to_each_holder,
            *((0, -1) if kind is None or listener is None else (self._kinds[kind], listener)),
            node.is_printed,
            node.always_applies,
            node.route is Route.LASTING,
        )
