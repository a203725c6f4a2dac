"""Looks for a small edit that makes a line readable, to suggest it."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product

from cardwright.contract.names import spoken

from ..model.phrases import SlotForm
from .earley import Derivation, Occurrence, Stuck
from .grammar import LINE, Category, reachable
from .lines import LineParser, leaves_of
from .values import Context, Leaf
from .words import Wording, is_number, split, wording

_MOST_TYPOS = 3
_MOST_TRIES = 60
_LONGEST_GUESS = {"number": 2, "signed": 2, "range": 3, "member": 2, "list": 7}


class Repairs:
    def __init__(self, parser: LineParser) -> None:
        self._parser = parser

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Each word that the game knows, as the game spells it."""
        rules, forms = self._parser.rules, self._parser.grammar.forms
        domains = {symbol.of for form in forms for symbol in form.symbols if isinstance(symbol, Leaf)}
        names = [
            spoken(name) for of in sorted(domains & set(rules.domains)) for name in rules.domains[of].members
        ]
        found: dict[str, str] = {}
        for text in (*(form.shown for form in forms), *names):
            line = wording(text)
            for position, word in enumerate(line.words):
                if word.isalpha() and (word in self._parser.grammar.words or text in names):
                    typed = line.typed(position, position + 1)
                    found[word] = typed if typed.isupper() and len(typed) > 1 else word
        return found

    def reads(self, text: str, holders: list[str], context: Context) -> bool:
        return any(self._parser.parse(text, holder, context).readings for holder in holders)

    def respelt(self, line: Wording, holders: list[str], context: Context) -> tuple[int, str] | None:
        """The first misspelt word, and the line with each such word put right."""
        letters = [n for n, word in enumerate(line.words) if word.isalpha()]
        own = split(context.own_name)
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
            if self.reads(text := self._edited(line, edit), holders, context):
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

    def with_a_trigger(self, line: Wording, holders: list[str], context: Context) -> str | None:
        """The line after a trigger, if that is all that it lacks."""
        forms = self._parser.grammar.forms
        plain = (form.shown for form in forms if form.vocabulary == "trigger" and form.symbols == form.words)
        rest = line.typed(0, len(line.words))
        texts = (
            f"{when[0].upper()}{when[1:]}, {rest[0].lower()}{rest[1:]}."
            for when in islice(plain, _MOST_TRIES)
        )
        return next((text for text in texts if self.reads(text, holders, context)), None)

    def wrong_value(self, line: Wording, holder: str, context: Context) -> tuple[int, Occurrence] | None:
        """The phrase and words of the one value that stands between this line and a reading."""
        productions, leaves = self._parser.productions(line.words, holder)
        values = self._parser.occurrences(leaves, line.words, context)
        guesses = [g for leaf in leaves for g in _guesses(leaf, line) if g._replace(guess=0) not in values]
        start = Category(LINE, holder)
        for found in self._parser.earley.derive(productions, start, line.words, [*values, *guesses])[:1]:
            if len(wrong := list(_guessed(found))) == 1:
                return wrong[0]
        return None

    def stuck(self, line: Wording, holder: str, context: Context) -> Stuck:
        forms = self._parser.grammar.forms
        related = [
            form for form in forms if not isinstance(form.symbols[0], str) or form.symbols[0] in line.words
        ]
        start = Category(LINE, holder)
        productions = reachable(related, start)
        values = self._parser.occurrences(leaves_of(productions), line.words, context)
        return self._parser.earley.stuck(productions, start, line.words, list(values))

    def one_word_off(self, line: Wording, stuck: Stuck, holders: list[str], context: Context) -> list[str]:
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
            if found := [" ".join(text.split()) for text in edits if self.reads(text, holders, context)]:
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


def _guessed(found: Derivation, around: int = 0) -> Iterator[tuple[int, Occurrence]]:
    """Each guessed value, with the nearest phrase that has more to it than that value."""
    for filled in found.filled:
        phrase = around if around and (filled.start, filled.end) == (found.start, found.end) else found.phrase
        if isinstance(filled.filler, Derivation):
            yield from _guessed(filled.filler, phrase)
        elif filled.filler.guess:
            yield phrase, filled.filler
