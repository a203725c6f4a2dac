"""The variables that every game has. The runtime fills those of the match, by these names."""

from __future__ import annotations

from cardwright._names import fold

from .build import read
from .nodes import Expr, Read, Region, Variable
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
_POSITION = between(0, 2**16 - 1)


def _match(name: str, of_type: Type, *dimensions: str | int) -> Variable:
    return Variable(name, "match", of_type, dimensions)


def _state(name: str, of_type: Type, *dimensions: str | int) -> Variable:
    return Variable(name, "state", of_type, dimensions, -of_type.maybe)


PLAYERS = read(_match("match.players", set_of("Player")))
TEAMS = read(_match("match.teams", between(1, 8)))
MODE = read(_match("match.mode", _SMALL))
HEARD = _match("match.heard", FLAG, "hooks")
DEPTH = read(_state("battle.depth", _SMALL))

NODE_VALUES = _match("node.values", WORD, "arguments")
NODE_CELLS = _match("node.cells", between(-(2**15), 2**15 - 1), "cells")
_NODE_COLUMNS = {
    "phrase": _POSITION,
    "parent": NODE,
    "source": HOLDER,
    "source_kind": between(0, 127),
    "source_type": between(-1, 63),
    "faces": set_of("number"),
    "route": between(0, 3),
    "grantor": NODE,
    "shared": FLAG,
    "keeps_pronouns": FLAG,
    "memory": _POSITION,
    "offer": _POSITION,
    "arguments": _POSITION,
}


def _column(name: str, of_type: Type, default: int = 0) -> Variable:
    return Variable(f"lasting.{name}", "state", of_type, ("lasting",), default, Region.ROW)


MEMORY = Variable("ability.memory", "state", between(-(2**15), 2**15 - 1), ("memory",), 0, Region.MEMORY)
LASTING_COUNT = read(Variable("lasting.count", "state", _SMALL, (), 0, Region.ROW_COUNT))
LASTING_NODE = _column("node", NODE)  # 0 in a free row
LASTING_HOLDER = _column("holder", HOLDER)
LASTING_KIND = _column("kind", between(0, 127))
LASTING_UNTIL = _column("until", NUMBER)
LASTING_COPIES = _column("copies", _SMALL)
RUNNING_SLOT = _state("lasting.running", LASTING_SLOT)


def of_node(column: str, node: Expr) -> Read:
    return read(_match(f"node.{column}", _NODE_COLUMNS[column], "phrases"), node)


def captured(pronoun: Variable) -> Variable:
    return _column(pronoun.name, pronoun.type, pronoun.default)


def zone_type(kind: str) -> Type:
    return Type("zone", kind)


class KindVariables:
    def __init__(self, kind: str, faces: int = 1) -> None:
        self._kind = kind
        pieces = set_of(kind)
        self.all = read(_match(f"{kind}.all", pieces))
        self.section = _match(f"{kind}.section", member_of("Section"), kind)
        self.place = _match(f"{kind}.place", _SMALL, kind)
        self.card = _match(f"{kind}.card", _SMALL, kind)
        self.faces = _match(f"{kind}.faces", between(0, faces), kind)
        self.tagged = _match(f"{kind}.tagged", pieces, "Tag")
        self.printed_tags = _match(f"{kind}.printed_tags", TAGS, kind, faces)
        self.holders = _match(f"{kind}.holders", pieces, f"{kind} listeners")
        self.printed_on = _match(f"{kind}.printed_on", pieces, f"{kind} listeners")
        self.roving = _match(f"{kind}.roving", _POSITION, f"{kind} listeners")
        self.listening = _match(f"{kind}.listening", pieces, f"{kind} groups")
        self.first = _match(f"{kind}.first", between(0, 2**31 - 1), f"{kind} listeners", kind)
        self.owner = _state(f"{kind}.owner", PLAYER.or_none, kind)
        self.face = _state(f"{kind}.face", between(0, faces - 1), kind)
        self.changed_tags = _state(f"{kind}.changed_tags", TAGS, kind)
        self.zone = _state(f"{kind}.zone", zone_type(kind).or_none, kind)
        self.zones = _state(f"{kind}.zones", pieces, f"{kind} zones")
        self.known = _state(f"{kind}.known", pieces, "Player")

    def named(self, card: str) -> Read:
        return read(_match(f"{self._kind}.named.{fold(card)}", set_of(self._kind)))
