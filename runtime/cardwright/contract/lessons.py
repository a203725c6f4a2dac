"""What an engine writes down of self-play, for the policy `trained` to learn from."""

from __future__ import annotations

from typing import NamedTuple


class Matrices(NamedTuple):
    """Two sparse matrices, in 32-bit numbers. Their product has a row for each decision."""

    starts: bytes
    columns: bytes
    values: bytes
    # Each column is a term in a lane, and here a row over the weights.
    term_starts: bytes
    weights: bytes
    shares: bytes


class Lessons(NamedTuple):
    """What some battles of self-play show."""

    choices: Matrices  # the terms of the option that was taken, less those that were expected
    positions: Matrices  # a row is empty where the position was not judged
    seats: bytes  # one byte for each decision
    endings: list[tuple[int, list[int]]]  # for each battle, the decisions up to its end and what it tallies
    work: int
