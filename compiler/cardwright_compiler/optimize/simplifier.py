"""Simplifies one function, front to back, with what is known about its locals at each point."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeVar, assert_never

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.catalog import Shape
from cardwright.contract.layout import members

from ..ir import build
from ..ir import nodes as ir
from ..ir.loops import spell_out_abilities
from ..ir.nodes import FoldKind
from ..ir.operations import Operation
from ..ir.traits import assigned, is_atom, jumps_out, mentions, never_ends, plain, size, substituted
from ..ir.types import FLAG, NODE, WORD, between
from ..ir.walk import flattened, walk, with_children
from ..lower.pruning import prune
from . import inlining, lookups
from .dead_locals import without_dead_locals
from .folds import simplify_fold
from .known import Known, forget, forgetting, note_checked

if TYPE_CHECKING:
    from .optimizer import Optimizer

_MOST_UNROLLED = 4
_MOST_UNROLLED_SIZE = 40
_JOINS = {FoldKind.ANY: Operation.OR, FoldKind.EVERY: Operation.UNION, FoldKind.UNION: Operation.UNION}
_Node = TypeVar("_Node", bound=ir.Node)


def simplify(optimizer: Optimizer, function: ir.Function) -> ir.Function:
    simplifier = _Simplifier(optimizer)
    for _ in range(2):
        before = function.body
        function = replace(function, body=without_dead_locals(optimizer.algebra, simplifier.body(before, {})))
        if function.body == before:
            break
    return function


class _Simplifier:
    def __init__(self, optimizer: Optimizer) -> None:
        self._optimizer = optimizer
        self._algebra = optimizer.algebra
        self._knowledge = optimizer.knowledge
        self._inlining: list[tuple[str, tuple[ir.Expr, ...]]] = []

    def value(self, node: ir.Expr, known: Known) -> ir.Expr:
        if isinstance(node, ir.Const):
            return node
        if isinstance(node, ir.Local):
            return inlining.typed_like(known[node.name], node) if node.name in known else node
        return inlining.typed_like(self._value(node, known), node)

    def _value(self, node: ir.Expr, known: Known) -> ir.Expr:
        algebra = self._algebra
        match node:
            case ir.Op(operation=Operation.ENABLED):
                return build.TRUE
            case ir.Op(operation=Operation.LOGGING):
                return node if self._knowledge.logs else build.FALSE
            case ir.Op() if node.operation.facts.is_lazy:
                left = self.value(node.operands[0], known)
                if isinstance(left, ir.Const) and bool(left.value) == (node.operation is Operation.OR):
                    return left
                return algebra.op(node.operation, FLAG, left, self.value(node.operands[1], known))
            case ir.Op():
                operands = (self.value(operand, known) for operand in node.operands)
                return algebra.op(node.operation, node.type, *operands, place=node.place)
            case ir.Either():
                test = self.value(node.test, known)
                if isinstance(test, ir.Const):
                    return self.value(node.then if test.value else node.otherwise, known)
                return algebra.either(
                    node.type, test, self.value(node.then, known), self.value(node.otherwise, known)
                )
            case ir.Fold():
                return self._fold(node, known)
            case ir.Lookup():
                return lookups.table(algebra, node.type, node.name, node.table, self.value(node.index, known))
            case ir.Read():
                return self._knowledge.read(algebra, self._with_values(node, known))
            case ir.Call():
                call = self._with_values(node, known)
                inlined = self._optimizer.in_place_of(call)
                return self._optimizer.narrowed(call) if inlined is None else self.value(inlined, {})
            case ir.Const() | ir.Local():
                return self.value(node, known)
            case ir.Argument() | ir.ModeIs():
                raise ir.NotLowered(node)
            case _:
                assert_never(node)

    def _with_values(self, node: _Node, known: Known) -> _Node:
        return with_children(node, lambda child: self.value(child, known), but_for=node.facts.defines)

    def _fold(self, fold: ir.Fold, known: Known) -> ir.Expr:
        source, inner = self.value(fold.source, known), forgetting(known, {fold.member.name})
        if source == ir.Const(source.type, 0):
            return build.constant(fold.type, 0)
        found = simplify_fold(
            self._algebra,
            replace(
                fold, source=source, test=self.value(fold.test, inner), value=self.value(fold.value, inner)
            ),
        )
        if not isinstance(found, ir.Fold) or found.how not in _JOINS or not _is_short(found.source, found):
            return found
        assert isinstance(found.source, ir.Const)
        one = {FoldKind.EVERY: build.single(found.member), FoldKind.UNION: found.value}.get(found.how)
        term = (
            found.test if one is None else build.either(found.type, found.test, one, ir.Const(found.type, 0))
        )
        terms = (
            substituted(term, {found.member.name: build.constant(found.member.type, n)})
            for n in members(found.source.value)
        )
        return self.value(reduce(lambda a, b: ir.Op(found.type, _JOINS[found.how], (a, b)), terms), {})

    def body(self, statements: ir.Body, known: Known) -> ir.Body:
        made: list[ir.Statement] = []
        for statement in statements:
            made += flattened([self._statement(statement, known)])
            if made and never_ends(made[-1]):
                break
        return tuple(made)

    def _statement(self, node: ir.Statement, known: Known) -> Any:
        match node:
            case ir.If():
                return self._branch(node, known)
            case ir.Switch():
                return self._switch(node, known)
            case ir.Loop() | ir.Each() | ir.EachAbility() | ir.Attempt():
                return self._loop(node, known)
            case ir.Block():
                return self._block(node, known)
            case ir.Break() | ir.Continue() | ir.Leave():
                return node
            case _:
                return self._simple(node, known)

    def _simple(self, node: ir.Simple, known: Known) -> Any:
        if isinstance(node, ir.Mark) or (isinstance(node, ir.Log) and not self._knowledge.logs):
            return ()
        if isinstance(node, ir.Assign):
            return self._assign(node, known)
        during = node.during if isinstance(node, ir.Waiting) else None
        if isinstance(node, ir.Waiting) and during is not None:
            node = replace(node, during=None)
        node = self._choose(node, known) if isinstance(node, ir.Choose) else self._with_values(node, known)
        if isinstance(node, ir.Waiting) and during is not None and self._knowledge.logs:
            node = replace(node, during=tuple(self._activity(activity, known) for activity in during))
        if isinstance(node, ir.Invoke):
            inlined = self._inlined(node.function, node.target, node.arguments, known, node.during)
            if inlined is not None:
                return inlined
        elif isinstance(node, ir.Write):
            note_checked(node, known)
            is_kept = self._knowledge.keeps(self._algebra, node)
            return node if is_kept else self._for_faults((*node.indexes, node.value))
        if node.facts.defines:
            forget(known, assigned(node))
        return node

    def _activity(self, activity: ir.Activity, known: Known) -> ir.Activity:
        simpler = (plain(self.value(value, known)) for value in activity.values)
        pairs = zip(simpler, activity.values, strict=True)
        return ir.Activity(activity.number, tuple(new if is_atom(new) else old for new, old in pairs))

    def _inlined(
        self,
        name: str,
        target: ir.Local | None,
        arguments: tuple[ir.Expr, ...],
        known: Known,
        during: ir.During = None,
    ) -> ir.Body | None:
        """A function goes inside itself only for another phrase of a card's line, which is finite."""
        call = (
            name,
            tuple(given for given in arguments if isinstance(given, ir.Const) and given.type == NODE),
        )
        body = None if call in self._inlining else self._optimizer.statements_for(name, target, arguments)
        if body is None:
            return None
        self._inlining.append(call)
        body = self.body(inlining.within(during, body) if during else body, known)
        self._inlining.pop()
        return body

    def _for_faults(self, values: tuple[ir.Expr, ...]) -> ir.Body:
        """Statements that work out those values which could fault."""
        risky = [value for value in values if not self._algebra.is_safe(value)]
        return tuple(
            ir.Assign(ir.Local(value.type, f"checked~{next(self._optimizer.suffixes)}"), value)
            for value in risky
        )

    def _assign(self, node: ir.Assign, known: Known) -> Any:
        target, value = node.target, self.value(node.value, known)
        if (
            isinstance(value, ir.Call)
            and (inlined := self._inlined(value.function, target, value.arguments, known)) is not None
        ):
            return inlined
        note_checked(value, known)
        if plain(value) == target:
            return ()
        forget(known, {target.name})
        is_table = isinstance(plain(value), ir.Lookup) or lookups.is_membership(value)
        is_steady = is_atom(value) or (
            is_table and all(isinstance(n, ir.Lookup | ir.Const | ir.Local | ir.Op) for n in walk(value))
        )
        if is_steady and not mentions(value, target.name) and self._algebra.is_safe(value):
            known[target.name] = value
        elif (narrower := self._narrower(target, self._algebra.bounds(value))) is not None:
            known[target.name] = narrower
        return ir.Assign(target, value)

    def _narrower(self, local: ir.Local, bounds: tuple[int, int]) -> ir.Expr | None:
        if (
            local.type.shape == Shape.NUMBER
            and bounds != (local.type.low, local.type.high)
            and bounds[0] <= bounds[1]
        ):
            return build.convert(local, between(*bounds))
        return build.convert(local, local.type.present) if local.type.maybe and bounds[0] >= 0 else None

    def _join(self, known: Known, branches: list[tuple[ir.Body, Known]]) -> None:
        """Keeps what holds at the end of every branch that goes on."""
        ends = [own for body, own in branches if not (body and never_ends(body[-1]))]
        targets = {
            n.target.name: n.target for body, _ in branches for n in walk(body) if isinstance(n, ir.Assign)
        }
        known.clear()
        for name, value in ends[0].items() if ends else ():
            if all(own.get(name) == value for own in ends[1:]):
                known[name] = value
            elif name in targets and all(name in own for own in ends):
                ranges = [self._algebra.bounds(own[name]) for own in ends]
                narrower = self._narrower(
                    targets[name], (min(low for low, _ in ranges), max(high for _, high in ranges))
                )
                known.update({name: narrower} if narrower else {})

    def _block(self, node: ir.Block, known: Known) -> Any:
        before = dict(known)
        found = prune(ir.Block(node.label, self.body(node.body, known)))
        if isinstance(found, ir.Block):
            # A jump to its end may skip any assignment or check in it.
            known.clear()
            known.update(forgetting(before, assigned(found)))
        return found

    def _branch(self, node: ir.If, known: Known) -> Any:
        test = self.value(node.test, known)
        if isinstance(test, ir.Const):
            return self.body(node.then if test.value else node.otherwise, known)
        note_checked(test, known)
        after_then, after_otherwise = dict(known), dict(known)
        then, otherwise = self.body(node.then, after_then), self.body(node.otherwise, after_otherwise)
        self._join(known, [(then, after_then), (otherwise, after_otherwise)])
        if not then and not otherwise:
            return self._for_faults((test,))
        return (
            ir.If(test, then, otherwise)
            if then
            else ir.If(self._algebra.op(Operation.NOT, FLAG, test), otherwise)
        )

    def _switch(self, node: ir.Switch, known: Known) -> Any:
        value = self.value(node.value, known)
        if isinstance(value, ir.Const):
            return self.body(next((case.body for case in node.cases if case.value == value.value), ()), known)
        inner, possible = plain(value), None
        if isinstance(inner, ir.Lookup):
            possible = set(inner.table)
        elif isinstance(inner, ir.Read) and inner.variable.role is NodeColumn.PHRASE:
            possible = self._knowledge.phrases()
        cases = [(case, dict(known)) for case in node.cases if possible is None or case.value in possible]
        branches = [(self.body(case.body, own), own) for case, own in cases]
        self._join(known, [*branches, ((), dict(known))])
        kept = tuple(
            ir.Case(case.value, body) for (case, _), (body, _) in zip(cases, branches, strict=True) if body
        )
        return ir.Switch(value, kept) if kept else self._for_faults((value,))

    def _loop(self, node: ir.Loop | ir.Each | ir.EachAbility | ir.Attempt, known: Known) -> Any:
        if isinstance(node, ir.Each):
            node = replace(node, source=self.value(node.source, known))
            if (
                isinstance(node.source, ir.Const)
                and _is_short(node.source, node.body)
                and not (node.source.value and jumps_out(node.body))
            ):
                turns = (
                    (ir.Assign(node.member, build.constant(node.member.type, n)), *node.body)
                    for n in members(node.source.value)
                )
                return self.body(flattened(turns), known)
        elif isinstance(node, ir.EachAbility):
            node = replace(node, piece=self.value(node.piece, known))
            if self._knowledge.evaluates:
                return self.body(self._known_abilities(node), known)
        forget(known, assigned(node))
        body = self.body(node.body, dict(known))
        if isinstance(node, ir.Each) and not body:
            return self._for_faults((node.source,))
        return prune(replace(node, body=body))

    def _known_abilities(self, loop: ir.EachAbility) -> ir.Body:
        """The loop, in a form whose tables fold away. Its caller has made sure that the piece is a holder."""
        nodes = self._knowledge.sole_nodes(loop.kind, loop.listener)
        if nodes is None:
            return spell_out_abilities(loop, ir.Local(WORD, f"cursor~{next(self._optimizer.suffixes)}"))
        if not any(nodes):
            return ()
        cells = [node or max(nodes) for node in nodes]
        return (
            ir.Assign(loop.node, lookups.table(self._algebra, loop.node.type, "node", cells, loop.piece)),
            ir.Assign(loop.slot, ir.Const(loop.slot.type, -1)),
            inlining.once(loop.body, f"ability~{next(self._optimizer.suffixes)}"),
        )

    def _choose(self, node: ir.Choose, known: Known) -> ir.Choose:
        player = self.value(node.player, known)
        note_checked(player, known)
        inner = forgetting(known, assigned(node))
        groups = []
        for group in node.groups:
            options = self.value(group.options, known)
            is_scored = self._knowledge.scores and options != ir.Const(options.type, 0)
            groups.append(
                replace(
                    group,
                    options=options,
                    score=self.value(group.score, inner) if is_scored else build.number(0),
                )
            )
        insists = node.insists and self.value(node.insists, known)
        return replace(node, player=player, groups=tuple(groups), insists=insists)


def _is_short(source: ir.Expr, body: object) -> bool:
    if not isinstance(source, ir.Const):
        return False
    turns = source.value.bit_count()
    return turns <= 1 or (turns <= _MOST_UNROLLED and turns * size(body) <= _MOST_UNROLLED_SIZE)
