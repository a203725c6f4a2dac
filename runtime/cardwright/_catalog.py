"""What the compiler tells the runtime about a game and its cards. All of it is JSON data."""

from __future__ import annotations

from typing import Any, NotRequired, TypedDict


class ValueType(TypedDict):
    shape: str  # number, flag, member, set, pool or zone
    of: str  # the domain of a member, set, pool or zone


class Domain(TypedDict):
    sort: str  # enum, tag, player, kind, grid, number or internal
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


class Zone(TypedDict):
    name: str
    of: str | None
    index: str | None
    first: int  # its number among the kind's zones
    seen_by: str  # everyone, owner or nobody


class Kind(TypedDict):
    number: int
    faces: int
    back: int  # the tags that show while a piece is hidden
    changing_tags: int
    active_in: str  # the zone or flag of the pieces that are in play, where the rules name one
    stats: list[Field]
    zones: list[Zone]


class Slot(TypedDict):
    role: str  # value, phrase, included, granted or lasting
    holder: str | None  # the kind that holds a keyword in this slot
    set_of: str | None


class Phrase(TypedDict):
    kind: str | None
    listener: int | None  # its row in the kind's listener tables
    bound: list[int]  # the (hook, parameter) pairs that it listens to as `this`
    unbound: list[int]  # the hooks that it listens to whoever they are about
    offers: str | None  # bound or unbound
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
    measures: list[Measure]


class Source(TypedDict):
    name: str
    text: str
    bundled: bool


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
    cards: list[Card]
    armies: list[Army]
