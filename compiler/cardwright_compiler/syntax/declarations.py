"""The syntax tree of declarations and their clauses."""

from __future__ import annotations

from enum import StrEnum

from ..model.handlers import Stage
from ..model.rules import RoutineSort
from .tree import Block, Integer, Name, Node, Text, node

Names = tuple[Name, ...]
Entries = tuple[tuple[Name | Text, Node], ...]
Parameters = tuple[tuple[Name, Node], ...]


@node
class Header(Node):
    role: str  # define, extend or module
    name: Name
    parameters: Names | None = None


@node
class Use(Node):
    module: Name
    arguments: tuple[Name | Text, ...] | None
    prefix: Name | None


@node
class Need(Node):
    """A routine that a module calls, and that the game which uses it must declare."""

    word: str
    name: Name
    parameters: Parameters
    result: Node | None
    use: Use | None = None


@node
class Broken(Node):
    """A declaration that did not parse. Its words are not reported as unknown elsewhere."""

    words: frozenset[str]


@node
class Constant(Node):
    name: Name
    value: Node


@node
class Enum(Node):
    name: Name
    members: Names


@node
class Tags(Node):
    name: Name
    members: Names


@node
class Sections(Node):
    members: Names


@node
class Die(Node):
    name: Name
    of: Name | None
    faces: tuple[Node, ...]


@node
class Grid(Node):
    shape: str
    name: Name
    rows: tuple[int, ...]


@node
class Kind(Node):
    name: Name
    capacity: Integer
    members: Block


@node
class Record(Node):
    name: Name
    capacity: Integer
    members: Block


@node
class Period(Node):
    name: Name
    within: Name | None


@node
class Advice(Node):
    subject: Name | Text
    entries: Entries


@node
class Each(Node):
    name: Name
    members: Block


@node
class CardType(Node):
    name: Name
    kind: Name
    implied: Names | None
    stats: Names | None
    members: Block


@node
class Field(Node):
    name: Name
    index: Name | None
    type: Node
    default: Node | None
    options: tuple[Clause, ...]


@node
class Stored(Node):
    role: str  # state, option, pronoun, remember or measure
    field: Field


@node
class Stat(Node):
    name: Name
    type: Node | None
    word: Name | None
    default: Node | None


@node
class Zone(Node):
    name: Name
    index: Name | None
    kind: Name
    seen_by: Name | None
    in_order: object


@node
class Parts(Node):
    block: Name
    kind: Name
    name: Name


@node
class Requirement(Node):
    test: Node
    message: Text


class ClauseWord(StrEnum):
    """Each is the name of a rule of the grammar."""

    DEFAULT_KIND = "default_kind"
    CAPACITY = "capacity"
    PRINTED = "printed"
    FACES = "faces"
    CHANGING_TAGS = "changing_tags"
    BACK = "back"
    ACTIVE = "active"
    SILENCED = "silenced"
    LENDS = "lends"
    COMES_AND_GOES = "comes_and_goes"
    NOT_SHOWN = "not_shown"
    CAPPED = "capped"
    AFRESH = "afresh"
    SEEN_BY = "seen_by"
    UNTIL = "until"
    REMINDER = "reminder"
    CALLED = "called"
    LABEL = "label"
    STACKS = "stacks"
    IMPLIES = "implies"
    INCLUDES = "includes"
    EXCLUDES = "excludes"
    OVERRIDES = "overrides"
    GRANTS = "grants"
    MENTIONS = "mentions"
    MEANS = "means"
    EXPECTS = "expects"
    REFUSES = "refuses"
    TOLD = "told"
    NEEDS = "needs"
    WORTH = "worth"
    IS_DEFAULT = "is_default"
    PLAYERS = "players"
    TEAMS = "teams"
    NO_SIDES = "no_sides"
    PRESET = "preset"
    SUPPLY_CARDS = "supply_cards"
    SUPPLY_ARMY = "supply_army"
    SCORE = "score"
    MAXIMIZE = "maximize"
    MUSTER = "muster"
    PLAY = "play"


@node
class Clause(Node):
    """Any clause that is a word and a few operands, such as `stacks` or `excludes "A", "B"`."""

    word: ClauseWord
    operands: tuple[object, ...]


@node
class Routine(Node):
    sort: RoutineSort
    name: Name
    parameters: Parameters
    result: Node | None = None
    body: Block = ()
    text: Text | None = None  # what a value is shown as, or what an event says
    manner: str | None = None  # of a vocabulary: acts or fixed
    in_chosen_order: bool = False  # of an event
    entries: Entries = ()  # of a map, in place of a body


@node
class Handler(Node):
    stage: Stage
    hook: Name
    pattern: tuple[Node, ...] | None
    order: Node | None = None
    bindings: tuple[tuple[Name, Node], ...] = ()
    guard: Node | None = None
    preference: Node | None = None
    body: Block = ()
    adjustment: tuple[str, Node] | None = None


@node
class TheRest(Node):
    """Ends a handler's pattern, for the arguments that it leaves out."""


@node
class AnyKind(Node):
    pass


@node
class WordClass(Node):
    name: Name
    patterns: tuple[Text, ...]


@node
class Synonyms(Node):
    usual: Text
    patterns: tuple[Text, ...]


@node
class Category(Node):
    name: Name
    means: Name
    kind: Name | None


@node
class Wording(Node):
    how_often: str | None  # rarely or usually
    patterns: tuple[Text, ...]
    meaning: Text
    fillings: tuple[tuple[Name, Text], ...]


@node
class Wordings(Node):
    word: str  # wordings, rewrites or readbacks
    category: Name
    entries: tuple[Wording, ...]


@node
class Icon(Node):
    names: Names
    words: Text | None


@node
class Phrase(Node):
    vocabulary: Name
    patterns: tuple[Text, ...]
    kinds: Names | AnyKind | None
    body: Block


@node
class Mode(Node):
    name: Name
    like: Name | None
    clauses: Block
