"""The compiler's stages, in order. Each takes plain values and gives plain values.

`Project` runs the same steps one by one, and keeps what each gives.
"""

from __future__ import annotations

from collections.abc import Sequence

from cardwright.contract.catalog import Catalog
from cardwright.contract.codes import Room
from cardwright.contract.errors import CompileError, Diagnostic
from cardwright.contract.layout import Layout, Variables
from cardwright.contract.match import Match

from .cache import NO_CACHE, Cache
from .check.effects import check_linked
from .check.game import check_game
from .diagnostics import Report, SourceFile
from .emit.module import write_module
from .emit.parts import WrittenModule
from .ir.program import Observer, Program, ignore_pass
from .link import link
from .lower.mode import lower
from .model.additions import Addition
from .model.rules import Rules
from .optimize.plans import plan_matchup, plan_module
from .stack import on_a_deep_stack
from .syntax.modules import parse_game
from .syntax.parser import RulesParser


def compile_mode(files: list[SourceFile], mode: str, observe: Observer = ignore_pass) -> str:
    """From the texts of a game's rules to the Cython of one mode. Raises `CompileError`."""
    rules, diagnostics = check_rules(files, NO_CACHE)  # parse, check and link
    if rules is None:
        raise CompileError(diagnostics)
    program = lower_mode(rules, mode, (), observe)  # which the reference engine runs
    return general_module(program, None, observe)[0].source  # optimise and emit


@on_a_deep_stack
def check_rules(
    files: list[SourceFile], cache: Cache, additions: Sequence[Addition] = ()
) -> tuple[Rules | None, list[Diagnostic]]:
    """The linked rules, or None if they have errors. Modules that nothing uses are passed over."""
    parser, report = RulesParser(cache), Report()
    declared = parse_game(files, parser, report)
    checked = check_game(declared, parser, report, additions)
    if checked is None:
        return None, report.diagnostics
    rules = link(checked)
    check_linked(rules, checked.card_time, report)
    return None if report.errors else rules, report.diagnostics


@on_a_deep_stack
def lower_mode(rules: Rules, mode: str, room: Room, observe: Observer) -> Program:
    program = lower(rules, mode, room)
    observe("lower", program)
    return program


@on_a_deep_stack
def general_module(
    program: Program, cards: Catalog | None, observe: Observer
) -> tuple[WrittenModule, Layout]:
    return write_module(plan_module(program, cards, observe))


@on_a_deep_stack
def matchup_module(
    program: Program, match: Match, start: Variables, policies: list[int], observe: Observer
) -> str:
    return write_module(plan_matchup(program, match, start, policies, observe))[0].source
