"""The limits of a battle, and the numbers that stand for its outcomes, faults and policies."""

from __future__ import annotations

from enum import IntEnum

CHANCE = -1
"""`State.player` when a die or a draw is due and chance is manual."""


NOBODY = -2
MOST_PLAYERS = 8
MOST_STEPS = 1_000_000
MOST_TURNS = 100_000_000
MOST_DEPTH = 500
MOST_LASTING = 8192
MOST_MEMORY = 32_768
MOST_ROOM = {"lasting": MOST_LASTING, "memory": MOST_MEMORY, "offers": 4096, "phrases": 8000}
MOST_MEASURES = 16
MOST_TALLIED = 1 + MOST_PLAYERS + MOST_MEASURES
"""One battle adds to a tally its result, its scores and its measures."""
MOST_ALIKE_DICE = 255
"""A pool has a byte for each of 16 faces."""
MOST_RECORDS = 200_000
"""A log keeps to its dice and choices past this length, which only an endless battle reaches."""

Room = tuple[tuple[str, int], ...]
"""The capacities that a battle's cards need beyond those of the usual build."""


class Status(IntEnum):
    PLAYING = 0
    WON = 1
    DRAWN = 2
    ABORTED = 3


class PolicyCode(IntEnum):
    """How a seat's choices are answered. `SEARCH + n` searches with n playouts."""

    ASK = 0
    RANDOM = 1
    STANDARD = 2
    BEST = 3
    SEARCH = 4


class Fault(IntEnum):
    OVERFLOW = 1
    OUT_OF_RANGE = 2
    DIVISION_BY_ZERO = 3
    NONE_USED = 4
    NO_OPTION = 5
    TOO_DEEP = 6
    TOO_LONG = 7
    TOO_MANY_LASTING = 8
    POOL = 9
    REFUSED = 10
    NO_RESULT = 11
    FIXED_TAG = 12
    TOO_MANY_TURNS = 13
    NO_ROOM = 14
    TOO_MANY_TRIGGERS = 15


FAULT_REASONS = {
    Fault.OVERFLOW: "a number grew past 32 bits",
    Fault.OUT_OF_RANGE: "a number left its declared range",
    Fault.DIVISION_BY_ZERO: "a number was divided by zero",
    Fault.NONE_USED: "the rules needed something and found none",
    Fault.NO_OPTION: "there was nothing to choose from",
    Fault.TOO_DEEP: f"triggers and rules set each other off more than {MOST_DEPTH} deep",
    Fault.TOO_LONG: f"the battle took more than {MOST_STEPS:,} steps",
    Fault.TOO_MANY_LASTING: "lasting abilities piled up without end",
    Fault.POOL: "a pool lacked the die to take out, or had no room for another",
    Fault.REFUSED: "the rules refused to go on",
    Fault.NO_RESULT: "a routine ended without giving its result",
    Fault.FIXED_TAG: "a tag changed that the kind does not list under `changing tags`",
    Fault.NO_ROOM: "more pieces or records were made than their `up to` allows",
    Fault.TOO_MANY_TRIGGERS: "more triggers waited at once than `capacity triggers` allows",
    Fault.TOO_MANY_TURNS: f"the battle passed its step limit: its loops need over {MOST_TURNS:,} turns",
}


LINE_BITS = 20
"""A fault's place is its file's number, shifted by this, plus its line."""


def place_at(file: int, line: int) -> int:
    return file << LINE_BITS | min(line, (1 << LINE_BITS) - 1)


def file_and_line(place: int) -> tuple[int, int]:
    return divmod(place, 1 << LINE_BITS)


class Encoding(IntEnum):
    """How a cell of the state enters an observation."""

    NUMBER = 0
    MEMBER = 1
    SET = 2
    POOL = 3


class Doing(IntEnum):
    """A step by which the action in progress enters an observation."""

    OPEN = 0
    CLOSE = 1
    # These three close it, unless the player is that seat or knows that piece, or that line and its holder.
    NEED_SEAT = 2
    NEED_PIECE = 3
    NEED_LINE = 4
    MARK = 5
    NUMBER = 6
    MEMBER = 7
