"""Underworlds' constructions, each beside a plainer line, a line that differs, or a refusal."""

import pytest

from reading import errors, meaning

HEADS = {
    "objective": "Objective\n  Glory 1",
    "surge": "Objective, Surge\n  Glory 1",
    "ploy": "Ploy",
    "spell": "Spell",
    "upgrade": "Upgrade",
}
CAST = "Gambit Spell (1 focus): If cast,"

SAME = [
    # Negations cover a whole list.
    (
        "objective",
        "Score if your leader is not Inspired or in your territory.",
        "Score if your leader is neither Inspired nor in your territory.",
    ),
    (
        "upgrade",
        "This fighter cannot be staggered or hold objectives.",
        "This fighter cannot be staggered and cannot hold objectives.",
    ),
    (
        "ploy",
        "Push a friend with no Guard or Stagger tokens one hex.",
        "Push a friend that has neither a Guard nor a Stagger token one hex.",
    ),
    # A condition at either end is about everything between.
    (
        "upgrade",
        "While this fighter is staggered, they have -1 Move and their attacks have Ensnare.",
        'While this is staggered, this has "-1 Move. Each attack made by this has Ensnare".',
    ),
    (
        "upgrade",
        "This fighter's attacks have Ensnare and +2 Dice if this fighter is staggered.",
        "While this is staggered, each attack made by this has both Ensnare and +2 dice.",
    ),
    (
        "ploy",
        "The first attack in the next activation has Ensnare if it is a critical hit.",
        "Next activation, the first attack has !Ensnare.",
    ),
    # Whose attack it is.
    (
        "upgrade",
        "Your leader has +2 Defence against spell attacks.",
        "Each spell attack that targets your leader has +2 defence dice.",
    ),
    (
        "upgrade",
        "This fighter cannot be driven back by charges.",
        "Each charge that targets this has No drive back.",
    ),
    (
        "upgrade",
        "Enemy wizards have -1 Move unless they are in your territory.",
        "Each enemy wizard that is not in your territory has -1 Move.",
    ),
    # Going on about a fighter.
    (
        "objective",
        "Score if a friend is staggered and that fighter is in a cover hex.",
        "Score if there is a staggered friend in a cover hex.",
    ),
    (
        "objective",
        "Score if a friend is staggered and there are no enemies adjacent to them.",
        "Score if there is a staggered friend adjacent to no enemies.",
    ),
    (
        "objective",
        "Score if every enemy wizard (at least two) is out of action.",
        "Score if the number of enemy wizards, in play or not, is 2 or more and there is no enemy wizard.",
    ),
    (
        "ploy",
        "Stagger each enemy adjacent to a friend with two or more upgrades.",
        "Stagger each enemy adjacent to a friend that has two or more upgrades.",
    ),
    (
        "ploy",
        "Choose a snare hex. Stagger each fighter adjacent to it.",
        "Choose a snare hex. Stagger each fighter adjacent to that hex.",
    ),
    (
        "ploy",
        "Discard one of your wizards' upgrades.",
        "Discard an upgrade from a friendly wizard of your choice.",
    ),
    # Players.
    (
        "objective",
        "Score if you have at least two fewer unspent glory points than your opponent.",
        "Score if the unspent glory of your opponent minus the unspent glory of you is 2 or more.",
    ),
    (
        "objective",
        "Score if you hold no objectives but have four or more glory points.",
        "Score if you hold no objectives and you have four or more glory points.",
    ),
    (
        "ploy",
        "Your opponent must either spend two glory points or discard an objective card.",
        "Your opponent chooses one: • Your opponent spends 2 glory"
        " • Your opponent discards 1 objective card.",
    ),
    (
        "objective",
        "Score if one of your fighters has two or more wound tokens.",
        "Score if there is a friend with two or more wound tokens.",
    ),
    # The other ways to change an attack.
    (
        "ploy",
        "During the next activation, add 2 to the Range of spell attacks.",
        "Next activation, every spell attack has +2 Range.",
    ),
    (
        "upgrade",
        "Subtract 2 from the Dice characteristic of attacks that target this fighter, to a minimum of one.",
        "Each attack that targets this has -2 dice.",
    ),
    (
        "upgrade",
        "When this fighter makes a Charge action, they have +2 Move until the end of the activation.",
        "+2 Move on its charges",
    ),
    (
        "ploy",
        "Play after an enemy's charge: push a wizard two hexes away from them.",
        "Play after an enemy's charge: push a wizard two hexes away from the acting fighter.",
    ),
    # What persists.
    (
        "spell",
        f"{CAST} enemies within two hexes of the caster have -1 Move."
        " This spell persists until the end of the round.",
        f"{CAST} until the end of the round, enemies within two hexes of the caster have -1 Move.",
    ),
    (
        "ploy",
        "Your leader has +1 Move until the end of the round or until your leader is Inspired.",
        "Your leader has +1 Move. This effect lasts until your leader becomes Inspired or the round ends.",
    ),
    (
        "ploy",
        "Play when a friend takes damage: reduce that damage by 2.",
        "Play when a friend would take damage: reduce that damage by 2.",
    ),
    (
        "spell",
        f"{CAST} stagger an enemy within two hexes.",
        f"{CAST} stagger an enemy within two hexes of the caster.",
    ),
]

