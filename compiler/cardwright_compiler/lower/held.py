"""Has each routine note in `HELD` the pieces that it will still need after a call.

So a destroyed piece's place is not given to a newcomer while a waiting trigger refers to it, and a piece that
some routine has singled out is never taken for its twin.
"""

from __future__ import annotations

from typing import Any

from ..ir import build
from ..ir.liveness import Liveness
from ..ir.loops import spell_out_loops
from ..ir.nodes import Assign, Choose, Function, Invoke, Local
from ..ir.traits import functions_that
from ..ir.types import set_of
from ..ir.walk import callees, rewrite, spread
from ..model import linked
from ..model.holders import referred_to, refers
from ..model.rules import Kind, Rules


def chooses_among(node: Any, kind: str) -> bool:
    return isinstance(node, Choose) and any(group.options.type.of == kind for group in node.groups)


def note_held(rules: Rules, functions: dict[str, Function]) -> dict[str, Function]:
    for kind in rules.token_kinds:
        functions = _note(rules, kind, functions)
    return functions


def _note(rules: Rules, kind: Kind, functions: dict[str, Function]) -> dict[str, Function]:
    calls = {name: callees(function) for name, function in functions.items()}
    asking = functions_that(functions, lambda node: chooses_among(node, kind.name))
    caring = spread({linked.create(kind.name), *asking}, calls)
    held, outer = kind.variables.held, Local(set_of(kind.name), f"outer {kind.name} held")

    def noted(function: Function) -> Function:
        function = spell_out_loops(function)
        liveness = Liveness(function, caring)

        def around(node: Any) -> Any:
            live = liveness.kept(node) if isinstance(node, Invoke) else []
            pieces = [referred_to(rules, kind.name, local) for local in live if refers(local.type, kind.name)]
            if not pieces:
                return node
            more = build.write(held, build.union_of(outer.type, (outer, *pieces)))
            return Assign(outer, held), more, node, build.write(held, outer)

        return rewrite(function, around)

    return {name: noted(found) if name in caring else found for name, found in functions.items()}
