"""The typed IR. Expressions change nothing; whatever acts, rolls or asks is a statement.

A `place` names a source line for a fault (see `cardwright.contract.codes.LINE_BITS`).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any, ClassVar, TypeVar, cast, dataclass_transform

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.codes import Fault
from cardwright.contract.layout import SiteKind
from cardwright.contract.variables import Builtin, KindVariable

from ..diagnostics import Span
from .operations import Operation
from .types import Type

_Class = TypeVar("_Class", bound=type)


class Level(IntEnum):
    """How far a program has come. Each level is rid of some sorts of node."""

    LINKED = auto()
    LOWERED = auto()
    FLAT = auto()


@dataclass(frozen=True)
class NodeFacts:
    """What the passes know of a sort of node. With these, most need no case of their own for it."""

    children: tuple[str, ...]  # the fields that hold IR, in source order
    defines: tuple[str, ...]  # those of them that are locals to which it gives a value
    faults: bool
    uses_state: bool
    waits: bool  # it may pause the battle
    jumps: bool  # the statement after it never runs
    in_lanes: bool
    lasts_until: Level


@dataclass_transform(frozen_default=True)
def node(
    *children: str,
    defines: tuple[str, ...] = (),
    faults: bool = False,
    uses_state: bool = False,
    waits: bool = False,
    jumps: bool = False,
    in_lanes: bool = True,
    lasts_until: Level = Level.FLAT,
) -> Callable[[_Class], _Class]:
    def make(cls: _Class) -> _Class:
        made: Any = dataclass(frozen=True, slots=True)(cls)
        made.facts = NodeFacts(
            children, defines, faults or waits, uses_state or waits, waits, jumps, in_lanes, lasts_until
        )
        return cast(_Class, made)

    return make


class Node:
    __slots__ = ()
    facts: ClassVar[NodeFacts]
    __match_args__: ClassVar[tuple[str, ...]]

    def __reduce__(self) -> tuple[Any, ...]:
        """Far quicker to load than the way of a dataclass with slots."""
        return type(self), tuple([getattr(self, name) for name in self.__match_args__])


class Space(Enum):
    STATE = auto()
    MATCH = auto()  # the tables that the runtime fills
    SCRATCH = auto()  # no pause outlasts it
    MEMO = auto()  # answers that are worked out once for each match
    MODULE = auto()  # and once for all


class Declared(Enum):
    """The role of a variable that the contract does not name."""

    FIELD = auto()  # or option
    SECRET = auto()  # a value that has a `Veil`
    STAT = auto()
    PARTS = auto()
    PRONOUN = auto()
    KEYWORD = auto()  # whether a printed card has it
    TEMPORARY = auto()


VariableRole = Builtin | KindVariable | NodeColumn | Declared


class Region(Enum):
    """Where a variable lies. Memory and rows take only the room that a battle needs."""

    FIXED = auto()
    ROW_COUNT = auto()  # in the header, since it gives a snapshot's size
    MEMORY = auto()  # after the fixed variables; the match's cards give its length
    CHANGES = auto()  # the run's note of the variables that it wrote, which the optimiser keeps
    PRONOUNS = auto()  # the words that open the fixed variables, which the optimiser copies as one
    ROW = auto()  # one column of the rows that end a state, one for each lasting ability


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    space: Space
    type: Type
    dimensions: tuple[str | int, ...] = ()  # domains, or fixed lengths
    default: int = 0
    region: Region = Region.FIXED
    role: VariableRole = Declared.TEMPORARY
    kind: str = ""  # whose it is
    subject: str = ""  # the stat, card, keyword or pronoun that it is for


@dataclass(frozen=True, slots=True)
class PromptHole:
    value: Local
    describes: tuple[Local, ...]  # the secret pieces whose printed side it was read from


@dataclass(frozen=True, slots=True)
class Prompt:
    """The question of a choice, as the rules word it."""

    texts: tuple[tuple[str | int, ...], ...]  # a number stands for that hole
    holes: tuple[PromptHole, ...]
    which: Local | None  # the number of the text, if there are several


@dataclass(frozen=True, slots=True)
class Site:
    """A place in the rules that logs something, rolls or asks."""

    kind: SiteKind
    name: str
    place: int
    text: tuple[str | int, ...] = ()
    values: tuple[tuple[str, Type], ...] = ()
    secret: bool = False
    faces: tuple[int, ...] = ()
    describes: tuple[tuple[int, int], ...] = ()  # a value, and the value that is the secret piece it is about
    prompt: Prompt | None = None


# ---- Expressions


@node()
class _Value(Node):
    type: Type


@node()
class Const(_Value):
    value: int


@node()
class Local(_Value):
    name: str

    def __hash__(self) -> int:
        return hash(self.name)


@node("indexes")
class Read(_Value):
    variable: Variable
    indexes: tuple[Expr, ...] = ()


@node("index")
class Lookup(_Value):
    name: str
    table: tuple[int, ...]
    index: Expr


@node("operands")
class Op(_Value):
    """With no place, it is known not to fault."""

    operation: Operation
    operands: tuple[Expr, ...]
    place: int = 0


@node("arguments")
class Call(_Value):
    function: str
    arguments: tuple[Expr, ...]


@node("test", "then", "otherwise")
class Either(_Value):
    test: Expr
    then: Expr
    otherwise: Expr


class FoldKind(Enum):
    EVERY = auto()
    ANY = auto()
    SUM = auto()
    UNION = auto()
    HIGHEST = auto()
    LOWEST = auto()
    WITH_HIGHEST = auto()
    WITH_LOWEST = auto()


@node("member", "source", "test", "value", defines=("member",), lasts_until=Level.LOWERED)
class Fold(_Value):
    """Visits the members of `source` that pass `test`, in order."""

    how: FoldKind
    member: Local
    source: Expr
    test: Expr
    value: Expr
    place: int = 0


@node("node", lasts_until=Level.LINKED)
class Argument(_Value):
    """The value in a slot of a card's phrase. `earlier` has the types of the slots before it."""

    node: Expr
    earlier: tuple[Type, ...]


