import io
import json
import subprocess
import sys

import pytest

from cardwright_tools.serving import protocol
from cardwright_tools.serving.methods import Service, methods_of
from embedding import OUTPOSTS, SIDES, edited, loaded, texts


def request(method, params=None, identity=1):
    return json.dumps({"jsonrpc": "2.0", "id": identity, "method": method, "params": params}).encode()


def replies_to(*lines):
    service, out = Service("reference"), io.BytesIO()
    service.load(str(OUTPOSTS))
    service.start(SIDES, seed=1)
    protocol.serve(methods_of(service), io.BytesIO(b"\n".join(lines)), out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


@pytest.fixture
def call(tmp_path):
    """Talks to a real server, one line at a time."""
    command = [sys.executable, "-m", "cardwright_tools", "serve", "--engine", "reference"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path) as server:

        def ask(method, **params):
            server.stdin.write(request(method, params) + b"\n")
            server.stdin.flush()
            reply = json.loads(server.stdout.readline())
            return reply["error"] if "error" in reply else reply["result"]

        yield ask
    assert server.returncode == 0


def test_a_served_battle_is_the_battle_that_python_plays(call):
    assert "load" in call("start", sides=SIDES)["message"]
    assert call("load", source=str(OUTPOSTS))["name"] == "outposts"
    now, state = call("start", sides=SIDES, seed=7), loaded(OUTPOSTS).start(SIDES, seed=7)
    number = now["state"]
    first = call("clone", state=number)
    call("save", state=number, path="first.cwsave")
    copies = [call("resume", path="first.cwsave"), call("restore", snapshot=call("to_bytes", state=number))]
    while not now["is_over"]:
        action = call("legal_actions", state=number)[0]
        assert call("describe", state=number, action=action) == state.describe(action)
        assert call("view", state=number, player=1) == state.view(1)
        now = call("apply", state=number, action=action)
        state.apply(action)
    assert (now["returns"], call("status", state=number)) == (state.returns, state.status)
    assert [event["text"] for event in call("events", state=number, player=0)] == texts(state, 0)
    assert len({json.dumps(call("view", state=copy["state"], player=None)) for copy in (first, *copies)}) == 1
    assert (
        call("simulate", sides=SIDES, battles=9, seed=1)["wins"]
        == loaded(OUTPOSTS).simulate(SIDES, 9, seed=1).wins
    )
    assert call("odds", state=number)["draws"] == (state.status == "drawn")
    call("release", state=number)
    assert call("status", state=number)["code"] == -32602


def test_secrets_are_told_only_when_asked_for_in_so_many_words():
    unasked, asked = replies_to(
        request("events", {"state": 1}), request("events", {"state": 1, "player": None})
    )
    assert "player" in unasked["error"]["message"]
    assert [event["text"] for event in asked["result"]] == texts(loaded(OUTPOSTS).start(SIDES, seed=1))


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        (b"{", -32700, "not JSON"),
        (b"\xff\xfe", -32700, "UTF-8"),
        (b'{"id": NaN}', -32700, "finite"),
        (b"[" * 100_000, -32700, "not JSON"),
        (b"[]", -32600, "JSON object"),
        (b'{"id": 1, "method": "status"}', -32600, "jsonrpc"),
        (request("status", 3), -32600, "params"),
        (b" " * protocol.MOST_LINE_BYTES + b"{}", -32600, "16 MB"),
        (request("aply"), -32601, 'Did you mean "apply"?'),
        (request("_game", [1]), -32601, "no method"),
        (request("apply", {"state": 1}), -32602, "apply takes (state, action)"),
        (request("apply", [9, 0]), -32602, "no state 9"),
        (request("apply", [1, "spy"]), -32602, "whole number"),
        (request("odds", {"state": 1, "mode": "duel"}), -32602, "its own set-up"),
        (request("apply", [1, 9999]), -32001, "not legal"),
        (request("start", [["North", "Soth"]]), -32000, 'Did you mean "South"?'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_an_error_and_the_server_goes_on(line, code, message):
    bad, good = replies_to(line, request("status", [1.0], "next"))
    assert bad["error"]["code"] == code and message in bad["error"]["message"]
    assert good == {"jsonrpc": "2.0", "id": "next", "result": "playing"}


def test_a_compile_error_brings_its_diagnostics(tmp_path):
    [reply] = replies_to(request("load", [str(edited(tmp_path, changes=[("• Keen", "• Kean")]))]))
    assert [
        found["line"] for found in reply["error"]["data"]["diagnostics"] if found["severity"] == "error"
    ] == [13]


def test_batches_are_answered_together_and_notifications_not_at_all():
    notice = b'{"jsonrpc": "2.0", "method": "playout", "params": [1]}'
    [batch] = replies_to(b"", b"[%s]" % notice, b"[%s, %s, 3]\r" % (notice, request("is_over", [1], 5)))
    assert [(reply["id"], reply.get("result")) for reply in batch] == [(5, True), (None, None)]
