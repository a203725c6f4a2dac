"""Improves weights from the lessons of self-play, by a natural policy gradient.

A critic learns how good each position is. Least squares then finds what each weight's traits added to the
outcome beyond the critic's expectation, and the weights move that way.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from cardwright.contract.lessons import Lessons, Matrices
from cardwright.contract.terms import WEIGHT_UNIT
from cardwright.contract.weights import WEIGHT_COUNT

Vector = NDArray[np.float32]

# Each is how many decisions of evidence it takes to move a weight half way.
_POLICY_RIDGE = 2000
_CRITIC_RIDGE = 1000
_FULL_ROUND = 50_000
"""In a round of fewer decisions the ridge is less, or a small budget would learn nothing."""
_POLICY_PASSES = 8
_CRITIC_PASSES = 8
_STEP = 40
_MOST_CHANGE = 0.2
"""The mean divergence of a round's choices from the last's, in nats."""
_MOST_CHANGE_OF_A_CHOICE = 4
"""In a small round. With so little ridge, one lucky try of a bad option could make it the rule for good."""
_DECAY = 0.01
"""It keeps the policy trying what it has given up."""
_HORIZON = 6
"""In judged positions."""
_LEAST_DOUBT = 0.1


class Batch(NamedTuple):
    lessons: Lessons
    outcomes: list[list[float]]  # for each battle and seat, from -1 to 1


class _Design:
    """A row for each decision and a column for each weight, kept as two factors for each batch."""

    def __init__(self, factors: Sequence[tuple[Any, Any]]) -> None:
        self.factors = factors
        self._ends = np.cumsum([rows.shape[0] for rows, _ in factors])[:-1]

    def times(self, vector: Vector) -> Vector:
        return np.concatenate([rows @ (terms @ vector) for rows, terms in self.factors])

    def solve(self, gradient: Vector, sizes: Vector, ridge: float, passes: int) -> tuple[Any, Vector]:
        """The weights that it touches, and their ridge regression. `gradient` is targets times `sizes`."""
        terms, used = _stacked([terms for _, terms in self.factors])
        ridge *= min(1, len(gradient) / _FULL_ROUND)
        rows = [rows for rows, _ in self.factors]
        turned, turned_terms = [part.T for part in rows], terms.T
        columns = np.cumsum([part.shape[1] for part in rows])[:-1]
        own_sizes = np.split(sizes, self._ends)

        def back(parts: Sequence[Any], vectors: Sequence[Vector]) -> Vector:
            return np.concatenate([part @ vector for part, vector in zip(parts, vectors, strict=True)])

        def normal(vector: Vector) -> Vector:
            parts = zip(rows, np.split(terms @ vector, columns), own_sizes, strict=True)
            found: Vector = turned_terms @ back(turned, [size * (part @ v) for part, v, size in parts])
            return found + np.float32(ridge) * vector

        diagonal = _squared(terms).T @ back([_squared(part).T for part in rows], own_sizes) + np.float32(
            ridge
        )
        shape = len(used), len(used)
        solution, _ = cg(
            LinearOperator(shape, normal, dtype=np.float32),
            turned_terms @ back(turned, np.split(gradient, self._ends)),
            M=LinearOperator(shape, lambda vector: vector / diagonal, dtype=np.float32),
            maxiter=passes,
        )
        return used, solution


def _squared(matrix: Any) -> Any:
    return csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def _stacked(parts: Sequence[Any]) -> tuple[Any, Any]:
    """One above the other, with only the columns that are used; and the numbers of those."""
    indices = np.concatenate([part.indices for part in parts])
    is_used = np.zeros(WEIGHT_COUNT, bool)
    is_used[indices] = True
    used = np.flatnonzero(is_used)
    places = np.empty(WEIGHT_COUNT, np.int32)
    places[used] = np.arange(len(used), dtype=np.int32)
    starts = np.cumsum(np.concatenate([[0], *(np.diff(part.indptr) for part in parts)]), dtype=np.int32)
    data = np.concatenate([part.data for part in parts])
    return csr_array((data, places[indices], starts), shape=(len(starts) - 1, len(used))), used


def _factors(found: Matrices) -> tuple[Any, Any]:
    def matrix(starts: bytes, columns: bytes, values: bytes, width: int) -> Any:
        parts = np.frombuffer(values, np.float32), *(np.frombuffer(p, np.int32) for p in (columns, starts))
        return csr_array(parts, shape=(len(starts) // 4 - 1, width))

    return matrix(*found[:3], len(found.term_starts) // 4 - 1), matrix(*found[3:], WEIGHT_COUNT)


def advantages(batch: Batch, values: Vector, is_judged: NDArray[np.bool_]) -> Vector:
    """How much better each decision turned out than the last judged value, over the seat's next few."""
    seats = np.frombuffer(batch.lessons.seats, np.uint8)
    lengths = np.diff([0, *(end for end, _ in batch.lessons.endings)])
    battles = np.repeat(np.arange(len(lengths)), lengths)
    order = np.argsort(seats, kind="stable")
    seats, battles, is_judged = seats[order], battles[order], is_judged[order]
    values = values[order][np.maximum.accumulate(is_judged * np.arange(len(order)))]
    goes_on = np.append((seats[1:] == seats[:-1]) & (battles[1:] == battles[:-1]), False)
    outcomes = np.array(batch.outcomes, np.float32)[battles, seats]
    found = np.where(goes_on, np.roll(values, -1), outcomes) - values
    reach, span = (goes_on * (1 - np.roll(is_judged, -1) / _HORIZON)).astype(np.float32), 1
    while span < len(found) and reach.max() > 1e-3:
        found[:-span] += reach[:-span] * found[span:]
        reach[:-span] = reach[:-span] * reach[span:]
        span *= 2
    in_order = np.empty_like(found)
    in_order[order] = found
    return in_order


