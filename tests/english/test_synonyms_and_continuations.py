"""Words that stand for others in every pattern, and bullets that carry on the line above."""

import pytest

from reading import UNIT, meaning, project_of

SPELL = "Spell, Basic, Fire"
TABLE = ":power: 0 ➣ 1; :power: 2 ➣ 3"


def spell_with(*bullets):
    lines = "".join(f"  {line}\n" for line in bullets)
    return project_of("heroes3").with_cards(f"game heroes3\ncard Probe\n  {SPELL}\n{lines}")


def readings(project):
    assert not project.has_errors
    return [line.reading.identity for line in project.pool.cards["probe"].lines]


@pytest.mark.parametrize(
    ("game", "head", "line", "plain"),
    [
        ("finalwar", UNIT, "This may not be healed.", "This can't be healed."),
        ("heroes3", "Artifact", "Instant: Search(2) your M&M deck.", "Instant: Search(2) your deck."),
        (
            "underworlds",
            "Ploy",
            "Roll a defense die: on crit, gain 1 glory.",
            "Roll a defence die: on crit, gain 1 glory.",
        ),
    ],
)
def test_a_synonym_stands_in_any_pattern(game, head, line, plain):
    assert meaning(line, game, head) == meaning(plain, game, head) is not None


def test_a_table_and_an_alternative_may_have_bullets_of_their_own():
    first, second = ":activation: Deal * :damage: to an enemy unit.", ":instant: +1 :power:"
    apart = spell_with(f"• {first}", f"• {TABLE}", "• — OR —", f"• {second}")
    assert readings(apart) == readings(spell_with(f"• {first} {TABLE} — OR — {second}"))


def test_other_bullets_stay_apart():
    assert len(readings(spell_with("• :instant: Draw 1 card.", "• :instant: +1 :power:"))) == 2


def test_a_fault_in_a_continued_line_is_placed_in_its_own_bullet_and_has_no_fix():
    (fault,) = spell_with("• :activation: Deal * :damage: to an enemy unit.", f"• {TABLE} damge").diagnostics
    assert (fault.line, fault.fixes) == (5, ())
