"""The nodes of one card, as far as the card alone settles them. A match adds where its piece stands."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .abilities import NodeColumn, Route, words_of_set
from .catalog import Card, Catalog, Line, Mention, Node, OfferScope, Phrase, Slot, SlotRole
from .layout import Layout
from .variables import KindVariable


class Argument(NamedTuple):
    position: int  # among the words of the card's arguments
    words: int
    value: int | CardNode | Mention


class _Reach(NamedTuple):
    holder: str
    route: Route
    grantor: int = 0
    implied: str = ""


@dataclass(eq=False)
class CardNode:
    """Its number counts from 1 in each card, and so do its parent's and its grantor's. 0 is none."""

    number: int
    phrase: Phrase
    line: Line
    line_number: int
    holder: str
    route: Route
    parent: int
    grantor: int
    implied: str
    first_word: int
    columns: dict[NodeColumn, int]  # those that are the same in every match
    is_printed: bool  # only its own piece can have it
    always_applies: bool
    arguments: list[Argument] = field(default_factory=list)

    @property
    def is_shared(self) -> bool:
        return bool(self.columns[NodeColumn.SHARED])

    @property
    def offers_to_each_holder(self) -> bool:
        return self.is_shared and self.phrase["offers"] == OfferScope.UNBOUND

    def sets_of_holders(self) -> list[tuple[str, int]]:
        """The cells, as variable and index, that have every piece which may hold this node."""
        kind, listener = self.phrase["kind"], self.phrase["listener"]
        if kind is None or listener is None:
            return []
        roles = [KindVariable.HOLDERS, KindVariable.PRINTED_ON] if self.is_printed else [KindVariable.HOLDERS]
        groups = [(KindVariable.LISTENING.of(kind), group) for group in self.phrase["bound"]]
        return [(role.of(kind), listener) for role in roles] + groups


class CardNodes:
    def __init__(self, card: Card, catalog: Catalog, layout: Layout) -> None:
        self._card, self._catalog, self._layout = card, catalog, layout
        self.nodes: list[CardNode] = []
        self.words = 0
        for number, line in enumerate(card["lines"]):
            for node in line["nodes"]:
                self._add(node, number, _Reach(line["holder"], Route.LENT if line["lent"] else Route.PRINTED))

    def _add(self, node: Node, line_number: int, reach: _Reach, parent: int = 0) -> CardNode:
        number, card, kinds = len(self.nodes) + 1, self._card, self._catalog["kinds"]
        line, phrase = card["lines"][line_number], self._catalog["phrases"][node["phrase"]]
        if reach.route is Route.LASTING and not reach.grantor:
            reach = reach._replace(grantor=number)
        is_shared = reach.route > Route.LENT or (reach.route is Route.LENT and line["lent_to_many"])
        # Any place may come to hold a token's card, so its lines are looked for as granted ones are.
        kind = phrase["kind"]
        is_printed = reach.route is Route.PRINTED and not (kind and kinds[kind]["has_tokens"])
        added = CardNode(
            number=number,
            phrase=phrase,
            line=line,
            line_number=line_number,
            holder=reach.holder,
            route=reach.route,
            parent=parent,
            grantor=reach.grantor,
            implied=reach.implied,
            first_word=self.words,
            columns={
                NodeColumn.PHRASE: node["phrase"],
                NodeColumn.SOURCE_KIND: kinds[card["kind"]]["number"],
                NodeColumn.SOURCE_TYPE: card["type_tag"],
                NodeColumn.FACES: line["faces"],
                NodeColumn.ROUTE: int(reach.route),
                NodeColumn.SHARED: int(is_shared or kinds[card["kind"]]["has_tokens"]),
            },
            is_printed=is_printed,
            always_applies=is_printed and not line["faces"] and kind not in self._layout["silenced_kinds"],
        )
        self.nodes.append(added)
        if phrase["memory"] and reach.route is Route.LASTING:
            self._chain_memory(reach.grantor, number)
        if phrase["uses_pronouns"]:
            self._keep_pronouns(number)
        sizes, position = self._layout["sizes"], self.words
        widths = [words_of_set(sizes[slot["set_of"]]) if slot["set_of"] else 1 for slot in phrase["slots"]]
        self.words += sum(widths)
        for slot, width, argument in zip(phrase["slots"], widths, node["arguments"], strict=True):
            added.arguments.append(Argument(position, width, self._value(argument, slot, reach, added)))
            position += width
        return added

    def _chain_memory(self, last: int, number: int) -> None:
        while step := self.nodes[last - 1].columns.get(NodeColumn.TO_NEXT_MEMORY):
            last += step
        self.nodes[last - 1].columns[NodeColumn.TO_NEXT_MEMORY] = number - last

    def _keep_pronouns(self, number: int) -> None:
        while number:
            self.nodes[number - 1].columns[NodeColumn.KEEPS_PRONOUNS] = 1
            number = self.nodes[number - 1].parent

    def _value(self, argument: Any, slot: Slot, reach: _Reach, parent: CardNode) -> int | CardNode | Mention:
        if argument is None or isinstance(argument, int):
            return argument or 0
        if "phrase" not in argument:
            mention: Mention = argument
            return mention
        if slot["role"] == SlotRole.GRANTED:
            reach = _Reach(slot["holder"] or "", Route.GRANTED, parent.number, reach.implied)
        elif slot["role"] == SlotRole.LASTING:
            reach = _Reach(slot["holder"] or "", Route.LASTING, 0, reach.implied)
        elif "text" in argument:
            reach = reach._replace(implied=argument["text"])
        return self._add(argument, parent.line_number, reach, parent.number)
