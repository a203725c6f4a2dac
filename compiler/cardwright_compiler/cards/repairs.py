"""Looks for a small edit that makes a line readable, to suggest it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from itertools import islice, product, takewhile
from typing import NamedTuple

from cardwright.contract.names import spoken

from ..model.phrases import LINE, SlotForm
from .chart import Occurrence, Stuck, TooTangled
from .earley import Forest
from .gaps import Gaps
from .grammar import Category
from .interpreter import Interpreter, Setting
from .values import Leaf
from .words import Wording, is_number, split, wording

_MOST_TYPOS = 3
_MOST_FIXES = 3
_MOST_TRIES = 24
_MOST_TRIGGERS = 12
_MOST_EXPECTED = 12
_MARKS = (",", ":", "(", ")", '"')
_LINKS = ("the", "to", "of", "by", "on")
_SUBJECTS = ("this", "it", "he", "she", "they", "you")
_NEGATIONS = ("un", "non", "in", "dis", "de")
_LITTLE_WORDS = (",", ";", ":", "the", "then", "also", "immediately", "simply", "just")
_LONGEST_GUESS = {"number": 2, "signed": 2, "range": 3, "member": 2, "list": 7}


class Respelling(NamedTuple):
    position: int  # of the first misspelt word
    text: str
    is_sure: bool  # each was no word of the game, and only a slip away from one


def is_slip(typed: str, meant: str) -> bool:
    """Whether one wrong, missing, extra or swapped letter or space makes the one from the other."""
    start = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(typed, meant, strict=False))))
    one, other = typed[start:], meant[start:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


class Repairs:
    def __init__(self, interpreter: Interpreter) -> None:
        self._parser, self._read, self._reads = interpreter.parser, interpreter.read, interpreter.reads
        self._gaps = Gaps(self._parser)
        self._close_to = lru_cache(_MOST_TRIES)(self._find_close_to)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Each word that the game knows, as the game spells it."""
        rules, core, known = self._parser.rules, self._parser.core, self._parser.english.words
        domains = {leaf.of for leaf in core.leaves}
        names = [
            spoken(name) for of in sorted(domains & set(rules.domains)) for name in rules.domains[of].members
        ]
        found = {word: word for word in sorted(known) if word.isalpha()}
        for text in (*dict.fromkeys(map(core.shown, core.forms)), *names):
            line = wording(text)
            for position, word in enumerate(line.words):
                if word.isalpha() and (word in known or text in names):
                    typed = line.typed(position, position + 1)
                    found[word] = typed if typed.isupper() and len(typed) > 1 else word
        return found

    def respelt(self, line: Wording, setting: Setting) -> Respelling | None:
        """The line with each misspelt word put right."""
        letters = [n for n, word in enumerate(line.words) if word.isalpha()]
        own = split(setting.context.own_name)
        unknown = [n for n in letters if line.words[n] not in self._spellings and line.words[n] not in own]
        misspelt = [n for n in unknown[: 2 * _MOST_TYPOS] if self._close_to(line.words[n])]
        groups = [*([misspelt] if 1 < len(misspelt) <= _MOST_TYPOS else []), *([n] for n in misspelt)]
        # A slip may make another word of the game, near where reading stops.
        stuck = self._gaps.stuck(line.words, setting).position
        near = sorted((n for n in letters if n not in unknown), key=lambda n: abs(n - stuck))
        groups += [[n] for n in near[:_MOST_TYPOS] if len(line.words[n]) > 2]
        edits = (
            dict(zip(group, words, strict=True))
            for group in groups
            for words in product(*(self._close_to(line.words[n]) for n in group))
        )
        for edit in islice(edits, _MOST_TRIES):
            if self._reads(text := self._edited(line, edit), setting):
                is_sure = all(n in unknown and is_slip(line.words[n], word) for n, word in edit.items())
                return Respelling(min(edit), text, is_sure)
        return None

    def _find_close_to(self, word: str) -> list[str]:
        cutoff = 0.75 if word in self._spellings else 0.6
        close = difflib.get_close_matches(word[:40], self._spellings, 4, cutoff)
        # People seldom get the first letter wrong, so such a word must be closer.
        closer = difflib.get_close_matches(word[:40], close, 4, 0.75)
        close = [other for other in close if other[0] == word[0] or other in closer]
        swapped = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(min(len(word), 40) - 1))
        parted = (f"{word[:n]} {word[n:]}" for n in range(1, min(len(word), 40)))
        plain = [
            text for text in (*swapped, *parted) if all(part in self._spellings for part in text.split())
        ]
        # "Unfriendly" is no slip for "friendly".
        close = [other for other in close if not _is_opposite(word, other)]
        found = [other for other in dict.fromkeys((*plain, *close)) if other != word]
        return sorted(found, key=lambda other: not is_slip(word, other))

    def _edited(self, line: Wording, edit: dict[int, str]) -> str:
        text = line.text
        for position, new in sorted(edit.items(), reverse=True):
            start, end = line.places[position]
            words = [self._spellings.get(word, word) for word in new.split()]
            words = [word[0].upper() + word[1:] for word in words] if text[start].isupper() else words
            text = text[:start] + " ".join(words) + text[end:]
        return " ".join(text.split())

    def with_a_trigger(self, line: Wording, setting: Setting) -> list[str]:
        """The line after a trigger, if that is all that it lacks. A card that is played needs none."""
        rest = line.typed(0, len(line.words))
        rest = rest if rest[1:2].isupper() else rest[0].lower() + rest[1:]
        whens = [] if setting.is_played else self._plain_phrases("trigger", setting)
        texts = (f"{when[0].upper()}{when[1:]}, {rest}." for when in whens[:_MOST_TRIGGERS])
        return list(islice((text for text in texts if self._reads(text, setting)), _MOST_FIXES))

    def with_a_duration(self, text: str, end: int, setting: Setting) -> list[str]:
        texts = (f"{text[:end]} {until}{text[end:]}" for until in self._plain_phrases("duration", setting))
        return list(islice((new for new in texts if self._reads(new, setting)), _MOST_FIXES))

    def _plain_phrases(self, vocabulary: str, setting: Setting) -> list[str]:
        """Those with no slot, each in its first pattern."""
        core, found = self._parser.core, dict[int, str]()
        for form in core.by_head.get(Category(vocabulary), ()):
            if form.symbols == form.words and form.fits(setting.holders):
                found.setdefault(form.phrase, core.shown(form))
        return list(found.values())

    def wrong_value(self, line: Wording, setting: Setting) -> tuple[int, Leaf, int, int] | None:
        """The phrase, slot and words of the one value that stands between this line and a reading."""
        core = self._parser.core
        values = self._parser.occurrences(core, line.words, setting.context)
        leaves = [leaf for leaf in core.leaves if leaf.form != SlotForm.WORD and not leaf.fits]
        guesses = [g for leaf in leaves for g in _guesses(leaf, line) if g._replace(guess=0) not in values]
        try:
            forest = self._parser.earley.derive(core, Category(LINE), line.words, [*values, *guesses])
        except TooTangled:
            return None
        least = _least_guessed(forest, setting.holders, {})
        if least is None or len(least) != 1:
            return None
        phrase, (leaf, start, end, _) = least[0]
        return (phrase, leaf, start, end) if phrase and isinstance(leaf, Leaf) else None

    def same_sense(self, line: Wording, stuck: Stuck, setting: Setting) -> list[str]:
        """The readable lines that differ by one mark or little word where reading stopped."""
        by_meaning: dict[Hashable, str] = {}
        for text in dict.fromkeys(map(_tidied, self._small_edits(line, stuck))):
            if self._reads(text, setting):
                by_meaning.setdefault(self._read(text, setting).meanings[0].reading.identity, text)
        return list(by_meaning.values())[:_MOST_FIXES]

    def _small_edits(self, line: Wording, stuck: Stuck) -> Iterator[str]:
        words, at_end = line.words, stuck.position == len(line.words)
        start, end = (line.places[-1][1],) * 2 if at_end else line.places[stuck.position]
        before, after = line.text[:start], line.text[start:]
        marks = [mark for mark in _MARKS if mark in stuck.expected]
        yield from (_marked(before, mark, after) for mark in marks)
        yield from (f"{before} {word} {after}" for word in _LINKS if word in stuck.expected)
        if not at_end and words[stuck.position] in (*_MARKS, "-"):
            yield from (_marked(before, mark, line.text[end:]) for mark in marks)
        if not at_end and words[stuck.position].isalpha():
            # A verb that does not agree with its subject. The number of a noun says who is meant.
            word = words[stuck.position]
            is_verb = stuck.position > 0 and words[stuck.position - 1] in _SUBJECTS
            forms = [form for form in (word + "s", word.removesuffix("s")) if form in stuck.expected]
            yield from (f"{before}{form}{line.text[end:]}" for form in forms if is_verb)
        for position in range(max(0, stuck.position - 1), min(len(words), stuck.position + 1)):
            start, end = line.places[position]
            if position:
                yield _marked(line.text[:start], ",", line.text[start:])
            is_doubled = words[position].isalpha() and words[position - 1 : position] == (words[position],)
            if words[position] in _LITTLE_WORDS or is_doubled:
                yield f"{line.text[:start]} {line.text[end:]}"

    def one_word_off(self, line: Wording, stuck: Stuck, setting: Setting) -> list[str]:
        """The readable lines that have a word more or other where reading stopped, or lack an adverb there.

        They may mean something else, so they are never fixes.
        """
        at_end = stuck.position == len(line.words)
        start, end = (line.places[-1][1],) * 2 if at_end else line.places[stuck.position]
        before, after, word = line.text[:start], line.text[end:], line.text[start:end].lower()
        expected = [self._spellings.get(w, w) for w in sorted(stuck.expected) if w.isalnum()]
        # Where many words could follow, trying each would only be guessing.
        words = expected if len(expected) <= _MOST_EXPECTED else []
        is_adverb = word.endswith("ly") and word not in self._spellings and not after.strip(" .")
        for edits in (
            [f"{before} {w} {line.text[start:]}" for w in words],
            [f"{before}{w}{after}" for w in words if word in self._spellings],
            [f"{before}{after}"] if is_adverb else [],
        ):
            if found := [text for text in map(_tidied, edits) if self._reads(text, setting)]:
                return found
        return []