class Learner:
    def __init__(self) -> None:
        self.policy: Vector = np.zeros(WEIGHT_COUNT, np.float32)
        self._critic: Vector = np.zeros(WEIGHT_COUNT, np.float32)
        self._total: Vector = np.zeros(WEIGHT_COUNT, np.float32)
        self._counted = 0

    def steps(self, batches: Sequence[Batch]) -> list[Callable[[], None]]:
        """What learns from these. They may run at once."""
        batches = [batch for batch in batches if batch.lessons.seats]
        if not batches:
            return []
        positions = [_factors(batch.lessons.positions) for batch in batches]
        values = [np.tanh(rows @ (terms @ self._critic)) for rows, terms in positions]
        judged = [np.diff(rows.indptr) > 0 for rows, _ in positions]
        gains = np.concatenate([advantages(*found) for found in zip(batches, values, judged, strict=True)])
        choices = _Design([_factors(batch.lessons.choices) for batch in batches])
        return [
            partial(self._improve_policy, choices, gains),
            partial(self._improve_critic, _Design(positions), np.concatenate(values), gains),
        ]

    def _improve_critic(self, positions: _Design, values: Vector, gains: Vector) -> None:
        """One step of Newton's method."""
        doubt = np.maximum(1 - np.square(values), np.float32(_LEAST_DOUBT))
        used, step = positions.solve(gains, doubt, _CRITIC_RIDGE, _CRITIC_PASSES)
        self._critic[used] += step

    def _improve_policy(self, choices: _Design, gains: Vector) -> None:
        used, direction = choices.solve(gains, np.ones_like(gains), _POLICY_RIDGE, _POLICY_PASSES)
        step = np.zeros_like(self.policy)
        step[used] = _STEP * direction
        changes = choices.times(step)
        share = min(1, (_MOST_CHANGE / max(float(np.mean(np.square(changes))) / 2, 1e-9)) ** 0.5)
        if len(gains) < _FULL_ROUND:
            share = min(share, _MOST_CHANGE_OF_A_CHOICE / max(float(np.abs(changes).max()), 1e-9))
        self.policy *= np.float32(1 - _DECAY)
        self.policy += step * np.float32(share)

    def count_in(self) -> None:
        self._total += self.policy
        self._counted += 1

    def weights(self) -> bytes:
        return _whole_numbers(self.policy)

    def mean_weights(self) -> bytes:
        """Of the policies that were counted in. Their errors partly cancel."""
        return _whole_numbers(self._total / np.float32(max(1, self._counted)))


def _whole_numbers(weights: Vector) -> bytes:
    return np.clip(np.rint(weights * WEIGHT_UNIT), -32767, 32767).astype(np.int16).tobytes()
