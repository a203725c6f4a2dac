"""Keeps a trained policy in the cache, under a name that only a change of the rules alters."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from cardwright import Error, Game, Training
from cardwright.contract.errors import UsageError
from cardwright.contract.files import read_bytes, write_atomically
from cardwright.contract.weights import pack_weights, unpack_weights
from cardwright.toolkit import check_wanted, matchmaker_of, whole_number
from cardwright_compiler import cache_folder

from .. import extras, terminal

DEFAULT_SECONDS = 120
_MOST_SECONDS = 86_400
_MOST_BYTES = 16 << 20
_SECONDS_BETWEEN_TRIES = 0.2

Progress = Callable[[float], object]


def _path(game: Game, mode: str) -> Path:
    return cache_folder("policies") / f"{matchmaker_of(game).trained.key(mode)}.weights"


def kept(game: Game, mode: str) -> bytes | None:
    try:
        return unpack_weights(read_bytes(_path(game, mode), _MOST_BYTES))
    except Error:
        return None


def kept_or_trained(game: Game, mode: str) -> bytes:
    if weights := kept(game, mode):
        return weights
    with _alone(_path(game, mode)):
        if weights := kept(game, mode):
            return weights
        extras.require("train", "Training a policy")
        terminal.note(f"note: Training a policy for {game.name}. It is kept until the rules change.")
        with terminal.ProgressBar("Training", 100) as bar:
            train(game, mode, 0, None, None, lambda share: bar.update(int(100 * share)))
        return matchmaker_of(game).trained.weights(mode)


@contextlib.contextmanager
def _alone(path: Path) -> Iterator[None]:
    """Other threads and processes wait for this one's policy, where each would train the same."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_suffix(".lock"), _SECONDS_BETWEEN_TRIES)
    while not lock.is_locked:
        check_wanted()
        with contextlib.suppress(Timeout):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def train(
    game: Game, mode: str, seed: int, seconds: float | None, threads: int | None, progress: Progress | None
) -> Training:
    """It replaces the policy that was kept, but only once it has finished."""
    seed, seconds = whole_number("The seed", seed, 0, 2**64 - 1), _read_seconds(seconds)
    extras.require("train", "Training a policy")
    from .self_play import self_play

    weights, training = self_play(game, mode, seed, seconds, threads, progress)
    write_atomically(_path(game, mode), pack_weights(weights))
    matchmaker_of(game).trained.adopt(mode, weights)
    return training


def _read_seconds(seconds: object) -> float:
    if seconds is None:
        return DEFAULT_SECONDS
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds <= _MOST_SECONDS:
        raise UsageError(f"The seconds must be above 0 and at most {_MOST_SECONDS:,}, not {seconds!r}.")
    return seconds
