"""What the checks of one game share: the rules so far, the names taken, and the handlers found."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cardwright.contract.catalog import DomainSort, Shape
from cardwright.contract.names import suggest

from ..diagnostics import AlreadyReported, Rejected, Report, Span
from ..ir.types import FLAG, NUMBER, Type, between, member_of, set_of
from ..ir.variables import card_type
from ..model.builder import RulesBuilder
from ..model.handlers import Grant, Listener, Stage
from ..model.rules import Domain, Kind
from ..syntax import declarations as d
from ..syntax import foreign_forms
from ..syntax import tree as t
from ..syntax.parser import RulesParser

if TYPE_CHECKING:
    from .scope import Scope

RESERVED = {"true", "false", "none", "you", "empty", "number", "flag", "mode"}
BUILT_IN_NAMES = {*RESERVED, "Player", "Tag", "Section"}
_MOST_POOL_FACES = 16


@dataclass
class Checker(RulesBuilder):
    report: Report
    parser: RulesParser
    excused: set[str] = field(default_factory=set)  # names whose declarations have errors
    uses_for: dict[str, str] = field(default_factory=dict)  # the `use` line that would bring a routine
    taken: dict[str, Span] = field(default_factory=dict)
    members_taken: dict[tuple[str, str], Span] = field(default_factory=dict)
    constants: dict[str, d.Constant | None] = field(default_factory=dict)  # None while being worked out
    listeners: dict[tuple[str, Stage], list[Listener]] = field(default_factory=dict)  # by hook and stage
    grants: list[Grant] = field(default_factory=list)
    asked_keywords: set[str] = field(default_factory=set)
    acting: dict[str, Scope] = field(default_factory=dict)  # by function
    card_time: list[str] = field(default_factory=list)  # functions that may read only what is printed

    effects: set[str] = field(default_factory=set)  # the vocabularies whose phrases a record can hold
    advice: dict[tuple[str, str], t.Node] = field(default_factory=dict)  # by subject and option
    followed: set[t.Node] = field(default_factory=set)  # the advice that some choice has taken

    def claim(self, name: t.Name) -> None:
        if name.text in BUILT_IN_NAMES:
            raise Rejected("duplicate", name.span, f'"{name.text}" is built in.', "Pick another name.")
        if name.text in self.taken:
            raise self.duplicate(name, self.taken[name.text])
        self.taken[name.text] = name.span

    @contextmanager
    def declaring(self, *names: str) -> Iterator[None]:
        """Reports a mistake in a declaration. Only then is it no mistake to use these names."""
        with self.report:
            try:
                yield
            except (Rejected, AlreadyReported):
                self.excused.update(names)
                raise

    def excuses(self, words: str) -> bool:
        return bool(words.split()) and set(words.split()) <= self.excused

    def duplicate(self, name: t.Name, earlier: Span) -> Rejected:
        related = [(earlier, "The other is here.")]
        return Rejected("duplicate", name.span, f'"{name.text}" is declared twice.', "Rename one.", related)

    def unknown(self, name: t.Name, what: str, known: Iterable[str]) -> Exception:
        if name.text in self.excused:
            return AlreadyReported()
        hint = foreign_forms.for_name(name.text, what)
        if what == "die" and (sides := re.fullmatch(r"d([1-9]\d?)", name.text)):
            hint = f'Declare it with "die {name.text}: 1..{sides[1]}".'
        elif what == "name" and (use := self.uses_for.get(name.text)):
            hint = f'It is in a library module. Add the line "{use}".'
        message = f'There is no {what} "{name.text}".'
        return Rejected("unknown-name", name.span, message, hint or suggest(name.text, known))

    def domain(self, name: t.Name) -> Domain:
        found = self.rules.domains.get(name.text)
        if found is None or found.sort in (DomainSort.INTERNAL, DomainSort.NUMBER):
            known = [other.name for other in self.rules.domains.values() if other.sort != DomainSort.INTERNAL]
            raise self.unknown(name, "type", [*known, "flag"])
        return found

    def kind(self, name: t.Name) -> Kind:
        if name.text not in self.rules.kinds:
            raise self.unknown(name, "kind", self.rules.kinds)
        return self.rules.kinds[name.text]

    def token_kind(self, name: str, span: Span) -> Kind:
        if not self.rules.kinds[name].has_tokens:
            hint = f'Add the line "comes and goes" to the kind {name}.'
            raise Rejected("wrong-type", span, f"No {name} is made, changed or destroyed in a battle.", hint)
        return self.rules.kinds[name]

    def type(self, node: t.Node) -> Type:
        if isinstance(node, t.NumberSpan):
            assert isinstance(node.low, t.Integer) and isinstance(node.high, t.Integer)
            if node.low.value > node.high.value:
                raise Rejected(
                    "out-of-range", node.span, "This range is empty.", "Put the lower number first."
                )
            return between(node.low.value, node.high.value)
        assert isinstance(node, t.TypeName)
        name = node.name.text
        if node.form is None and name in ("number", "flag"):
            return NUMBER if name == "number" else FLAG
        if node.form in ("set", "pool") and name == "number":
            return Type(Shape(node.form), name)
        if node.form == "card":
            return card_type(self.token_kind(self.kind(node.name).name, node.span).name)
        if node.form == "zone":
            return Type(Shape.ZONE, self.kind(node.name).name)
        if name in ("number", "flag"):
            hint = "Only pieces, cells, players, tags and enum members go here."
            raise Rejected("wrong-type", node.span, f'There is no type "{node.form} {name}".', hint)
        domain = "Tag" if name in self.rules.tag_groups else self.domain(node.name).name
        if node.form == "pool":
            return self.pool_of(domain, node.span)
        return (
            set_of(domain)
            if node.form == "set"
            else member_of(domain).or_none
            if node.form
            else member_of(domain)
        )

    def pool_of(self, domain: str, span: Span) -> Type:
        found = self.rules.domains[domain]
        if found.sort != DomainSort.NUMBER and (
            found.sort != DomainSort.ENUM or found.size > _MOST_POOL_FACES
        ):
            hint = f"A pool holds numbers from 0 to 15, or members of an enum with up to {_MOST_POOL_FACES}."
            raise Rejected("wrong-type", span, f"There can be no pool of {domain}.", hint)
        return Type(Shape.POOL, domain)
