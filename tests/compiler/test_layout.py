"""The generated module and the runtime agree on where a match's tables lie."""

import pytest

import cardwright

RULES = """
define game armoury
default kind Knight
die d6: 1..6

kind Knight up to 4:
  parts weapon of Weapon as weapons
kind Weapon up to 8:
  printed Edge
type Soldier of Knight

value bite(weapon: Weapon): number = weapon.Edge

keyword "Keen ({extra: number})" for Weapon:
  change bite(this): add extra

mode duel:
  players 2
  play:
    for knight in Knight:
      for weapon in knight.weapons:
        if roll d6 <= bite(weapon): declare winner knight.owner
"""

CARDS = """
game armoury
card Lancer
  Soldier
  weapon Lance
    Edge 4
    • Keen (2)
"""


@pytest.mark.slow
def test_a_kind_that_the_rules_never_list_has_its_values_remembered(tmp_path):
    (tmp_path / "armoury.rules").write_text(RULES, encoding="utf-8")
    (tmp_path / "armoury.cards").write_text(CARDS, encoding="utf-8")
    game = cardwright.load(tmp_path, engine="compiled")
    assert game.simulate(["Lancer", "Lancer"], battles=50, seed=1).wins == [50, 0]
