"""Picks the cards or armies of a study, and who plays whom."""

from __future__ import annotations

import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.names import fold
from cardwright.toolkit import matchmaker_of

from ..batches.jobs import JobRunner
from ..valuing.traits import read_pricing, read_tags
from .census import Absentee, Census, Entrant, Roll

MOST_ENTRANTS = 1000
_REASONS_IN_AN_ERROR = 20
_FEWEST_OPPONENTS = 4
_FEWEST_PEERS = 3
_COST_OF_A_PEER = 0.25  # how far it may differ, as a share


@dataclass(frozen=True)
class Selection:
    """What the user asked for. None leaves it to the game."""

    armies: bool | None = None
    tags: Sequence[str] = ()
    cost: str | None = None
    rarity: str | None = None


class TooFewEntrants(Error):
    pass


class Field:
    def __init__(self, runner: JobRunner, selection: Selection, seed: int, most_matchups: int) -> None:
        self._runner, self._tags = runner, selection.tags
        check_two_sides(runner, "balance")
        rules = runner.project().rules
        self.cost, self.rarity = read_pricing(rules, selection.cost, selection.rarity)
        read_tags(rules, selection.tags)
        census = Census(runner, 0, self.cost, self.rarity)
        cards = Roll() if selection.armies else census.lone_cards(selection.tags)
        self.of_armies = selection.armies or (
            selection.armies is None and len(cards.entrants) < 2 and not selection.tags
        )
        self.roll = census.armies() if self.of_armies else cards
        found = sorted(self.roll.entrants, key=lambda entrant: fold(entrant.name))
        if len(found) < 2:
            raise self._too_few()
        self.pool_size = len(found)
        dice = random.Random(seed)
        dice.shuffle(found)
        found.sort(key=lambda entrant: not entrant.own)
        self.entrants = found[:MOST_ENTRANTS]
        self.absentees = self.roll.absentees + [
            Absentee(entrant.name, f"It is not in the sample of {MOST_ENTRANTS:,}.", entrant.own)
            for entrant in found[MOST_ENTRANTS:]
        ]
        dice.shuffle(self.entrants)
        self.pairs = _pairs(len(self.entrants), most_matchups)
        self.is_sampled = len(self.pairs) < self.pool_size * (self.pool_size - 1) // 2
        # Of the opponents that an entrant could have met.
        self.unplayed_share = 1 - 2 * len(self.pairs) / (len(self.entrants) * (self.pool_size - 1))

    def roll_of(self, version: int) -> Roll:
        """Who would enter from another version of the game."""
        census = Census(self._runner, version, None, None)
        return census.armies() if self.of_armies else census.lone_cards(self._tags)

    def _too_few(self) -> Error:
        what = "legal armies" if self.of_armies else "cards that can be fielded alone"
        absentees = sorted(self.roll.absentees, key=lambda absentee: not absentee.own)
        lines = [f"balance needs two or more {what}, and found {len(self.roll.entrants)}."]
        lines += [f"  {absentee.name}: {absentee.reason}" for absentee in absentees[:_REASONS_IN_AN_ERROR]]
        if others := absentees[_REASONS_IN_AN_ERROR:]:
            lines.append(f"  Also left out: {', '.join(absentee.name for absentee in others)}")
        return TooFewEntrants("\n".join(lines))


def check_two_sides(runner: JobRunner, command: str) -> None:
    maker = matchmaker_of(runner.games[0])
    about = maker.catalog["modes"][mode := maker.mode(runner.terms.mode)]
    if not about["takes_sides"] or not about["fewest_players"] <= 2 <= about["most_players"]:
        raise UsageError(f"{command} needs a mode with two sides, and {mode} is not one.")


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


def _pairs(entrants: int, most_matchups: int) -> list[tuple[int, int]]:
    """Every pair, or else as many opponents for each as the budget allows. A pair is two matchups."""
    steps = max(_FEWEST_OPPONENTS // 2, most_matchups // (2 * entrants))
    if entrants * (entrants - 1) <= most_matchups or 2 * steps >= entrants - 1:
        return list(combinations(range(entrants), 2))
    # Strides of all lengths tie the field together far better than near neighbours would.
    strides = [1, *random.Random(entrants).sample(range(2, (entrants + 1) // 2), steps - 1)]
    return [(one, (one + stride) % entrants) for one in range(entrants) for stride in strides]
