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


WORDS = """
sentence "Draw {n: number} card[s] and lose {loss: number} might." for Piece:
  reminder "It draws."
sentence "Gain {n: signed number}/{n2: signed number} on a roll of 6." for Piece:
  reminder "It grows."
"""


@pytest.mark.parametrize(
    ("line", "name", "value", "expected"),
    [
        ("Draw two cards and lose 3 might.", "Imp.n", 1, "Draw one card and lose 3 might."),
        ("Draw 1 card and lose 3 might.", "Imp.#1", 12, "Draw 12 cards and lose 3 might."),
        ("Draw 1 card and lose 1 might.", "Imp.loss", 2, "Draw 1 card and lose 2 might."),
        ("Gain +1/−1 on a roll of 6.", "Imp.#2", 2, "Gain +1/+2 on a roll of 6."),
        ("Venom (+1, 1-3)", "Imp.#2", 2, "Venom (+1, 2-3)"),
    ],
)
def test_a_number_in_the_text_is_written_as_the_author_would_write_it(line, name, value, expected):
    files = {"a.rules": RULES + WORDS, "a.cards": f"card Imp\n  Beast\n  Might 1\n  • {line}\n"}
    project = cached_project([{"name": file, "text": text, "bundled": False} for file, text in files.items()])
    assert not project.has_errors, project.diagnostics
    card = project.pool.cards["imp"]
    (dial,) = [dial for dial in dials(card, project.rules, every_number=True) if name in dial.names]
    changed = project.with_cards(rewritten(card.block, [dial.set_to(value)]))
    assert changed.pool.cards["imp"].lines[0].text.typed == dial.line_with(value) == expected
