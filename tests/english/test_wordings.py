"""Wordings whose meaning is easy to get wrong, each beside a plainer line that means the same."""

import pytest

from reading import UNIT, meaning

OBJECTIVE = "Objective\n  Glory 1"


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
