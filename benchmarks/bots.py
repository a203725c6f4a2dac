"""The policy `trained` in each bundled game: its training, and its strength and speed against `standard`."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import Row, race

import cardwright
from cardwright_tools.armies import ArmyBuilder
from games import MATCHUPS

_BATTLES = {"finalwar": 2000, "heroes3": 2000, "mythic": 400, "underworlds": 400}
_WITH_ALL_ARMIES = ("finalwar", "underworlds")
_RANDOM_ARMIES = 100
_MOST_SECONDS, _LEAST_SHARE, _LEAST_SPEED = 180, 0.6, 0.25
_SEATINGS = (["trained", "standard"], ["standard", "trained"])


def trained(folder: Path) -> Iterator[Row]:
    for name, sides in MATCHUPS.items():
        game, battles = cardwright.load(name, engine="compiled"), _BATTLES[name]
        game.start(sides)
        started, seconds = time.process_time(), game.train(threads=2).seconds
        result = f"{seconds:.0f} s ({time.process_time() - started:.0f} s of processor time)"
        yield Row(f"{name}: training on two threads", result, "under 180 s", seconds < _MOST_SECONDS)
        shares = [
            _share_won(game, [side], battles) for side in (game.armies if name in _WITH_ALL_ARMIES else sides)
        ]
        mean = sum(shares) / len(shares)
        result = f"{mean:.0%} ({min(shares):.0%} to {max(shares):.0%})"
        yield Row(f"{name}: trained against standard", result, "at least 60%", mean >= _LEAST_SHARE)
        field = [army.side for army in ArmyBuilder(game).field(_RANDOM_ARMIES, seed=1)]
        mean = _share_won(game, field, battles // 20)
        yield Row(f"{name}: the same with random armies", f"{mean:.0%}")
        runners = (partial(_seconds, game, sides, battles, p) for p in ("standard", _SEATINGS[0], "trained"))
        standard, *others = race(*runners, heats=3)
        for seats, taken in zip(("one seat", "both seats"), others, strict=True):
            ratio = standard / taken
            yield Row(
                f"{name}: speed of trained in {seats}", f"{ratio:.2f}", "at least 0.25", ratio >= _LEAST_SPEED
            )


def _share_won(game: cardwright.Game, sides: list[str], battles: int) -> float:
    """Of the decided battles of their mirror matches, from both seats."""
    played = [
        (seat, game.simulate([side] * 2, battles, seed=number, policy=seated).wins)
        for number, side in enumerate(sides, 1)
        for seat, seated in enumerate(_SEATINGS)
    ]
    return sum(wins[seat] for seat, wins in played) / sum(sum(wins) for _, wins in played)


def _seconds(game: cardwright.Game, sides: list[str], battles: int, policy: str | list[str]) -> float:
    return game.simulate(sides, 2 * battles, seed=1, policy=policy, threads=1, specialize=False).seconds
