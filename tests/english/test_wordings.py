"""Wordings whose meaning is easy to get wrong, each beside a plainer line that means the same."""

import pytest

from reading import UNIT, meaning

OBJECTIVE = "Objective\n  Glory 1"
STACK = "Unit, Neutral, Silver, Ground\n  Attack 3, Defense 1, Health 5, Initiative 6"
ARTIFACT = "Artifact, Minor"


@pytest.mark.parametrize(
    ("game", "head", "line", "plain"),
    [
        (
            "finalwar",
            UNIT,
            "Whenever you summon a Unit, give it +1 Health.",
            "When a friendly Unit enters the combat, the triggering creature gains +1 Health.",
        ),
        (
            "finalwar",
            UNIT,
            "At the end of your turn, sacrifice this unless you discard a card.",
            "At the end of each round, choose one: discard a card; or sacrifice this.",
        ),
        (
            "underworlds",
            OBJECTIVE,
            "Score if there are more friendly fighters than enemy fighters in enemy territory.",
            "Score if the number of friends in enemy territory"
            " is more than the number of enemies in enemy territory.",
        ),
        (
            "finalwar",
            UNIT,
            "When this kills an enemy, it gains +1 PR and +1 Health.",
            "When this kills an enemy, this gains +1 PR and +1 Health.",
        ),
        ("finalwar", UNIT, "Enemy Units and Heroes get -1 PR.", "Each enemy Unit or Hero has -1 PR."),
        (
            "finalwar",
            UNIT,
            "Heroes and Units you control get +1 PR.",
            "Each friendly Hero or Unit has +1 PR.",
        ),
        (
            "finalwar",
            UNIT,
            "Your Undead Units and Were Units get +1 PR.",
            "Each friendly (Undead Unit or Were Unit) has +1 PR.",
        ),
        (
            "finalwar",
            UNIT,
            "This has +2 PR when it is attacked.",
            "While this is being attacked, this has +2 PR.",
        ),
        ("finalwar", UNIT, "This gets an extra attack every round.", "This rolls 1 more attack dice."),
        (
            "finalwar",
            UNIT,
            "When this hits a Hero, it deals Double Damage.",
            "This has Double Damage against Heroes.",
        ),
        (
            "underworlds",
            "Upgrade",
            "This fighter has +1 Defence against Attack actions with a Range of 3 or more.",
            "Each attack with Range 3 or more that targets this has +1 defence die.",
        ),
        ("underworlds", "Upgrade", "When this fighter makes a Move action, they have +1 Move.", "+1 Move"),
        (
            "underworlds",
            "Upgrade",
            "Enemy fighters adjacent to another friendly fighter have -1 Move.",
            "Each enemy fighter adjacent to a friendly fighter other than this has -1 Move.",
        ),
        ("finalwar", UNIT, "Nobody can attack this.", "This can't be attacked."),
        (
            "underworlds",
            OBJECTIVE,
            "Score this in an end phase if each enemy fighter is either vulnerable or out of action.",
            "Score this in an end phase if there is no enemy fighter that is not vulnerable.",
        ),
        (
            "underworlds",
            "Ploy",
            "Remove each enemy fighter's Guard tokens.",
            "Remove the Guard token from each enemy fighter.",
        ),
    ],
)
def test_a_wording_means_what_the_plain_line_does(game, head, line, plain):
    assert meaning(line, game, head) == meaning(plain, game, head) is not None


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        (
            "Once per battle, this model can strike twice.",
            "Once per combat, when this attacks,"
            " you may have this gain Attack Twice until the end of the attack.",
        ),
        (
            "Its Critical Hits poison Heroes on a 1-4.",
            "When this scores a Critical Hit on a Hero, on 1-4, poison the affected creature.",
        ),
        ("Paralyze any Demon that hits this.", "When a Demon hits this, paralyze the triggering creature."),
        (
            "The first Hero to hit this each round takes 3 damage.",
            "The first time each round that a Hero hits this, deal 3 damage to the triggering creature.",
        ),
        (
            "Whenever this hits or is hit, draw a card.",
            "Either when this hits or when a creature hits this, draw a card.",
        ),
        (
            "When this attacks or is attacked, deal 1 damage to an enemy.",
            "Either when this attacks or when a creature attacks this, deal 1 damage to an enemy.",
        ),
        (
            "This has +2 PR (+4 against Demons).",
            "While this is attacking a Demon, this has +4 PR."
            " Unless this is attacking a Demon, this has +2 PR.",
        ),
        (
            "When they attack, you may deal 2 damage to them. If you do, draw a card.",
            "When this attacks, you may deal 2 damage to this. If you do, draw a card.",
        ),
        (
            "Once per combat, this may strike first.",
            "Once per combat, at the start of each round,"
            " you may have this gain First Strike until the end of the round.",
        ),
        (
            "Once per combat, this may take no damage.",
            "Once per combat, when this would take damage, you may prevent it.",
        ),
        (
            "Discard a card: This gets +2 PR this round.",
            "At the start of each round, you may discard a card to give this +2 PR this round.",
        ),
        (
            "When this attacks, on 1-3, it deals Triple Damage.",
            "When this attacks, on 1-3, this gains Triple Damage until the end of the attack.",
        ),
        (
            "When this is hit, on 1-3, it takes no damage.",
            "When this would take damage from attacks, on 1-3, prevent it.",
        ),
        (
            "When this hits, until the end of the round, it gets +1 PR and attacks twice.",
            "When this hits, this gains +1 PR and Attack Twice until the end of the round.",
        ),
        ("After this attacks, discard it.", "After this attacks, discard this."),
        (
            "End of round: If this did not hit, draw a card.",
            "At the end of each round, if this has not hit this round, draw a card.",
        ),
        ("Good and Neutral allies have +1 PR.", "Each Good or Neutral ally has +1 PR."),
        ("This has +1 PR for each damage token on it.", "This has +1 PR for each damage on it."),
        ("This takes 2 less damage from everything.", "This takes 2 less damage."),
        (
            "Demons get -2 PR when attacking this.",
            "Each Demon that is attacking this has -2 PR.",
        ),
        (
            "Demons that attack this have -2 PR.",
            "Each Demon that is attacking this has -2 PR.",
        ),
        (
            "If any Demons are poisoned, this has +1 PR.",
            "While there is a poisoned Demon, this has +1 PR.",
        ),
        (
            "+2 Health, and +2 PR against Demons.",
            "+2 Health. While this is attacking a Demon, this has +2 PR.",
        ),
        ("If you win Initiative, allies get +1 PR.", "While you have the Initiative, allies have +1 PR."),
        (
            "If your opponent wins Initiative, draw a card.",
            "When you lose the Initiative, draw a card.",
        ),
        ("Roll 1-3 to resist an enemy Spell aimed at this column.", "Spell Immunity (1-3)"),
        (
            "Any damage dealt to adjacent allies is redirected to this.",
            "When an adjacent ally would take damage, instead deal that much damage to this.",
        ),
    ],
)
def test_a_final_war_wording_means_what_the_plain_line_does(line, plain):
    assert meaning(line) == meaning(plain) is not None


