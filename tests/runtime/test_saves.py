import json
import os
import shutil

import pytest

import cardwright
from cardwright.toolkit import match_of
from embedding import (
    ENGINES,
    HARDCARDS,
    OUTPOSTS,
    ROOT,
    SIDES,
    STANDOFF,
    edited,
    in_nested_trigger,
    loaded,
    options,
    piece,
    take,
    texts,
    wander,
)


def finished(state):
    state.playout("random")
    return state.view(None), texts(state)[-5:]


def test_a_snapshot_goes_on_as_its_original(game):
    state = in_nested_trigger(game)
    restored = game.restore(state.to_bytes())
    assert options(restored) == ["hurt Nettle", "hurt Porter"]
    assert restored.events() == []
    assert finished(restored) == finished(state)


def test_a_cut_or_altered_snapshot_is_refused(game):
    data = in_nested_trigger(game).to_bytes()
    cut = [data[:length] for length in range(len(data))]
    altered = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]
    for wrong in (*cut, *altered, data + b"\0", "text", None):
        with pytest.raises(cardwright.Error, match="snapshot"):
            game.restore(wrong)


def test_a_snapshot_of_other_cards_or_the_other_engine_is_refused(game, engine, tmp_path):
    data = game.start(SIDES, seed=1).to_bytes()
    other_cards = cardwright.load(edited(tmp_path, changes=[("Health 2", "Health 3")]), engine=engine)
    for other in (other_cards, loaded(OUTPOSTS, ENGINES[engine == ENGINES[0]])):
        with pytest.raises(cardwright.Error, match="other rules"):
            other.restore(data)


@pytest.mark.parametrize("other_engine", ENGINES)
def test_a_saved_game_keeps_its_past_and_its_coming_dice(game, other_engine, tmp_path):
    state = wander(game.start(["North", ["Nettle", "Porter"]], seed=4, options={"turns": 20}), 7)
    state.save(tmp_path / "a.cwsave")
    resumed = cardwright.resume(tmp_path / "a.cwsave", engine=other_engine)
    resumed.save(tmp_path / "b.cwsave")
    assert (tmp_path / "a.cwsave").read_bytes() == (tmp_path / "b.cwsave").read_bytes()
    assert resumed.events(0) == state.events(0)
    assert finished(resumed) == finished(state)
    state.save(tmp_path / "a.cwsave")
    assert texts(game.resume(tmp_path / "a.cwsave")) == texts(state)


def test_a_saved_game_needs_no_file(game, tmp_path):
    state = wander(game.start(SIDES, seed=4), 7)
    text = state.to_save()
    state.save(tmp_path / "a.cwsave")
    assert (tmp_path / "a.cwsave").read_text("utf-8") == text
    opened = [game.from_save(form) for form in (text, text.encode(), f"\ufeff{text}")]
    opened.append(cardwright.from_save(text, engine="reference"))
    assert [copy.events(0) for copy in opened] == [state.events(0)] * 4
    assert [finished(copy) for copy in opened] == [finished(state)] * 4


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "cut short"), ("a.cwsave", "not JSON"), ("[]", "other kind"), (None, "to_save"), ({}, "to_save")],
)
def test_a_text_that_is_no_saved_game_is_explained(text, message):
    with pytest.raises(cardwright.Error, match=message):
        loaded(OUTPOSTS).from_save(text)


def test_the_first_saved_game_still_opens(engine):
    """Never write this fixture again: every release must open it as it is."""
    state = cardwright.resume(ROOT / "tests" / "fixtures" / "nested-trigger.cwsave", engine=engine)
    assert (state.player, options(state)) == (0, ["hurt Nettle", "hurt Porter"])
    take(state, "hurt Nettle", "hurt Lookout")
    assert [piece(state, name)["zone"] for name in ("Nettle", "Lookout", "Briar")] == ["fallen"] * 2 + [
        "field"
    ]
    assert state.player == 1


def test_a_whole_game_with_its_own_library_modules_still_opens():
    """Never write this fixture again, either."""
    path = ROOT / "tests" / "fixtures" / "whole-game.cwsave"
    state = cardwright.resume(path, engine="reference")
    assert (state.status, state.winner) == ("won", 0)
    assert [player["fields"]["morale"] for player in state.view(None)["players"]] == [12, 0]
    held = json.loads(path.read_text("utf-8"))["sources"]
    assert "std/decks.rules" in [source["name"] for source in held]
    assert match_of(state).catalog["sources"] == held


