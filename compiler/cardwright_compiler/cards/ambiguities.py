"""Refuses lines that have one reading in the grammar, which is not the one that players would take."""

from __future__ import annotations

from ..model.phrases import Phrase, Sense, Words
from .facts import own_parts
from .pool import Reading
from .senses import Senseless, Senses
from .words import split

_TAKING_AWAY = {"lose", "loses", "ignore", "ignores", "immune", "use", "benefit"}
_AND = len(", and ")
_OPENERS = {
    "while",
    "whilst",
    "if",
    "unless",
    "when",
    "whenever",
    "after",
    "as",
    "at",
    "in",
    "during",
    "from",
}


def check_first_time(senses: Senses, line: Reading) -> None:
    """ "When an ally attacks for the first time" is once for each ally, and a line keeps one count."""
    if "for the first time" not in line.text.lower():
        return
    for trigger in line.those(senses.such(_is_a_trigger)):
        if f"{trigger.text} for the first time".lower() not in line.text.lower():
            continue
        spoken = [found for found in trigger.those(senses.such(_names_pieces)) if not found.implied]
        subject = min(spoken, key=lambda found: found.start, default=None)
        if subject and senses.named(subject, "members") and senses.phrase(subject).vocabulary == "someone":
            message = f'This would be the first time for each "{subject.text}", which a card cannot count.'
            hint = (
                'For once in all, begin with "The first time". For once each, give them the line in quotes.'
            )
            raise Senseless("ambiguous-line", subject, message, hint, is_final=True)


def check_keyword_after_a_loss(senses: Senses, line: Reading) -> None:
    """In "loses Flying and Guard", the second keyword is not gained, though it may read as a verb."""
    if " and " not in line.text or not _TAKING_AWAY & set(line.text.lower().split()):
        return
    for keyword in line.walk():
        name, *more = senses.phrase(keyword).patterns[0]
        if more or not isinstance(name, Words) or split(name.text) != split(keyword.text):
            continue
        if senses.phrase(keyword).vocabulary != "keyword" or f"and {keyword.text}" not in line.text:
            continue
        before = (found for found in line.walk() if 0 < keyword.start - found.end <= _AND)
        if any(_TAKING_AWAY & set(found.text.lower().split()[:2]) for found in before):
            message = f'No card can take "{keyword.text}" away.'
            hint = f'If it is gained, write "and has {keyword.text}".'
            raise Senseless("never-acts", keyword, message, hint, is_final=True)


def check_reach_of_an_opening(senses: Senses, line: Reading) -> None:
    """In "in the first round, A and B", B is no line of its own that holds at all times."""
    timed = senses.such(_says_when)
    for joined in line.those(senses.meaning(Sense.JOINED)):
        one, other = (inner for _, inner in senses.inner(joined))
        if not one.phrases & timed or other.phrases & timed or one.quoted:
            continue
        words, last = split(joined.text), split(other.text)
        first = words[: -len(last)]
        if words[-len(last) :] != last or first[-1:] not in (("and",), ("but",)) or "." in first:
            continue
        has_a_heading = ":" in first and any(found.start == joined.start for found in one.those(timed))
        if first[0] in _OPENERS or has_a_heading:
            message = f'The words that open this sentence could be about "{other.text}" too, or not.'
            raise Senseless("ambiguous-line", other, message, "Say it in a sentence of its own.")


def check_after_which(senses: Senses, line: Reading) -> None:
    """In "it gains Guard this round, after which it dies", the rest waits for the round to end."""
    if "after which" not in line.text.lower():
        return
    for sequence in line.those(senses.meaning(Sense.SEQUENCE)):
        opening, *rest = (inner for _, inner in senses.inner(sequence))
        if rest and opening.phrases & senses.meaning(Sense.GIFT) and "after which" in sequence.text.lower():
            message = "This would happen at once, and not when the change before it ends."
            raise Senseless("ambiguous-line", rest[0], message, "Say when it happens.", is_final=True)


def check_slain(senses: Senses, line: Reading) -> None:
    """After "if the target is defeated", there is nobody for "attack again" to attack."""
    if not line.phrases & senses.meaning(Sense.SLAYS):
        return
    for around in line.walk():
        parts = [inner for _, inner in senses.inner(around)]
        if not any(Sense.SLAYS in senses.of(part) for part in parts):
            continue
        for effect in own_parts(senses, around, senses.meaning(Sense.HARM, Sense.HELP, Sense.VICTIM)):
            aimed_at = (senses.bare(inner) for _, inner in senses.inner(effect))
            if Sense.VICTIM in senses.of(effect) or any(
                Sense.UNDERGOER in senses.of(one) for one in aimed_at
            ):
                message = "By then the piece that was slain is gone, so this would do nothing."
                raise Senseless("never-acts", effect, message, "Name the piece that you mean.", is_final=True)


def _is_a_trigger(phrase: Phrase) -> bool:
    return phrase.vocabulary == "trigger"


def _says_when(phrase: Phrase) -> bool:
    return phrase.vocabulary in ("trigger", "condition")


def _names_pieces(phrase: Phrase) -> bool:
    return phrase.vocabulary in ("someone", "group")
