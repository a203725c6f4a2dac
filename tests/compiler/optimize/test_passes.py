"""What each pass does to the IR. Set CARDWRIGHT_REFRESH=1 to rewrite the cases, then read the diff.

A case in passes.txt is `=== PASS: what it shows`, declarations and a procedure `example`, `---`, and the
lines of IR that the pass removes and adds.
"""

import difflib
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest

import small_games
from cardwright.toolkit import machine_of, matchmaker_of
from cardwright_compiler.ir.printer import show_function
from cardwright_compiler.ir.verifier import PassVerifier
from cardwright_compiler.optimize.plans import plan_matchup, plan_module

FILE = Path(__file__).with_name("passes.txt")
CASE = re.compile(r"^=== ([a-z ]+): ([^\n]*)\n(.*?)^---\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)
CASES = CASE.findall(FILE.read_text("utf-8"))


def changes_by_pass(rules):
    """Of the general module, or else of the matchup's."""
    game = small_games.game("example", rules)
    program, match = (
        matchmaker_of(game).build.project.program("only"),
        matchmaker_of(game).match(["Ann", "Bob"]),
    )
    general, special = [("lower", program)], [("lower", program)]
    plan_module(program, None, lambda *step: general.append(step))
    start = machine_of(match.origin).variables()
    plan_matchup(program, match, start, [1, 1], lambda *step: special.append(step))
    changes, last_simplified = {}, None
    for steps in (general, special):
        verify = PassVerifier()
        for (earlier, before), (name, after) in pairwise(steps):
            verify(name, after)
            if earlier == "simplify":
                last_simplified = before
            # The lanes branch off before the passes that only the scalar code needs.
            changes.setdefault(name, change(last_simplified if name == "shorten loops" else before, after))
    return changes


def change(before, after):
    lines = []
    for name, function in after.functions.items():
        old = show_function(before.functions[name]).splitlines() if name in before.functions else []
        if old != (new := show_function(function).splitlines()):
            lines += [line for line in difflib.ndiff(old, new) if not line.startswith("?")]
    if dropped := sorted(before.functions.keys() - after.functions.keys()):
        lines.append(f"dropped: {', '.join(dropped)}")
    return "\n".join(lines)


@pytest.mark.parametrize(("name", "title", "rules", "expected"), CASES, ids=[case[1] for case in CASES])
def test_a_pass_gives_the_expected_ir(name, title, rules, expected):
    found = changes_by_pass(rules)[name]
    assert found, "The pass changed nothing."
    if os.environ.get("CARDWRIGHT_REFRESH"):
        head = f"=== {name}: {title}\n{rules}---\n"
        FILE.write_text(FILE.read_text("utf-8").replace(head + expected, f"{head}{found}\n\n"), "utf-8")
    else:
        assert found == expected.rstrip("\n")


def test_every_pass_has_a_case():
    assert set(changes_by_pass("to example: nothing")) == {name for name, *_ in CASES}
