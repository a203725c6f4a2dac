"""Three cards that are hard to compile, in the small game of tests/fixtures/hardcards."""

from pathlib import Path

import pytest

import cardwright

GAME = Path(__file__).parent.parent / "fixtures" / "hardcards"
ARMIES = ["Host", "Horde"]


@pytest.fixture(scope="module", params=["reference", "compiled"])
def game(request):
    return cardwright.load(GAME, engine=request.param)


def answer(state, *texts):
    for text in texts:
        state.apply(next(action for action in state.legal_actions() if state.describe(action) == text))


def zone_of(state, name):
    return next(piece["zone"] for piece in state.view(None)["pieces"] if piece["name"] == name)


@pytest.fixture
def pending(game):
    """A battle that waits for the angel, inside the event that would slay the Squire."""
    state = game.start(["Raider", "Squire + Warden Angel"], chance="manual", seed=1)
    answer(state, "fight", "attack Squire", "roll 6")
    assert state.player == 1
    return state


def test_the_scenarios_pass_on_both_engines_and_notice_every_handler(cli):
    ran = cli("test", GAME, "--coverage", "--mutate", "--json")
    assert (ran.status, ran.json["failed"]) == (0, 0)
    assert ran.json["not_run"] == ran.json["not_missed"] == []
    assert ran.json["passed"] == (GAME / "hardcards.scenarios").read_text().count("\nscenario ")


def test_a_clone_inside_the_cancellable_event_goes_its_own_way(pending):
    before = pending.to_bytes()
    saved, slain = pending.clone(), pending.clone()
    answer(saved, "intervene")
    answer(slain, "do not intervene")
    assert [zone_of(state, "Squire") for state in (saved, slain)] == ["field", "graveyard"]
    assert pending.to_bytes() == before

    # The Raider's second attack follows, and the one use is spent.
    answer(saved, "attack Squire", "roll 6")
    assert zone_of(saved, "Squire") == "graveyard"


def test_a_snapshot_inside_the_event_goes_on_like_the_original(game, pending):
    restored = game.restore(pending.to_bytes())
    for state in (pending, restored):
        answer(state, "intervene", "attack Warden Angel", "roll 4")
    assert restored.to_bytes() == pending.to_bytes()


def test_a_clone_at_every_choice_ends_as_the_original_does(game):
    for seed in range(5):
        state, clones = game.start(ARMIES, seed=seed), []
        actions = []
        while not state.is_over:
            clones.append(state.clone())
            actions.append(state.suggest("random"))
            state.apply(actions[-1])
        for step, clone in enumerate(clones):
            for action in actions[step:]:
                clone.apply(action)
            assert clone.to_bytes() == state.to_bytes()


def test_the_engines_tell_the_same_story():
    games = [cardwright.load(GAME, engine=engine) for engine in ("reference", "compiled")]
    for seed in range(30):
        states = [game.start(ARMIES, seed=seed) for game in games]
        for state in states:
            state.playout("random")
        assert states[0].status != "aborted"
        assert states[0].events() == states[1].events()
