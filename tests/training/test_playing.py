"""The policy trained, with weights drawn at random so that every term matters."""

import pickle
import random

import pytest

import cardwright
from cardwright._bot import sight
from cardwright.contract.weights import WEIGHT_COUNT
from cardwright.toolkit import match_of, matchmaker_of
from cardwright_tools.conformance import fuzz
from embedding import ENGINES, HARDCARDS, OUTPOSTS, ROOT, SIDES, SKIRMISH, loaded

pytestmark = pytest.mark.usefixtures("policies")

GAMES = {
    OUTPOSTS: SIDES,
    HARDCARDS: ["Host", "Horde"],
    SKIRMISH: ["Embers", "Tides"],
    **{ROOT / "examples" / name: [] for name in ("goofspiel", "leduc")},
}


def with_any_weights(source, engine="reference", seed=1):
    game = loaded(source, engine)
    weights = bytearray(random.Random(seed).randbytes(2 * WEIGHT_COUNT))
    weights[1::2] = weights[1::2].translate(bytes([0, 255] * 128))
    matchmaker_of(game).trained.adopt(game.modes[0], bytes(weights))
    return game


@pytest.mark.slow
@pytest.mark.parametrize("source", GAMES, ids=lambda path: path.name)
def test_both_engines_play_and_learn_alike(source):
    found = []
    for engine in ENGINES:
        game = with_any_weights(source, engine)
        counts = [
            game.simulate(GAMES[source], 8, seed=3, policy=["trained", rival])
            for rival in ("trained", "standard", "random")
        ]
        trained = matchmaker_of(game).trained
        seating = trained.seating(match_of(game.start(GAMES[source])))
        lessons = seating.lessons(trained.weights(game.modes[0]), 5, 4, 10**9)
        assert lessons.seats
        found.append(([(c.wins, c.draws, c.measures) for c in counts], lessons))
    assert found[0] == found[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "policy", ["trained", ["standard", "trained"], ["search:8:trained", "trained"]], ids=str
)
def test_a_playout_is_the_battle_of_that_number_whatever_the_threads(policy):
    game, winners = with_any_weights(OUTPOSTS, "compiled"), []
    for battle in range(40):
        state = game.start(SIDES, seed=2, battle=battle)
        state.playout(policy)
        winners.append(state.winner)
    for threads in (1, 3):
        played = game.simulate(SIDES, 40, seed=2, policy=policy, threads=threads)
        assert played.wins == [winners.count(0), winners.count(1)]


def test_a_battle_replays_and_opens_after_the_policy_has_changed():
    state = with_any_weights(OUTPOSTS).start(SIDES, seed=2)
    twin = state.clone()
    for each in (state, twin):
        each.playout("trained")
    told = [event.text for event in twin.events()]
    with_any_weights(OUTPOSTS, seed=2)
    for opened in (
        state,
        pickle.loads(pickle.dumps(state)),
        cardwright.from_save(state.to_save(), engine="reference"),
    ):
        assert [event.text for event in opened.events()] == told


@pytest.mark.parametrize("source", [OUTPOSTS, ROOT / "examples" / "leduc"], ids=lambda path: path.name)
def test_it_plays_alike_in_battles_that_its_seat_cannot_tell_apart(source):
    findings = fuzz([with_any_weights(source)], 8, seed=1)
    assert list(map(str, findings.failures)) == []
    assert findings.pairs > 0


def test_a_policy_that_peeks_is_found(monkeypatch):
    monkeypatch.setattr(sight.Sight, "_knows", lambda self, domain, piece: True)
    findings = fuzz([with_any_weights(ROOT / "examples" / "leduc")], 24, seed=1)
    assert "the policy trained does" in findings.failures[0].message


def test_exact_odds_and_the_reference_engine_refuse_what_they_cannot_do():
    with pytest.raises(cardwright.Error, match="Use simulate"):
        loaded(OUTPOSTS).odds(SIDES, policy="trained")
    with pytest.raises(cardwright.Error, match="needs the compiled engine"):
        loaded(OUTPOSTS).simulate(SIDES, policy="search:5:trained")
