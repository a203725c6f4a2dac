"""Lists the things in a line that a later word could refer to."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from ..model.phrases import Sense
from .pool import Reading
from .senses import Senses, is_given, supplied
from .words import split

_HEADS = ("group", "class", "noun", "qualities", "quality", "predicate")
_REFERRING = (Sense.THIS, Sense.DOER, Sense.UNDERGOER, Sense.CHOOSER, Sense.NAMED)
_ROLES = {"who": Sense.DOER, "whom": Sense.UNDERGOER}
"""The slots of a trigger, or of other words for an event, that say who takes part."""


@dataclass(frozen=True, eq=False)
class Referent:
    words: Reading
    sense: Sense  # THIS, DOER, UNDERGOER, CHOOSER or NAMED
    is_spoken: bool = True
    is_nested: bool = False  # it only helps to describe another
    is_plural: bool = False
    side: Sense | None = None
    traits: frozenset[Hashable] = frozenset()

    @property
    def is_one_by_one(self) -> bool:
        is_group = self.is_plural and self.sense == Sense.NAMED
        return is_group and split(self.words.text)[0] in ("each", "every", "any")

    @property
    def key(self) -> Hashable:
        """The same for two mentions of one thing."""
        if self.sense == Sense.CHOOSER:
            return self.words.start, self.words.end
        return self.words.identity if self.sense == Sense.NAMED else self.sense


def referents(senses: Senses, reading: Reading, is_nested: bool = False) -> Iterator[Referent]:
    means, skipped = senses.of(reading), []
    is_trigger = senses.phrase(reading).vocabulary == "trigger"
    if Sense.THIS in means:
        yield Referent(reading, Sense.THIS, is_nested=is_nested, side=Sense.FRIEND)
    for name, role in _ROLES.items():
        if role not in means:
            continue
        found = senses.named(reading, name)
        if (role == Sense.DOER and Sense.THIS in means) or not (found or is_trigger):
            continue
        if found is None or (_is_untyped(found) and not senses.of(senses.bare(found))):
            yield Referent(reading, role, is_spoken=False)
        elif not senses.of(bare := senses.bare(found)) & {Sense.THIS, Sense.PRONOUN}:
            skipped.append(found)
            yield described(senses, found, role)
            for _, inner in senses.inner(bare):
                yield from referents(senses, inner, True)
    for sense in () if is_trigger else sorted(means & {Sense.CHOOSER, Sense.NAMED}):
        yield described(senses, reading, Sense(sense), is_nested)
    is_nested |= not is_trigger and bool(means & {Sense.CHOOSER, Sense.NAMED, Sense.OTHER})
    referring = senses.meaning(*_REFERRING)
    for slot, inner in senses.inner(reading):
        if inner.phrases & referring and not inner.quoted and all(inner is not other for other in skipped):
            found_within = referents(senses, inner, is_nested)
            # The "this" of a given line is whoever has it, and the line names that piece already.
            yield from (r for r in found_within if not (is_given(slot) and r.sense == Sense.THIS))


def _is_untyped(reading: Reading) -> bool:
    return all(found.implied for found in reading.walk())


def described(senses: Senses, words: Reading, sense: Sense, is_nested: bool = False) -> Referent:
    heads = list(_heads(senses, words))
    means = frozenset().union(*map(senses.of, heads))
    side = Sense.ENEMY if Sense.ENEMY in means else Sense.FRIEND if Sense.FRIEND in means else None
    traits = frozenset(
        found.identity
        for found in heads
        if not any(senses.inner(found)) and (found.fills or Sense.NOUN not in senses.of(found))
    )
    is_plural = Sense.PLURAL in senses.of(senses.bare(words)) and sense != Sense.PRONOUN
    return Referent(words, sense, True, is_nested, is_plural, side, traits)


def _heads(senses: Senses, reading: Reading) -> Iterator[Reading]:
    """A noun and the words before it."""
    yield reading
    for slot, inner in senses.inner(reading):
        if slot.of in _HEADS and slot.name != "others":
            yield from _heads(senses, inner)


def chosen_first(senses: Senses, reading: Reading, choice: Reading, word: Reading) -> Reading:
    """In "destroy an enemy if it is damaged", the choice is made before the question is asked."""

    def holds_both(found: Reading) -> bool:
        places = {(inner.start, inner.end) for inner in found.walk()}
        return {(choice.start, choice.end), (word.start, word.end)} <= places

    changed = reading.with_inner(
        lambda _, inner: chosen_first(senses, inner, choice, word) if holds_both(inner) else inner
    )
    vocabularies = senses.phrase(reading).vocabulary, senses.phrase(choice).vocabulary
    if changed is not reading or vocabularies != ("steps", "target"):
        return changed
    choosing = supplied(senses.phrases(Sense.CHOOSING)[0], choice, choice)
    return supplied(senses.phrases(Sense.SEQUENCE)[0], reading, choosing, reading)
