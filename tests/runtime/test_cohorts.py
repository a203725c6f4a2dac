"""A card taken in secret from a shared pile could be any card of that pile, and of no other."""

from collections import Counter

import pytest

import small_games
from embedding import ENGINES, take

RULES = """
tags Origin: Cohorted, Buried
zone market of Unit seen by nobody
zone vault of Unit seen by nobody
zone table of Unit
each Player:
  zone hand of Unit seen by owner
  zone deck of Unit seen by nobody
"""
PLAY = """
let buyer = Player(1)
for unit in Unit:
  if unit is Cohorted or unit is Buried: unit.owner = none
  put unit into (market if unit is Cohorted else vault if unit is Buried else unit.owner.deck)
conceal Unit
let bought = random one of market
put bought into buyer.hand
if buyer agrees to "show it": reveal bought
bought.owner = buyer
put bought into buyer.deck
conceal buyer.deck
let drawn = random one of buyer.deck
put drawn into buyer.hand
if Player(0) agrees to "see the hand": put buyer.hand into table
Player(0) chooses guess from 0..1 to "guess"
"""
COHORTED = ("Axe", "Bow", "Club")
CARDS = "".join(
    small_games.card(name, head=head)
    for names, head in [
        (COHORTED, "Fighter, Cohorted"),
        (["Gem"], "Fighter, Buried"),
        (["Ann", "Bob"], "Fighter"),
    ]
    for name in names
)
SIDES = ["Ann + Axe + Bow + Club + Gem", "Bob"]


@pytest.fixture(scope="module", params=ENGINES)
def shop(request):
    return small_games.game(PLAY, RULES, CARDS, request.param)


def after(game, *steps):
    return take(game.start(SIDES, chance="manual"), *steps)


def owned(state):
    return tuple(sorted(found["name"] for found in state.view(None)["pieces"] if found["owner"] == 1))


def test_a_secret_purchase_is_drawn_afresh_wherever_it_lies(shop):
    states = [
        after(shop, f"pick {bought}", "do not show it", f"pick {drawn}")
        for bought in COHORTED
        for drawn in (bought, "Bob")
    ]
    guesses = Counter()
    for seed in range(150):
        assert len({state.resample(0, seed).to_bytes() for state in states}) == 1
        guesses[owned(states[0].resample(0, seed))] += 1
    assert set(guesses) == {tuple(sorted((name, "Bob"))) for name in COHORTED}
    assert all(30 < count < 70 for count in guesses.values())


@pytest.mark.parametrize(
    ("viewer", "steps"),
    [
        (1, ["do not show it", "pick Bob"]),
        (0, ["show it", "pick Bob"]),
        (0, ["do not show it", "pick Axe", "see the hand"]),
    ],
)
def test_a_purchase_that_was_seen_is_kept(shop, viewer, steps):
    state = after(shop, "pick Axe", *steps)
    assert {owned(state.resample(viewer, seed)) for seed in range(30)} == {("Axe", "Bob")}


def test_both_engines_draw_the_same_strays():
    states = [
        after(small_games.game(PLAY, RULES, CARDS, engine), "pick Bow", "do not show it", "pick Bob")
        for engine in ENGINES
    ]
    for seed in range(30):
        one, other = (state.resample(0, seed) for state in states)
        assert one.view(None) == other.view(None)
        assert one.resample(0, 1).view(None) == states[0].resample(0, 1).view(None)
