"""Plays many battles on many threads, and solves exact odds."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ._history import take_step
from ._policies import Policies, Seats, read_policies
from ._quicker import Quicker
from ._results import Odds, Simulation, histograms, simulation
from .contract.codes import PolicyCode
from .contract.cores import count_cores
from .contract.engine import EngineName, Playouts
from .contract.errors import Error, NoBestPlay, OverBudget, UsageError
from .contract.tally import ABORTED, DRAWN, FIRST_WIN, mean_returns, tally_size
from .contract.wanted import check_wanted, until

if TYPE_CHECKING:
    from ._state import State
    from .contract.match import Match

Progress = Callable[[int], object]

ODDS_BUDGET = {EngineName.COMPILED: 2_000_000, EngineName.REFERENCE: 200_000}

_CHUNK_SECONDS = 0.02
_PROGRESS_SECONDS = 0.1
_TRIAL_SECONDS = 0.25
_SECONDS_TO_STOP = 0.3
# With more pieces and phrases in a match, its specialised build takes longer and saves less.
_SECONDS_THAT_REPAY_A_BUILD = 12.0
_MORE_SECONDS_A_PART = 0.2
# A run that is expected to end sooner is played in the caller's thread.
_BRIEF_SECONDS = 0.05
_SECONDS_THAT_REPAY_THREADS = 0.001

Brief = tuple[list[int], float]
"""A tally, and the seconds that its battles took."""


class BriefRun(NamedTuple):
    """Battles to be played at one go. That gives nothing if they outlast its patience, or if one aborts."""

    seed: int
    first: int
    battles: int
    patience: float


def read_run(battles: int, seed: int | None, first_battle: int, threads: int | None) -> BriefRun:
    battles = whole_number("The number of battles", battles, 1, 2**60)
    first_battle = whole_number("The first battle", first_battle, 0, 2**60)
    is_alone = threads is not None and read_threads(threads) == 1
    patience = _BRIEF_SECONDS if is_alone else _SECONDS_THAT_REPAY_THREADS
    return BriefRun(read_seed(seed), first_battle, battles, patience)


def read_threads(threads: int | None) -> int:
    return count_cores() if threads is None else whole_number("The number of threads", threads, 1, 1024)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value.__index__() <= high:
        raise UsageError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value.__index__())


def read_seed(seed: int | None) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(8)) >> 11
    return whole_number("The seed", seed, 0, 2**64 - 1)


def next_chunk(count: int, seconds: float) -> int:
    """How many battles to play between two looks at the clock, given how long the last `count` took."""
    return max(1, min(count * 4, int(count * _CHUNK_SECONDS / max(seconds, 1e-6))))


def first_aborted(playouts: Playouts, seed: int, battles: range, codes: list[int]) -> int:
    """The number of the first that aborts, among battles of which some do."""
    while len(battles) > 1:
        half = len(battles) // 2
        battles = battles[:half] if playouts(seed, battles.start, half, codes)[ABORTED] else battles[half:]
    return battles.start


class _Run:
    """Hands out battles in order, so that whenever it stops, exactly the first `done` were played."""

    def __init__(self, size: int, seed: int, first: int, battles: int, codes: list[int]) -> None:
        self.tally = [0] * size
        self.done = 0
        self.seconds = 0.0
        self.stopped = False
        self.with_first_abort: range | None = None
        self._seed, self._codes = seed, codes
        self._first, self._next, self._end = first, first, first + battles
        self._early: dict[int, tuple[int, list[int]]] = {}
        self._lock = threading.Lock()
        self._is_closed = False
        self._failure: BaseException | None = None

    def play(
        self, playouts: Playouts, threads: int, progress: Progress | None, seconds: float | None = None
    ) -> None:
        started = time.perf_counter()
        deadline = started + seconds if seconds else float("inf")
        finished = [threading.Event() for _ in range(threads)]
        for done in finished:
            threading.Thread(target=self._work, args=(playouts, deadline, done), daemon=True).start()
        try:
            for done in finished:
                while not self.stopped and not done.wait(_PROGRESS_SECONDS):
                    check_wanted()
                    if progress and progress(self.done) is False:
                        self.stopped = True
            # A stopped run does not wait for the end of a very long battle.
            patience = time.perf_counter() + _SECONDS_TO_STOP
            for done in finished:
                done.wait(max(0, patience - time.perf_counter()))
            with self._lock:
                self._is_closed = self.stopped
        except BaseException:
            self.stopped = True
            raise
        self.seconds += time.perf_counter() - started
        if self._failure:
            raise self._failure

    def _work(self, playouts: Playouts, deadline: float, done: threading.Event) -> None:
        chunk = 1
        try:
            with until(lambda: self.stopped):
                while not self.stopped and (started := time.perf_counter()) < deadline:
                    with self._lock:
                        first, count = self._next, min(chunk, self._end - self._next)
                        self._next += count
                    if not count:
                        break
                    self._add(first, count, playouts(self._seed, first, count, self._codes))
                    chunk = next_chunk(count, time.perf_counter() - started)
        except BaseException as failure:
            self._failure, self.stopped = failure, True
        finally:
            done.set()

    def _add(self, first: int, count: int, tally: list[int]) -> None:
        """A chunk counts once all before it do, since one of those may yet be dropped."""
        with self._lock:
            if self._is_closed:
                return
            self._early[first] = (count, tally)
            while (due := self._early.pop(start := self._first + self.done, None)) is not None:
                if due[1][ABORTED] and not self.with_first_abort:
                    self.with_first_abort = range(start, start + due[0])
                self.tally = [a + b for a, b in zip(self.tally, due[1], strict=True)]
                self.done += due[0]


def simulate(
    state: State,
    battles: int,
    seed: int | None,
    policy: Policies,
    threads: int | None,
    progress: Progress | None,
    specialize: bool | None = False,
    first_battle: int = 0,
) -> Simulation:
    match = state._match
    seats = read_policies(policy, match.players, state._match.engine.name)
    brief = read_run(battles, seed, first_battle, threads)
    if seats.need_training:
        match.game._matchmaker.trained.weights(match.setup.mode)  # in this thread, and off the clock
    may_be_brief = seats.answer_in_place and not specialize
    if may_be_brief and (played := match.engine.play_briefly_from(state, seats.codes, brief)):
        return simulation(match, played[0], brief.battles, brief.seed, played[1], False, None)
    (seed, first_battle, battles, _), threads = brief, read_threads(threads)
    if seats.choosers or state._match.engine.name is EngineName.REFERENCE:
        threads, specialize = 1, False
    if max(seats.codes) > PolicyCode.SEARCH:
        specialize = False
    run = _Run(tally_size(match), seed, first_battle, battles, seats.codes)
    playouts = stepping(state, seats) if seats.choosers else state._machine.playouts
    if specialize is None:
        run.play(playouts, threads, progress, _TRIAL_SECONDS)
        remaining = (battles - run.done) * run.seconds / max(run.done, 1)
        specialize = not run.stopped and _repays_a_build(match, remaining)
    special = match.specialized(seats.codes) if specialize else None
    if run.done < battles:
        run.play(Quicker(special, playouts) if special else playouts, threads, progress)
    aborted = None
    if run.with_first_abort and not seats.choosers:
        aborted = first_aborted(playouts, seed, run.with_first_abort, seats.codes)
    return simulation(match, run.tally, run.done, seed, run.seconds, special is not None, aborted)


def _repays_a_build(match: Match, seconds: float) -> bool:
    if seconds <= _SECONDS_THAT_REPAY_A_BUILD:
        return False
    parts = match.needs.nodes + sum(map(len, match.pieces.values()))
    return seconds > _SECONDS_THAT_REPAY_A_BUILD + parts * _MORE_SECONDS_A_PART


def stepping(state: State, seats: Seats) -> Playouts:
    def playouts(seed: int, first: int, count: int, codes: list[int]) -> list[int]:
        tally = [0] * tally_size(state._match)
        for battle in range(first, first + count):
            copy = state.clone()
            take_step(copy, ("seed", seed, battle))
            copy._finish(seats)
            for position in copy._machine.tallied():
                tally[position] += 1
        return tally

    return playouts


def odds(state: State, policy: Policies, budget: int | None) -> Odds:
    match = state._match
    codes = read_policies(policy, match.players, state._match.engine.name, exact=True).codes
    budget = (
        ODDS_BUDGET[state._match.engine.name]
        if budget is None
        else whole_number("The budget", budget, 1, 10**8)
    )
    if PolicyCode.BEST in codes:
        _check_solvable(state)
    state = state.clone()
    take_step(state, ("reuse ids",))
    solved = state._machine.solve(codes, budget)
    if solved is None:
        raise OverBudget(
            f"This battle has more than {budget:,} distinct states, which is the budget for exact odds. "
            "Use simulate to estimate them."
        )
    if not solved[0]:
        raise NoBestPlay(
            "There is no best play, because some line of play aborts and could have ended any way."
        )
    # Rounding can carry a sum of many shares just past 1.
    tally, states = [min(share, 1.0) for share in solved[0]], solved[1]
    wins = tally[FIRST_WIN : FIRST_WIN + match.teams]
    return Odds(
        wins, tally[DRAWN], tally[ABORTED], histograms(match, tally), states, mean_returns(match, tally)
    )


def _check_solvable(state: State) -> None:
    match, variables = state._match, state._machine.variables()
    if match.teams > 2 and not match.layout["maximizes"]:
        raise Error("The policy best needs two sides or teams, or a mode that says what to maximize.")
    if match.layout["secret_variables"]:
        raise Error("The policy best cannot play where values are secret. Use simulate with search:1000.")
    for kind in match.layout["secret_kinds"]:
        everything = (1 << len(match.pieces[kind])) - 1
        if any(~match.known(variables, player, kind) & everything for player in range(match.players)):
            raise Error("The policy best cannot play where cards are hidden. Use simulate with search:1000.")
