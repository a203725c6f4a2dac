"""The typed IR. Expressions change nothing; whatever acts, rolls or asks is a statement.

A `place` names a source line for a fault (see `cardwright._engine.LINE_BITS`).
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any, TypeVar, cast, dataclass_transform

from ..diagnostics import Span
from .types import Type

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True)
def node(cls: _Class) -> _Class:
    made: Any = dataclass(frozen=True, slots=True)
    return cast(_Class, made(cls))


class Region(Enum):
    """Where in a state a variable lies. The last two take only the room that a battle needs."""

    FIXED = auto()
    ROW_COUNT = auto()  # in the header, since it gives a snapshot's size
    MEMORY = auto()  # after the fixed variables; the match's cards give its length
    ROW = auto()  # one column of the rows that end a state, one for each lasting ability


@node
class Variable:
    """Cells that belong to the state, the match, scratch space (which no pause outlasts) or the module."""

    name: str
    space: str
    type: Type
    dimensions: tuple[str | int, ...] = ()  # domains, or fixed lengths
    default: int = 0
    region: Region = Region.FIXED


@node
class Site:
    """A place in the rules that tells something, rolls or asks."""

    kind: str
    name: str
    place: int
    text: tuple[str | int, ...] = ()
    values: tuple[tuple[str, Type], ...] = ()
    secret: bool = False
    faces: tuple[int, ...] = ()
    describes: tuple[tuple[int, int], ...] = ()  # a value, and the value that is the secret piece it is about


# ---- Expressions


@node
class Expr:
    type: Type


@node
class Const(Expr):
    value: int


@node
class Local(Expr):
    name: str


@node
class Read(Expr):
    variable: Variable
    indexes: tuple[Expr, ...] = ()


@node
class Lookup(Expr):
    name: str
    table: tuple[int, ...]
    index: Expr


@node
class Op(Expr):
    """One of `operations.OPERATIONS`. With no place, it is known not to fault."""

    name: str
    operands: tuple[Expr, ...]
    place: int = 0


@node
class Call(Expr):
    function: str
    arguments: tuple[Expr, ...]


@node
class Either(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@node
class Fold(Expr):
    """Visits the members of `source` that pass `test`, in order."""

    how: str  # every, any, sum, union, highest, lowest, with_highest or with_lowest
    member: Local
    source: Expr
    test: Expr
    value: Expr
    place: int = 0


@node
class Argument(Expr):
    """The value in a slot of a card's phrase. `earlier` has the types of the slots before it."""

    node: Expr
    earlier: tuple[Type, ...]


@node
class ModeIs(Expr):
    mode: str


# ---- Statements


@node
class Statement:
    pass


Body = tuple[Statement, ...]


@node
class Assign(Statement):
    target: Local
    value: Expr


@node
class Write(Statement):
    variable: Variable
    indexes: tuple[Expr, ...]
    value: Expr


@node
class Invoke(Statement):
    target: Local | None
    function: str
    arguments: tuple[Expr, ...]


@node
class If(Statement):
    test: Expr
    then: Body
    otherwise: Body = ()


@node
class Case:
    value: int
    body: Body


@node
class Switch(Statement):
    value: Expr
    cases: tuple[Case, ...]


@node
class Loop(Statement):
    body: Body


@node
class Each(Statement):
    member: Local
    source: Expr
    body: Body


@node
class EachAbility(Statement):
    """A loop over the nodes of one listening phrase that a piece has now, with their lasting slots."""

    kind: str
    listener: int
    piece: Expr
    node: Local
    slot: Local
    body: Body

    @property
    def function(self) -> str:
        """What moves its cursor on."""
        return f"{self.kind} next ability"


@node
class Break(Statement):
    pass


@node
class Continue(Statement):
    pass


@node
class Block(Statement):
    label: str
    body: Body


@node
class Leave(Statement):
    """Goes to the end of the block with this label."""

    label: str


@node
class Return(Statement):
    value: Expr | None = None


@node
class Log(Statement):
    """Its values are worked out only while logging. One that faults reads 0 or none."""

    site: Site
    node: Expr
    values: tuple[Expr, ...] = ()


@node
class Roll(Statement):
    target: Local
    site: Site


@node
class Pick(Statement):
    """A random member of a set. It logs itself, unless there was only one."""

    target: Local
    site: Site
    source: Expr


@node
class Group:
    """Some options of a choice: the members of a set, or with no `member` one option behind a flag."""

    text: str
    options: Expr
    score: Expr
    member: Local | None = None
    base: int = 0  # its first action number, given when the mode is lowered


@node
class Choose(Statement):
    """Sets `target` to the position of the group chosen, and that group's member."""

    target: Local
    site: Site
    player: Expr
    groups: tuple[Group, ...]
    optional: bool = False  # with no option it gives -1, and does not fault


@node
class Finish(Statement):
    winner: Expr  # a team, or -1 for a draw


@node
class Fail(Statement):
    fault: int
    place: int


@node
class Step(Statement):
    """Counts towards the limit that ends an endless battle. Work that only asks has a count of its own."""

    place: int
    acts: bool


@node
class Turn(Statement):
    """Counts towards the limit on loop turns and calls. Only the optimiser makes these."""

    place: int
    count: int = 1


@node
class Attempt(Statement):
    """A fault ends this body and no more. Only the optimiser makes these."""

    body: Body


@node
class Mark(Statement):
    """Notes that one of `Rules.points` ran."""

    point: int


class Role(IntEnum):
    """Where recursion is best counted: the lower the role, the less a battle without such cards pays."""

    SENTENCE = 0
    LISTENERS = 1
    ROUTINE = 2
    PHRASE = 3  # it walks a card's line, which is finite


@node
class Function:
    name: str
    parameters: tuple[Local, ...]
    result: Type
    body: Body
    acts: bool = False
    span: Span | None = None
    place: int = 0
    tabulated: bool = False  # it reads nothing of the battle
    rare: bool = False  # it should stay out of its callers' way
    role: Role = Role.ROUTINE
    asks_cards: bool = False  # its answer often depends on the match's cards alone
    direct: bool = False  # only playouts run it, so it neither pauses nor logs
