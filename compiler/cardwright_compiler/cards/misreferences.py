"""Refuses a pronoun that a player would take for something which no pronoun can stand for."""

from __future__ import annotations

import re

from ..model.phrases import Phrase, Sense
from .facts import own_parts
from .pool import Reading
from .referents import Referent, referents
from .senses import Senseless, Senses
from .words import split

NAME_IT = "Name the piece that you mean in its place."
_INDEFINITE = ("a", "an", "any", "another")
_IT_OR_THEY = re.compile(r"\b(it|they)\b", re.IGNORECASE)
_BOTH = re.compile(r"\b(they both|them both|both of them)\b", re.IGNORECASE)
_A_PLAYER_THEN_THEY = re.compile(r"\b(opponent|player)\b(?!').*\bthey\b", re.IGNORECASE)


def check_nothing_is_nearer(
    senses: Senses, line: Reading, word: Reading, referent: Referent, elsewhere: Reading | None
) -> None:
    """`elsewhere` is the last pronoun, if it stood for another piece in a sentence that runs by itself."""
    words, is_this = split(word.text), referent.sense == Sense.THIS
    nearer = None
    if words in (("it",), ("its",)):
        found = elsewhere if elsewhere and is_this else _only_asked_about(senses, line, word, referent)
        nearer = found and f'"{found.text}"'
    elif Sense.PLURAL in senses.of(word) and not referent.is_plural:
        if _BOTH.search(line.text):
            nearer = "two pieces"
        elif is_this and _follows_a_plural(senses, line, word):
            nearer = "the several pieces before it"
        elif is_this and words == ("they",) and _A_PLAYER_THEN_THEY.search(line.text):
            nearer = "a player"
    if nearer:
        message = f'"{word.text}" seems to stand for {nearer}, which it cannot do here.'
        raise Senseless("unknown-pronoun", word, message, NAME_IT)


def check_unspoken_this(senses: Senses, line: Reading) -> None:
    """Some wordings take their subject "it" for this card, which it is not after "when an ally hits"."""
    if not line.phrases & senses.meaning(Sense.THIS) or not _IT_OR_THEY.search(line.text):
        return
    mentions = list(own_parts(senses, line, senses.meaning(Sense.THIS)))
    first = min(mentions, key=lambda found: found.start, default=None)
    if first is None or not first.implied or split(first.text)[0] not in ("it", "they"):
        return
    if len(split(first.text)) == 1:
        return  # A pronoun, which has been checked.
    for other in referents(senses, line):
        if (
            other.sense in (Sense.DOER, Sense.UNDERGOER)
            and other.is_spoken
            and other.words.end <= first.start
        ):
            message = f'This seems to be said of "{other.words.text}", and can be said only of this card.'
            raise Senseless("unknown-pronoun", first, message, "Name the piece that you mean.")


def _only_asked_about(senses: Senses, line: Reading, word: Reading, referent: Referent) -> Reading | None:
    """ "If an enemy is poisoned" asks whether there is one, and picks none."""
    mentions = [referent.words] if referent.is_spoken else []
    if referent.sense == Sense.THIS:
        mentions = [found for found in line.those(senses.meaning(Sense.THIS)) if not found.implied]
    since = max((found.start for found in mentions if found.start < word.start), default=-1)
    for condition in line.those(senses.such(_is_a_condition)):
        if condition.end > word.start or split(condition.text)[0] not in _INDEFINITE:
            continue
        # After "if a Hero is behind this", "it" is still this card. After "if an enemy is", it may not be.
        is_of_an_enemy = bool(condition.phrases & senses.meaning(Sense.ENEMY))
        if since < (condition.end if is_of_an_enemy else condition.start):
            return condition
    return None


def _follows_a_plural(senses: Senses, line: Reading, word: Reading) -> bool:
    """Whether the line has named several pieces, and not this card, before the word."""
    earlier = [
        senses.of(found)
        for found in line.those(senses.meaning(Sense.THIS, Sense.PLURAL))
        if found.end <= word.start and not (found.implied and Sense.THIS in senses.of(found))
    ]
    return any(Sense.NAMED in means for means in earlier) and not any(
        Sense.THIS in means for means in earlier
    )


def _is_a_condition(phrase: Phrase) -> bool:
    return phrase.vocabulary == "condition"
