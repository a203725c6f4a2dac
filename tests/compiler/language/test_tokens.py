"""Pieces that come and go."""

import pytest
from tests.small_games import abort_of, card, errors, game, notes, said, start

RULES = """
each Unit:
  comes and goes
  buff: 0..9
  rival: Unit
zone board of Unit
period turn
event dies(unit: Unit)
event dawn
value might(unit: Unit): number = unit.Might + unit.buff
keyword "+{n: number} Might":
  stacks
  change might(this): add n
keyword "Brood: {young: token of Unit}":
  on dies(this): create young for you
keyword "Banner":
  grants "+1 Might" to (every u in Unit - this where u.owner == you)
keyword "Crow":
  remember mornings: 0..9
  on dawn:
    mornings += 1
    say "{this} of {you} crows {mornings}"
keyword "Bless":
  on dawn: give "Crow" to Unit(1) until turn
keyword "Train":
  on dawn: give "+2 Might" to this until turn
to kill(unit: Unit):
  destroy unit
  dies(unit)
"""
CARDS = (
    card("Ann")
    + card("Bob")
    + card("Wolf", "Brood: Spider", head="Fighter, Red\n  Might 3")
    + card("Spider", "Brood: Mite", head="Fighter\n  Might 2")
    + card("Mite")
    + card("Herald", "Banner")
    + card("Cock", "Crow")
    + card("Priest", "Bless")
    + card("Squire", "Train")
)


def story(play, **named):
    return said(play, RULES, cards=CARDS, **named)


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_tokens_make_tokens_in_the_places_of_the_dead(engine):
    play = """
    repeat 30 times:
      kill(create "Wolf" for Player(1))
      while count(Unit) > 2:
        total += last(Unit).Might
        kill(last(Unit))
    say "{total} {Unit}"
    """
    assert story(play, engine=engine) == ["90 Ann, Bob"]


def test_a_token_has_its_cards_stats_tags_and_name():
    play = """
    let one = create "Wolf" for Player(0)
    let other = create printed copy of one for Player(1)
    say "{one} {other} {other.Might} {other is Red} {other.owner} {other.section} {one.card == other.card}"
    let is_wolf = other is "Wolf"
    let ann_is_wolf = ann is "Wolf"
    say "{is_wolf} {ann_is_wolf}"
    """
    assert story(play) == ["Wolf Wolf #2 3 yes Player 2 spare yes", "yes no"]


def test_each_token_gives_its_own_aura_to_its_own_side():
    play = """
    let one = create "Herald" for Player(0)
    create "Herald" for Player(0)
    create "Herald" for Player(1)
    say "{might(Unit(0))} {might(Unit(1))} {might(one)}"
    destroy one
    say "{might(Unit(0))}"
    """
    assert story(play) == ["3 2 2", "2"]


def test_a_copy_is_as_the_piece_is_now_and_a_printed_copy_is_fresh():
    play = """
    let squire = create "Squire" for Player(0)
    squire.buff = 4
    dawn
    let same = create copy of squire for Player(1)
    let fresh = create printed copy of squire for Player(1)
    say "{might(squire)} {might(same)} {might(fresh)}"
    expire turn
    say "{might(same)}"
    """
    assert story(play) == ["7 7 1", "5"]


def test_a_transformed_piece_keeps_its_fields_and_has_the_new_lines_alone():
    play = """
    let bird = create "Cock" for Player(0)
    bird.buff = 1
    dawn
    transform bird into "Wolf"
    dawn
    say "{bird} {might(bird)}"
    transform bird into "Cock"
    dawn
    """
    assert story(play) == ["Cock of Player 1 crows 1", "Wolf 4", "Cock of Player 1 crows 1"]


def test_each_token_remembers_for_itself_and_the_dead_hear_nothing():
    play = """
    let first_bird = create "Cock" for Player(0)
    dawn
    create "Cock" for Player(1)
    dawn
    destroy first_bird
    dawn
    """
    assert story(play)[1:] == [
        "Cock of Player 1 crows 2",
        "Cock #2 of Player 2 crows 1",
        "Cock #2 of Player 2 crows 2",
    ]


