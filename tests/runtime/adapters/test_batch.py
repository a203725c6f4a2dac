import copy
import pickle

import numpy as np
import pytest

import small_games
from cardwright import Error, IllegalAction
from cardwright.adapters._observations import Observer
from cardwright.adapters.batch import BatchEnv
from embedding import OUTPOSTS, ROOT, SIDES, SKIRMISH, loaded, piece, take, wander
from mangling import ODD_VALUES

PUZZLES, SHELLS = (ROOT / "tests" / "fixtures" / name for name in ("puzzles", "shells"))
MATCHUPS = {SKIRMISH: ["Embers", "Tides"], OUTPOSTS: SIDES, SHELLS: ["Heap", "Handful"]}
each_game = pytest.mark.parametrize("source", MATCHUPS, ids=lambda path: path.name)


def random_actions(step, dice):
    return (dice.random(step.masks.shape) * step.masks).argmax(axis=1)


@each_game
def test_every_row_is_the_battle_that_stepping_one_at_a_time_gives(source):
    game, sides, size = loaded(source, "compiled"), MATCHUPS[source], 4
    env, dice = BatchEnv(game, sides, size), np.random.default_rng(1)
    step, states = env.reset(seed=7), [game.start(sides, seed=7, battle=row) for row in range(size)]
    observer, ended = Observer(states[0]), 0
    for _ in range(150):
        for row, state in enumerate(states):
            assert (step.players[row], *np.flatnonzero(step.masks[row])) == (
                state.player,
                *state.legal_actions(),
            )
            assert np.array_equal(step.observations[row], observer.observe(state, state.player))
        actions, battles = random_actions(step, dice), step.battles
        step = env.step(actions)
        for row, state in enumerate(states):
            state.apply(actions[row])
            assert (step.terminated[row], list(step.rewards[row])) == (state.is_over, state.returns)
            assert step.battles[row] == battles[row] + size * state.is_over
            if state.is_over:
                states[row], ended = game.start(sides, seed=7, battle=step.battles[row]), ended + 1
    assert ended >= size


@each_game
@pytest.mark.parametrize("portable", [False, True])
def test_an_observation_is_the_same_on_both_engines_and_under_any_deal(source, portable):
    games = [loaded(source, engine) for engine in ("compiled", "reference")]
    observers, seen = [Observer(game.start(MATCHUPS[source]), portable) for game in games], set()
    for seed in range(20):
        states = [wander(game.start(MATCHUPS[source], seed=seed), 2 * seed, seed) for game in games]
        player = seed % 2
        compiled, reference = (
            each.observe(state, player) for each, state in zip(observers, states, strict=True)
        )
        assert np.array_equal(compiled, reference)
        assert np.array_equal(compiled, observers[0].observe(states[0].resample(player, seed), player))
        assert (observers[0].low <= compiled).all() and (compiled <= observers[0].high).all()
        seen.add(compiled.tobytes())
    assert len(seen) == 20


def test_an_observation_names_what_its_player_sees():
    position = (
        "Ash Hound is in Player 1's hand\nRiptide is in Player 2's hand\nPlayer 2 has morale 7\nturn is 2"
    )
    state = loaded(SKIRMISH, "compiled").start(MATCHUPS[SKIRMISH], seed=1, position=position)
    observer = Observer(state)
    seen = dict(zip(observer.names, observer.observe(state, 0), strict=True))
    assert len(seen) == observer.size
    assert seen["morale of Player 2"] == 7
    assert seen["Player 1's hand: Ash Hound"] == seen["Player 2's hand: a hidden card"] == 1
    assert seen["Player 2's hand: Riptide"] == 0


def test_a_policy_can_take_a_seat():
    options = {"puzzle": "nim", "size": 7}
    env = BatchEnv(loaded(PUZZLES, "compiled"), size=20, policies=["search:2000", None], options=options)
    step = env.reset(seed=1)
    assert (step.players == 1).all()
    step = env.step(random_actions(step, np.random.default_rng(1)))
    assert step.terminated.all() and (step.rewards == [1, -1]).all()


def test_an_aborted_battle_is_truncated():
    trap = "s0 has mover Player 1\ns0 + s1 have onward left s1, onward middle s1, onward right s1"
    env = BatchEnv(loaded(PUZZLES, "compiled"), size=1, position=trap)
    step = env.step(env.reset(seed=1).masks.argmax(axis=1))
    assert (step.truncated[0], step.terminated[0], step.rewards.any()) == (True, False, False)


