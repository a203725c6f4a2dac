"""What the checks of one game share: the rules so far, the names taken, and the handlers found."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cardwright._engine import LINE_BITS
from cardwright._names import suggest

from ..diagnostics import AlreadyReported, Rejected, Report, SourceFile, Span
from ..ir import build
from ..ir.nodes import Body, Const, Expr, Function, Mark, Op
from ..ir.types import FLAG, NUMBER, Type, between, member_of, set_of
from ..ir.variables import PLAYERS, KindVariables
from ..syntax import declarations as d
from ..syntax import habits
from ..syntax import tree as t
from .model import Domain, Kind, Phrase, Point, Rules

RESERVED = {"true", "false", "none", "you", "empty", "number", "flag", "mode"}
_MOST_POOL_FACES = 16


def quoted(text: str) -> str:
    """Text for a function's name, which no name that the compiler makes up can then be mistaken for."""
    return json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True)
class Listener:
    """A checked handler. Its function takes the node, holder and lasting slot of a phrase, if it has one,
    then a value's result so far, then the hook's arguments."""

    function: str
    order: tuple[int, int, bool, str, int]
    phrase: Phrase | None
    bound: int | None = None  # the parameter that must be `this`
    anywhere: bool = False  # it works outside the kind's active set
    assigns: tuple[int, ...] = ()


@dataclass(frozen=True)
class Grant:
    """A `grants` clause. Its function takes a node, holder and lasting slot, and gives a set of `kind`."""

    function: str
    phrase: Phrase
    ability: Expr
    kind: str


@dataclass
class Checker:
    rules: Rules
    report: Report
    files: list[SourceFile] = field(default_factory=list)
    modules: set[SourceFile] = field(default_factory=set)
    excused: set[str] = field(default_factory=set)  # names whose declarations have errors
    uses_for: dict[str, str] = field(default_factory=dict)  # the `use` line that would bring a routine
    taken: dict[str, Span] = field(default_factory=dict)
    members_taken: dict[tuple[str, str], Span] = field(default_factory=dict)
    constants: dict[str, d.Constant | None] = field(default_factory=dict)  # None while being worked out
    listeners: dict[tuple[str, str], list[Listener]] = field(default_factory=dict)  # by hook and stage
    grants: list[Grant] = field(default_factory=list)
    asked_keywords: set[str] = field(default_factory=set)
    card_time: list[str] = field(default_factory=list)  # functions that may read only what is printed

    def place(self, span: Span) -> int:
        file = self.files.index(span.file) if span.file in self.files else 0
        return file << LINE_BITS | min(span.line, (1 << LINE_BITS) - 1)

    def claim(self, name: t.Name) -> None:
        if name.text in RESERVED or name.text in ("Player", "Tag", "Section"):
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
        hint = habits.for_name(name.text, what)
        if what == "die" and (sides := re.fullmatch(r"d([1-9]\d?)", name.text)):
            hint = f'Declare it with "die {name.text}: 1..{sides[1]}".'
        elif what == "name" and (use := self.uses_for.get(name.text)):
            hint = f'It is in a library module. Add the line "{use}".'
        message = f'There is no {what} "{name.text}".'
        return Rejected("unknown-name", name.span, message, hint or suggest(name.text, known))

    def define(self, function: Function) -> str:
        self.rules.functions[function.name] = function
        return function.name

    def fresh_name(self, stem: str) -> str:
        """A name for a function, reserved until it is defined. An author's text in it must be `quoted`."""
        name, copy = stem, 1
        while name in self.rules.functions:
            copy += 1
            name = f"{stem} {copy}"
        return self.define(Function(name, (), NUMBER, ()))

    def point(self, sort: str, name: str, span: Span) -> tuple[Expr, Body]:
        """The test that a point is switched on, and the statement that notes that it ran."""
        if span.file in self.modules:
            return build.TRUE, ()
        point = Point(sort, name, span)
        if point not in self.rules.points[-50:]:
            self.rules.points.append(point)
        number = len(self.rules.points) - 1 - self.rules.points[::-1].index(point)
        return Op(FLAG, "enabled", (build.number(number),)), (Mark(number),)

    def domain(self, name: t.Name) -> Domain:
        found = self.rules.domains.get(name.text)
        if found is None or found.sort in ("internal", "number"):
            known = [other.name for other in self.rules.domains.values() if other.sort != "internal"]
            raise self.unknown(name, "type", [*known, "flag"])
        return found

    def kind(self, name: t.Name) -> Kind:
        if name.text not in self.rules.kinds:
            raise self.unknown(name, "kind", self.rules.kinds)
        return self.rules.kinds[name.text]

    def variables(self, kind: str) -> KindVariables:
        return self.rules.kinds[kind].variables

    def everyone(self, domain: str) -> Expr:
        if domain in self.rules.kinds:
            return self.variables(domain).all
        if domain == "Player":
            return PLAYERS
        return Const(set_of(domain), (1 << self.rules.domains[domain].size) - 1)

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
            return Type(node.form, name)
        if node.form == "zone":
            return Type("zone", self.kind(node.name).name)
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
        if found.sort != "number" and (found.sort != "enum" or found.size > _MOST_POOL_FACES):
            hint = f"A pool holds numbers from 0 to 15, or members of an enum with up to {_MOST_POOL_FACES}."
            raise Rejected("wrong-type", span, f"There can be no pool of {domain}.", hint)
        return Type("pool", domain)
