"""Folds whose tests the compiled engine puts to a whole set at once."""

import pytest

import small_games
from embedding import ENGINES
from small_games import card

RULES = """
square grid Field: 12 by 10
table beside(f: Field): set of Field = every g in Field where abs(number(f) - number(g)) == 1
state chosen: maybe Unit
vocabulary look(u: Unit): flag
look "red" = u is Red
look "hurt" = u.hurt > 0
look "mighty" = 12 / (u.Might - 2) > 1
look "like the chosen" = u.hurt == chosen.hurt
look "not {one: look}" = not one(u)
look "either {one: look} or {other: look}" = one(u) or other(u)
look "both {one: look} and {other: look}" = one(u) and other(u)
event census
sentence "count {which: look}":
  on census:
    let found = every u in Unit where which(u)
    say "{found}"
"""
PLAY = """
bob.hurt = 1
ann.tags += Red
census
say "{sum of number(g) for g in (sum of beside(f) for f in Field where number(f) mod 43 == zero)}"
say "{sum of number(g) for g in (sum of beside(f) for f in Field where number(f) == 64 + zero)}"
"""
OTHERS = card("Bob", head="Fighter\n  Might 2") + card("Cy", head="Fighter\n  Might 3")


def battle(look, engine):
    cards = card("Ann", f"Count {look}.") + OTHERS
    return {"cards": cards, "sides": ("Ann + Cy", "Bob"), "engine": engine}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("look", "found"),
    [
        ("either red or hurt", "Ann, Bob"),
        ("both not red and not hurt", "Cy"),
        ("either hurt or mighty", "Cy, Bob"),
        ("both not hurt and mighty", "Cy"),
        ("both both red and hurt and like the chosen", "nothing"),
    ],
)
def test_a_part_of_a_test_never_sees_a_member_that_an_earlier_part_settled(look, found, engine):
    neighbours = 1 + (42 + 44) + (85 + 87)
    assert small_games.said(PLAY, RULES, **battle(look, engine)) == [found, str(neighbours), str(63 + 65)]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("look", "reason"),
    [("either red or mighty", "divided by zero"), ("both red and like the chosen", "found none")],
)
def test_a_part_that_faults_for_a_member_that_reaches_it_aborts(look, reason, engine):
    assert reason in small_games.abort_of(PLAY, RULES, **battle(look, engine))
