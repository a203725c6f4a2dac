"""Secret fields, secret answers and choices that are made at once."""

import math
from textwrap import indent

import pytest
from tests.small_games import errors, game, project, start

from cardwright import Error

ENGINES = ["reference", pytest.param("compiled", marks=pytest.mark.slow)]
SIGNS = "enum Sign: rock, paper, scissors\neach Player:\n  sign: Sign{seen}\n"
JUDGE = """
let lead = (number({0}) - number({1})) mod 3
if lead > 0: declare winner Player(lead - 1)
"""
IN_A_FIELD = """
for p in Player:
  p secretly chooses s from Sign to "throw"
  p.sign = s
""" + JUDGE.format("Player(0).sign", "Player(1).sign")
IN_A_LOCAL = """
Player(0) secretly chooses one from Sign to "throw"
let kept = one
Player(1) secretly chooses other from Sign to "throw"
""" + JUDGE.format("kept", "other")
ASKING = 'Player(1) secretly chooses other from Sign to "throw"\n' + JUDGE.format("kept", "other")
MENU = """
let kept = {start}
Player(0) secretly chooses:
  "rock": {}
  "paper": {}
  "scissors": {}
"""
THROWS = """
to throw_sign giving Sign:
  Player(0) secretly chooses one from Sign to "throw"
  return one
to throw_by_menu giving Sign:
  Player(0) secretly chooses:
    "rock": return rock
    "paper": return paper
    "scissors": return scissors
  return rock
to throw_by_test giving Sign:
  let one = throw_sign
  if one == rock: return rock
  if one == paper: return paper
  return scissors
to shake: total += 1
"""
FIRST = 'Player(0) secretly chooses one from Sign to "throw"\n'
KEPT = {
    "menu": MENU.format("kept = rock", "kept = paper", "kept = scissors", start="rock") + ASKING,
    "menu that adds": MENU.format("nothing", "kept += 1", "kept += 2", start="0").replace("kept", "lot")
    + ASKING.replace("number(kept)", "lot"),
    "menu that acts alike": MENU.format(
        *(f"\n    kept = {sign}\n    shake" for sign in ("rock", "paper", "scissors")), start="rock"
    )
    + ASKING,
    "menu's member": 'let kept = rock\nPlayer(0) secretly chooses:\n  "throw" for own in Sign: kept = own\n'
    + ASKING,
    "within a branch": 'Player(0) secretly chooses:\n  "throw" for kept in Sign:\n' + indent(ASKING, "    "),
    "test": FIRST
    + "let kept = rock\nif one == paper: kept = paper\nif one == scissors: kept = scissors\n"
    + ASKING,
    "copy of a field": FIRST + "Player(0).sign = one\nlet kept = Player(0).sign\n" + ASKING,
    "next turn of a loop": "let kept = rock\nlet last = rock\n"
    + "for p in Player:\n  kept = last\n  if p == Player(0):\n"
    + indent(FIRST + "last = one\n", "    ")
    + ASKING,
    **{name: f"let kept = {name}\n" + ASKING for name in ("throw_sign", "throw_by_menu", "throw_by_test")},
}
SECRET = SIGNS.format(seen=", seen by owner")


@pytest.mark.slow
@pytest.mark.parametrize("play", [IN_A_FIELD, IN_A_LOCAL], ids=["field", "local"])
def test_search_does_no_better_than_chance_at_rock_paper_scissors(play):
    battles = 900
    result = game(play, SECRET, engine="compiled").simulate(
        ["Ann", "Bob"], battles=battles, seed=1, policy=["random", "search:200"]
    )
    assert abs(result.wins[1] - battles / 3) < 4 * math.sqrt(battles * 2 / 9)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("play", [IN_A_FIELD, IN_A_LOCAL], ids=["field", "local"])
def test_a_rival_learns_nothing_of_the_first_throw(play, engine):
    assert_the_first_throw_is_secret([start(play, SECRET, engine=engine) for _ in range(3)])


@pytest.mark.parametrize("way", KEPT)
def test_a_throw_stays_secret_however_it_reaches_a_variable(way):
    assert_the_first_throw_is_secret([start(KEPT[way], SECRET + THROWS) for _ in range(3)])


