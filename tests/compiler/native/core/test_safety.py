"""Nothing that a caller does may crash the interpreter. `make sanitize` runs these with bounds checked."""

import contextlib
import gc
import itertools
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardwright import Error
from cardwright.toolkit import machine_of, match_of
from embedding import OUTPOSTS, ROOT, SIDES, SKIRMISH, in_nested_trigger, loaded, wander
from mangling import ODD_VALUES, rounds

MATCHUPS = {
    SKIRMISH: ["Embers", "Tides"],
    OUTPOSTS: SIDES,
    ROOT / "tests/fixtures/shells": ["Heap", "Handful"],
}


def forged(dump, others, dice):
    """A state's bytes with a cell changed, or with frames cut, repeated or taken from another state."""
    data, other = bytearray(dump), dice.choice(others)
    at, words = dice.randrange(72, len(data)), 8 * dice.randrange(1, 8)
    frame_words = int.from_bytes(dump[84:88], "little")
    match dice.randrange(5):
        case 0:
            data[at] = dice.choice((0, 1, 2, 255, data[at] ^ 1 << dice.randrange(8)))
        case 1:
            data[-8 * dice.randint(1, max(1, frame_words))] = dice.randrange(dice.choice((8, 64, 256)))
        case 2:
            data[at : at + words] = other[at : at + words]
        case 3:
            data[-words:] = other[-8 * dice.randrange(1, 8) :]
        case 4:
            data[80:96] = other[80:96]
    frame_words += (len(data) - len(dump)) // 8
    data[84:88] = frame_words.to_bytes(4, "little", signed=True)
    return bytes(data)


@pytest.mark.parametrize("source", MATCHUPS, ids=lambda path: path.name)
def test_a_forged_state_is_refused_or_plays_out(source):
    game, dice, refused = loaded(source, "compiled"), random.Random(1), 0
    states = [
        wander(game.start(MATCHUPS[source], seed=seed, chance=dice.choice(["auto", "manual"])), seed, seed)
        for seed in range(60)
    ]
    dumps = [machine_of(state).dump() for state in states]
    for _ in range(rounds(1500)):
        state = dice.choice(states).clone()
        before = machine_of(state).dump()
        try:
            machine_of(state).load(forged(before, dumps, dice))
        except Error:
            assert machine_of(state).dump() == before
            refused += 1
            continue
        machine_of(state).redeal(0)
        assert sum(machine_of(state).playouts(1, 0, 3, [1, 2])[:10]) == 3
    assert 0 < refused < rounds(1500)


def test_a_paused_loop_over_abilities_cannot_be_sent_astray():
    state = in_nested_trigger(loaded(OUTPOSTS, "compiled"))
    dump, frames = machine_of(state).dump(), match_of(state).layout["frames"]
    end, cursors = len(dump), []
    while end > match_of(state).layout["state"]["size"]:
        end -= 8
        for stored in reversed(frames[int.from_bytes(dump[end : end + 8], "little")]):
            end -= 8 * stored["words"]
            cursors += [end] * (stored["type"]["shape"] == "word")
    assert cursors
    for at, word in itertools.product(cursors, (0x8000, 0x8000 << 16, 0x8000 << 32)):
        with pytest.raises(Error, match="altered"):
            machine_of(state).load(dump[:at] + word.to_bytes(8, "little") + dump[at + 8 :])


def test_odd_arguments_raise_errors_of_our_own(shells):
    state = shells.start(["Handful"] * 2, seed=1)
    before = state.to_bytes()
    for value in [*ODD_VALUES, object(), b"", state, float("nan")]:
        for method in ("apply", "clone", "describe", "view", "events", "resample", "suggest", "playout"):
            with contextlib.suppress(Error):
                getattr(state.clone(), method)(value)
        with pytest.raises(Error):
            shells.restore(value)
    assert state.to_bytes() == before


def test_a_state_cannot_be_made_from_nothing(shells):
    kind = type(shells.start(["Handful"] * 2))
    for make in (kind, lambda: kind.__new__(kind), lambda: object.__new__(kind), lambda: kind(None)):
        with pytest.raises(TypeError):
            make()


def test_many_threads_may_share_one_state():
    game = loaded(SKIRMISH, "compiled")
    shared = [game.start(MATCHUPS[SKIRMISH], seed=seed) for seed in range(30)]
    jobs = [
        lambda state: state.apply((*state.legal_actions(), 0)[0]),
        lambda state: state.clone().playout("search:10"),
        lambda state: machine_of(state).advance([14, 0]),
        lambda state: machine_of(state).solve([1, 1], 500),
        lambda state: machine_of(state).playouts(1, 0, 20, [1, 1]),
        lambda state: state.resample(0, 1),
    ]

    def meddle(job):
        for state in shared:
            for _ in range(5):
                with contextlib.suppress(Error):
                    job(state)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            list(pool.map(meddle, jobs))
    finally:
        sys.setswitchinterval(interval)
    for state in shared:
        assert game.restore(state.to_bytes()).legal_actions() == state.legal_actions()


def test_a_finalizer_may_step_another_state_in_the_middle_of_a_step():
    game = loaded(SKIRMISH, "compiled")
    state, other = (game.start(MATCHUPS[SKIRMISH], seed=seed) for seed in (1, 2))
    expected = wander(state.clone(), 40)._dump()
    thresholds = gc.get_threshold()
    gc.callbacks.append(lambda phase, about: wander(other.clone(), 2))
    gc.set_threshold(1, 10**6, 10**6)
    try:
        wander(state, 40)
    finally:
        gc.callbacks.pop()
        gc.set_threshold(*thresholds)
    assert machine_of(state).dump() == expected


ENDLESS = {
    "odds": 'game.odds(options={"puzzle": "ruin", "size": 100_000})',
    "a suggestion": 'game.start(options=nim).suggest("search:10000000")',
    "a playout": 'game.start(options=nim).playout("search:10000000")',
    "a simulation": 'game.simulate(options=nim, policy="search:10000000")',
}


@pytest.mark.slow
@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_ends_a_job_that_would_take_hours(puzzles, job):
    puzzles.start()
    code = f"""
import signal, threading, cardwright
signal.signal(signal.SIGINT, signal.default_int_handler)
game, nim = cardwright.load({str(ROOT / "tests/fixtures/puzzles")!r}), {{"puzzle": "nim", "size": 100_000}}
game.start()
try:
    print(flush=True)
    {ENDLESS[job]}
except KeyboardInterrupt:
    for thread in threading.enumerate()[1:]:
        thread.join()
    print("stopped")
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "stopped\n"
        finally:
            process.kill()


def test_progress_can_stop_a_simulation_in_the_middle_of_a_search(puzzles):
    options = {"puzzle": "nim", "size": 100_000}
    result = puzzles.simulate(options=options, policy="search:10000000", progress=lambda done: False)
    assert (result.battles, result.wins) == (0, [0, 0])
