"""Follows secrets from one variable of a routine to the next, through branches, and back to its callers.

It runs once every routine is checked, since a loop or a call can bring a secret to an earlier line.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from cardwright.contract.variables import Veil

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.variables import veil
from ..ir.walk import callees, defined, flattened, reachable, walk, with_children
from ..model.cells import blank
from . import secret_branches, veils
from .checker import Checker
from .scope import Scope
from .secret_locals import exposed, keep_secret

_RESULT = "secret result"
_RESULT_VEIL = [
    build.read(veil(ir.Variable(_RESULT, ir.Space.STATE, build.TRUE.type), part)) for part in Veil
]
"""It carries a veil from `return` to the caller, and is blank at all other times."""


def keep_secrets(checker: Checker) -> None:
    functions, scopes = checker.rules.functions, checker.acting
    followed: dict[str, ir.Body] = {}
    giving: set[str] = set()
    due = [name for name in scopes if any(map(_is_a_source, walk(functions[name])))]
    while due:
        name = due.pop()
        followed[name] = _followed(scopes[name], functions[name], giving)
        if name not in giving and _gives_a_secret(scopes[name], followed[name]):
            giving.add(name)
            due += [name, *(other for other in scopes if name in callees(functions[other]))]
    for name, scope in scopes.items():
        if scope.veils or name in giving:
            functions[name] = keep_secret(replace(functions[name], body=followed[name]), scope.veils, checker)


def _is_a_source(node: Any) -> bool:
    if isinstance(node, ir.Read | ir.Write):
        return node.variable.role is ir.Declared.SECRET
    return isinstance(node, ir.Choose | ir.Roll) and node.site.secret


def _gives_a_secret(scope: Scope, body: ir.Body) -> bool:
    return veils.can_follow(scope, scope.result) and any(
        isinstance(node, ir.Write) and node.variable.name == Veil.KNOWERS.of(_RESULT) for node in walk(body)
    )


def _followed(scope: Scope, function: ir.Function, giving: set[str]) -> ir.Body:
    while True:
        count = len(scope.veils)
        body = _Flow(scope, function, giving).body(function.body)
        if len(scope.veils) == count:
            return body


class _Flow:
    def __init__(self, scope: Scope, function: ir.Function, giving: set[str]) -> None:
        self._scope, self._giving = scope, giving
        # A handler or phrase is called by code that is made later, which would not take the veil.
        self._returns_veils = (
            bool(scope.subject) and not scope.phrase and veils.can_follow(scope, function.result)
        )
        self._declared = set(function.parameters)
        self._menus: dict[ir.Expr, ir.Choose] = {}

    def body(self, statements: ir.Body) -> ir.Body:
        """What follows `if secret: return ...` is that test's other branch."""
        for position, node in enumerate(statements):
            rest = statements[position + 1 :]
            if rest and self._returns_veils and self._returns_in_secret(node):
                assert isinstance(node, ir.If)
                joined = replace(node, otherwise=node.otherwise + rest)
                return flattened(map(self._statement, (*statements[:position], joined)))
        return flattened(map(self._statement, statements))

    def _returns_in_secret(self, node: ir.Statement) -> bool:
        match node:
            case ir.If(then=(*_, ir.Return())):
                return veils.veil_of(self._scope, node.test) is not None
        return False

    def _statement(self, node: Any) -> Any:
        scope = self._scope
        if isinstance(node, ir.Expr):
            return node
        self._declared.update(defined(node))
        match node:
            case ir.Assign() if node not in scope.answers:
                return (*veils.following(scope, node.target, node.value), node)
            case ir.If(otherwise=(ir.Assign() as quiet,)) if node.test == build.logging():
                return (*self._statement(quiet)[:-1], node)
            case ir.Invoke() if node.function in self._giving:
                taken = veils.covering(scope, node.target, tuple(_RESULT_VEIL)) if node.target else ()
                return (node, *taken, *flattened(map(blank, _RESULT_VEIL)))
            case ir.Invoke() if node.target:
                return (*veils.following(scope, node.target, build.TRUE), node)
            case ir.Choose():
                self._menus[node.target] = node
                return node
            case ir.Return() if node.value and self._returns_veils:
                return (*self._handing_over(veils.veil_of(scope, node.value)), node)
            case ir.If() | ir.Switch():
                return self._branches(node, self._declared & scope.shown.keys())
        return with_children(node, self._statement)

    def _handing_over(self, known: veils.Known | None) -> ir.Body:
        return tuple(map(build.write, _RESULT_VEIL, known or ()))

    def _branches(self, node: ir.If | ir.Switch, outer: set[ir.Local]) -> Any:
        scope, test = self._scope, node.test if isinstance(node, ir.If) else node.value
        menu = self._menus.get(test)
        if isinstance(node, ir.Switch) and menu and menu.site.secret:
            knowers: ir.Expr | None = veils.seat_of(menu.player)
            starts = [self._hiding_member(menu, case) for case in node.cases]
        else:
            knowers, starts = next(iter(veils.veil_of(scope, test) or ()), None), []
        followed = secret_branches.with_bodies(
            node, [self.body(body) for body in secret_branches.bodies(node)]
        )
        if knowers is None:
            return followed
        alike = secret_branches.Alike(scope, node, is_menu=bool(starts))
        bodies = secret_branches.bodies(followed)
        if starts:
            bodies = [start + body for start, body in zip(starts, bodies, strict=True)]
        result = self._handing_over if self._returns_veils else None
        before, bodies = alike.hidden(bodies, outer, knowers, result)
        return (*before, secret_branches.with_bodies(followed, bodies))

    def _hiding_member(self, menu: ir.Choose, case: ir.Case) -> ir.Body:
        if case.value < 0:
            return ()
        group = menu.groups[case.value]
        if group.member is None or not _is_kept(self._scope, group.member, case.body):
            return ()
        options = group.options
        if isinstance(options, ir.Fold) and options.member == group.member:
            options = options.source
        with self._scope.nested() as noted:
            veils.note_answer(self._scope, group.member, menu.player, options)
        return tuple(noted)


def _is_kept(scope: Scope, member: ir.Local, body: ir.Body) -> bool:
    """Whether a branch copies its member, or goes on to wait, before it shows it."""
    for node in walk(body):
        if isinstance(node, ir.Invoke | ir.Write | ir.Log) and exposed(node, {member}):
            return False
        if isinstance(node, ir.Choose) or (isinstance(node, ir.Invoke) and _asks(scope, node.function)):
            return True
        if isinstance(node, ir.Assign | ir.Return) and node.value and member in free_locals(node.value):
            return True
    return False


def _asks(scope: Scope, name: str) -> bool:
    functions, acting = scope.rules.functions, scope.checker.acting
    called = reachable([name], lambda caller: callees(functions[caller]) if caller in acting else ())
    return any(
        isinstance(node, ir.Choose) for own in called if own in acting for node in walk(functions[own])
    )
