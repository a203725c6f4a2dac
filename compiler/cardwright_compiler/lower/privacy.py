"""Works out who may be shown each local of a waiting routine, and who may know where the routine stands.

The answer is a set of reasons for keeping it back, which is empty if everyone may. It errs towards secrecy.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from cardwright.contract.catalog import DomainSort, Shape
from cardwright.contract.layout import SiteKind
from cardwright.contract.variables import KindVariable

from ..ir import nodes as ir
from ..ir.traits import assigned, plain
from ..ir.types import HOLDER, NODE, PLAYER
from ..ir.walk import walk
from ..model.rules import Rules


class Doubt(Enum):
    SECRET = auto()
    PRINTED = auto()  # it was read from a card that may be hidden
    UNSURE = auto()  # a function gave it, which may have looked at a hidden card


Reasons = frozenset[Doubt | ir.Local]
"""A local holds the seat that gave a secret answer, and that seat may know."""

_OPEN: Reasons = frozenset()
_SECRET: Reasons = frozenset({Doubt.SECRET})
_UNSURE: Reasons = frozenset({Doubt.UNSURE})
_OF_CARDS: Reasons = frozenset({Doubt.UNSURE, Doubt.PRINTED})
_SILENT = ""  # stands among the locals until the routine has told everyone something
_PLACES = (DomainSort.KIND, DomainSort.GRID, DomainSort.PLAYER, DomainSort.RECORD)
_TOLD = (SiteKind.EVENT, SiteKind.NOTE, SiteKind.ROLL)

_Locals = dict[str, Reasons]


@dataclass(frozen=True)
class Taken:
    group: ir.Group
    reasons: Reasons


@dataclass(frozen=True)
class Way:
    """What led to a statement, within its routine."""

    reasons: Reasons = _OPEN
    taken: tuple[Taken, ...] = ()
    loops: tuple[ir.Local, ...] = ()  # their members


@dataclass(frozen=True)
class Standing:
    way: Way
    locals: Mapping[str, Reasons]

    @property
    def is_announced(self) -> bool:
        return _SILENT not in self.locals


def seat_of(choice: ir.Choose) -> ir.Local:
    """Whoever made a secret choice."""
    return ir.Local(PLAYER.or_none, f"{choice.target.name} chosen by")


class Privacy:
    """`standings` has an entry for each statement that can wait, by its identity."""

    def __init__(self, rules: Rules, functions: Mapping[str, ir.Function], pausing: Container[str]) -> None:
        self.rules, self.functions, self.pausing = rules, functions, pausing
        self.secret_kinds = {name for name, kind in rules.kinds.items() if kind.secret}
        self.has_secrets = bool(self.secret_kinds) or any(
            field.variable.role is ir.Declared.SECRET for field in rules.fields.values()
        )
        self.standings: dict[int, Standing] = {}
        self.given: dict[str, _Locals] = {name: {} for name in functions if name in pausing}
        self.results: dict[str, Reasons] = {}
        self.callers: dict[str, set[str]] = {}
        self.due = dict.fromkeys(self.given)
        self._sources: dict[int, tuple[Reasons, list[str]]] = {}
        while self.due:
            name = next(iter(self.due))
            del self.due[name]
            _Flow(self, functions[name]).body(
                functions[name].body, {_SILENT: _SECRET, **self.given[name]}, Way()
            )

    def sources(self, value: ir.Expr) -> tuple[Reasons, list[str]]:
        """Its own reasons, and the locals whose reasons it takes on."""
        if id(value) not in self._sources:
            own, names = _OPEN, []
            for node in walk(value):
                if isinstance(node, ir.Local):
                    names.append(node.name)
                elif isinstance(node, ir.Call) and self.has_secrets:
                    own |= _UNSURE
                elif isinstance(node, ir.Read):
                    own |= self._of_cell(node.variable)
            self._sources[id(value)] = own, names
        return self._sources[id(value)]

    def _of_cell(self, variable: ir.Variable) -> Reasons:
        is_printed = variable.space is ir.Space.MATCH or variable.role in (
            KindVariable.FACE,
            KindVariable.CHANGED_TAGS,
        )
        about_a_secret = variable.kind in self.secret_kinds or self.secret_kinds & {*variable.dimensions}
        if variable.role is ir.Declared.SECRET:
            return _SECRET
        if is_printed and about_a_secret and variable.role is not KindVariable.ALL:
            return frozenset({Doubt.PRINTED})
        return _UNSURE if self.has_secrets and variable.region is ir.Region.MEMORY else _OPEN

    def fitted(self, local: ir.Local, reasons: Reasons) -> Reasons:
        """Which piece, cell or player a routine is busy with is taken to be open, unless it was a secret."""
        if local.type in (NODE, HOLDER):
            return _OPEN
        domain = self.rules.domains.get(local.type.of)
        is_place = local.type.shape == Shape.MEMBER and domain is not None and domain.sort in _PLACES
        if is_place and local.type.of in self.rules.kinds:
            return reasons - _OF_CARDS
        return reasons - _UNSURE if is_place else reasons


def _without_seats(reasons: Reasons) -> Reasons:
    return frozenset(reason if isinstance(reason, Doubt) else Doubt.SECRET for reason in reasons)


def _joined(branches: Iterable[_Locals]) -> _Locals:
    found: _Locals = {}
    for branch in branches:
        for name, reasons in branch.items():
            found[name] = found.get(name, _OPEN) | reasons
    return found


def _told_by(function: ir.Function) -> list[int]:
    """The positions of the parameters that it always tells everyone."""
    logs = (node for node in function.body if isinstance(node, ir.Log) and _is_open_telling(node))
    told = {plain(value) for log in logs for value in log.values}
    return [position for position, parameter in enumerate(function.parameters) if parameter in told]


def _is_open_telling(log: ir.Log) -> bool:
    return log.site.kind in _TOLD and not log.site.secret


class _Flow:
    """Follows one function. Each step gives the locals after it, or None if nothing follows."""

    def __init__(self, privacy: Privacy, function: ir.Function) -> None:
        self._privacy, self._function = privacy, function
        self._menus: dict[ir.Expr, ir.Choose] = {}
        self._jumps: dict[str, list[_Locals]] = {}

    def _of(self, value: ir.Expr, known: _Locals) -> Reasons:
        own, names = self._privacy.sources(value)
        return own.union(*(known[name] for name in names if name in known))

    def _set(self, known: _Locals, local: ir.Local, reasons: Reasons) -> None:
        known.pop(local.name, None)
        if reasons := self._privacy.fitted(local, reasons):
            known[local.name] = reasons

    def body(self, statements: ir.Body, known: _Locals, way: Way) -> _Locals | None:
        after: _Locals | None = dict(known)
        for statement in statements:
            if after is not None:
                after = self._statement(statement, after, way)
        return after

    def _statement(self, node: ir.Statement, known: _Locals, way: Way) -> _Locals | None:
        match node:
            case ir.If():
                test = self._of(node.test, known)
                inner = replace(way, reasons=way.reasons | test)
                return self._met(self.body(branch, known, inner) for branch in (node.then, node.otherwise))
            case ir.Switch():
                return self._switch(node, known, way)
            case ir.Each():
                source = self._of(node.source, known)
                return self._loop(node, known, replace(way, loops=(*way.loops, node.member)), source)
            case ir.Loop() | ir.EachAbility():
                return self._loop(node, known, way, _OPEN)
            case ir.Block():
                end = self.body(node.body, known, way)
                return self._met([end, *self._jumps.pop(node.label, [])])
            case ir.Leave() | ir.Break() | ir.Continue():
                label = node.label if isinstance(node, ir.Leave) else type(node).__name__
                self._jumps.setdefault(label, []).append(known)
                return None
            case ir.Attempt():
                raise ir.NotLowered(node)
            case _:
                self._simple(node, known, way)
                return None if node.facts.jumps else known

    def _met(self, branches: Iterable[_Locals | None]) -> _Locals | None:
        reached = [branch for branch in branches if branch is not None]
        return _joined(reached) if reached else None

    def _switch(self, node: ir.Switch, known: _Locals, way: Way) -> _Locals | None:
        test, menu, ends = self._of(node.value, known), self._menus.get(node.value), []
        for case in node.cases:
            taken = (Taken(menu.groups[case.value], test),) if menu and case.value >= 0 else ()
            inner = replace(way, reasons=way.reasons | test, taken=way.taken + taken)
            ends.append(self.body(case.body, known, inner))
        return self._met(ends if menu and not menu.optional else [*ends, known])

    def _loop(
        self, node: ir.Loop | ir.Each | ir.EachAbility, known: _Locals, way: Way, source: Reasons
    ) -> _Locals | None:
        outer = {label: self._jumps.pop(label, []) for label in ("Break", "Continue")}
        while True:
            start = dict(known)
            if isinstance(node, ir.Each):
                self._set(start, node.member, source)
            end = self.body(node.body, start, replace(way, reasons=way.reasons | source))
            again = _joined([known, end or {}, *self._jumps.pop("Continue", [])])
            if again == known:
                break
            known = again
        ends = self._jumps.pop("Break", [])
        self._jumps |= outer
        after = self._met(ends if isinstance(node, ir.Loop) else [known, *ends])
        if after is not None and isinstance(node, ir.Loop):
            # How often it turned shows in all that it assigns.
            tests = (first.test for first in node.body if isinstance(first, ir.If))
            if reasons := _OPEN.union(*(self._of(test, known) for test in tests)) - _OF_CARDS:
                after = _joined([after, dict.fromkeys(assigned(node), reasons)])
        return after

    def _simple(self, node: ir.Simple, known: _Locals, way: Way) -> None:
        if node.facts.waits or (isinstance(node, ir.Invoke) and node.function in self._privacy.pausing):
            self._privacy.standings[id(node)] = Standing(way, dict(known))
        match node:
            case ir.Assign():
                self._set(known, node.target, self._of(node.value, known) | way.reasons)
            case ir.Log() if _is_open_telling(node):
                if node.site.kind != SiteKind.ROLL:  # Any routine may roll that die.
                    known.pop(_SILENT, None)
                described = {position for position, _ in node.site.describes}
                self._open(known, (value for at, value in enumerate(node.values) if at not in described))
            case ir.Write() if node.variable.role is ir.Declared.FIELD:
                self._open(known, [node.value])
            case ir.Roll() | ir.Pick():
                is_hidden = node.site.secret or (
                    isinstance(node, ir.Pick) and self._of(node.source, known) - _OF_CARDS
                )
                self._set(known, node.target, _SECRET if is_hidden else _OPEN)
            case ir.Choose():
                self._choose(node, known)
            case ir.Invoke():
                self._invoke(node, known, way)
            case ir.Return() if node.value:
                self._give_result(_without_seats(self._of(node.value, known) | way.reasons))

    def _open(self, known: _Locals, values: Iterable[ir.Expr]) -> None:
        for value in map(plain, values):
            if isinstance(value, ir.Local):
                known.pop(value.name, None)

    def _choose(self, node: ir.Choose, known: _Locals) -> None:
        self._menus[node.target], seat = node, seat_of(node)
        for name, reasons in known.items():
            if seat in reasons:  # It is about to stand for another answer.
                known[name] = reasons - {seat} | _SECRET
        for local in (node.target, *(group.member for group in node.groups if group.member)):
            self._set(known, local, frozenset({seat}) if node.site.secret else _OPEN)

    def _invoke(self, node: ir.Invoke, known: _Locals, way: Way) -> None:
        privacy, callee = self._privacy, self._privacy.functions[node.function]
        arguments = [self._of(argument, known) for argument in node.arguments]
        result = _OPEN.union(*arguments, _UNSURE if privacy.has_secrets else _OPEN)
        if callee.name in privacy.pausing:
            passed: _Locals = {}
            for parameter, reasons in zip(callee.parameters, arguments, strict=True):
                self._set(passed, parameter, _without_seats(reasons | way.reasons - _OF_CARDS))
            if (given := _joined([privacy.given[callee.name], passed])) != privacy.given[callee.name]:
                privacy.given[callee.name] = given
                privacy.due[callee.name] = None
            privacy.callers.setdefault(callee.name, set()).add(self._function.name)
            result = privacy.results.get(callee.name, _OPEN)
        self._open(known, (node.arguments[position] for position in _told_by(callee)))
        if node.target:
            self._set(known, node.target, result | way.reasons)

    def _give_result(self, reasons: Reasons) -> None:
        privacy, name = self._privacy, self._function.name
        if not reasons <= privacy.results.get(name, _OPEN):
            privacy.results[name] = privacy.results.get(name, _OPEN) | reasons
            privacy.due |= dict.fromkeys(sorted(privacy.callers.get(name, ())))
