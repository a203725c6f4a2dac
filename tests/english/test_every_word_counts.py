"""Every word of a Final War sentence counts."""

import pytest

from reading import meaning

SENTENCES = [
    "While this is damaged, it has +2 PR.",
    "While this is damaged, it has Double Damage.",
    "At the end of each round, heal 1.",
    "When this misses, deal 1 damage to itself.",
    "When this is slain, on 1-6, deal 2 damage to each enemy.",
    "When this hits a Chaotic enemy, this gains +1 PR until the end of the combat.",
    "Other allies have +1 PR.",
    "Undead allies have First Strike.",
    "Once per combat, as an action, deal 2 damage to an enemy of your choice, then heal 1.",
]
ARTICLES = {"a", "an", "the"}
# Words that differ only in grammar.
ALIKE = [ARTICLES, {"has", "have"}, {"gains", "gain"}, {"then", "and"}]
STRANGERS = [
    "not",
    "and",
    "start",
    "twice",
    "3",
    "-1",
    "7-12",
    "ally",
    "enemies",
    "attacks",
    "Triple",
    "purple",
]
SYNONYMOUS = {}
WORDS = sorted({word.strip(",.").lower() for line in SENTENCES for word in line.split()} | set(STRANGERS))


def variants(line):
    words = line.split()
    for position, typed in enumerate(words):
        word = typed.strip(",.")
        others = [] if word.lower() in ARTICLES else [""]
        others += [
            other
            for other in WORDS
            if other.lower() != word.lower() and not any({word.lower(), other} <= group for group in ALIKE)
        ]
        for other in others:
            yield " ".join([*words[:position], typed.replace(word, other), *words[position + 1 :]])


@pytest.mark.slow
@pytest.mark.parametrize("line", SENTENCES)
def test_removing_or_changing_a_word_changes_the_meaning_or_is_an_error(line):
    original = meaning(line)
    assert original
    alike = {variant for variant in variants(line) if meaning(variant) == original}
    assert alike == set(SYNONYMOUS.get(line, ()))
