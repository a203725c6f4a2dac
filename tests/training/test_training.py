"""`cardwright train`, on games whose good play is known."""

import pickle
import re

import numpy as np
import pytest

import cardwright
from cardwright._bot import trained
from cardwright.contract.engine import EngineName
from cardwright.contract.lessons import Lessons
from cardwright.toolkit import matchmaker_of
from cardwright_compiler import CompiledBuild
from cardwright_tools import extras
from cardwright_tools.batches.jobs import JobRunner, Terms
from cardwright_tools.training import fitting
from embedding import ROOT, SKIRMISH, edited, loaded

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("policies")]

KUHN, PIG = ROOT / "examples" / "kuhn", ROOT / "examples" / "pig"
ARMIES = ["Embers", "Tides"]


def weights_of(game):
    return matchmaker_of(game).trained.weights(game.modes[0])


def share_won(game, side, rival, battles=1000):
    """Of the decided battles of a mirror match, from both seats."""
    first = game.simulate([side] * 2, battles, seed=1, policy=["trained", rival]).wins
    second = game.simulate([side] * 2, battles, seed=2, policy=[rival, "trained"]).wins
    return (first[0] + second[1]) / (sum(first) + sum(second))


def test_it_learns_a_card_game_and_plays_cards_that_it_never_saw(tmp_path):
    game = loaded(SKIRMISH, "compiled")
    game.train(seconds=0.5)
    assert share_won(game, "Embers", "random") > 0.8
    new = tmp_path / "new.cards"
    new.write_text(
        (SKIRMISH / "skirmish.cards")
        .read_text("utf-8")
        .split("\narmy")[0]
        .replace("card ", "card New ")
        .replace("Health 2", "Health 7"),
        "utf-8",
    )
    edited_game = cardwright.load([SKIRMISH, new], engine="compiled")
    assert weights_of(edited_game) is weights_of(game)
    side = " + ".join([name for name in edited_game.cards if name.startswith("New ")][:8])
    assert share_won(edited_game, side, "random") > 0.7


def test_in_kuhn_poker_it_calls_with_the_king_and_folds_the_jack():
    game, answers = loaded(KUHN, "compiled"), {}
    game.train(seconds=0.5)
    for battle in range(20):
        state = game.start(seed=1, battle=battle)
        state.apply(next(o.action for o in state.decision.options if o.text == "bet"))
        (card,) = [p["name"] for p in state.view(1)["pieces"] if p["zone"] == "Player 2's hand"]
        answers.setdefault(card, set()).add(state.describe(state.suggest("trained")))
    assert (answers["King"], answers["Jack"]) == ({"bet"}, {"pass"})


def test_a_seed_gives_one_policy_whatever_the_threads():
    game, found = loaded(SKIRMISH, "compiled"), []
    for seed, threads in ((1, 1), (1, 3), (2, 1)):
        game.train(seed=seed, seconds=0.05, threads=threads)
        found.append(weights_of(game))
    assert found[0] == found[1] != found[2]


def test_the_author_s_advice_has_no_part_in_it(tmp_path, monkeypatch):
    plain = edited(tmp_path / "pig", PIG, [('advice for take_turn:\n  "roll": at_stake < 20', "")])
    monkeypatch.setattr(CompiledBuild, "fastest_engine", lambda self: EngineName.REFERENCE)
    found = []
    for game in (loaded(PIG), loaded(plain)):
        assert game.train(seconds=0.01).engine == "reference"
        found.append(weights_of(game))
    assert found[0] == found[1]
    assert any(found[0])


