"""Picks the cards or armies of a study, and who plays whom."""

from __future__ import annotations

import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from cardwright._catalog import Entry
from cardwright._errors import Error, UsageError
from cardwright._match import Setup
from cardwright._names import fold, fold_word, spoken, suggest
from cardwright_compiler.cards.pool import CheckedCard

from ..batches.arena import Arena

MOST_ENTRANTS = 1000
_FEWEST_OPPONENTS = 4
_FEWEST_PEERS = 3
_COST_OF_A_PEER = 0.25  # how far it may differ, as a share


@dataclass(frozen=True)
class Selection:
    """What the user asked for. None leaves it to the game."""

    armies: bool | None
    tags: list[str]
    cost: str | None
    rarity: str | None


@dataclass(frozen=True)
class Entrant:
    name: str
    side: str
    type: str
    cards: tuple[CheckedCard, ...]
    stats: dict[str, int]  # a card's numbers, or an army's totals
    cost: int | None
    rarity: str
    lines: tuple[str, ...]
    own: bool  # as against bundled
    keywords: frozenset[str] = frozenset()  # of a lone card's face


class Field:
    def __init__(self, arena: Arena, selection: Selection, seed: int, most_matchups: int) -> None:
        self._arena, self._game = arena, arena.games[0]
        self._mode = self._game._mode(arena.terms.mode)
        self._options = self._game._read_options(self._mode, arena.terms.options)
        about = self._game._catalog["modes"][self._mode]
        if not about["takes_sides"] or not about["fewest_players"] <= 2 <= about["most_players"]:
            raise UsageError(f"balance needs a mode with two sides, and {self._mode} is not one.")
        self._rules, self._pool = arena.project().rules, arena.project().pool
        self._cards = list(self._pool.cards.values())
        self._tags = [spoken(name) for name in self._rules.domains["Tag"].members]
        stats = {
            name
            for kind in self._rules.kinds.values()
            for name, s in kind.stats.items()
            if s.type.shape == "number"
        }
        self.cost = _named("stat", selection.cost, "cost", stats)
        self.rarity = _named("group of tags", selection.rarity, "rarity", set(self._rules.tag_groups))
        self._wanted = sum(
            {1 << self._tags.index(str(_named("tag", tag, "", set(self._tags)))) for tag in selection.tags}
        )
        found = [] if selection.armies else list(self._lone_cards())
        self.of_armies = selection.armies or (
            selection.armies is None and len(found) < 2 and not selection.tags
        )
        found = sorted(self._armies() if self.of_armies else found, key=lambda entrant: fold(entrant.name))
        if len(found) < 2:
            what = "legal armies" if self.of_armies else "cards that can be fielded alone"
            raise Error(f"balance needs two or more {what}, and found {len(found)}.")
        self.pool_size = len(found)
        dice = random.Random(seed)
        dice.shuffle(found)
        self.entrants = sorted(found, key=lambda entrant: not entrant.own)[:MOST_ENTRANTS]
        dice.shuffle(self.entrants)
        self.pairs = _pairs(len(self.entrants), most_matchups)
        self.is_sampled = len(self.pairs) < self.pool_size * (self.pool_size - 1) // 2

    def _is_legal(self, side: str) -> bool:
        try:
            self._game._muster(Setup((side,), self._mode, self._options, ""), lone_side=True)
        except Error:
            return False
        return True

    def _lone_cards(self) -> Iterator[Entrant]:
        """Faces that are named like tags are a card's variants, so each of them enters."""
        tags = set(map(fold, self._tags))
        kinds = {card.kind for card in self._cards} & {self._rules.default_kind} or set(self._rules.kinds)
        for number, card in enumerate(self._cards):
            variants = [n for n, face in enumerate(card.faces) if fold(face.name) in tags]
            for position in variants or [0]:
                face = card.faces[position]
                suffix = f" ({face.name})" if variants else ""
                side = f'"{card.name}"{suffix}'
                if (
                    card.kind in kinds
                    and (not self._wanted or face.mask & self._wanted)
                    and self._is_legal(side)
                ):
                    stats = self._totals([{"card": number, "face": position, "section": 0}])
                    ranks = face.mask & self._rules.tag_groups[self.rarity] if self.rarity else 0
                    rarity = ", ".join(name for tag, name in enumerate(self._tags) if ranks >> tag & 1)
                    lines = tuple(line.text.typed for line in face.lines)
                    cost = stats.get(spoken(self.cost or ""))
                    keywords = frozenset(line.keyword for line in face.lines)
                    yield Entrant(
                        card.name + suffix,
                        side,
                        card.type,
                        (card,),
                        stats,
                        cost,
                        rarity,
                        lines,
                        not card.bundled,
                        keywords,
                    )

    def _armies(self) -> Iterator[Entrant]:
        supplied = {fold(supply.army or "") for mode in self._rules.modes.values() for supply in mode.supply}
        for name, army in self._pool.armies.items():
            if name not in supplied and self._is_legal(side := f'"{army.name}"'):
                cards = tuple(self._cards[n] for n in dict.fromkeys(entry["card"] for entry in army.entries))
                cost = self._totals(army.entries).get(spoken(self.cost or ""))
                stats = {} if cost is None else {spoken(self.cost or ""): cost}
                own = not army.block.name.span.file.bundled
                yield Entrant(
                    army.name, side, "army", cards, stats, cost, "", tuple(c.name for c in cards), own
                )

    def _totals(self, entries: list[Entry]) -> dict[str, int]:
        totals: dict[str, int] = {}
        for entry in entries:
            card = self._cards[entry["card"]]
            for name, stat in card.faces[entry["face"]].stats.items():
                if isinstance(stat.shown, int):
                    totals[spoken(name)] = totals.get(spoken(name), 0) + stat.value
        return totals


