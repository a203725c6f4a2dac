"""Estimates, generously, how much C stack a battle needs at the limit of recursion."""

from __future__ import annotations

from cardwright.contract.codes import MOST_DEPTH

from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.program import Program
from ..ir.variables import DEPTH
from ..ir.walk import callees, walk
from ..lower.layout import words

_BYTES_OF_A_CALL = 96
_BYTES_OF_A_WORD = 16


def stack_needed(program: Program) -> int:
    """In bytes, or 0 where nothing recurs."""
    functions = program.functions
    guards = {name for name, function in functions.items() if _counts_depth(function)}
    calls = {name: callees(function) for name, function in functions.items()}

    def unguarded(name: str) -> list[str]:
        return [callee for callee in calls[name] if callee not in guards]

    # The longest run of calls that passes no guard. What still recurs walks one line of a card.
    deepest: dict[str, int] = {}
    for group in components(functions, unguarded):
        frames = sorted(_frame_bytes(functions[name], program.sizes) for name in group)
        below = max((deepest.get(callee, 0) for name in group for callee in unguarded(name)), default=0)
        deepest.update(dict.fromkeys(group, sum(frames[-8:]) + below))
    return MOST_DEPTH * max((deepest[name] for name in guards), default=0)


def _counts_depth(function: ir.Function) -> bool:
    return any(isinstance(node, ir.Write) and node.variable == DEPTH.variable for node in walk(function))


def _frame_bytes(function: ir.Function, sizes: dict[str, int]) -> int:
    """Each local may be spilt, and so may each wide set that is worked out on the way."""
    held = {
        node
        for node in walk(function)
        if isinstance(node, ir.Local) or (isinstance(node, ir.Op) and words(node.type, sizes) > 1)
    }
    return _BYTES_OF_A_CALL + _BYTES_OF_A_WORD * sum(words(node.type, sizes) for node in held)
