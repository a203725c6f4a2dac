"""Looks for a small edit that makes a line readable, to suggest it."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product

from cardwright.contract.names import spoken

from ..model.phrases import LINE, SlotForm
from .chart import Occurrence, Stuck, TooTangled
from .earley import Forest
from .grammar import Category
from .interpreter import Interpreter, Setting
from .values import Leaf
from .words import Wording, is_number, split, wording

_MOST_TYPOS = 3
_MOST_TRIES = 60
_LITTLE_WORDS = (",", ";", ":", "the", "then", "also", "immediately", "simply", "just")
_LONGEST_GUESS = {"number": 2, "signed": 2, "range": 3, "member": 2, "list": 7}


class Repairs:
    def __init__(self, interpreter: Interpreter) -> None:
        self._parser, self._reads = interpreter.parser, interpreter.reads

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

    def is_typo(self, line: Wording, position: int) -> bool:
        """Whether a word is no word of the game, so that mending it changes no meaning that it had."""
        return line.words[position] not in self._spellings

    def respelt(self, line: Wording, setting: Setting) -> tuple[int, str] | None:
        """The first misspelt word, and the line with each such word put right."""
        letters = [n for n, word in enumerate(line.words) if word.isalpha()]
        own = split(setting.context.own_name)
        unknown = [n for n in letters if line.words[n] not in self._spellings and line.words[n] not in own]
        misspelt = [n for n in unknown if self._close_to(line.words[n])]
        groups = [*([misspelt] if 1 < len(misspelt) <= _MOST_TYPOS else []), *([n] for n in misspelt)]
        groups += [[n] for n in letters if n not in unknown and len(line.words[n]) > 2]
        edits = (
            dict(zip(group, words, strict=True))
            for group in groups
            for words in product(*(self._close_to(line.words[n]) for n in group))
        )
        for edit in islice(edits, _MOST_TRIES):
            if self._reads(text := self._edited(line, edit), setting):
                return min(edit), text
        return None

    def _close_to(self, word: str) -> list[str]:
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
        return [other for other in dict.fromkeys((*plain, *close)) if other != word]

    def _edited(self, line: Wording, edit: dict[int, str]) -> str:
        text = line.text
        for position, new in sorted(edit.items(), reverse=True):
            start, end = line.places[position]
            words = [self._spellings.get(word, word) for word in new.split()]
            words = [word[0].upper() + word[1:] for word in words] if text[start].isupper() else words
            text = text[:start] + " ".join(words) + text[end:]
        return " ".join(text.split())

    def with_a_trigger(self, line: Wording, setting: Setting) -> str | None:
        """The line after a trigger, if that is all that it lacks."""
        core = self._parser.core
        plain = (core.shown(f) for f in core.by_head.get(Category("trigger"), ()) if f.symbols == f.words)
        rest = line.typed(0, len(line.words))
        texts = (
            f"{when[0].upper()}{when[1:]}, {rest[0].lower()}{rest[1:]}."
            for when in islice(plain, _MOST_TRIES)
        )
        return next((text for text in texts if self._reads(text, setting)), None)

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
        found = []
        for position in range(max(0, stuck.position - 1), min(len(line.words), stuck.position + 1)):
            start, end = line.places[position]
            before, after = line.text[:start].rstrip(), line.text[start:]
            found += [f"{before}{mark} {after}" for mark in (",", " the") if before]
            if line.words[position] in _LITTLE_WORDS:
                found.append(f"{before} {line.text[end:]}")
        return [" ".join(text.split()) for text in found if self._reads(text, setting)][:_MOST_TYPOS]

    def one_word_off(self, line: Wording, stuck: Stuck, setting: Setting) -> list[str]:
        """The readable lines that have a word more, less or other at the place where reading stopped."""
        at_end = stuck.position == len(line.words)
        start, end = (line.places[-1][1],) * 2 if at_end else line.places[stuck.position]
        before, after = line.text[:start], line.text[end:]
        words = [self._spellings.get(word, word) for word in sorted(stuck.expected)[:_MOST_TRIES]]
        added = [
            f"{before} {w} {line.text[start:]}" if w.isalnum() else _marked(before, w, line.text[start:])
            for w in words
        ]
        for edits in (added, [f"{before}{word}{after}" for word in words], [f"{before}{after}"]):
            if found := [" ".join(text.split()) for text in edits if self._reads(text, setting)]:
                return [text.replace(" .", ".").replace(" ,", ",") for text in found]
        return []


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
