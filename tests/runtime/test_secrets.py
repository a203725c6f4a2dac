"""Battles that differ only in what a player cannot see must look the same to that player."""

import itertools
import json
from collections import Counter

from embedding import SIDES, SKIRMISH, loaded, options, take, texts

SOUTH = ("Nettle", "Porter", "Drummer")


def all_that_is_seen(state, player):
    described = [state.describe(action) for action in range(state.action_count)]
    return state.view(player), state.events(player), state.legal_actions(), described


def after_a_round(game, drawn):
    """Player 2 has drawn a card and kept it, and Player 1 is to choose."""
    state = game.start(SIDES, chance="manual")
    return take(state, "pick Briar", "post Briar", "post it on a1", f"pick {drawn}", "spy", "pick Lookout")


def test_nothing_tells_which_card_the_rival_drew(game):
    states = [after_a_round(game, drawn) for drawn in SOUTH]
    seen = [all_that_is_seen(state, 0) for state in states]
    assert seen[0] == seen[1] == seen[2]
    assert not any(name in repr(seen[0]) for name in SOUTH)
    assert len({json.dumps(state.view(1)) for state in states}) == 3


def test_a_player_is_told_their_own_draws_and_secrets(game):
    state = after_a_round(game, "Porter")
    own = {"Player 2 draws Porter", "Player 2 holds Porter", "Player 2 chooses: spy"}
    assert own <= set(texts(state, 1)) & set(texts(state))
    assert {"Player 2 draws a hidden card", "Player 2 chooses in secret"} <= set(texts(state, 0))
    assert not any("Player 2 holds" in text for text in texts(state, 0))


def test_a_card_is_named_by_the_event_that_turns_it_up(game):
    assert "Player 1 posts Briar on a1" in texts(after_a_round(game, "Porter"), 1)


def test_a_look_at_a_hand_is_told_and_remembered(game):
    state = take(after_a_round(game, "Porter"), "spy")
    assert texts(state, 0)[-1] == "Player 1 sees Porter"
    held = [found["name"] for found in state.view(0)["pieces"] if found["zone"] == "Player 2's hand"]
    assert held == ["Porter"]


def test_a_hidden_cards_triggers_and_changes_are_not_told(game):
    position = "Porter is in field\nPorter has hex a1\nLookout is in Player 1's hand"
    state = game.start(SIDES, chance="manual", position=position)
    take(state, "pick Gambler", "roll 1", "shoot Porter", "roll 1")
    assert {"trigger", "change"} <= {event.kind for event in state.events(0)}
    assert not {"trigger", "change"} & {event.kind for event in state.events(1)}
    assert not any(word in repr(state.events(1)) for word in ("Gambler", "Lookout", "Keen", "is drawn"))


def test_what_a_player_was_told_never_changes_later(engine):
    state = loaded(SKIRMISH, engine).start(["Embers", "Tides"], seed=3)
    told = []
    while not state.is_over:
        state.apply(state.suggest())
        told.append(state.events(1))
    assert all(later[: len(earlier)] == earlier for earlier, later in itertools.pairwise(told))


def test_resampling_is_fair_and_blind_to_the_true_deal(game):
    states = [after_a_round(game, drawn) for drawn in SOUTH]
    held = Counter()
    for seed in range(150):
        guesses = [state.resample(0, seed) for state in states]
        assert len({guess.to_bytes() for guess in guesses}) == 1
        held.update(p["name"] for p in guesses[0].view(None)["pieces"] if p["zone"] == "Player 2's hand")
    assert set(held) == set(SOUTH) and all(30 < count < 70 for count in held.values())
    assert guesses[0].view(0) == states[0].view(0) and options(guesses[0]) == options(states[0])


def test_a_resampled_state_knows_neither_the_past_nor_the_coming_dice(game):
    def future(state):
        guess = state.resample(0, seed=9)
        assert guess.events() == []
        guess.playout("random")
        return texts(guess)

    state = game.start(SIDES, seed=1)
    assert future(state) == future(state.clone(seed=2))
