"""A game's checked rules: what it declares, and the IR of its routines.

A `str` that names a function is a key of `Rules.functions`. The functions marked "card time" are run by
`reference.printed.PrintedRules`, with the values of the phrase's slots as their arguments.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..diagnostics import Span
from ..ir.types import Type
from ..ir.variables import KindVariables

if TYPE_CHECKING:
    from ..ir.nodes import Const, Function, Variable


@dataclass
class Domain:
    name: str
    sort: str  # enum, tag, player, kind, grid, number or internal
    size: int  # the most that any mode has
    members: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    hexagonal: bool = False


@dataclass
class Field:
    """A field, option or printed stat."""

    name: str
    type: Type
    variable: Variable
    span: Span
    of: str | None = None
    index: str | None = None
    default: int = 0
    required: bool = False  # a stat with no default
    words: dict[str, int] = field(default_factory=dict)  # what may be typed in place of a stat's number


@dataclass
class Zone:
    name: str
    kind: str
    of: str | None
    index: str | None
    first: int
    count: int
    seen_by: str


@dataclass(frozen=True)
class Requirement:
    test: str  # card time
    message: str
    span: Span


@dataclass
class Parts:
    block: str  # the word that opens such a block on a card
    kind: str
    variable: Variable


@dataclass
class Kind:
    name: str
    number: int
    span: Span
    faces: int = 1
    back: int = 0
    changing_tags: int = 0
    stats: dict[str, Field] = field(default_factory=dict)
    parts: dict[str, Parts] = field(default_factory=dict)  # by the name that the rules use
    zones: list[Zone] = field(default_factory=list)  # those that hold this kind
    requirements: list[Requirement] = field(default_factory=list)
    active: str | None = None
    active_in: str = ""  # the zone or flag that `active in` names, if it is that simple
    silenced: str | None = None
    listeners: int = 0
    groups: int = 0
    secret: bool = False
    changes_owner: bool = False

    @property
    def variables(self) -> KindVariables:
        return KindVariables(self.name, self.faces)


@dataclass
class CardType:
    name: str
    kind: str
    span: Span
    tag: int
    tags: int = 0  # a mask of its own tag and those that it implies
    stats: list[str] = field(default_factory=list)
    requirements: list[Requirement] = field(default_factory=list)
    lends: str | None = None
    lends_to: str | None = None  # the kind
    lends_to_many: bool = False


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class SlotUse:
    slot: int


@dataclass(frozen=True)
class Alternatives:
    """One of several runs. `[words]` has an empty run beside its own."""

    runs: tuple[Pattern, ...]


Pattern = tuple[Words | SlotUse | Alternatives, ...]

Template = tuple[str | int, ...]
"""Text in which a number stands for what was typed in that slot."""


@dataclass
class Slot:
    """A hole in a pattern, or a line that the phrase itself spells out (form "literal").

    Forms, and what `of` names: number and signed; range (`type` is a set, `low` and `high` bound it);
    member and list (a domain; `allowed` masks its members); vocabulary (one, or "trigger"); keyword and
    literal (the kind that holds it); name and card (a kind; `count` spares); own_name.
    """

    name: str
    form: str
    type: Type
    span: Span
    of: str = ""
    role: str = "value"  # value, phrase, included, granted or lasting; a fixed vocabulary gives a value
    low: int = 0
    high: int = 0
    allowed: int = -1
    count: int = 0
    default: int | None = None
    awaits_test: bool = False  # it may be left out and has no default, so `present` must ask
    literal: Template = ()
    condition: str | None = None  # card time; the literal is left out (None) when it is false


@dataclass
class Phrase:
    """A phrase declared for several kinds is one `Phrase` for each."""

    number: int  # from 1; phrase 0 does nothing, and fills an optional slot that was left out
    vocabulary: str  # keyword, sentence, trigger, or a vocabulary's name
    texts: list[str]
    span: Span
    kind: str | None = None  # None if it fits a line of any kind
    name: str = ""
    patterns: list[Pattern] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    reminder: Template = ()
    labels: list[tuple[str, str | None]] = field(default_factory=list)  # each with its test, at card time
    requirements: list[Requirement] = field(default_factory=list)
    excludes: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    stacks: bool = False
    fixed: str | None = None  # card time: the value of a phrase of a fixed vocabulary
    assigns: set[str] = field(default_factory=set)  # the pronouns that it is a candidate for
    reads: set[str] = field(default_factory=set)  # pieces, cells and players only
    hears: set[str] = field(default_factory=set)  # the events that it has handlers for
    raises: set[str] = field(
        default_factory=set
    )  # the events that its own code can set off, but for departures
    sees: set[str] = field(default_factory=set)  # the fields of the battle that its own code reads
    sets: set[str] = field(default_factory=set)  # and those that it writes
    uses_pronouns: bool = False  # any that a lasting ability remembers
    memory: int = 0
    listener: int | None = None
    bound: list[int] = field(default_factory=list)
    unbound: list[int] = field(default_factory=list)
    offers: str | None = None
    methods: dict[str, str] = field(default_factory=dict)  # its function for each dispatcher

    @property
    def title(self) -> str:
        return self.name or self.texts[0]


@dataclass
class Signature:
    """A function, table, procedure, value, event, action or vocabulary, as its callers see it."""

    sort: str
    name: str
    function: str
    parameters: list[tuple[str, Type]]
    result: Type
    span: Span
    acts: bool = False
    fixed: bool = False
    shown_as: str | None = None


@dataclass
class Pronoun:
    name: str
    variable: Variable
    has_start: bool
    span: Span


@dataclass(frozen=True)
class Supply:
    span: Span
    army: str | None = None
    kind: str | None = None
    test: str | None = None  # card time
    copies: str | None = None  # card time


@dataclass(frozen=True)
class Measure:
    name: str
    type: Type
    low: int
    high: int
    function: str


@dataclass
class Mode:
    name: str
    number: int
    span: Span
    program: str
    fewest_players: int = 2
    most_players: int = 2
    teams: dict[int, int] = field(default_factory=dict)
    takes_sides: bool = True
    presets: dict[str, int] = field(default_factory=dict)
    supply: list[Supply] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    measures: list[Measure] = field(default_factory=list)
    maximizes: str | None = None
    muster: str | None = None
    play: str = ""


@dataclass(frozen=True)
class Point:
    """Something that scenarios should run. Only a handler can be switched off."""

    sort: str  # handler, phrase or procedure
    name: str
    span: Span


@dataclass(eq=False)
class Rules:
    name: str
    files: list[str] = field(default_factory=list)
    domains: dict[str, Domain] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    default_kind: str | None = None
    card_types: dict[str, CardType] = field(default_factory=dict)
    constants: dict[str, Const] = field(default_factory=dict)
    tag_groups: dict[str, int] = field(default_factory=dict)
    members: dict[str, list[Const]] = field(default_factory=dict)  # enums may share a member's name
    dice: dict[str, tuple[Type, tuple[int, ...]]] = field(default_factory=dict)
    fields: dict[tuple[str | None, str], Field] = field(default_factory=dict)
    zones: dict[tuple[str | None, str], Zone] = field(default_factory=dict)
    options: dict[str, Field] = field(default_factory=dict)
    pronouns: dict[str, Pronoun] = field(default_factory=dict)
    routines: dict[str, list[Signature]] = field(default_factory=dict)
    vocabularies: dict[str, Signature] = field(default_factory=dict)
    phrases: list[Phrase] = field(default_factory=list)  # phrases[n].number is n + 1
    modes: dict[str, Mode] = field(default_factory=dict)
    default_mode: str = ""
    functions: dict[str, Function] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)
