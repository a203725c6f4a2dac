"""Heroes III's constructions: wordings that mean the same, and near misses. Every line is original."""

import pytest

from reading import errors, meaning

UNIT = "Unit, Neutral, Silver, Ground\n  Attack 3, Defense 1, Health 5, Initiative 6"
CARD = "Artifact, Minor"
SPELL = "Spell, Basic, Air"
STEPS = ":power: 0 ➣ 1; :power: 2 ➣ 3"


def read(line):
    head = UNIT if line.startswith((":unit_", "This", "When", "Each", "As this")) else CARD
    return meaning(line, "heroes3", SPELL if "➣" in line else head)


@pytest.mark.parametrize(
    ("line", "same"),
    [
        # How long
        (
            ":ongoing: A friendly unit gains +1 :defense: until it activates again.",
            ":ongoing: Until the start of its next activation, a friendly unit gains +1 :defense:.",
        ),
        (
            ":instant: One of your units takes 2 less :damage:.",
            ":instant: One of your units suffers 2 less :damage: from this attack.",
        ),
        (
            ":unit_attack: Double this unit's :attack:.",
            ":unit_attack: For this attack, this unit's :attack: is doubled.",
        ),
        (
            "When this unit takes :damage:, it gains +2 :attack:.",
            "When this unit takes :damage:, it gains +2 :attack: for the rest of the Combat.",
        ),
        (
            ":instant: Your attacking unit gains +2 :attack: if the target is paralysed.",
            ":instant: If the target is paralysed, your attacking unit gains +2 :attack:.",
        ),
        # The past
        (
            ":unit_attack: If the target hasn't attacked yet this round, gain +2 :attack:.",
            ":unit_attack: If the target did not attack during this Combat round, gain +2 :attack:.",
        ),
        (
            ":instant: If the enemy has cast no spells this round, draw 2 cards.",
            ":instant: Draw 2 cards if your opponent didn't cast a spell in this Combat round.",
        ),
        # Moving
        (
            ":unit_attack: The target is knocked back 2 spaces.",
            ":unit_attack: Push the target 2 spaces directly away.",
        ),
        (
            ":activation: Put an enemy unit on any empty space in your front line.",
            ":activation: Teleport an enemy unit to an empty space on your frontline.",
        ),
        (
            ":activation: Revive a destroyed friendly unit on an empty space.",
            ":activation: Return one of your units that was defeated in this Combat to the Combat board.",
        ),
        # Who strikes whom
        (
            ":instant: Redirect the attack to a friendly :gold_tier: unit.",
            ":instant: A friendly :gold_tier: unit becomes the new target.",
        ),
        (
            "This unit resolves its Retaliation Attack first.",
            "When this unit is attacked, it retaliates before the attacker.",
        ),
        (
            "This unit cannot defend, retaliate, or be healed.",
            "This unit cannot defend, cannot retaliate, and cannot be healed.",
        ),
        # Which units
        (
            ":activation: All :flying_unit: and :ranged_unit: units take 2 :damage:.",
            ":activation: Each :flying_unit: or :ranged_unit: unit takes 2 :damage:.",
        ),
        (
            ":unit_attack: Ignore the target's :defense: if it is damaged.",
            ":unit_attack: If the target is damaged, ignore the target's :defense:.",
        ),
        (
            ":instant: If the selected enemy unit is damaged, it gains :paralysis:.",
            ":instant: Choose an enemy unit, then if it is damaged, it gains :paralysis:.",
        ),
        # Players
        (":instant: Discard 3 cards. Gain 4 :gold:.", ":instant: Discard 3 cards to gain 4 :gold:."),
        (
            ":unit_attack: The enemy discards 2 cards or the target gains :paralysis:.",
            ":unit_attack: The target gains :paralysis: unless your opponent discards 2 cards.",
        ),
        (
            ":activation: Split 4 :damage: among enemy units.",
            ":activation: Deal 4 :damage: to enemy units, divided as you wish.",
        ),
        # Tables
        (
            f":instant: Lower the :damage: of this attack by *. {STEPS}",
            f":instant: Reduce the :damage: dealt by: {STEPS}",
        ),
    ],
)
def test_two_wordings_mean_the_same(line, same):
    assert read(line) == read(same) is not None


@pytest.mark.parametrize(
    ("line", "other"),
    [
        (
            ":ongoing: A friendly unit gains +1 :defense: until its next activation.",
            ":ongoing: A friendly unit gains +1 :defense: until the end of its next activation.",
        ),
        (
            ":instant: The retaliating unit gains +3 :attack:.",
            ":instant: The attacking unit gains +3 :attack:.",
        ),
        (
            ":unit_attack: If the target is adjacent to another friendly unit, gain +3 :attack:.",
            ":unit_attack: If the target is adjacent to a friendly unit, gain +3 :attack:.",
        ),
        (
            ":unit_attack: The enemy discards 2 cards or this unit gains +1 :attack:.",
            ":unit_attack: Choose one: the enemy discards 2 cards, or this unit gains +1 :attack:.",
        ),
        ("This unit is immune to enemy spells.", "This unit is immune to spells."),
        (
            ":unit_retaliation: Gain +1 :attack: for each adjacent enemy unit.",
            ":unit_passive: This unit gains +1 :attack: for each adjacent enemy unit.",
        ),
    ],
)
def test_near_misses_differ(line, other):
    assert None not in (read(line), read(other))
    assert read(line) != read(other)


@pytest.mark.parametrize(
    ("head", "line", "why"),
    [
        (CARD, ":instant: An enemy unit cannot attack.", "Say for how long"),
        (CARD, ":instant: A friendly unit activates last.", "Say for how long"),
        (
            CARD,
            ":activation: Gain 1 :gold:. If the attack deals no :damage:, draw 1 card.",
            "wait for an attack",
        ),
        (CARD, ":instant: Draw 1 card. If it cannot be pushed, draw 1 card.", "moves a unit"),
        (UNIT, "When an enemy unit attacks a friendly unit, it takes 2 :damage:.", "could refer to"),
        (UNIT, ":unit_attack: If the target is damaged, both of them take 2 :damage:.", "both of them"),
        (UNIT, "Your :flying_unit: units can reroll the Attack die when attacking a damaged unit.", ""),
        (UNIT, ":unit_other: Give an ally +1 :attack: until this unit's next activation.", ""),
    ],
)
def test_a_line_that_would_be_misread_is_refused(head, line, why):
    (error,) = errors(line, "heroes3", head)
    assert why in error.message
