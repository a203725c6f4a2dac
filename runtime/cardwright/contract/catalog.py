"""What the compiler tells the runtime about a game and its cards. All of it is JSON data.

A built module's catalog comes back with plain strings for these enums, so compare them with `==`.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Any, NotRequired, TypedDict


class Shape(StrEnum):
    """What sort of value a type holds."""

    NUMBER = "number"
    FLAG = "flag"
    MEMBER = "member"
    SET = "set"
    POOL = "pool"
    ZONE = "zone"
    WORD = "word"  # 64 raw bits
    VOID = "void"


class DomainSort(StrEnum):
    ENUM = "enum"
    TAG = "tag"
    PLAYER = "player"
    KIND = "kind"
    GRID = "grid"
    NUMBER = "number"
    RECORD = "record"
    CARDS = "cards"  # those that a piece of one kind can be printed as
    INTERNAL = "internal"


class Audience(StrEnum):
    EVERYONE = "everyone"
    OWNER = "owner"
    NOBODY = "nobody"


class SlotRole(StrEnum):
    """What a phrase does with what stands in its slot."""

    VALUE = "value"
    PHRASE = "phrase"  # it runs it
    INCLUDED = "included"
    GRANTED = "granted"
    LASTING = "lasting"
    UNUSED = "unused"  # a keyword slot, until the checker meets its use


class OfferScope(StrEnum):
    BOUND = "bound"  # to the piece that has it
    UNBOUND = "unbound"


class ValueType(TypedDict):
    shape: Shape
    of: str  # the domain of a member, set, pool or zone


class Domain(TypedDict):
    sort: DomainSort
    members: list[str]
    rows: list[int]  # a grid's row lengths
    hexagonal: bool


class Field(TypedDict):
    """A field, stat or option, and the variable that stores it."""

    name: str
    variable: str
    of: str | None  # the domain whose members each have one
    index: str | None
    type: ValueType
    low: int
    high: int
    default: int
    words: dict[str, int]  # the words that may stand for a stat's number
    shown: bool  # in pictures
    as_set: bool  # a flag that is stored as the set of the members that have it
    secret: Audience | None  # who sees it, unless everyone does


class Zone(TypedDict):
    name: str
    of: str | None
    index: str | None
    first: int  # its number among the kind's zones
    seen_by: Audience
    ordered: bool


class Kind(TypedDict):
    number: int
    faces: int
    back: int  # the tags that show while a piece is hidden
    changing_tags: int
    active_in: str  # the zone or flag of the pieces that are in play, where the rules name one
    has_tokens: bool  # its pieces come and go
    stats: list[Field]
    zones: list[Zone]


class Slot(TypedDict):
    role: SlotRole
    holder: str | None  # the kind that holds a keyword in this slot
    set_of: str | None


class Phrase(TypedDict):
    kind: str | None
    listener: int | None  # its row in the kind's listener tables
    bound: list[int]  # the (hook, parameter) pairs that it listens to as `this`
    unbound: list[int]  # the hooks that it listens to whoever they are about
    offers: OfferScope | None
    memory: int
    uses_pronouns: bool  # any that a lasting ability remembers
    slots: list[Slot]


class Node(TypedDict):
    """A phrase as used in a card line. An argument is a number, a Node, a Mention or None."""

    phrase: int
    arguments: list[Any]
    text: NotRequired[str]  # for a line that the rules bring in, and the card does not print


class Mention(TypedDict):
    name: str
    kind: str
    spares: int  # 0 to refer to pieces that are there anyway
    single: bool
    token: bool  # it stands for the card, from which the rules make pieces


class Line(TypedDict):
    text: str
    faces: int  # a mask, 0 for all
    holder: str
    lent: bool
    lent_to_many: bool
    nodes: list[Node]


class Face(TypedDict):
    name: str
    tags: int
    stats: dict[str, int]


class Part(TypedDict):
    variable: str
    faces: int
    card: Card


class Card(TypedDict):
    name: str
    type: str
    type_tag: int
    kind: str
    faces: list[Face]
    lines: list[Line]
    parts: list[Part]


class Entry(TypedDict):
    card: int
    face: int
    section: int


class Army(TypedDict):
    name: str
    entries: list[Entry]


class Measure(TypedDict):
    name: str
    low: int
    high: int
    type: ValueType


class Mode(TypedDict):
    number: int
    program: str  # the mode whose build it shares
    fewest_players: int
    most_players: int
    teams: dict[str, int]  # by number of players, where they differ from it
    takes_sides: bool
    presets: dict[str, int]
    supply: list[Entry]
    measures: list[Measure]  # the scores come first, one for each seat
    scores: int
    zero_sum: bool  # the scores add up to 0


class Source(TypedDict):
    name: str
    text: str
    bundled: bool


class Meanings(TypedDict):
    """Digests that stay the same while a mode, or a phrase, and all that it uses do."""

    modes: dict[str, str]
    phrases: list[str]
    tag_slots: list[list[int]]  # for each phrase, the slots that take tags


class Catalog(TypedDict):
    game: str
    fingerprint: str  # of the sources
    sources: list[Source]
    default_mode: str
    modes: dict[str, Mode]
    domains: dict[str, Domain]
    kinds: dict[str, Kind]
    fields: list[Field]
    options: list[Field]
    phrases: list[Phrase]
    tokens: list[str]  # the folded names of the cards from which the rules themselves make pieces
    meanings: Meanings
    cards: list[Card]
    armies: list[Army]
