"""Any bytes give a state that plays on, or an error."""

import json
import random

import pytest

import cardwright
from cardwright import _saves
from embedding import ENGINES, OUTPOSTS, in_nested_trigger, loaded, options
from mangling import mangled_bytes, mangled_json, rounds


def plays_on(open_state, data):
    try:
        state = open_state(data)
    except cardwright.Error:
        return False
    state.view(0), options(state), state.playout("random"), state.events(1)
    return state.is_over


@pytest.mark.parametrize("engine", ENGINES)
def test_snapshots_with_a_forged_checksum(engine):
    game, dice, opened = loaded(OUTPOSTS, engine), random.Random(1), 0
    data = in_nested_trigger(game).to_bytes()
    header, _, dump = data[len(_saves._SNAPSHOT_MARK) + _saves.DIGEST_SIZE :].partition(b"\n")
    for _ in range(rounds(500)):
        if dice.random() < 0.2:
            body = json.dumps(mangled_json(json.loads(header), dice)).encode() + b"\n" + dump
        else:
            body = header + b"\n" + mangled_bytes(dump, dice)
        opened += plays_on(game.restore, _saves._SNAPSHOT_MARK + _saves.digest(body) + body)
    assert opened < rounds(500) / 2


def test_damaged_saved_games(tmp_path):
    game, dice, path, opened = loaded(OUTPOSTS), random.Random(1), tmp_path / "a.cwsave", 0
    in_nested_trigger(game).save(path)
    data = path.read_bytes()
    document = json.loads(data)
    for _ in range(rounds(100)):
        key = dice.choice([*document, None])
        changed = {**document, key: mangled_json(document.get(key), dice)}
        path.write_bytes(json.dumps(changed).encode() if key else mangled_bytes(data, dice))
        opened += plays_on(game.resume, path)
    assert 0 < opened < rounds(100) / 2