def test_it_trains_when_first_asked_and_again_only_for_other_rules(cli, tmp_path, monkeypatch):
    def trains(source):
        monkeypatch.setattr(trained, "_in_use", {})
        ran = cli("simulate", source, *ARMIES, "-n", 5, "--policy", "trained")
        assert ran.status == 0
        return "Training a policy" in ran.err

    assert trains(SKIRMISH)
    assert not trains(SKIRMISH)
    assert not trains(edited(tmp_path / "cards", SKIRMISH, [("Health 2", "Health 3")]))
    other = loaded(edited(tmp_path / "rules", SKIRMISH, [("this.ready = true", "this.ready = false")]))
    assert matchmaker_of(other).trained.ready(other.modes[0]) is None


def test_a_damaged_policy_is_trained_again(policies, monkeypatch):
    game = loaded(KUHN, "compiled")
    first = weights_of(game)
    (file,) = policies.glob("*.weights")
    file.write_bytes(file.read_bytes()[:-9])
    monkeypatch.setattr(trained, "_in_use", {})
    assert matchmaker_of(game).trained.ready(game.modes[0]) is None
    assert weights_of(game) == first


def test_a_worker_is_sent_the_policy(policies, monkeypatch):
    game = loaded(SKIRMISH, "compiled")
    game.train(seed=5, seconds=0.02)
    own, packed = weights_of(game), pickle.dumps(JobRunner([game], Terms(None, {}, ["trained"])))
    monkeypatch.setattr(trained, "_in_use", {})
    next(policies.glob("*.weights")).unlink()
    assert weights_of(pickle.loads(packed).games[0]) == own


def test_a_built_module_brings_its_policy(cli, tmp_path, policies, monkeypatch):
    game = loaded(KUHN, "compiled")
    game.train(seed=5, seconds=0.02)
    expected = game.simulate(battles=500, seed=1, policy=["trained", "random"]).returns
    assert cli("build", KUHN, "--out", tmp_path / "built").status == 0
    monkeypatch.setattr(trained, "_in_use", {})
    monkeypatch.setattr(trained, "trainer", None)
    built = cardwright.load(tmp_path / "built")
    assert built.simulate(battles=500, seed=1, policy=["trained", "random"]).returns == expected


def test_a_game_without_choices_says_so(cli, brawl, monkeypatch):
    monkeypatch.setattr(CompiledBuild, "fastest_engine", lambda self: EngineName.REFERENCE)
    rules = brawl / "brawl.rules"
    drawn = "let victim = random one of band(opponent(attacker.owner))"
    rules.write_text(re.sub("attacker.owner chooses victim .*", drawn, rules.read_text("utf-8")), "utf-8")
    ran = cli("train", brawl, "--seconds", 0.02)
    assert (ran.status, "nothing to learn" in ran.out) == (0, True)


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "1e9"])
def test_a_wrong_budget_is_refused(cli, seconds):
    ran = cli("train", KUHN, "--seconds", seconds)
    assert (ran.status, "The seconds must be" in ran.err) == (2, True)


def test_training_names_its_extra_and_playing_needs_none(cli, monkeypatch):
    play = ("simulate", KUHN, "-n", 5, "--policy", "trained")
    with monkeypatch.context() as lacking:
        lacking.setitem(extras._MODULES, "train", ("no_such_module",))
        assert 'the extra "train"' in cli(*play).err
    assert cli("train", KUHN, "--seconds", 0.02).status == 0
    monkeypatch.setitem(extras._MODULES, "train", ("no_such_module",))
    assert cli(*play).status == 0


def test_an_advantage_looks_ahead_to_the_seat_s_own_decisions_in_that_battle(monkeypatch):
    monkeypatch.setattr(fitting, "_HORIZON", 2)
    lessons = Lessons(None, None, bytes([0, 1, 0, 0, 0]), [(4, []), (5, [])], 0)
    values = np.array([0.25, -0.5, 0, 0.5, 0], np.float32)
    found = fitting.advantages(
        fitting.Batch(lessons, [[1, -1], [-1, 1]]), values, np.array([1, 1, 0, 1, 1], bool)
    )
    assert found.tolist() == [0.25 + 0.5 / 2, -0.5, 0.25 + 0.5 / 2, 0.5, -1]
