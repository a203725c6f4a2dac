"""The passes of the optimiser in order, and the plan of a module that they end in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from cardwright.contract.catalog import Catalog
from cardwright.contract.codes import PolicyCode
from cardwright.contract.layout import Variables
from cardwright.contract.match import Match

from ..ir import nodes as ir
from ..ir.loops import spell_out_loops
from ..ir.nodes import Level, Space
from ..ir.program import Observer, Program, extents
from ..ir.traits import used_variables
from ..ir.variables import LASTING_COUNT
from ..ir.walk import callees, reachable, walk
from .dice import watch_dice
from .hints import hint_branches, inlined_functions
from .kept_facts import keep_facts
from .knowledge import CardPoolKnowledge, Knowledge, WithoutRecursion
from .lane_choices import spell_out_choices
from .lane_loops import shorten_loops
from .lanes import lane_bits
from .lifting import lift_folds, lift_logs
from .listening import flag_listeners
from .matchup import MatchKnowledge, specialize
from .memos import drop_unused_memos, memoize
from .optimizer import simplified
from .playout_copy import copy_for_playouts
from .pronouns import save_pronouns_together
from .sieves import sift_folds
from .stack_depth import stack_needed
from .tabling import tabulate
from .turns import count_turns
from .unions import look_up_unions

Pass = Callable[[Program], Program]
Cell = tuple[ir.Variable, tuple[int, ...], int]
"""A variable, the indexes of one of its cells, and that cell's value."""


@dataclass(frozen=True)
class LanesPlan:
    program: Program
    start: list[Cell]
    bits: int  # of a lane


@dataclass(frozen=True)
class MatchupPlan:
    start: list[Cell]
    only_random: bool
    lanes: LanesPlan | None


@dataclass(frozen=True)
class Plan:
    """All that the emitter needs."""

    program: Program
    inlined: frozenset[str]
    stack_needed: int
    matchup: MatchupPlan | None = None


def plan_module(program: Program, cards: Catalog | None, observe: Observer) -> Plan:
    """For any match. With `cards`, it leaves out the phrases that they do not use."""
    knowledge = CardPoolKnowledge(cards) if cards else Knowledge()
    passes: dict[str, Pass] = {
        "memoize": memoize,
        "tabulate": tabulate,
        "simplify": partial(simplified, knowledge=knowledge),
        "drop unused memos": drop_unused_memos,
        "copy for playouts": copy_for_playouts,
        "flag listeners": flag_listeners,
        **_SCALAR,
        "watch dice": watch_dice,
        "hint branches": hint_branches,
        "save pronouns together": save_pronouns_together,
    }
    optimized = _run(passes, program, observe)
    optimized = replace(optimized, variables=program.variables | _variables(optimized))
    return Plan(optimized, inlined_functions(optimized), stack_needed(optimized))


def plan_matchup(
    program: Program, match: Match, start: Variables, policies: list[int], observe: Observer
) -> Plan:
    knowledge = MatchKnowledge(program, match, start, policies)
    passes: dict[str, Pass] = {
        "specialize": partial(specialize, knowledge=knowledge),
        "tabulate": tabulate,
        "simplify": _simplified_again,
    }
    special = _run(passes, program, observe)
    special = replace(special, variables=_variables(special))
    scalar = _run(
        {**_SCALAR, "never pause": _never_pausing, "hint branches": hint_branches}, special, observe
    )
    scalar = replace(scalar, variables=special.variables | _variables(scalar))
    cells = [
        (variable, indexes, knowledge.cell(variable, indexes))
        for variable in dict.fromkeys((*special.variables.values(), LASTING_COUNT.variable))
        if variable.space is Space.STATE
        for indexes in knowledge.indexes_at_start(variable)
    ]
    lanes = _plan_lanes(special, policies, knowledge, observe)
    matchup = MatchupPlan(cells, set(policies) == {PolicyCode.RANDOM}, lanes)
    return Plan(scalar, inlined_functions(scalar), stack_needed(scalar), matchup)


def _simplified_again(program: Program) -> Program:
    """The phrases through which the rules could call themselves are seldom in one matchup."""
    return simplified(program, Knowledge() if program.is_recursive else WithoutRecursion())


def _plan_lanes(
    program: Program, policies: list[int], knowledge: MatchKnowledge, observe: Observer
) -> LanesPlan | None:
    program = _reachable(replace(program, fill_tables=None))
    if lane_bits(program, ()) is None:
        return None
    start = [
        (variable, indexes, knowledge.cell(variable, indexes))
        for variable in program.variables.values()
        if variable.space is Space.STATE
        for indexes in product(*map(range, extents(variable, program.sizes)))
    ]
    passes: dict[str, Pass] = {
        "shorten loops": shorten_loops,
        "spell out choices": partial(spell_out_choices, policies=policies),
        **_LIFTING,
        "spell out loops": _without_set_loops,
    }
    bits = lane_bits(program, ((variable, value) for variable, _, value in start))
    return LanesPlan(_run(passes, program, observe), start, bits) if bits else None


def _run(passes: Mapping[str, Pass], program: Program, observe: Observer) -> Program:
    for name, run in passes.items():
        program = run(program)
        observe(name, program)
    return program


def _variables(program: Program) -> dict[str, ir.Variable]:
    return used_variables(walk(list(program.functions.values())))


def _reachable(program: Program) -> Program:
    names = reachable(program.roots, lambda name: callees(program.functions[name]))
    return replace(program, functions={name: program.functions[name] for name in names})


def _never_pausing(program: Program) -> Program:
    functions = {name: replace(found, direct=True) for name, found in program.functions.items()}
    return replace(program, functions=functions, direct_play=program.play)


def _without_set_loops(program: Program) -> Program:
    functions = {name: spell_out_loops(found) for name, found in program.functions.items()}
    return replace(program, functions=functions, level=Level.FLAT)


_LIFTING: dict[str, Pass] = {"lift logs": lift_logs, "lift folds": lift_folds, "count turns": count_turns}
_SCALAR: dict[str, Pass] = {
    "sift folds": sift_folds,
    "look up unions": look_up_unions,
    "drop unreachable": _reachable,
    **_LIFTING,
    "keep facts": keep_facts,
    "spell out loops": _without_set_loops,
}
