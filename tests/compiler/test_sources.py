"""Finding sources, and reading them as people save and type them."""

import contextlib
import re
import shutil

import pytest

import lantern
from cardwright import Error
from cardwright_compiler import sources
from cardwright_compiler.decoding import decode
from cardwright_compiler.host.gathering import MOST_FILE_BYTES, gather, gather_scenarios

CLEAN = (lantern.FOLDER / "lantern.cards").read_text("utf-8") + lantern.creature(name="Café Rat")


def on_lines(pattern, change):
    return lambda text: re.sub(pattern, lambda found: change(found[0]), text, flags=re.MULTILINE)


TYPINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "tabs": on_lines("^ +", lambda margin: "\t" * (len(margin) // 2)),
    "one space": on_lines("^ +", lambda margin: " " * (len(margin) // 2)),
    "wide indent": on_lines("^ +", lambda margin: margin * 3),
    "all indented": on_lines("^.", lambda first: f"   {first}"),
    "dashes": lambda text: text.replace("•", "-"),
    "stars": lambda text: text.replace("•", "*"),
    "tight bullets": lambda text: text.replace("• ", "•"),
    "tab after bullets": lambda text: text.replace("• ", "•\t"),
    "upper case": on_lines(r"^ +(•|Creature|Pack|Might|Item|Cost|reserve).*|^(game.*|card|army)", str.upper),
    "lower case": on_lines(r"^ +(•|Creature|Pack|Might|Item|Cost).*", str.lower),
    "curly quotes": lambda text: re.sub(r'"([^"]*)"', r"“\1”", text),
    "en dashes": lambda text: text.replace("-", "–"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "doubled spaces": lambda text: text.replace(" ", "  "),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "thin spaces between commas": on_lines("^ +Might .*", lambda line: f"{line},\u2009,"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "no full stops": on_lines(r"\.$", lambda stop: ""),
    "extra full stops": on_lines(
        r"^ +(•.*[^:,\n]|(Creature|Pack|Might|Cost|Dice).*)$", lambda line: f"{line}."
    ),
    "invisible marks before lines": on_lines("^", lambda start: "\u200b"),
    "soft hyphens": on_lines(r"Regen|Crea|Mig|Wi(?=ld)", lambda start: f"{start}\u00ad"),
    "full stop in quotes": lambda text: text.replace('roar".', 'roar."'),
}
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def meaning_of(data):
    rules = [source for source in lantern.base().sources if source["name"].endswith(".rules")]
    cards = {"name": "my.cards", "text": decode(data, "my.cards"), "bundled": False}
    assert sources.heading_of(cards).game == "lantern"
    return lantern.meaning(lantern.base().edited([*rules, cards]).catalog)


@pytest.mark.parametrize("typing", TYPINGS)
def test_every_typing_reads_the_same(typing):
    typed = TYPINGS[typing](CLEAN)
    assert typed != CLEAN
    assert meaning_of(typed.encode()) == meaning_of(CLEAN.encode())


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_reads_the_same(encoding):
    assert decode(CLEAN.replace("\n", "\r\n").encode(encoding), "my.cards") == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "opening", ["", "#" * 60 + "\n", "# ═══════\n", "# " + "—" * 40 + "\n", "# coding: cp1252\n"]
)
def test_a_short_file_is_never_misread(encoding, opening):
    for name in (
        "Café",
        "À",
        "Ægir",
        "Größe",
        "龍",
        "Страж",
        "🐉",
        "Treants\u200b",
        "O’Malley “Mad” – …",
        "חרב",
    ):
        for text in (f"{opening}card {name}\n", f"{opening}name;type;;;;\n{name};Unit;;;;\n\n"):
            with contextlib.suppress(UnicodeEncodeError):
                assert decode(text.encode(encoding), "my.cards") == text


def test_a_stray_byte_is_located():
    data = "game finalwar\n\ncard Garde Forestière\n    Unit, Good\n    PR 5, Health 2\n".encode()
    data += "    • First Strike\n".encode() + b"# caf\xe9\n"
    with pytest.raises(Error, match=r"my.cards:7:6: .*mixes"):
        decode(data, "my.cards")


@pytest.mark.parametrize("mark", "\u200b\u200d\u200e\u00ad\u2060\u202a\ufe0f")
def test_invisible_characters_do_not_count_in_a_name(mark):
    project = lantern.project(lantern.creature(name=f"{mark}Mar{mark}sh {mark} Hound{mark}"))
    assert [found.code for found in project.diagnostics] == ["replaces-card"]
    assert project.pool.cards["marsh hound"].common.stats["Might"].value == 1


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(lantern.FOLDER, tmp_path / "game")


def own(found):
    return [source["name"] for source in found if not source["bundled"]]


def test_a_file_brings_in_the_bundled_game_that_it_names(folder):
    (folder / "mine.cards").write_text("# Mine\nGame FinalWar\n")
    found = gather(["game/mine.cards"])
    assert own(found) == ["game/mine.cards"]
    assert [source for source in found if source["bundled"]] == gather(["finalwar"])


def test_a_lone_file_finds_the_game_beside_it(folder):
    (folder / "one.scenarios").write_text("game lantern\n")
    (folder / "two.scenarios").write_text("game lantern\n")
    (folder / "other.cards").write_text("game finalwar\n")
    assert own(gather(["game/one.scenarios"])) == [
        "game/lantern.cards",
        "game/lantern.rules",
        "game/words.rules",
    ]
    assert own(gather_scenarios(["game/one.scenarios"])) == ["game/one.scenarios"]


def test_a_file_named_twice_is_read_once(folder):
    assert len(own(gather(["game", "game/../game/words.rules"]))) == 3


def test_a_folder_does_not_follow_links_out_of_itself(folder):
    (folder.parent / "outside").mkdir()
    (folder.parent / "outside" / "private.cards").write_text("private")
    (folder / "linked").symlink_to(folder.parent / "outside")
    assert len(own(gather(["game"]))) == 3
    (folder / "leak.cards").symlink_to(folder.parent / "outside" / "private.cards")
    with pytest.raises(Error, match="link to a file outside"):
        gather(["game"])


def test_a_game_line_cannot_be_a_path(folder):
    (folder.parent / "mine.cards").write_text("game ../game\n")
    with pytest.raises(Error, match="unknown-game"):
        gather(["mine.cards"])


def test_a_file_past_the_limit_is_refused(folder):
    with (folder / "big.cards").open("wb") as file:
        file.truncate(MOST_FILE_BYTES + 1)
    with pytest.raises(Error, match="larger than the limit of 16 MB"):
        gather(["game"])


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("finalwra", 'Did you mean "finalwar"'),
        ("game/word.rules", 'Did you mean "game/words.rules"'),
        ("", "no game, file or folder"),
        ("a\0b", "no game, file or folder"),
        ("x" * 5000, "no game, file or folder"),
    ],
    ids=["game", "file", "empty", "zero", "long"],
)
def test_a_wrong_location_gets_a_plain_error(folder, location, message):
    with pytest.raises(Error, match=message):
        gather([location])
