"""The slips of someone writing a first game each draw one error, which says what to type."""

import pytest

FILES = {
    "ships.rules": """define game ships
use seats
kind Ship up to 8:
  printed Guns: 1..6
  afloat: flag
type Sloop of Ship
die d6: 1..6
state round: 0..20
to fire(s: Ship):
  if s rolls d6 for "a hit" <= s.Guns: declare winner opponent(s.owner)
mode battle:
  play:
    for s in Ship:
      round += 1
      fire(s)
keyword "Proud":
  reminder "It does nothing."
""",
    "ships.cards": "card Tern\n  Sloop\n  Guns 3\narmy Fleet\n  2x Tern\n",
    "ships.scenarios": "game ships\nscenario A start\n  given Tern against Tern\n  expect play goes on\n",
}


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("define game", "game", '"define game ships"'),
        ("use seats", "", '"use seats"'),
        ("die d6: 1..6", "", '"die d6: 1..6"'),
        ("die d6: 1..6", "die d6", '"die d6: 1..6"'),
        ("Guns: 1..6", "Guns: 1-6", '".."'),
        ("afloat: flag", "afloat: bool", 'Write "flag"'),
        ("to fire(s: Ship)", "def fire(s)", 'Write "to"'),
        ("fire(s: Ship)", "fire(s)", "a type"),
        ("rolls d6", "rolls 2d6", '"2 of d6"'),
        ('"a hit"', "'a hit'", "double quotes"),
        ("<= s.Guns", "<= s.Guns && s.afloat", '"and"'),
        ("if s rolls", "if !s rolls", '"not"'),
        ("round += 1", "round++", '"+= 1"'),
        ("round += 1", "round += 1 // next", '"#"'),
        ("round += 1", "elif round > 1: skip", '"else if"'),
        ("round += 1", "volleys = 2", '"let volleys = ..."'),
        ("round += 1", "ruond = 2", 'Did you mean "round"?'),
        ("round += 1", "break", '"stop"'),
        ("round += 1", "s.afloat = False", '"false"'),
        ("Guns 3", "Guns 3\n  Long Guns 1", 'begin it with "•"'),
        ("play goes on", "Tern wins", '"expect Player 1 wins"'),
        ("against", "vs", '"against"'),
    ],
)
def test_the_error_says_what_to_type(cli, tmp_path, right, wrong, advice):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text.replace(right, wrong))
    ran = cli("test", tmp_path, "--engine", "reference")
    assert (ran.status, ran.err.count("error[")) == (1, 1), ran.err
    assert advice in ran.err
