"""The function by which a view learns a piece's current stats, and what the piece is attached to."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Any

from cardwright.contract.activities import Peeking, Question
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import Fault
from cardwright.contract.names import fold_word
from cardwright.contract.variables import KindVariable, Veil

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.traits import plain
from ..ir.types import NUMBER, PLAYER, member_of, set_of
from ..ir.variables import SURVEYED_FOR, veil, zone_type
from ..ir.walk import callees, reachable, walk, with_children
from ..model import linked
from ..model.rules import CardType, Field, Kind, RoutineSort, Rules, Signature

_QUESTION, _PIECE = ir.Local(NUMBER, "question"), ir.Local(NUMBER, "piece")
_NO_ANSWER = ir.Fail(Fault.NONE_USED, 0)
_BY_PLACE_ALONE = {Operation.COUNT: 0, Operation.OCCUPIED: 0, Operation.CONTAINS: 0, Operation.DIFFERENCE: 1}
"""The operand of each that may be a hidden zone, since it does not ask which cards lie there."""


def survey(rules: Rules, reached: Container[str]) -> tuple[ir.Function, list[Question]]:
    """It takes a question's number and a piece, and faults where it has no answer."""
    asked: list[tuple[Question, ir.Body]] = []
    for kind in rules.kinds.values():
        piece = build.assume(_PIECE, member_of(kind.name))
        for stat in kind.stats.values():
            if candidates := list(_values_of(rules, kind, stat, reached)):
                value = min(candidates, key=lambda found: (found[0], found[1].name))[1]
                answer = ir.Return(build.convert(ir.Call(value.result, value.function, (piece,)), NUMBER))
                asked.append(
                    ({"kind": kind.name, "stat": stat.name, "type_tag": -1, "bearer": ""}, (answer,))
                )
    for card_type in rules.card_types.values():
        if body := _attachment(rules, card_type):
            asked.append(
                (
                    {
                        "kind": card_type.kind,
                        "stat": "",
                        "type_tag": card_type.tag,
                        "bearer": card_type.lends_to or "",
                    },
                    body,
                )
            )
    cases = tuple(ir.Case(number, body) for number, (_, body) in enumerate(asked))
    body = (ir.Switch(_QUESTION, cases), _NO_ANSWER)
    function = ir.Function(linked.SURVEY, (_QUESTION, _PIECE), NUMBER, body, rare=True)
    return function, [question for question, _ in asked]


def guard_secrets(rules: Rules, functions: dict[str, ir.Function]) -> dict[str, ir.Function]:
    """Has the survey fault where it looks at something that the seat in `SURVEYED_FOR` does not know."""
    tests_of_activity = {kind.active for kind in rules.kinds.values()}

    def called(name: str) -> list[str]:
        return [callee for callee in callees(functions[name]) if callee not in tests_of_activity]

    guarded = dict(functions)

    def guard(node: Any) -> Any:
        if isinstance(node, ir.Op) and node.operation in _BY_PLACE_ALONE:
            blind = node.operands[_BY_PLACE_ALONE[node.operation]]
            if isinstance(blind, ir.Read) and blind.variable.role is KindVariable.ZONES:
                parts = (
                    with_children(part, guard) if part is blind else guard(part) for part in node.operands
                )
                return replace(node, operands=tuple(parts))
        node = with_children(node, guard)
        if isinstance(node, ir.Read) and (reader := _guarded_reader(rules, node)):
            guarded[reader.name] = reader
            return ir.Call(node.type, reader.name, node.indexes)
        return node

    for name in reachable([linked.SURVEY], called) if linked.SURVEY in functions else ():
        takes_a_zone = any(own.type.shape == Shape.ZONE for own in functions[name].parameters)
        if name in rules.peeking or takes_a_zone:
            guarded[name] = with_children(functions[name], guard)
    return guarded


