"""Runs an event's handlers in an order that the battle or a player decides.

Those that are due are first noted in rows of the state, with their order as it is at that moment.
"""

from __future__ import annotations

from cardwright.contract.codes import Fault
from cardwright.contract.layout import SiteKind

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Call,
    Case,
    Choose,
    Const,
    Expr,
    Fail,
    Fold,
    FoldKind,
    Group,
    If,
    Invoke,
    Local,
    Loop,
    Site,
    Space,
    Switch,
    Variable,
)
from ..ir.types import LASTING_SLOT, NUMBER, PLAYER, between, set_of
from ..ir.variables import TRIGGER_HOLDER, TRIGGER_NODE
from ..ir.walk import flattened
from ..model import linked
from ..model.cells import blank, places
from ..model.handlers import NOT_DUE, Listener
from ..model.holders import controller
from ..model.rules import Signature
from .linker import Linker

_ROWS = set_of("triggers")
_USED = build.read(Variable("triggers.used", Space.STATE, _ROWS))
_HANDLER = Variable("triggers.handler", Space.STATE, between(0, 2**15 - 1), ("triggers",))
_ORDER = Variable("triggers.order", Space.STATE, NUMBER, ("triggers",))
_SLOT = Variable("triggers.slot", Space.STATE, LASTING_SLOT, ("triggers",), -1)
_ABILITY = (TRIGGER_NODE, TRIGGER_HOLDER, _SLOT)

_ROW, _OTHER = Local(_ROWS.member, "trigger row"), Local(_ROWS.member, "other trigger row")
_WAITING = Local(_ROWS, "waiting triggers")
_DUE_AT = Local(NUMBER, "trigger order")


class Triggers:
    def __init__(
        self, linker: Linker, event: Signature, listeners: list[Listener], arguments: tuple[Local, ...]
    ) -> None:
        self._linker, self._event, self._listeners, self._arguments = linker, event, listeners, arguments
        self._place = linker.place(event.span)

    def note(self, listener: Listener, ability: tuple[Expr, ...]) -> Body:
        order: Expr = build.number(listener.order[0])
        if listener.has_order:
            order = Call(NUMBER, linked.order_of(listener.function), (*ability, *self._arguments))
        free = build.difference(places(self._linker.rules, "triggers"), _USED)
        values: dict[Variable, Expr] = {
            _HANDLER: build.number(self._listeners.index(listener)),
            _ORDER: _DUE_AT,
        }
        noted: Body = (
            If(build.occupied(free), (), (Fail(Fault.TOO_MANY_TRIGGERS, self._place),)),
            Assign(_ROW, build.assume(build.first(free), _ROW.type)),
            build.write(_USED, build.union(_USED, build.single(_ROW))),
            Assign(_WAITING, build.union(_WAITING, build.single(_ROW))),
            *(
                build.write(build.read(column, _ROW), value)
                for column, value in (*values.items(), *zip(_ABILITY, ability, strict=False))
            ),
        )
        return Assign(_DUE_AT, order), If(build.equal(_DUE_AT, NOT_DUE), (), noted)

    def in_order(self, noting: Body) -> Body:
        due, handler = Local(_ROWS, "triggers due"), Local(_HANDLER.type, "trigger handler")
        ability = [Local(column.type, column.name.replace(".", " ")) for column in _ABILITY]
        cases = (
            Case(
                number,
                (Invoke(None, found.function, (*(ability if found.phrase else ()), *self._arguments)),),
            )
            for number, found in enumerate(self._listeners)
        )
        turn = (
            If(build.occupied(_WAITING), (), (Break(),)),
            Assign(
                due,
                Fold(_ROWS, FoldKind.WITH_LOWEST, _OTHER, _WAITING, build.TRUE, build.read(_ORDER, _OTHER)),
            ),
            Assign(_ROW, build.assume(build.first(due), _ROW.type)),
            *(self._choose(due) if self._event.in_chosen_order else ()),
            *(
                Assign(local, build.read(column, _ROW))
                for local, column in zip((handler, *ability), (_HANDLER, *_ABILITY), strict=True)
            ),
            *flattened(blank(build.read(column, _ROW)) for column in (_HANDLER, _ORDER, *_ABILITY)),
            Assign(_WAITING, build.difference(_WAITING, build.single(_ROW))),
            build.write(_USED, build.difference(_USED, build.single(_ROW))),
            Switch(handler, tuple(cases)),
        )
        return Assign(_WAITING, Const(_ROWS, 0)), *noting, Loop(turn)

    def _choose(self, due: Local) -> Body:
        """The player whose card's handler is next picks among their own."""

        def owner(row: Local) -> Expr:
            node = build.read(TRIGGER_NODE, row)
            found = controller(self._linker.rules, node, build.read(TRIGGER_HOLDER, row))
            return build.either(found.type, build.equal(node, 0), Const(found.type, -1), found)

        player, picked = Local(PLAYER.or_none, "trigger owner"), Local(_ROWS.member, "trigger picked")
        own = Fold(_ROWS, FoldKind.EVERY, _OTHER, due, build.equal(owner(_OTHER), player), build.TRUE)
        site, group = (
            Site(SiteKind.CHOICE, "choice", self._place),
            Group("resolve", own, build.number(0), picked),
        )
        asked = Choose(Local(between(-1, 0), "trigger option"), site, build.assume(player, PLAYER), (group,))
        return Assign(player, owner(_ROW)), If(build.is_present(player), (asked, Assign(_ROW, picked)))