DIFFERENT = [
    ("ploy", "Push the enemy furthest from your leader one hex.", "furthest from", "nearest to"),
    ("objective", "Score if you hold an odd-numbered objective.", "odd", "even"),
    ("objective", "Score if two or more enemies were pushed this round.", "pushed", "driven back"),
    ("objective", "Score if an enemy was damaged by a ploy this round.", "damaged", "taken out of action"),
    ("surge", "Score after a friend begins a Move action in a cover hex.", "begins", "ends"),
    ("ploy", "Play after you score an objective: draw a power card.", "you score", "your opponent scores"),
    ("ploy", "The next time an enemy charges in this round, gain 1 glory.", "The next time", "Each time"),
    (
        "upgrade",
        "This fighter's attacks have +1 Dice for each success in the defence roll.",
        "defence",
        "attack",
    ),
]

REFUSED = [
    ("objective", "Each friendly fighter has +1 Move.", "never in play"),
    ("ploy", "Choose an enemy adjacent to a friend and push them one hex away from that fighter.", "itself"),
    ("ploy", "Choose a friend. Place them in an empty hex adjacent to that fighter.", "next to itself"),
    ("ploy", "Choose a friend that is out of action and stagger them.", "can only be returned"),
    ("ploy", "Choose a snare hex. Gain 1 glory.", "Nothing happens in the hex"),
    ("ploy", "Stagger both fighters.", "No two fighters"),
    ("ploy", "Play during a friend's move: gain 1 glory.", "can be broken into"),
    ("ploy", "Play after a friend's attack: that attack has Cleave.", "the attack is over"),
    ("ploy", "Play after an attack: your leader has +1 Move until the target moves.", "some other fighter"),
    ("ploy", "Play during an attack that slays your leader: the attack fails.", "it has succeeded"),
    ("upgrade", "This fighter's moves have Cleave.", "Only an attack"),
]


@pytest.mark.parametrize(("kind", "line", "plain"), SAME)
def test_a_construction_means_what_its_plain_form_means(kind, line, plain):
    meant = meaning(plain, "underworlds", HEADS[kind])
    assert meant
    assert meaning(line, "underworlds", HEADS[kind]) == meant


@pytest.mark.parametrize(("kind", "line", "word", "other"), DIFFERENT)
def test_a_near_miss_means_something_else(kind, line, word, other):
    one, another = (meaning(text, "underworlds", HEADS[kind]) for text in (line, line.replace(word, other)))
    assert one
    assert another
    assert one != another


@pytest.mark.parametrize(("kind", "line", "reason"), REFUSED)
def test_a_line_that_could_not_act_as_it_says_is_refused(kind, line, reason):
    (error,) = errors(line, "underworlds", HEADS[kind])
    assert reason in error.message
