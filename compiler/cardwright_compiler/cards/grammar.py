"""The grammars of a game's card lines: the core, of its phrases, and English, which adds its wordings.

Each pattern is spelt out into forms with no optional parts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from cardwright.contract.names import spoken

from ..diagnostics import Span
from ..model import phrases as model
from ..model.phrases import ABILITY, LINE, SlotForm
from ..model.rules import Rules
from ..model.spellings import Run, spell
from ..model.wordings import Paraphrase
from .values import NAMING_FORMS, Leaf, leaf_of
from .words import Words, as_a_line, split

_TAKE_ENDINGS = (SlotForm.MEMBER, SlotForm.NAME, SlotForm.CARD, SlotForm.TOKEN)
REST = -1
"""In place of a slot, for the symbol that stands for the rest of a long pattern."""
OPEN, CLOSE = "⟦", "⟧"
"""In a wording's meaning, they hold a line that is given with no quotes."""
_MOST_SPELT_WHOLE = 32


class Category(NamedTuple):
    """The phrases and wordings of one vocabulary, or the wordings of one category."""

    name: str


Symbol = str | Leaf | Category


class Rank(IntEnum):
    """Whose words win where several fit."""

    LIBRARY = 0
    GAME = 1
    AUTHOR = 2


def rank_of(span: Span) -> Rank:
    if not span.file.bundled:
        return Rank.AUTHOR
    return Rank.LIBRARY if span.file.name.startswith("std/") else Rank.GAME


# It is never changed. It is not frozen, since English has over ten thousand to build.
@dataclass(eq=False, slots=True)
class Form:
    """One way to write a phrase or a wording. With neither, it wraps what is in its one slot."""

    head: Category
    symbols: tuple[Symbol, ...]
    slots: tuple[int | None, ...]  # the slot that each symbol fills
    phrase: int = 0
    paraphrase: Paraphrase | None = None
    kinds: tuple[str, ...] = ()  # none if it fits every holder
    rank: Rank = Rank.LIBRARY
    is_rest: bool = False
    run: Run = ()

    @property
    def vocabulary(self) -> str:
        return self.head.name

    @property
    def words(self) -> Words:
        return tuple(symbol for symbol in self.symbols if isinstance(symbol, str))

    def fits(self, holders: Iterable[str]) -> bool:
        return not self.kinds or any(holder in self.kinds for holder in holders)


@dataclass(slots=True)
class Branch:
    """The forms that begin with the same symbols."""

    forms: list[Form] = field(default_factory=list)  # those that end here
    onward: dict[Symbol, Branch] = field(default_factory=dict)
    rests: dict[Category, Branch] = field(default_factory=dict)


def copies(rules: Rules) -> dict[int, dict[str | None, int]]:
    """For each phrase, the numbers of the phrases with the same words, by the kind that each is for."""
    latest: dict[tuple[object, ...], dict[str | None, int]] = {}
    found = {}
    for phrase in rules.phrases:
        slots = tuple(slot.name for slot in phrase.slots)
        key = (phrase.vocabulary, slots, phrase.texts) if phrase.kind else (phrase.span, phrase.texts)
        # A module that is used twice declares its phrases twice.
        if key not in latest or phrase.kind in latest[key]:
            latest[key] = {}
        latest[key][phrase.kind] = phrase.number
        found[phrase.number] = latest[key]
    return found


