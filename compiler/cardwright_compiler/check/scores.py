"""Checks a mode's `score`. Each seat's is tallied like a measure."""

from __future__ import annotations

from dataclasses import replace

from cardwright.contract.catalog import Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Body, Const, Expr, Finish, Fold, FoldKind, Function, If, Invoke, Local, Return
from ..ir.operations import Operation
from ..ir.program import Measure
from ..ir.types import FLAG, NUMBER, PLAYER, set_of
from ..ir.variables import PLAYERS, TEAMS
from ..model.rules import Mode
from ..syntax import declarations as d
from . import expressions
from .checker import Checker
from .scope import Scope
from .storage import operands

MOST_MEASURED_VALUES = 10_000


def declare(checker: Checker, mode: Mode, clause: d.Clause) -> None:
    name, declared, value, zero_sum = operands(clause)
    of_type = checker.type(declared)
    if mode.scores or mode.maximizes:
        message = "This mode says already what its players play for."
        raise Rejected("duplicate", clause.span, message, 'Keep one "score" or "maximize".')
    if of_type.shape != Shape.NUMBER or of_type.high - of_type.low >= MOST_MEASURED_VALUES:
        hint = f'Write "score {name.text}: 0..100 = ...", with up to {MOST_MEASURED_VALUES:,} numbers.'
        raise Rejected("wrong-type", declared.span, "A score needs a range.", hint)
    scope = Scope(checker, "A score", result=of_type)
    scope.parameter(name.text, PLAYER)
    scope.emit(Return(expressions.typed(scope, value, of_type)))
    score = checker.rules.functions[scope.finish(f"score in {mode.name}", clause.span)]
    seats = []
    for seat in range(checker.rules.domains["Player"].size):
        player = Const(PLAYER, seat)
        own = build.either(
            of_type, build.contains(PLAYERS, player), build.call(score, player), build.number(of_type.low)
        )
        function = replace(score, name=f"score {seat + 1} in {mode.name}", parameters=(), body=(Return(own),))
        seats.append(
            Measure(f"score {seat + 1}", of_type, of_type.low, of_type.high, checker.define(function))
        )
    mode.measures[:0], mode.scores, mode.zero_sum = seats, len(seats), bool(zero_sum)
    if mode.play:
        play = checker.rules.functions[mode.play]
        body = (Invoke(None, mode.play, ()), *_highest_wins(score))
        mode.play = checker.define(replace(play, name=f"play and score {mode.name}", body=body))


def _highest_wins(score: Function) -> Body:
    player, leaders, team = Local(PLAYER, "player"), Local(set_of("Player"), "leaders"), Local(NUMBER, "team")
    is_rival = build.negation(build.equal(build.arithmetic(Operation.MODULO, player, TEAMS, 0), team))

    def has_rival(players: Expr) -> Expr:
        return Fold(FLAG, FoldKind.ANY, player, players, is_rival, build.TRUE)

    best = Fold(leaders.type, FoldKind.WITH_HIGHEST, player, PLAYERS, build.TRUE, build.call(score, player))
    leader = build.assume(build.first(leaders), PLAYER)
    return (
        Assign(leaders, best),
        Assign(team, build.arithmetic(Operation.MODULO, leader, TEAMS, 0)),
        If(build.conjunction(has_rival(PLAYERS), build.negation(has_rival(leaders))), (Finish(team),)),
    )
