"""The policy `trained` in each bundled game: its training, and its strength and speed against `standard`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import Row, race

import cardwright
from games import MATCHUPS

_BATTLES = {"finalwar": 2000, "heroes3": 2000, "mythic": 400, "underworlds": 400}
_WITH_ALL_ARMIES = ("finalwar", "underworlds")
_MOST_SECONDS, _LEAST_SHARE, _LEAST_SPEED = 180, 0.6, 0.25
_SEATINGS = (["trained", "standard"], ["standard", "trained"])


def trained(folder: Path) -> Iterator[Row]:
    for name, sides in MATCHUPS.items():
        game, battles = cardwright.load(name, engine="compiled"), _BATTLES[name]
        game.start(sides)
        seconds = game.train(threads=2).seconds
        yield Row(
            f"{name}: training on two threads", f"{seconds:.0f} s", "under 180 s", seconds < _MOST_SECONDS
        )
        shares = [
            _share_won(game, side, battles) for side in (game.armies if name in _WITH_ALL_ARMIES else sides)
        ]
        mean = sum(shares) / len(shares)
        result = f"{mean:.0%} ({min(shares):.0%} to {max(shares):.0%})"
        yield Row(f"{name}: trained against standard", result, "at least 60%", mean >= _LEAST_SHARE)
        runners = (partial(_seconds, game, sides, battles, p) for p in ("standard", _SEATINGS[0], "trained"))
        standard, *others = race(*runners, heats=3)
        for seats, taken in zip(("one seat", "both seats"), others, strict=True):
            ratio = standard / taken
            yield Row(
                f"{name}: speed of trained in {seats}", f"{ratio:.2f}", "at least 0.25", ratio >= _LEAST_SPEED
            )


def _share_won(game: cardwright.Game, side: str, battles: int) -> float:
    """Of the decided battles of a mirror match, from both seats."""
    first, second = (game.simulate([side] * 2, battles, seed=1, policy=seated).wins for seated in _SEATINGS)
    return (first[0] + second[1]) / (sum(first) + sum(second))


def _seconds(game: cardwright.Game, sides: list[str], battles: int, policy: str | list[str]) -> float:
    return game.simulate(sides, 2 * battles, seed=1, policy=policy, threads=1, specialize=False).seconds