class Grammar:
    def __init__(self, rules: Rules, *, is_core: bool) -> None:
        self._rules, self._is_core = rules, is_core
        self.copies = copies(rules)
        self.forms = [*_wrappers(is_core)]
        for phrase in rules.phrases:
            alike = self.copies[phrase.number]
            if phrase.number == min(alike.values()):
                kinds = () if None in alike else tuple(filter(None, alike))
                self.forms += self._forms(phrase, phrase.vocabulary, phrase.patterns, kinds)
        for paraphrase in () if is_core else rules.wordings.paraphrases:
            self.forms += self._forms(paraphrase, paraphrase.category, (paraphrase.pattern,), ())
        if not is_core:
            self._add_synonyms()
        symbols = dict.fromkeys(symbol for form in self.forms for symbol in form.symbols)
        self.words = frozenset(symbol for symbol in symbols if isinstance(symbol, str))
        self.leaves = [symbol for symbol in symbols if isinstance(symbol, Leaf)]
        self.naming = [leaf for leaf in self.leaves if leaf.form in NAMING_FORMS]
        self.later_symbols = set[Symbol]().union(*(form.symbols[not form.is_rest :] for form in self.forms))
        self.likenesses: dict[object, object] = {}  # see `Column`
        self.order = {form: position for position, form in enumerate(self.forms)}
        self.by_head: dict[Category, list[Form]] = defaultdict(list)
        self.rests: dict[Category, Branch] = {form.head: Branch() for form in self.forms if form.is_rest}
        self.root = Branch()
        for form in self.forms:
            self._index(form)

    def _add_synonyms(self) -> None:
        """Words that have synonyms become a category in every form, which also has those words themselves."""
        usual: dict[str, dict[Words, Category]] = defaultdict(dict)
        added: list[Form] = []
        for text, synonyms in sorted(self._rules.wordings.synonyms.items(), key=lambda item: -len(item[0])):
            words, head = split(text), Category(synonyms[0].category)
            usual[words[0]][words] = head
            added.append(Form(head, words, (None,) * len(words), 0, replace(synonyms[0], cost=0)))
            added += (form for one in synonyms for form in self._forms(one, head.name, (one.pattern,), ()))
        self.forms = [
            form if usual.keys().isdisjoint(form.symbols) else _loosened(form, usual) for form in self.forms
        ] + added

    def _index(self, form: Form) -> None:
        self.by_head[form.head].append(form)
        branch = self.rests[form.head] if form.is_rest else self.root
        for symbol, slot in zip(form.symbols, form.slots, strict=True):
            if slot == REST and isinstance(symbol, Category):
                branch = branch.rests.setdefault(symbol, Branch())
            else:
                branch = branch.onward.get(symbol) or branch.onward.setdefault(symbol, Branch())
        branch.forms.append(form)

    def _forms(
        self,
        source: model.Phrase | Paraphrase,
        vocabulary: str,
        patterns: Sequence[model.Pattern],
        kinds: tuple[str, ...],
    ) -> Iterator[Form]:
        number, paraphrase = (0, source) if isinstance(source, Paraphrase) else (source.number, None)
        of_slots, rank = [self.symbol_of(slot) for slot in source.slots], rank_of(source.span)
        seen, rests = set(), dict[model.Pattern, Category]()
        pending = [(Category(vocabulary), pattern) for pattern in patterns]
        for head, pattern in pending:
            for run, rest in spell(pattern, _MOST_SPELT_WHOLE) if paraphrase else spell(pattern):
                symbols, slots = _symbols(run, of_slots, is_whole=not rest)
                if rest:
                    if rest not in rests:
                        rests[rest] = Category(f"rest {len(rests) + 1} of {id(source)}")
                        pending.append((rests[rest], rest))
                    symbols, slots = (*symbols, rests[rest]), (*slots, REST)
                if symbols and (head, symbols, slots) not in seen:
                    seen.add((head, symbols, slots))
                    is_rest = head.name != vocabulary
                    yield Form(head, symbols, slots, number, paraphrase, kinds, rank, is_rest, run)

    def symbol_of(self, slot: model.Slot) -> Symbol:
        if slot.form not in (SlotForm.VOCABULARY, SlotForm.KEYWORD):
            return leaf_of(slot)
        category = self._rules.wordings.categories.get(slot.spelt_as)
        if category and not (self._is_core and category.means):
            return Category(slot.spelt_as)
        if slot.form == SlotForm.KEYWORD:
            return Category(LINE if slot.spelt_as == LINE else ABILITY)
        return Category(slot.of)

    def shown(self, form: Form) -> str:
        """A form as an author would be told to write it."""
        if not form.run:
            return ""
        slots = (form.paraphrase or self._rules.phrases[form.phrase - 1]).slots
        return " ".join("".join(p if isinstance(p, str) else placeholder(slots[p]) for p in form.run).split())


def _loosened(form: Form, usual: Mapping[str, Mapping[Words, Category]]) -> Form:
    symbols, slots = list(form.symbols), list(form.slots)
    for start, symbol in enumerate(symbols):
        for words, category in usual.get(symbol, {}).items() if isinstance(symbol, str) else ():
            if tuple(symbols[start : start + len(words)]) == words:
                symbols[start : start + len(words)], slots[start : start + len(words)] = [category], [None]
                break
    return (
        form if tuple(symbols) == form.symbols else replace(form, symbols=tuple(symbols), slots=tuple(slots))
    )


def _wrappers(is_core: bool) -> Iterator[Form]:
    for outer, inner in ((LINE, "keyword"), (LINE, "sentence"), (ABILITY, "keyword")):
        yield Form(Category(outer), (Category(inner),), (0,))
    for opening, closing in (('"', '"'), ("'", "'"), *([(OPEN, CLOSE)] if is_core else [])):
        yield Form(Category(ABILITY), (opening, Category(LINE), closing), (None, 0, None))


@cache
def _words_of(text: str, is_last: bool) -> Words:
    return as_a_line(split(text)) if is_last else as_a_line((*split(text), "?"))[:-1]


def _symbols(
    run: Run, of_slots: list[Symbol], is_whole: bool
) -> tuple[tuple[Symbol, ...], tuple[int | None, ...]]:
    symbols: list[Symbol] = []
    slots: list[int | None] = []
    for position, part in enumerate(run):
        if isinstance(part, int):
            symbols.append(of_slots[part])
            slots.append(part)
            continue
        words = _words_of(part, is_whole and position == len(run) - 1)
        before = symbols[-1] if symbols else None
        if isinstance(before, Leaf) and before.form in _TAKE_ENDINGS and part[:1].isalpha():
            symbols[-1], words = before._replace(suffix=words[0]), words[1:]
        symbols += words
        slots += [None] * len(words)
    return tuple(symbols), tuple(slots)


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
        return f"<{spoken(slot.of or slot.spelt_as)}{' & ...' if slot.form == SlotForm.LIST else ''}>"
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