def test_an_illegal_action_moves_no_row():
    first, second = (BatchEnv(loaded(SKIRMISH, "compiled"), MATCHUPS[SKIRMISH], 3) for _ in range(2))
    step = first.reset(seed=1)
    legal = second.reset(seed=1).masks.argmax(axis=1)
    for wrong in (-1, step.masks[2].argmin(), first.action_count, 2**32 + legal[2]):
        with pytest.raises(IllegalAction, match="row 2"):
            first.step([*legal[:2], wrong])
    for wrong in (*ODD_VALUES, legal[:2], legal.astype(float), [legal], [[1], 2, 3]):
        with pytest.raises(Error):
            first.step(wrong)
    assert np.array_equal(
        first.step(legal).observations, second.step(legal[::-1].astype(np.uint16)[::-1]).observations
    )


@pytest.mark.parametrize(
    ("engine", "arguments", "message"),
    [
        ("reference", {}, "compiled engine"),
        ("compiled", {"size": 0}, "size"),
        ("compiled", {"size": 10**12}, "size"),
        ("compiled", {"policies": "random"}, "each of the 2"),
        ("compiled", {"policies": ["random", "random"]}, "at least one None"),
        ("compiled", {"policies": [None, "best"]}, "exact odds"),
        ("compiled", {"options": {"puzzle": "ruin"}}, "anything to choose"),
    ],
)
def test_a_wrong_set_up_is_explained(engine, arguments, message):
    with pytest.raises(Error, match=message):
        BatchEnv(loaded(PUZZLES, engine), **arguments).reset()


def test_a_step_needs_a_reset_first():
    with pytest.raises(Error, match="reset"):
        BatchEnv(loaded(PUZZLES, "compiled"), size=1, options={"puzzle": "nim"}).step([0])


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_plays_on_as_its_original_does(copied):
    env = copied(BatchEnv(loaded(SKIRMISH, "compiled"), MATCHUPS[SKIRMISH], 3, policies=[None, "random"]))
    step, dice = env.reset(seed=1), np.random.default_rng(1)
    for _ in range(5):
        step = env.step(random_actions(step, dice))
    twin = copied(env)
    for _ in range(60):
        actions = random_actions(step, dice)
        step = env.step(actions)
        assert all(map(np.array_equal, step, twin.step(actions)))
    assert step.battles.min() >= 3


def test_an_observation_tells_which_action_is_in_progress():
    play = """
    Player(0) chooses:
      "barge": total = go
      "charge": total = go + 1
    """
    rules = 'to go giving number:\n  Player(0) chooses n from 1..2 to "step"\n  return n'
    states = [take(small_games.start(play, rules), verb) for verb in ("barge", "charge")]
    observer = Observer(states[0])
    seen = [dict(zip(observer.names, observer.observe(state, 0), strict=True)) for state in states]
    assert [(each["chose barge"], each["chose charge"]) for each in seen] == [(1, 0), (0, 1)]


def test_portable_features_mean_the_same_whatever_the_sides():
    game = loaded(SKIRMISH, "compiled")
    lineups = (["Embers", "Tides"], ["Cinder Giant + Spark Runner", "Riptide"])
    envs = [BatchEnv(game, sides, 1, portable=True) for sides in lineups]
    assert envs[0].feature_names == envs[1].feature_names and envs[0].action_count == envs[1].action_count
    assert not any(card in name for name in envs[0].feature_names for card in ("Cinder Giant", "Riptide"))
    runners, slots = [], envs[0].slots
    for sides in lineups:
        state = game.start(sides, seed=1, position="Spark Runner is in field\nturn is 2")
        slot = int(piece(state, "Spark Runner")["id"].partition("-")[2]) - 1
        row = Observer(state, portable=True).observe(state, 0)[slots.entries["Card"][slot]]
        runners.append({name: value for name, value in zip(slots.names["Card"], row, strict=True) if value})
    assert runners[0] == runners[1] and any('"Swift"' in name for name in runners[0])
    assert [runners[0][name] for name in ("Cost", "Attack", "Health", "yours", "field")] == [1] * 5
    for option in game.start(lineups[0], seed=1).decision.options:
        slot = slots.action_slots["Card"][option.action]
        assert slots.verbs[slots.action_verbs[option.action]] == option.verb
        assert option.piece == (f"Card-{slot + 1}" if slot >= 0 else None)
