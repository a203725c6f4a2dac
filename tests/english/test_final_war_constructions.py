"""Constructions of Final War's cards, each beside a plainer line, and near misses of them."""

import pytest

from reading import UNIT, errors, meaning

SPELL = "Spell, Elemental Magic"
ITEM = "Item"

SAME = [
    (UNIT, "Your Hero in this column has +3 PR.", "The friendly Hero that is in this column has +3 PR."),
    (
        UNIT,
        "When your Unit in an adjacent column dies, heal this by 2.",
        "When an adjacent friendly Unit dies, heal this by 2.",
    ),
    (UNIT, "Deals 3 damage when it hits an Undead.", "This deals 3 damage against Undead."),
    (
        UNIT,
        "This deals 2 extra damage with each Ranged hit.",
        "While the attack is Ranged, this deals +2 damage.",
    ),
    (
        UNIT,
        "After this hits, roll again: on 1-2, heal this by 1.",
        "When this hits, roll a d12, then if the roll is 1-2, heal this by 1.",
    ),
    (UNIT, "This takes 2 damage on each miss.", "When this misses, deal 2 damage to this."),
    (UNIT, "Each time a Hero dies in this combat, heal this by 1.", "When a Hero dies, heal this by 1."),
    (
        SPELL,
        "The next 2 damage dealt to target ally is prevented.",
        "Prevent the next 2 damage that would be dealt to target ally.",
    ),
    (UNIT, "Enemy Spells can't be cast at this.", "This can't be targeted by enemy Spells."),
    (UNIT, "This is unaffected by hostile Spells.", "Immune to: Spells"),
    (
        UNIT,
        "Each time this becomes the target of an enemy Spell, it heals 1.",
        "When an enemy creature aims a Spell at this, heal this by 1.",
    ),
    (
        UNIT,
        "Counter the first hostile Spell aimed at your Warlord each round.",
        "The first time each round, when an enemy creature aims a Spell at a friendly Warlord, prevent it.",
    ),
    (
        UNIT,
        "Whenever either player casts a Mentalism Spell, draw a card.",
        "When a creature casts a Mentalism Spell, draw 1 card.",
    ),
    (
        UNIT,
        "Your Elves begin each battle with +1 Health.",
        "At the start of the combat, each friendly Elf gains +1 Health.",
    ),
    (
        UNIT,
        "After a friendly Elf runs away, this takes 1 damage.",
        "When a friendly Elf flees, deal 1 damage to this.",
    ),
    (
        UNIT,
        "When he is slain, he gets back up with 3 Health when the round ends.",
        "When this dies, return this to the combat at the end of the round with 3 Health.",
    ),
    (
        SPELL,
        "Reanimate a slain friendly Undead Unit with 2 Health.",
        "Put an Undead Unit from your discard pile into play with 2 Health.",
    ),
    (
        UNIT,
        "As an action, this trades places with an adjacent Unit.",
        "As an action, this changes places with a Unit that is adjacent to this.",
    ),
    (
        UNIT,
        "When this hits, poison the target. It has no effect on Dragons.",
        "When this hits, except for Dragons, poison the defender.",
    ),
    (
        UNIT,
        "Enemies get -1 PR. Heroes are unaffected.",
        "Each enemy creature that is not a Hero has -1 PR.",
    ),
    (
        SPELL,
        "Every enemy Hero must roll its PR or less or be paralyzed.",
        "For each enemy Hero, roll a d12, then if the result is more than the PR of the chosen creature,"
        " paralyze the chosen creature.",
    ),
    (
        SPELL,
        "Roll 2 dice. For each result of 9+, draw a card.",
        "2 times over, on 9-12, draw 1 card.",
    ),
    (
        UNIT,
        "Attacks only every second round.",
        "This cannot attack in successive rounds.",
    ),
    (
        SPELL,
        "Give an enemy Attack Last during the next round.",
        "An enemy gains Attack Last next round.",
    ),
    (
        UNIT,
        "Triple Damage to Heroes.",
        "While this is attacking a Hero, this has Triple Damage.",
    ),
    (UNIT, "Allies get +1 PR while undamaged.", "Each undamaged friendly creature has +1 PR."),
    (UNIT, "This takes 2 less damage against Demons.", "This takes -2 damage from a Demon."),
    (UNIT, "This takes 1 less damage in Melee.", "This takes -1 damage from Melee attacks."),
    (
        UNIT,
        "This has First Strike, but loses 1 Health at the end of each round.",
        "This has First Strike. At the end of each round, this loses 1 Health.",
    ),
    (
        UNIT,
        "Enemy Heroes can neither cast Spells nor Withdraw.",
        "Enemy Heroes can't cast Spells and can't Withdraw.",
    ),
    (UNIT, "None of your Heroes can be paralyzed.", "Your Heroes can't be paralyzed."),
    (
        UNIT,
        "While an ally is poisoned, that ally has First Strike.",
        "Each poisoned friendly creature has First Strike.",
    ),
    (
        UNIT,
        "After this attacks, if it dealt no damage, draw a card.",
        "After this attacks, if the attack dealt no damage, draw a card.",
    ),
    (
        UNIT,
        "Any Hero that attacks this and misses is poisoned.",
        "When a Hero misses this, poison the attacker.",
    ),
    (
        UNIT,
        "When this hits, deal 1 damage to each other Hero your opponent controls.",
        "When this hits, deal 1 damage to each other enemy Hero.",
    ),
    (
        UNIT,
        "Whenever a friendly Hero attacks, it deals Double Damage.",
        "When a friendly Hero attacks, the triggering creature gains Double Damage for that attack.",
    ),
    (
        UNIT,
        "Whenever this is attacked, the attacker has -3 PR.",
        "When a creature attacks this, the attacker gains -3 PR until the end of the attack.",
    ),
    (
        UNIT,
        "Enemy Heroes lose 1 Health whenever they cast a Spell.",
        "Each enemy Hero loses 1 Health each time it casts a Spell.",
    ),
    (
        UNIT,
        "Whenever this takes Acid damage, it takes 2 extra damage.",
        "When this would take damage from Acid, increase that damage by 2.",
    ),
    (
        UNIT,
        "When this is hit, the attacker takes 1 damage at the end of every round.",
        "When this is hit, the attacker suffers 1 damage at each End of Round.",
    ),
    (
        SPELL,
        "At the end of the round, poison each enemy.",
        "Poison all enemies at the end of this round.",
    ),
    (
        UNIT,
        "When this misses, draw a card. This has First Strike while it is damaged.",
        'This has "When this misses, draw a card" and "While this is damaged, this has First Strike".',
    ),
    (UNIT, "When this hits, on a 10, 11 or 12, draw a card.", "When this hits, on 10-12, draw a card."),
    (UNIT, "Your Elves deal +1 damage to Heroes.", 'Your Elves have "This deals +1 damage to a Hero".'),
    (UNIT, "Elves have +1 PR and this has -1 PR.", "Elves have +1 PR. This has -1 PR."),
    (
        UNIT,
        "If this is damaged, it has +2 PR. It also has Regenerate.",
        "While this is damaged, it has +2 PR and Regenerate.",
    ),
    (
        UNIT,
        "If this is damaged, it has +2 PR. Elves have Regenerate.",
        "While this is damaged, it has +2 PR. Elves have Regenerate.",
    ),
    (ITEM, "+2 HP", "+2 Health"),
    (UNIT, "Add 3 to this unit's PR characteristic.", "+3 PR"),
    (
        ITEM,
        "Good Heroes only. This axe deals 1 extra damage to Undead.",
        'Only a Good Hero can carry this. The Hero with this Item has "This deals +1 damage to an Undead".',
    ),
]