def _tidied(text: str) -> str:
    return re.sub(r" (?=[.,)])", "", " ".join(text.split()))


def _is_opposite(one: str, other: str) -> bool:
    return any(prefix + a == b for a, b in ((one, other), (other, one)) for prefix in _NEGATIONS)


def _marked(before: str, mark: str, after: str) -> str:
    return f"{before} {mark}{after}" if mark == "(" else f"{before.rstrip()}{mark} {after}"


def _guesses(leaf: Leaf, line: Wording) -> Iterator[Occurrence]:
    for start in range(len(line.words)):
        for end in range(start + 1, min(len(line.words), start + _LONGEST_GUESS.get(leaf.form, 6)) + 1):
            words = line.words[start:end]
            if words[-1] in "().•" or words[0] == ",":
                break
            if not words[-1].endswith(leaf.suffix) or len(words) == len(line.words):
                continue
            is_numeric = leaf.form in (SlotForm.NUMBER, SlotForm.SIGNED, SlotForm.RANGE)
            if not is_numeric or len(words) == 1 or all(is_number(w) or w in "+-" for w in words):
                # A digit is more likely a wrong number than a wrong word.
                yield Occurrence(leaf, start, end, 2 * len(words) + (is_numeric != is_number(words[-1])))


_Guessed = tuple[tuple[int, Occurrence], ...]
"""Each guessed value, with the nearest phrase that has more to it than that value."""


def _least_guessed(
    node: Forest | None, holders: tuple[str, ...], done: dict[int, _Guessed | None]
) -> _Guessed | None:
    if node is None:
        return ()
    if id(node) not in done:
        done[id(node)] = None
        found: list[_Guessed] = [((0, node.value),) if node.value.guess else ()] if node.value else []
        for form, before, last in node.ways:
            left, right = _least_guessed(before, holders, done), _least_guessed(last, holders, done)
            if left is not None and right is not None and (form is None or form.fits(holders)):
                own = form.phrase if form and len(form.symbols) > 1 else 0
                found.append(tuple((phrase or own, value) for phrase, value in left + right))
        done[id(node)] = min(found, key=lambda way: sum(value.guess for _, value in way), default=None)
    return done[id(node)]
