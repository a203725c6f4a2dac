"""What a client pays for each decision of a long game: a step, a clone, a view and the new events."""

from __future__ import annotations

import random
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measuring import Row, race, timed

import cardwright
from games import MATCHUPS

_GAME = "underworlds"
_GAMES_PLAYED = 10
_STEPS_AT_EACH_END = 20


def _positions(game: cardwright.Game, seed: int) -> list[tuple[cardwright.State, int]]:
    """Each decision of a random battle, with the action that is taken."""
    dice, state, found = random.Random(seed), game.start(MATCHUPS[_GAME], seed=seed), []
    while not state.is_over:
        found.append((state.clone(), dice.choice(state.legal_actions())))
        state.apply(found[-1][1])
    return found


def calls(folder: Path) -> Iterator[Row]:
    positions = _positions(cardwright.load(_GAME, engine="compiled"), 1)

    def each(call: Callable[[cardwright.State, int], object]) -> float:
        fresh = [(state.clone(), action) for state, action in positions]
        return timed(lambda: [call(state, action) for state, action in fresh]) / len(fresh)

    measured: dict[str, Callable[[cardwright.State, int], object]] = {
        "a step": lambda state, action: state.apply(action),
        "a clone": lambda state, _: state.clone(),
        "a decision": lambda state, _: state.decision,
        "a view": lambda state, _: state.view(0),
    }
    for name, seconds in zip(
        measured, race(*(partial(each, call) for call in measured.values())), strict=True
    ):
        yield Row(f"{_GAME}: {name} from Python", f"{seconds * 1e6:,.2f} µs")


def new_events(folder: Path) -> Iterator[Row]:
    """Steps tell different numbers of events, so each end of a battle is timed for what it tells."""
    game, ratios, lengths = cardwright.load(_GAME, engine="compiled"), [], []
    for seed in range(_GAMES_PLAYED):
        positions = _positions(game, seed)
        heats = [_follow(positions) for _ in range(3)]
        first, last = (
            min(
                sum(seconds for seconds, _ in heat[end]) / sum(told for _, told in heat[end])
                for heat in heats
            )
            for end in (slice(_STEPS_AT_EACH_END), slice(-_STEPS_AT_EACH_END, None))
        )
        ratios.append(last / first)
        lengths.append(len(positions))
    ratio = statistics.median(ratios)
    yield Row(
        f"{_GAME}: a step and events(since=), last of {statistics.median(lengths):.0f} against the first",
        f"{ratio:.2f}",
        "at most 1.5",
        ratio <= 1.5,
    )


def _follow(positions: list[tuple[cardwright.State, int]]) -> list[tuple[float, int]]:
    """For each step, its seconds and the number of its events."""
    state, steps = positions[0][0].clone(), []
    told = state.events(0)

    def step(action: int) -> None:
        state.apply(action)
        told.extend(state.events(0, since=len(told)))

    for _, action in positions:
        before = len(told)
        steps.append((timed(partial(step, action)), len(told) - before))
    return steps
