"""Plays rounds of battles against itself, and learns after each.

The budget is counted in work, never by the clock, and is shared out in a way that no thread affects.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

from cardwright import Game, Training
from cardwright.contract.engine import EngineName
from cardwright.contract.lessons import Lessons
from cardwright.toolkit import Matchup, check_wanted, matchmaker_of, read_threads, until

from . import sparring
from .fitting import Batch, Learner
from .keeping import Progress

T = TypeVar("T")

_WORK_A_SECOND = {EngineName.COMPILED: 30_000_000, EngineName.REFERENCE: 100_000}
_BATTLES_A_SECOND = 20_000
"""A small game is learnt long before its work is done."""
_WORK_A_ROUND = 20_000_000
_FEWEST_ROUNDS = 12
_BATCHES_A_ROUND = 8
_SHARE_AVERAGED = 0.3
_SECONDS_BETWEEN_LOOKS = 0.1


def self_play(
    game: Game, mode: str, seed: int, seconds: float, threads: int | None, progress: Progress | None
) -> tuple[bytes, Training]:
    started, threads, build = time.perf_counter(), read_threads(threads), matchmaker_of(game).build
    game = game if matchmaker_of(game).asked_engine is None else Game(build)
    engine = matchmaker_of(game).engine(mode).name
    work = seconds * _WORK_A_SECOND[engine]
    rounds = max(_FEWEST_ROUNDS, round(work / _WORK_A_ROUND))
    batches = rounds * _BATCHES_A_ROUND
    limits = [1 + int(whole / batches) for whole in (seconds * _BATTLES_A_SECOND, work)]
    matches = sparring.matchups(game, mode, seed, batches)
    seatings = {match: matchmaker_of(game).trained.seating(match) for match in dict.fromkeys(matches)}
    learner, battles, decisions, stopped = Learner(), 0, 0, threading.Event()
    # Sums come out differently when the library shares them between threads of its own.
    with threadpool_limits(1), ThreadPoolExecutor(threads if engine is EngineName.COMPILED else 1) as pool:

        def together(*jobs: Callable[[], T]) -> list[T]:
            return _results([pool.submit(_unless, stopped, job) for job in jobs])

        try:
            for number in range(rounds):
                weights, jobs = learner.weights(), []
                for batch in range(number * _BATCHES_A_ROUND, (number + 1) * _BATCHES_A_ROUND):
                    match, own_seed = matches[batch % len(matches)], (seed * batches + batch) % 2**64
                    play = partial(seatings[match].lessons, weights, own_seed, *limits)
                    jobs.append(partial(_play, match, play))
                played = together(*jobs)
                battles += sum(len(found.outcomes) for found in played)
                decisions += sum(len(found.lessons.seats) for found in played)
                if not decisions and (number + 1) * _BATCHES_A_ROUND >= len(matches):
                    break
                together(*learner.steps(played))
                if number + 1 >= rounds * (1 - _SHARE_AVERAGED):
                    learner.count_in()
                if progress:
                    progress((number + 1) / rounds)
        finally:
            stopped.set()
    taken = time.perf_counter() - started
    return learner.mean_weights(), Training(
        mode, seed, battles, decisions, len(seatings), engine.value, taken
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