@node(lasts_until=Level.LINKED)
class ModeIs(_Value):
    mode: str


Expr = Const | Local | Read | Lookup | Op | Call | Either | Fold | Argument | ModeIs


# ---- Statements


@node("target", "value", defines=("target",))
class Assign(Node):
    target: Local
    value: Expr


@node("indexes", "value", uses_state=True)
class Write(Node):
    variable: Variable
    indexes: tuple[Expr, ...]
    value: Expr


@node("values")
class Activity(Node):
    """What a view says of a statement while the battle waits in it. Its values are locals or constants."""

    number: int
    values: tuple[Expr, ...]


During = tuple[Activity, ...] | None
"""Outermost first, since inlining adds those of the calls that it removes. None if nobody looks."""


@node("target", "arguments", "during", defines=("target",))
class Invoke(Node):
    target: Local | None
    function: str
    arguments: tuple[Expr, ...]
    during: During = None


@node("test", "then", "otherwise")
class If(Node):
    test: Expr
    then: Body
    otherwise: Body = ()


@node("body")
class Case(Node):
    value: int
    body: Body


@node("value", "cases")
class Switch(Node):
    value: Expr
    cases: tuple[Case, ...]


@node("body")
class Loop(Node):
    body: Body


@node("member", "source", "body", defines=("member",), lasts_until=Level.LOWERED)
class Each(Node):
    member: Local
    source: Expr
    body: Body


@node("piece", "node", "slot", "body", defines=("node", "slot"), lasts_until=Level.LOWERED)
class EachAbility(Node):
    """A loop over the nodes of one listening phrase that a piece has now, with their lasting slots."""

    kind: str
    listener: int
    piece: Expr
    node: Local
    slot: Local
    body: Body

    @property
    def function(self) -> str:
        return next_ability(self.kind)


def holders_of_list(kind: str) -> str:
    """The function that gives the pieces which now have any node of a list."""
    return f"{kind} indirect holders"


def next_ability(kind: str) -> str:
    """The function that moves the cursor of an `EachAbility` on."""
    return f"{kind} next ability"


