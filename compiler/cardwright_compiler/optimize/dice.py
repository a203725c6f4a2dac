"""Finds the dice whose face is only tested, and never kept or used as a number. See faces.h."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from functools import partial
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import Liveness, pausing_functions
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.types import FLAG
from ..ir.walk import children, rewrite, walk
from ..lower.layout import words

# For an operation and the side that the face is on: the test in its place, and whether to negate that.
_TESTS = {
    (Operation.LESS, 0): (Operation.FACE_BELOW, False),
    (Operation.LESS, 1): (Operation.FACE_AT_MOST, True),
    (Operation.AT_MOST, 0): (Operation.FACE_AT_MOST, False),
    (Operation.AT_MOST, 1): (Operation.FACE_BELOW, True),
    (Operation.EQUAL, 0): (Operation.FACE_IS, False),
    (Operation.EQUAL, 1): (Operation.FACE_IS, False),
    (Operation.UNEQUAL, 0): (Operation.FACE_IS, True),
    (Operation.UNEQUAL, 1): (Operation.FACE_IS, True),
    (Operation.CONTAINS, 1): (Operation.FACE_IN, False),
}


def watch_dice(program: Program) -> Program:
    pausing = pausing_functions(program.functions)
    functions = dict(program.functions)
    for name, function in program.functions.items():
        if name in pausing and (faces := _only_tested(function, pausing, program.sizes)):
            functions[name] = rewrite(function, partial(_watch, faces, program.sizes))
    return replace(program, functions=functions)


def _watch(faces: set[ir.Local], sizes: dict[str, int], node: Any) -> Any:
    if isinstance(node, ir.Roll) and node.target in faces:
        return replace(node, is_watched=True)
    if not isinstance(node, ir.Op) or (side := _side_of_face(node, faces, sizes)) is None:
        return node
    operation, is_negated = _TESTS[node.operation, side]
    test = ir.Op(FLAG, operation, (node.operands[side], node.operands[1 - side]))
    return build.negation(test) if is_negated else test


def _only_tested(function: ir.Function, pausing: set[str], sizes: dict[str, int]) -> set[ir.Local]:
    rolled = {node.target for node in walk(function) if isinstance(node, ir.Roll)}
    if not rolled:
        return rolled
    liveness, used = Liveness(function, pausing), set[ir.Local]()

    def visit(node: ir.Node) -> None:
        match node:
            case ir.Local():
                used.add(node)
            case ir.Log():
                pass
            case ir.If(test=ir.Op(operation=Operation.LOGGING)):
                for statement in node.otherwise:
                    visit(statement)
            case ir.Roll():
                used.update(liveness.kept(node))
                faces = sorted(set(node.site.faces))
                if faces[0] < 0 or faces[-1] > 63 or faces[-1] - faces[0] >= len(faces):
                    used.add(node.target)
            case ir.Op() if (side := _side_of_face(node, rolled, sizes)) is not None:
                visit(node.operands[1 - side])
            case _:
                used.update(liveness.kept(node) if isinstance(node, ir.Statement) else ())
                for child in children(node):
                    visit(child)

    visit(function)
    return rolled - used


def _side_of_face(test: ir.Op, faces: Container[ir.Local], sizes: dict[str, int]) -> int | None:
    for side, operand in enumerate(test.operands):
        if (test.operation, side) in _TESTS and isinstance(operand, ir.Local) and operand in faces:
            return side if words(test.operands[1 - side].type, sizes) == 1 else None
    return None
