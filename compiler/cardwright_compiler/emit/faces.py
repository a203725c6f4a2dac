"""Finds the dice whose face is only tested, and never kept or used as a number. See faces.h."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from ..ir import nodes as ir
from ..ir.walk import children, walk
from ..lower.liveness import Liveness

if TYPE_CHECKING:
    from .expressions import Expressions

# For an operation and the side that the face is on: the test in faces.h, and whether to negate it.
_TESTS = {
    ("less", 0): ("face_below", False),
    ("less", 1): ("face_at_most", True),
    ("at_most", 0): ("face_at_most", False),
    ("at_most", 1): ("face_below", True),
    ("equal", 0): ("face_is", False),
    ("equal", 1): ("face_is", False),
    ("unequal", 0): ("face_is", True),
    ("unequal", 1): ("face_is", True),
    ("contains", 1): ("face_in", False),
}


def only_tested(writer: Expressions, function: ir.Function, liveness: Liveness) -> set[ir.Local]:
    found = {node.target for node in walk(function) if isinstance(node, ir.Roll)}
    used: set[ir.Local] = set()

    def visit(node: object) -> None:
        match node:
            case ir.Local():
                used.add(node)
            case ir.Log():
                pass
            case ir.If(test=ir.Op(name="logging")):
                for statement in node.otherwise:
                    visit(statement)
            case ir.Roll():
                used.update(liveness.kept(node))
                faces = sorted(set(node.site.faces))
                if faces[0] < 0 or faces[-1] > 63 or faces[-1] - faces[0] >= len(faces):
                    used.add(node.target)
            case ir.Op() if (side := _side_of_face(writer, node, found)) is not None:
                visit(node.operands[1 - side])
            case _:
                used.update(liveness.kept(node) if isinstance(node, ir.Statement) else ())
                for child in children(node):
                    visit(child)

    if found:
        visit(function)
    return found - used


def _side_of_face(writer: Expressions, test: ir.Op, faces: Container[ir.Local]) -> int | None:
    for side, operand in enumerate(test.operands):
        if (test.name, side) in _TESTS and isinstance(operand, ir.Local) and operand in faces:
            return (
                side if not test.place and writer.context.words(test.operands[1 - side].type) == 1 else None
            )
    return None


def watched_test(writer: Expressions, value: ir.Expr, faces: Container[ir.Local]) -> str | None:
    """The code for a test of one of those faces, or None for any other expression."""
    if not isinstance(value, ir.Op) or (side := _side_of_face(writer, value, faces)) is None:
        return None
    name, is_negated = _TESTS[value.name, side]
    code = writer.call(name, "b", value.operands[side], value.operands[1 - side])
    return f"(not {code})" if is_negated else code
