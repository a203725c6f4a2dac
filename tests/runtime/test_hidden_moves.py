"""After any run of hidden moves, a resample is blind to the truth, and deals what its player cannot rule out.

The right deals come from playing out every way in which the cards could have fallen.
"""

import json
import random
from collections import Counter, defaultdict

import pytest

from cardwright import CHANCE
from cardwright.toolkit import machine_of
from embedding import ENGINES, ROOT, loaded, options, take
from mangling import rounds

COURIERS = ROOT / "tests" / "fixtures" / "couriers"
PASSING = ROOT / "tests" / "fixtures" / "passing"
PAIRS = [f"{letter}1 + {letter}2" for letter in "ABCDEFGH"]


def called(giver, source, deed, taker=None, target=None):
    """Seats count from 1."""
    steps = [f"from Player {giver}", f"out of in {source}", deed]
    return steps + ([f"to Player {taker}", f"into in {target}"] if taker else [])


def passed(giver, taker, source="hand", target="hand"):
    return called(giver, source, "send one", taker, target)


def played(giver):
    return called(giver, "hand", "play one")


def every_outcome(state, steps):
    """Each state that the steps can lead to, with its probability."""
    if state.player == CHANCE:
        for action, chance in state.chance_outcomes():
            after = state.clone()
            after.apply(action)
            yield from ((end, chance * share) for end, share in every_outcome(after, steps))
    elif steps:
        yield from every_outcome(take(state, steps[0]), steps[1:])
    else:
        yield state, 1.0


def look_alikes(sides, calls, viewer, engine="compiled"):
    start = loaded(COURIERS, engine).start(sides, chance="manual")
    alike = defaultdict(list)
    for state, chance in every_outcome(start, [step for call in calls for step in call]):
        alike[repr((state.view(viewer), state.events(viewer)))].append((state, chance))
    return list(alike.values())


def deal(state):
    return tuple(machine_of(state).variables()["Letter.zone"])


RUNS = {
    "twice on": (4, [passed(1, 2), passed(2, 3)]),
    "round the table": (4, [passed(1, 2), passed(2, 3), passed(3, 1), passed(1, 2)]),
    "a swap, then one is played": (3, [passed(1, 2), passed(2, 1), played(1)]),
    "a swap, then three are played": (3, [passed(1, 2), passed(2, 1), passed(1, 2), *map(played, (2, 1, 2))]),
    "two ways to one hand": (4, [passed(1, 2), passed(1, 3), passed(2, 3), played(3)]),
    "through the stock": (
        4,
        [passed(1, 1, target="stock"), passed(2, 2, target="stock"), passed(3, 3, source="stock")],
    ),
    "through a deck": (3, [passed(1, 2, target="deck"), passed(2, 2, target="deck"), passed(2, 1, "deck")]),
    "a card comes too late to have left": (
        3,
        [played(2), passed(1, 2), called(1, "hand", "return the table", 1, "hand"), played(2)],
    ),
    "eight seats": (8, [passed(seat, seat + 1) for seat in (4, 5, 6)]),
}


@pytest.mark.parametrize("run", RUNS)
def test_each_deal_comes_as_often_as_it_is_true(run):
    players, calls = RUNS[run]
    viewer, samples = players - 1, 1200
    for states in look_alikes(PAIRS[:players], calls, viewer)[:4]:
        exact = Counter()
        for state, chance in states:
            exact[deal(state)] += chance / sum(chance for _, chance in states)
        drawn = Counter(deal(states[0][0].resample(viewer, seed)) for seed in range(samples))
        assert set(drawn) == set(exact)
        for found, share in exact.items():
            assert abs(drawn[found] - samples * share) < 4.5 * (samples * share) ** 0.5


@pytest.mark.parametrize("run", RUNS)
def test_states_that_look_alike_resample_alike(run):
    players, calls = RUNS[run]
    for viewer in range(players)[-3:]:
        for states in look_alikes(PAIRS[:players], calls, viewer):
            for seed in range(3):
                assert len({state.resample(viewer, seed).to_bytes() for state, _ in states}) == 1


def test_what_a_rival_still_knows_of_a_deck_is_not_given_away():
    calls = [passed(1, 1, target="deck")] * 3 + [called(1, "deck", "shuffle")]
    calls += [called(1, "deck", "show one Player 1"), passed(1, 1, source="deck")]
    for engine in ENGINES:
        (states,) = look_alikes(["C1 + C2 + C3", "D1"], calls, 1, engine)
        assert len({str(state.view(0)).count("'name': 'C") for state, _ in states}) == 2
        assert len({state.resample(1, 5).to_bytes() for state, _ in states}) == 1


