import re
import shutil

import pytest

import lantern
from cardwright.contract.names import fold
from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.host.disk_cache import DISK_CACHE
from cardwright_compiler.host.gathering import bundled_games, files_of
from cardwright_compiler.syntax.parser import RulesParser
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
    assert (cli("fmt", path).status, path.read_bytes().decode("utf-16")) == (0, tidy.replace("\n", "\r\n"))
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
    return re.sub(
        r"Span\(.*?\)", "", repr(RulesParser(DISK_CACHE).declarations(SourceFile(name, text), Report()))
    )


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


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        *((mark, name) for mark in ("", "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")),
        ("\ufeff", "utf-32-be"),
        ("", "cp1252"),
    ],
)
def test_the_encoding_and_line_ends_are_kept(cli, tmp_path, mark, encoding, end):
    path, tidy = tmp_path / "my.cards", f"{mark}card Café{end}  Item{end}  • Heavy{end}"
    path.write_bytes(tidy.replace("  ", "\t").encode(encoding))
    assert (cli("fmt", path).status, path.read_bytes()) == (0, tidy.encode(encoding))


@pytest.mark.parametrize("prose", [0, 40], ids=["short", "long"])
@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("Garde Forestière".encode(), b"caf\xe9"),
        ("Voilà – là".encode(), b"caf\xe9"),
        ("Leśny Strażnik".encode("cp1250"), b""),
        ("Страж".encode("cp1251"), b""),
        ("Dame\u00a0Éa\u3000O’Malley “Mad” – \u200bJa\ufeffck".encode(), b""),
    ],
    ids=["stray byte", "stray byte and a0", "cp1250", "cp1251", "unicode"],
)
def test_no_byte_of_a_name_changes(cli, tmp_path, name, comment, prose):
    path = tmp_path / "my.cards"
    notes = b"# Some notes about the cards in this file.\n" * prose
    path.write_bytes(
        notes + b"card %b\n\tItem\n\t- Hates %b\narmy A\n\t2x %b\n# %b\n" % (name, name, name, comment)
    )
    ran = cli("fmt", path)
    assert ran.status == 0 or "not-text" in ran.err
    assert path.read_bytes().count(name) == 3
    assert (b"\t" in path.read_bytes()) == bool(ran.status)