@pytest.mark.slow
def test_the_compiled_engine_keeps_those_throws_secret_too():
    play = "".join(f"if total == {n}:\n" + indent(way, "  ") for n, way in enumerate(KEPT.values()))
    built = game(play + "nothing", SECRET + THROWS.replace("total += 1", "ann.hurt = 1"), engine="compiled")
    for number in range(len(KEPT)):
        position = f"total is {number}"
        assert_the_first_throw_is_secret([built.start(["Ann", "Bob"], position=position) for _ in range(3)])


def test_what_a_rival_saw_a_branch_do_is_not_drawn_afresh():
    told = (f'\n    kept = {sign}\n    say "It is {sign}"' for sign in ("rock", "paper", "scissors"))
    state = start(MENU.format(*told, start="rock") + ASKING, SECRET)
    state.apply(state.legal_actions()[1])
    for guess in (state.resample(1, seed) for seed in range(10)):
        guess.apply(guess.legal_actions()[0])
        assert guess.winner == 0


def assert_the_first_throw_is_secret(thrown):
    for state, action in zip(thrown, thrown[0].legal_actions(), strict=True):
        state.apply(action)
    assert all(
        state.view(1) == thrown[0].view(1) and state.events(1) == thrown[0].events(1) for state in thrown
    )

    def winner(state):
        state.apply(state.legal_actions()[0])
        return state.winner

    guesses = [[winner(state.resample(1, seed)) for seed in range(20)] for state in thrown]
    assert guesses[0] == guesses[1] == guesses[2] and set(guesses[0]) == {0, 1, None}
    assert [{winner(state.resample(0, seed)) for seed in range(5)} for state in thrown] == [{None}, {0}, {1}]


def test_an_answer_stored_in_the_open_draws_a_warning():
    (warning,) = project(IN_A_FIELD, SIGNS.format(seen="")).diagnostics
    assert (warning.severity, warning.code) == ("warning", "open-secret")
    assert "seen by owner" in warning.hint
    assert not project(IN_A_FIELD, SECRET).diagnostics


BIDS = "each Player:\n  bid: 0..1000, seen by owner\n  bluffs: flag, seen by nobody\n"
AUCTION = """
for p in Player at once:
  p chooses amount from 100..300 to "bid"
  p.bid = amount
if Player(0) agrees to "go": nothing
"""


def bids(state, viewer):
    return [player["fields"]["bid"] for player in state.view(viewer)["players"]]


@pytest.mark.parametrize("engine", ENGINES)
def test_bids_made_at_once_are_shown_together(engine):
    state = start(AUCTION, BIDS, engine=engine)
    state.apply(state.legal_actions()[50])
    assert (bids(state, 0), bids(state, 1)) == ([150, 0], ["(hidden)", 0])
    guesses = {bids(state.resample(1, seed), None)[0] for seed in range(50)}
    assert len(guesses) > 20 and min(guesses) >= 100 and max(guesses) <= 300
    state.apply(state.legal_actions()[-1])
    assert bids(state, 0) == bids(state, 1) == [150, 300]
    assert [event.text for event in state.events(1)] == [
        "Player 1 chooses in secret",
        "Player 2 chooses: bid 300",
        "Player 1's bid is 150",
        "Player 2's bid is 300",
    ]


def test_a_secret_die_and_a_secret_flag_are_told_only_where_the_rules_say():
    play = """
    Player(0).bid = Player(0) secretly rolls d6
    Player(0).bluffs = true
    reveal Player(0).bluffs to Player(1)
    if Player(0) agrees to "go": nothing
    """
    state = start(play, BIDS)
    assert [event.text for event in state.events(1)] == [
        "Player 1 rolls in secret",
        "Player 1's bluffs is yes",
    ]
    assert [state.view(seat)["players"][0]["fields"]["bluffs"] for seat in (0, 1)] == ["(hidden)", True]
    assert {bids(state.resample(1, seed), None)[0] for seed in range(60)} == set(range(1, 7))


def test_best_play_is_refused_where_values_are_secret():
    with pytest.raises(Error, match="values are secret"):
        game(IN_A_FIELD, SECRET).odds(["Ann", "Bob"], policy="best")


def test_a_set_cannot_be_secret():
    (error,) = errors("nothing", "state signs: set of Mood, seen by nobody")
    assert "flag with an index" in error.hint


def test_a_secret_menu_whose_only_option_is_wrong_gets_that_error():
    menu = 'Player(0) secretly chooses:\n  "go" if no_such_flag: say "gone"\n  otherwise: say "stayed"\n'
    assert "no_such_flag" in str(errors(menu))
