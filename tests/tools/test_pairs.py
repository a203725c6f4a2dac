"""Pairs of battles that one player cannot tell apart find the leaks that are planted here."""

import random

import pytest

import cardwright
import small_games
from cardwright import _masking, _pieces
from cardwright_compiler.link import hidden_moves
from cardwright_tools.conformance import checks, fuzz, pairs
from embedding import ROOT, edited, loaded, texts

PASSING = ROOT / "tests" / "fixtures" / "passing"
UNSHUFFLED = ROOT / "tests" / "fixtures" / "unshuffled"


@pytest.mark.parametrize("source", [PASSING, UNSHUFFLED], ids=lambda path: path.name)
def test_secrets_hold(source):
    findings = fuzz([loaded(source)], 12, seed=1)
    assert list(map(str, findings.failures)) == []
    assert findings.pairs > 0


def test_a_draw_from_a_known_deck_is_not_named():
    state = loaded(UNSHUFFLED).start([], seed=1)
    (drawn,) = [piece["name"] for piece in state.view(0)["pieces"] if "hand" in piece["zone"]]
    assert drawn in " ".join(texts(state, 0))
    assert [text for text in texts(state, 1) if drawn in text] == []


def test_events_that_name_a_hidden_draw_are_found(monkeypatch):
    monkeypatch.setattr(_masking.Masking, "without", lambda self, record, pieces: record)
    assert "Player 2" in fuzz([loaded(UNSHUFFLED)], 12, seed=1).failures[0].message


def test_a_resample_that_knows_where_a_card_came_from_is_found(monkeypatch, tmp_path):
    monkeypatch.setenv("CARDWRIGHT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(hidden_moves.HiddenMoves, "_lose_sight", lambda self: ())
    game = cardwright.load(edited(tmp_path / "passing", PASSING), engine="reference")
    assert "what is dealt afresh differs" in fuzz([game], 12, seed=1).failures[0].message


@pytest.mark.slow
@pytest.mark.parametrize("name", ["heroes3", "underworlds", "mythic"])
def test_a_bundled_game_keeps_its_secrets(name):
    game = loaded(name, "compiled")
    findings = fuzz([game], min(6, 2 * len(game.modes)), seed=2, stride=10)
    assert list(map(str, findings.failures)) == []
    assert findings.pairs > 0


def test_ids_that_give_a_hidden_card_away_are_found(monkeypatch):
    def telling(self, match, variables, viewer, surveyed):
        pieces = work_out(self, match, variables, viewer, surveyed)
        held = [
            found["id"]
            for found in work_out(self, match, variables, None, surveyed)
            if "hand" in found["zone"]
        ]
        for found in pieces:
            found["id"] += "" if found["name"] else str(held)
        return pieces

    work_out = _pieces.Pieces._work_out
    monkeypatch.setattr(_pieces.Pieces, "listed", telling)
    monkeypatch.setattr(checks, "nothing_leaks", lambda *_: None)
    assert 'its "pieces" has' in fuzz([loaded(UNSHUFFLED)], 12, seed=1).failures[0].message


def test_a_prompt_that_gives_a_hidden_card_away_is_found():
    rules = "each Player:\n  zone hand of Unit seen by owner\n  zone deck of Unit seen by nobody"
    play = """
    put Unit - bob into Player(0).deck
    conceal Unit - bob
    put (random one of Player(0).deck) into Player(0).hand
    Player(1) chooses n from 1..2 asking "Can you beat {sum of u.Might for u in Player(0).hand}?"
    """
    cards = (
        small_games.card("Ann", head="Fighter\n  Might 5") + small_games.card("Bob") + small_games.card("Cy")
    )
    state = small_games.start(play, rules, cards=cards, sides=("Ann + Cy", "Bob"))
    with pytest.raises(pairs.Leak, match="Can you beat"):
        pairs.secrets_hold(state, random.Random(1))
