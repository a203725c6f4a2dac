"""Cardwright beside other libraries: icepool for exact odds, and OpenSpiel for stepping from Python."""

from __future__ import annotations

import random
import timeit
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import icepool
import pyspiel
from measuring import BENCH_CARDS, BENCH_SIDES, Disagreement, Row, race, timed

import cardwright

_DUEL = ["Bridge Ogres", "Oak Wardens"]
_ROUND_CAP = 100
_OGRES_HEALTH, _WARDENS_HEALTH = 4, 5
_STEPPED_GAMES = 200
_CLONES = 50_000


def _blow(needed: int, points: int) -> Any:
    """The damage of one die. A 1 is a Critical Hit, and a second 1 kills."""
    critical = icepool.d12.map(lambda second: 99 if second == 1 else points + 1)
    return icepool.d12.map(lambda rolled: critical if rolled == 1 else points * (rolled <= needed))


def _icepool_duel() -> tuple[list[float], dict[int, float]]:
    """The Ogres strike twice, then the Wardens once for double, then the Ogres regenerate."""
    ogres_deal, wardens_deal = 2 @ _blow(9, 1), _blow(11, 2)

    def play_round(ogres: int, wardens: int) -> Any:
        def outcome(dealt: int, taken: int) -> tuple[int, int]:
            return (ogres, 0) if dealt >= wardens else (0 if taken >= ogres else ogres, wardens - dealt)

        return icepool.map(outcome, ogres_deal, wardens_deal) if ogres and wardens else (ogres, wardens)

    start = icepool.Die([(_OGRES_HEALTH, _WARDENS_HEALTH)])
    ends = icepool.map_and_time(play_round, start, time_limit=_ROUND_CAP, star=True)
    wins, rounds = [0.0, 0.0], Counter[int]()
    for ((ogres, wardens), played), ways in ends.items():
        rounds[played] += ways / ends.denominator()
        if not ogres or not wardens:
            wins[not ogres] += ways / ends.denominator()
    return wins, dict(rounds)


def exact_odds(folder: Path) -> Iterator[Row]:
    game = cardwright.load(BENCH_CARDS, engine="compiled")
    odds, (wins, rounds) = game.odds(_DUEL), _icepool_duel()
    pairs = [*zip(odds.wins, wins, strict=True)]
    pairs += [(odds.measures["rounds"].get(n, 0), rounds.get(n, 0)) for n in range(_ROUND_CAP + 1)]
    if any(abs(ours - theirs) > 1e-12 for ours, theirs in pairs):
        raise Disagreement(f"The duel: {odds.wins} against icepool's {wins}")
    ours, theirs = race(lambda: timed(lambda: game.odds(_DUEL)), lambda: timed(_icepool_duel), heats=2)
    result = f"{ours * 1e3:.1f} against {theirs * 1e3:.1f} ms"
    yield Row("Exact odds of a duel, against icepool", result, "faster", ours < theirs)


class _Stepper:
    """Replays random games that were drawn beforehand, so that only the library's calls are timed."""

    def __init__(self, starts: list[Any], apply: str) -> None:
        self._starts, self._apply, self._games = starts, getattr(type(starts[0]), apply), []
        dice = random.Random(1)
        for start in starts:
            state, picks = start.clone(), []
            while actions := state.legal_actions():
                picks.append(dice.randrange(len(actions)))
                self._apply(state, actions[picks[-1]])
            self._games.append(picks)
        self._midgame = starts[0].clone()
        for pick in self._games[0][: len(self._games[0]) // 2]:
            self._apply(self._midgame, self._midgame.legal_actions()[pick])

    def step(self) -> float:
        apply = self._apply

        def play() -> None:
            for start, picks in zip(self._starts, self._games, strict=True):
                state = start.clone()
                for pick in picks:
                    apply(state, state.legal_actions()[pick])

        return timed(play) / sum(map(len, self._games))

    def clone(self) -> float:
        return timeit.timeit(self._midgame.clone, number=_CLONES) / _CLONES


def stepping(folder: Path) -> Iterator[Row]:
    game, peer = cardwright.load(BENCH_CARDS, engine="compiled"), pyspiel.load_game("crazy_eights")
    ours = _Stepper([game.start(BENCH_SIDES, seed=seed) for seed in range(_STEPPED_GAMES)], "apply")
    theirs = _Stepper([peer.new_initial_state() for _ in range(_STEPPED_GAMES // 10)], "apply_action")
    for name, runners in (("step", (ours.step, theirs.step)), ("clone", (ours.clone, theirs.clone))):
        here, there = race(*runners, heats=25)
        result = f"{here / there:.2f} ({here * 1e9:.0f} against {there * 1e9:.0f} ns)"
        yield Row(f"A {name} from Python, against OpenSpiel", result, "at most 0.5", here <= there / 2)
