import gc
import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import cardwright
from cardwright_tools.serving import protocol
from embedding import OUTPOSTS, SIDES, edited, loaded, texts
from serving import Served, request


def replies_to(*lines):
    served = Served(loaded(OUTPOSTS))
    served("start", sides=SIDES, seed=1)
    return served.replies_to(*lines)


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
        assert call("decision", state=number) == state.decision.to_json()
        now = call("apply", state=number, action=action)
        state.apply(action)
    assert (now["returns"], call("status", state=number)) == (state.returns, state.status)
    assert [event["text"] for event in call("events", state=number, player=0)] == texts(state, 0)
    assert call("events", state=number, player=0, since=5) == [
        event.to_json() for event in state.events(0)[5:]
    ]
    assert call("decision", state=number) is None
    assert len({json.dumps(call("view", state=copy["state"], player=None)) for copy in (first, *copies)}) == 1
    assert (
        call("simulate", sides=SIDES, battles=9, seed=1)["wins"]
        == loaded(OUTPOSTS).simulate(SIDES, 9, seed=1).wins
    )
    [many] = call("simulate_many", matchups=[SIDES], battles=9, seed=1)
    assert many["wins"] == loaded(OUTPOSTS).simulate(SIDES, 9, seed=1).wins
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
        (request("odds", {"state": 1, "progress": 1}), -32602, "true or false"),
        (request("cancel", {}), -32602, "cancel takes (id)"),
        (request("release", {}), -32602, "to release"),
        (request("check", {}), -32602, "either"),
        (request("check", {"files": {"a.txt": ""}}), -32602, ".cards"),
        (request("check", {"files": ["a.cards"]}), -32602, "each name"),
        (request("load", {"source": "finalwar", "text": ""}), -32602, "not both"),
        (request("from_save", ["{"]), -32000, "cut short"),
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


def test_a_saved_game_goes_to_another_server_as_text():
    first, second = Served(loaded(OUTPOSTS)), Served()
    first("start", sides=SIDES, seed=3)
    assert second("from_save", text=first("to_save", state=1))["state"] == 1
    ends = [served("playout", state=1) for served in (first, second)]
    assert ends[0] == ends[1] and ends[0]["is_over"]
    assert first("events", state=1, player=None) == second("events", state=1, player=None)


ALDER = "game outposts\ncard Alder\n  Guard\n  Health 3\n  • {}\n"


def errors(checked):
    return [
        (found["file"], found["line"]) for found in checked["diagnostics"] if found["severity"] == "error"
    ]


@pytest.mark.parametrize("line", ["Keen", "Kean"])
def test_a_text_is_checked_as_its_file_is(line, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(edited(tmp_path))
    Path("text.cards").write_text(ALDER.format(line), "utf-8")
    expected = cli("check", ".", "--explain", "--json").json
    Path("text.cards").unlink()
    served = Served(cardwright.load(".", engine="reference"))
    served("check", text=ALDER.format("Keen") + ALDER.format("Keen"))
    assert served("check", text=ALDER.format(line), explain=True) == expected
    assert errors(expected) == ([("text.cards", 5)] if line == "Kean" else [])


def test_a_text_takes_the_place_of_the_loaded_file_of_its_name():
    [file] = OUTPOSTS.glob("*.cards")
    served = Served(loaded(OUTPOSTS))
    assert served("check", files={file.name: ALDER.format("Keen")}) == {
        "cards": 1,
        "armies": 0,
        "diagnostics": [],
    }
    faults = served("check", files={"a.scenarios": "game outposts\nscenari x"})
    assert errors(faults) == [("a.scenarios", 2)]


def test_a_whole_game_is_checked_and_played_with_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    served, files = Served(), {file.name: file.read_text("utf-8") for file in OUTPOSTS.iterdir()}
    assert served("check", text=ALDER.format("Keen"))["diagnostics"][0]["code"] == "unknown-game"
    assert errors(served("check", files=files)) == []
    assert served("load", files=files)["armies"] == SIDES
    assert served("load", text=ALDER.format("Kean"))["code"] == -32002
    assert "Alder" in served("load", text=ALDER.format("Keen"))["cards"]
    assert served("start", sides=["Alder", "South"])["status"] == "playing"
    assert not list(tmp_path.iterdir())


def test_a_text_may_add_to_a_bundled_game_that_is_not_loaded():
    found = Served(loaded(OUTPOSTS))(
        "check", text="game finalwar\ncard Elk\n  Unit, Good\n  PR 6, Health 2\n"
    )
    assert found == {"cards": 1, "armies": 0, "diagnostics": []}


def test_states_that_are_never_released_draw_a_warning_and_then_a_refusal(capsys):
    served = Served(loaded(OUTPOSTS), most_states=1200)
    served("start", sides=SIDES)
    replies = served.replies_to(*[request("clone", [1])] * 1200)
    assert capsys.readouterr().err.startswith("warning: 1,000 states are open, and the limit is 1,200.")
    assert ["error" in reply for reply in replies] == [False] * 1199 + [True]
    assert served("release", state=[2, 3, 9999])["code"] == -32602
    assert served("usage") == {"games": 1, "states": 1200, "max_states": 1200}
    served("release", state=list(range(2, 1201)), game=1)
    assert served("usage") == {"games": 0, "states": 1, "max_states": 1200}
    assert served("playout", state=1)["is_over"] and "No game" in served("start")["message"]


def test_only_the_latest_states_keep_their_events(monkeypatch):
    monkeypatch.setattr("cardwright_tools.serving.methods._STORIES_KEPT", 2)
    served = Served(loaded(OUTPOSTS))
    served("start", sides=SIDES, seed=1)
    served("playout", state=1)
    story = served("events", state=1, player=0)

    def memory_after(battles):
        for _ in range(battles):
            state = served("start", sides=SIDES, seed=1)["state"]
            served("playout", state=state)
            served("events", state=state, player=0)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        two, twelve = memory_after(2), memory_after(10)
    finally:
        tracemalloc.stop()
    assert twelve < 2 * two
    assert served("events", state=1, player=0) == story
