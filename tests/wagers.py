"""A tiny game whose worths can be worked out by hand. Each side adds a die to its cards' Might."""

from itertools import product
from pathlib import Path

RULES = """define game wager
use seats
default kind Soldier
die d6: 1..6
tags Rarity: Common, Rare
tags Mark: Key, Token

kind Soldier up to 12:
  printed Might: 0..20, Cost: 0..20 = 0

kind Charm up to 8:
  printed Boost: 0..20

type Troop of Soldier
type Trick of Charm
type Riddle of Charm

zone table of Charm
each Player:
  zone hand of Charm seen by owner

value strength(soldier: Soldier): number = soldier.Might
event echoes(soldier: Soldier)
event begins

keyword "Drilled ({bonus: signed number})" for Soldier:
  change strength(this): add bonus
keyword "Lock" for Soldier:
  change strength(this) if any s in troops(this.owner) where s is Key: add 5
keyword "Echo" for Soldier:
  on begins:
    if roll d6 == 6: echoes(this)
  on echoes(this): echoes(this)

function troops(player: Player): set of Soldier = every s in Soldier where s.owner == player
function might(player: Player): number =
  (sum of strength(s) for s in troops(player)) + (sum of c.Boost for c in table where c.owner == player)

mode battle:
  is default
  players 2
  muster player:
    if SIZE_IS_WRONG: refuse "That is no army."
    put (every c in Charm where c.owner == player) into player.hand
  play:
    let ours = roll d6
    let theirs = roll d6
    begins
    for player in Player where player.hand is not empty:
      player chooses:
        "play" for c in player.hand preferring (0 - 1 if c is Riddle else 1): put c into table
        "pass": nothing
    if ours + might(Player(0)) > theirs + might(Player(1)): declare winner Player(0)
    if ours + might(Player(0)) < theirs + might(Player(1)): declare winner Player(1)
"""
UP_TO_THREE = "troops(player) is empty or count(troops(player)) > 3"


def troop(name, might, *lines, tags="", cost=None):
    stats = f"Might {might}" + ("" if cost is None else f", Cost {cost}")
    about = ", ".join(filter(None, ("Troop", tags)))
    return f"card {name}\n  {about}\n  {stats}\n" + "".join(f"  • {line}\n" for line in lines)


def charm(name, boost, type_name="Trick"):
    return f"card {name}\n  {type_name}\n  Boost {boost}\n"


def write_wager(folder: Path, cards, wrong_size=UP_TO_THREE):
    folder.mkdir(exist_ok=True)
    (folder / "wager.rules").write_text(RULES.replace("SIZE_IS_WRONG", wrong_size), "utf-8")
    (folder / "wager.cards").write_text("game wager\n\n" + "\n".join(cards), "utf-8")
    return folder


def score(lead):
    """Of a side that has this much more Might."""
    rolls = [ours + lead - theirs for ours, theirs in product(range(6), repeat=2)]
    return sum((roll > 0) + (roll == 0) / 2 for roll in rolls) / 36
