"""Checks classes of words, categories, wordings, rewrites and icons."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from cardwright.contract.names import spoken, suggest

from ..diagnostics import Rejected
from ..ir.types import NODE
from ..model.phrases import LINE, Alternatives, Pattern, Slot, SlotForm, SlotUse, Words
from ..model.spellings import may_be_empty
from ..model.wordings import GAP, Paraphrase, WordingCategory
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.modules import Declarations
from ..syntax.texts import Group, Hole, plain, split_pattern
from . import slots
from .checker import Checker

_HOLE = re.compile(r"\s*(\??([A-Za-z_]\w*?)\d?)\s*(?::\s*(.+?)\s*)?", re.ASCII)
_COSTS = {None: 0, "rarely": 2, "usually": -2}
_SYNONYM = 1


def declare_categories(checker: Checker, declared: Declarations) -> None:
    categories = checker.rules.wordings.categories
    for words in declared.of(d.WordClass):
        categories[words.name.text] = WordingCategory("")
    for node in declared.of(d.Category):
        with checker.report:
            if node.name.text in (*categories, *checker.rules.vocabularies):
                raise Rejected("duplicate", node.name.span, "This name is taken.", "Choose another.")
            kind = checker.kind(node.kind).name if node.kind else ""
            categories[node.name.text] = WordingCategory(_meaning(checker, node.means), kind)
    for icon in declared.of(d.Icon):
        for name in icon.names:
            checker.rules.wordings.icons[name.text.lower()] = (
                plain(icon.words) if icon.words else spoken(name.text)
            )


def _meaning(checker: Checker, name: t.Name) -> str:
    known = ["line", "trigger", *checker.rules.vocabularies]
    if name.text not in known:
        raise checker.unknown(name, "vocabulary", known)
    return LINE if name.text == "line" else name.text


def _gap(checker: Checker, name: t.Name) -> str:
    """A gap named for a category is filled only by that name."""
    category = checker.rules.wordings.categories.get(name.text)
    return name.text if category and category.means else _meaning(checker, name)


def check_wordings(checker: Checker, declared: Declarations) -> None:
    wordings = checker.rules.wordings
    for words in declared.of(d.WordClass):
        for text in words.patterns:
            with checker.report:
                found: list[Slot] = []
                pattern = _pattern(checker, text, found)
                wordings.paraphrases.append(Paraphrase(words.name.text, text.span, pattern, tuple(found)))
    for synonyms in declared.of(d.Synonyms):
        with checker.report:
            usual = plain(synonyms.usual)
            if not any(letter.isalpha() for letter in usual):
                raise Rejected("bad-text", synonyms.usual.span, "There is no word here.", "Give it a word.")
            wordings.synonyms.setdefault(usual, []).extend(
                _synonym(checker, usual, text) for text in synonyms.patterns
            )
    known = ["keyword", "sentence", "trigger", *checker.rules.vocabularies, *wordings.categories]
    for block in declared.of(d.Wordings):
        with checker.report:
            if block.category.text not in known:
                raise checker.unknown(block.category, "vocabulary or category", known)
            others = {"rewrites": wordings.rewrites, "readbacks": wordings.readbacks}
            listed = others.get(block.word, wordings.paraphrases)
            for entry in block.entries:
                with checker.report:
                    listed += _paraphrases(checker, block.category.text, entry)


def _synonym(checker: Checker, usual: str, text: t.Text) -> Paraphrase:
    found: list[Slot] = []
    pattern = _pattern(checker, text, found)
    if found or may_be_empty(pattern):
        raise Rejected("bad-text", text.span, "A synonym must be words, with no slot.", "Write a wording.")
    return Paraphrase(f'"{usual}"', text.span, pattern, cost=_SYNONYM)


def _paraphrases(checker: Checker, category: str, entry: d.Wording) -> list[Paraphrase]:
    every: dict[str, Slot] = {}
    worded = []
    for text in entry.patterns:
        found: list[Slot] = []
        worded.append(Paraphrase(category, text.span, _pattern(checker, text, found), tuple(found)))
        every = {slot.name: slot for slot in found} | every
    return [_with_meaning(checker, words, entry, list(every.values())) for words in worded]


def _with_meaning(checker: Checker, words: Paraphrase, entry: d.Wording, every: list[Slot]) -> Paraphrase:
    """A slot that only the entry's other patterns have counts as left out."""
    found, pattern = list(words.slots), words.pattern
    if may_be_empty(pattern):
        raise Rejected("bad-text", words.span, "This pattern can match no words at all.", "Give it a word.")
    used, own = set[str](), list(found)
    found += [slot for slot in every if all(slot.name != other.name for other in own)]
    meaning = _template(checker, entry.meaning, found, used)
    fillings = tuple(
        (_gap(checker, name), _template(checker, filler, found, used)) for name, filler in entry.fillings
    )
    categories = checker.rules.wordings.categories
    for slot in own:
        is_words = slot.spelt_as in categories and not categories[slot.spelt_as].means
        if slot.name not in used and not is_words and slot.form != SlotForm.OWN_NAME:
            message = f'The meaning leaves out "{slot.name}", so those words would do nothing.'
            raise Rejected("no-effect", slot.span, message, f"Put {{{slot.name}}} in the meaning.")
    cost = _COSTS[entry.how_often]
    return Paraphrase(words.category, words.span, pattern, tuple(found), meaning, fillings, cost)


