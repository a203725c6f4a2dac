"""Makes the procedures that end a period, and those that destroy records."""

from __future__ import annotations

from ..ir import build
from ..ir.nodes import Body, Const, Each, Expr, Invoke, Local
from ..ir.types import set_of
from ..ir.variables import LASTING_UNTIL, in_use
from ..ir.walk import flattened, walk
from ..model import linked
from ..model.cells import reset
from ..model.rules import Field, Period, Rules
from .lasting import SLOT, each_slot, end_each, is_held_by
from .linker import Linker


def link_resets(linker: Linker) -> None:
    rules = linker.rules
    numbers = {node.value for node in walk(list(rules.functions.values())) if isinstance(node, Const)}
    for period in rules.periods.values():
        ends_abilities = not numbers.isdisjoint((period.end, period.end + 1))
        inner = [other.name for other in rules.periods.values() if other.within == period.name]
        fields = [found for found in rules.fields.values() if found.until == period.name]
        body = (
            *(Invoke(None, linked.end_period(name), ()) for name in inner),
            *(_end_abilities(period, build.TRUE) if ends_abilities else ()),
            *flattened(reset(rules, found) for found in fields),
        )
        linker.procedure(linked.end_period(period.name), (), body)
        for domain in (*rules.kinds, "Player"):
            some = Local(set_of(domain), "members")
            body = (
                *(Invoke(None, linked.end_period(name, domain), (some,)) for name in inner),
                *(
                    _end_abilities(period, is_held_by(rules.kinds[domain], some))
                    if ends_abilities and domain != "Player"
                    else ()
                ),
                _reset_each(rules, some, [found for found in fields if found.of == domain]),
            )
            linker.procedure(linked.end_period(period.name, domain), (some,), body)
    for name in rules.records:
        some, used = Local(set_of(name), "records"), in_use(name)
        body = (
            _reset_each(rules, some, rules.fields_of(name)),
            build.write(used, build.difference(used, some)),
        )
        linker.procedure(linked.destroy(name), (some,), body)


def _reset_each(rules: Rules, some: Local, fields: list[Field]) -> Each:
    member = Local(some.type.member, "member")
    return Each(member, some, flattened(reset(rules, found, member) for found in fields))


def _end_abilities(period: Period, is_meant: Expr) -> Body:
    until = build.read(LASTING_UNTIL, SLOT)
    ends_now, ends_next = (build.conjunction(build.equal(until, period.end + n), is_meant) for n in (0, 1))
    return (*end_each(ends_now), *each_slot(ends_next, (build.write(until, period.end),)))
