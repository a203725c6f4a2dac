"""A tally counts battles: the aborted, the drawn, each seat's wins, then each value of each measure."""

from __future__ import annotations

from collections.abc import Sequence

from .codes import MOST_PLAYERS
from .match import Match

ABORTED, DRAWN, FIRST_WIN = 0, 1, 2
FIRST_MEASURE = FIRST_WIN + MOST_PLAYERS


def tally_size(match: Match) -> int:
    size = FIRST_MEASURE
    for found in match.mode["measures"]:
        size += found["high"] - found["low"] + 1
    return size


def measure_starts(match: Match) -> list[int]:
    """For each score and measure, the place in a tally that its value 0 has, or would have."""
    starts, position = [], FIRST_MEASURE
    for found in match.mode["measures"]:
        starts.append(position - found["low"])
        position += found["high"] - found["low"] + 1
    return starts


def mean_returns(match: Match, tally: Sequence[float]) -> list[float] | None:
    """For each seat: its score, or else 1 for a win and -1 for a loss. None unless every battle finished."""
    wins = tally[FIRST_WIN : FIRST_WIN + match.teams]
    battles = sum(wins) + tally[DRAWN]
    if tally[ABORTED] or not battles:
        return None
    if not match.mode["scores"]:
        return [(2 * wins[seat % match.teams] - sum(wins)) / battles for seat in range(match.players)]
    scores = zip(match.mode["measures"], measure_starts(match)[: match.players], strict=False)
    return [
        sum(value * tally[start + value] for value in range(score["low"], score["high"] + 1)) / battles
        for score, start in scores
    ]
