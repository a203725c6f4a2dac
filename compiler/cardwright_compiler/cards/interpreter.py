"""Gives a card line its one meaning, or says why it has none or several."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..model.phrases import Phrase, Sense
from .ambiguities import (
    check_after_which,
    check_first_time,
    check_keyword_after_a_loss,
    check_reach_of_an_opening,
    check_slain,
)
from .facts import (
    check_apart,
    check_company,
    check_company_of_later_lines,
    check_departed,
    check_fronted,
    check_one_at_a_time,
    check_two_sided,
    with_durations,
)
from .grammar import Rank, rank_of
from .lines import LineParser, Parsed
from .misreferences import check_unspoken_this
from .pool import Reading
from .references import resolve
from .rewriting import Rewriter
from .senses import Senseless, Senses
from .telling import Teller
from .values import Context

_LAST_RESORT = 100
_JOINED_PLAY = 8


@dataclass(frozen=True)
class Setting:
    """What a line is printed on."""

    holders: tuple[str, ...]  # the kinds that `this` may be: the card's own, and then one that it lends to
    context: Context
    is_played: bool = False  # whether the card is played for an effect


class Meaning(NamedTuple):
    reading: Reading
    holder: str


@dataclass(frozen=True)
class Outcome:
    """One meaning is success. With none, `fault` says what is wrong, if the words could be parsed at all."""

    meanings: tuple[Meaning, ...] = ()
    fault: Senseless | None = None
    is_tangled: bool = False


class Interpreter:
    def __init__(self, parser: LineParser) -> None:
        self.parser, self.senses = parser, Senses(parser.rules)
        self._rewriter = Rewriter(parser.rules.wordings.rewrites, parser.templates)
        self._told = Teller(self.senses).told
        self._outcomes: dict[tuple[object, ...], Outcome] = {}

    def read(self, text: str, setting: Setting, picks: Mapping[int, int] | None = None) -> Outcome:
        """A line in the phrases' own words means just that, so house wording is never in doubt."""
        parser, line = self.parser, self.parser.wording(text)
        outcome = self._outcome(parser.parse(line, parser.core, setting.context), setting, picks or {})
        if len(outcome.meanings) == 1 and self._suits(outcome.meanings[0].reading, setting):
            return outcome
        return self._outcome(parser.parse(line, parser.english, setting.context), setting, picks or {})

    def reads(self, text: str, setting: Setting) -> bool:
        meanings = self.read(text, setting).meanings
        return len(meanings) == 1 and self._suits(meanings[0].reading, setting)

    def literal(self, text: str, setting: Setting) -> tuple[Reading, ...]:
        """A line that a phrase spells out. Its pronouns may be those of the line around that phrase."""
        outcome = self.read(text, setting)
        if outcome.fault is None:
            return tuple(reading for reading, _ in outcome.meanings)
        parsed = self.parser.parse(self.parser.wording(text), self.parser.core, setting.context)
        held = (self.parser.for_kind(reading, setting.holders[0]) for _, reading in parsed.readings)
        return tuple(self._told(reading, set()) for reading in held if reading)

    def _suits(self, reading: Reading, setting: Setting) -> bool:
        return setting.is_played or Sense.PLAYED not in self.senses.of(reading)

    def _outcome(self, parsed: Parsed, setting: Setting, picks: Mapping[int, int]) -> Outcome:
        key = (parsed, setting.holders, setting.is_played, *picks.items())
        if key not in self._outcomes:
            self._outcomes[key] = self._chosen(parsed, setting, picks)
        return self._outcomes[key]

    def _chosen(self, parsed: Parsed, setting: Setting, picks: Mapping[int, int]) -> Outcome:
        by_cost: dict[tuple[bool, int], list[Reading]] = {}
        for cost, reading in parsed.readings:
            if any(self.parser.for_kind(reading, holder) for holder in setting.holders):
                by_cost.setdefault(self._cost(cost, reading, setting), []).append(reading)
        fault = None
        for (_, cost), readings in sorted(by_cost.items()):
            # Players take a less usual reading if the usual one makes no sense, but not if it makes two.
            if fault and (fault.is_final or cost >= _LAST_RESORT // 2):
                break
            tried = [found for reading in readings for found in self._tried(reading, setting, picks)]
            if len(tried) == 1 and isinstance(only := tried[0], Meaning):
                return Outcome((only, only) if parsed.is_endless else (only,))
            for holder in setting.holders:
                held = (found for found in tried if isinstance(found, Meaning) and found.holder == holder)
                if meanings := tuple({found.reading.identity: found for found in held}.values()):
                    return Outcome(meanings * 2 if parsed.is_endless else meanings)
            faults = [found for found in tried if isinstance(found, Senseless)]
            fault = next((found for found in faults if found.is_final), fault or next(iter(faults), None))
        return Outcome((), fault, parsed.is_tangled)

    def _cost(self, cost: int, reading: Reading, setting: Setting) -> tuple[bool, int]:
        """An author's own phrase wins. A card that is played does its lines, and does not wait for them."""
        if Sense.PLAYED in self.senses.of(reading):
            cost += -1 if setting.is_played else _LAST_RESORT
        elif reading.phrases & self.senses.meaning(Sense.PLAYED):
            cost += _JOINED_PLAY if setting.is_played else _LAST_RESORT
        return not reading.phrases & self.senses.such(_is_an_authors), cost

    def _tried(
        self, reading: Reading, setting: Setting, picks: Mapping[int, int]
    ) -> Iterator[Meaning | Senseless]:
        try:
            resolved, kept = resolve(self.senses, reading, picks, len(setting.holders) > 1)
            check_unspoken_this(self.senses, reading)
            check_one_at_a_time(self.senses, resolved)
            check_fronted(self.senses, resolved)
            check_first_time(self.senses, resolved)
            check_keyword_after_a_loss(self.senses, resolved)
            check_reach_of_an_opening(self.senses, resolved)
            check_after_which(self.senses, resolved)
            check_slain(self.senses, resolved)
            plain = self._rewriter.rewritten(with_durations(self.senses, resolved))
            check_company(self.senses, plain)
            check_company_of_later_lines(self.senses, plain)
            check_apart(self.senses, plain)
            check_two_sided(self.senses, plain)
            check_departed(self.senses, plain)
        except Senseless as fault:
            yield fault
            return
        for holder in setting.holders:
            if held := self.parser.for_kind(plain, holder):
                yield Meaning(self._told(held, kept, is_lent=holder != setting.holders[0]), holder)


def _is_an_authors(phrase: Phrase) -> bool:
    return rank_of(phrase.span) == Rank.AUTHOR
