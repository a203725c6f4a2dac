import io
import os
import subprocess
import sys

import pytest

import cardwright
from embedding import OUTPOSTS, SIDES, edited, loaded, texts


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*typed, arguments=(OUTPOSTS, *SIDES, "--seed", 1)):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        ran = cli("play", *arguments, "--engine", "reference")
        assert ran.status == 0
        return ran.out

    return run


def test_a_whole_battle_is_the_one_that_python_plays(play):
    out = play(*["1"] * 60, "save end")
    state = loaded(OUTPOSTS).start(SIDES, seed=1)
    state.playout([lambda now: now.legal_actions()[0], "standard"])
    assert texts(loaded(OUTPOSTS).resume("end.cwsave")) == texts(state)
    assert [line.strip() for line in out.splitlines() if line.strip() in texts(state, 0)] == texts(state, 0)
    assert {0: "You win.", 1: "You lose.", None: "Nobody wins."}[state.winner] in out


def test_only_the_players_own_view_is_shown(play):
    out = play("look", "hint", arguments=(OUTPOSTS, *SIDES, "--seed", 1, "--player", 2))
    assert sum(name in out for name in ("Briar", "Lookout", "Gambler")) == 1
    assert sum(name in out for name in ("Nettle", "Porter", "Drummer")) == 1
    assert "Player 1 chooses in secret" in out and "would choose: post" in out


def test_undo_takes_back_the_rivals_reply_too(play):
    play("spy", "post", "undo", "undo", "undo", "post", "on b2", "save undone")
    play("post", "on b2", "save direct")
    assert texts(loaded(OUTPOSTS).resume("undone.cwsave")) == texts(loaded(OUTPOSTS).resume("direct.cwsave"))


def test_a_saved_game_is_taken_up_where_it_stopped(play):
    play("1", "1", "1", "1", "save whole")
    assert "cardwright play half.cwsave" in play("1", "1", "save half.cwsave", "quit", "1")
    play("1", "1", "save joined", arguments=["half.cwsave"])
    assert texts(cardwright.resume("joined.cwsave", engine="reference")) == texts(
        loaded(OUTPOSTS).resume("whole.cwsave")
    )


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("9", "numbered from 1 to 2"),
        ("9" * 5000, "numbered from 1 to 2"),
        ("p", "fits 2 options"),
        ("spi", 'Did you mean "spy"?'),
        ("undo", "no choice of yours"),
        ("save", "Say where"),
        ("save no/such/folder", "cannot be written"),
        ("card lookout", "Lookout: Health 1 [Guard]\n  - Keen"),
        ("card Lookot", 'Did you mean "Lookout"?'),
        ("HELP", "take back"),
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_answered_and_moves_nothing(play, typed, answer):
    assert answer in play(typed, "save now")
    assert texts(loaded(OUTPOSTS).resume("now.cwsave")) == texts(loaded(OUTPOSTS).start(SIDES, seed=1))


def test_markup_and_control_characters_in_a_name_stay_text(play, tmp_path):
    folder = edited(tmp_path / "game", changes=[("Porter", "[bold]Porter[/bold]")])
    out = play("\x1b[2J", arguments=(folder, "[bold]Porter[/bold]", "North"))
    assert "post [bold]Porter[/bold]" in out and "\x1b" not in out


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_it_plays_in_a_real_terminal():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "cardwright_tools", "play", OUTPOSTS, *SIDES, "--engine", "reference"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL) as process:
        os.close(theirs)
        for awaited, typed in ((b"spy", b"spy\n"), (b"Player 1 chooses: spy", b"quit\n")):
            shown = b""
            while awaited not in shown or not shown.endswith(b"> "):
                shown += os.read(ours, 4096)
            os.write(ours, typed)
    os.close(ours)
    assert process.returncode == 0
