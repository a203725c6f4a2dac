"""Secrets that waiting routines hold, beyond a redeal's reach: two battles that look alike resample alike."""

import math
import pickle
from collections import Counter
from textwrap import indent

import pytest
from tests.small_games import card, game

from cardwright import CHANCE, Error
from cardwright._imagining import holds_a_secret
from cardwright.toolkit import machine_of

# In each way, the first player comes by a secret from 0 to 2, and the second wins by guessing it.
RULES = """
each Player:
  zone hand of Unit seen by owner
  zone deck of Unit seen by nobody
  sign: 0..2, seen by owner
state taken: Unit
state is_armed: flag
each Unit:
  mark: 0..1, not shown

pronoun that_much: number
pronoun that_card: Unit
event asked
event asked_again
vocabulary step acts
step "count": that_much = might_in_hand
step "bet":
  let guessed = guess
  judge(that_much, guessed)
step "point": that_card = first(Player(0).hand)
step "wager":
  let kept = that_card.Might
  let guessed = guess
  judge(kept, guessed)
keyword "Dare: {one: step} and {other: step}, or {third: step} and {fourth: step}":
  on asked:
    do one
    do other
  on asked_again:
    do third
    do fourth

function signed: number = Player(0).sign
function might_in_hand: number = sum of u.Might for u in Player(0).hand
function might_in(place: zone of Unit): number = sum of u.Might for u in Unit where u.zone == place
function hand_of(player: Player): set of Unit = player.hand

to deal:
  put Unit - bob into Player(0).deck
  conceal Unit - bob
  put (random one of Player(0).deck) into Player(0).hand

to guess giving number:
  Player(1) chooses n from 0..2 to "guess"
  return n

to judge(secret: number, guessed: number):
  declare winner Player(1) if secret == guessed else Player(0)

to challenge(secret: number): judge(secret, guess)
to honestly: judge(0, guess)
to slyly:
  let guessed = guess
  judge(1, guessed)
"""
CHOOSING = 'Player(0) secretly chooses n from 0..2 to "take"\n'
JUDGING = "let guessed = guess\njudge({}, guessed)\n"
MENU = 'Player(0) secretly chooses:\n  "nil":\n{}  "one":\n{}  "two":\n{}'
CHOSEN = {
    "a set": CHOOSING + "let lower = every m in 0..2 where m < n\n" + JUDGING.format("count(lower)"),
    "what a function gave": CHOOSING + "Player(0).sign = n\nlet kept = signed\n" + JUDGING.format("kept"),
    "an argument": CHOOSING + "challenge(n)\n",
    "a menu's branch": MENU.format(*(indent(JUDGING.format(n), "    ") for n in range(3))),
    "a test's branch": CHOOSING + "if n == 0: honestly\nif n == 1: slyly\n" + JUDGING.format(2),
    "procedures that look alike": MENU.format("    honestly\n", "    slyly\n", "    challenge(2)\n"),
}
DRAWN = {
    "a count": "deal\nlet kept = sum of u.Might for u in Player(0).hand\n" + JUDGING.format("kept"),
    "a function's count": "deal\nlet kept = might_in_hand\n" + JUDGING.format("kept"),
    "a card's stat": "deal\nlet kept = first(hand_of(Player(0))).Might\n" + JUDGING.format("kept"),
    "a stat through a field": "deal\ntaken = first(Player(0).hand)\nlet kept = taken.Might\n"
    + JUDGING.format("kept"),
    "a set of cards": "deal\nlet weaker = every u in Player(0).deck where u.Might < might_in_hand\n"
    + JUDGING.format("count(weaker)"),
    "a loop's sum": "deal\nlet kept = 0\nfor u in Player(0).hand:\n  if u.Might > 0: kept += 1\n"
    + "  if u.Might > 1: kept += 1\n"
    + JUDGING.format("kept"),
    "the rest of the kind": "deal\nlet kept = sum of u.Might for u in Unit - bob - Player(0).deck\n"
    + JUDGING.format("kept"),
    "where they are not": "deal\n"
    + "let kept = sum of u.Might for u in Unit - bob where u.zone != Player(0).deck\n"
    + JUDGING.format("kept"),
    "a zone in an argument": "deal\nlet kept = might_in(Player(0).hand)\n" + JUDGING.format("kept"),
    "a loop over the kind": "deal\nlet kept = 0\nfor u in Unit:\n  if u in Player(0).hand: kept += u.Might\n"
    + JUDGING.format("kept"),
    "a mark on a card": "deal\nfirst(Player(0).hand).mark = 1\n"
    + "let kept = sum of u.Might for u in Unit where u.mark == 1\n"
    + JUDGING.format("kept"),
    "a pronoun": "deal\nasked\n",
    "a pronoun's card": "deal\nasked_again\n",
    "a branch on a card": "deal\nif might_in_hand == 0: honestly\nelse if might_in_hand == 1: slyly\n"
    + "else: challenge(2)\n",
}
WAYS = CHOSEN | DRAWN
LONG = """
deal
let kept = might_in_hand
repeat 12 times:
  Player(0) secretly chooses n from 0..9 to "take"
  if Player(1) agrees to "look": say "It was {n}"
""" + JUDGING.format("kept")
CARDS = "".join(
    card(name, head=f"Fighter\n  Might {n}") for n, name in enumerate(("Ann", "Cy", "Di"))
) + card("Bob", "Dare: count and bet, or point and wager")
SIDES = ["Ann + Cy + Di", "Bob"]
ENGINES = ["reference", pytest.param("compiled", marks=pytest.mark.slow)]


