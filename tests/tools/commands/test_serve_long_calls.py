"""Each long call here would take hours, so a server that waits for one fails on the time limit."""

import subprocess
import time

import psutil
import pytest

from embedding import OUTPOSTS, SIDES, loaded
from running import start, wait_until
from serving import Client, Served, request

pytestmark = [pytest.mark.slow, pytest.mark.timeout(240)]

CANCELLED = -32800
ENDLESS = {
    "simulate": ("compiled", {"sides": SIDES, "battles": 10**15, "threads": 1, "policy": "search:10"}),
    "simulate_many": ("compiled", {"matchups": [SIDES], "battles": 10**15, "threads": 1}),
    "odds": ("reference", {"sides": SIDES, "budget": 10**8}),
    "suggest": ("compiled", {"state": 1, "policy": "search:10000000"}),
    "playout": ("compiled", {"state": 1, "policy": "search:10000000"}),
}


@pytest.fixture(scope="module")
def client():
    with start("serve", stdin=subprocess.PIPE) as process:
        client = Client(process)
        client.games = {
            e: client("load", source=str(OUTPOSTS), engine=e)["game"] for e in ("reference", "compiled")
        }
        client("start", sides=SIDES, seed=1)
        yield client
        assert process.communicate(timeout=20)[1] == ""
    assert process.returncode == 0


def endless(client, method, **more):
    engine, params = ENDLESS[method]
    return client.send(
        method, **params, **more, **({} if "state" in params else {"game": client.games[engine]})
    )


def is_idle(client):
    server = psutil.Process(client.process.pid)
    before = server.cpu_times().user
    time.sleep(0.2)
    return server.num_threads() <= 3 and server.cpu_times().user == before


@pytest.mark.parametrize("method", ENDLESS)
def test_it_reports_goes_on_answering_and_stops_when_cancelled(client, method):
    before = client("to_bytes", state=1)
    call = endless(client, method, progress=True)
    while not any(report["id"] == call and report["seconds"] > 0.4 for report in client.reports):
        client.read()
    assert client("status", state=1) == "playing" and not client.has_reply(call)
    assert client("cancel", id=call) is True
    assert client.reply(call)["code"] == CANCELLED
    assert client("cancel", id=call) is False
    wait_until(lambda: is_idle(client), 10)
    assert client("to_bytes", state=1) == before


def test_a_simulation_says_how_far_it_is(client):
    call, counts = endless(client, "simulate", progress=True), []
    while len(set(counts)) < 2:
        client.read()
        counts = [report["done"] for report in client.reports if report["id"] == call and report["done"]]
    assert counts == sorted(counts) and client.reports[-1]["total"] == 10**15
    client("cancel", id=call)


def test_a_call_that_asks_for_no_progress_keeps_its_turn_and_can_still_be_cancelled(client):
    call = endless(client, "suggest")
    unwanted, wanted = client.send("release", state=1), client.send("status", state=1)
    assert client("cancel", id=unwanted) and not client.has_reply(wanted)
    assert client("cancel", id=call) and client.reply(wanted) == "playing"
    assert not [report for report in client.reports if report["id"] == call]


def test_a_playout_does_not_undo_a_move_that_was_made_meanwhile():
    served = Served(loaded(OUTPOSTS))
    action = served("start", sides=SIDES, seed=1)["legal_actions"][0]
    batch = b"[%s, %s]" % (
        request("playout", {"state": 1, "progress": True}),
        request("apply", [1, action], 2),
    )
    playout, applied = served.replies_to(batch)[-1]
    assert "moved on" in playout["error"]["message"]
    assert served("legal_actions", state=1) == applied["result"]["legal_actions"]


def test_a_server_whose_client_has_gone_ends():
    with start("serve", OUTPOSTS, "--engine", "reference", stdin=subprocess.PIPE) as process:
        Client(process).send("odds", **ENDLESS["odds"][1], progress=True)
        process.stdout.close()
        process.stdin.close()
        assert process.wait(60) == 1 and "error" not in process.stderr.read().lower()