DIFFERENT = [
    (UNIT, "This can't be targeted by enemy Spells.", "This can't be affected by enemy Spells."),
    (UNIT, "This can't be targeted by enemy Spells.", "This can't be targeted by Spells."),
    (UNIT, "Heroes take 1 damage when they hit.", "When this hits, Heroes take 1 damage."),
    (UNIT, "When this hits, the target flees.", "When this hits, discard the target."),
    (UNIT, "Your Elves start the fight with +1 Health.", "Your Elves have +1 Health."),
    (UNIT, "When an ally leaves play, draw a card.", "When an ally dies, draw a card."),
    (UNIT, "This can't be attacked in Melee.", "This can't be attacked."),
]

REFUSED = [
    (UNIT, "When an enemy Hero attacks, he takes 1 damage.", "could refer to"),
    (UNIT, "This has First Strike against Heroes.", "before any target is picked"),
    (UNIT, "As an action, an ally attacks twice.", "how long"),
    (SPELL, "An ally takes no damage.", "how long"),
    (UNIT, "At the end of each round, if an ally is poisoned, cure it.", "seems to stand for"),
    (UNIT, "While this is damaged, they both have +1 PR.", "two pieces"),
    (UNIT, "Your opponent draws a card whenever they hit a Hero.", "a player"),
    (UNIT, "When this attacks, reduce its PR by 1.", "could refer to"),
    (UNIT, "On kill: Poison the Hero behind it.", "could refer to"),
    (UNIT, "In the second round, this has +1 PR, but Elves have Regenerate.", "open this sentence"),
    (UNIT, "When this hits, that attack deals Triple Damage.", "has done its damage"),
    (SPELL, "An ally gets +2 PR this round, after which it takes 1 damage.", "at once"),
    (UNIT, "Enemy Heroes can't use Items.", ""),
    (UNIT, "When a friendly Elf hits, it steals 1 PR from the target.", "only of this card"),
    (UNIT, "This has First Strike and +1 PR against Heroes.", "before any target is picked"),
    (UNIT, "When this hits, on a 1, 3 or 5, draw a card.", ""),
    (UNIT, "When this hits, poison the target at the start of the next round.", "is nobody"),
    (UNIT, "Deal 1 damage to all enemies when they land a damaging hit.", "several pieces"),
    (UNIT, "Your Elves can't be hit while it is undamaged.", "stands for"),
    (UNIT, "If this is damaged, Elves get +1 PR. If it is undamaged, Heroes get +1 PR.", "two ways"),
]


@pytest.mark.parametrize(("head", "line", "plain"), SAME)
def test_a_construction_means_what_its_plain_line_does(head, line, plain):
    assert meaning(line, head=head) == meaning(plain, head=head) is not None


@pytest.mark.parametrize(("head", "line", "other"), DIFFERENT)
def test_a_near_miss_means_something_else(head, line, other):
    one, another = meaning(line, head=head), meaning(other, head=head)
    assert one is not None and another is not None and one != another


@pytest.mark.parametrize(("head", "line", "reason"), REFUSED)
def test_a_line_that_would_be_misread_is_refused(head, line, reason):
    (error,) = errors(line, head=head)
    assert reason in error.message
