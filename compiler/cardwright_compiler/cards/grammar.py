"""The grammar of a game's card lines, made from its phrases.

Each pattern is spelt out into forms with no optional parts. A line can use only the forms whose words it
holds in order, so the grammar that Earley sees has a handful of rules however large the game is.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cardwright.contract.catalog import SlotRole
from cardwright.contract.names import spoken

from ..model import phrases as model
from ..model.phrases import SlotForm
from ..model.rules import Rules
from ..model.spellings import Run, spell
from .values import Leaf, leaf_of
from .words import Words, as_a_line, split

LINE = "<line>"
_ABILITY = "<ability>"
REST = -1
"""In place of a slot, for the symbol that stands for the rest of a long pattern."""


class Category(NamedTuple):
    """The phrases of one vocabulary that fit a holder. With no kind, it is that of the phrase around it."""

    vocabulary: str
    kind: str


Symbol = str | Leaf | Category


@dataclass(frozen=True, eq=False)
class Form:
    """One way to write a phrase. Phrase 0 only wraps the phrase in its one slot."""

    phrase: int
    vocabulary: str
    kind: str | None
    symbols: tuple[Symbol, ...]
    slots: tuple[int | None, ...]  # the slot that each symbol fills
    shown: str = ""

    @property
    def words(self) -> Words:
        return tuple(symbol for symbol in self.symbols if isinstance(symbol, str))

    def within(self, kind: str) -> tuple[Symbol, ...]:
        return tuple(
            Category(symbol.vocabulary, kind) if isinstance(symbol, Category) and not symbol.kind else symbol
            for symbol in self.symbols
        )


Productions = dict[Category, list[Form]]


class Grammar:
    def __init__(self, rules: Rules) -> None:
        self.forms = [*_wrappers(), *(form for phrase in rules.phrases for form in _forms(phrase))]
        uses = Counter(word for form in self.forms for word in form.words)
        self.words = frozenset(uses)
        self._by_rarest_word: dict[str, list[tuple[Words, Form]]] = defaultdict(list)
        for form in self.forms:
            self._by_rarest_word[min(form.words, key=uses.__getitem__, default="")].append((form.words, form))

    def fitting(self, words: Words) -> list[Form]:
        """The forms whose words all occur in these, in order."""
        listed = (
            entry for word in dict.fromkeys(("", *words)) for entry in self._by_rarest_word.get(word, ())
        )
        return [form for wanted, form in listed if _occur_in_order(wanted, words)]


def _occur_in_order(wanted: Words, words: Words) -> bool:
    rest = iter(words)
    return all(word in rest for word in wanted)


def reachable(forms: Iterable[Form], start: Category) -> Productions:
    by_vocabulary = defaultdict(list)
    for form in forms:
        by_vocabulary[form.vocabulary].append(form)
    found: Productions = {}
    waiting = [start]
    while waiting:
        if (category := waiting.pop()) not in found:
            found[category] = [
                f for f in by_vocabulary[category.vocabulary] if f.kind in (None, category.kind)
            ]
            for form in found[category]:
                waiting += [symbol for symbol in form.within(category.kind) if isinstance(symbol, Category)]
    return found


def _wrappers() -> Iterator[Form]:
    for outer, inner in ((LINE, "keyword"), (LINE, "sentence"), (_ABILITY, "keyword")):
        yield Form(0, outer, None, (Category(inner, ""),), (0,))
    for quote in "\"'":
        yield Form(0, _ABILITY, None, (quote, Category(LINE, ""), quote), (None, 0, None))


def _forms(phrase: model.Phrase) -> Iterator[Form]:
    seen = set()
    rests: dict[model.Pattern, str] = {}
    pending = [(phrase.vocabulary, pattern) for pattern in phrase.patterns]
    for vocabulary, pattern in pending:
        for run, rest in spell(pattern):
            symbols, slots = _symbols(run, phrase, is_whole=not rest)
            shown = "".join(p if isinstance(p, str) else placeholder(phrase.slots[p]) for p in run)
            if rest:
                if rest not in rests:
                    rests[rest] = f"rest {len(rests) + 1} of phrase {phrase.number}"
                    pending.append((rests[rest], rest))
                symbols, slots = (*symbols, Category(rests[rest], "")), (*slots, REST)
            if symbols and (vocabulary, symbols, slots) not in seen:
                seen.add((vocabulary, symbols, slots))
                yield Form(phrase.number, vocabulary, phrase.kind, symbols, slots, " ".join(shown.split()))


def _symbols(
    run: Run, phrase: model.Phrase, is_whole: bool
) -> tuple[tuple[Symbol, ...], tuple[int | None, ...]]:
    symbols: list[Symbol] = []
    slots: list[int | None] = []
    for position, part in enumerate(run):
        if isinstance(part, int):
            symbols.append(_slot_symbol(phrase.slots[part]))
            slots.append(part)
            continue
        is_last = is_whole and position == len(run) - 1
        words = as_a_line(split(part)) if is_last else as_a_line((*split(part), "?"))[:-1]
        before = symbols[-1] if symbols else None
        if isinstance(before, Leaf) and before.form == SlotForm.MEMBER and part[:1].isalpha():
            symbols[-1], words = before._replace(suffix=words[0]), words[1:]
        symbols += words
        slots += [None] * len(words)
    return tuple(symbols), tuple(slots)


def _slot_symbol(slot: model.Slot) -> Symbol:
    if slot.form == SlotForm.VOCABULARY:
        return Category(slot.of, "")
    if slot.form == SlotForm.KEYWORD:
        return Category(_ABILITY, "" if slot.role == SlotRole.INCLUDED else slot.of)
    return leaf_of(slot)


def placeholder(slot: model.Slot) -> str:
    """How a slot is shown to an author."""
    plain = {
        SlotForm.SIGNED: "+number",
        SlotForm.NAME: "card name",
        SlotForm.CARD: "card name",
        SlotForm.TOKEN: "card name",
        SlotForm.OWN_NAME: "own name",
    }
    if slot.form in (SlotForm.MEMBER, SlotForm.LIST, SlotForm.VOCABULARY):
        return f"<{spoken(slot.of)}{' & ...' if slot.form == SlotForm.LIST else ''}>"
    return f"<{plain.get(slot.form, slot.form)}>"


def shown_pattern(phrase: model.Phrase, pattern: model.Pattern) -> str:
    """A pattern as an author would be told to write it."""

    def show(part: model.Words | model.SlotUse | model.Alternatives) -> str:
        if isinstance(part, model.Words):
            return part.text
        if isinstance(part, model.SlotUse):
            return placeholder(phrase.slots[part.slot])
        first = shown_pattern(phrase, part.runs[0])
        return f"[{first}]" if () in part.runs else first

    return "".join(map(show, pattern))
