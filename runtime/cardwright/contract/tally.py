"""A tally counts battles: the aborted, the drawn, each seat's wins, then each value of each measure."""

from __future__ import annotations

from .codes import MOST_PLAYERS
from .match import Match

ABORTED, DRAWN, FIRST_WIN = 0, 1, 2
FIRST_MEASURE = FIRST_WIN + MOST_PLAYERS


def tally_size(match: Match) -> int:
    return FIRST_MEASURE + sum(found["high"] - found["low"] + 1 for found in match.mode["measures"])
