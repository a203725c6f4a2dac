"""Events, values, offers, and the phrases that hook into them."""

import pytest

from small_games import card, notes, said, start

HOOKS = """
event hit(victim: Unit, points: number):
  say "{victim} takes {points}"
event dawn
value power(unit: Unit): number = 10
action turn(unit: Unit)
vocabulary effect acts
effect "say {n: number}": say "{this}:{n}"
"""
POWERS = 'say "{power(ann)} {power(bob)}"\n'


def told(play, rules, *ann, **named):
    return said(play, HOOKS + rules, ann, **named)


def test_an_event_runs_before_handlers_then_its_body_then_on_handlers():
    rules = 'on hit(_, n): say "after {n}"\nbefore hit(_, n): n += 1'
    assert told("hit(ann, 1)", rules) == ["Ann takes 2", "after 2"]


def test_a_cancelled_event_gives_false_and_is_heard_by_no_later_handler():
    rules = """
keyword "Shield":
  before hit(this, _): cancel
before hit at 1: say "late"
on hit: say "after"
"""
    found = told('if not hit(ann, 1): say "missed"\nif hit(bob, 1): say "landed"', rules, "Shield")
    assert found == ['The event "hit" is prevented', "missed", "late", "Bob takes 1", "after", "landed"]


def test_an_event_raised_by_a_handler_resolves_at_once():
    rules = 'on dawn at 1:\n  hit(ann, 1)\n  say "first"\non dawn at 2: say "second"'
    assert told("dawn", rules) == ["Ann takes 1", "first", "second"]


def test_handlers_run_by_order_then_rules_then_text_then_piece_then_line():
    rules = """
keyword "Zeal {n: number}":
  on dawn: say "Z{n}"
keyword "Awe {n: number}":
  stacks
  on dawn: say "A{n}"
keyword "Early":
  on dawn at -1:
    say "early"
    give "Awe 0" to ann until calm
on dawn: say "rule"
on dawn at 1: say "last"
"""
    found = told("dawn", rules, "Zeal 1", "Awe 3", "Awe 2", bob=["Awe 1", "Early"])
    assert found == ["early", "rule", "A3", "A2", "A0", "A1", "Z1", "last"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (["multiply by 2", "add 3", "set to 4", "subtract 1"], 12),
        (["at most 20", "at least 30"], 20),
        (["at least 30", "multiply by 2"], 30),
        (["add result"], 20),
    ],
)
def test_changes_apply_in_the_order_of_their_kinds(changes, expected):
    rules = "".join(f"change power(_): {change}\n" for change in changes)
    assert told('say "{power(ann)}"', rules) == [str(expected)]


def test_at_comes_before_the_kind_of_a_change():
    assert told(POWERS, "change power(_) at 1: add 1\nchange power(_): multiply by 2") == ["21 21"]


def test_a_shown_value_tells_who_changed_it():
    rules = 'value speed(u: Unit): number shown as "pace" = 1\nkeyword "Quick":\n  change speed(this): add 2'
    texts = [event.text for event in start("total = 1\nlet x = speed(ann)", rules, ["Quick"]).events()]
    assert any("Quick" in text and "changes pace from 1 to 3" in text for text in texts)


def test_a_pattern_matches_slots_constants_and_tags():
    rules = """
keyword "Wary {range: range of d6}":
  on hit(_, range): say "in range"
on hit(Red, 3): say "red three"
"""
    found = told("hit(bob, 3)\nbob.tags += Red\nhit(bob, 3)\nhit(bob, 2)", rules, "Wary 1-2")
    assert found == ["Bob takes 3", "Bob takes 3", "red three", "Bob takes 2", "in range"]


def test_only_a_handler_about_this_works_outside_the_active_set():
    rules = 'keyword "Loud":\n  on dawn: say "dawn"\n  on hit(this, _): say "ouch"'
    assert told("ann.gone = true\ndawn\nhit(ann, 1)", rules, "Loud") == ["Ann takes 1", "ouch"]


def test_a_silenced_piece_loses_its_printed_lines():
    rules = 'each Unit:\n  silenced if this.hurt > 0\nkeyword "Strong":\n  change power(this): add 1'
    assert told(f"{POWERS}ann.hurt = 1\n{POWERS}", rules, "Strong") == ["11 10", "10 10"]


STRONG = 'keyword "Strong {n: number}":\n  change power(this): add n\n'


def test_a_grant_lasts_while_its_condition_holds_and_its_piece_is_active():
    rules = STRONG + 'keyword "Leads {k: keyword}":\n  grants k to Unit - this if this.hurt == 0'
    play = f"{POWERS}ann.hurt = 1\n{POWERS}ann.hurt = 0\nann.gone = true\n{POWERS}"
    assert told(play, rules, "Leads Strong 2") == ["10 12", "10 10", "10 10"]


def test_a_plain_keyword_works_once_however_often_a_piece_has_it():
    rules = 'keyword "Big":\n  change power(this): add 1\nkeyword "Aura":\n  grants "Big" to Unit'
    assert told(POWERS, rules, "Big", "Aura", bob=["Aura"]) == ["11 11"]


def test_implied_and_included_lines_count_as_printed():
    rules = STRONG + 'keyword "Giant {n: number}":\n  implies "Strong {n}" if n > 1\n'
    rules += 'keyword "Born {k: keyword}":\n  includes k'
    assert told(POWERS, rules, "Giant 3", bob=["Giant 1", "Born Strong 5"]) == ["13 15"]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [("expire wild", "10 14"), ("expire calm", "10 10"), ("expire all on bob", "10 10")],
)
def test_given_abilities_stack_and_last_until_they_expire(ending, expected):
    rules = STRONG + 'keyword "Bless":\n  on dawn: give "Strong 2" to bob until calm'
    play = f"dawn\ndawn\nann.gone = true\n{POWERS}{ending}\n{POWERS}"
    assert told(play, rules, "Bless") == ["10 14", expected]


