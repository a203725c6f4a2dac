"""Has the code note which variables it writes, and which it reads while a kept fact is worked out.

The call graph cannot say what a fact reads, since a node may be any phrase of the game. So each stretch of
code notes its own reads as it runs. The variables are split into groups, each one bit of a word.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardwright.contract.variables import Builtin

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Declared, Region, Space
from ..ir.traits import Traits, faults
from ..ir.types import set_of
from ..ir.walk import bodies, callees, children, reachable, walk, with_children

GROUPS = "groups of variables"
MOST_GROUPS = 64
CHANGED = build.read(ir.Variable("changed", Space.MEMO, set_of(GROUPS), region=Region.CHANGES))
READ_SO_FAR = build.read(ir.Variable("read so far", Space.MEMO, set_of(GROUPS)))

_UNSHARED_GROUPS = 32
# No answer depends on how deep it is asked for, and each handler starts its own pronouns.
_IGNORED = (Builtin.DEPTH, Declared.PRONOUN)


def note_dependencies(functions: Mapping[str, ir.Function], kept: Sequence[str]) -> dict[str, ir.Function]:
    working_out = reachable(kept, lambda name: callees(functions[name]))
    notes = _Notes(_groups(functions, working_out))
    found = {name: notes.with_writes(function) for name, function in functions.items()}
    return found | {name: notes.with_reads(found[name]) for name in working_out}


def _name(variable: ir.Variable) -> str | None:
    if variable.space not in (Space.STATE, Space.SCRATCH) or variable.role in _IGNORED:
        return None
    return "rows" if variable.region in (Region.ROW, Region.ROW_COUNT) else variable.name


def _groups(functions: Mapping[str, ir.Function], readers: Sequence[str]) -> dict[str, int]:
    """Variables that the same functions write go together. Those read in fewest places may have to share."""
    writers: dict[str | None, tuple[str, ...]] = defaultdict(tuple)
    for function in functions.values():
        for name in {_name(node.variable) for node in walk(function) if isinstance(node, ir.Write)}:
            writers[name] += (function.name,)
    reads = (node for name in readers for node in walk(functions[name]) if isinstance(node, ir.Read))
    names = [name for node in reads if (name := _name(node.variable))]
    ranks = {
        found: rank for rank, (found, _) in enumerate(Counter(writers[name] for name in names).most_common())
    }
    return {name: _group(ranks[writers[name]]) for name in names}


def _group(rank: int) -> int:
    if rank < _UNSHARED_GROUPS:
        return rank
    return _UNSHARED_GROUPS + (rank - _UNSHARED_GROUPS) % (MOST_GROUPS - _UNSHARED_GROUPS)


class _Notes:
    def __init__(self, groups: Mapping[str, int]) -> None:
        self._groups = groups

    def _mask(self, variables: Iterable[ir.Variable]) -> int:
        names = filter(None, map(_name, variables))
        return sum({1 << self._groups[name] for name in names if name in self._groups})

    def with_writes(self, node: Any) -> Any:
        if isinstance(node, ir.Expr):
            return node
        node = with_children(node, self.with_writes)
        return replace(node, **{name: tuple(self._noting_writes(body)) for name, body in bodies(node)})

    def _noting_writes(self, body: ir.Body) -> Iterator[ir.Statement]:
        """A run of writes is noted once, at its end, unless one could ask for a fact or fault."""
        written = 0
        for statement in body:
            if written and (not isinstance(statement, ir.Write) or faults(statement, lambda _: Traits())):
                yield _note(CHANGED, written)
                written = 0
            yield statement
            if isinstance(statement, ir.Write):
                written |= self._mask([statement.variable])
        if written:
            yield _note(CHANGED, written)

    def with_reads(self, node: Any, noted: int = 0) -> Any:
        changes = {}
        for name, body in bodies(node):
            own = self._mask(variable for statement in body for variable in _sure_reads(statement)) & ~noted
            inner = tuple(self.with_reads(statement, noted | own) for statement in body)
            changes[name] = (_note(READ_SO_FAR, own), *inner) if own else inner
        if isinstance(node, ir.Switch):
            return replace(node, cases=tuple(self.with_reads(case, noted) for case in node.cases))
        return replace(node, **changes) if changes else node


def _sure_reads(statement: ir.Statement) -> Iterator[ir.Variable]:
    """Not those of its branches. A loop over a set is taken to turn, so that no turn notes anything."""
    inner = walk(statement) if isinstance(statement, ir.Each) and not _lists_abilities(statement) else None
    parts = inner or walk([child for child in children(statement) if isinstance(child, ir.Expr)])
    return (node.variable for node in parts if isinstance(node, ir.Read))


def _lists_abilities(loop: ir.Each) -> bool:
    return any(isinstance(node, ir.EachAbility) for node in walk(loop))


def _note(cell: ir.Read, groups: int) -> ir.Write:
    return build.include(cell, ir.Const(cell.type, groups))
