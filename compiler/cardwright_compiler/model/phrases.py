"""The phrases that card lines are made of. A `str` that names a function is a key of `Rules.functions`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from cardwright.contract.catalog import OfferScope, SlotRole

from ..diagnostics import Span
from ..ir.types import Type


@dataclass(frozen=True)
class Requirement:
    test: str  # card time
    message: str
    span: Span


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


class SlotForm(StrEnum):
    """Each comment says what the slot's `of` names."""

    NUMBER = "number"
    SIGNED = "signed"
    RANGE = "range"  # a die; its type is a set, which `low` and `high` bound
    MEMBER = "member"  # a domain, whose members `allowed` masks
    LIST = "list"  # the same
    VOCABULARY = "vocabulary"  # one, or "trigger"
    KEYWORD = "keyword"  # the kind that holds it
    LITERAL = "literal"  # the same; the phrase itself spells this line out
    NAME = "name"  # a kind
    CARD = "card"  # a kind, of which it brings `count` spares
    TOKEN = "token"  # a kind whose pieces come and go
    OWN_NAME = "own_name"


@dataclass(frozen=True)
class Slot:
    """A hole in a pattern, or a line that the phrase itself spells out."""

    name: str
    form: SlotForm
    type: Type
    span: Span
    of: str = ""
    role: SlotRole = SlotRole.VALUE  # a fixed vocabulary gives a value too
    low: int = 0
    high: int = 0
    allowed: int = -1
    count: int = 0
    default: int | None = None
    literal: Template = ()
    condition: str | None = None  # card time; the literal is left out (None) when it is false


@dataclass(frozen=True)
class Clauses:
    """What is settled when a card is checked."""

    reminder: Template = ()
    labels: tuple[tuple[str, str | None], ...] = ()  # each with its test
    requirements: tuple[Requirement, ...] = ()
    excludes: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    stacks: bool = False
    fixed: str | None = None  # the value of a phrase of a fixed vocabulary


@dataclass(frozen=True)
class Footprint:
    """What a phrase's own code touches."""

    assigns: frozenset[str] = frozenset()  # the pronouns that it is a candidate for
    reads: frozenset[str] = frozenset()  # pronouns for pieces, cells and players only
    hears: frozenset[str] = frozenset()  # the events that it has handlers for
    raises: frozenset[str] = frozenset()  # the events that it can set off, but for departures
    sees: frozenset[str] = frozenset()  # the fields of the battle that it reads
    sets: frozenset[str] = frozenset()  # and those that it writes
    uses_pronouns: bool = False  # any that a lasting ability remembers
    memory: int = 0
    offers: OfferScope | None = None


@dataclass(frozen=True)
class Listening:
    """Its places in the ability tables, which the linker gives it."""

    row: int | None = None
    bound: tuple[int, ...] = ()
    unbound: tuple[int, ...] = ()


@dataclass(frozen=True)
class Phrase:
    """A phrase declared for several kinds is one `Phrase` for each."""

    number: int  # from 1; phrase 0 does nothing, and fills an optional slot that was left out
    vocabulary: str  # keyword, sentence, trigger, or a vocabulary's name
    texts: tuple[str, ...]
    span: Span
    kind: str | None = None  # None if it fits a line of any kind
    name: str = ""
    patterns: tuple[Pattern, ...] = ()
    slots: tuple[Slot, ...] = ()
    clauses: Clauses = Clauses()
    footprint: Footprint = Footprint()
    methods: Mapping[str, str] = field(default_factory=dict)  # its function for each dispatcher
    listening: Listening = Listening()

    @property
    def title(self) -> str:
        return self.name or self.texts[0]
