"""Every word of a Final War sentence counts, unless the line has a synonym in its place."""

import pytest

from cardwright_compiler.cards.interpreter import Setting
from cardwright_compiler.cards.values import Context, Names
from reading import project_of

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
# What may stand for a word with no change of meaning. The empty word is the word left out.
SYNONYMS = {
    "this": {"it", "itself", "", "then", "each"},
    "it": {"this", "itself", "", "then", "each"},
    "itself": {"this"},
    "has": {"have", "gains", "deal"},
    "have": {"has", "gains"},
    "gains": {"has", "have"},
    "each": {"", "a", "the", "combat"},
    "per": {"a", "each"},
    "to": {"on"},
    "hits": {"strike"},
    "+1": {"1"},
    "then": {"and", ""},
    "a": {"an", "1"},
    "when": {"once", "as"},
    "while": {"when"},
    "an": {"a", "1"},
    "the": {"", "this"},
}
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
WORDS = sorted({word.strip(",.").lower() for line in SENTENCES for word in line.split()} | set(STRANGERS))


def meanings(line):
    interpreter = project_of("finalwar").checker.interpreter
    outcome = interpreter.read(line, Setting(("Creature",), Context(Names())))
    return [reading.identity for reading, _ in outcome.meanings]


def variants(line):
    words = line.split()
    for position, typed in enumerate(words):
        word = typed.strip(",.")
        others = sorted({"", *WORDS} - {word.lower()} - SYNONYMS.get(word.lower(), set()))
        for other in others:
            yield " ".join([*words[:position], typed.replace(word, other), *words[position + 1 :]])


@pytest.mark.slow
@pytest.mark.parametrize("line", SENTENCES)
def test_removing_or_changing_a_word_changes_the_meaning_or_is_an_error(line):
    original = meanings(line)
    assert len(original) == 1
    assert [variant for variant in variants(line) if meanings(variant) == original] == []
