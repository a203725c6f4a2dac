"""The names of the functions that one stage calls and another defines. Nothing reads a name back.

Each has a space in it, so that none is also an author's.
"""

from __future__ import annotations

import json
from enum import StrEnum

CONTROLLER = "ability controller"
OWNER_OF_HOLDER = "owner of holder"
EXPIRE_AT = "expire at"
EXPIRE_OWN = "expire own"
SURVEY = "survey a piece"


class Method(StrEnum):
    """What one phrase can ask of the phrase in its slot."""

    DO = "do"
    CAN = "can"
    WORTH = "worth"
    READY = "ready"
    EAGERNESS = "eagerness"

    def of(self, vocabulary: str) -> str:
        """The dispatcher that leads to the function of a node's phrase."""
        return f"{self!s} {vocabulary}"


def quoted(text: str) -> str:
    """Text for a function's name, which no name that the compiler makes up can then be mistaken for."""
    return json.dumps(text, ensure_ascii=False)


def has_keyword(kind: str, folded_name: str) -> str:
    return f"{kind} has {quoted(folded_name)}"


def face_with(kind: str) -> str:
    return f"{kind} face with"


def begin_pronouns(kind: str) -> str:
    return f"begin pronouns of {kind}"


def give_to(kind: str) -> str:
    return f"give to {kind}"


def expire_on(kind: str) -> str:
    return f"expire on {kind}"


def put(kind: str) -> str:
    return f"put {kind}"


def put_one(kind: str) -> str:
    return f"put one {kind}"


def reveal(kind: str) -> str:
    return f"reveal {kind}"


def conceal(kind: str) -> str:
    return f"conceal {kind}"


def set_owner(kind: str) -> str:
    return f"set {kind}.owner"


def offers_of(action: str) -> str:
    return f"offers of {action}"


def score_of(action: str) -> str:
    return f"score of {action}"


def take(action: str) -> str:
    return f"take {action}"


def offer_is_open(handler: str) -> str:
    return f"{handler} is open"


def offer_score(handler: str) -> str:
    return f"{handler} score"


def unchanged(value: str) -> str:
    """A value before any handler changes it."""
    return f"{value} unchanged"


def logged(value: str) -> str:
    """A copy of a value that logs each change to it."""
    return f"log {value}"


def set_up(mode: str) -> str:
    return f"set up {mode}"


def order_of(handler: str) -> str:
    return f"{handler} order"


def create(kind: str) -> str:
    return f"create {kind}"


def copy(kind: str) -> str:
    return f"copy {kind}"


def transform(kind: str) -> str:
    return f"transform {kind}"


def destroy(domain: str) -> str:
    return f"destroy {domain}"


def move_to(kind: str) -> str:
    return f"move {kind} within its zone"


def end_period(period: str, on: str = "everyone") -> str:
    return f"end {period} on {on}"


def holding(kind: str) -> str:
    return f"{kind} holding"