def test_the_back_of_a_card_that_a_rival_was_shown_is_not_given_away(engine):
    calls = [passed(1, 1, target="deck")] * 2 + [called(1, "deck", "show one Player 1")]
    (states,) = look_alikes(["A1 + A3", "B1"], calls, 1, engine)[:1]
    assert len({state.resample(1, 5).to_bytes() for state, _ in states}) == 1


def test_a_rival_goes_on_knowing_the_card_that_they_gave_the_viewer(engine):
    for (state, _), *_ in look_alikes(PAIRS[:2], [passed(1, 2)], 1, engine):
        assert state.resample(1, 5).view(0) == state.view(0)


@pytest.mark.parametrize("seed", range(rounds(6)))
def test_long_runs_fill_the_trail_and_still_give_nothing_away(seed):
    """A twin is dealt afresh now and then. It goes on with any cards that look the same to the viewer."""
    dice, players = random.Random(seed), (2, 3, 8)[seed % 3]
    viewer, sides = players - 1, [f"{letter}1 + {letter}2 + {letter}3" for letter in "ABCDEFGH"[:players]]
    state, slow = (loaded(COURIERS, name).start(sides, chance="manual") for name in ("compiled", "reference"))
    twin, step = state.clone(), 0
    while not state.is_over:
        action = dice.choice([*state.legal_actions(), *_sending(state) * 8])
        is_chance, step = state.player == CHANCE, step + 1
        state.apply(action)
        slow.apply(action)
        if is_chance:
            twin = _following(twin, state, viewer, dice) or state.resample(viewer, step)
        else:
            twin.apply(action)
        if twin.view(viewer) != state.view(viewer) or step % 100 == 0:
            twin = state.resample(viewer, step)
        if not state.is_over and state.player != CHANCE and options(state)[0].startswith("from"):
            guess = state.resample(viewer, step)
            assert guess.to_bytes() == twin.resample(viewer, step).to_bytes()
            assert guess.view(viewer) == state.view(viewer)
            if step % 4 == 0:
                assert (
                    dict(machine_of(guess).variables()) == machine_of(slow.resample(viewer, step)).variables()
                )


def _sending(state):
    return [a for a, text in zip(state.legal_actions(), options(state), strict=True) if text == "send one"]


def _following(twin, state, viewer, dice):
    """Picks the card that the viewer sees, or else one that is hidden from them and has the same back."""
    picked = state.events()[-1].fields.get("result")
    seen = {found["name"] for found in state.view(viewer)["pieces"]}
    for text in dice.sample(options(twin), len(options(twin))):
        name = text.removeprefix("pick ")
        if name == picked or (picked not in seen and name not in seen and _is_red(name) == _is_red(picked)):
            return take(twin, text)
    return None


def _is_red(name):
    return name in ("A3", "B3")


def test_a_watcher_who_searches_wins_two_in_three():
    policies = ["random"] * 3 + ["search:200"]
    result = loaded(PASSING, "compiled").simulate(PAIRS[:4], 1500, seed=1, policy=policies)
    assert result.wins[3] / 1500 == pytest.approx(2 / 3, abs=0.045)


def test_a_card_passed_twice_resamples_alike(engine):
    game = loaded(PASSING, engine)
    states = [
        take(game.start(PAIRS[:4], seed=1), f"pass {first}", f"pass {second}")
        for first in ("A1", "A2")
        for second in (first, "B1", "B2")
    ]
    assert len({json.dumps(state.view(3)) for state in states}) == 1
    for seed in range(20):
        assert len({state.resample(3, seed).to_bytes() for state in states}) == 1


def test_a_python_policy_sees_neither_hidden_cards_nor_coming_dice(engine):
    game, shown = loaded(PASSING, engine), []

    def watching(state):
        shown.append(state)
        return state.legal_actions()[0]

    states = [
        take(game.start(PAIRS[:4], seed=1), f"pass {first}", f"pass {second}")
        for first, second in (("A1", "A1"), ("A2", "B1"))
    ]
    for state in states:
        while state.player != 3:
            state.apply(state.legal_actions()[0])
        state.suggest(watching)
        assert shown[-1].view(3) == state.view(3) and shown[-1].events(3) == state.events(3)
        assert machine_of(shown[-1]).streams()[0] != machine_of(state).streams()[0]
    assert states[0].view(None) != states[1].view(None)
    assert shown[0].view(None) == shown[1].view(None)
