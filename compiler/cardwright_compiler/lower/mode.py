"""Settles what depends on the mode, and keeps only what that mode can reach."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from cardwright.contract.abilities import ARGUMENTS_PER_PHRASE, CELLS_PER_PHRASE, NodeColumn
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import Room
from cardwright.contract.digests import digest
from cardwright.contract.layout import ActionRange, Layout

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Declared, Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import used_variables
from ..ir.variables import (
    LASTING_COUNT,
    LASTING_HOLDER,
    LASTING_NODE,
    MODE,
    NODE_VALUES,
    of_node,
    with_veil,
)
from ..ir.walk import callees, reachable, rewrite, walk
from ..model import linked
from ..model.rules import Rules
from ..stack import deep_calls
from .activities import note_activities
from .alike import merge_alike
from .held import note_held
from .labels import labels
from .layout import describe_site, lay_out, lay_out_state, words
from .pruning import prune
from .recursion import guard_recursion
from .runaways import cut_runaways
from .survey import guard_secrets, peeking, survey


class ModeRules:
    """The functions of a game as one mode has them, each lowered when first asked for."""

    def __init__(self, rules: Rules, program: str, room: Room = ()) -> None:
        self.rules = rules
        self._program = program
        largest = {name: domain.size for name, domain in rules.domains.items()}
        self.sizes = largest | rules.modes[program].sizes | dict(room)
        self.sizes["arguments"] = ARGUMENTS_PER_PHRASE * self.sizes["phrases"]
        self.sizes["cells"] = CELLS_PER_PHRASE * self.sizes["phrases"]
        self._lowered: dict[str, ir.Function] = {}
        self._callees = cache(lambda name: callees(self.function(name)))

    def function(self, name: str) -> ir.Function:
        if name not in self._lowered:
            self._lowered[name] = self.lower(self.rules.functions[name])
        return self._lowered[name]

    def lower(self, function: ir.Function) -> ir.Function:
        with deep_calls:
            return cut_runaways(rewrite(function, self._settle))

    def add(self, function: ir.Function) -> None:
        self._lowered[function.name] = self.lower(function)

    def names_from(self, roots: Iterable[str]) -> list[str]:
        return reachable(roots, self._callees)

    def reached_from(self, roots: Iterable[str]) -> dict[str, ir.Function]:
        return guard_recursion({name: self.function(name) for name in self.names_from(roots)})

    def _settle(self, node: Any) -> Any:
        match node:
            case ir.ModeIs():
                modes = self.rules.modes
                if modes[node.mode].program != self._program:
                    return build.FALSE
                is_alone = sum(mode.program == self._program for mode in modes.values()) == 1
                return build.TRUE if is_alone else build.equal(MODE, modes[node.mode].number)
            case ir.Argument():
                start = sum(words(earlier, self.sizes) for earlier in node.earlier)
                positions = (
                    build.add(of_node(NodeColumn.ARGUMENTS, node.node), start + n)
                    for n in range(words(node.type, self.sizes))
                )
                parts = [build.read(NODE_VALUES, position) for position in positions]
                return build.op(
                    Operation.JOIN if node.type.shape in (Shape.SET, Shape.POOL) else Operation.SIGNED,
                    node.type,
                    *parts,
                )
        return prune(node)


class _Actions:
    """Options with the same words share their action numbers, unless they stand in one menu."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self._sizes = sizes
        self._bases: dict[tuple[str, str | None, int], int] = {}
        self.ranges: list[ActionRange] = []
        self.count = 0

    def number(self, node: Any) -> Any:
        if not isinstance(node, ir.Choose):
            return node
        seen: Counter[tuple[str, str | None]] = Counter()
        groups = []
        for group in node.groups:
            domain = group.options.type.of if group.member else None
            seen[group.text, domain] += 1
            key = (group.text, domain, seen[group.text, domain])
            if key not in self._bases:
                self._bases[key], size = self.count, self._sizes[domain] if domain else 1
                text = group.text if key[2] == 1 else f"{group.text} (way {key[2]})"
                self.ranges.append({"base": self.count, "size": size, "text": text, "of": domain})
                self.count += size
            groups.append(replace(group, base=self._bases[key]))
        return replace(node, groups=tuple(groups))


