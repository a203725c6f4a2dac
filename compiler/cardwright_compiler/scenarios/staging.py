"""Turns a scenario's mode, options, sides and position into a match."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from cardwright import CompileError, Error, Game
from cardwright.contract.match import Setup
from cardwright.toolkit import FactReader, Matchup, machine_of, matchmaker_of

from ..diagnostics import Span
from .model import Scenario, Text, Unmet
from .texts import contains, split

_AGAINST = " against "


@contextmanager
def located(span: Span) -> Iterator[None]:
    """Blames a line of the scenario for any error of the runtime."""
    try:
        yield
    except CompileError as error:
        first = next(found for found in error.diagnostics if found.severity == "error")
        raise Unmet(span, first.message, first.hint) from None
    except Error as error:
        raise Unmet(span, str(error)) from None


def mode_of(scenario: Scenario, game: Game) -> str:
    with located(scenario.mode.span if scenario.mode else scenario.span):
        return matchmaker_of(game).mode(scenario.mode.text.strip('"') if scenario.mode else None)


def set_up(scenario: Scenario, game: Game) -> Matchup | None:
    """A match of its own, with its position applied. None if the sides are refused, as expected."""
    mode = mode_of(scenario, game)
    for name, value in scenario.options.items():
        with located(value.span):
            matchmaker_of(game).read_options(mode, {name: value.text})
    options = matchmaker_of(game).read_options(
        mode, {name: value.text for name, value in scenario.options.items()}
    )
    listing = _sides_line(scenario) if matchmaker_of(game).catalog["modes"][mode]["takes_sides"] else None
    sides = split(listing, _AGAINST) if listing else []
    refusals = scenario.expected("refused")
    try:
        for side in sides:
            with located(side.span):
                matchmaker_of(game).roster.read_side(side.text)
        with located(listing.span if listing else scenario.span):
            match = matchmaker_of(game).muster(Setup(tuple(side.text for side in sides), mode, options, ""))
    except Unmet as refusal:
        if not refusals:
            raise
        for expected in refusals:
            if not contains(str(refusal), expected.text):
                raise Unmet(
                    expected.span, "The sides are refused for another reason.", str(refusal)
                ) from None
        return None
    if refusals:
        raise Unmet(refusals[0].span, "Expected the sides to be refused, but they are legal.")
    _apply_position([given for given in scenario.givens if given is not listing], match)
    return match


def _sides_line(scenario: Scenario) -> Text:
    if not scenario.givens:
        raise Unmet(scenario.span, "This scenario has no sides.", "Add a line: given SIDE against SIDE.")
    return next((given for given in scenario.givens if len(split(given, _AGAINST)) > 1), scenario.givens[0])


def _apply_position(facts: list[Text], match: Matchup) -> None:
    if not facts:
        return
    reader, before = FactReader(match), machine_of(match.origin).variables()
    after = {name: list(cells) for name, cells in before.items()}
    for fact in facts:
        with located(fact.span):
            reader.give(fact.text, after)
    machine_of(match.origin).set_variables(
        {name: dict(enumerate(cells)) for name, cells in after.items() if cells != before[name]}
    )
