"""Thousands of battles of one matchup, stepped together in native code on NumPy arrays."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._game import Game
from .._loader import in_this_runtime
from .._matchups import Options
from .._native import NativeState
from .._policies import read_policies
from .._simulate import read_seed, whole_number
from .._state import State
from ..contract.codes import PolicyCode, Status
from ..contract.errors import Error, IllegalAction, UsageError
from ..contract.sides import Side
from ._extra import needs_extra

with needs_extra():
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._observations import Observer
    from ._slots import Slots

__all__ = ["BatchEnv", "Slots", "Step"]

_MOST_ENTRIES = 2**28
_MADE_AGAIN = ("_batch", "_lock", "feature_names", "low", "high", "slots")


class Step(NamedTuple):
    """Arrays with a row for each battle. The first four are about the choice that it waits for now."""

    observations: NDArray[np.float32]
    """As the player to act sees the battle."""
    masks: NDArray[np.bool_]
    players: NDArray[np.int8]
    battles: NDArray[np.uint64]
    """Its number under the seed, as `Game.start` takes it."""
    rewards: NDArray[np.float32]
    """A column for each player: the `returns` of a battle that this step ended, otherwise 0."""
    terminated: NDArray[np.bool_]
    """This step won or drew the battle, and the row now shows the next one."""
    truncated: NDArray[np.bool_]
    """Likewise for a battle that was aborted."""


class BatchEnv:
    """`size` battles at once. One that ends is replaced in the same step.

    `policies` has an entry for each player: None where the caller chooses, or the name of a policy that
    plays that seat natively. A battle that ends before the caller has any choice is passed over.
    A step releases the GIL, so one environment for each thread uses every core.
    With `portable`, observations and actions have the same shape and meaning whatever the sides, and `slots`
    says how they are laid out.
    """

    def __init__(
        self,
        game: Game,
        sides: Sequence[Side] = (),
        size: int = 1024,
        *,
        policies: Sequence[str | None] | None = None,
        mode: str | None = None,
        options: Options | None = None,
        position: str | None = None,
        portable: bool = False,
    ) -> None:
        origin = in_this_runtime(game)._matchmaker.match(sides, mode, options, position).origin
        self._prepare(origin, size, _read_codes(policies, origin.players), portable)

    def _prepare(self, origin: State, size: int, codes: list[int], portable: bool) -> None:
        if not isinstance(origin, NativeState):
            raise UsageError("A batch of battles needs the compiled engine.")
        observer = Observer(origin, portable)
        self._arguments, self.slots = (origin, size, codes, portable), observer.slots
        self.players, self.action_count = origin.players, origin.action_count
        self.feature_names, self.low, self.high = observer.names, observer.low, observer.high
        self.size = whole_number(
            "The size", size, 1, _MOST_ENTRIES // (observer.size + self.action_count + 64)
        )
        self._shapes = (self.size, self.players, self.action_count, observer.size)
        self._batch = origin._workspace.core_tables.core.Batch(
            origin, observer.encoder, codes, self.size, self.action_count
        )
        self._lock = threading.Lock()
        self._is_ready = False

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            lanes = self._batch.copy_lanes() if self._is_ready else None
        attributes = {name: value for name, value in vars(self).items() if name not in _MADE_AGAIN}
        return {"attributes": attributes, "build": self._build(), "lanes": lanes}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored["attributes"])
        self._prepare(*self._arguments)
        if stored["lanes"]:
            if stored["build"] != self._build():
                raise Error(
                    "These battles were begun in another build of the game, and cannot go on in this one."
                )
            self._batch.adopt_lanes(*stored["lanes"])
            self._is_ready = True

    def _build(self) -> str:
        return self._arguments[0]._match.layout["fingerprint"]

    def reset(self, seed: int | None = None) -> Step:
        """Starts every row afresh. Row i plays battles i, i + size, i + 2 * size and so on of the seed."""
        seed = read_seed(seed)
        with self._lock:
            self._is_ready = False
            return self._report(self._batch.reset(seed), *self._blank_results())

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action in each battle. If any is illegal, raises `IllegalAction` and takes none."""
        try:
            given = np.asarray(actions)
        except (ValueError, TypeError):
            given = np.empty(0)
        if given.shape != self._shapes[:1] or given.dtype.kind not in "iu":
            raise UsageError(f"Give {self._shapes[0]} whole numbers, one action for each battle.")
        chosen = np.array(given, np.int64, order="C")
        with self._lock:
            if not self._is_ready:
                raise UsageError("Call reset first.")
            if (row := self._batch.first_illegal(chosen)) is not None:
                raise IllegalAction(f"Action {given[row]} is not legal in row {row}.")
            rewards, statuses = self._blank_results()
            self._is_ready = False
            return self._report(self._batch.step(chosen, rewards, statuses), rewards, statuses)

    def _blank_results(self) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        return np.zeros(self._shapes[:2], np.float32), np.zeros(self._shapes[0], np.int8)

    def _report(self, has_choices: bool, rewards: NDArray[np.float32], statuses: NDArray[np.int8]) -> Step:
        if not has_choices:
            raise Error("These battles end before the caller has anything to choose.")
        size, _, action_count, features = self._shapes
        seen, masks = np.empty((size, features), np.float32), np.empty((size, action_count), np.bool_)
        players, battles = np.empty(size, np.int8), np.empty(size, np.uint64)
        self._batch.look(seen, masks, players, battles)
        self._is_ready = True
        truncated = statuses == Status.ABORTED
        return Step(
            seen, masks, players, battles, rewards, (statuses != Status.PLAYING) & ~truncated, truncated
        )


def _read_codes(policies: Sequence[str | None] | None, players: int) -> list[int]:
    listed = [None] * players if policies is None else policies
    is_list = isinstance(listed, list | tuple) and all(isinstance(name, str | None) for name in listed)
    if not is_list or len(listed) != players or None not in listed:
        raise UsageError(
            f"List a policy's name or None for each of the {players} players, with at least one None."
        )
    return [
        PolicyCode.ASK if name is None else read_policies(name, 1, "compiled").codes[0] for name in listed
    ]
