"""Lines that are refused, and the help that comes with them."""

import pytest

from reading import card_text, errors, meaning, project_of

PLOY, SURGE = "Ploy", "Objective, Surge\n  Glory 1"
STACK = "Unit, Bronze, Ground\n  Attack 1, Defense 1, Health 3, Initiative 3"


def underlined(line, found):
    start = found.column - len("  • ") - 1
    return line[start : start + found.length]


def test_only_the_words_that_were_not_understood_are_underlined():
    line = "Whenever this unit yodels loudly, draw a card."
    (found,) = errors(line)
    assert underlined(line, found) == "yodels loudly"
    assert '"Whenever this unit"' in found.hint and '"draw a card"' in found.hint
    assert not found.fixes


def test_misspelt_words_are_mended_in_one_fix():
    (found,) = errors("When this hits, dael 2 damage to each enemey.")
    assert list(found.fixes) == ["When this hits, deal 2 damage to each enemy."]


def test_an_ambiguous_line_offers_each_reading():
    (found,) = errors("When an ally hits an enemy, it gains +1 PR.")
    assert found.code == "ambiguous-pronoun"
    assert [meaning(fix) for fix in found.fixes] == [
        meaning("When an ally hits an enemy, that ally gains +1 PR."),
        meaning("When an ally hits an enemy, that enemy gains +1 PR."),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "Deal 2 damage to an enemy.",
        "When this hits a Hero, it takes 1 damage.",
        "Other allies have a +1 PR bonuss.",
        "At the end of each roudn, if this is damaged, heal 1.",
    ],
)
def test_each_fix_compiles_and_keeps_every_number(line):
    (found,) = errors(line)
    assert found.fixes
    for fix in found.fixes:
        assert meaning(fix)
        assert sorted(filter(str.isdigit, fix)) == sorted(filter(str.isdigit, line))


@pytest.mark.parametrize(
    "line",
    [
        "When this hits, draw a card and sing a song.",
        "First Strike (unless it is raining)",
        "Each goose gets +1 PR.",
    ],
)
def test_no_fix_drops_a_clause_or_changes_whom_it_affects(line):
    (found,) = errors(line)
    assert not found.fixes


def test_check_gives_the_fixes_in_its_json(cli, tmp_path):
    path = tmp_path / "my.cards"
    path.write_text(card_text("Frist Strike"), "utf-8")
    (found,) = cli("check", path, "--json").json["diagnostics"]
    assert found["fixes"] == ["First Strike"]


@pytest.mark.parametrize(
    ("game", "head", "line", "reason"),
    [
        ("finalwar", None, "Once per combat, when this is slain, fully heal this.", "the piece is gone"),
        ("finalwar", None, "At the end of each round, deal 1 damage to the attacker.", "no attack here"),
        ("finalwar", None, "When all enemies die, draw a card.", "any one of them"),
        ("finalwar", None, "At the end of each round, choose an enemy.", "Nothing happens to what is chosen"),
        ("finalwar", None, "When an ally hits for the first time each round, draw a card.", "for each"),
        ("finalwar", None, "When a Hero is hit for the first time, heal it by 1.", "for each"),
        ("finalwar", None, "Enemies lose Regenerate and Attack Thrice.", 'take "Attack Thrice" away'),
        ("finalwar", None, "When this slays a Hero, poison it.", "was slain is gone"),
        ("heroes3", STACK, ":unit_attack: If the target is defeated, attack again.", "was slain is gone"),
        (
            "underworlds",
            "Upgrade",
            "Reaction: after an attack, prevent the drive back.",
            "has been driven back",
        ),
        ("underworlds", SURGE, "Score after a friend's move hits.", "only of an attack"),
        (
            "underworlds",
            PLOY,
            "Roll an attack die: on block, push a friend 1 hex.",
            "does not have that symbol",
        ),
        ("underworlds", PLOY, "Deal 1 damage to the attacker.", "No action is under way"),
        ("underworlds", PLOY, "Give a friend +1 Move.", "how long it lasts"),
        ("underworlds", PLOY, "Enemies have -1 Move.", "gone once it has been played"),
        ("underworlds", "Upgrade", "This fighter's attacks that fail have +1 Damage.", "too late"),
        ("heroes3", "Ability", "Instant: draw 1 card. This effect doubles for Griffins.", "can be doubled"),
    ],
)
def test_a_line_that_could_never_act_says_why(game, head, line, reason):
    (found,) = errors(line, game, head) if head else errors(line)
    assert reason in found.message


def test_an_unknown_tag_s_hint_is_the_line_that_declares_it():
    card = "card Boss\n  Unit, Chaotic, Goblin\n  PR 5, Health 2\n"
    (found,) = project_of("finalwar").with_cards(f"game finalwar\n{card}").diagnostics
    assert '"tags Faction: Goblin"' in found.hint
    assert not project_of("finalwar").with_cards(f"game finalwar\ntags Faction: Goblin\n{card}").diagnostics


def test_a_line_with_too_many_bracketings_is_refused_as_such():
    (error,) = errors("As an action, deal 1 damage to an enemy " + "adjacent to an ally " * 18 + "with PR 4.")
    assert error.message == "The words of this line can be put together in too many ways."


def test_the_retaliation_icon_is_not_dropped_from_a_plain_bonus():
    unit = "Unit, Bronze, Ground\n  Attack 1, Defense 1, Health 3, Initiative 3"
    assert meaning("+2 :defense:", "heroes3", unit)
    assert errors(":unit_retaliation: +2 :defense:", "heroes3", unit)
