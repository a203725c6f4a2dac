"""The suite finds planted faults, of a game and of the runtime."""

import random

import pytest

import cardwright
from cardwright import _chronicle, _view
from cardwright_tools.conformance import fuzz
from cardwright_tools.conformance.matchups import MatchupPicker
from embedding import OUTPOSTS, edited, loaded

SPY = '"spy": reveal rival(player).hand to player'


def first_failure(*games):
    return fuzz(games, 6, seed=1).failures[0].message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SPY, f'{SPY}\n    "shoot Briar": nothing', '2 options of one choice read "shoot Briar"'),
        (SPY, f'{SPY}\n    "steal" for c in rival(player).deck: drawn(c)', "its chooser does not know"),
        ("card.damage += 1", "card.damage += 10", "left its declared range (outposts.rules:"),
    ],
)
def test_a_fault_of_the_rules_is_found(tmp_path, monkeypatch, old, new, message):
    monkeypatch.chdir(edited(tmp_path, changes=[(old, new)]))
    assert message in first_failure(cardwright.load(".", engine="reference"))


@pytest.mark.slow
def test_engines_that_differ_are_found(tmp_path):
    other = cardwright.load(edited(tmp_path, changes=[('is hurt":', 'is harmed":')]), engine="reference")
    assert "different events" in first_failure(loaded(OUTPOSTS), other)


def test_a_view_that_leaks_is_found(monkeypatch):
    honest = _view._position
    monkeypatch.setattr(
        _view, "_position", lambda match, variables, viewer, stats: honest(match, variables, None, stats)
    )
    assert "view changes with what is hidden" in first_failure(loaded(OUTPOSTS))


def test_events_that_leak_are_found(monkeypatch):
    honest = _chronicle.Story
    monkeypatch.setattr(_chronicle, "Story", lambda match, viewer: honest(match, None))
    assert "a hidden piece" in first_failure(loaded(OUTPOSTS))


def test_a_snapshot_that_loses_its_dice_is_found(monkeypatch):
    honest = cardwright.Game.restore
    monkeypatch.setattr(cardwright.Game, "restore", lambda game, data: honest(game, data).clone(seed=1))
    assert "restored snapshot went on otherwise" in first_failure(loaded(OUTPOSTS))


def test_legal_sides_are_found_and_bring_in_cards_that_no_army_lists(tmp_path):
    changes = [
        ("where c.owner == player) is empty: refuse", "where c.owner == player) != 12: refuse"),
        ("if (every c in Card", "if count(every c in Card"),
        ("up to 16", "up to 24"),
        ("losses: 0..16", "losses: 0..24"),
        ("army North\n", "card Odd + One\n  Guard\n  Health 1\n\narmy North\n  9x Porter\n"),
    ]
    game = cardwright.load(edited(tmp_path, changes=changes), engine="reference")
    picker, dice = MatchupPicker(game), random.Random(1)
    views = [picker.pick("duel", dice).start(game, 1).view(None) for _ in range(5)]
    assert all(len(view["pieces"]) == 24 for view in views)
    assert {found["card"] for view in views for found in view["pieces"]} == set(game.cards)


def test_each_seat_gets_the_army_that_it_needs(tmp_path):
    wanted = "if count(every c in Card where c.owner == player) != 7 + number(player): refuse"
    armies = "".join(f"army Of {size}\n  {size}x Porter\n\n" for size in range(1, 40))
    changes = [
        ("if (every c in Card where c.owner == player) is empty: refuse", wanted),
        ("army North", f"{armies}army North"),
    ]
    game = cardwright.load(edited(tmp_path, changes=changes), engine="reference")
    for seed in range(5):
        assert (
            len(MatchupPicker(game).pick("duel", random.Random(seed)).start(game, 1).view(None)["pieces"])
            == 15
        )


def test_a_mode_without_legal_sides_is_reported(tmp_path):
    game = cardwright.load(
        edited(tmp_path, changes=[("is empty: refuse", "is not empty: refuse")]), engine="reference"
    )
    findings = fuzz([game], 3, seed=1)
    assert (findings.battles, findings.unplayed_modes) == (0, ["duel"])


def test_the_command_fails_on_a_finding(cli, tmp_path):
    sound = cli("test", OUTPOSTS, "--fuzz", 2, "--engine", "reference")
    assert sound.status == 0 and "2 random battles" in sound.out
    folder = edited(tmp_path, changes=[(SPY, f'{SPY}\n    "shoot Briar": nothing')])
    faulty = cli("test", folder, "--fuzz", 6, "--seed", 1, "--engine", "reference")
    assert faulty.status == 1 and "Give each a text of its own" in faulty.err
