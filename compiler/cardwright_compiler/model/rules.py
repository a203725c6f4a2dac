"""A game's checked rules: what it declares, and the IR of its routines.

A `str` that names a function is a key of `Rules.functions`. The functions marked "card time" are run by
`cards.printed.PrintedRules`, with the values of the phrase's slots as their arguments.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum

from cardwright.contract.catalog import Audience, DomainSort, Meanings, Shape

from ..diagnostics import SourceFile, Span
from ..ir.nodes import Const, Function, Variable
from ..ir.program import Measure
from ..ir.types import HOLDER, Type
from ..ir.variables import KindVariables, kind_variables
from .additions import AddedName, Addition
from .phrases import Phrase, Requirement
from .wordings import Wordings


@dataclass
class Domain:
    name: str
    sort: DomainSort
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
    is_shown: bool = True  # in pictures
    is_capped: bool = False
    seen_by: Audience = Audience.EVERYONE
    until: str | None = None  # the period whose end resets it
    vocabulary: str | None = None  # of the phrase that it holds

    @property
    def is_set_of_owners(self) -> bool:
        """A flag is stored as the set of the members that have it."""
        return self.variable.type != self.type and self.type.shape == Shape.FLAG

    @property
    def holder(self) -> Variable:
        """Whose the phrase is that it holds."""
        return replace(self.variable, name=f"{self.variable.name}.holder", type=HOLDER, default=0)


@dataclass(frozen=True)
class Period:
    name: str
    end: int  # the number that stands for its end; the next one's is one more
    within: str | None


@dataclass
class Zone:
    name: str
    kind: str
    of: str | None
    index: str | None
    first: int
    count: int
    seen_by: Audience
    is_ordered: bool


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
    secret: bool = False
    changes_owner: bool = False
    has_tokens: bool = False

    @property
    def is_ordered(self) -> bool:
        return any(zone.is_ordered for zone in self.zones)

    @property
    def variables(self) -> KindVariables:
        return kind_variables(self.name, self.faces)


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


class RoutineSort(StrEnum):
    FUNCTION = "function"
    TABLE = "table"
    VALUE = "value"
    PROCEDURE = "procedure"
    EVENT = "event"
    ACTION = "action"
    VOCABULARY = "vocabulary"


OVERLOADED = (RoutineSort.FUNCTION, RoutineSort.TABLE, RoutineSort.PROCEDURE)


@dataclass
class Signature:
    """A function, table, procedure, value, event, action or vocabulary, as its callers see it."""

    sort: RoutineSort
    name: str
    function: str
    parameters: list[tuple[str, Type]]
    result: Type
    span: Span
    acts: bool = False
    fixed: bool = False
    shown_as: str | None = None
    in_chosen_order: bool = False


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
    scores: int = 0  # so many of the measures, which come first
    zero_sum: bool = False
    maximizes: str | None = None
    muster: str | None = None
    play: str = ""


class PointSort(StrEnum):
    HANDLER = "handler"
    PHRASE = "phrase"
    PROCEDURE = "procedure"


@dataclass(frozen=True)
class Point:
    """Something that scenarios should run. Only a handler can be switched off."""

    sort: PointSort
    name: str
    span: Span


@dataclass(eq=False)
class Rules:
    name: str
    files: list[SourceFile] = field(default_factory=list)
    modules: set[SourceFile] = field(default_factory=set)  # those of the files that are library modules
    domains: dict[str, Domain] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    default_kind: str | None = None
    card_types: dict[str, CardType] = field(default_factory=dict)
    constants: dict[str, Const] = field(default_factory=dict)
    tag_groups: dict[str, int] = field(default_factory=dict)
    additions: list[Addition] = field(default_factory=list)  # from cards and sheets, spelt as the game does
    added_tags: dict[str, AddedName] = field(default_factory=dict)  # those that no rules file has
    doubtful_tags: set[str] = field(default_factory=set)  # of those, the ones from a doubtful heading alone
    added_groups: set[str] = field(default_factory=set)
    members: dict[str, list[Const]] = field(default_factory=dict)  # enums may share a member's name
    dice: dict[str, tuple[Type, tuple[int, ...]]] = field(default_factory=dict)
    fields: dict[tuple[str | None, str], Field] = field(default_factory=dict)
    zones: dict[tuple[str | None, str], Zone] = field(default_factory=dict)
    options: dict[str, Field] = field(default_factory=dict)
    periods: dict[str, Period] = field(default_factory=dict)
    token_names: dict[tuple[str, str], Span] = field(default_factory=dict)  # by kind and card, in the rules
    pronouns: dict[str, Pronoun] = field(default_factory=dict)
    routines: dict[str, list[Signature]] = field(default_factory=dict)
    vocabularies: dict[str, Signature] = field(default_factory=dict)
    phrases: list[Phrase] = field(default_factory=list)  # phrases[n].number is n + 1
    wordings: Wordings = field(default_factory=Wordings)
    modes: dict[str, Mode] = field(default_factory=dict)
    default_mode: str = ""
    functions: dict[str, Function] = field(default_factory=dict)
    meanings: Meanings = field(default_factory=lambda: Meanings(modes={}, phrases=[], tag_slots=[]))
    phrase_of: dict[str, int] = field(default_factory=dict)  # for each function of a phrase, its number
    peeking: set[str] = field(default_factory=set)  # the functions that name a hidden zone or secret value
    about_this: set[str] = field(default_factory=set)  # the handlers that hear only of their own piece
    points: list[Point] = field(default_factory=list)
    rows: dict[str, list[str]] = field(default_factory=dict)  # what each row of the linker's domains is for

    @property
    def token_kinds(self) -> list[Kind]:
        return [kind for kind in self.kinds.values() if kind.has_tokens]

    @property
    def records(self) -> list[str]:
        return [name for name, domain in self.domains.items() if domain.sort == DomainSort.RECORD]

    def fields_of(self, owner: str | None) -> list[Field]:
        return [found for found in self.fields.values() if found.of == owner]
