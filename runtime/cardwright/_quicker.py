"""Plays by a specialised module, unless the general one turns out to be quicker on that matchup."""

from __future__ import annotations

import time
from dataclasses import dataclass
from operator import add

from .contract.engine import Playouts

# The way that is behind is given this share of the time, in case it has been misjudged.
_SHARE_OF_THE_SLOWER = 0.01
_PARTS_OF_A_CHUNK = 16
_SECONDS_BEFORE_A_TRIAL = 0.05
_FEWEST_BATTLES_JUDGED = 20


@dataclass
class _Way:
    playouts: Playouts
    seconds: float = 0.0
    battles: int = 0

    def play(self, seed: int, first: int, count: int, codes: list[int]) -> list[int]:
        started = time.thread_time()
        tally = self.playouts(seed, first, count, codes)
        self.seconds += time.thread_time() - started
        self.battles += count
        return tally


class Quicker:
    """Both ways give the same counts, so each battle may be played by either."""

    def __init__(self, special: Playouts, general: Playouts) -> None:
        self._special, self._general = _Way(special), _Way(general)

    def __call__(self, seed: int, first: int, count: int, codes: list[int], /) -> list[int]:
        ahead, behind = self._special, self._general
        is_judged = behind.battles >= _FEWEST_BATTLES_JUDGED
        if is_judged and behind.seconds * ahead.battles < ahead.seconds * behind.battles:
            ahead, behind = behind, ahead
        is_due = not is_judged or behind.seconds < _SHARE_OF_THE_SLOWER * ahead.seconds
        tried = (
            count // _PARTS_OF_A_CHUNK if is_due and self._special.seconds > _SECONDS_BEFORE_A_TRIAL else 0
        )
        tally = ahead.play(seed, first, count - tried, codes)
        if tried:
            return list(map(add, tally, behind.play(seed, first + count - tried, tried, codes)))
        return tally
