"""How a waiting battle says what it is in the middle of.

Each statement of the rules at which a battle can wait is an *activity*. A machine gives the activities under
way, outermost first, each with a tuple of numbers: the locals that it holds. An int here is a position in
that tuple, and a key that would be empty is left out.
"""

from __future__ import annotations

from typing import Required, TypedDict

from .catalog import ValueType

NO_KEEPER = -1
HOLDER_STRIDE = 1024
"""Where pieces come and go, a holder's higher part tells whose line it has."""

Keepers = list[int]
"""Who may know something that a secret answer led to: only a seat that is at all these positions."""

UnderWay = list[tuple[int, tuple[int, ...]]]
"""Each activity's number in the layout, with its values."""


class Held(TypedDict, total=False):
    name: Required[str]
    type: Required[ValueType]
    at: Required[int]
    keepers: Keepers
    describes: list[Held]  # in a prompt, the pieces that must be known for it to be shown


class Taken(TypedDict, total=False):
    """An option of a menu, whose block is still running."""

    base: Required[int]  # its first action
    member: int
    keepers: Keepers


class Activity(TypedDict, total=False):
    routine: Required[str]  # empty for one that no view shows
    step: Required[int]  # among the routine's activities, from 1
    is_announced: bool  # the routine has told everyone something, so it is no secret that it runs
    keepers: Keepers  # of the way to this statement
    node: int
    holder: int
    values: list[Held]
    veiled: list[tuple[str, str]]  # a name, and the secret variable that has its value during the wait
    taken: list[Taken]
    telling: list[
        int
    ]  # in a match with one of these phrases, or with 0 in any, a redeal would leave a secret here
    tells_by_options: bool  # and that is only the options of this choice
    # The rest are a choice's.
    verbs: list[int]  # the first action of each range that it may offer
    prompts: list[list[str | int]]  # a number stands for that one of `holes`
    which: Held  # the prompt's number, if there are several
    holes: list[Held]
    subject: Held
    is_worded: bool  # the rules gave the prompt


class Question(TypedDict):
    """Something that a machine can work out about any piece of a kind."""

    kind: str
    stat: str  # as it is now; if empty, the piece that this one is attached to
    type_tag: int  # of the card type that it is for, or -1
    bearer: str  # the kind that it may be attached to


class Peeking(TypedDict):
    """What can make the answer to a `Question` depend on a secret."""

    always: bool  # the game's own rules can
    phrases: list[int]  # these can, on any card
    changing: list[int]  # these can, where they are printed on a piece of one of the `kinds`
    kinds: list[str]  # their pieces may work while they are hidden


FrameValue = tuple[int, int]
"""Where a compiled frame has a value: its first word and how many. With no words, the value itself."""
