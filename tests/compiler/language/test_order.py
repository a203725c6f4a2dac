"""Ordered zones, options that are alike, and the order of triggers."""

from collections import Counter

import pytest
from tests.small_games import card, errors, notes, said, start

import cardwright

NAMES = ("Ann", "Bob", "Cy", "Di")
CARDS = "".join(map(card, NAMES))
FOUR = {"cards": CARDS, "sides": ("Ann + Bob + Cy", "Di")}
ROW = """
use order(Unit)
zone row of Unit, in order
zone pile of Unit seen by nobody, in order
each Player:
  zone hand of Unit seen by owner
to show:
  for unit in row: say "{unit}"
"""


def test_a_row_closes_up_and_makes_room():
    play = """
    put Unit into row
    put ann into row at 2
    put Unit(1) into none
    put Unit(1) into row at 99
    show
    say "{first(row)} {last(row)} {nth(row, 2)} {neighbours(ann)} {top(row, 2)} {bottom(row, 1)}"
    """
    assert said(play, ROW, **FOUR) == ["Cy", "Ann", "Di", "Bob", "Cy Bob Di Cy, Di Ann, Cy Bob"]


def test_a_scrambled_row_takes_every_order_equally_often():
    play = "put Unit - bob into row\nscramble(row)\nshow"
    orders = Counter()

    def follow(state, chance):
        if state.is_over:
            orders[tuple(notes(state))] += chance
        for action, share in state.chance_outcomes():
            (after := state.clone()).apply(action)
            follow(after, chance * share)

    follow(start(play, ROW, chance="manual", **FOUR), 1)
    assert list(orders.values()) == pytest.approx([1 / 6] * 6)


def test_a_player_knows_the_order_that_they_made_and_no_more():
    play = """
    put Unit into pile
    scramble(pile)
    rearrange(Player(0), pile, 2)
    put first(pile) into Player(1).hand
    if Player(0) agrees to "go": nothing
    """
    state = start(play, ROW, **FOUR)
    looked_at = [state.describe(action).split()[-1] for action in state.legal_actions()]
    state.apply(state.legal_actions()[1])

    def top(battle, viewer):
        return next(p["name"] for p in battle.view(viewer)["pieces"] if p["fields"]["position"] == 0)

    assert (top(state, 0), top(state, 1)) == (looked_at[0], None)
    assert {top(state.resample(0, seed), None) for seed in range(20)} == {looked_at[0]}
    assert {top(state.resample(1, seed), None) for seed in range(30)} == set(NAMES) - {looked_at[1]}


def test_a_position_needs_an_ordered_zone():
    (error,) = errors("put ann into heap at 1", "zone heap of Unit")
    assert ", in order" in error.hint


def options(play, rules=""):
    state = start(play, rules, sides=("3x Ann + 2x Bob", "Ann"))
    return [state.describe(action) for action in state.legal_actions()]


PICK = 'Player(0) chooses unit from Unit to "take"\nsay "{unit.owner} {unit.hurt}"'


@pytest.mark.parametrize(
    ("before", "after", "rules", "expected"),
    [
        ("", "", "", ["Ann", "Bob", "Ann #4"]),
        ("Unit(1).hurt = 1", "", "", ["Ann", "Ann #2", "Bob", "Ann #4"]),
        ("marked = Unit(0)", "", "state marked: Unit", ["Ann", "Ann #2", "Bob", "Ann #4"]),
        ("let mine = Unit(4)", "mine.hurt = 1", "", ["Ann", "Bob", "Bob #2", "Ann #4"]),
    ],
)
def test_pieces_that_nothing_tells_apart_are_one_option(before, after, rules, expected):
    assert options(f"{before}\n{PICK}\n{after}", rules) == [f"take {name}" for name in expected]


def test_a_piece_that_a_caller_holds_is_not_taken_for_its_twin():
    rules = "to pick:\n" + "".join(f"  {line}\n" for line in PICK.split("\n"))
    assert "take Ann #2" in options("let mine = ann\npick\nmine.hurt = 1", rules)


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_a_choice_among_twins_is_still_asked_and_a_save_may_name_either(engine, tmp_path):
    play = 'repeat 2 times:\n  Player(0) chooses unit from Unit - bob to "hurt"\n  unit.hurt += 1'
    state, path = start(play, sides=("2x Ann", "Bob"), engine=engine), tmp_path / "a.cwsave"
    (only,) = state.legal_actions()
    state.apply(only)
    state.save(path)
    path.write_text(path.read_text().replace('"hurt Ann"', '"hurt Ann #2"'))
    resumed = cardwright.resume(path, engine=engine)
    assert [piece["fields"]["hurt"] for piece in resumed.view(0)["pieces"]] == [0, 1, 0]
    assert len(resumed.legal_actions()) == 2


HASTE = """
event dawn{order}
keyword "Crow":
  on dawn at 0 - this.hurt:
    say "{{this}}"
    ann.hurt = 9
keyword "Yawn":
  on dawn at -2: say "{{this}} yawns"
"""
BIRDS = {"cards": card("Ann", "Crow") + card("Bob", "Crow") + card("Cy", "Yawn") + card("Di", "Crow")}


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_triggers_go_by_the_battle_as_it_stood_at_the_event(engine):
    play = "bob.hurt = 3\nUnit(1).hurt = 1\ndawn"
    told = said(play, HASTE.format(order=""), sides=FOUR["sides"], engine=engine, **BIRDS)
    assert told == ["Di", "Cy yawns", "Bob", "Ann"]


def test_a_player_orders_their_own_triggers_that_tie():
    state = start("dawn", HASTE.format(order=" in chosen order"), sides=FOUR["sides"], **BIRDS)
    assert list(map(state.describe, state.legal_actions())) == ["resolve Ann: Crow", "resolve Bob: Crow"]
    state.apply(state.legal_actions()[1])
    assert notes(state) == ["Cy yawns", "Bob", "Ann", "Di"]


def test_only_on_handlers_are_ordered_by_the_battle():
    (error,) = errors("dawn", "event dawn\nbefore dawn at total: cancel")
    assert 'Only "on" handlers' in error.message
