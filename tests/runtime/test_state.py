import copy
import pickle

import pytest

import cardwright
from embedding import SIDES, STANDOFF, in_nested_trigger, options, piece, take, texts, wander

# One shot at a last guard: Keen makes it hit on 2 or more.
LAST_SHOT = {
    "sides": ["Lookout", "Drummer"],
    "options": {"turns": 1},
    "position": "Lookout + Drummer are in field\nLookout has hex a1\nDrummer has hex b1",
}


def test_a_finished_battle_reports_its_result(game):
    state = game.start(**LAST_SHOT, chance="manual")
    assert (state.status, state.winner, state.returns, state.player) == ("playing", None, [0, 0], 0)
    missed = take(state.clone(), "shoot Drummer", "roll 1")
    assert (missed.status, missed.winner, missed.returns) == ("drawn", None, [0, 0])
    take(state, "shoot Drummer", "roll 2")
    assert (state.status, state.winner, state.returns, state.player) == ("won", 0, [1, -1], None)
    assert state.is_over and state.legal_actions() == () and state.chance_outcomes() == []
    with pytest.raises(cardwright.IllegalAction, match="over"):
        state.apply(0)


def test_any_state_gives_its_odds_and_win_rates(game):
    state = game.start(**LAST_SHOT, seed=1)
    assert state.odds().wins == pytest.approx([5 / 6, 0])
    assert state.odds(policy="random").wins == pytest.approx([5 / 12, 0])
    assert state.simulate(600, seed=1).wins[0] == pytest.approx(500, abs=40)
    assert options(state) == ["shoot Drummer", "spy"]


def test_a_finished_state_has_certain_odds(game):
    state = take(game.start(**LAST_SHOT, chance="manual"), "shoot Drummer", "roll 2")
    assert state.odds().wins == [1, 0]
    assert state.simulate(3).wins == [3, 0]


def test_manual_chance_lists_draws_and_dice(game):
    state = game.start(["North", "South"], chance="manual")
    assert state.player == cardwright.CHANCE
    assert options(state) == ["pick Briar", "pick Lookout", "pick Gambler"]
    assert [chance for _, chance in state.chance_outcomes()] == pytest.approx([1 / 3] * 3)
    take(state, "pick Gambler")
    assert options(state) == [f"roll {face}" for face in range(1, 7)]
    state.playout()
    assert state.is_over


@pytest.mark.parametrize("action", [-1, 10**30, 15, None, "0", 0.5, [0]], ids=repr)
def test_an_illegal_action_changes_nothing(game, action):
    state = game.start(SIDES, seed=1)
    before = state.to_bytes(), texts(state)
    with pytest.raises(cardwright.IllegalAction):
        state.apply(action)
    assert (state.to_bytes(), texts(state)) == before


@pytest.mark.parametrize("chance", ["auto", "manual"])
@pytest.mark.parametrize("action", [-1, 10**30, 1.0, None, "0"], ids=repr)
def test_what_is_no_action_has_no_words(game, chance, action):
    with pytest.raises(cardwright.IllegalAction):
        game.start(SIDES, chance=chance).describe(action)


def test_partners_share_a_win(tmp_path):
    (tmp_path / "pairs.rules").write_text(
        "define game pairs\n\nmode table:\n  is default\n  players 4\n  teams 2 with 4 players\n"
        "  takes no sides\n  play: declare winner Player(3)\n"
    )
    state = cardwright.load(tmp_path, engine="reference").start()
    assert (state.winner, state.returns, texts(state)) == (1, [-1, 1, -1, 1], ["Team 2 wins"])


def test_an_action_keeps_its_number_from_battle_to_battle(game):
    meanings = {}
    for seed in range(5):
        state = game.start(SIDES, seed=seed)
        while not state.is_over:
            for action in state.legal_actions():
                assert 0 <= action < state.action_count
                assert meanings.setdefault(action, state.describe(action)) == state.describe(action)
            wander(state, 1, seed)
    assert len(meanings) > 10


@pytest.mark.parametrize(
    "duplicate", [lambda s: s.clone(), copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_has_the_same_past_and_future(game, duplicate):
    state = wander(game.start(SIDES, seed=2), 5)
    past = texts(state)
    twin = duplicate(state)
    twin.playout("random")
    assert texts(state) == past
    state.playout("random")
    assert texts(state) == texts(twin) and texts(state)[: len(past)] == past


def test_a_clone_with_a_seed_has_dice_of_its_own(game):
    def story(seed):
        twin = state.clone(seed=seed)
        twin.playout()
        return tuple(texts(twin))

    state = game.start(SIDES, seed=2)
    assert story(1) == story(1)
    assert len({story(seed) for seed in range(5)}) == 5


def test_a_clone_goes_on_inside_a_nested_trigger(game):
    state = in_nested_trigger(game)
    assert (state.player, options(state)) == (0, ["hurt Nettle", "hurt Porter"])
    twin = take(state.clone(), "hurt Porter")
    assert [piece(twin, name)["fields"]["damage"] for name in ("Briar", "Nettle", "Porter")] == [1, 1, 1]
    assert twin.player == 1
    take(state, "hurt Nettle")
    assert piece(state, "Nettle")["zone"] == "fallen"
    assert options(state) == ["hurt Briar", "hurt Lookout"]


def test_events_are_data_and_name_their_cause(game):
    events = in_nested_trigger(game).events()
    assert [event.kind for event in events] == [
        *("note", "choice", "change", "roll", "hurt", "trigger", "choice", "hurt", "trigger")
    ]
    line = "When this is hurt, hurt an enemy of your choice."
    assert events[2].cause == {"card": "Lookout", "line": "Keen"}
    assert "a hit on Nettle" in events[3].text and 6 in events[3].fields.values()
    assert events[5].text == f"Nettle: {line}"
    assert events[5].cause == {"card": "Nettle", "line": line}
    assert events[7] == cardwright.Event("hurt", {"card": "Briar"}, "Briar is hurt", ids={"card": "Card-1"})


def test_a_suggestion_changes_nothing_and_is_drawn_afresh_each_time(game):
    state = game.start(SIDES, seed=1, position=STANDOFF, options={"turns": 30})
    suggested = set()
    while not state.is_over:
        before = state.to_bytes()
        assert state.describe(state.suggest()).startswith("post")
        suggested.add(state.describe(state.suggest("random")))
        assert state.to_bytes() == before
        take(state, "spy")
    assert len(suggested) > 4


@pytest.mark.parametrize("player", [-1, 2, "0", 0.0, True])
def test_a_wrong_player_is_refused(game, player):
    state = game.start(SIDES, seed=1)
    for ask in (state.view, state.events, state.resample):
        with pytest.raises(cardwright.Error, match="The player must be"):
            ask(player)
