"""Writes one draft of a reading in house wording, and notes the liberties that it took to read well."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import NamedTuple

from ..model.phrases import Sense, SlotForm
from .grammar import CLOSE, OPEN
from .idioms import Idioms
from .pool import Reading
from .senses import Senses, is_given
from .spelling import Inner, Part, plural_verb

Liberty = Hashable
"""A change to the phrases' own words. The grammar may not read it as it is meant, so each can be forgone."""

_GIVING = re.compile(r"\b(has|have|gains|gain) $")
_ABOUT_THIS = re.compile(r"(?:this|it) (?!and\b|or\b)([a-z][\w']*)(.*)", re.DOTALL)
_BOTH = re.compile(r"\bboth (?:(?! and ).)+ and $")
_ARTICLE = re.compile(r"\b(?:a|an) (?=([^\W\d]\w*))")
_MOST_QUOTES = 2


class _Place(NamedTuple):
    path: tuple[int, ...] = ()
    quotes: int = 0
    this: str = ""  # the word for "this", in a line that is given without quotes to some other piece
    is_plural: bool = False  # whether that is several pieces


class Draft:
    def __init__(self, senses: Senses, idioms: Idioms, reading: Reading, forgone: frozenset[Liberty]) -> None:
        self._senses, self._forgone = senses, forgone
        self._spell = idioms.speller(lambda found, idiom: self._takes(id(found), idiom))
        self._about_this: dict[int, bool] = {}
        self.liberties: list[Liberty] = []
        self.text = self._finished(self._written(reading, False, _Place()))
        if senses.phrase(reading).vocabulary == "sentence" and self.text[-1:] not in (".", "!"):
            self.text += "."

    def _takes(self, *liberty: Hashable) -> bool:
        if liberty not in self._forgone and liberty not in self.liberties:
            self.liberties.append(liberty)
        return liberty not in self._forgone

    def _finished(self, text: str) -> str:
        text = " ".join(text.replace(OPEN, "").replace(CLOSE, "").split())
        text = _ARTICLE.sub(self._article, text)
        text = re.sub(r"(?:^|(?<=\. )|(?<=• ))[a-z]", lambda first: first[0].upper(), text)
        return re.sub(r" (?=[,.:;]\s|[,.]$|'s\b)", "", text)

    def _article(self, found: re.Match[str]) -> str:
        word = found[1].lower()
        is_vowel = word[0] in "aeiou" and not word.startswith(("uni", "one", "use"))
        fitting = "an " if is_vowel else "a "
        return fitting if fitting == found[0] or self._takes("article") else found[0]

    def _written(self, reading: Reading, is_plural: bool, place: _Place) -> str:
        phrase = self._senses.phrase(reading)
        if place.this and Sense.THIS in phrase.clauses.means and phrase.vocabulary == "group":
            return place.this
        parts = self._spell(reading, is_plural)
        if (sentences := self._as_sentences(parts, place)) is not None:
            return sentences
        text = ""
        for number, part in enumerate(parts):
            within = place._replace(path=(*place.path, number))
            if not isinstance(part, Inner):
                agrees = part.agreeing not in ("", part.text) and self._takes(within.path, "agreement")
                text += part.agreeing if agrees else part.text
            elif part.slot.form == SlotForm.KEYWORD:
                text = self._with_line(text, part, self._is_for_this(reading), within)
            else:
                text += self._written(part.reading, part.is_plural, within)
        return text

    def _as_sentences(self, parts: list[Part], place: _Place) -> str | None:
        """Two lines that one bullet holds are two sentences, unless each says something of this."""
        lines = _two_lines(parts)
        if all(map(self._is_about_this, lines)) or not self._takes(place.path, "sentences"):
            return None
        places = (place._replace(path=(*place.path, -1 - n)) for n in range(len(lines)))
        texts = (self._written(line, False, at) for line, at in zip(lines, places, strict=True))
        return ". ".join(texts)

    def _is_about_this(self, line: Reading) -> bool:
        if self._senses.phrase(line).vocabulary == "keyword":
            return True
        if id(line) not in self._about_this:
            parts = self._spell(line, False)
            while isinstance(first := parts[0], Inner) and first.slot.form != SlotForm.KEYWORD:
                parts = [*self._spell(first.reading, False), *parts[1:]]
            is_about = not isinstance(first, Inner) and first.text.lower() == "this"
            self._about_this[id(line)] = is_about and all(map(self._is_about_this, _two_lines(parts)))
        return self._about_this[id(line)]

    def _is_for_this(self, giving: Reading) -> bool:
        who = self._senses.named(giving, "who")
        return who is None or Sense.THIS in self._senses.of(self._senses.bare(who))

    def _with_line(self, before: str, line: Inner, is_for_this: bool, place: _Place) -> str:
        """The text so far, and a line that it gives: "has" and "this can't attack" make "can't attack"."""
        reading, verb, rest = line.reading, "has", None
        giving = _GIVING.search(before)
        if self._senses.phrase(reading).vocabulary == "keyword":
            rest = " " + self._written(reading, False, place._replace(this=""))
        elif line.slot.spelt_as:
            return before + self._written(reading, False, place)
        elif self._may_run_on(line, is_for_this) and self._takes(place.path, "unquoted"):
            this = "it" if is_given(line.slot) and not is_for_this else place.this
            is_plural = giving[1] in ("have", "gain") if giving else place.is_plural
            text = self._written(reading, False, place._replace(this=this, is_plural=is_plural))
            if found := _ABOUT_THIS.fullmatch(text):
                verb, rest = found.groups()
        # The quotes may count, so a keyword may need them too.
        if rest is None or (reading.quoted and not self._takes(place.path, "unquoted")):
            return before + self._quoted(reading, place)
        if giving:
            if verb == "has":
                return before + rest.lstrip()
            verb = plural_verb(verb) if giving[1] in ("have", "gain") else verb
            return before[: giving.start()] + verb + rest
        if before.endswith(" and "):
            is_second = re.match(r"(?:this|it) has ", before) and " and " not in before[:-5]
            goes_on = verb == "has" and (is_second or _BOTH.search(before))
            verb = plural_verb(verb) if place.is_plural else verb
            return before + (rest.lstrip() if goes_on else verb + rest)
        return before + (rest.lstrip() if verb == "has" else self._quoted(reading, place))

    def _may_run_on(self, line: Inner, is_for_this: bool) -> bool:
        """A line that speaks of its holder again is clearer in the quotes that its author gave it."""
        mentions = sum(Sense.THIS in self._senses.of(found) for found in line.reading.walk())
        return (is_for_this or not line.reading.quoted or mentions < 2) and self._is_about_this(line.reading)

    def _quoted(self, line: Reading, place: _Place) -> str:
        mark = "\"'"[place.quotes % _MOST_QUOTES]
        text = self._written(line, False, _Place(place.path, place.quotes + 1)).lstrip(f" {OPEN}")
        return f"{mark}{text[:1].upper()}{text[1:]}{mark}"


def _two_lines(parts: list[Part]) -> list[Reading]:
    """Those of "this has A and B"."""
    words = [part.text for part in parts if not isinstance(part, Inner) and part.text.strip()]
    lines = [p.reading for p in parts if isinstance(p, Inner) and p.slot.form == SlotForm.KEYWORD]
    return lines if words == ["this", "has", "and"] and len(lines) == 2 else []
