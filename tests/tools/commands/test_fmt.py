import re
import shutil

import pytest

import lantern
from cardwright._names import fold
from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.sources import bundled_games, files_of
from cardwright_compiler.syntax import parse_rules
from cardwright_tools.editing.layout import formatted

FILES = {
    "my.cards": (
        "\n\nGAME   lantern\n# About wolves\nCard  Kilop,  Horselord  \n\tCreature ,Wild.\n\n"
        "\tMight 1,Health  2\n# A note\n\t- Poison (up to Might 4,\n\t\t1–3)\n"
        "\t* When this is healed, choose one:\n\t\t* roar\n\t\t* heal\n\t\t\teach ally\n"
        "\tFlavour “Hm – yes”\n\t# The end\narmy Host\n\t2x Kilop, Horselord",
        "game lantern\n\n# About wolves\ncard Kilop, Horselord\n  Creature, Wild\n"
        "  Might 1, Health 2\n  # A note\n  • Poison (up to Might 4,\n      1-3)\n"
        "  • When this is healed, choose one:\n    • roar\n    • heal\n        each ally\n"
        "  flavor “Hm – yes”\n  # The end\n\narmy Host\n  2x Kilop, Horselord\n",
    ),
    "my.rules": (
        'game lantern\n\n\n\nkeyword "A  #:":  # why:\n\t# how\n\ton round_ends if true and\n'
        "\t\t\ttrue:\n\t\tnothing  \n",
        'game lantern\n\nkeyword "A  #:":  # why:\n  # how\n  on round_ends if true and\n'
        "      true:\n    nothing\n",
    ),
    "my.scenarios": (
        "game lantern\nscenario One\n    card A\n        Item\n        Cost 1\n        - Heavy\n"
        "    given A against A\n    expect a draw\n",
        "game lantern\n\nscenario One\n  card A\n    Item\n    Cost 1\n    • Heavy\n"
        "  given A against A\n  expect a draw\n",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_gets_one_layout(cli, tmp_path, name):
    path, (messy, tidy) = tmp_path / name, FILES[name]
    before = messy.replace("\n", "\r\n").encode("utf-16")
    path.write_bytes(before)
    assert (cli("fmt", path, "--check").status, path.read_bytes()) == (1, before)
    assert (cli("fmt", path).status, path.read_bytes().decode()) == (0, tidy)
    assert cli("fmt", path, "--check").status == 0


def test_meaning_is_kept():
    messy, tidy = (lantern.project(text).catalog for text in FILES["my.cards"])
    assert (messy["cards"], messy["armies"]) == (tidy["cards"], tidy["armies"])


def test_a_file_with_mistakes_is_left_alone_and_the_others_are_not(cli, tmp_path):
    shutil.copytree(lantern.FOLDER, tmp_path, dirs_exist_ok=True)
    (tmp_path / "bad.cards").write_text("card A\n      Item\n   Cost 1")
    (tmp_path / "good.cards").write_text("card B\n      Item")
    ran = cli("fmt", tmp_path)
    assert (ran.status, "bad.cards:3" in ran.err) == (1, True)
    assert (tmp_path / "bad.cards").read_text() == "card A\n      Item\n   Cost 1"
    assert (tmp_path / "good.cards").read_text() == "card B\n  Item\n"


def test_a_bundled_game_is_never_rewritten(cli):
    assert "not yours" in cli("fmt", "finalwar").err


def tree(name, text):
    return re.sub(r"Span\(.*?\)", "", repr(parse_rules(SourceFile(name, text), Report())))


@pytest.mark.slow
@pytest.mark.parametrize("game", bundled_games())
def test_real_files_keep_their_words_and_structure(game):
    for source in files_of([game]).values():
        name, text = source["name"], source["text"]
        tidy = formatted(SourceFile(name, re.sub(r"(?m)^ +", lambda margin: margin[0] * 2, text)))
        assert fold(tidy) == fold(text), name
        assert formatted(SourceFile(name, tidy)) == tidy, name
        if name.endswith(".rules") and tidy != text:
            assert tree(name, tidy) == tree(name, text), name
