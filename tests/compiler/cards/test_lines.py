"""What card lines mean: values in slots, implied lines, lending, faces and pronouns."""

import pytest

import lantern
from cardwright.contract.names import fold
from cardwright_compiler.host.builds import cached_project
from lantern import card, codes, creature


def arguments(line, **options):
    return card(creature(line, **options)).described["lines"][0]["nodes"][0]["arguments"]


def texts(reading):
    return [found.text for found in reading.walk()]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Poison (up to Might 4, 1-3)", [4, 0b0001110]),
        ("poison(up to might4,5+)", [4, 0b1100000]),
        ("Poison (up to any Might, 2)", [99, 0b0000100]),
        ("Poison (up to its own Might)", [7, 0b1111110]),
        ("+2 Might", [2]),
        ("0 Might", [0]),
        ("−3 Might", [-3]),
        ("Immune to: Deep Cold", [0b100]),
        ("Immune to: Fire, Acid, or deep  cold", [0b111]),
        ("Leap (1 space)", [1]),
        ("Leap (3 spaces)", [3]),
        ("Fear Grey Wolf", [None]),
        (
            "Hates Moss Troll",
            [{"name": "moss troll", "kind": "Beast", "spares": 0, "single": False, "token": False}],
        ),
        (
            "Summons “Marsh Hound”",
            [{"name": "marsh hound", "kind": "Beast", "spares": 2, "single": False, "token": False}],
        ),
        (
            "Rides Old Grey Wolf",
            [{"name": "old grey wolf", "kind": "Beast", "spares": 1, "single": True, "token": False}],
        ),
    ],
)
def test_slots_hold_what_was_typed(line, expected):
    options = {"stats": "Might 7, Health 1, Winged yes", "name": "Old Grey Wolf"}
    found = card(creature(line, **options), "Old Grey Wolf").described["lines"][0]["nodes"][0]
    assert found["arguments"] == expected


def test_lines_of_one_shape_keep_their_own_values():
    text = "".join(creature(f"+{n} Might", f"Huge ({n + 1})", name=f"C{n}") for n in range(1, 9))
    cards = lantern.project(text).catalog["cards"][-8:]
    assert [[line["nodes"][0]["arguments"] for line in found["lines"]] for found in cards] == [
        [[n], [n + 1]] for n in range(1, 9)
    ]


@pytest.mark.parametrize(
    "rules",
    [
        'keyword "Twin"\nkeyword "twin.":\n  stacks\n',
        'keyword "Twin[s]"\nkeyword "<Twin|Pair>"\n',
        'vocabulary word: number fixed\nword "twin" = 1\nkeyword "{a: word}"\nkeyword "{b: word}"\n',
        'vocabulary word: number fixed\nword "twin" = 1\nword "{a: word}" = a\nkeyword "{b: word}"\n',
    ],
)
def test_phrases_that_read_alike_are_never_told_apart_in_silence(rules):
    files = {"my.rules": f"game lantern\n{rules}", "my.cards": creature("Twin")}
    added = [{"name": name, "text": text, "bundled": False} for name, text in files.items()]
    project = lantern.base().edited([*lantern.base().sources, *added])
    assert [found.code for found in project.diagnostics] == ["ambiguous-line"]


def test_a_name_is_looked_up_afresh_for_each_card():
    assert codes(creature("Fear Ash", name="Ash") + creature("Fear Ash", name="Birch")) == ["bad-argument"]


def test_labels_and_reminders_follow_the_slots():
    weak, strong = card(creature("Poison (up to Might 5)", "Poison (up to Might 6, 5+)")).lines
    assert (weak.labels, weak.reminder) == ((), "A hit poisons on 1-6.")
    assert (strong.labels, strong.reminder) == (("major",), "A hit poisons on 5+.")


def test_an_implied_line_depends_on_the_card():
    assert card(creature("Stone Skin")).faces[0].keywords == {"stone skin", "slow healing"}
    tough = card(creature("Stone Skin", stats="Might 1, Health 5"))
    assert texts(tough.lines[0].reading) == ["Stone Skin", "Slow Healing", "Immune to: Acid"]


def test_a_value_may_be_joined_to_letters():
    assert texts(card(creature("Acidproof")).lines[0].reading) == ["Acidproof", "Immune to: Acid"]


@pytest.mark.parametrize("lines", [("Regenerate", "Slow Healing"), ("Slow Healing", "Regenerate")])
def test_a_line_that_is_printed_and_implied_works_once(lines):
    found = [text for line in card(creature(*lines)).lines for text in texts(line.reading)]
    assert found.count("Slow Healing") == 1


def test_an_included_keyword_counts_as_the_cards_own_and_a_granted_one_does_not():
    assert codes(creature("Elders only: Regenerate", "Stone Skin")) == ["conflict"]
    assert codes(creature("Other allies have Regenerate", "Stone Skin")) == []


