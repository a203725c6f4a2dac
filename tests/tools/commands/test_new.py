import shlex

import pytest

from cardwright_compiler.host.gathering import bundled_games
from embedding import ROOT


@pytest.mark.parametrize(
    "game", [None, *(pytest.param(name, marks=pytest.mark.slow) for name in bundled_games())]
)
def test_the_commands_that_it_suggests_work(cli, tmp_path, monkeypatch, game):
    monkeypatch.chdir(tmp_path)
    ran = cli("new", "2 Déjà vu", *(["--game", game] if game else []))
    test, simulate = (shlex.split(line)[1:] for line in ran.err.splitlines()[-2:])
    assert cli(*test, "--engine", "reference", "--json").json["failed"] == 0
    assert cli(*simulate, "--engine", "reference", "-n", 1, "--json").json["aborted"] == 0


def test_it_overwrites_nothing(cli, brawl):
    (brawl / "words.rules").write_text("mine")
    assert cli("new", brawl).status == 1
    assert cli("new", brawl / "words.rules").status == 1
    assert (brawl / "words.rules").read_text() == "mine"


def test_a_misspelt_game_makes_no_folder(cli, tmp_path):
    assert 'Did you mean "finalwar"?' in cli("new", tmp_path / "mine", "--game", "finalwra").err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["skirmish", "autobattler", "finalwar_extension"])
def test_an_example_is_copied_whole(cli, tmp_path, name):
    def files(folder):
        return {path.name: path.read_text("utf-8") for path in folder.iterdir()}

    assert cli("new", tmp_path / "copy", "--example", name).status == 0
    assert files(tmp_path / "copy") == files(ROOT / "examples" / name)


def test_a_wrong_example_makes_no_folder(cli, tmp_path):
    assert 'Did you mean "skirmish"?' in cli("new", tmp_path / "mine", "--example", "skirmsh").err
    assert cli("new", tmp_path / "mine", "--example", "skirmish", "--game", "finalwar").status == 2
    assert not list(tmp_path.iterdir())
