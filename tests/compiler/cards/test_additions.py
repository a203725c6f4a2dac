"""Tags and stats that cards and sheets declare, and a card's copies and art."""

import pytest

import lantern
from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.sheets.tables import read_sheet

DECLARED = "tags Faction: Goblin, Cove\nstat Price\n"
BOSS = "card Test\n  Creature, Goblin\n  Might 1, Health 1, Price 3\n"
HEADER, ELK = "name,type,Might,Health", "Elk,Creature,1,1"


def source(name, text):
    return {"name": name, "text": text, "bundled": False}


def project(*sources):
    return lantern.base().edited([*lantern.base().sources, *sources])


def sheet(text, name="my.csv"):
    return read_sheet(text.encode(), name)[0]


def rules(text):
    return source("my.rules", f"game lantern\n{text}")


def places(found):
    return [(one.severity, one.code, one.file, one.line, one.column) for one in found.diagnostics]


def group(found, name):
    members = found.rules.domains["Tag"].members
    return [tag for number, tag in enumerate(members) if found.rules.tag_groups[name] >> number & 1]


def stats(card):
    return {name: stat.value for name, stat in card.common.stats.items()}


@pytest.mark.parametrize(
    "text",
    [
        DECLARED + BOSS,
        BOSS + DECLARED,
        DECLARED + DECLARED.lower() + BOSS,
        "TAGS: Faction : Goblin; Cove.\nStat: Price\n" + BOSS,
        "tags Faction:\n  Goblin,\n  # by the sea\n  Cove\nstat Weight, Price\n" + BOSS,
        "game lantern\n  tags Faction: Goblin, Cove\n  stat Price\n" + BOSS,
    ],
)
def test_a_file_declares_tags_and_stats(text):
    card = lantern.card(text)
    assert (card.common.tags, stats(card)["Price"]) == (("Goblin",), 3)
    assert card.described["faces"][0]["stats"]["Price"] == 3
    assert group(lantern.project(text), "Faction") == ["Goblin", "Cove"]


@pytest.mark.parametrize("tag", ["Half-Orc", "Café Folk", "K’thun", "Legion 9", "龍", "Fire", "beast"])
def test_a_tag_is_named_as_it_is_printed(tag):
    card = lantern.card(f"tags Faction: {tag}\ncard Test\n  Creature, {tag.upper()}\n  Might 1, Health 1\n")
    assert card.common.tags == (tag.replace("’", "'"),)


def test_a_tag_joins_a_group_and_comes_under_its_rules():
    text = "tags nature: Feral\ncard Test\n  Creature, Feral{}\n  Might 1, Health 1\n"
    assert group(lantern.project(text.format("")), "Nature") == ["Wild", "Tame", "Feral"]
    assert lantern.codes(text.format(", Wild")) == ["requirement"]


def test_the_games_own_tags_keep_their_numbers():
    own = lantern.base().rules.domains["Tag"].members
    assert lantern.project(DECLARED).rules.domains["Tag"].members == [*own, "Goblin", "Cove"]


def test_rules_can_name_what_cards_declare():
    word = rules('keyword "Cheap":\n  requires this is Goblin and this.Price < 3 else "Too dear."\n')
    (found,) = project(word, source("my.cards", f"{DECLARED}{BOSS}  • Cheap\n")).diagnostics
    assert "Too dear." in found.message
    assert not project(word, source("my.cards", f"{DECLARED}{BOSS.replace('3', '2')}  • Cheap\n")).diagnostics


def test_a_stat_is_optional_and_leaves_the_games_own_as_it_is():
    assert stats(lantern.card("stat cost\n" + lantern.creature())) == {"Might": 1, "Health": 1}
    assert (
        stats(lantern.card("stat cost\n" + lantern.creature(stats="Might 1, Health 1, Cost 40")))["Cost"]
        == 40
    )
    assert lantern.codes("stat Cost\ncard Test\n  Item\n  Cost 40\n") == ["bad-stat"]
    assert lantern.codes("stat Cost\ncard Test\n  Item\n") == ["missing-stat"]


def test_the_first_tag_with_no_room_is_named():
    room = 64 - len(lantern.base().rules.domains["Tag"].members)
    lines = [f"  Clan {number}\n" for number in range(room + 1)]
    assert lantern.codes("tags Clan:\n" + "".join(lines[:room])) == []
    too_many = lantern.project("tags Clan:\n" + "".join(lines))
    assert places(too_many) == [("error", "limit", "my.cards", room + 2, 3)]


def test_there_is_a_limit_on_stats():
    lines = [f"stat Price {'x' * length}\n" for length in range(1, 34)]
    assert lantern.codes("".join(lines[:32])) == []
    assert places(lantern.project("".join(lines))) == [("error", "limit", "my.cards", 33, 6)]


@pytest.mark.parametrize(
    "tag", ["Might 1", "Reach endless", "Breath Acid", "attack Claws", "Face Down", "Tag"]
)
def test_a_tag_cannot_take_over_another_line(tag):
    assert places(lantern.project(f"tags Clan: {tag}\n")) == [("error", "name-taken", "my.cards", 1, 12)]