def test_a_game_whose_steps_name_offers_and_parts_still_opens():
    """Nor this one."""
    state = cardwright.resume(ROOT / "tests" / "fixtures" / "offers-and-parts.cwsave", engine="reference")
    assert [piece(state, name)["fields"]["score"] for name in ("Lancer", "Lancer #2")] == [1 + 2 + 5, 2 + 5]
    assert take(state, "strike with Thrust (Roused) #2").winner == 1


def test_later_edits_cannot_spoil_a_saved_game(engine, tmp_path):
    folder = edited(tmp_path / "game")
    in_nested_trigger(cardwright.load(folder, engine=engine)).save(tmp_path / "a.cwsave")
    changed = cardwright.load(edited(folder, changes=[("Health 2", "Health 1")]), engine=engine)
    shutil.rmtree(folder)
    assert piece(changed.resume(tmp_path / "a.cwsave"), "Nettle")["stats"] == {"Health": 2}


def test_options_that_read_alike_are_saved_apart(tmp_path):
    twin = ('    "spy": reveal', '    "shoot Nettle": turn += 2\n    "spy": reveal')
    game, turns = cardwright.load(edited(tmp_path, changes=[twin]), engine="reference"), []
    start = game.start(SIDES, chance="manual", position=STANDOFF)
    for action in start.legal_actions():
        if start.describe(action) == "shoot Nettle":
            (state := start.clone()).apply(action)
            state.save(tmp_path / "a.cwsave")
            turns.append(game.resume(tmp_path / "a.cwsave").view(None)["fields"]["turn"])
    assert sorted(turns) == [1, 4]


def test_a_state_without_history_says_so(game, tmp_path):
    state = game.start(SIDES, seed=1)
    for other in (game.restore(state.to_bytes()), state.resample(0)):
        with pytest.raises(cardwright.Error, match="no history"):
            wander(other, 1).save(tmp_path / "a.cwsave")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("path", ["", "\0", "\ud800", b"a", 1, None], ids=ascii)
def test_a_wrong_path_is_refused(path):
    game = loaded(OUTPOSTS)
    for use in (game.resume, game.start(SIDES).save):
        with pytest.raises(cardwright.Error, match="not the path of a file"):
            use(path)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.cwsave").write_text("the old game")
    state = loaded(OUTPOSTS).start(SIDES, seed=1)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(cardwright.Error, match="No space left"):
        state.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the old game"]


@pytest.fixture
def saved(tmp_path):
    in_nested_trigger(loaded(OUTPOSTS)).save(tmp_path / "a.cwsave")
    return tmp_path / "a.cwsave"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_game_survives_an_editor(saved, encoding):
    saved.write_bytes(saved.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert options(loaded(OUTPOSTS).resume(saved)) == ["hurt Nettle", "hurt Porter"]


def test_a_saved_game_survives_another_json_writer(saved):
    document = json.loads(
        saved.read_bytes(), parse_int=float, object_hook=lambda found: found and {**found, "note": 1}
    )
    saved.write_text(json.dumps(document, sort_keys=True))
    assert options(loaded(OUTPOSTS).resume(saved)) == ["hurt Nettle", "hurt Porter"]


def test_a_saved_game_holds_the_modules_that_it_uses_and_no_folder_of_its_author(tmp_path):
    loaded(HARDCARDS).start(["Host", "Horde"], seed=1).save(tmp_path / "a.cwsave")
    assert {source["name"] for source in json.loads((tmp_path / "a.cwsave").read_bytes())["sources"]} == {
        *("std/squares.rules", "std/paths.rules", "std/seats.rules"),
        *("hardcards.cards", "hardcards.rules", "words.rules"),
    }
    assert cardwright.resume(tmp_path / "a.cwsave", engine="reference").player == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "later release"),
        ({"version": 0}, '"version"'),
        ({"format": "other"}, "other kind of file"),
        ({"steps": ["shoot Nettle", "roll 7"]}, "step 2"),
        ({"streams": ["1"]}, '"streams"'),
        ({"chance": "sometimes"}, '"chance"'),
        ({"sources": [{"name": "x"}]}, '"sources"'),
        (
            {"sources": [{"name": "x.rules", "text": "?", "bundled": False}]},
            "sources that it holds have errors",
        ),
        ({"sides": ["North", "East"]}, "East"),
    ],
)
def test_a_damaged_saved_game_is_explained(saved, change, message):
    saved.write_text(json.dumps(json.loads(saved.read_bytes()) | change))
    with pytest.raises(cardwright.Error, match=message) as caught:
        loaded(OUTPOSTS).resume(saved)
    assert saved.name in str(caught.value)