def _guarded_reader(rules: Rules, read: ir.Read) -> ir.Function | None:
    variable, viewer = read.variable, build.assume(SURVEYED_FOR, PLAYER)
    types = (
        zone_type(variable.kind) if variable.role is KindVariable.ZONES else NUMBER for _ in read.indexes
    )
    indexes = tuple(ir.Local(found, f"index {n}") for n, found in enumerate(types))
    cell = replace(read, indexes=indexes)
    if variable.role is ir.Declared.SECRET:
        knowers = build.convert(build.read(veil(variable, Veil.KNOWERS), *indexes), set_of("Player"))
        is_unknown = build.negation(build.contains(knowers, viewer))
    elif variable.role is KindVariable.ZONES and rules.kinds[variable.kind].secret:
        known = build.read(rules.kinds[variable.kind].variables.known, viewer)
        is_unknown = build.occupied(build.difference(cell, known))
    else:
        return None
    body = (
        ir.If(build.conjunction(build.is_present(SURVEYED_FOR), is_unknown), (_NO_ANSWER,)),
        ir.Return(cell),
    )
    return ir.Function(f"surveyed {variable.name}", indexes, read.type, body)


def peeking(rules: Rules, called_by: Callable[[str], list[str]]) -> Peeking:
    """What can make the survey's answers depend on a secret."""
    tests_of_activity = {kind.active for kind in rules.kinds.values()}

    def peeks(root: str) -> bool:
        """By itself, without the phrases that it leads to."""
        own = (None, rules.phrase_of.get(root))

        def called(name: str) -> Iterator[str]:
            return (
                n for n in called_by(name) if rules.phrase_of.get(n) in own and n not in tests_of_activity
            )

        return not rules.peeking.isdisjoint(reachable([root], called))

    def changes_others(name: str) -> bool:
        is_a_method = name in rules.phrases[rules.phrase_of[name] - 1].methods.values()
        return not is_a_method and name not in rules.about_this

    of_phrases = [name for name in reachable([linked.SURVEY], called_by) if name in rules.phrase_of]
    return {
        "always": peeks(linked.SURVEY),
        "phrases": sorted({rules.phrase_of[name] for name in of_phrases if peeks(name)}),
        "changing": sorted({rules.phrase_of[name] for name in of_phrases if changes_others(name)}),
        "kinds": [kind.name for kind in rules.kinds.values() if _works_unseen(rules, kind)],
    }


def _works_unseen(rules: Rules, kind: Kind) -> bool:
    """Whether its active pieces take in a hidden zone, or are picked from the whole kind."""
    if not kind.secret or kind.active is None:
        return kind.secret
    tests = reachable([kind.active], lambda name: callees(rules.functions[name]))
    nodes = walk([rules.functions[name] for name in tests])
    return not rules.peeking.isdisjoint(tests) or kind.variables.all in nodes


def _values_of(
    rules: Rules, kind: Kind, stat: Field, reached: Container[str]
) -> Iterator[tuple[int, Signature]]:
    """The values of one piece that stand for this stat, each after its rank."""
    for value, *_ in rules.routines.values():
        if value.sort != RoutineSort.VALUE or [found for _, found in value.parameters] != [
            member_of(kind.name)
        ]:
            continue
        is_alike = (value.result.shape, value.result.of) == (stat.type.shape, stat.type.of)
        if not is_alike or linked.unchanged(value.name) not in reached:
            continue
        if fold_word(value.shown_as or "") == fold_word(stat.name):
            yield 0, value
        match rules.functions[linked.unchanged(value.name)].body:
            case (ir.Return(value=start), *_) if start:
                rank, start = 1, plain(start)
                while isinstance(start, ir.Op) and start.operation in (Operation.ADD, Operation.SUBTRACT):
                    rank, start = 2, plain(start.operands[0])
                if isinstance(start, ir.Read) and start.variable == stat.variable:
                    yield rank, value


def _attachment(rules: Rules, card_type: CardType) -> ir.Body:
    """A card is attached to the one piece that it lends to. A function that gives many is an aura."""
    if not card_type.lends:
        return ()
    lends = rules.functions[card_type.lends]
    if card_type.lends_to_many and any(isinstance(node, ir.Call | ir.Fold) for node in walk(lends)):
        return ()
    borrowers = ir.Local(lends.result, f"borrowers of {card_type.name}")
    return (
        ir.Assign(borrowers, build.call(lends, build.assume(_PIECE, member_of(card_type.kind)))),
        ir.If(
            build.equal(build.count(borrowers), 1),
            (ir.Return(build.convert(build.first(borrowers), NUMBER)),),
        ),
    )