def test_a_tag_is_blamed_for_what_it_does_to_a_bundled_card():
    words = 'game lantern\nkeyword "Hunts {prey: Tag}"\nkeyword "Hunts alone"\n'
    bundled = [source("a.rules", words), source("a.cards", lantern.creature("Hunts alone"))]
    found = project(*({**one, "bundled": True} for one in bundled), source("my.cards", "tags Clan: Alone\n"))
    assert places(found) == [("error", "name-taken", "my.cards", 1, 12)]
    assert found.diagnostics[0].related[0].file == "a.cards"


def test_the_hint_for_an_unknown_tag_or_stat_works():
    hints = [found.hint for found in lantern.project(BOSS).diagnostics]
    lines = [hint.split('"')[-2] for hint in hints]
    assert lines == ["tags Faction: Goblin", "stat Price"]
    assert lantern.codes("\n".join([*lines, BOSS])) == []


def test_editing_a_card_keeps_the_rules_and_a_new_tag_does_not():
    def key(text):
        return cached_project([*lantern.base().sources, source("my.cards", text)]).rules_key

    assert (
        key(DECLARED + BOSS) == key(DECLARED + BOSS.replace("3", "4")) == lantern.project(DECLARED).rules_key
    )
    assert key(DECLARED.replace("Cove", "Reef")) != key(DECLARED) != lantern.base().rules_key


def test_a_stat_needs_no_new_build():
    program = lantern.base().catalog["modes"][lantern.base().catalog["default_mode"]]["program"]
    assert lantern.project("stat Price\n").cython(program)[0] == lantern.base().cython(program)[0]


def test_cards_that_are_added_later_may_declare():
    assert lantern.base().with_cards(DECLARED + BOSS).pool.cards["test"].common.tags == ("Goblin",)
    assert not lantern.project(DECLARED).with_cards(BOSS).diagnostics


def test_copies_and_art_are_kept():
    faces = '  face Young\n  face Elder\n    art “old  moth, 2.png”\n  copies 0\n  art "a\\new.png"\n'
    card = lantern.card(lantern.creature("Regenerate") + faces)
    assert (card.copies, [face.art for face in card.faces]) == (0, ["a\\new.png", "old  moth, 2.png"])
    assert lantern.card(lantern.creature("Regenerate") + "  Copies: 3\n").copies == 3
    plain = lantern.card(lantern.creature())
    assert (plain.copies, plain.common.art) == (1, "")


@pytest.mark.parametrize(
    "cards",
    [
        source("my.cards", "card Elk\n  Creature\n  Might 1, Health 1\n  Copies 3, Art 2, Faction Acid\n"),
        sheet(f"{HEADER},Copies,Art,Faction\n{ELK},3,2,Acid\n"),
    ],
    ids=["file", "sheet"],
)
def test_a_games_own_stats_come_first(cards):
    found = project(rules("each Beast:\n  printed Copies = 0, Art = 0, Faction: Element = Fire\n"), cards)
    card = found.pool.cards["elk"]
    assert (found.diagnostics, card.copies, card.common.art, card.common.tags) == ([], 1, "", ())
    assert stats(card) == {"Might": 1, "Health": 1, "Copies": 3, "Art": 2, "Faction": 1}


def test_a_games_own_part_comes_first():
    cards = source("my.cards", lantern.creature() + '  art "Mist"\n    Dice 1\n')
    side = project(rules("each Beast:\n  parts art of Attack as arts\n"), cards).pool.cards["test"].common
    assert ([part.name for part in side.parts], side.art) == (['"Mist"'], "")


@pytest.mark.parametrize(
    "tags", ["Faction", "FACTIONS", "tags: Faction", "tags Faction", "tags Faction: Goblin"]
)
@pytest.mark.parametrize("stat", ["stat: Price", "Stat Price"])
def test_a_heading_declares(tags, stat):
    found = project(
        sheet(f"{HEADER},{tags},{stat},Copies,Art\n{ELK},Goblin,3.0,2,art\\new _a_.png\n,,,,,3,2000,\n")
    )
    card = found.pool.cards["elk"]
    assert (found.diagnostics, group(found, "Faction"), card.common.tags) == ([], ["Goblin"], ("Goblin",))
    assert (stats(card)["Price"], card.copies, card.common.art) == (3, 2, "art\\new _a_.png")


def test_files_and_sheets_share_their_declarations():
    found = project(
        source("my.cards", "tags Clan: Red\nstat Price\n" + BOSS),
        sheet(f"{HEADER},Faction,Clan,Price\n{ELK},Goblin,Red,2\n"),
    )
    assert (found.diagnostics, found.pool.cards["elk"].common.tags) == ([], ("Goblin", "Red"))