def lower(rules: Rules, program: str, room: Room = ()) -> Program:
    mode, own = rules.modes[program], ModeRules(rules, program, room)
    set_up = linked.set_up(program)
    played = [set_up, mode.play, *(measure.function for measure in mode.measures)]
    surveying, questions = survey(rules, set(own.names_from(played)))
    own.add(surveying)
    reached = own.reached_from([*played, surveying.name] if questions else played)
    reached = merge_alike(rules, note_held(rules, reached), mode.play)
    actions = _Actions(own.sizes)
    functions = {
        name: rewrite(reached[name], actions.number) if reached[name].acts else reached[name]
        for name in sorted(reached)
    }
    functions, activities = note_activities(rules, functions)
    functions = guard_secrets(rules, functions)
    nodes = list(walk(list(functions.values())))
    variables = _variables(rules, nodes)
    sites = list(
        dict.fromkeys(node.site for node in nodes if isinstance(node, ir.Log | ir.Roll | ir.Pick | ir.Choose))
    )
    files = [file.label for file in rules.files]
    layout: Layout = {
        "fingerprint": "",
        "sizes": own.sizes,
        "state": lay_out_state(variables.values(), own.sizes),
        "tables": lay_out((v for v in variables.values() if v.space == Space.MATCH), own.sizes),
        "sites": [describe_site(site, files) for site in sites],
        "actions": actions.ranges,
        "action_count": actions.count,
        "frames": [],
        "activities": activities,
        "has_telling_waits": any("telling" in activity for activity in activities),
        "frame_activities": [],
        "questions": questions,
        "peeking": peeking(rules, lambda name: callees(own.function(name))),
        "periods": {name: period.end for name, period in rules.periods.items()},
        "files": files,
        "secret_kinds": [name for name, kind in rules.kinds.items() if kind.secret],
        "secret_variables": [name for name, found in variables.items() if found.role is Declared.SECRET],
        "silenced_kinds": [name for name, kind in rules.kinds.items() if kind.silenced],
        "maximizes": mode.maximizes,
    }
    layout["fingerprint"] = digest(json.dumps(layout)).hex()
    numbered = {site: number for number, site in enumerate(sites)}
    sharing = [other for other in rules.modes.values() if other.program == program]
    counts = {count for other in sharing for count in (other.fewest_players, other.most_players)}
    players = counts.pop() if len(counts) == 1 else None
    return Program(
        rules.name,
        program,
        own.sizes,
        frozenset(rules.kinds),
        labels(rules),
        functions,
        variables,
        numbered,
        set_up,
        mode.play,
        mode.measures,
        layout,
        players,
        survey=surveying.name if questions else None,
    )


def _variables(rules: Rules, nodes: list[Any]) -> dict[str, ir.Variable]:
    """Those that the code uses, and those that the runtime expects beside them."""
    found = used_variables(nodes)
    found |= {part.name: part for variable in found.values() for part in with_veil(variable)}
    for kind in rules.kinds.values():
        own = kind.variables
        if kind.has_tokens:
            found |= {
                variable.name: variable for variable in (own.present.variable, own.printed_as, own.copy)
            }
        # The optimiser loops over a kind to remember its values, after the layout is fixed.
        found[own.all.variable.name] = own.all.variable
        together = [[own.zone, own.zones], [LASTING_COUNT.variable, LASTING_HOLDER, LASTING_NODE]]
        if kind.secret:
            together.append([own.zone, own.zones, own.known, own.owner, own.all.variable])
        for group in together:
            if any(variable.name in found for variable in group):
                found.update({variable.name: variable for variable in group})
    return dict(sorted(found.items()))
