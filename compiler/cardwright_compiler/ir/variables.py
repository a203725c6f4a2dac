"""The types and shapes of the variables that the contract names."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from cardwright.contract.abilities import NodeColumn, Route
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import MOST_PLAYERS
from cardwright.contract.names import fold
from cardwright.contract.variables import (
    Builtin,
    KindVariable,
    Veil,
    cards_domain,
    named_variable,
    row_variable,
    zones_domain,
)

from .build import either, equal, read
from .nodes import Call, Const, Declared, Expr, Read, Region, Space, Variable, holders_of_list
from .types import (
    FLAG,
    HOLDER,
    LASTING_SLOT,
    NODE,
    NUMBER,
    PLAYER,
    TAGS,
    WORD,
    Type,
    between,
    member_of,
    set_of,
)

_SMALL = between(0, 2**15 - 1)
_SIGNED = between(-(2**15), 2**15 - 1)
_POSITION = between(0, 2**16 - 1)


EVERY_SEAT = (1 << MOST_PLAYERS) - 1
_Named = Builtin | NodeColumn


def _match(role: _Named, of_type: Type, *dimensions: str | int) -> Variable:
    return Variable(str(role), Space.MATCH, of_type, dimensions, role=role)


def _state(role: _Named, of_type: Type, region: Region = Region.FIXED, *dimensions: str) -> Variable:
    return Variable(str(role), Space.STATE, of_type, dimensions, -of_type.maybe, region, role)


PLAYERS = read(_match(Builtin.PLAYERS, set_of("Player")))
TEAMS = read(_match(Builtin.TEAMS, between(1, MOST_PLAYERS)))
MODE = read(_match(Builtin.MODE, _SMALL))
HEARD = _match(Builtin.HEARD, FLAG, "hooks")
DEPTH = read(_state(Builtin.DEPTH, _SMALL))

NODE_VALUES = _match(NodeColumn.VALUES, WORD, "arguments")
NODE_CELLS = _match(NodeColumn.CELLS, _SIGNED, "cells")
_NODE_COLUMNS = {
    column: _match(column, of_type, "phrases")
    for column, of_type in {
        NodeColumn.PHRASE: _POSITION,
        NodeColumn.PARENT: NODE,
        NodeColumn.SOURCE: _SMALL,
        NodeColumn.SOURCE_KIND: between(0, 127),
        NodeColumn.SOURCE_TYPE: between(-1, 63),
        NodeColumn.FACES: set_of("number"),
        NodeColumn.ROUTE: between(0, max(Route).value),
        NodeColumn.GRANTOR: NODE,
        NodeColumn.SHARED: between(0, 1),
        NodeColumn.KEEPS_PRONOUNS: FLAG,
        NodeColumn.MEMORY: _POSITION,
        NodeColumn.TO_NEXT_MEMORY: _SMALL,
        NodeColumn.OFFER: _POSITION,
        NodeColumn.ARGUMENTS: _POSITION,
    }.items()
}

MEMORY = _state(Builtin.MEMORY, _SIGNED, Region.MEMORY, "memory")
LASTING_COUNT = read(_state(Builtin.LASTING_COUNT, _SMALL, Region.ROW_COUNT))
LASTING_NODE = _state(Builtin.LASTING_NODE, NODE, Region.ROW, "lasting")
LASTING_HOLDER = _state(Builtin.LASTING_HOLDER, _SMALL, Region.ROW, "lasting")
LASTING_KIND = _state(Builtin.LASTING_KIND, between(0, 127), Region.ROW, "lasting")
LASTING_UNTIL = _state(Builtin.LASTING_UNTIL, NUMBER, Region.ROW, "lasting")
LASTING_COPIES = _state(Builtin.LASTING_COPIES, _SMALL, Region.ROW, "lasting")
LASTING_SOURCE = _state(Builtin.LASTING_SOURCE, _SMALL, Region.ROW, "lasting")
RUNNING_SLOT = _state(Builtin.RUNNING_SLOT, LASTING_SLOT)
COPIES_APART = read(_state(Builtin.COPIES_APART, FLAG))
REUSES_IDS = read(_state(Builtin.REUSES_IDS, FLAG))
SURVEYED_FOR = read(_state(Builtin.SURVEYED_FOR, PLAYER.or_none))

TRIGGER_NODE = _state(Builtin.TRIGGER_NODE, NODE, Region.FIXED, "triggers")
TRIGGER_HOLDER = Variable("triggers.holder", Space.STATE, HOLDER, ("triggers",))


def of_node(column: NodeColumn, node: Expr) -> Read:
    return read(_NODE_COLUMNS[column], node)


def is_pronoun(variable: Variable) -> bool:
    return variable.role is Declared.PRONOUN and variable.region is Region.FIXED


def captured(pronoun: Variable) -> Variable:
    """The column in which a lasting ability remembers it."""
    return replace(pronoun, name=f"lasting.{pronoun.name}", dimensions=("lasting",), region=Region.ROW)


def veil(secret: Variable, part: Veil) -> Variable:
    """Everyone knows a secret until it is first given a value."""
    named = replace(secret, name=part.of(secret.name), role=Declared.TEMPORARY)
    if part is Veil.KNOWERS:
        return replace(named, type=between(0, EVERY_SEAT), default=EVERY_SEAT)
    if part is Veil.AMONG:
        return replace(named, type=set_of("number"), default=0)
    return replace(named, type=NUMBER, default=0)


def with_veil(variable: Variable) -> list[Variable]:
    return [variable, *(veil(variable, part) for part in Veil if variable.role is Declared.SECRET)]


def in_use(record: str) -> Read:
    return read(Variable(KindVariable.PRESENT.of(record), Space.STATE, set_of(record)))


def card_type(kind: str) -> Type:
    return member_of(cards_domain(kind))


def zone_type(kind: str) -> Type:
    return Type(Shape.ZONE, kind)


def listeners_domain(kind: str) -> str:
    return f"{kind} listeners"


def groups_domain(kind: str) -> str:
    """Its members are the parameters of hooks that a phrase listens to as `this`."""
    return f"{kind} groups"


class KindVariables:
    def __init__(self, kind: str, faces: int) -> None:
        self._kind = kind
        pieces, listeners = set_of(kind), listeners_domain(kind)
        self.all = read(self._table(KindVariable.ALL, pieces))
        self.section = self._table(KindVariable.SECTION, member_of("Section"), kind)
        self.place = self._table(KindVariable.PLACE, _SMALL, kind)
        self.card = self._table(KindVariable.CARD, _SMALL, kind)
        self.faces = self._table(KindVariable.FACES, between(0, faces), kind)
        self.tagged = self._table(KindVariable.TAGGED, pieces, "Tag")
        self.printed_tags = self._table(KindVariable.PRINTED_TAGS, TAGS, kind, faces)
        self.holders = self._table(KindVariable.HOLDERS, pieces, listeners)
        self.printed_on = self._table(KindVariable.PRINTED_ON, pieces, listeners)
        self.indirect = self._table(KindVariable.INDIRECT, _POSITION, listeners)
        self.listening = self._table(KindVariable.LISTENING, pieces, groups_domain(kind))
        self.first = self._table(KindVariable.FIRST, between(0, 2**31 - 1), listeners, kind)
        self.owner = self.state(KindVariable.OWNER, PLAYER.or_none, kind)
        self.face = self.state(KindVariable.FACE, between(0, faces - 1), kind)
        self.changed_tags = self.state(KindVariable.CHANGED_TAGS, TAGS, kind)
        self.zone = self.state(KindVariable.ZONE, zone_type(kind).or_none, kind)
        self.zones = self.state(KindVariable.ZONES, pieces, zones_domain(kind))
        self.known = self.state(KindVariable.KNOWN, pieces, "Player")

        self.twins = self._table(KindVariable.TWINS, pieces, kind)
        self.with_twins = read(self._table(KindVariable.WITH_TWINS, pieces))
        self.memories = read(self._table(KindVariable.MEMORIES, _POSITION))
        self.present = read(self.state(KindVariable.PRESENT, pieces))
        self.created = read(self.state(KindVariable.CREATED, pieces))
        self.held = read(self.state(KindVariable.HELD, pieces))
        self.printed_as = self.state(KindVariable.PRINTED_AS, card_type(kind), kind)
        self.copy = self.state(KindVariable.COPY, _SMALL, kind)
        self.generation = self.state(KindVariable.GENERATION, _SMALL, kind)

    def row(self, card: str) -> Read:
        variable = self._table(KindVariable.NAMED, card_type(self._kind))
        return read(replace(variable, name=row_variable(self._kind, fold(card)), subject=fold(card)))

    def named(self, card: str) -> Read:
        variable = self._table(KindVariable.NAMED, set_of(self._kind))
        return read(replace(variable, name=named_variable(self._kind, fold(card)), subject=fold(card)))

    def state(self, role: KindVariable, of_type: Type, *dimensions: str | int) -> Variable:
        return replace(self._table(role, of_type, *dimensions), space=Space.STATE, default=-of_type.maybe)

    def _table(self, role: KindVariable, of_type: Type, *dimensions: str | int) -> Variable:
        return Variable(role.of(self._kind), Space.MATCH, of_type, dimensions, role=role, kind=self._kind)


@cache
def kind_variables(kind: str, faces: int = 1) -> KindVariables:
    return KindVariables(kind, faces)


def indirect_holders(kind: str, listener: int) -> Expr:
    """The pieces that are now lent, granted or given a listening phrase."""
    start, pieces = read(kind_variables(kind).indirect, listener), set_of(kind)
    return either(pieces, equal(start, 0), Const(pieces, 0), Call(pieces, holders_of_list(kind), (start,)))
