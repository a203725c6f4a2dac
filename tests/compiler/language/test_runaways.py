"""Every loop counts towards a limit, whatever its form."""

from pathlib import Path

import pytest

from cardwright_compiler.reference import run
from small_games import abort_of, said

SAVE = Path(__file__).parents[2] / "fixtures" / "nested-loops.cwsave"
MIX = "total = (total * 7 + number(z)) mod 997"


def nest(head, body, depth):
    heads = [f"{'  ' * n}{head.format(name='z' if n == depth - 1 else f'x{n}')}\n" for n in range(depth)]
    return f"{''.join(heads)}{'  ' * depth}{body}\n"


def block(text):
    return "".join(f"  {line}\n" for line in text.splitlines())


DOUBLING = "".join(f"to split{n}:\n  split{n + 1}\n  split{n + 1}\n" for n in range(50))
SUMS = "(highest of " * 12 + "(total + number(a0) + number(a11))"
SUMS += "".join(f" for a{n} in open)" for n in range(12))
RULES = f"""
option form: 0..9 = 0
state open: set of Cell
to over_sets:
{block(nest("for {name} in open:", MIX, 12))}
to over_numbers:
{block(nest("for {name} in 1..60:", MIX, 8))}
function folded: number = {SUMS}
{DOUBLING}
to split50: total = (total * 7 + 1) mod 997
function long: number:
  let found = 0
  while found < 900000: found += 1 + total mod 1
  return found
"""
PLAY = """
open = Cell
if form == 1: over_sets
if form == 2: over_numbers
if form == 3: total = folded
if form == 4: split0
while form == 5: total = long + total mod 2
"""


@pytest.mark.slow
@pytest.mark.parametrize("form", range(1, 6))
def test_the_compiled_engine_ends_it(form):
    assert "step limit" in abort_of(PLAY, RULES, engine="compiled", options={"form": form})


@pytest.mark.parametrize("form", range(1, 6))
def test_the_reference_engine_ends_it(form, monkeypatch):
    monkeypatch.setattr(run, "MOST_TURNS", 5000)
    assert "step limit" in abort_of(PLAY, RULES, options={"form": form})


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_a_saved_game_whose_loops_cannot_end_in_time_is_aborted(engine, cli):
    ran = cli("explain", SAVE, "--engine", engine)
    assert "step limit" in " ".join(ran.out.split()) and "n.rules:12" in ran.out


def test_a_large_nest_that_leaves_early_is_played():
    play = nest("for {name} in Cell:", 'say "out"\n' + "  " * 9 + "return", 9)
    assert said(play) == ["out"]


@pytest.mark.slow
def test_millions_of_turns_are_no_runaway():
    play = "open = Cell\n" + nest("for {name} in open:", "total += 1", 7) + 'say "{total}"'
    assert said(play, "state open: set of Cell", engine="compiled") == [str(12**7)]
