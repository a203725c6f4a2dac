"""The forms of English nouns and verbs."""

from __future__ import annotations

import re

_IRREGULAR_PLURALS = {
    "child": "children",
    "foot": "feet",
    "goose": "geese",
    "mouse": "mice",
    "ox": "oxen",
    "die": "dice",
    "undead": "undead",
}


_PRINCIPAL_PARTS = """
    beat beat beaten, become became become, begin began begun, bite bit bitten, bleed bled bled,
    break broke broken, bring brought brought, buy bought bought, cast cast cast, catch caught caught,
    choose chose chosen, come came come, cut cut cut, deal dealt dealt, do did done, draw drew drawn,
    drive drove driven, eat ate eaten, fall fell fallen, fight fought fought, flee fled fled,
    fly flew flown, freeze froze frozen, get got got, give gave given, go went gone, hide hid hidden,
    hit hit hit, hold held held, hurt hurt hurt, leave left left, lose lost lost, make made made,
    put put put, rise rose risen, run ran run, sell sold sold, shoot shot shot, slay slew slain,
    spend spent spent, steal stole stolen, sting stung stung, strike struck struck, take took taken,
    throw threw thrown, win won won
"""
_IRREGULAR_VERBS = {base: forms for base, *forms in map(str.split, _PRINCIPAL_PARTS.split(","))}


def plural(word: str) -> str:
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    for ending, changed in (
        ("(?<!hu)(?<!sha)man", "men"),
        ("(?<=l|r)f|(?<=i)fe|(?<=ie|ea)f", "ves"),
        ("(?<=[^aeiou])y", "ies"),
    ):
        if re.search(f"(?:{ending})$", word):
            return re.sub(f"(?:{ending})$", changed, word)
    return word + ("es" if re.search("(?:s|x|z|ch|sh|hero)$", word) else "s")


def third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(?:s|x|z|ch|sh|o)$", verb) else "s")


def past(verb: str) -> str:
    if verb in _IRREGULAR_VERBS:
        return _IRREGULAR_VERBS[verb][0]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return _before_a_vowel(verb).removesuffix("e") + "ed"


def participle(verb: str) -> str:
    return _IRREGULAR_VERBS[verb][1] if verb in _IRREGULAR_VERBS else past(verb)


def gerund(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    return re.sub("(?<=[^e])e$", "", _before_a_vowel(verb)) + "ing"


def _before_a_vowel(verb: str) -> str:
    """A short last syllable doubles its consonant: stun, stunned."""
    return verb + verb[-1] if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb) else verb
