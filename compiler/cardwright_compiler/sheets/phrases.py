"""Tells whether a piece of a cell is one of the game's tags or card lines."""

from __future__ import annotations

from collections.abc import Iterable

from ..cards.additions import mentions
from ..cards.checker import CardChecker
from ..cards.interpreter import Setting
from ..cards.pool import CardPool
from ..cards.values import Context, Named, Names
from ..cards.words import Words, wording
from ..model.rules import Rules
from .cells import split_lines, split_list


class Phrases:
    def __init__(self, rules: Rules, checker: CardChecker, pool: CardPool, new_names: Iterable[str]) -> None:
        self._kinds, self._checker = list(rules.kinds), checker
        named = [Named(card.name, card.kind, False) for card in pool.cards.values()]
        named += (Named(name, kind, False) for name in new_names for kind in self._kinds)
        self._names = Names(named)
        self._doubtful = [rules.added_tags[name] for name in rules.doubtful_tags]

    def is_tag(self, text: str) -> bool:
        return wording(text).words in self._checker.outliner.tags

    def is_line(self, text: str, card_name: str = "") -> bool:
        setting = Setting(tuple(self._kinds), Context(self._names, card_name), is_played=True)
        outcome = self._checker.interpreter.read(text, setting)
        return bool(outcome.meanings or outcome.fault)

    def is_doubtful(self, text: str) -> bool:
        """Whether it names a tag that the game has only from a column that may be a mere label."""
        return any(mentions(text, tag) for tag in self._doubtful)

    def in_cell(self, cell: str, card_name: str) -> dict[Words, str]:
        """Each tag and card line that the cell holds, by its words."""
        found = [line for line in split_lines(cell) if self.is_line(line, card_name)]
        for line in cell.split("\n"):
            pieces = split_list(line)
            # Prose may happen to have a tag's word between two commas, so half must be known.
            known = [piece for piece in pieces if self.is_tag(piece) or self.is_line(piece, card_name)]
            found += known if 2 * len(known) >= len(pieces) else []
        return {wording(text).words: text for text in found}

    def traits(self, cell: str, card_name: str) -> list[str]:
        """Under a heading such as `Keywords`, commas may stand between them."""
        found = []
        for line in split_lines(cell):
            pieces = split_list(line)
            is_list = all(self.is_tag(piece) or self.is_line(piece, card_name) for piece in pieces)
            found += pieces if is_list and not self.is_line(line, card_name) else [line]
        return found