@pytest.mark.parametrize(
    ("keep", "kept"),
    [("let kept = dead", "kept"), ("let kept = [dead]", "first(kept)"), ("ann.rival = dead", "ann.rival")],
)
def test_whatever_still_refers_to_a_dead_piece_sees_it_as_it_was(keep, kept):
    play = f"""
    let dead = create "Wolf" for Player(1)
    dead.buff = 2
    {keep}
    destroy dead
    repeat 20 times: destroy create "Mite" for Player(0)
    create "Mite" for Player(0)
    say "{{{kept}}} {{might({kept})}} {{{kept}.owner}} {{{kept} in Unit}}"
    """
    assert story(play) == ["Wolf 5 Player 2 no"]


def test_what_a_token_gave_stays_its_players_when_another_takes_its_place():
    play = """
    let priest = create "Priest" for Player(0)
    dawn
    destroy priest
    create "Mite" for Player(1)
    dawn
    """
    assert story(play)[-1].startswith("Bob of Player 1 crows")


def test_a_view_has_only_the_pieces_that_are_there():
    play = 'destroy ann\nput (create "Wolf" for Player(0)) into board\nif Player(0) agrees to "go": nothing'
    state = start(play, RULES, cards=CARDS)
    pieces = [
        (piece["name"], piece["zone"], piece["stats"].get("Might")) for piece in state.view(0)["pieces"]
    ]
    assert pieces == [("Wolf", "board", 3), ("Bob", None, None)]
    assert notes(state) == []


def test_more_pieces_than_the_kind_allows_is_a_fault_of_the_rules():
    assert "`up to`" in abort_of('repeat 7 times: create "Mite" for Player(0)', RULES, cards=CARDS)


def test_mistakes_say_what_to_write():
    (plain,) = errors("destroy ann")
    assert "comes and goes" in plain.hint
    (unknown,) = errors('create "Wolff" for Player(0)', RULES, CARDS)
    assert (unknown.hint, unknown.file) == ('Did you mean "Wolf"?', "small.rules")


def test_spares_that_would_not_fit_are_shared_and_may_be_named_in_the_plural():
    rules = 'event dawn\nkeyword "Brings {young: 3 cards of Unit}":\n  on dawn if this == ann: say "{young}"'
    cards = card("Ann", "Brings Wolves") + card("Bob") + card("Wolf", "Brings Rats") + card("Rat")
    assert said('dawn\nsay "{count(Unit)}"', rules, cards=cards) == ["Wolf, Wolf #2, Wolf #3", "8"]


def test_a_pattern_may_spell_out_the_ending_of_a_plural_name():
    rules = 'event dawn\nkeyword "Brings two {young: 2 cards of Unit}s along":\n  on dawn: say "{young}"'
    cards = card("Ann", "Brings two Rats along") + card("Bob") + card("Rat")
    assert said("dawn", rules, cards=cards) == ["Rat, Rat #2"]


RELAY = """
repeat 3 times:
  let young = create "Mite" for ann.owner
  if ann.owner agrees to "go on": nothing
  dies(young)
  say "{young} is here"
  destroy young
"""


def test_a_token_never_takes_the_id_of_one_that_has_left():
    state, ids = start(RELAY, RULES, cards=CARDS), []
    while not state.is_over:
        ids += [piece["id"] for piece in state.view(0)["pieces"] if piece["card"] == "Mite"]
        state.apply(state.legal_actions()[0])
    assert len(set(ids)) == len(ids) == 3
    assert [own for event in state.events(0) if event.kind == "note" for own in event.ids.values()] == ids


def test_exact_odds_end_where_tokens_may_come_and_go_for_ever():
    turn = '  let young = create "Mite" for ann.owner\n  destroy young\n'
    play = f"while roll d6 > 1:\n{turn}declare winner ann.owner"
    odds = game(play, RULES, CARDS).odds(["Ann", "Bob"])
    assert odds.wins == pytest.approx([1, 0]) and odds.states < 10
