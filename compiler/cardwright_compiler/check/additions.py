"""Declares the tags and stats that card files and sheets add, so that the game's own keep their meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches

from cardwright.contract.names import fold_word, spoken

from ..diagnostics import Rejected, Span
from ..ir.nodes import Const
from ..ir.types import member_of
from ..model.additions import ART, COPIES, MOST_ADDED_STAT, AddedName, Addition, AdditionSort
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations
from . import pieces, storage
from .checker import BUILT_IN_NAMES, Checker
from .domains import MOST_TAGS

MOST_ADDED_STATS = 32
_CARD_WORDS = ("face", "flavor", "flavour", COPIES, ART)
_LIKENESS = 0.82
_Words = tuple[str, ...]


def _words(name: str) -> _Words:
    """Names with the same words cannot be told apart on a card."""
    return tuple(re.findall(r"[^\W\d]+|\d+|\S", fold_word(name)))


def _taken(name: AddedName, what: str, other: Span | None = None) -> Rejected:
    related = [(other, "it is declared here")] if other else []
    return Rejected("name-taken", name.span, f'"{name.spoken}" is {what}.', "Pick another name.", related)


def _could_be_given(stat: d.Stat, value: _Words) -> bool:
    if not value or value[-1].isdigit() or isinstance(stat.type, t.TypeName):
        return True
    return stat.word is not None and _words(stat.word.text) == value


class Additions:
    """Tags come before anything that may name their group, and stats after the game's own."""

    def __init__(self, checker: Checker, declared: Declarations, additions: Sequence[Addition]) -> None:
        self._checker, self._rules = checker, checker.rules
        members = [member for _, member in storage.members_of(declared)]
        printed = (m for m in members if isinstance(m, d.Clause) and m.word == ClauseWord.PRINTED)
        self._stats: dict[_Words, d.Stat] = {
            _words(s.name.text): s for clause in printed for s in storage.operands(clause)
        }
        self._blocks = {_words(m.block.text): m.block.span for m in members if isinstance(m, d.Parts)}
        named = (d.Constant, d.Routine, d.Zone, d.Period)
        names = [found.name for sort in named for found in declared.of(sort)]  # type: ignore[attr-defined]
        names += (stored.field.name for stored in declared.of(d.Stored))
        self._names: dict[str, Span] = {**checker.taken, **{name.text: name.span for name in names}}
        self._own_groups = dict(self._rules.tag_groups)
        self._order = {one.name.span: position for position, one in enumerate(additions)}
        certain = [one for one in additions if not one.doubtful_heading]
        stats = {*self._stats, *(_words(one.name.text) for one in certain if one.sort is AdditionSort.STAT)}
        doubtful = (one for one in additions if one.doubtful_heading)
        self._additions = [*certain, *(one for one in doubtful if _words(one.doubtful_heading) not in stats)]

    def declare_tags(self) -> None:
        for addition in self._additions:
            if addition.sort is AdditionSort.TAGS:
                with self._declaring(addition):
                    self._group(addition)

    def declare_stats(self) -> None:
        added: set[_Words] = set()
        for addition in self._additions:
            if addition.sort is AdditionSort.STAT:
                with self._declaring(addition):
                    if len(added | {_words(addition.name.text)}) > MOST_ADDED_STATS:
                        message = f"Cards can declare {MOST_ADDED_STATS} stats."
                        raise Rejected("limit", addition.name.span, message, "Remove some.")
                    self._stat(addition)
                    added.add(_words(addition.name.text))
        self._rules.additions.sort(key=lambda one: self._order[one.name.span])

    @contextmanager
    def _declaring(self, addition: Addition) -> Iterator[None]:
        with self._checker.declaring(addition.name.text, *(tag.text for tag in addition.tags)):
            try:
                yield
            except Rejected as fault:
                if not addition.doubtful_heading:
                    raise
                message = f"{fault.diagnostic.message} So this column declares nothing."
                self._checker.report.add(replace(fault.diagnostic, severity="warning", message=message))

    def _group(self, addition: Addition) -> None:
        rules, domain = self._rules, self._rules.domains["Tag"]
        group = self._group_name(addition.name)
        known = {_words(name): name for name in domain.members}
        listed: dict[_Words, AddedName] = {}
        for tag in addition.tags:
            if (words := _words(tag.text)) in listed and not addition.from_cells:
                raise Rejected("duplicate-tag", tag.span, f'"{tag.spoken}" is given twice.', "Remove one.")
            if words not in known:
                self._check_new_tag(tag, group)
            elif not self._may_join(known[words], tag, group, addition):
                continue
            listed.setdefault(words, replace(tag, text=known.get(words, tag.text)))
        new = [tag for words, tag in listed.items() if words not in known]
        if len(new) > (room := MOST_TAGS - len(domain.members)):
            message = (
                f'There is no room for "{new[room].spoken}": a game has up to {MOST_TAGS} tags and types.'
            )
            hint = f"There is room for {room} more, and this would add {len(new)}. Remove some."
            raise Rejected("limit", new[room].span, message, hint)
        if addition.doubtful_heading:
            self._warn_of_surprises(list(listed.values()), group)
            rules.doubtful_tags.update(tag.text for tag in new)
        for tag in new:
            self._add_tag(tag)
        if group not in rules.tag_groups:
            self._checker.taken[group] = self._names[group] = addition.name.span
            rules.added_groups.add(group)
        mask = sum(1 << domain.members.index(tag.text) for tag in listed.values())
        rules.tag_groups[group] = rules.tag_groups.get(group, 0) | mask
        name = replace(addition.name, text=group)
        rules.additions.append(replace(addition, name=name, tags=tuple(listed.values())))

    def _group_name(self, name: AddedName) -> str:
        for group in self._rules.tag_groups:
            if _words(group) == _words(name.text):
                return group
        # In lower case, it could take the place of a name that a handler binds.
        group = name.text[0].upper() + name.text[1:]
        if group in self._rules.members:
            raise _taken(name, "a tag or a member of an enum, so it cannot name a group")
        self._check_unused(replace(name, text=group))
        return group

    def _check_unused(self, name: AddedName) -> None:
        if name.text in BUILT_IN_NAMES:
            raise _taken(name, "built in")
        if name.text in self._names:
            raise _taken(name, "already the name of something else", self._names[name.text])

    def _check_card_word(self, name: AddedName) -> None:
        """A card's rows are matched with tags first, and then with the longest stat."""
        words = _words(name.text)
        if fold_word(name.text) in _CARD_WORDS or words[0] == "face" or words[:1] in self._blocks:
            raise _taken(name, "how another line of a card begins", self._blocks.get(words[:1]))
        for start, stat in self._stats.items():
            if words[: len(start)] == start and _could_be_given(stat, words[len(start) :]):
                raise _taken(name, "how a card gives a stat", stat.span)

    def _check_new_tag(self, tag: AddedName, group: str) -> None:
        self._check_unused(tag)
        self._check_card_word(tag)
        if tag.text == group:
            raise _taken(tag, "the name of its group")

    def _may_join(self, name: str, tag: AddedName, group: str, addition: Addition) -> bool:
        """Moving one of the game's tags into one of its groups would change the game's own cards."""
        rules = self._rules
        if self._own_groups.get(group, 0) >> rules.domains["Tag"].members.index(name) & 1:
            return True
        is_movable = group not in self._own_groups or name in rules.added_tags
        if addition.from_cells and not is_movable:
            return False
        if name in rules.card_types:
            raise _taken(tag, "a type of card", rules.card_types[name].span)
        if not is_movable:
            raise _taken(tag, f"a tag of the game that is not in its group {spoken(group)}")
        return True

    def _add_tag(self, tag: AddedName) -> None:
        rules, domain = self._rules, self._rules.domains["Tag"]
        # The rules can name it, unless that could change what one of their names stands for.
        if tag.text[0].isupper() and tag.text not in rules.members:
            rules.members[tag.text] = [Const(member_of("Tag"), len(domain.members))]
        domain.members.append(tag.text)
        domain.size = len(domain.members)
        rules.added_tags[tag.text] = tag

    def _warn_of_surprises(self, tags: list[AddedName], group: str) -> None:
        """A cell declares whatever it holds, even a slip of the finger or a word that the rules act on."""
        rules, report = self._rules, self._checker.report
        known = {fold_word(name): spoken(name) for name in rules.domains["Tag"].members}
        for tag in tags:
            folded = fold_word(tag.text)
            if folded not in known and (close := get_close_matches(folded, known, 1, _LIKENESS)):
                message = f'"{tag.spoken}" becomes a new tag, beside "{known[close[0]]}".'
                hint = f'If both are meant, head the column "tags: {spoken(group)}".'
                report.warning("doubtful-tag", tag.span, message, hint)
            elif folded in known and group not in self._own_groups and tag.text not in rules.added_tags:
                message = (
                    f'"{tag.spoken}" is a tag of the game, so its rules apply to the cards that have it.'
                )
                hint = (
                    f'If that is meant, head the column "tags: {spoken(group)}". If not, begin it with "#".'
                )
                report.warning("doubtful-tag", tag.span, message, hint)
            known[folded] = tag.spoken

    def _stat(self, addition: Addition) -> None:
        rules, words, span = self._rules, _words(addition.name.text), addition.name.span
        if words not in self._stats:
            self._check_card_word(addition.name)
            if words in map(_words, rules.domains["Tag"].members):
                raise _taken(addition.name, "a tag or a type of card")
        name = replace(
            addition.name, text=self._stats[words].name.text if words in self._stats else addition.name.text
        )
        kinds = [kind for kind in rules.kinds.values() if words not in map(_words, kind.stats)]
        for kind in kinds:
            other = self._checker.members_taken.get((kind.name, name.text))
            if other or name.text in pieces.BUILT_IN:
                raise _taken(name, f"something else that every {spoken(kind.name)} has", other)
        zero = t.Integer(span, 0)
        numbers = t.NumberSpan(span, zero, t.Integer(span, MOST_ADDED_STAT))
        stat = d.Stat(span, t.Name(span, name.text), numbers, None, zero)
        for kind in kinds:
            storage.declare_stat(self._checker, kind, stat)
            for card_type in rules.card_types.values():
                card_type.stats += [name.text] if card_type.kind == kind.name else []
        self._stats.setdefault(words, stat)
        rules.additions.append(replace(addition, name=name))
