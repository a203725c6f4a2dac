"""Plays rounds of battles against itself, and learns after each.

The budget is counted in work, never by the clock, and is shared out in a way that no thread affects.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial
from itertools import cycle, islice
from typing import TypeVar

from threadpoolctl import threadpool_limits

from cardwright import Game, Training
from cardwright.contract.engine import EngineName
from cardwright.contract.lessons import Lessons
from cardwright.toolkit import Matchup, check_wanted, matchmaker_of, read_threads, until

from ..valuing.arena import seed_of
from . import sparring
from .fitting import Batch, Learner
from .keeping import Progress

T = TypeVar("T")

_WORK_A_SECOND = {EngineName.COMPILED: 30_000_000, EngineName.REFERENCE: 100_000}
_BATTLES_A_SECOND = 8000
"""A small game is learnt long before its work is done."""
_WORK_A_ROUND = 20_000_000
_FEWEST_ROUNDS = 12
_WORK_OF_A_WEIGHT = 2
"""Of each that a batch's terms stand for. Where cards have many traits, fitting those is most of the work."""
_FEWEST_BATCHES, _MOST_BATCHES, _BATTLES_OF_A_BATCH = 8, 24, 256
"""Each batch of a round has a matchup of its own. Few would teach what holds for their cards alone."""
_BATCHES_WITH_NO_CHOICE = 192
_SHARE_AVERAGED = 0.3
_SECONDS_BETWEEN_LOOKS = 0.1


def self_play(
    game: Game,
    mode: str,
    seed: int,
    seconds: float,
    threads: int | None,
    progress: Progress | None,
    with_listed: bool = True,
) -> tuple[bytes, Training]:
    started, threads, build = time.perf_counter(), read_threads(threads), matchmaker_of(game).build
    game = game if matchmaker_of(game).asked_engine is None else Game(build)
    engine = matchmaker_of(game).engine(mode).name
    work, most_battles = seconds * _WORK_A_SECOND[engine], seconds * _BATTLES_A_SECOND
    rounds = max(_FEWEST_ROUNDS, work / _WORK_A_ROUND)
    matches = enumerate(cycle(sparring.matchups(game, mode, seed, with_listed)))
    seating = cache(matchmaker_of(game).trained.seating)
    learner, battles, decisions, stopped = Learner(), 0, 0, threading.Event()
    batches, spent = _FEWEST_BATCHES, 0.0
    # Sums come out differently when the library shares them between threads of its own.
    with threadpool_limits(1), ThreadPoolExecutor(threads if engine is EngineName.COMPILED else 1) as pool:

        def together(*jobs: Callable[[], T]) -> list[T]:
            return _results([pool.submit(_unless, stopped, job) for job in jobs])

        try:
            while spent < 1:
                weights, jobs = learner.weights(), []
                limits = [1 + int(whole / rounds / batches) for whole in (most_battles, work)]
                for number, match in islice(matches, batches):
                    play = partial(seating(match).lessons, weights, seed_of(seed, number), *limits)
                    jobs.append(partial(_play, match, play))
                played = together(*jobs)
                new_battles = sum(len(found.outcomes) for found in played)
                battles += new_battles
                decisions += sum(len(found.lessons.seats) for found in played)
                if not decisions and number >= _BATCHES_WITH_NO_CHOICE:
                    break
                together(*learner.steps(played))
                batches = min(max(new_battles // _BATTLES_OF_A_BATCH, _FEWEST_BATCHES), _MOST_BATCHES)
                spent += min(max(1 / rounds, sum(map(_work_of, played)) / work), 1 / _FEWEST_ROUNDS)
                if spent >= 1 - _SHARE_AVERAGED:
                    learner.count_in()
                if progress:
                    progress(min(spent, 1))
        finally:
            stopped.set()
    taken = time.perf_counter() - started
    return learner.mean_weights(), Training(
        mode, seed, battles, decisions, seating.cache_info().currsize, engine.value, taken
    )


def _work_of(batch: Batch) -> float:
    lessons = batch.lessons
    return (
        lessons.work + _WORK_OF_A_WEIGHT * (len(lessons.choices.weights) + len(lessons.positions.weights)) / 4
    )


def _play(match: Matchup, play: Callable[[], Lessons]) -> Batch:
    lessons = play()
    return Batch(lessons, sparring.outcomes(match, [tallied for _, tallied in lessons.endings]))


def _unless(stopped: threading.Event, job: Callable[[], T]) -> list[T]:
    with until(stopped.is_set):
        check_wanted()
        return [job()]
    return []


def _results(futures: list[Future[list[T]]]) -> list[T]:
    while wait(futures, _SECONDS_BETWEEN_LOOKS).not_done:
        check_wanted()
    check_wanted()
    return [result for future in futures for result in future.result()]