@pytest.fixture(scope="module")
def games():
    plays = enumerate([*WAYS.values(), LONG])
    play = "".join(f"if total == {number}:\n" + indent(way.strip() + "\n", "  ") for number, way in plays)
    made = {}
    return lambda engine: made.get(engine) or made.setdefault(engine, game(play, RULES, CARDS, engine))


def position(way):
    return f"total is {[*WAYS, LONG].index(way)}"


def three_secrets(built, way):
    states = [built.start(SIDES, position=position(way), chance="manual", seed=n) for n in range(3)]
    for state, action in zip(states, states[0].legal_actions(), strict=True):
        state.apply(action)
    return states


def secret_of(state):
    def is_right(action):
        tried = state.clone()
        tried.apply(action)
        return tried.winner == 1

    return [is_right(action) for action in state.legal_actions()].index(True)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("way", WAYS)
def test_battles_that_look_alike_resample_alike(games, way, engine):
    states = three_secrets(games(engine), way)
    assert list(map(secret_of, states)) == [0, 1, 2]
    assert all(
        state.view(1) == states[0].view(1) and state.events(1) == states[0].events(1) for state in states
    )
    guesses = [[state.resample(1, seed) for seed in range(12)] for state in states]
    assert len({tuple(machine_of(guess).dump() for guess in own) for own in guesses}) == 1
    assert set(map(secret_of, guesses[0])) == {0, 1, 2}
    assert all(guess.view(1) == states[0].view(1) for guess in guesses[0])
    assert [{secret_of(state.resample(0, seed)) for seed in range(3)} for state in states] == [{0}, {1}, {2}]


@pytest.mark.parametrize("way", DRAWN)
def test_what_was_counted_agrees_with_the_cards_that_are_dealt(games, way):
    state = three_secrets(games("reference"), way)[0]
    for guess in (state.resample(1, seed) for seed in range(6)):
        (held,) = (piece for piece in guess.view(None)["pieces"] if "hand" in (piece["zone"] or ""))
        assert secret_of(guess) == held["stats"]["Might"]


def test_each_secret_is_as_likely_as_the_rules_make_it(games):
    state = three_secrets(games("reference"), "a count")[0]
    counts = Counter(secret_of(state.resample(1, seed)) for seed in range(240))
    assert all(abs(counts[secret] - 80) < 4 * math.sqrt(240 * 2 / 9) for secret in range(3))