def outsized_stats(entrant: Entrant, entrants: list[Entrant]) -> dict[str, float]:
    """Its stats that top all its peers' and are twice their median, each with that median.

    There are none if it pays for them with another stat of half the median.
    """
    alike = [
        other
        for other in entrants
        if other is not entrant and other.type == entrant.type
        if abs((other.cost or 0) - (entrant.cost or 0)) <= (entrant.cost or 0) * _COST_OF_A_PEER
    ]
    peers = [other for other in alike if other.rarity == entrant.rarity]
    peers = peers if len(peers) >= _FEWEST_PEERS else alike
    found = {}
    for name, value in entrant.stats.items():
        others = [peer.stats[name] for peer in peers if name in peer.stats]
        if len(others) >= _FEWEST_PEERS:
            usual = statistics.median(others)
            if value > max(others) and value >= max(2 * usual, usual + 2):
                found[name] = usual
            elif value <= min(usual / 2, usual - 2):
                return {}
    return found


def _named(what: str, typed: str | None, usual: str, known: set[str]) -> str | None:
    found = next((name for name in sorted(known) if fold_word(name) == fold_word(typed or usual)), None)
    if found is None and typed is not None:
        raise UsageError(f'The game has no {what} "{typed}". {suggest(typed, map(spoken, known))}')
    return found


def _pairs(entrants: int, most_matchups: int) -> list[tuple[int, int]]:
    """Every pair, or else as many opponents for each as the budget allows. A pair is two matchups."""
    steps = max(_FEWEST_OPPONENTS // 2, most_matchups // (2 * entrants))
    if entrants * (entrants - 1) <= most_matchups or 2 * steps >= entrants - 1:
        return list(combinations(range(entrants), 2))
    # Strides of all lengths tie the field together far better than near neighbours would.
    strides = [1, *random.Random(entrants).sample(range(2, (entrants + 1) // 2), steps - 1)]
    return [(one, (one + stride) % entrants) for one in range(entrants) for stride in strides]
