"""The syntax tree of a .rules file. A node's fields follow its rule in grammar/rules.lark."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar, cast, dataclass_transform

from ..diagnostics import Span

_Class = TypeVar("_Class", bound=type)
Renames = tuple[tuple[str, str], ...]
"""A module's parameters, and the names that `use` puts in their place."""


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: _Class) -> _Class:
    made: Any = dataclass(frozen=True, eq=False)
    return cast(_Class, made(cls))


@node
class Node:
    span: Span


# ---- Expressions


@node
class Name(Node):
    text: str


@node
class Integer(Node):
    value: int


@node
class Text(Node):
    raw: str  # between the quotes, with its escapes
    renames: Renames = ()


@node
class Collection(Node):
    items: tuple[Node, ...] | None


@node
class Attribute(Node):
    owner: Node
    name: Name


@node
class Call(Node):
    callee: Node
    arguments: tuple[Node, ...] | None


@node
class Unary(Node):
    operator: str
    operand: Node


@node
class Binary(Node):
    left: Node
    operator: str
    right: Node


@node
class Either(Node):
    then: Node
    test: Node
    otherwise: Node


@node
class NumberSpan(Node):
    low: Node
    high: Node


@node
class Membership(Node):
    member: Node
    negated: str | None
    container: Node


@node
class IsTest(Node):
    subject: Node
    negated: str | None
    quality: Node


@node
class HasTest(Node):
    subject: Node
    keyword: Text


@node
class Quantified(Node):
    how: str
    member: Name
    source: Node
    test: Node


@node
class Extremes(Node):
    member: Name
    source: Node
    how: str
    value: Node


@node
class Aggregate(Node):
    how: str
    value: Node
    member: Name
    source: Node
    test: Node | None


@node
class Asking(Node):
    text: Text
    test: Node | None = None
    otherwise: Asking | None = None


@node
class Agrees(Node):
    player: Node
    secretly: str | None
    text: Text
    asking: Asking | None
    preference: Node | None


@node
class Roll(Node):
    roller: Node | None
    secretly: str | None
    count: Node | None
    die: Name
    purpose: Text | None


@node
class RandomPick(Node):
    source: Node


@node
class Create(Node):
    card: Node
    owner: Node


@node
class Copy(Node):
    printed: str | None
    piece: Node
    owner: Node


@node
class NewRecord(Node):
    record: Name


@node
class TypeName(Node):
    """A type: `form` is None for a plain name, or else maybe, set, pool, zone or card."""

    form: str | None
    name: Name


# ---- Statements

Block = tuple[Node, ...]


@node
class Let(Node):
    name: Name
    type: Node | None
    value: Node


@node
class Assign(Node):
    target: Node
    operator: str
    value: Node


@node
class Perform(Node):
    value: Node


@node
class Conditional(Node):
    test: Node
    then: Block
    otherwise: Block | Conditional | None


@node
class While(Node):
    test: Node
    body: Block


@node
class Repeat(Node):
    count: Node
    body: Block


@node
class For(Node):
    member: Name
    source: Node
    test: Node | None
    at_once: object
    body: Block


@node
class WithBlock(Node):
    settings: tuple[tuple[Name, Node | None], ...]
    body: Block


@node
class MenuOption(Node):
    text: Text
    member: Name | None
    source: Node | None
    guard: Node | None
    preference: Node | None
    body: Block


@node
class MenuOffers(Node):
    action: Node
    guard: Node | None
    body: Block | None


@node
class MenuOtherwise(Node):
    body: Block


@node
class Menu(Node):
    player: Node
    secretly: str | None
    asking: Asking | None
    items: tuple[MenuOption | MenuOffers | MenuOtherwise, ...]


@node
class Choose(Node):
    player: Node
    secretly: str | None
    verb: str  # chooses or may
    member: Name
    source: Node
    text: Text | None
    asking: Asking | None
    preference: Node | None


@node
class Return(Node):
    value: Node | None


@node
class Jump(Node):
    word: str


@node
class Put(Node):
    pieces: Node
    zone: Node
    position: Node | None


@node
class Transform(Node):
    piece: Node
    card: Node


@node
class Destroy(Node):
    members: Node


@node
class Reveal(Node):
    pieces: Node
    player: Node | None


@node
class Conceal(Node):
    pieces: Node


@node
class Give(Node):
    ability: Name | Text
    holders: Node
    until: Node


@node
class Expire(Node):
    when: Node
    holders: Node | None


@node
class ExpireOn(Node):
    holder: Node


@node
class ExpireThis(Node):
    pass


@node
class Say(Node):
    listener: Node | None
    text: Text


@node
class Refuse(Node):
    text: Text


@node
class Declare(Node):
    winner: Node | None = None


Statement = (
    Let
    | Assign
    | Perform
    | Conditional
    | While
    | Repeat
    | For
    | Menu
    | Choose
    | Return
    | Jump
    | WithBlock
    | Put
    | Transform
    | Destroy
    | Reveal
    | Conceal
    | Give
    | Expire
    | ExpireOn
    | ExpireThis
    | Say
    | Refuse
    | Declare
)
