"""For vector lanes: spells out dice and choices as plain IR, since no lane ever waits."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from itertools import count
from typing import Any

from cardwright.contract.codes import Fault, PolicyCode

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Assign, Body, Expr, If, Local, Op
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.types import FLAG, NUMBER, between, set_of
from ..ir.walk import rewrite

_ZERO = build.number(0)


def spell_out_choices(program: Program, policies: list[int]) -> Program:
    functions = {name: rewrite(found, _Speller(policies).spell) for name, found in program.functions.items()}
    return replace(program, functions=functions)


class _Speller:
    def __init__(self, policies: list[int]) -> None:
        self._weighing = sum(1 << seat for seat, code in enumerate(policies) if code == PolicyCode.STANDARD)
        self._seats = build.number(len(policies))
        self._numbers = count(1)
        self._made: list[ir.Statement] = []

    def _let(self, stem: str, value: Expr) -> Local:
        local = Local(value.type, f"{stem}~{next(self._numbers)}~1")
        self._made.append(Assign(local, value))
        return local

    def spell(self, node: Any) -> Any:
        self._made = []
        if isinstance(node, ir.Roll):
            faces = node.site.faces
            pick = self._let("pick", Op(NUMBER, Operation.DRAW, (_ZERO, _ZERO, build.number(len(faces)))))
            is_run = faces == tuple(range(faces[0], faces[0] + len(faces)))
            face = build.add(pick, faces[0]) if is_run else ir.Lookup(node.target.type, "faces", faces, pick)
            return (*self._made, Assign(node.target, face))
        if isinstance(node, ir.Pick):
            options = self._let("options", node.source)
            pick = self._draw(_ZERO, _ZERO, self._let("total", build.count(options)), True)
            return (
                *self._made,
                Assign(node.target, Op(node.target.type, Operation.NTH_MEMBER, (options, pick))),
            )
        return self._choose(node) if isinstance(node, ir.Choose) else node

    def _draw(self, seats: Expr, chooser: Expr, total: Expr, is_needed: bool) -> Local:
        if is_needed:
            self._made.append(If(build.equal(total, 0), (ir.Fail(Fault.NO_OPTION, 0),)))
        return self._let("pick", Op(NUMBER, Operation.DRAW, (seats, chooser, total)))

    def _choose(self, node: ir.Choose) -> Body:
        chooser = self._let("chooser", node.player)
        options = [self._let("options", group.options) for group in node.groups]
        sizes = [
            build.count(own) if own.type != FLAG else build.convert(own, between(0, 1)) for own in options
        ]
        if self._weighing:
            is_asked = build.op(
                Operation.LESS, FLAG, build.number(0 if node.site.secret else 1), reduce(build.add, sizes)
            )
            weighs = build.contains(ir.Const(set_of("Player"), self._weighing), chooser)
            self._made.append(
                If(Op(FLAG, Operation.EAGER_AND, (is_asked, weighs)), self._keep_the_best(node, options))
            )
        sizes = [self._let("size", size) for size in sizes]
        pick = self._draw(
            self._seats, chooser, self._let("total", reduce(build.add, sizes)), not node.optional
        )
        chosen: Expr = build.number(-1)
        tests = []
        for group, own, size in zip(node.groups, options, sizes, strict=True):
            tests.append(self._let("is here", Op(FLAG, Operation.LESS, (pick, size))))
            if group.member:
                self._made.append(
                    Assign(group.member, Op(group.member.type, Operation.NTH_MEMBER, (own, pick)))
                )
            if group is not node.groups[-1]:
                pick = self._let("pick", Op(NUMBER, Operation.SUBTRACT, (pick, size)))
        for position, test in reversed(list(enumerate(tests))):
            chosen = ir.Either(NUMBER, test, build.number(position), chosen)
        return (*self._made, Assign(node.target, chosen))

    def _keep_the_best(self, node: ir.Choose, options: list[Local]) -> Body:
        outer, self._made = self._made, []
        bests = []
        for group, own in zip(node.groups, options, strict=True):
            best = self._let("best", ir.Const(NUMBER, NUMBER.low))
            bests.append(best)
            if group.member is None or isinstance(group.score, ir.Const):
                self._made.append(
                    If(own if own.type == FLAG else build.occupied(own), (Assign(best, group.score),))
                )
                continue
            score, ties = Local(NUMBER, f"score of {best.name}"), self._let("ties", ir.Const(own.type, 0))
            turn = (
                Assign(score, group.score),
                Assign(ties, build.only_if(ties, Op(FLAG, Operation.AT_MOST, (score, best)))),
                Assign(best, Op(NUMBER, Operation.MAX, (best, score))),
                Assign(
                    ties,
                    build.union(ties, build.only_if(build.single(group.member), build.equal(score, best))),
                ),
            )
            self._made += [ir.Each(group.member, own, turn), Assign(own, ties)]
        if bests[1:]:
            highest = self._let(
                "highest", reduce(lambda a, b: Op(NUMBER, Operation.MAX, (a, b)), list[Expr](bests))
            )
            self._made += [
                Assign(own, build.only_if(own, build.equal(best, highest)))
                for own, best in zip(options, bests, strict=True)
            ]
        made, self._made = tuple(self._made), outer
        return made
