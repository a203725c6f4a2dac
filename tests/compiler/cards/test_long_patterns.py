"""A pattern is read in every one of its spellings, however many there are."""

from random import Random

import pytest

from small_games import card, errors, said

WORDS = [f"w{letter}" for letter in "abcdefghijklmnopqrstuvwx"]
PATTERNS = {
    "spaces before": "Go" + "".join(f"[ {word} {{{word}: 1..9 = 0}}]" for word in WORDS),
    "spaces after": "Go " + "".join(f"[{word} {{{word}: 1..9 = 0}} ]" for word in WORDS) + ".",
}
TELLS = '  stacks\n  on dawn: say "' + "".join(f"{{{word}}}" for word in WORDS) + '"\nevent dawn'


@pytest.mark.parametrize("name", PATTERNS)
def test_each_optional_slot_is_filled_or_left_out(name):
    dice = Random(1)
    rows = [[0] * 24, [7] * 24, *([dice.choice((0, 0, 3, 9)) for _ in WORDS] for _ in range(10))]
    lines = ["Go" + "".join(f" {w} {n}" for w, n in zip(WORDS, row, strict=True) if n) for row in rows]
    told = said("dawn", f'keyword "{PATTERNS[name]}":\n{TELLS}', lines)
    assert told == ["".join(map(str, row)) for row in rows]


def test_alternatives_are_read_to_the_last_and_nothing_else_is():
    rules = 'keyword "' + " ".join(f"<{word}|{word}z>[s]" for word in WORDS) + '"'
    last = " ".join(f"{word}zs" for word in WORDS)
    assert not errors("nothing", rules, card("Ann", last))
    for wrong in (last.replace("wmzs ", ""), last.replace("wmzs", "wmz s"), f"{last} wa"):
        assert [found.code for found in errors("nothing", rules, card("Ann", wrong))] == ["unknown-phrase"]


def test_one_word_with_endless_spellings_is_refused():
    (found,) = errors("nothing", 'keyword "a' + "[b][c]" * 15 + '"')
    assert found.code == "limit"
