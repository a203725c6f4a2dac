"""Digests of what each mode and phrase means, by which a build with no compiler knows another's saved game.

Each covers the declarations that it can reach by name. Comments, layout, English and advice do not count.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cardwright.contract.catalog import Meanings
from cardwright.contract.digests import digest

from ..model.phrases import Phrase
from ..model.rules import Rules
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations

_WORD = re.compile(r"\w+")
_IN_BRACES = re.compile(r"\{[^{}]*\}")
_NO_PART_OF_A_BATTLE = (ClauseWord.CAPACITY, ClauseWord.IS_DEFAULT, ClauseWord.REMINDER)
_NOT_ALWAYS_IN_FORCE = (
    *(d.Header, d.Need, d.Advice, d.Wordings, d.WordClass, d.Category, d.Icon),
    *(d.Tags, d.Phrase),
)


@dataclass
class _Part:
    """Some syntax without its places, and the names in it."""

    words: list[str] = field(default_factory=list)
    values: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)

    def add(self, found: object) -> _Part:
        match found:
            case d.Requirement():
                pass
            case d.Clause() if found.word in _NO_PART_OF_A_BATTLE:
                pass
            case t.Name():
                self.words.append(found.text)
                self.values.add(found.text)
            case t.TypeName():
                self.words += [str(found.form), found.name.text]
                self.types.add(found.name.text)
            case t.Text():
                self.words += [found.raw, ascii(found.renames)]
                self.values.update(_WORD.findall(" ".join(_IN_BRACES.findall(found.raw))))
                self.values.update(new for _, new in found.renames)
            case t.Node():
                self.words.append(type(found).__name__)
                self.add(tuple(value for name, value in vars(found).items() if name != "span"))
            case tuple():
                self.words.append("(")
                for item in found:
                    self.add(item)
                self.words.append(")")
            case _:
                self.words.append(str(found))
        return self


class _Declared:
    def __init__(self, declared: Declarations, rules: Rules) -> None:
        self.always = _Part()
        """What is in force whether or not anything names it."""
        self._named: dict[str, list[_Part]] = defaultdict(list)
        for node in declared.every():
            if not isinstance(node, _NOT_ALWAYS_IN_FORCE):
                self._file(node)
        self._digests = {
            name: b"".join(sorted(digest(ascii(part.words)) for part in parts))
            for name, parts in self._named.items()
        }
        tags = rules.domains["Tag"].members
        self._tags = {
            group: ascii([tag for number, tag in enumerate(tags) if mask >> number & 1])
            for group, mask in {**rules.tag_groups, "Tag": -1}.items()
        }

    def _file(self, node: t.Node) -> None:
        if isinstance(node, d.Kind | d.Each | d.Record):
            for member in node.members:
                if isinstance(member, d.Field):
                    self._named[member.name.text].append(_Part().add((node.name, member)))
            node = replace(node, members=tuple(m for m in node.members if not isinstance(m, d.Field)))
            if isinstance(node, d.Each) and not node.members:
                return
        if names := list(_names(node)):
            part = _Part().add(node)
            for name in names:
                self._named[name].append(part)
        else:
            self.always.add(node)

    def meaning(self, start: _Part) -> str:
        reached, groups, parts = set[str](), set[str](), [start]
        for part in parts:
            # A group of tags that is only a type means the same when it gains a tag.
            groups |= part.values & self._tags.keys()
            for name in ((part.values | part.types) & self._named.keys()) - reached:
                reached.add(name)
                parts += self._named[name]
        return digest(
            ascii(start.words),
            b"".join(self._digests[name] for name in sorted(reached)),
            *(self._tags[group] for group in sorted(groups)),
        ).hex()


def _names(node: t.Node) -> Iterator[str]:
    """Those without which a declaration has no effect."""
    if isinstance(node, d.Routine | d.Constant | d.Die | d.Enum | d.Mode):
        yield node.name.text
    if isinstance(node, d.Enum):
        yield from (member.text for member in node.members)
    if isinstance(node, d.Stored) and node.role in ("state", "option"):
        yield node.field.name.text


def _of_phrase(node: d.Phrase, phrase: Phrase) -> _Part:
    part = _Part().add((node.vocabulary, phrase.kind, phrase.name, node.body))
    for slot in phrase.slots:
        part.add((slot.name, slot.form, slot.type.shape, slot.type.of, slot.role, slot.default))
        part.types.update((slot.of, slot.type.of))
    return part


def digest_meanings(declared: Declarations, rules: Rules, phrases: list[d.Phrase]) -> Meanings:
    """`phrases` holds the declaration of each of the rules' phrases."""
    found = _Declared(declared, rules)
    always = found.meaning(found.always)
    return {
        "modes": {name: found.meaning(_Part([always, name], {name})) for name in rules.modes},
        "phrases": [
            "",
            *(found.meaning(_of_phrase(*pair)) for pair in zip(phrases, rules.phrases, strict=True)),
        ],
        "tag_slots": [
            [],
            *(
                [number for number, slot in enumerate(phrase.slots) if slot.type.of == "Tag"]
                for phrase in rules.phrases
            ),
        ],
    }
