"""Simulates matchups straight from their prepared cards, with no state made for any."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence

from ._matchups import Matchmaker, Matchup, Options, read_sides
from ._policies import Policies, read_policies
from ._results import Simulation, simulation
from ._simulate import BriefRun, read_threads, simulate
from .contract.errors import Error, UsageError
from .contract.match import Setup
from .contract.sides import Side
from .contract.wanted import until

_MATCHUPS_A_CALL = 128
_CALLS_A_THREAD = 8


def simulate_briefly(matches: Sequence[Matchup], policy: Policies, run: BriefRun) -> list[Simulation | None]:
    """The matchups are of one mode. None stands for one that must be played in the usual way."""
    engine, seated = matches[0].engine, []
    for match in matches:
        seats = read_policies(policy, match.players, engine.name)
        if match.setup.position or not seats.answer_in_place:
            return [None] * len(matches)
        seated.append((match, seats.codes))
    return [
        played and simulation(match, played[0], run.battles, run.seed, played[1], False, None)
        for match, played in zip(matches, engine.play_briefly(seated, run), strict=True)
    ]


def simulate_many(
    maker: Matchmaker,
    matchups: Iterable[Sequence[Side]],
    mode: str | None,
    options: Options | None,
    policy: Policies,
    run: BriefRun,
    threads: int | None,
) -> list[Simulation]:
    if isinstance(matchups, str) or not isinstance(matchups, Iterable):
        raise UsageError('Give the matchups as a list of lists of sides, such as [["Army", "Card + Card"]].')
    threads, mode = read_threads(threads), maker.mode(mode)
    settings, matches = maker.read_options(mode, options), list[Matchup]()
    for sides in matchups:
        try:
            matches.append(maker.unfielded(Setup(read_sides(sides), mode, settings, "")))
        except Error as error:
            raise _located(error, len(matches)) from None
    played = _play_on_threads(matches, policy, run, threads)
    # Whatever is refused is refused before any long run begins.
    for number in (number for number, result in enumerate(played) if result is None):
        try:
            maker.matched(matches[number].setup)
        except Error as error:
            raise _located(error, number) from None

    def play_in_full(match: Matchup) -> Simulation:
        origin = maker.matched(match.setup).origin
        return simulate(origin, run.battles, run.seed, policy, threads, None, False, run.first)

    return [result or play_in_full(match) for match, result in zip(matches, played, strict=True)]


def _located(error: Error, number: int) -> Error:
    error.args = (f"Matchup {number}: {error}",)
    return error


def _play_on_threads(
    matches: list[Matchup], policy: Policies, run: BriefRun, threads: int
) -> list[Simulation | None]:
    from concurrent.futures import ThreadPoolExecutor

    stopped = threading.Event()

    def play(part: list[Matchup]) -> list[Simulation | None]:
        with until(stopped.is_set):
            return simulate_briefly(part, policy, run)
        return []

    size = min(_MATCHUPS_A_CALL, 1 + len(matches) // (threads * _CALLS_A_THREAD))
    with ThreadPoolExecutor(threads) as pool:
        try:
            parts = pool.map(play, (matches[start : start + size] for start in range(0, len(matches), size)))
            return [result for part in parts for result in part]
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