def test_a_lasting_ability_knows_its_source_and_pronouns_and_can_end_itself():
    rules = """
pronoun debt: number
keyword "Hex":
  on dawn:
    debt = 7
    give "Hexed" to bob until calm
keyword "Hexed":
  on hit(this, _):
    say "{source(Unit)} {number(you)} {debt}"
    expire this ability
"""
    assert told("dawn\nhit(bob, 1)\nhit(bob, 2)", rules, "Hex") == ["Bob takes 1", "Ann 0 7", "Bob takes 2"]


def test_identical_lasting_abilities_that_end_themselves_all_work_once():
    rules = """
keyword "Hex":
  on dawn: give "Hexed" to bob until calm
keyword "Hexed":
  stacks
  on hit(this, _):
    say "ouch"
    expire this ability
"""
    found = told("dawn\ndawn\ndawn\nhit(bob, 1)\nhit(bob, 2)", rules, "Hex")
    assert found == ["Bob takes 1", "ouch", "ouch", "ouch", "Bob takes 2"]


def test_a_new_gift_renews_only_the_memory_that_asks_for_it():
    rules = """
vocabulary tally acts
tally "counting":
  remember since: 0..9, afresh when given
  remember ever: 0..9
  since += 1
  ever += 1
  say "{since} of {ever}"
keyword "Watch {one: tally} and {other: tally}":
  on hit(this, _):
    do one
    do other
keyword "Hex":
  on dawn: give "Watch counting and counting" to bob until calm
"""
    found = told("dawn\nhit(bob, 1)\nhit(bob, 1)\nexpire calm\ndawn\nhit(bob, 1)", rules, "Hex")
    assert [text for text in found if " of " in text] == [*2 * ["1 of 1"], *2 * ["2 of 2"], *2 * ["1 of 3"]]


def test_a_card_lends_its_lines():
    rules = STRONG + "kind Gear up to 2:\n  bearer: Unit\ntype Item of Gear:\n  lends to this.bearer"
    cards = card("Ann") + card("Bob") + card("Axe", "Strong 4", head="Item")
    found = told(f"{POWERS}Gear(0).bearer = bob\n{POWERS}", rules, cards=cards, sides=["Ann + Axe", "Bob"])
    assert found == ["10 10", "10 14"]


def test_memory_is_kept_for_each_line_on_each_piece():
    rules = """
keyword "Count {step: number}":
  stacks
  remember n: 0..9
  on hit(this, _):
    n += step
    say "{n}"
"""
    found = told("hit(ann, 0)\nhit(ann, 0)\nhit(bob, 0)", rules, "Count 1", "Count 3", bob=["Count 1"])
    assert [text for text in found if text.isdigit()] == ["1", "3", "2", "6", "1"]


def test_slots_hold_what_the_card_says():
    rules = """
vocabulary bar: number fixed
bar "its Might" = this.Might + 1
keyword "Odd {a: signed number} <on|at> {b: range of d6} {c: list of Mood} {d: Cell} {e: bar}[ {f: 1..9}]":
  on dawn: say "{a} {count(b)} {count(c)} {d.row} {e} {number(present(f))}"
keyword "Calls {pup: card of Unit} and fears {foes: name of Unit}":
  on dawn: say "{number(pup.section == spare)} {count(foes)}"
"""
    cards = (
        card("Ann", "Odd -2 at 3+ calm & sly b3 its Might", "Calls Pup and fears Bob")
        + card("Bob")
        + card("Pup")
    )
    assert told("dawn", rules, cards=cards, sides=["Ann", "2x Bob"]) == ["1 2", "-2 4 2 2 2 0"]


SENTENCES = """
pronoun it: Unit = this
trigger "at dawn" = dawn
trigger "when a unit is hit" = hit(victim, _) with it = victim
trigger "as an action":
  offer turn(this): proceed
sentence "{when: trigger}, {what: effect}":
  on when if can(what) preferring worth(what): do what
effect "{one: effect} then name it":
  do one
  say "it is {it}"
effect "strike":
  if total == 0:
    total = 1
    hit(this, 9)
effect "boast {n: number}":
  needs n < 9
  worth n
  say "boast {n}"
"""


def test_a_trigger_runs_its_sentence_if_it_can_be_done():
    assert told("dawn", SENTENCES, "At dawn, boast 9", "At dawn, say 3") == ["Ann:3"]


def test_a_nested_trigger_has_pronouns_of_its_own():
    found = told("hit(bob, 1)", SENTENCES, "When a unit is hit, strike then name it")
    assert found == ["Bob takes 1", "Ann takes 9", "it is Ann", "it is Bob"]


def test_offers_are_options_of_a_menu_and_are_preferred_by_their_worth():
    play = 'if not offered(turn(bob)): say "idle"\nPlayer(0) chooses:\n  any turn(ann): say "done"'
    state = start(play, HOOKS + SENTENCES, [f"As an action, boast {n}" for n in (2, 9, 5)])
    assert len(state.legal_actions()) == 2
    state.playout()
    assert notes(state) == ["idle", "boast 5", "done"]


def test_a_phrase_may_have_the_name_of_its_vocabulary():
    rules = SENTENCES + 'effect "effect":\n  needs total == 0\n  say "done"'
    assert told("dawn", rules, "At dawn, effect") == ["done"]
