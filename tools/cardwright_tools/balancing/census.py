"""Which cards or armies of one version of a game can enter a study, and why each of the others cannot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from cardwright.contract.catalog import Entry
from cardwright.contract.names import fold, fold_word, spoken
from cardwright.toolkit import matchmaker_of
from cardwright_compiler import CheckedCard, Face

from .. import legality
from ..batches.jobs import JobRunner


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


@dataclass(frozen=True)
class Absentee:
    name: str
    reason: str
    own: bool


@dataclass
class Roll:
    entrants: list[Entrant] = field(default_factory=list)
    absentees: list[Absentee] = field(default_factory=list)


class Census:
    def __init__(self, runner: JobRunner, version: int, cost: str | None, rarity: str | None) -> None:
        self._game, self._project = runner.games[version], runner.project(version)
        self._terms, self._cost, self._rarity = runner.terms, spoken(cost or ""), rarity
        self._rules = self._project.rules
        self._cards = list(self._project.pool.cards.values())
        self._tags = [spoken(name) for name in self._rules.domains["Tag"].members]

    def _refusal(self, side: str) -> str:
        return legality.refusal(
            self._game, [side], matchmaker_of(self._game).mode(self._terms.mode), self._terms.options
        )

    def lone_cards(self, wanted: Sequence[str]) -> Roll:
        """Those with one of these tags, if any is given. Each face that is named like a tag enters."""
        roll, tags = Roll(), set(map(fold, self._tags))
        mask = sum(1 << n for n, tag in enumerate(self._tags) if fold_word(tag) in map(fold_word, wanted))
        kinds = {card.kind for card in self._cards} & {self._rules.default_kind} or set(self._rules.kinds)
        for number, card in enumerate(self._cards):
            variants = [n for n, face in enumerate(card.faces) if fold(face.name) in tags]
            for position in variants or [0]:
                face = card.faces[position]
                suffix = f" ({face.name})" if variants else ""
                name, side, own = card.name + suffix, f'"{card.name}"{suffix}', not card.bundled
                if wanted and not face.mask & mask:
                    if own:
                        roll.absentees.append(Absentee(name, "It has none of the tags of --only.", own))
                elif card.kind not in kinds:
                    roll.absentees.append(Absentee(name, "Its type does not fight alone.", own))
                elif reason := self._refusal(side):
                    roll.absentees.append(Absentee(name, reason, own))
                else:
                    stats = self._totals([{"card": number, "face": position, "section": 0}])
                    roll.entrants.append(self._lone_card(name, side, card, face, stats))
        return roll

    def _lone_card(
        self, name: str, side: str, card: CheckedCard, face: Face, stats: dict[str, int]
    ) -> Entrant:
        ranks = face.mask & self._rules.tag_groups[self._rarity] if self._rarity else 0
        return Entrant(
            name=name,
            side=side,
            type=card.type,
            cards=(card,),
            stats=stats,
            cost=stats.get(self._cost),
            rarity=", ".join(tag for n, tag in enumerate(self._tags) if ranks >> n & 1),
            lines=tuple(line.text.typed for line in face.lines),
            own=not card.bundled,
            keywords=frozenset(line.keyword for line in face.lines),
        )

    def armies(self) -> Roll:
        roll, supplied = Roll(), legality.supplied_armies(self._project)
        for name, army in self._project.pool.armies.items():
            side, own = f'"{army.name}"', not army.block.name.span.file.bundled
            if reason := "It is a mode's supply." if name in supplied else self._refusal(side):
                roll.absentees.append(Absentee(army.name, reason, own))
                continue
            cards = tuple(self._cards[n] for n in dict.fromkeys(entry["card"] for entry in army.entries))
            cost = self._totals(army.entries).get(self._cost)
            stats = {} if cost is None else {self._cost: cost}
            names = tuple(card.name for card in cards)
            roll.entrants.append(Entrant(army.name, side, "army", cards, stats, cost, "", names, own))
        fielded = {card.name for entrant in roll.entrants for card in entrant.cards}
        roll.absentees += [
            Absentee(card.name, "It is in no army that plays.", own=True)
            for card in self._cards
            if not card.bundled and card.name not in fielded
        ]
        return roll

    def _totals(self, entries: list[Entry]) -> dict[str, int]:
        totals: dict[str, int] = {}
        for entry in entries:
            card = self._cards[entry["card"]]
            for name, stat in card.faces[entry["face"]].stats.items():
                if isinstance(stat.shown, int):
                    totals[spoken(name)] = totals.get(spoken(name), 0) + stat.value
        return totals
