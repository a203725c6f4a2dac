"""A scenario that says something false must fail, at the line that says it."""

import pytest

from cardwright import Event
from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather
from cardwright_compiler.scenarios import battle
from cardwright_compiler.scenarios.reader import read_scenarios
from cardwright_compiler.scenarios.runner import Runner

MORE_RULES = """\
game skirmish

option endless: flag = false

keyword "Mighty ({power: number})":
  is major if power > 2

keyword "Slow":
  overrides "Swift"

keyword "Doomed":
  on played(this): refuse "the sky falls"

mode contest:
  players 2
  muster player:
    if count(every c in Card where c.owner == player) > 1: refuse "One card is enough."
  play:
    let pips = first(Card) rolls d6 for "a grip on {last(Card)}"
    if pips > 3 and not endless: declare winner first(Player)
"""
FIELD = """given Ash Hound + Spark Runner against Pearl Diver + Reef Sentry
given turn is 8
given Ash Hound + Spark Runner + Pearl Diver + Reef Sentry are in field
"""
ATTACK = FIELD + "Player 1 chooses attack with Ash Hound; hit Reef Sentry\n"
DECKS = "given Firebolt + 2x Ash Hound + Spark Runner against Riptide\n"
CONTEST = "mode contest\ngiven Ash Hound against Pearl Diver\n"
HURT = ATTACK + "d6 rolls 2\nafter takes 2\n"
PASSING = FIELD + "otherwise choose end\n"
DEALT = DECKS + "otherwise draw any\n"
CROWD = "mode contest\ngiven Embers against Firebolt\n"
CARD = "card Odd One\n  Fighter\n  Cost 1, Attack 1, Health 1\n  • {}\n"


@pytest.fixture(scope="module")
def run(request):
    sources = gather([str(request.config.rootpath / "examples" / "skirmish")])
    runner = Runner(cached_project([*sources, {"name": "more.rules", "text": MORE_RULES, "bundled": False}]))

    def run_text(body, engines=("reference",)):
        text = "scenario One\n" + "".join(f"  {line}\n" for line in body.splitlines())
        (scenario,) = read_scenarios(SourceFile("a.scenarios", text), Report())
        return runner.run(scenario, engines)

    return run_text