@pytest.mark.parametrize(
    ("head", "line", "plain"),
    [
        (STACK, ":unit_retaliation: +3 :attack:", "When this retaliates, this gets +3 attack."),
        (
            STACK,
            ":unit_other: Draw a card. Use this only once per Combat.",
            "Once per combat, instead of acting, draw 1 card.",
        ),
        (ARTIFACT, ":instant: The attacker loses 3 :attack:.", "Instant: the attacker gets -3 attack."),
        (
            ARTIFACT,
            ":instant: The target of this attack cannot retaliate.",
            "Instant: the target cannot retaliate.",
        ),
    ],
)
def test_a_heroes_wording_lasts_no_longer_than_it_says(head, line, plain):
    assert meaning(line, "heroes3", head) == meaning(plain, "heroes3", head) is not None


@pytest.mark.parametrize(
    "line",
    [
        "While you control a Hero, both have +1 PR.",
        # None of these says for how long, and no player would take it to be the whole combat.
        "Once per combat, this may ignore Fortifications.",
        "As an action, this attacks twice.",
        "When an ally dies, this strikes first.",
        "This deals Double Damage when it scores a Critical Hit.",
        "When this hits this, draw a card.",
        # The second sentence works by itself, and nothing is chosen in it.
        "At the start of the combat, choose an enemy. Add 2 to this unit's PR when it attacks that enemy.",
    ],
)
def test_a_line_that_would_be_misread_is_refused(line):
    assert meaning(line) is None


@pytest.mark.parametrize(
    ("head", "line", "plain"),
    [
        (
            ARTIFACT,
            ":activation: All units next to 1 of your units take 2 :damage:.",
            "Activation: deal 2 damage to (around a friendly unit of your choice)"
            " each unit that is adjacent to the chosen unit.",
        ),
        (
            STACK,
            ":unit_passive: Enemies next to one of your units have -2 :initiative:.",
            "Each enemy unit that is adjacent to a friendly unit has -2 initiative.",
        ),
        (
            ARTIFACT,
            ":instant: Your selected unit gains +3 :attack: and +4 :initiative:.",
            "Instant: a friendly unit of your choice gets +3 attack,"
            " then for the combat, the chosen unit gains +4 initiative.",
        ),
        (
            ARTIFACT,
            ":ongoing: Your selected unit can move 2 more spaces.",
            "Ongoing: for the combat, a friendly unit of your choice gains Moves +2 spaces.",
        ),
        (
            ARTIFACT,
            ":activation: Your selected unit can move 2 more spaces.",
            "Activation: for this activation, a friendly unit of your choice gains Moves +2 spaces.",
        ),
        (
            STACK,
            ':unit_attack: On a "0", the target has -3 :defense:.',
            "As this attacks, if the die shows 0, the target gets -3 defense.",
        ),
        (
            STACK,
            ":unit_passive: When attacked, you can discard 3 cards and ignore the Attack die.",
            "Before a die counts against this, you may discard 3 cards to void the die.",
        ),
        (
            ARTIFACT,
            ":ongoing: For this Combat, your Boars gain +4 :initiative:.",
            "Ongoing: for the combat, each friendly Boars gains +4 initiative.",
        ),
        (
            ARTIFACT,
            ":instant: Cancel a :spell: with at most 3 :power:.",
            "When your opponent casts a spell: if it has at most 3 power, void that spell.",
        ),
        (
            STACK,
            ":unit_passive: Each enemy :spell: has its :power: decreased by 3.",
            "Enemy spells have -3 power",
        ),
        (
            STACK,
            ":unit_attack: Attack the same target once more after the enemy retaliates.",
            "After this attacks and any retaliation, this attacks the target.",
        ),
    ],
)
def test_a_heroes_wording_means_what_the_plain_line_does(head, line, plain):
    assert meaning(line, "heroes3", head) == meaning(plain, "heroes3", head) is not None


