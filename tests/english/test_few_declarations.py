"""A few lines of declarations give the tutorial's game everyday English."""

import pytest

import cardwright
from reading import EXAMPLES, card_text, checked, read_back

FIGHTER = "Fighter\n  Cost 1, Attack 1, Health 2"
TRICK = "Trick\n  Cost 1"
ON_A_FIGHTER = {
    "Whenever this attacks, it gets +1 Attack until end of turn.": (
        "When this attacks, this gains +1 Attack until the end of the turn."
    ),
    "When this dies, draw two cards.": "When this dies, draw 2 cards.",
    "This takes 1 less damage.": "This takes -1 damage.",
    "Other friendly fighters have +1 Health.": "Each friendly fighter other than this has +1 Health.",
    "This gets +1 Attack for each damaged enemy.": "This has +1 Attack for each damaged enemy fighter.",
    "At the end of your turn, heal each ally by 1.": (
        "At the end of your turn, heal each friendly fighter by 1."
    ),
    "When you play this, deal 2 damage to an enemy fighter.": (
        "When this is played, deal 2 damage to an enemy fighter of your choice."
    ),
    "This can't attack unless you have 3 or more cards in hand.": (
        "Unless the number of cards in your hand is 3 or more, this can't attack."
    ),
    "Whenever another ally dies, gain 1 morale.": (
        "When a friendly fighter other than this dies, gain 1 morale."
    ),
    "When this hits a fighter, destroy that fighter.": (
        "When this hits a fighter, destroy the affected fighter."
    ),
    "The first time this would take damage each turn, prevent it.": (
        "The first time each turn that this would take damage, prevent it."
    ),
    "While this is damaged, it has Guard.": "While this is damaged, this has Guard.",
    "When this is played, your opponent discards a card.": (
        "When this is played, your opponent discards 1 card."
    ),
    "Once per turn, when an enemy attacks, deal 1 damage to it.": (
        "Once per turn, when an enemy fighter attacks, deal 1 damage to the triggering fighter."
    ),
    "When this is played, if you control three or more fighters, draw a card.": (
        "When this is played, if the number of friendly fighters is 3 or more, draw 1 card."
    ),
    "Enemies with Attack 3 or more get -1 Attack.": (
        "Each enemy fighter with Attack 3 or more has -1 Attack."
    ),
}
ON_A_TRICK = {
    "Destroy the enemy with the lowest Health.": (
        "Destroy the enemy fighter with the lowest remaining Health."
    ),
    "Choose one: draw a card; or gain 2 morale.": "Choose one: • Draw 1 card • Gain 2 morale.",
    "Deal 1 damage to up to two enemies.": "Deal 1 damage to up to 2 enemy fighters of your choice.",
    "Give a friendly fighter +2 Attack and +2 Health until the end of the turn.": (
        "A friendly fighter of your choice gains +2 Attack and +2 Health until the end of the turn."
    ),
    "Deal damage equal to the number of allies to a random enemy.": (
        "Deal damage equal to the number of friendly fighters to a random enemy fighter."
    ),
}
LINES = [(FIGHTER, *pair) for pair in ON_A_FIGHTER.items()] + [(TRICK, *pair) for pair in ON_A_TRICK.items()]


def test_the_words_take_at_most_fifteen_lines():
    lines = (EXAMPLES / "skirmish" / "words.rules").read_text("utf-8").splitlines()
    declarations = [line for line in lines if line and not line.startswith(("#", "game "))]
    assert len(declarations) <= 15
    assert all(line.startswith(("use ", "function ")) for line in declarations)


@pytest.mark.parametrize(("head", "line", "meaning"), LINES)
def test_an_everyday_line_is_read_by_the_library(head, line, meaning):
    assert read_back(line, "skirmish", head) == meaning
    project = checked(line, "skirmish", head)
    (read,) = project.pool.cards["probe"].lines
    phrases = [project.rules.phrases[found.phrase - 1] for found in read.reading.walk()]
    assert [phrase.texts[0] for phrase in phrases if not phrase.span.file.bundled] in ([], ["Guard"])


@pytest.mark.parametrize(("head", "line"), [(head, line) for head, line, _ in LINES])
def test_an_everyday_line_plays(head, line, tmp_path):
    (tmp_path / "probe.cards").write_text(card_text(line, "skirmish", head), "utf-8")
    game = cardwright.load([EXAMPLES / "skirmish", tmp_path / "probe.cards"])
    result = game.simulate(["6x Probe + 6x Ash Hound", "Tides"], 50, seed=1)
    assert sum(result.wins) + result.draws == 50
