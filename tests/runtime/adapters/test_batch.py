import numpy as np
import pytest

from cardwright import Error, IllegalAction
from cardwright.adapters._observations import Observer
from cardwright.adapters.batch import BatchEnv
from embedding import OUTPOSTS, ROOT, SIDES, SKIRMISH, loaded, wander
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
def test_an_observation_is_the_same_on_both_engines_and_under_any_deal(source):
    games = [loaded(source, engine) for engine in ("compiled", "reference")]
    observers, seen = [Observer(game.start(MATCHUPS[source])) for game in games], set()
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
