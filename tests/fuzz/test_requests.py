"""Any line gets a proper reply from the server, and never an internal error."""

import json
import random
from collections import Counter

import pytest

from cardwright_tools.serving.methods import Service, methods_of
from cardwright_tools.serving.protocol import Code, answer
from embedding import ENGINES, OUTPOSTS, SIDES, STANDOFF
from mangling import ODD_VALUES, mangled_bytes, mangled_json, rounds

SETUP = {"sides": SIDES, "mode": "duel", "options": {"turns": 2}, "position": STANDOFF, "game": 1}


def sound_calls(state, action, snapshot):
    asks = ("legal_actions", "chance_outcomes", "to_bytes", "status", "returns", "release")
    return {name: {"state": state} for name in asks} | {
        "load": {"source": "no-such-game", "engine": "reference"},
        "start": {**SETUP, "seed": 1, "battle": 2, "chance": "manual"},
        "odds": {**SETUP, "policy": "random", "budget": 20},
        "simulate": {"state": state, "battles": 2, "seed": 1, "policy": ["random", "standard"], "threads": 1},
        "apply": {"state": state, "action": action},
        "describe": {"state": state, "action": action},
        "suggest": {"state": state, "policy": "random"},
        "playout": {"state": state, "policy": "random"},
        "view": {"state": state, "player": 0},
        "events": {"state": state, "player": 1},
        "clone": {"state": state, "seed": 1},
        "resample": {"state": state, "player": 0, "seed": 1},
        "restore": {"snapshot": snapshot, "game": 1},
        "save": {"state": state, "path": "a.cwsave"},
        "resume": {"path": "a.cwsave", "game": 1},
    }


def is_safe(line):
    """Damage must neither aim a path outside the test's folder nor ask for an endless simulation."""
    try:
        params = json.loads(line)["params"]
        path = str(params.get("path", params.get("source", "")))
        battles = params.get("battles", 10_000 if b"simulate" in line else 0)
    except (ValueError, KeyError, TypeError, AttributeError):
        return True
    return "/" not in path and ".." not in path and not (type(battles) is int and 100 < battles <= 2**60)


@pytest.mark.parametrize("engine", ENGINES)
def test_damaged_requests(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    service, dice, codes = Service(engine), random.Random(1), Counter()
    service.load(str(OUTPOSTS))
    methods = methods_of(service)
    for number in range(rounds(1500)):
        if number % 20 == 0:
            now = service.start(**SETUP, seed=number, chance=dice.choice(("auto", "manual")))
            calls = sound_calls(
                now["state"], dice.choice(now["legal_actions"]), service.to_bytes(now["state"])
            )
        method, params = dice.choice(list(calls.items()))
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        lines = [
            json.dumps({**request, "params": mangled_json(params, dice)}).encode(),
            json.dumps(
                {**request, "params": {**params, dice.choice(list(params)): dice.choice(ODD_VALUES)}}
            ).encode(),
            json.dumps(mangled_json(request, dice)).encode(),
            mangled_bytes(json.dumps(request).encode(), dice),
        ]
        line = dice.choice(lines)
        replies = json.loads(json.dumps(answer(methods, line), allow_nan=False)) if is_safe(line) else None
        for reply in replies if isinstance(replies, list) else [replies] * bool(replies):
            assert set(reply) in ({"jsonrpc", "id", "result"}, {"jsonrpc", "id", "error"})
            codes[code := reply.get("error", {}).get("code")] += 1
            assert code != Code.INTERNAL_ERROR, (line, reply)
    assert set(codes) >= {None, *Code} - {Code.INTERNAL_ERROR, Code.COMPILE_ERROR}