@node(jumps=True)
class Break(Node):
    pass


@node(jumps=True)
class Continue(Node):
    pass


@node("body")
class Block(Node):
    label: str
    body: Body


@node(jumps=True)
class Leave(Node):
    """Goes to the end of the block with this label."""

    label: str


@node("value", jumps=True)
class Return(Node):
    value: Expr | None = None


@node("node", "values", uses_state=True, in_lanes=False)
class Log(Node):
    """Its values are worked out only while logging. One that faults reads 0 or none."""

    site: Site
    node: Expr
    values: tuple[Expr, ...] = ()


@node("target", "during", defines=("target",), waits=True)
class Roll(Node):
    target: Local
    site: Site
    is_watched: bool = False  # its face is only ever tested, with the FACE operations
    during: During = None


@node("target", "source", "during", defines=("target",), waits=True)
class Pick(Node):
    """A random member of a set. It logs itself, unless there was only one."""

    target: Local
    site: Site
    source: Expr
    during: During = None


@node("options", "score", "member", defines=("member",))
class Group(Node):
    """Some options of a choice: the members of a set, or with no `member` one option behind a flag."""

    text: str
    options: Expr
    score: Expr
    member: Local | None = None
    base: int = 0  # its first action number, given when the mode is lowered


@node("target", "player", "groups", "insists", "during", defines=("target",), waits=True)
class Choose(Node):
    """Sets `target` to the position of the group chosen, and that group's member."""

    target: Local
    site: Site
    player: Expr
    groups: tuple[Group, ...]
    optional: bool = False  # with no option it gives -1, and does not fault
    insists: Expr | None = None  # whether a lone option is put to the player, as in a secret choice
    during: During = None


Waiting = Invoke | Roll | Pick | Choose
"""The statements in which a battle may wait."""


@node("winner", faults=True, uses_state=True, jumps=True)
class Finish(Node):
    winner: Expr  # a team, or -1 for a draw


@node(faults=True, jumps=True)
class Fail(Node):
    fault: Fault
    place: int


@node(faults=True)
class Step(Node):
    """Counts towards the limit that ends an endless battle. Work that only asks has a count of its own."""

    place: int
    acts: bool


@node(faults=True)
class Turn(Node):
    """Counts towards the limit on loop turns and calls. Only the optimiser makes these."""

    place: int
    count: int = 1


@node("body", in_lanes=False)
class Attempt(Node):
    """A fault ends this body and no more. Only the optimiser makes these."""

    body: Body


@node(in_lanes=False, lasts_until=Level.LOWERED)
class Mark(Node):
    """Notes that one of `Rules.points` ran."""

    point: int


Simple = Assign | Write | Invoke | Return | Log | Roll | Pick | Choose | Finish | Fail | Step | Turn | Mark
"""The statements that hold no other. Their `facts` say all that most passes need."""

Statement = Simple | If | Switch | Loop | Each | EachAbility | Block | Attempt | Break | Continue | Leave
Body = tuple[Statement, ...]


class Role(IntEnum):
    """Where recursion is best counted: the lower the role, the less a battle without such cards pays."""

    SENTENCE = 0
    LISTENERS = 1
    ROUTINE = 2
    PHRASE = 3  # it walks a card's line, which is finite


class _OftenWalked(Node):
    """`walk` keeps here all that lies under it, and `callees` the functions that it calls."""

    __slots__ = ("called", "walked")


@node("parameters", "body", defines=("parameters",))
class Function(_OftenWalked):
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
    kept: bool = False  # its answers are worth keeping until something that they read is written
    direct: bool = False  # only playouts run it, so it neither pauses nor logs
    keyword: str = ""  # the folded name of the one that it asks whether a piece has
    searches_abilities: bool = False  # it moves a cursor past nodes that apply only at times
    guards: str = ""  # the function that it only calls, while it counts the depth of recursion
    title: str = ""  # what a view calls it, if it is a procedure of the rules' own
    names: tuple[tuple[str, str], ...] = ()  # and each of its locals


class NotLowered(AssertionError):
    """An engine met a node that an earlier stage should have replaced."""
