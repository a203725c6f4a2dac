"""Any line gets a proper reply from the server, and never an internal error."""

import json
import random
from collections import Counter

import pytest

from cardwright_tools.serving.protocol import Code
from embedding import ENGINES, OUTPOSTS, SIDES, STANDOFF, loaded
from mangling import ODD_VALUES, mangled_bytes, mangled_json, rounds
from serving import Served

SETUP = {"sides": SIDES, "mode": "duel", "options": {"turns": 2}, "position": STANDOFF, "game": 1}


def sound_calls(state, action, snapshot, saved):
    asks = (
        "legal_actions",
        "chance_outcomes",
        "to_bytes",
        "status",
        "returns",
        "release",
        "to_save",
        "decision",
    )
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
        "events": {"state": state, "player": 1, "since": 2},
        "schema": {"name": "view"},
        "clone": {"state": state, "seed": 1},
        "resample": {"state": state, "player": 0, "seed": 1},
        "restore": {"snapshot": snapshot, "game": 1},
        "save": {"state": state, "path": "a.cwsave"},
        "from_save": {"text": saved, "game": 1},
        "check": {
            "files": {"a.cards": "game outposts\ncard A\n  Guard\n  Health 1\n  • Keen"},
            "explain": True,
        },
        "cancel": {"id": 3},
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
    served, dice, codes = Served(loaded(OUTPOSTS, engine), engine), random.Random(1), Counter()
    for number in range(rounds(1500)):
        if number % 20 == 0:
            now = served("start", **SETUP, seed=number, chance=dice.choice(("auto", "manual")))
            stored = (served(form, state=now["state"]) for form in ("to_bytes", "to_save"))
            calls = sound_calls(now["state"], dice.choice(now["legal_actions"]), *stored)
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
        replies = served.replies_to(line) if is_safe(line) else []
        for reply in (one for found in replies for one in (found if isinstance(found, list) else [found])):
            assert set(reply) in ({"jsonrpc", "id", "result"}, {"jsonrpc", "id", "error"})
            codes[code := reply.get("error", {}).get("code")] += 1
            assert code != Code.INTERNAL_ERROR, (line, reply)
    assert set(codes) >= {None, *Code} - {Code.INTERNAL_ERROR, Code.COMPILE_ERROR, Code.CANCELLED}