@pytest.mark.parametrize(
    ("title", "cell", "code"),
    [
        ("Copies", "a few", "unread-column"),
        ("Stat Block", "Big and slow", "unread-column"),
        ("Faction", "???", "unread-column"),
        ("Faction", "Creature", "name-taken"),
        ("Art", "#REF!", "unread-column"),
    ],
)
def test_a_column_that_means_something_else_is_left_out_with_a_warning(title, cell, code):
    found = project(sheet(f"{HEADER},{title}\n{ELK},{cell}\n"))
    assert places(found) == [("warning", code, "my.csv", 2, 5)]
    assert found.catalog["cards"] == project(sheet(f"{HEADER}\n{ELK}\n")).catalog["cards"]


def test_a_clash_under_a_heading_with_a_colon_is_an_error_in_its_cell():
    found = project(sheet(f"{HEADER},tags: Clan\n{ELK},Red\nOwl,Creature,1,1,Beast\n"))
    assert places(found) == [("error", "name-taken", "my.csv", 3, 5)]


def test_a_keyword_is_not_taken_for_a_column_of_copies():
    found = project(rules('keyword "Copies {n: number}"\n'), sheet(f"{HEADER},Copies\n{ELK},2\n"))
    assert places(found) == [("error", "unread-column", "my.csv", 2, 5)]


def test_a_cell_moves_none_of_the_games_tags_into_its_groups():
    found = project(rules("tags Faction: Cove\n"), sheet(f'{HEADER},Faction\n{ELK},"Wild, Goblin"\n'))
    assert group(found, "Faction") == ["Cove", "Goblin"]
    assert found.pool.cards["elk"].common.tags == ("Wild", "Goblin")


def test_the_rows_of_a_cards_faces_may_repeat_its_copies():
    found = project(sheet(f"{HEADER},face,copies,art\n{ELK},Young,2,a.png\n{ELK},Elder,2,b.png\n"))
    card = found.pool.cards["elk"]
    assert (found.diagnostics, card.copies, [face.art for face in card.faces]) == ([], 2, ["a.png", "b.png"])


@pytest.mark.parametrize(("row", "column"), [("  art 'a.png'", 3), ('  Wild, art "a.png"', 9)])
def test_miswritten_art_is_not_taken_for_a_tag(row, column):
    found = lantern.project(f"card Test\n  Creature\n  Might 1, Health 1\n{row}\n")
    assert places(found) == [("error", "bad-art", "my.cards", 4, column)]


def test_a_faction_takes_no_line_from_the_games_own_words():
    words = 'game lantern\nkeyword "Hunts {prey: Tag}"\nkeyword "Hunts alone"\n'
    bundled = [source("a.rules", words), source("a.cards", lantern.creature("Hunts alone"))]
    game = [{**one, "bundled": True} for one in bundled]
    rows = f"{ELK},Alone,Hunts alone\nOwl,Creature,1,1,Cove,Hunts Cove\n"
    found = project(*game, sheet(f"{HEADER},Faction,text\n{rows}"))
    assert places(found) == [("warning", "doubtful-tag", "my.csv", 2, 6)]
    fills = [found.pool.cards[name].common.lines[0].reading.fills for name in ("test", "elk", "owl")]
    assert [[fill.text for fill in line] for line in fills] == [[], [], ["Cove"]]
    certain = project(*game, sheet(f"{HEADER},tags: Faction,text\n{rows}"))
    assert [one.code for one in certain.diagnostics] == ["name-taken", "ambiguous-line"]


@pytest.mark.parametrize(
    ("title", "other", "cell", "severity"),
    [
        ("Faction", "Artist", "Cove", "warning"),
        ("Faction", "Description", "Cove", "warning"),
        ("Faction", "Artist", '"Cove, Wild"', "error"),
        ("tags: Faction", "Artist", "Cove", "error"),
    ],
)
def test_a_faction_makes_no_error_of_an_unread_column(title, other, cell, severity):
    found = project(sheet(f"{HEADER},{title},{other},text\n{ELK},Red,{cell},\nOwl,Creature,1,1,Cove,,\n"))
    assert places(found)[0] == (severity, "unread-column", "my.csv", 2, 6)
    assert [one.severity for one in found.diagnostics[1:]] == (["note"] if severity == "warning" else [])


@pytest.mark.parametrize(
    ("slot", "typed", "declared"),
    [
        ("Tag", "Pirate", "Pirate"),
        ("list of Tag", "Wild & Sea Folk", "Sea Folk"),
        ("Nature", "Pirate", None),
        ("Tag", "Pirate 3", None),
    ],
)
def test_a_line_hints_at_declaring_a_tag_where_that_would_mend_it(slot, typed, declared):
    word, card = rules(f'keyword "Hunts {{prey: {slot}}}"\n'), lantern.creature(f"Hunts {typed}")
    (found,) = project(word, source("my.cards", card)).diagnostics
    assert ("For a new tag" in found.hint) == bool(declared)
    if declared:
        line = found.hint.split('"')[-2]
        assert line == f"tags Faction: {declared}"
        assert not project(word, source("my.cards", f"{line}\n{card}")).diagnostics
