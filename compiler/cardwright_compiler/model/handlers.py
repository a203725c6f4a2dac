"""What the checker hands to the linker: the rules, and the handlers that are yet to be joined to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..ir.nodes import Expr, Local, Space, Variable
from ..ir.types import HOLDER, LASTING_SLOT, NODE, SMALLEST
from .rules import Rules, Signature

NODE_PARAMETER = Local(NODE, "node")
HOLDER_PARAMETER = Local(HOLDER, "holder")
SLOT_PARAMETER = Local(LASTING_SLOT, "lasting_slot")


NOT_DUE = SMALLEST
"""In place of its order, from a handler that would do nothing."""


class Stage(StrEnum):
    ON = "on"
    BEFORE = "before"
    OFFER = "offer"
    CHANGE = "change"


@dataclass(frozen=True)
class Listener:
    """A checked handler.

    Its function takes the node, holder and lasting slot of a phrase, if it has one, then a value's result
    so far, then the hook's arguments.
    """

    function: str
    order: tuple[int, int, bool, str, int]
    phrase: int  # its number, or 0 for a rule of the game
    bound: int | None = None  # the parameter that must be `this`
    anywhere: bool = False  # it works outside the kind's active set
    assigns: tuple[int, ...] = ()
    yours: int | None = None  # the parameter that must be `you`
    fixed: tuple[tuple[int, int], ...] = ()  # the parameters that must be one member, and those members
    has_order: bool = False  # its place is worked out in the battle, by the function `order_of` it


@dataclass(frozen=True)
class Grant:
    """A `grants` clause. Its function takes a node, holder and lasting slot, and gives a set of `kind`."""

    function: str
    phrase: int
    ability: Expr
    kind: str


@dataclass(frozen=True)
class CheckedGame:
    rules: Rules
    listeners: Mapping[tuple[str, Stage], Sequence[Listener]]  # by hook and stage
    grants: Sequence[Grant]
    asked_keywords: frozenset[str]  # those that a `has` tests in a battle
    card_time: Sequence[str]  # the functions that may read only what is printed


def changed_argument(hook: Signature, position: int) -> Variable:
    """Where a `before` handler leaves an argument that it may have changed."""
    name, of_type = hook.parameters[position]
    return Variable(f"{hook.name}:{name}", Space.SCRATCH, of_type)
