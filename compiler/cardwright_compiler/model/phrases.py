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
    WORD = "word"  # any one word, as a number that stands for it
    TOLD = "told"  # a flag that the reader of the line sets; its name is a `Fact`


class Fact(StrEnum):
    """What a phrase can be told about the line that it is in."""

    QUOTED = "quoted"  # 0, or in a line that is given in quotes, 1 more than the number of its holder's kind
    KEPT = "kept"  # a later word refers to its pieces
    WHOLE_GIFT = "whole_gift"  # it is all of a lasting ability, so that ending it takes nothing else away
    STAYS = "stays"  # its card has a line that is lent, or that goes on working after the card is played
    FOLLOWS = "follows"  # an earlier line of its card is one that happens when the card is played


INSIDE = "inside_"
"""Before a meaning, the fact that a phrase around this one has that meaning."""
HOLDS = "holds_"
"""Before a meaning, the fact that a phrase within this one has it. `_as_SLOT` after it looks in one slot."""


class Sense(StrEnum):
    """The meanings that the compiler acts on. A game may make up others, for `expects` and `told`."""

    THIS = "this"
    PRONOUN = "pronoun"  # stands for an earlier referent; a slot of its own narrows down which
    PERSONAL = "personal"  # a pronoun that is usually this card, as "he" is
    PLURAL = "plural"  # a pronoun that may stand for several, or a group that has several
    PREVIOUS = "previous"  # a pronoun for what "other" leaves out
    NARROWED = "narrowed"  # those of a group that are in a class
    OTHER = "other"  # a class without a group
    APART = "apart"  # a relation that no piece has to itself
    TWO_SIDED = "two_sided"  # something that `who` does to some other piece
    DOER = "doer"
    UNDERGOER = "undergoer"
    CHOOSER = "chooser"  # picks pieces, which later words may refer to
    CHOSEN = "chosen"
    OWN = "own"  # a trigger that each piece with the line sets off by itself
    SHARED = "shared"  # the compiler gives it to a lent line that works once for all who have it
    CHOOSING = "choosing"  # an effect that does nothing but make a choice
    SEQUENCE = "sequence"  # an effect, and then more steps
    ALTERNATIVES = "alternatives"  # only one of its runs of steps happens
    JOINED = "joined"  # several lines in one bullet, each of which is offered in its own words
    NAMED = "named"  # a group that is worked out afresh wherever it is referred to
    DEPARTING = "departing"  # a trigger whose doer is past harm and help
    SLAYS = "slays"  # a trigger whose undergoer is gone
    VICTIM = "victim"  # a word that names nobody once such a trigger has fired
    HARM = "harm"
    HELP = "help"
    GIFT = "gift"  # gives a line for a time
    GIVEN = "given"  # the compiler gives it to a line that another line gives
    PASSING = "passing"  # a change that is over by itself, and so cannot stand under a duration
    DEFAULT = "default"  # the duration of a gift that states none
    FRIEND = "friend"
    ENEMY = "enemy"
    NOUN = "noun"
    WORDY = "wordy"  # too long to stand where a number does
    PLAYED = "played"  # a line that happens once, when its card is played
    FLEETING = "fleeting"  # a played line of the sort of card that is gone once it has been played
    SOLE_USE = (
        "sole_use"  # a line of a kind that is never in play, and so has none of the library's sentences
    )
    SPECIFIC = "specific"  # wins over a more general phrase that fits the same words
    HISTORY = "history"  # its handlers work wherever the card is


LINE = "<line>"
ABILITY = "<ability>"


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
    spelt_as: str = ""  # a category of wordings, or for a member "plural"
    fits: str = ""  # the kind that must be able to have a tag


@dataclass(frozen=True)
class Company:
    """Whether some other phrase of the line must, or must not, mean one of these."""

    meanings: frozenset[str]
    is_wanted: bool
    message: str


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
    means: frozenset[str] = frozenset()
    company: tuple[Company, ...] = ()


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
    renewed: frozenset[int] = frozenset()  # the places in its memory that a new gift blanks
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