def _pattern(checker: Checker, text: t.Text, found: list[Slot]) -> Pattern:
    def position(hole: Hole) -> int:
        slot = _slot(checker, hole, text.renames)
        names = [other.name for other in found]
        if slot.name not in names:
            found.append(slot)
        elif replace(found[names.index(slot.name)], span=slot.span) != slot:
            message = f'The slot "{slot.name}" has two types in this pattern.'
            raise Rejected("duplicate", slot.span, message, "Split the pattern in two.")
        return [*names, slot.name].index(slot.name)

    return _converted(split_pattern(text), position)


def _template(checker: Checker, text: t.Text, found: list[Slot], used: set[str]) -> Pattern:
    def position(hole: Hole) -> int:
        name, names = hole.text.strip(), [slot.name for slot in found]
        used.add(name)
        if name in names:
            return names.index(name)
        if not name.startswith(GAP):
            raise Rejected(
                "unknown-name", hole.span, f'This wording has no slot "{name}".', suggest(name, names)
            )
        found.append(_slot(checker, hole, text.renames))
        return len(found) - 1

    return _converted(split_pattern(text), position)


def _converted(parts: tuple[str | Hole | Group, ...], position: Callable[[Hole], int]) -> Pattern:
    return tuple(
        Words(part)
        if isinstance(part, str)
        else SlotUse(position(part))
        if isinstance(part, Hole)
        else Alternatives(tuple(_converted(run, position) for run in part.runs))
        for part in parts
    )


def _slot(checker: Checker, hole: Hole, renames: t.Renames) -> Slot:
    """`{amount}` and `{amount2}` are short for `{amount: amount}` and `{amount2: amount}`."""
    if not (found := _HOLE.fullmatch(hole.text)):
        hint = "Write {type}, or {name: type}, as in {bonus: number}."
        raise Rejected("bad-text", hole.span, "This is not a slot.", hint)
    words = [dict(renames).get(word, word) for word in (found[3] or found[2]).split()]
    category = checker.rules.wordings.categories.get(words[0])
    if category and not category.means:
        return Slot(found[1], SlotForm.VOCABULARY, NODE, hole.span, spelt_as=words[0])
    if words in (["keyword"], ["line"]):
        return Slot(found[1], SlotForm.KEYWORD, NODE, hole.span, spelt_as=LINE if words == ["line"] else "")
    return replace(slots.slot_of(checker, found[1], words, hole.span, None), default=None)
