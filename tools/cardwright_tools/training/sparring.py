"""The matchups that a policy trains on, and what their battles are worth."""

from __future__ import annotations

import random
from collections.abc import Iterator

from cardwright import Error, Game
from cardwright.contract.match import Match
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_WIN, measure_starts
from cardwright.toolkit import Matchup, check_wanted, matchmaker_of

from ..armies import ArmyBuilder

_MOST_MATCHUPS = 1024
_MOST_REFUSED = _RIVALS = 64
_DRAW = -0.2
"""A draw is worth less than an even chance, or both sides could learn to wait for the other."""


def matchups(game: Game, mode: str, seed: int, with_listed: bool) -> Iterator[Matchup]:
    """Legal armies drawn at random, and if wanted the listed ones.

    Most meet their like, since an even battle is the one that choices decide.
    """
    maker, dice = matchmaker_of(game), random.Random(seed)
    about = maker.catalog["modes"][mode]
    if not about["takes_sides"]:
        yield maker.match([], mode)
        return
    builder, seats = ArmyBuilder(game, mode, None), about["fewest_players"]
    listed = [army.side for army in builder.models if with_listed]
    dice.shuffle(listed)
    fielded: dict[tuple[str, ...], Matchup | None] = {}

    def field(*sides: str) -> Matchup | None:
        check_wanted()
        if sides not in fielded:
            try:
                fielded[sides] = maker.muster(maker.read_setup(sides, mode, None, None))
            except Error:
                fielded[sides] = None
        return fielded[sides]

    drawn: list[str] = []
    for number in range(_MOST_MATCHUPS):
        if number == _MOST_REFUSED and not any(fielded.values()):
            raise Error(f"No legal sides were found for the mode {mode}. Write armies that it accepts.")
        drawn += (army.side for army in builder.field(1, seed, number))
        is_listed = bool(listed) and number % 2 == 0
        armies = listed if is_listed else drawn[-_RIVALS:]
        first = listed[number // 2 % len(listed)] if is_listed else drawn[-1]
        match = field(*[first] * seats) if number % 8 < 6 else None
        # A mode may want another sort of army in each seat.
        for _ in range(len(armies)):
            match = match or field(*dice.sample([first, *dice.choices(armies, k=seats - 1)], seats))
        if match:
            yield match


def outcomes(match: Match, tallies: list[list[int]]) -> list[list[float]]:
    """For each battle and seat, from -1 to 1. A battle that aborts or never ends is lost by all."""
    known = {tallied: _outcome(match, tallied) for tallied in set(map(tuple, tallies))}
    return [known[tuple(tallied)] for tallied in tallies]


def _outcome(match: Match, tallied: tuple[int, ...]) -> list[float]:
    seats, measures = range(match.players), match.mode["measures"]
    if not tallied or tallied[0] == ABORTED:
        return [-1.0 for _ in seats]

    def scaled(measure: int) -> float:
        low, high = measures[measure]["low"], measures[measure]["high"]
        return 2 * (tallied[1 + measure] - measure_starts(match)[measure] - low) / max(1, high - low) - 1

    if wanted := match.built_layout["maximizes"]:
        return [scaled([found["name"] for found in measures].index(wanted))] * match.players
    if match.mode["scores"]:
        return [scaled(seat) for seat in seats]
    if tallied[0] == DRAWN:
        return [_DRAW for _ in seats]
    return [1.0 if seat % match.teams == tallied[0] - FIRST_WIN else -1.0 for seat in seats]