@pytest.mark.parametrize(
    ("start", "true", "false", "message"),
    [
        (FIELD, "expect Player 1 has morale 11", "expect Player 1 has morale 3", "to be 3, but it is 11"),
        (FIELD, "expect Ash Hound is in field", "expect Ash Hound is not in field", "not to be field"),
        (FIELD, "expect Ash Hound has strength 2", "expect Ash Hound has strenth 2", 'mean "strength"'),
        (FIELD, "expect Player 1 has hand 0", "expect Player 1 has hand 2", "but it is 0 (nothing)"),
        (FIELD, 'expect that "Ash Hound".Attack == 2', 'expect that "Ash Hound".Attack == 3', "false"),
        (FIELD, "expect that turn == 9", "expect that trun == 9", "trun"),
        (FIELD, "expect play goes on", "expect Player 1 wins", "Player 1 is to choose"),
        (FIELD, "expect Player 1 to choose", "expect Player 2 to choose", "Expected Player 2"),
        (FIELD, "expect Player 1 can choose end", "expect Player 1 can choose play", "an option"),
        (FIELD, "expect Player 1 cannot choose play", "expect Player 1 cannot choose end", "no option"),
        (FIELD, "expect Player 1 cannot choose play", "expect Player 2 cannot choose play", "to choose"),
        (FIELD, 'expect told "Turn 9"', 'expect told "Turn 10"', "No event"),
        (FIELD, 'expect not told "Turn 10"', 'expect not told "Turn 9"', "Turn 9: Player 1"),
        (FIELD, "Player 1 chooses end", "Player 2 chooses end", "does not ask for a choice of Player 2"),
        (FIELD, "Player 1 chooses with Ash", "Player 1 chooses attack with", "several options"),
        (FIELD, "Player 1 chooses end the turn", "Player 1 chooses end teh turn", 'mean "end the turn"'),
        (FIELD, "after Turn 9", "after Turn 10", "No later event"),
        (FIELD, "after Turn 9", "d6 rolls 1", "does not ask for a roll"),
        (ATTACK, "Ash Hound rolls 6", "Ash Hound rolls 7", "1, 2, 3, 4, 5, 6"),
        (ATTACK, "d6 rolls 2", "Spark Runner rolls 2", "no roll of"),
        (ATTACK, "an attack rolls 2", "Ash Hound rolls 2, 2", "does not ask for a roll"),
        (ATTACK, "expect Ash Hound to roll", "expect Spark Runner to roll", "waits for a d6"),
        (ATTACK + "d6 rolls 2\n", "after takes 2 damage", "after Turn 9", "No later event"),
        (HURT, "expect Reef Sentry has damage 0", "expect Reef Sentry has damage 2", "before its effects"),
        (CONTEST, "a grip rolls 1", "Pearl Diver rolls 1", "no roll of"),
        (CONTEST + "d6 rolls 4\n", "expect Player 1 wins", "expect Player 3 wins", "Player 1 wins"),
        (CONTEST + "set endless = yes\nd6 rolls 4\n", "expect a draw", "expect play goes on", "is a draw"),
        (CONTEST + "expect d6 to roll\n", "set endless = no", "set endles = no", 'mean "endless"'),
        (DECKS, "draw Ash Hound + Ash Hound", "draw Firebolt + Firebolt", "cannot be drawn"),
        (DECKS, "draw Firebolt + Ash Hound #2 + Ash Hound", "draw Riptide", "cannot be drawn"),
        (DEALT, "expect Player 1 sees Firebolt", "expect Player 2 sees Firebolt", "does not see"),
        (PASSING, "after Turn 12", "after Turn 40", "is over"),
        (PASSING, "expect Player 2 can choose attack", "expect Player 2 cannot choose attack", "no option"),
        (CARD.format("Gaurd"), 'expect rejected "Guard"', 'expect rejected "Swift"', "Found error"),
        (CARD.format("Guard"), 'expect line "Mighty (3)" is major', 'expect rejected "Guard"', "accepted"),
        (CARD.format("Slow\n  • Swift"), 'expect warning "Swift"', 'expect warning "Guard"', "Found warning"),
        ("", 'expect line "Mighty (2)" is not major', 'expect line "Mighty (2)" is major', "is not major"),
        ("", 'expect line "Guard" is not major', 'expect line "Guard" is not mayor', 'mean "major"'),
        ("", 'expect line "Guard" is not major', 'expect line "Gaurd" is not major', "No card can"),
        (CROWD, 'expect refused "One card"', 'expect refused "Two"', "another reason"),
        (CONTEST, "expect play goes on", 'expect refused "One card"', "legal"),
    ],
)  # fmt: skip
def test_the_true_line_passes_and_the_false_one_fails_at_its_place(run, start, true, false, message):
    assert run(start + true) is None
    failure = run(start + false)
    assert failure.diagnostic.line == start.count("\n") + 2
    assert message in str(failure)


def test_a_failure_shows_the_place_the_values_and_the_last_events(run):
    failure = run(ATTACK + "Ash Hound rolls 6\nexpect Reef Sentry has damage 2")
    assert str(failure).splitlines()[:4] == [
        "FAILED: One",
        "a.scenarios:7:10: error[scenario-failed]: Expected damage of Reef Sentry to be 2, but it is 3.",
        "    7 |   expect Reef Sentry has damage 2",
        "      |          ^^^^^^^^^^^^^^^^^^^^^^^^",
    ]
    assert failure.events[-2:] == ("Reef Sentry takes 3 damage", "Reef Sentry falls")


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("given Ash Hund against Pearl Diver\nexpect a draw", 2, 'Did you mean "Ash Hound"?'),
        (FIELD + "given Player 1 has morale 13\nexpect a draw", 5, "from 0 to 12"),
        ("mode contset\nexpect a draw", 2, 'Did you mean "contest"?'),
        (CARD.format("Gaurd") + FIELD + "expect play goes on", 5, "Guard"),
        ("expect a draw", 1, "no sides"),
    ],
)
def test_a_wrong_set_up_fails_at_its_line(run, body, line, message):
    failure = run(body)
    assert failure.diagnostic.line == line
    assert message in str(failure)


def test_an_abort_fails_unless_it_is_expected(run):
    body = CARD.format("Doomed") + "given Odd One against Riptide\nPlayer 1 chooses play Odd One\n"
    assert "the sky falls" in run(body).diagnostic.message
    assert run(body + 'expect abort "sky"') is None
    assert run(body + 'expect abort "sea"') is not None


def test_two_runs_that_tell_different_stories_fail(run, monkeypatch):
    told = iter(range(1000))
    monkeypatch.setattr(battle, "event_of", lambda *_: Event("note", {}, f"Event {next(told)}"))
    assert "different stories" in str(run(FIELD + "expect play goes on", ("reference", "reference")))
