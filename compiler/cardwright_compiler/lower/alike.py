"""Makes pieces that are alike in every way one option of a choice.

Two pieces are alike if they are of one card, the chooser sees them, and nothing that the battle keeps tells
them apart. The variables of the routines under way count too. Where a kind has no `HELD` to say what the
callers of a routine hold, and they may hold one of its pieces, the choices of that routine stay as they are.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.secrets import TRACKING_ROLES
from cardwright.contract.variables import KindVariable

from ..ir import build
from ..ir.liveness import Liveness
from ..ir.loops import spell_out_loops
from ..ir.nodes import (
    Body,
    Call,
    Choose,
    Expr,
    Fold,
    FoldKind,
    Function,
    If,
    Invoke,
    Local,
    Read,
    Region,
    Return,
    Space,
    Variable,
)
from ..ir.operations import Operation
from ..ir.traits import used_variables
from ..ir.types import FLAG, PLAYER, member_of
from ..ir.variables import COPIES_APART, LASTING_NODE, MEMORY, captured, of_node
from ..ir.walk import callees, reachable, rewrite, spread, walk
from ..link.lasting import SLOT, each_slot, is_held_by, remembered
from ..link.zones import sees
from ..model.cells import any_cell, each_memory, with_index
from ..model.holders import referred_to, refers
from ..model.rules import Kind, Rules
from .held import chooses_among

_UNTELLING = (
    *TRACKING_ROLES,
    KindVariable.KNOWN,
    KindVariable.ZONES,
    KindVariable.HELD,
    KindVariable.COPY,
    KindVariable.CREATED,
    KindVariable.GENERATION,
    KindVariable.PRINTED_AS,
)
_LISTED = (KindVariable.PLACE, KindVariable.SECTION)


def merge_alike(rules: Rules, functions: dict[str, Function], play: str) -> dict[str, Function]:
    merged = dict(functions)
    calls = {name: callees(function) for name, function in functions.items()}
    played = {name: functions[name] for name in reachable([play], calls.__getitem__)}
    nodes = {name: list(walk(function)) for name, function in played.items()}
    variables = list(used_variables(chain(*nodes.values())).values())
    choices = [(name, node) for name in played for node in nodes[name] if type(node) is Choose]
    for kind in rules.kinds.values():
        if any(zone.of == kind.name for zone in rules.zones.values()):
            continue
        merger = _Merger(rules, kind, variables, merged)
        asking = list(dict.fromkeys(name for name, node in choices if chooses_among(node, kind.name)))
        for name in _safe_places(kind.name, kind.has_tokens, asking, played, calls):
            merged[name] = merger.merge(merged[name])
    return merged


def _safe_places(
    kind: str, has_held: bool, asking: list[str], functions: dict[str, Function], calls: dict[str, list[str]]
) -> list[str]:
    leading, below = spread(asking, {name: calls[name] for name in functions}), set[str]()
    for name in () if has_held else functions:
        if leading.intersection(calls[name]) <= below:
            continue
        function = spell_out_loops(functions[name])
        liveness = Liveness(function, leading)
        for node in walk(function.body):
            if isinstance(node, Invoke) and any(refers(local.type, kind) for local in liveness.kept(node)):
                below.update(reachable([node.function], lambda name: () if name in below else calls[name]))
    return [name for name in asking if name not in below]


class _Merger:
    def __init__(
        self, rules: Rules, kind: Kind, variables: list[Variable], functions: dict[str, Function]
    ) -> None:
        self._rules, self._kind, self._variables, self._functions = rules, kind, variables, functions
        self._one, self._other = (Local(member_of(kind.name), name) for name in ("one", "other"))

    def merge(self, function: Function) -> Function:
        spelt = spell_out_loops(function)
        liveness = Liveness(spelt, ())
        choices = (node for node in walk(spelt.body) if isinstance(node, Choose))
        live = {node.target: liveness.kept(node) for node in choices}

        def change(node: Any) -> Any:
            if not chooses_among(node, self._kind.name):
                return node
            own = [local for local in live[node.target] if refers(local.type, self._kind.name)]
            # The loop's own variable for what is left is not there yet, so the choice is left alone.
            if not set(own) <= set(walk(function)):
                return node
            groups, merging = [], []
            for group in node.groups:
                if group.options.type.of == self._kind.name:
                    merging.append(
                        build.op(Operation.LESS, FLAG, build.number(1), build.count(group.options))
                    )
                    group = replace(group, options=self._distinct(group.options, node.player, own))
                groups.append(group)
            insists = None if node.site.secret else build.disjunction(node.insists or build.FALSE, *merging)
            return replace(node, groups=tuple(groups), insists=insists)

        return rewrite(function, change)

    def _distinct(self, options: Expr, chooser: Expr, held: list[Local]) -> Call:
        """The first of each group of pieces that are alike. Each of `held` tells some apart."""
        own, one, other = self._kind.variables, self._one, self._other
        left, player = Local(options.type, "options"), Local(PLAYER, "chooser")
        sets = [Local(options.type, f"held {number}") for number in range(len(held))]
        name = f"distinct {self._kind.name} with {len(sets)} held"
        if name not in self._functions:
            is_alike = build.conjunction(
                *(build.equal(build.contains(found, one), build.contains(found, other)) for found in sets),
                Call(FLAG, self._define_alike(), (one, other, player)),
            )
            has_twin = Fold(
                FLAG,
                FoldKind.ANY,
                other,
                build.intersect(left, build.read(own.twins, one)),
                is_alike,
                build.TRUE,
            )
            later = Fold(
                left.type, FoldKind.EVERY, one, build.intersect(left, own.with_twins), has_twin, build.TRUE
            )
            parameters = (left, player, *sets)
            sift = Function(
                f"sift {name}", parameters, left.type, (Return(build.difference(left, later)),), rare=True
            )
            may_merge = build.conjunction(
                build.occupied(build.intersect(left, own.with_twins)), build.negation(COPIES_APART)
            )
            result = build.either(left.type, may_merge, build.call(sift, *parameters), left)
            self._functions |= {
                sift.name: sift,
                name: Function(name, parameters, left.type, (Return(result),)),
            }
        held_sets = (referred_to(self._rules, self._kind.name, local) for local in held)
        return Call(options.type, name, (options, chooser, *held_sets))

    def _define_alike(self) -> str:
        kind, one, other, player = self._kind, self._one, self._other, Local(PLAYER, "chooser")
        name, own, both = (
            f"{kind.name} alike",
            kind.variables,
            build.union(build.single(one), build.single(other)),
        )
        differ = (Return(build.FALSE),)
        tests = [self._tells_apart(variable) for variable in self._variables]
        if kind.has_tokens:
            cards = (build.read(own.card, build.read(own.printed_as, piece)) for piece in (one, other))
            tests[:0] = [
                build.negation(build.equal(next(cards), next(cards))),
                build.occupied(build.intersect(own.held, both)),
            ]
        if kind.secret:
            tests.append(build.negation(sees(self._rules, kind, build.read(own.zone, one), player)))
        body: Body = tuple(If(test, differ) for test in tests if test != build.FALSE)
        if LASTING_NODE in self._variables:
            body += each_slot(self._row_names(both), differ)
        if MEMORY in self._variables:
            body += each_memory(
                kind, [one, other], lambda first, second: (If(build.equal(first, second), (), differ),)
            )
        self._functions[name] = Function(name, (one, other, player), FLAG, (*body, Return(build.TRUE)))
        return name

    def _tells_apart(self, variable: Variable) -> Expr:
        rules, kind, one, other = self._rules, self._kind.name, self._one, self._other
        is_kept = (
            variable.space is Space.STATE
            and variable.region is Region.FIXED
            and variable.role not in _UNTELLING
        )
        if not is_kept and variable.role not in _LISTED:
            return build.FALSE

        def names_one(cell: Read) -> Expr:
            named = referred_to(rules, kind, cell)
            return build.negation(build.equal(build.contains(named, one), build.contains(named, other)))

        tests = [any_cell(rules, variable, {}, names_one)] if refers(variable.type, kind) else []
        for position in (n for n, domain in enumerate(variable.dimensions) if domain == kind):
            tests.append(any_cell(rules, variable, {position: one}, partial(_differs, position, other)))
        return build.disjunction(*tests)

    def _row_names(self, both: Expr) -> Expr:
        kind, node = self._kind, build.read(LASTING_NODE, SLOT)
        tests = [is_held_by(kind, both)]
        if not kind.has_tokens:
            source = build.assume(of_node(NodeColumn.SOURCE, node), self._one.type)
            tests.append(
                build.conjunction(
                    build.equal(of_node(NodeColumn.SOURCE_KIND, node), kind.number),
                    build.contains(both, source),
                )
            )
        for pronoun in remembered(self._rules):
            if refers(pronoun.type, kind.name):
                named = referred_to(self._rules, kind.name, build.read(captured(pronoun), SLOT))
                tests.append(build.occupied(build.intersect(named, both)))
        return build.conjunction(build.negation(build.equal(node, 0)), build.disjunction(*tests))


def _differs(position: int, other: Expr, cell: Read) -> Expr:
    return build.negation(build.equal(cell, with_index(cell, position, other)))
