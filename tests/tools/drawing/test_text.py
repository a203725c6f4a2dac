import cardwright
import small_games
from cardwright.toolkit import machine_of, match_of
from cardwright_tools.drawing import text
from cardwright_tools.drawing.stage import Stage
from embedding import HARDCARDS, OUTPOSTS, SIDES, SKIRMISH, STANDOFF, edited, loaded, take


def drawn(state, viewer=None):
    return "\n".join(text.draw(Stage(match_of(state), viewer).scene(machine_of(state).variables())))


def variant(tmp_path, position, *changes):
    game = cardwright.load(edited(tmp_path, changes=changes), engine="reference")
    return drawn(game.start(SIDES, seed=1, position=position))


def test_a_hex_board_with_its_key_and_a_hidden_hand():
    state = loaded(OUTPOSTS).start(SIDES, seed=1, position=STANDOFF + "b2 is burnt\nPorter has damage 1")
    assert drawn(state, 0).splitlines() == [
        "  /   \\   /   \\   /   \\",
        "| 1:Br  | 1:Lo  |  c1   |",
        "  \\   /   \\   /   \\   /",
        "    |  a2   |  b2*  |",
        "  /   \\   /   \\   /   \\",
        "| 2:Ne  | 2:Po  |  c3   |",
        "  \\   /   \\   /   \\   /",
        "  1:Br   a1  Briar: Health 2",
        "  1:Lo   b1  Lookout: Health 1",
        "  2:Ne   a3  Nettle: Health 2",
        "  2:Po   b3  Porter: Health 2 [damage 1]",
        "  * burnt (b2)",
        "",
        "Table: turn 1",
        "Player 1",
        "  hand:",
        "    Gambler: Health 1",
        "Player 2",
        "  hand: a hidden card",
    ]


def test_a_square_board_tells_copies_apart():
    lines = drawn(loaded(HARDCARDS).start(["2x Squire", "Ogre + Blood Price"], seed=1)).splitlines()
    assert lines[:2] == ["+" + "-----+" * 8, "|1:Sq |1:Sq2|2:Og | d1  | e1  | f1  | g1  | h1  |"]


def test_a_lasting_ability_is_a_mark_on_its_holder():
    state = loaded(HARDCARDS).start(["Ogre + Blood Price", "Raider"], seed=1)
    assert "Ogre: Dice 2, Health 5 [damage 1, effect of Blood Price]" in drawn(
        take(state, "cast Blood Price")
    )


def test_without_a_grid_the_pieces_in_play_are_drawn_in_full():
    position = "turn is 8\nAsh Hound is in field\nSpark Runner + Spark Runner #2 are in Player 1's discards"
    picture = drawn(
        loaded(SKIRMISH).start(["Ash Hound + 2x Spark Runner", "Tides"], seed=1, position=position)
    )
    assert (
        "  field:\n    Ash Hound: Cost 2, Attack 2, Health 2 [ready]\n  discards: 2x Spark Runner\n"
        in picture
    )
    assert picture.endswith("Player 2: morale 12\n  deck: 15")


def test_a_field_named_column_lines_up_the_pieces_in_play(tmp_path):
    position = """Briar + Lookout are in field
        Gambler is in fallen
        Briar + Gambler have column 2
        Lookout has column 1"""
    picture = variant(
        tmp_path,
        position,
        ("  hex: Hex\n", "  hex: Hex\n  column: 0..3\n"),
        ("card.hex = hex", "card.column = 1"),
        (" + (sum of p.hand for p in Player)", ""),
    )
    assert (
        "  | column 1  | column 2\n  | Lookout   | Briar\n  |  Health 1 |  Health 2\n  out of play: Gambler"
        in picture
    )


def test_a_piece_stands_on_the_field_named_after_its_grid_and_the_board_can_be_cut(tmp_path):
    picture = variant(
        tmp_path,
        "Briar has hex b1, aim a1\nLookout has aim a1\nboard is a1 + b1",
        ("  hex: Hex\n", "  aim: Hex\n  hex: Hex\n"),
        ("state turn", "state board: set of Hex\nstate turn"),
        ("card.hex = hex", "card.hex = hex if card.aim in board else card.aim"),
    )
    assert [line for line in picture.splitlines() if "|" in line] == ["|  a1   | 1:Br  |       |"]


def test_a_field_that_is_not_shown_stays_in_the_view():
    rules = "each Unit:\n  has_acted: flag, not shown\n  stunned: flag"
    play = "ann.has_acted = true\nann.stunned = true\nPlayer(0) chooses unit from Unit"
    state = small_games.start(play, rules)
    assert "[stunned]" in drawn(state)
    assert "acted" not in drawn(state)
    assert "has_acted" in str(state.view(0))
