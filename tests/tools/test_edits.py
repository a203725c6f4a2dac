import pytest

from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import bundled_games, gather
from cardwright_tools.edits import dials, rewritten

RULES = """define game dials
default kind Piece
die d6: 1..6
kind Piece up to 4:
  printed Might, Reach = 1
  faces up to 2
  parts attack of Blow as blows
kind Blow up to 4:
  printed Harm, Speed = 0
type Beast of Piece
keyword "Venom ({bonus: signed number}, {chance: range of d6})":
  reminder "It stings."
mode fight:
  players 2
  play: declare draw
"""
CARD = """card Asp
\tBeast
\tMight 2
\t• Venom (+1,
\t\t1-3)
\t# A comment.
\tattack Bite
\t\tHarm 4
\tface Young
\tface Old
\t\tMight 5
"""


def numbers(project):
    young, old = project.pool.cards["asp"].faces
    sides = {"young": young, "old": old, "bite": young.parts[0].common}
    stats = {
        f"{name} {stat}": found.value for name, side in sides.items() for stat, found in side.stats.items()
    }
    return {**stats, "line": young.lines[0].text.typed}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("Asp.Might", {"young Might": 6}),
        ("Asp (Young).Might", {"young Might": 6}),
        ("Asp (Old).Might", {"old Might": 6}),
        ("Asp (Old).Reach", {"old Reach": 6}),
        ("Asp.Reach", {"young Reach": 6, "old Reach": 6}),
        ("Asp.Bite.Harm", {"bite Harm": 6}),
        ("Asp.Bite.Speed", {"bite Speed": 6}),
        ("Asp.Venom.bonus", {"line": "Venom (+6, 1-3)"}),
        ("Asp.Venom.chance", {"line": "Venom (+1, 1-6)"}),
    ],
)
def test_a_dial_changes_its_number_and_no_other(name, changes):
    files = {"a.rules": RULES, "a.cards": CARD}
    project = cached_project([{"name": file, "text": text, "bundled": False} for file, text in files.items()])
    card = project.pool.cards["asp"]
    (dial,) = [dial for dial in dials(card, project.rules) if dial.names[0] == name]
    changed = project.with_cards(rewritten(card.block, [dial.set_to(6)]))
    assert not changed.has_errors, changed.diagnostics
    assert numbers(changed) == {**numbers(project), **changes}


@pytest.mark.parametrize("game", bundled_games())
def test_every_bundled_card_means_the_same_when_written_again(game):
    project = cached_project(gather([game]))
    again = project.with_cards("".join(rewritten(card.block, []) for card in project.pool.cards.values()))
    for name, card in project.pool.cards.items():
        assert meaning(again.pool.cards[name]) == meaning(card)


def meaning(card):
    return [
        (
            face.name,
            face.mask,
            {name: stat.value for name, stat in face.stats.items()},
            [(line.text.typed, line.reading.phrase) for line in face.lines],
            [(part.name, meaning(part)) for part in face.parts],
        )
        for face in card.faces
    ]
