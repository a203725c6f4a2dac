"""Answers that the compiled engine keeps. In the tests' builds each is also checked against a fresh one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import small_games
from cardwright.toolkit import matchmaker_of
from embedding import ENGINES
from small_games import card

RULES = """
value power(u: Unit): number = u.Might
keyword "Bold":
  change power(this): add 10
keyword "Banner":
  change power(u) if u != this and u.hurt <= this.hurt: add 100
keyword "Rally":
  grants "Bold" to every u in Unit where u is Red and u.hurt < 2
keyword "Cheer":
  on cheers(this): give "Bold" to Unit until 1
event cheers(u: Unit)
to tell:
  let hers = power(ann)
  let his = power(bob)
  let reds = count(every u in Unit where u is Red)
  say "{hers} {his} {reds}"
"""
CARDS = card("Ann", "Banner", "Rally", "Cheer") + card("Bob")
STEPS = """
tell
tell
bob.tags += Red
tell
bob.hurt = 1
tell
bob.hurt = 2
ann.hurt = 2
tell
cheers(ann)
tell
expire 1
ann.gone = true
tell
"""
RANDOM_STEPS = """
repeat 12 times:
  let u = random one of Unit
  let face = roll d6
  if face == 1: u.tags += Red
  if face == 2: u.tags -= Red
  if face == 3: u.hurt = (u.hurt + 1) mod 3
  if face == 4: cheers(u)
  if face == 5: expire 1
  total += power(bob) - power(ann)
if total > 600: declare winner Player(0)
if total > 300: declare winner Player(1)
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_an_answer_follows_each_write_to_what_it_read(engine):
    said = small_games.said(STEPS, RULES, cards=CARDS, engine=engine)
    assert said == ["1 101 0", "1 101 0", "1 111 1", "1 11 1", "1 101 1", "11 111 1", "1 1 1"]


def test_no_answer_is_carried_from_one_playout_to_the_next():
    games = [small_games.game(RANDOM_STEPS, RULES, CARDS, engine) for engine in ENGINES]
    counts = [game.simulate(["Ann", "Bob"], battles=300, seed=1, specialize=False) for game in games]
    assert len({(tuple(found.wins), found.draws) for found in counts}) == 1
    assert min(*counts[0].wins, counts[0].draws) > 0


def test_clones_that_share_an_engine_keep_their_own_answers():
    game = small_games.game(RANDOM_STEPS + "tell", RULES, CARDS, ENGINES[-1])
    independent = small_games.game(RANDOM_STEPS + "tell", RULES, CARDS, "reference")
    states = [game.start(["Ann", "Bob"], seed=0, chance="manual") for _ in range(2)]
    others = [independent.start(["Ann", "Bob"], seed=0, chance="manual") for _ in range(2)]
    for step in range(24):
        for side, (state, other) in enumerate(zip(states, others, strict=True)):
            action = state.legal_actions()[(step // (2 + side) + side) % len(state.legal_actions())]
            state.apply(action)
            other.apply(action)
    assert [state.view(None) for state in states] == [other.view(None) for other in others]


def test_the_value_and_the_grant_are_both_kept():
    source, _ = matchmaker_of(small_games.game(STEPS, RULES, CARDS)).build.project.cython("only")
    assert "renew_change_power_kept(" in source
    assert "renew_Unit_granted_to(" in source


def test_a_stale_answer_stops_a_build_for_tests():
    program = (
        "import test_kept_facts as kept; from cardwright_compiler.optimize import dependencies; "
        "dependencies._Notes.with_writes = lambda self, node: node; "
        "kept.small_games.said(kept.STEPS + 'total = 3', kept.RULES, cards=kept.CARDS, engine='compiled')"
    )
    folders = os.pathsep.join(map(str, (Path(__file__).parent, Path(small_games.__file__).parent)))
    ran = subprocess.run(
        [sys.executable, "-c", program],
        env={**os.environ, "PYTHONPATH": folders},
        capture_output=True,
        text=True,
    )
    assert "a kept fact is stale" in ran.stderr
