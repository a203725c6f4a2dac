"""Checks what a scenario expects of its battle. A method of `Judge` is named for the form that it checks."""

from __future__ import annotations

from functools import cached_property

from cardwright.contract.match import Match
from cardwright.contract.names import nearest
from cardwright.contract.tokens import as_it_stands
from cardwright.toolkit import Fact, FactReader, Property, Thing, in_words

from ..host.disk_cache import DISK_CACHE
from ..model.rules import Rules
from .battle import DictatedBattle
from .inspector import Inspector
from .model import Expectation, Text, Unmet
from .staging import located
from .texts import bare, contains, split

ABOUT_THE_MOMENT = ("fact", "that", "told", "sees")
"""These follow an `after`. The others are always about where the battle next waits, or its end."""


class Judge:
    def __init__(self, rules: Rules, battle: DictatedBattle) -> None:
        self._rules = rules
        self._battle = battle

    def check(self, expected: Expectation) -> None:
        with located(expected.span):
            getattr(self, f"_{expected.form}")(expected)

    @property
    def _match(self) -> Match:
        return as_it_stands(self._battle.match, self._battle.variables)

    @cached_property
    def _inspector(self) -> Inspector:
        return Inspector(self._rules, self._battle.match, DISK_CACHE)

    @property
    def _facts(self) -> FactReader:
        return FactReader(self._match, self._properties) if self._match.token_kinds else self._listed_facts

    @cached_property
    def _listed_facts(self) -> FactReader:
        return FactReader(self._match, self._properties)

    def _properties(self, thing: Thing | None) -> list[Property]:
        return self._inspector.properties(thing)

    def _require(self, met: bool, expected: Expectation, wanted: str) -> None:
        if not met:
            raise Unmet(expected.span, f"Expected {wanted}.", self._battle.waits_for())

    def _fact(self, expected: Expectation) -> None:
        wrong = [fact for fact in self._facts.read(expected.text) if not fact.holds(self._battle.variables)]
        if wrong:
            raise Unmet(expected.span, " ".join(map(self._contrast, wrong)), self._moment())

    def _contrast(self, fact: Fact) -> str:
        found, value_type = fact.property.read(self._battle.variables), fact.property.type
        wanted = fact.value if fact.counts else in_words(self._match.show(fact.value, value_type))
        shown = in_words(self._match.show(found, value_type))
        to_be = "not to be" if fact.negated else "to be"
        return (
            f"Expected {fact.property.name} of {fact.subject} {to_be} {wanted}, "
            f"but it is {f'{found.bit_count()} ({shown})' if fact.counts else shown}."
        )

    def _moment(self) -> str:
        if self._battle.moment is None:
            return self._battle.waits_for()
        return f'This is as "{self._battle.events[-1].text}" is told, before its effects.'

    def _that(self, expected: Expectation) -> None:
        if not self._inspector.holds(expected.text, expected.span, self._battle.variables):
            raise Unmet(expected.span, "This is false.", self._moment())

    def _told(self, expected: Expectation) -> None:
        texts = [event.text for event in self._battle.events]
        found = next((text for text in texts if contains(text, expected.text)), None)
        if expected.negated and found:
            raise Unmet(expected.span, f'Expected no such event, but there was "{found}".')
        if not expected.negated and not found:
            close = nearest(expected.text, set(texts))
            hint = f'The nearest is "{close}".' if close else self._moment()
            raise Unmet(expected.span, f'No event so far contains "{expected.text}".', hint)

    def _sees(self, expected: Expectation) -> None:
        seat = self._facts.thing(expected.who).number
        for name in split(Text(expected.text, expected.span), r" \+ "):
            piece = self._facts.thing(name.text)
            known = self._match.known(self._battle.variables, seat, piece.domain) >> piece.number & 1
            if bool(known) == expected.negated:
                verb = "sees" if known else "does not see"
                raise Unmet(expected.span, f"{expected.who} {verb} {name.text}.", self._moment())

    def _wins(self, expected: Expectation) -> None:
        seat, winner = int(expected.who.split()[1][:9]) - 1, self._battle.state.winner
        won = 0 <= seat < self._match.players and winner == seat % self._match.teams
        self._require(won, expected, f"{expected.who} to win")

    def _drawn(self, expected: Expectation) -> None:
        self._require(self._battle.state.status == "drawn", expected, "a draw")

    def _goes_on(self, expected: Expectation) -> None:
        self._require(not self._battle.state.is_over, expected, "play to go on")

    def _aborted(self, expected: Expectation) -> None:
        battle = self._battle
        met = battle.state.status == "aborted" and contains(
            battle.story[-1][0].fields["reason"], expected.text
        )
        self._require(met, expected, f'an abort for "{expected.text}"')

    def _to_choose(self, expected: Expectation) -> None:
        self._require(self._battle.is_chooser(expected.who), expected, f"{expected.who} to choose")

    def _to_roll(self, expected: Expectation) -> None:
        self._require(self._battle.is_roller(expected.who), expected, f"{expected.who} to roll")

    def _can_choose(self, expected: Expectation) -> None:
        battle = self._battle
        if not battle.is_chooser(expected.who):
            # `settle` would have stopped at any of these choices that had the option.
            was_asked = any(bare(expected.who) == f"player {seat + 1}" for seat in battle.passed_over)
            self._require(expected.negated and was_asked, expected, f"{expected.who} to choose")
            return
        offered = any(contains(text, expected.text) for text in battle.options().values())
        amount = "no" if expected.negated else "an"
        self._require(offered != expected.negated, expected, f'{amount} option with "{expected.text}"')
