"""Who meets whom, when one side is tuned against the field."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.match import Setup
from cardwright.toolkit import matchmaker_of

from .. import legality
from ..armies import Army, ArmyBuilder, Pick, Wishes, swaps, with_card
from ..armies.meetings import Table
from ..armies.moulds import Mould
from ..batches.jobs import JobRunner
from ..valuing.arena import seed_of

_LIKE_SIZES = 1.34  # the greatest ratio between the sizes of armies that make a fair match
_DRAWS_OF_A_RIVAL = 20
_TRIAL_LINEUPS, _FEWEST_RIVALS = 40, 8


class Lineup(NamedTuple):
    side: str
    rivals: tuple[Army, ...]
    seed: int


class Lineups:
    """Rivals are of the side's size. They lack the varied cards that it has, and have those it lacks."""

    def __init__(
        self, runner: JobRunner, side: str, varied: Sequence[str], in_armies: bool, seed: int
    ) -> None:
        self._runner, self._side, self._varied, self._seed = runner, side, varied, seed
        self._wishes = Wishes()
        self._lay(Table(runner))
        self._army = self.table.builder.read(side)
        if in_armies and len(self._army) > 1:
            raise UsageError(f'--in-armies takes one card as its side, and "{side}" has {len(self._army)}.')
        self.in_armies = in_armies or (len(self._army) == 1 and bool(self.refusal("")))
        """The side is one card, which plays in random armies."""
        setup = Setup((side,), self.table.builder.judge.mode, (), "")
        pieces = matchmaker_of(runner.games[0]).unfielded(setup, lone_side=True).pieces
        present = {piece.card["name"] for of_a_kind in pieces.values() for piece in of_a_kind}
        self.given = [name for name in varied if name not in present]
        """The varied cards that the rivals have."""
        met = {
            lineup.rivals[0]
            for lineup in self._drawn(_TRIAL_LINEUPS)
            if self.given or not self._holds_varied(lineup.rivals[0])
        }
        if len(met) < _FEWEST_RIVALS:  # A set of a few cards is no field, so the game's cards join it.
            self._wishes = Wishes(all_cards=True)
            self._lay(Table(runner, self._wishes))
        self._usual: list[Lineup] = []

    def under(self, change: str, count: int) -> list[Lineup]:
        """An edit may change which armies are legal, so any that have a varied card are drawn under it."""
        if not self.in_armies:
            self._usual = self._usual or self._drawn(count)
            if not any(self._holds_varied(rival) for lineup in self._usual for rival in lineup.rivals):
                return self._usual
        self._lay(Table(self._runner, self._wishes, change))
        return self._drawn(count)

    def refusal(self, change: str) -> str:
        """Why the side cannot be fielded as it is."""
        game, judge = self._runner.game(0, change), self.table.builder.judge
        # A muster may look at the other seats, and so fail when they are empty.
        alone, mirrored = (
            legality.refusal(game, [self._side] * seats, judge.mode, self._runner.terms.options)
            for seats in (1, judge.seats)
        )
        return mirrored and alone

    def _lay(self, table: Table) -> None:
        self.table = table
        self._own_moulds: list[Mould] = []

    def _drawn(self, count: int) -> list[Lineup]:
        armies = [self._army] * count
        if self.in_armies:
            armies = self.table.builder.containing(self._army.picks[0], count, self._seed)
        lineups = []
        for number, army in enumerate(armies):
            dice = random.Random(seed := seed_of(self._seed, number))
            rivals = tuple(self._rival(builder, army, dice) for builder in self.table.rival_builders)
            lineups.append(Lineup(army.side if self.in_armies else self._side, rivals, seed))
        return lineups

    def _rival(self, builder: ArmyBuilder, army: Army, dice: random.Random) -> Army:
        moulds, fallback = self._moulds_like(builder, army), None
        for _ in range(_DRAWS_OF_A_RIVAL):
            rival = dice.choice(moulds).cast(dice)
            for place, pick in enumerate(rival.picks):
                if pick.card in self._varied and pick.card not in self.given:
                    rival = next(iter(swaps(builder, rival, place, dice)), rival)
            for name in self.given:
                if not rival.places(name):
                    rival = with_card(builder, rival, Pick(name), dice) or rival
            if all(map(rival.places, self.given)):
                if not any(rival.places(name) for name in self._varied if name not in self.given):
                    return rival
                fallback = rival
        if fallback is None and len(self.given) == 1:
            return builder.containing(self.given[0], 1, dice.getrandbits(32))[0]
        if fallback is None:
            raise Error(
                f"The side lacks {' and '.join(self.given)}, and no opponent was found with them all."
            )
        return fallback

    def _moulds_like(self, builder: ArmyBuilder, army: Army) -> list[Mould]:
        for moulds in (builder.moulds, builder.all_moulds) if self.table.is_even else ():
            if alike := [m for m in moulds if 1 / _LIKE_SIZES <= len(m.army) / len(army) <= _LIKE_SIZES]:
                return alike
        if self.table.is_even and not self.in_armies and not self._own_moulds and builder.judge.accepts(army):
            self._own_moulds = [Mould(builder.judge, builder.pool, army)]
        return self._own_moulds or builder.moulds

    def _holds_varied(self, army: Army) -> bool:
        return any(map(army.places, self._varied))
