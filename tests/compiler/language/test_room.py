"""Legal cards never run out of room, and only a true runaway aborts."""

import pickle

import pytest

import cardwright
from cardwright._loader import from_sources
from small_games import abort_of, card, game, notes, project, said, start

ENGINES = ["reference", pytest.param("compiled", marks=pytest.mark.slow)]
RULES = """
capacity lasting 1
capacity memory 1
option many: 0..99999 = 0
option part: 0..9 = 0
event dawn(moment: number)
event noon
value power(unit: Unit): number = 0
action turn(unit: Unit)
pronoun mark: number
keyword "Strong {n: number}":
  change power(this): add n
keyword "Bless":
  on dawn(moment): give "Strong 1" to Unit until moment
keyword "Marked":
  stacks
  change power(this): add mark
keyword "Brand":
  on dawn(moment) with mark = moment:
    give "Marked" to this until 0
    give "Strong 1000" to bob until 0
keyword "Tally {n: number}":
  remember seen: 0..999
  on noon:
    seen += n
    total += seen
keyword "Trick {n: number}":
  offer turn(this) preferring n: total = n
"""
PLAY = """
for moment in 1..many: dawn(moment)
if part == 1:
  Player(0) chooses:
    any turn(ann)
if part == 2:
  repeat 3 times:
    if roll d6 > 3: dawn(total + 1000)
    total += power(ann) mod 2
    expire 1000
  if Player(0) agrees to "stop": nothing
  if power(ann) > many: declare winner Player(0)
noon
noon
say "{power(ann)} {power(bob)} {total}"
for moment in 2..many: expire moment
say "{power(ann)}"
"""


def played(engine, ann, **options):
    return said(PLAY, RULES, ann, engine=engine, options=options)


@pytest.mark.parametrize("engine", ENGINES)
def test_hundreds_of_different_lasting_abilities_all_work_and_end(engine):
    assert played(engine, ["Bless"], many=300) == ["300 300 0", "1"]


@pytest.mark.parametrize("engine", ENGINES)
def test_only_a_pronoun_that_is_used_keeps_copies_apart(engine):
    state = start(PLAY, RULES, ["Brand"], engine=engine, options={"many": 20})
    assert notes(state)[0] == f"{sum(range(21))} 20000 0"
    holders = [found["holder"] for found in state.view(None)["lasting"]]
    assert (holders.count("Ann"), holders.count("Bob")) == (20, 1)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_state_with_many_of_them_is_copied_stored_and_solved(engine, tmp_path):
    rules = game(PLAY, RULES, card("Ann", "Bless") + card("Bob"), engine)
    setup = {"sides": ["Ann", "Bob"], "options": {"many": 100, "part": 2}}
    state = rules.start(**setup, seed=3)
    state.save(tmp_path / "many.cwsave")
    copies = [
        state.clone(),
        rules.restore(state.to_bytes()),
        pickle.loads(pickle.dumps(state)),
        cardwright.resume(tmp_path / "many.cwsave", engine=engine),
    ]
    assert len(state.view(0)["lasting"]) >= 200
    assert all(copy.view(0) == state.view(0) for copy in copies)
    # The first success expires at once, so a win takes two of the three dice.
    assert rules.odds(**setup).wins[0] == pytest.approx(1 / 2)
    assert 0 < rules.simulate(**setup, battles=30, seed=1).wins[0] < 30
    assert state.simulate(5, seed=1).wins[0] in (0, 5)


@pytest.mark.parametrize("engine", ENGINES)
def test_cards_remember_as_much_as_they_need(engine):
    lines = [f"Tally {n}" for n in range(1, 201)]
    rules = RULES.replace('"Tally {n: number}":', '"Tally {n: number}":\n  stacks')
    assert said(PLAY, rules, lines, engine=engine)[0] == f"0 0 {3 * sum(range(201))}"


@pytest.mark.parametrize("engine", ENGINES)
def test_more_offers_and_phrases_than_the_build_has_get_a_larger_one(engine):
    rules = RULES.replace('"Trick {n: number}":', '"Trick {n: number}":\n  stacks') + "capacity phrases 50"
    lines = [f"Trick {n}" for n in range(1, 101)]
    assert len(start(PLAY, rules, lines, engine=engine, options={"part": 1}).legal_actions()) == 100
    assert said(PLAY, rules, lines, engine=engine, options={"part": 1})[0] == "0 0 100"


@pytest.mark.slow
def test_abilities_that_pile_up_without_end_abort_and_name_their_line():
    reason = abort_of(PLAY, RULES, ["Bless"], engine="compiled", options={"many": 99999})
    assert "without end" in reason and 'Ann ("Bless")' in reason


def test_an_addition_may_ask_for_more_pieces_than_a_mode_does():
    sources = project("nothing", "capacity Unit 12").sources
    sources[0]["text"] = sources[0]["text"].replace("  players 2\n", "  players 2\n  capacity Unit 10\n")
    assert len(from_sources(sources, "reference").start(["6x Ann", "6x Bob"]).view(0)["pieces"]) == 12
