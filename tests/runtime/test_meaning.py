"""A saved game's `meaning` changes exactly when an edit could change that battle."""

import json

import pytest

import cardwright
from cardwright_compiler import CompiledBuild
from embedding import OUTPOSTS, ROOT, SIDES, edited, loaded, options, take

FIRST_KEYWORD = 'keyword "Keen":'
NEW_KEYWORD = """
constant bonus = 2
each Card:
  alerted: flag
function alert(card: Card): flag = card.alerted
keyword "Alert":
  change needed(player) if alert(this): subtract bonus
"""
TAGGED = [
    ("type Guard of Card", 'tags Clan: Fox, Owl\ntype Guard of Card\nkeyword "Hates {foe: Clan}"'),
    ("  Guard\n  Health 1\n  • Keen", "  Guard, Owl\n  Health 1\n  • Keen\n  • Hates Owl"),
]
HARMLESS = {
    "a comment": [("default kind Card", "# Cards are guards.\n\ndefault kind Card  # and nothing else")],
    "layout": [("function rival(player: Player): Player = ", "function rival(player:Player): Player =\n   ")],
    "another card": [("card Briar", "card Alder\n  Guard\n  Health 3\n  • Keen\n\ncard Briar")],
    "another army": [("army North", "army East\n  Porter\n\narmy North")],
    "flavor": [("  • Keen", '  • Keen\n  flavor "Sharp eyes."')],
    "a line's spelling": [("When this is drawn, roll a die.", "when this is drawn, roll a die")],
    "another keyword": [(FIRST_KEYWORD, NEW_KEYWORD + FIRST_KEYWORD)],
    "another spelling of a phrase": [('effect "roll a die"', 'effect "roll a die", "toss a die"')],
    "a reminder": [(FIRST_KEYWORD, FIRST_KEYWORD + '\n  reminder "It hits more often."')],
    "another mode": [("mode duel:", "mode raid:\n  players 2\n  play: declare draw\nmode duel:")],
    "more room": [("state turn:", "capacity offers 100\nstate turn:")],
    "another tag": [("Fox, Owl", "Bat, Fox, Owl")],
}
HARMFUL = {
    "a stat": [("card Porter\n  Guard\n  Health 2", "card Porter\n  Guard\n  Health 3")],
    "a line": [("drawn, roll a die", "hurt, roll a die")],
    "a lost line": [("  • Keen\n", "")],
    "a card's tag": [("Guard, Owl", "Guard, Fox")],
    "the tag that a line names": [("Hates Owl", "Hates Fox")],
    "tags that swap their numbers": [("Fox, Owl", "Owl, Fox"), ("Hates Owl", "Hates Fox")],
    "a keyword": [("subtract 1", "subtract 2")],
    "a function that a phrase calls": [("c.owner != player", "c.owner == player")],
    "a procedure's procedure": [("card.owner chooses hex", "rival(card.owner) chooses hex")],
    "an event's body": [("card.damage += 1", "card.damage += 2")],
    "a value": [('needed" = 3', 'needed" = 4')],
    "a field": [("burnt: flag", "burnt: flag = true")],
    "a die": [("d6: 1..6", "d6: 1..8")],
    "an option's default": [("= 16", "= 17")],
    "the board": [("3, 2, 3", "3, 2, 3, 2")],
    "a secret": [("seen by owner", "seen by everyone")],
    "a new handler": [("vocabulary effect", "on posted(card, hex): card.damage = 0\nvocabulary effect")],
    "the mode": [("while turn < turns", "while turn < turns - 1")],
    "an army": [("  Briar\n  Lookout", "  Lookout\n  Briar")],
}


def meaning(game):
    return json.loads(game.start(SIDES, seed=1).to_save())["meaning"]["digest"]


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    return edited(tmp_path_factory.mktemp("tagged"), OUTPOSTS, TAGGED)


@pytest.mark.parametrize("edit", [*HARMLESS, *HARMFUL])
def test_it_changes_only_with_the_battle(edit, tagged, tmp_path):
    later = cardwright.load(edited(tmp_path, tagged, (HARMLESS | HARMFUL)[edit]), engine="reference")
    assert (meaning(later) == meaning(loaded(tagged))) == (edit in HARMLESS)


def test_a_step_that_quotes_a_reworded_line_is_found(tmp_path, monkeypatch):
    duel, sides = ROOT / "tests" / "fixtures" / "duel", ["Bolt", "Denial"]
    state = take(loaded(duel).start(sides, seed=1), "use Bolt: Deal 3 damage. (with Bolt)")
    changes = [("• Deal 3 damage.", "• deal three damage")]
    later = cardwright.load(edited(tmp_path, duel, changes), engine="reference")
    # It then stands for a built module, and saves this test a build.
    monkeypatch.setattr("cardwright._saves.Prebuilt", CompiledBuild)
    opened = later.from_save(state.to_save())
    assert opened.events(0)[0].text == "Player 1 chooses: use Bolt: deal three damage (with Bolt)"
    assert options(opened) == options(state)


def test_the_sides_are_listed_with_their_faces_and_sections():
    game = loaded("heroes3")
    state = game.start(["Griffins (Pack) + Griffins", "Skeletons + Catherine + deck: Magic Arrow"], seed=1)
    saved = json.loads(state.to_save())["meaning"]
    assert saved["sides"] == [
        ['main: "Griffins" (Pack)', 'main: "Griffins"'],
        ['main: "Skeletons"', 'main: "Catherine"', 'deck: "Magic Arrow"'],
    ]
    assert json.loads(game.start(saved["sides"]).to_save())["meaning"]["digest"] == saved["digest"]
