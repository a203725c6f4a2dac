import copy
import pickle
import subprocess
import sys

import pytest
from pettingzoo.test import api_test, seed_test

import cardwright
from cardwright.adapters.pettingzoo import Env
from embedding import OUTPOSTS, SIDES, SKIRMISH, STANDOFF, loaded

# PettingZoo's test warns of any observation that has a mask, unless the environment is one of its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MATCHUPS = {
    "outposts": (OUTPOSTS, "reference", SIDES),
    "skirmish": (SKIRMISH, "compiled", ["Embers", "Tides"]),
    "finalwar": ("finalwar", "compiled", ["Greenwood Host", "Guild Company"]),
}


@pytest.mark.parametrize("name", MATCHUPS)
def test_pettingzoos_own_tests_pass(name):
    source, engine, sides = MATCHUPS[name]
    api_test(Env(loaded(source, engine), sides), num_cycles=200)
    seed_test(lambda: Env(loaded(source, engine), sides), num_cycles=50)


def test_masks_and_rewards_follow_the_battle(game):
    env = Env(game, ["Briar + Lookout + Gambler", "Drummer"], render_mode="ansi")
    env.reset(seed=1)
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, _, _ = env.last()
        assert tuple(seen["action_mask"].nonzero()[0]) == env.battle.legal_actions()
        env.step(None if terminated else env.battle.suggest())
    assert list(map(rewards.get, env.possible_agents)) == env.battle.returns == [1, -1]
    assert env.render().endswith("Player 1 wins")


def test_an_illegal_action_is_refused_and_the_waiting_agent_has_no_mask(game):
    env = Env(game, SIDES, position=STANDOFF)
    env.reset(seed=1)
    assert not env.observe("player_1")["action_mask"].any()
    with pytest.raises(cardwright.IllegalAction):
        env.step(env.observe("player_0")["action_mask"].argmin())
    assert env.agent_selection == "player_0"


def test_a_matchup_without_choices_is_refused():
    with pytest.raises(cardwright.Error, match="No player has a choice"):
        Env(loaded(OUTPOSTS), SIDES, position="turn is 30").reset()


def test_a_missing_extra_is_named():
    script = "import sys; sys.modules['pettingzoo'] = None; import cardwright.adapters.pettingzoo"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'needs the extra "rl"' in ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_plays_on_as_its_original_does(game, copied):
    env = copied(Env(game, SIDES))
    env.reset(seed=1)
    env.step(env.battle.legal_actions()[0])
    pair = [env, copied(env)]
    for each in pair:
        each.step(each.battle.legal_actions()[0])
    assert pair[0].battle.to_bytes() == pair[1].battle.to_bytes()
    for each in pair:
        each.reset()
    assert len({each.last()[0]["observation"].tobytes() + each.battle.to_bytes() for each in pair}) == 1