def test_a_long_past_is_played_again_too(games):
    states = three_secrets(games("reference"), LONG)
    for state in states:
        for turn in range(12):
            state.apply(state.legal_actions()[turn % 10])
            state.apply(next(action for action in state.legal_actions() if state.describe(action) == "look"))
    guesses = [state.resample(1, 5) for state in states]
    assert len({machine_of(guess).dump() for guess in guesses}) == 1
    assert guesses[0].view(1) == states[0].view(1)


def test_a_resample_can_be_resampled_and_pickled(games):
    guess = three_secrets(games("reference"), "a set")[0].resample(1, 1)
    for state in (guess, pickle.loads(pickle.dumps(guess))):
        assert {secret_of(state.resample(1, seed)) for seed in range(12)} == {0, 1, 2}
        assert secret_of(state.resample(0, 1)) == secret_of(guess)


def test_a_restored_state_is_resampled_only_from_a_history(games):
    built = games("reference")
    before = built.start(SIDES, position=position("a count"), chance="manual")
    restored = built.restore(before.to_bytes())
    assert restored.player == CHANCE
    restored.apply(restored.legal_actions()[0])
    assert {secret_of(restored.resample(1, seed)) for seed in range(12)} == {0, 1, 2}
    with pytest.raises(Error, match="only from its history"):
        built.restore(restored.to_bytes()).resample(1)


@pytest.mark.parametrize("way", ["an argument", "a count"])
def test_a_function_that_looks_ahead_guesses_no_better_than_chance(games, way):
    policy = ["random", lambda state: state.legal_actions()[secret_of(state)]]
    result = games("reference").simulate(SIDES, 90, seed=1, policy=policy, position=position(way))
    assert abs(result.wins[1] - 30) < 4 * math.sqrt(90 * 2 / 9)


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_search_guesses_no_better_than_chance(games, way):
    built = games("compiled")
    assert len({state.suggest("search:30") for state in map(same_dice, three_secrets(built, way))}) == 1
    result = built.simulate(SIDES, 60, seed=1, policy=["random", "search:24"], position=position(way))
    assert abs(result.wins[1] - 20) < 4 * math.sqrt(60 * 2 / 9)


def same_dice(state):
    return state.clone(seed=1)


@pytest.mark.slow
def test_both_engines_imagine_the_same_battles(games):
    for way in WAYS:
        states = [three_secrets(games(engine), way)[0] for engine in ("reference", "compiled")]
        one, other = ([secret_of(state.resample(1, seed)) for seed in range(6)] for state in states)
        assert one == other


@pytest.mark.slow
def test_search_in_a_batch_guesses_no_better_than_chance(games):
    from cardwright.adapters.batch import BatchEnv

    env = BatchEnv(games("compiled"), SIDES, 150, policies=[None, "search:24"], position=position("a set"))
    after = env.step(env.reset(1).masks.argmax(axis=1))
    assert after.terminated.all()
    assert abs((after.rewards[:, 1] > 0).sum() - 50) < 4 * math.sqrt(150 * 2 / 9)


@pytest.mark.parametrize("is_printed", [True, False])
def test_a_phrase_that_holds_a_secret_matters_only_where_a_card_has_it(is_printed):
    """Its number is above the count of the cards' lines in one case, and below it in the other."""
    rules = RULES + 'keyword "Idle {n: number}":\n  stacks\n  on asked_again: total += n\n'
    rules += 'keyword "Bluff":\n  on asked: challenge(might_in_hand)\n'
    lines = ["Bluff"] if is_printed else [f"Idle {n}" for n in range(12)]
    cards = CARDS[: CARDS.index("card Bob")] + card("Bob", *lines)
    state = game("deal\nasked\nchallenge(0)", rules, cards).start(SIDES, seed=1)
    assert state.player == 1
    assert holds_a_secret(state, 1) == is_printed