def test_a_table_must_count_what_its_sentence_does():
    line = ":instant: Draw *. :power: 0 ➣ 1 {0}; :power: 3 ➣ 4 {0}"
    assert meaning(line.format("cards"), "heroes3", ARTIFACT) is not None
    assert meaning(line.format("spaces"), "heroes3", ARTIFACT) is None


@pytest.mark.parametrize(
    ("head", "line", "plain"),
    [
        ("Spell, Healing", "Action: Heal each ally by 1.", "Heal each ally by 1."),
        ("Item", "When the bearer is hit, destroy Probe.", "When the bearer is hit, sacrifice this Item."),
        (
            "Item",
            "2 charges. Action: Draw a card.",
            "2 charges. Action: Spend a charge to draw a card.",
        ),
        (
            "Spell, Healing",
            "Attacks against allies deal 1 less damage this round.",
            "Allies take 1 less damage from attacks this round.",
        ),
    ],
)
def test_a_wording_on_a_card_that_is_no_creature_means_what_the_plain_line_does(head, line, plain):
    assert meaning(line, "finalwar", head) == meaning(plain, "finalwar", head) is not None


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("This gets +2 PR if it has been hurt.", "While this has taken damage, this has +2 PR."),
        ("If this has been poisoned, it gets -1 PR.", "While this is poisoned, this has -1 PR."),
        (
            "Enemies lose Attack Last and First Strike.",
            "Enemies lose Attack Last and lose First Strike.",
        ),
        (
            "This gets +1 PR if it has hit and was healed this round.",
            "This gets +1 PR if it has hit this round and was healed this round.",
        ),
        (
            "When an opponent casts a Spell, poison a Unit that player controls.",
            "When an enemy casts a Spell, poison an enemy Unit.",
        ),
        (
            "As an action, an ally deals damage equal to its PR to an enemy.",
            "As an action, choose an ally, then deal damage equal to its PR to an enemy.",
        ),
        (
            "When this takes damage from Fire, halve that damage (rounding up).",
            "When this would take damage from Fire, prevent half of that much of that damage.",
        ),
        (
            "Undead enemies cannot select this as the target of their attacks.",
            "This can't be attacked by an Undead enemy.",
        ),
        (
            "Any Hero that misses this with a Ranged attack takes 1 damage.",
            "When a Hero misses this, if the attack is Ranged, deal 1 damage to the attacker.",
        ),
        ("Acid damage slays it outright.", "When this takes damage from Acid, destroy this."),
        (
            "While this shares a column with a Hero, both of them get +1 PR.",
            "While there is a Hero that is in this column other than this,"
            " each creature that is in this column has +1 PR.",
        ),
        (
            "When this hits, roll a d12. If it is odd, draw a card, and if it is even, heal 1.",
            "When this hits, roll a d12. ⟦If the result is odd, draw 1 card⟧,"
            " then if the result is even, heal 1.",
        ),
        (
            "When this dies, enemies get -1 PR throughout this round.",
            "When this dies, enemies get -1 PR until the end of the round.",
        ),
    ],
)
def test_a_construction_combines_as_its_plain_line_does(line, plain):
    assert meaning(line) == meaning(plain) is not None


@pytest.mark.parametrize(
    ("game", "head", "line", "plain"),
    [
        (
            "heroes3",
            STACK,
            ":unit_attack: The target takes 2 extra :damage:.",
            ":unit_attack: Deal 2 :damage: to the target.",
        ),
        (
            "heroes3",
            ARTIFACT,
            ":instant: The defender takes 2 less :damage:.",
            'Instant: for this activation, the target gains "This takes -2 damage from attacks".',
        ),
        (
            "heroes3",
            ARTIFACT,
            ":instant: +2 :defense:. This effect doubles if your unit is damaged.",
            "Instant: get +2 defense,"
            " doubled if there is a friendly unit that is in any strike under way that is damaged.",
        ),
        (
            "underworlds",
            OBJECTIVE,
            "Score if your leader cast a spell and took no damage this round.",
            "Score if your leader has cast a spell this round and took no damage this round.",
        ),
    ],
)
def test_words_about_one_strike_or_one_period_reach_no_further(game, head, line, plain):
    assert meaning(line, game, head) == meaning(plain, game, head) is not None
