"""A tiny game whose muster each test writes. Both sides roll a die and add their cards' Might."""

from pathlib import Path

RULES = """define game draft
use seats
default kind Card
die d6: 1..6
tags Clan: Red, Blue, Green
sections deck

kind Card up to 80:
  printed Might: 0..20, Cost: 0..20

type Soldier of Card
type Captain of Card
type Charm of Card

value strength(card: Card): number = card.Might

keyword "Rally ({{bonus: number}})":
  change strength(this): add bonus * (count(side(this.owner)) - 1)

function side(player: Player): set of Card = every c in Card where c.owner == player
function might(player: Player): number = sum of strength(c) for c in side(player)

mode battle:
  is default
  players 2
  muster player:
    let all = side(player)
{muster}
  play:
{before}
    let ours = roll d6
    let theirs = roll d6
    if ours + might(Player(0)) > theirs + might(Player(1)): declare winner Player(0)
    if ours + might(Player(0)) < theirs + might(Player(1)): declare winner Player(1)
"""
ONE_OF_EACH = 'for c in all where (any o in all - c where o.card == c.card): refuse "{c} is listed twice."'


def card(name, might, cost=0, about="Soldier", line=""):
    return f"card {name}\n  {about}\n  Might {might}, Cost {cost}\n" + (f"  • {line}\n" if line else "")


def write_draft(folder: Path, muster, cards, before="nothing"):
    folder.mkdir(exist_ok=True)
    lines = "\n".join(f"    {line}" for line in muster)
    (folder / "draft.rules").write_text(RULES.format(muster=lines, before=f"    {before}"), "utf-8")
    (folder / "draft.cards").write_text("game draft\n\n" + "\n".join(cards), "utf-8")
    return folder
