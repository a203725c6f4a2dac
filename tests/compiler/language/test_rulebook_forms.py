"""Periods, caps, `with`, records, maps, wide choices, large pools, modules and advice."""

import pytest
from tests.small_games import abort_of, errors, game, project, said, start

ENGINES = ["reference", pytest.param("compiled", marks=pytest.mark.slow)]

PERIODS = """
period round
period turn within round
state moves: 0..3 = 1, capped, until turn
each Unit:
  tired: flag, until round
  marks(Mood): 0..9, until turn
event dawn
keyword "Glow"
keyword "Kindle":
  on dawn:
    give "Glow" to ann until turn
    give "Glow" to bob until next(turn)
function glowing: set of Unit = every u in Unit where u has "Glow"
"""


def test_a_period_resets_its_fields_and_those_of_the_periods_within_it():
    play = """
    moves += 7
    Unit.tired = Unit
    bob.marks(sly) = 4
    say "{moves}"
    expire round on ann
    say "{moves} {Unit.tired} {bob.marks(sly)}"
    expire round
    say "{moves} {Unit.tired} {bob.marks(sly)}"
    moves -= 5
    say "{moves}"
    """
    assert said(play, PERIODS) == ["3", "3 Bob 4", "1 nothing 0", "0"]


def test_an_ability_lasts_until_this_end_or_the_next():
    play = 'dawn\nrepeat 3 times:\n  say "{glowing}"\n  expire turn'
    assert said(play, PERIODS, ann=["Kindle"]) == ["Ann, Bob", "Bob", "nothing"]


def test_with_gives_a_field_back_however_its_block_is_left():
    rules = """
    state actor: Unit
    to leave_early giving number:
      with total = 5, actor = bob:
        for u in Unit:
          if u == ann: skip
        return total
    """
    play = """
    total = 1
    say "{total}"
    let inner = leave_early
    for u in Unit:
      with total:
        total += 10
        if u == ann: skip
        stop
    say "{inner} {total} {actor}"
    """
    assert said(play, rules) == ["1", "5 1 none"]


def test_records_keep_the_order_in_which_they_were_made_and_start_afresh():
    rules = "record Note up to 3:\n  size: 0..9 = 2\n"
    play = """
    for n in 1..3:
      let note = new Note
      note.size += n
    destroy last(Note)
    destroy first(Note)
    let newest = new Note
    say "{first(Note).size} {newest.size} {newest == last(Note)} {count(Note)}"
    """
    assert said(play, rules) == ["4 2 yes 2"]
    assert "`up to`" in abort_of("repeat 4 times: let note = new Note", rules)


def test_maps_namesakes_neighbours_and_tables_over_a_range():
    rules = """
    enum Temper: sly, calm
    map colour(mood: Mood): Tag:
      calm: Blue
      wild: Red
      sly: Old
    table square(n: -3..70): number = n * n
    """
    play = """
    for mood in Mood: say "{colour(mood)} {Temper(mood)} {next(mood)} {previous(mood)}"
    say "{square(zero - 3)} {square(zero + 70)}"
    """
    assert said(play, rules) == ["Blue calm wild none", "Red none sly calm", "Old sly none wild", "9 4900"]
    (error,) = errors("nothing", rules.replace("      sly: Old\n", ""))
    assert error.message == 'This map leaves out "sly".'


@pytest.mark.parametrize("engine", ENGINES)
def test_a_bid_from_0_to_1000(engine):
    play = 'total = 1000\nPlayer(0) chooses bid from 0..total to "bid" preferring bid == 777\nsay "{bid}"'
    state = start(play, engine=engine)
    assert list(map(state.describe, state.legal_actions())) == [f"bid {n}" for n in range(1001)]
    assert said(play, engine=engine) == ["777"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_pool_holds_hundreds_of_dice(engine):
    play = """
    let dice = roll 200 of d6
    dice += 15
    dice -= first(faces(dice))
    say "{count(dice)} {faces(dice)} {sum of count(dice, n) for n in 1..6} {count(dice, 7..15)}"
    """
    assert said(play, engine=engine) == ["200 1-6, 15 199 1"]


def test_the_odds_of_sixty_dice_are_exact():
    odds = game("if count(roll 60 of d6, 6) == 10: declare winner Player(0)").odds(["Ann", "Bob"])
    assert odds.wins[0] == pytest.approx(75394027566 * 5**50 / 6**60)


GROUPS = """
kind Gem up to 4
type Jewel of Gem
enum Ending: for_good
function allies(piece: Unit): set of Unit = Unit
function enemies(piece: Unit): set of Unit = []
function appeal(chooser: Player, piece: Unit): number = 0
function allies(piece: Gem): set of Gem = Gem
function enemies(piece: Gem): set of Gem = []
function appeal(chooser: Player, piece: Gem): number = 0
use groups(Unit)
use groups(Gem)"""


def test_a_module_is_used_twice_under_a_prefix():
    (error,) = errors("nothing", GROUPS)
    assert "as gem" in error.hint and error.source == "use groups(Gem)"
    assert not errors("nothing", GROUPS + " as gem")


def test_a_missing_need_is_reported_where_the_module_is_used():
    (error,) = errors("nothing", "use windows(Mood, answer)")
    assert (error.source, error.message) == (
        "use windows(Mood, answer)",
        'The module windows needs "answer".',
    )
    assert "to answer(player: Player, window: Mood) giving flag:" in error.hint


ADVISED = (
    'to pick:\n  Player(0) chooses mood from Mood to "feel"\n  say "{mood}"\nadvice for pick:\n  "%s": mood\n'
)


def test_advice_stands_apart_from_the_rule_that_it_is_about():
    assert said("pick", ADVISED % "feel") == ["sly"]
    (error,) = errors("pick", ADVISED % "fell")
    assert error.message == 'Nothing in pick asks for "fell".'


def test_has_finds_a_sentence_by_the_name_that_it_is_called():
    rules = """
    use sentences
    event dawn
    effect "wake": nothing
    sentence "Dawn: {what: script}":
      called "Dawn"
      on dawn: do what
    """
    assert said('for u in Unit where u has "Dawn": say "{u}"', rules, bob=["Dawn: wake"]) == ["Bob"]


def test_the_new_words_still_serve_as_names():
    rules = """
    vocabulary period: number
    period "a day" = 1
    state record: 0..9
    to destroy(unit: Unit): unit.gone = true
    to score(create: number): record = create
    """
    assert not project("destroy(ann)\nlet new = 1\nscore(new)", rules).diagnostics
