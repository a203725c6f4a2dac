"""Sets that the compiled engine finds by scanning bytes, or changes one word at a time."""

import pytest

import small_games
from cardwright.toolkit import matchmaker_of
from embedding import ENGINES

RULES = """
square grid Field: 13 by 10
each Field:
  height: -3..3
  depth: 0..200
  tenant: Unit
  wet: flag
"""
PLAY = """
for f in Field:
  f.height = number(f) mod 7 - 3
  f.depth = 200 if number(f) mod 64 == 1 else 0
  if number(f) > 126: f.tenant = bob
  if number(f) mod 63 == 0: Field.wet += f
for f in Field where number(f) == 63: Field.wet -= f
bob.hurt = 2
total = 456
say "{count(every f in Field where f.height == zero - 3)}"
say "{sum of number(f) for f in (every g in Field where g.depth == 200)}"
say "{count(every f in Field where f.depth == total)}"
say "{count(every f in Field where f.tenant == bob)} {count(every f in Field where f.tenant == none)}"
say "{every u in Unit where u.hurt == 0} {any u in Unit where u.hurt == 3}"
say "{sum of number(f) for f in Field where f.wet or f.height > 9}"
say "{count(every f in Field where f.height < zero)} {count(every f in Field where f.height <= zero - 3)}"
say "{count(every f in Field where f.height > zero + 1 and f.tenant != bob)}"
say "{count(every f in Field where f.depth > zero)}"
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_scans_find_just_the_members_that_a_loop_would(engine):
    said = small_games.said(PLAY, RULES, engine=engine)
    assert said == ["19", str(1 + 65 + 129), "0", "3 127", "Ann no", "126", "57 19", "36", "3"]


def test_the_comparisons_are_scans():
    source, _ = matchmaker_of(small_games.game(PLAY, RULES)).build.project.cython("only")
    assert all(f"(b.state.{field}, " in source for field in ("Field_depth", "Field_tenant", "Unit_hurt"))
