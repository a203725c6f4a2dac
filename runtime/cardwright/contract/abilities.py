"""The format of the tables through which an engine finds the abilities of a match's pieces.

Every phrase of every line is a numbered *node*, with a cell in each `NodeColumn`. A *listener* is a phrase
that has handlers. For each listener, `KindVariable.HOLDERS` has the pieces that may ever have it, and
`PRINTED_ON` those that print it. For each listener and piece, `FIRST` has a cursor on that piece's nodes: the
first, if it always applies, and where the list goes on in `NodeColumn.CELLS`. A list ends with 0, and a
negative cell is a node that applies only at times. The nodes that are lent, granted or given are also listed
there, from `INDIRECT` on. `LISTENING` has the pieces that listen to one parameter of a hook as `this`.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

ARGUMENTS_PER_PHRASE = 3
CELLS_PER_PHRASE = 4
CURSOR_BITS = 16
CURSOR_MASK = (1 << CURSOR_BITS) - 1


class Route(IntEnum):
    """How an ability reaches the pieces that hold it."""

    PRINTED = 0
    LENT = 1
    GRANTED = 2
    LASTING = 3


class NodeColumn(StrEnum):
    PHRASE = "node.phrase"
    PARENT = "node.parent"
    SOURCE = "node.source"  # the piece whose card prints it
    SOURCE_KIND = "node.source_kind"
    SOURCE_TYPE = "node.source_type"
    FACES = "node.faces"  # a mask of those that print it, or 0 for all
    ROUTE = "node.route"
    GRANTOR = "node.grantor"  # the granting node, or a lasting ability's own root
    SHARED = "node.shared"  # it may have several holders, each with memory and an offer of its own
    KEEPS_PRONOUNS = "node.keeps_pronouns"
    MEMORY = "node.memory"
    TO_NEXT_MEMORY = "node.to_next_memory"  # how far on its lasting ability next remembers anything, or 0
    OFFER = "node.offer"
    ARGUMENTS = "node.arguments"  # where its slots' words begin in VALUES
    # These two have no cell for each node, but lengths of their own.
    VALUES = "node.values"
    CELLS = "node.cells"


class CursorField(IntEnum):
    """A cursor is one word of four fields, the lowest first. It is 0 when the list has ended."""

    NODE = 0
    NEXT_CELL = 1
    SLOT_PLUS_ONE = 2  # of a lasting ability
    COPIES_LEFT = 3


def make_cursor(*fields: int) -> int:
    return sum(value << CURSOR_BITS * position for position, value in enumerate(fields))


def cursor_field(cursor: int, position: int) -> int:
    return cursor >> CURSOR_BITS * position & CURSOR_MASK


def words_of_set(members: int) -> int:
    """A set takes this many words, in a slot as in the state. Any other value takes one."""
    return (members + 63) // 64
