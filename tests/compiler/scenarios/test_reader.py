import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.scenarios.model import Step
from cardwright_compiler.scenarios.reader import read_scenarios
from cardwright_compiler.scenarios.texts import contains, reads


def read(text):
    report = Report()
    return read_scenarios(SourceFile("a.scenarios", text), report), report.diagnostics


def script(*lines):
    (scenario,), faults = read("scenario One\n" + "".join(f"  {line}\n" for line in lines))
    assert not faults
    return [
        (line.verb, line.who, line.text)
        if isinstance(line, Step)
        else (line.form, line.who, line.text, line.negated)
        for line in scenario.script
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Ogre #2 rolls 3, 12", [("rolls", "Ogre #2", "3"), ("rolls", "Ogre #2", "12")]),
        ("Set rolls 3", [("rolls", "Set", "3")]),
        ("Draw Bridge rolls 3", [("rolls", "Draw Bridge", "3")]),
        ("Army Ants rolls 3", [("rolls", "Army Ants", "3")]),
        ('draw "A + B" + C', [("draw", "", '"A + B"'), ("draw", "", "C")]),
        (
            "PLAYER 2 Chooses a rolls b; c",
            [("chooses", "PLAYER 2", "a rolls b"), ("chooses", "PLAYER 2", "c")],
        ),
        ("after Ogre rolls 3, or so", [("after", "", "Ogre rolls 3, or so")]),
        ('expect not told “a "b" c”', [("told", "", 'a "b" c', True)]),
        ("expect Player 1 cannot choose to roll", [("can_choose", "Player 1", "to roll", True)]),
        ("expect Player 1 to roll", [("to_roll", "Player 1", "", False)]),
        ('expect line "Rage" is notable', [("labelled", "Rage", "notable", False)]),
        ("expect Player 1 has wins 2", [("fact", "", "Player 1 has wins 2", False)]),
        ("expect Ogre has damage 1,\n\t\tspace b3", [("fact", "", "Ogre has damage 1, space b3", False)]),
    ],
)
def test_a_line_is_read_whatever_the_names_in_it(line, expected):
    assert script(line) == expected


@pytest.mark.parametrize(
    ("body", "code", "line", "hint"),
    [
        ("  expcet a draw", "syntax", 2, "expect FACT"),
        ("  Ogre rolls 3,,4", "syntax", 2, "WHO rolls"),
        ('  expect told ""', "syntax", 2, "expect"),
        ("  Ogre chooses to flee", "syntax", 2, "Player 1 chooses"),
        ("  expect a draw\n  given round is 2", "late-given", 3, "Move it"),
        ("  mode a\n  mode b\n  expect a draw", "duplicate", 3, "Remove"),
        ("  given A against B", "empty-scenario", 1, "expect"),
    ],
)
def test_a_mistake_is_located_and_hides_no_other_scenario(body, code, line, hint):
    scenarios, (fault,) = read(f"scenario Bad\n{body}\nscenario Good\n  expect a draw\n")
    assert (fault.code, fault.line) == (code, line)
    assert hint in fault.hint
    assert [scenario.name for scenario in scenarios] == ["Good"]


def test_texts_match_whole_numbers_and_first_copies():
    assert contains("Round 1 ends", "round 1")
    assert not contains("Round 12 ends", "round 1")
    assert not contains("takes 12 damage", "2 damage")
    assert contains("hit Ogre hard", "Ogre #1")
    assert not contains("hit Ogre #2", "Ogre #1")
    assert reads("Kilop, Horselord", '"kilop,  horselord" #1')


WORDS = 'scenario card army given expect rolls chooses draw set = Player 1 " , ; + that told not • \n \n\t #'


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(" "), "\n ", "\x1c", "İ"]) | st.text(max_size=3), max_size=25))
def test_any_text_gives_scenarios_or_located_errors(words):
    text = "scenario A\n  " + " ".join(words)
    scenarios, faults = read(text)
    assert scenarios or faults
    assert all(1 <= fault.line <= text.count("\n") + 1 and str(fault) for fault in faults)