def test_a_granted_keyword_is_held_to_its_slots_and_not_to_the_granting_card():
    assert codes(creature("Other allies have Leap (1 space)")) == []
    assert codes(creature("Other allies have Leap (2 spaces)")) == ["requirement"]


def test_a_line_is_lent_only_if_the_card_cannot_have_it():
    lines = lantern.base().pool.cards["iron collar"].described["lines"]
    assert [(line["holder"], line["lent"]) for line in lines] == [("Gear", False), ("Beast", True)]


def test_faces_inherit_and_override():
    moth = lantern.base().pool.cards["dusk moth"].described
    tags = lantern.base().catalog["domains"]["Tag"]["members"]
    assert [(face["name"], face["stats"]["Might"], face["stats"]["Health"]) for face in moth["faces"]] == [
        ("Young", 1, 1),
        ("Elder", 2, 3),
    ]
    assert {tag for n, tag in enumerate(tags) if moth["faces"][1]["tags"] >> n & 1} == {
        "Creature",
        "Tame",
        "Elder",
    }
    assert [line["faces"] for line in moth["lines"]] == [0, 0b10]
    assert [(part["card"]["name"], part["faces"]) for part in moth["parts"]] == [
        ("Flutter", 0),
        ("Dust Storm", 0b10),
    ]


def test_a_shared_line_that_differs_between_faces_is_split():
    text = creature("Poison (up to its own Might)") + "  face Young\n  face Elder\n    Might 8\n"
    lines = card(text).described["lines"]
    assert [(line["faces"], line["nodes"][0]["arguments"][0]) for line in lines] == [(0b01, 1), (0b10, 8)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("When this strikes Wild, deal 1 damage to it", []),
        ("While this is damaged, it has +2 Might", []),
        ("At the end of each round, heal a random ally, then deal 1 damage to that ally", []),
        ("At the end of each round, heal it, then heal a random ally", ["unknown-pronoun"]),
        ("When this strikes Wild, heal this, then heal it", ["ambiguous-pronoun"]),
        ('This has "At the end of each round, heal it"', ["unknown-pronoun"]),
        ("At the end of each round, choose one: • heal a random ally • heal it", ["unknown-pronoun"]),
    ],
)
def test_a_pronoun_needs_one_candidate(line, expected):
    assert codes(creature(line)) == expected


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("event falls(beast: Beast)", ["trigger-loop"]),
        ("event falls(beast: Beast): beast.alive = false", []),
    ],
)
def test_an_event_that_takes_a_piece_out_of_play_ends_a_loop(rules, expected):
    rules += """
kind Beast up to 4:
  alive: flag
  active in Beast.alive
default kind Beast
type Creature of Beast
keyword "Doom":
  on falls(this): falls(first(Beast.alive))
mode duel:
  play: nothing
"""
    files = {"tiny.rules": f"define game tiny\n{rules}", "tiny.cards": "card A\n  Creature\n  • Doom\n"}
    project = cached_project([{"name": name, "text": text, "bundled": False} for name, text in files.items()])
    assert [found.code for found in project.diagnostics] == expected


def test_a_limit_on_uses_ends_a_loop():
    assert codes(creature("Once per battle, when this is hurt, deal 1 damage to each enemy")) == []


@pytest.mark.parametrize(
    "line",
    [
        "Once per battle, when this strikes Wild, deal 2 damage to a random enemy, then heal each ally",
        "While there is no Elder enemy, other allies have +1 Might",
        "Poison (up to Might 4, 1-3)",
    ],
)
def test_every_word_counts(line):
    words, whole = line.split(), arguments(line)
    for position, word in enumerate(words):
        for other in ([], ["banana"]):
            changed = lantern.project(creature(" ".join([*words[:position], *other, *words[position + 1 :]])))
            assert (
                changed.has_errors
                or changed.catalog["cards"][-1]["lines"][0]["nodes"][0]["arguments"] != whole
            ), word


@pytest.mark.parametrize(
    "name", ["Kilop, Horselord", "Grŭshnark", "龍", "No. 9!", '"{#a}" \'; %s \\', "2x Jr.", "A + B"]
)
def test_any_name_stays_text(name):
    text = creature(name=name) + creature(f"Hates {name}", name="Foe") + f"army Host\n  3x {name}\n"
    catalog = lantern.project(text).catalog
    assert catalog["cards"][-2]["name"] == name
    assert catalog["cards"][-1]["lines"][0]["nodes"][0]["arguments"][0]["name"] == fold(name)
    assert [entry["card"] for entry in catalog["armies"][-1]["entries"]] == [len(catalog["cards"]) - 2] * 3


def test_names_match_after_composition_and_case_folding():
    assert codes(creature(name="Grŭshnark") + creature(name="GRU\u0306SHNARK")) == ["duplicate-name"]
