"""Declares the things that have members: enums, tags, grids, kinds and players; then constants and dice."""

from __future__ import annotations

from collections.abc import Iterable
from string import ascii_lowercase

from cardwright.contract.catalog import DomainSort
from cardwright.contract.codes import MOST_LASTING, MOST_MEMORY, MOST_PLAYERS
from cardwright.contract.names import fold_word
from cardwright.contract.variables import zones_domain

from ..diagnostics import Rejected, Span
from ..ir.build import MOST_MEMBERS
from ..ir.nodes import Const
from ..ir.types import NUMBER, between, member_of
from ..ir.variables import groups_domain, listeners_domain
from ..model.holders import SOURCES
from ..model.rules import CardType, Domain, Kind
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations
from . import expressions, names, periods
from .checker import Checker
from .scope import Scope

CAPACITIES = {
    "lasting": MOST_LASTING,
    "memory": MOST_MEMORY,
    "offers": 64,
    "phrases": 1024,
    "triggers": 128,
}
"""What a build has room for, unless the rules say otherwise."""

TAKEN_AS_NEEDED = ("lasting", "memory")
"""A state holds only as much of these as its battle uses, so a build never has less than the most."""

MOST_TAGS = 64
MOST_KINDS = 100
MOST_FACES_OF_A_DIE = 1000
_INTERNAL = (*CAPACITIES, "hooks", "arguments", "cells", "match", "node", "ability", "battle", SOURCES)


def too_many(span: Span, what: str, most: int, fewest: int = 1) -> Rejected:
    return Rejected("limit", span, f"There can be {fewest} to {most} {what}.", "Use a number in that range.")


def declare_domains(checker: Checker, declared: Declarations) -> None:
    domains = checker.rules.domains
    domains["number"] = Domain("number", DomainSort.NUMBER, 64)
    domains["Tag"] = Domain("Tag", DomainSort.TAG, 0)
    domains["Player"] = Domain("Player", DomainSort.PLAYER, _most_players(declared))
    domains["Section"] = Domain("Section", DomainSort.ENUM, 0)
    for name in _INTERNAL:
        domains[name] = Domain(name, DomainSort.INTERNAL, CAPACITIES.get(name, 1))
    sections = [name for found in declared.of(d.Sections) for name in found.members]
    for name in dict.fromkeys(["main", "spare", *(name.text for name in sections)]):
        _add_member(checker, domains["Section"], name)
    for enum in declared.of(d.Enum):
        with checker.declaring(enum.name.text, *(member.text for member in enum.members)):
            _check_distinct(checker, enum.members)
            domain = _new_domain(checker, enum.name, DomainSort.ENUM, len(enum.members))
            for member in enum.members:
                _add_member(checker, domain, member.text)
    for grid in declared.of(d.Grid):
        cells = [f"{column}{row + 1}" for row in range(len(grid.rows)) for column in ascii_lowercase]
        with checker.declaring(grid.name.text, *cells):
            _grid(checker, grid)
    for kind in sorted(declared.of(d.Kind), key=lambda found: found.name.text):
        with checker.declaring(kind.name.text):
            _kind(checker, kind)
    for record in declared.of(d.Record):
        with checker.declaring(record.name.text):
            domain = _new_domain(checker, record.name, DomainSort.RECORD, record.capacity.value)
            domain.members = [f"{domain.name}_{number + 1}" for number in range(domain.size)]
    _tags(checker, declared)


def _most_players(declared: Declarations) -> int:
    counts = [2]
    for mode in declared.of(d.Mode):
        for clause in mode.clauses:
            if isinstance(clause, d.Clause) and clause.word == ClauseWord.PLAYERS:
                counts += [count.value for count in clause.operands if isinstance(count, t.Integer)]
    return min(max(counts), MOST_PLAYERS)


def _check_distinct(checker: Checker, members: Iterable[t.Name]) -> None:
    seen: dict[str, t.Name] = {}
    for member in members:
        earlier = seen.setdefault(fold_word(member.text), member)
        if earlier is not member:
            raise checker.duplicate(member, earlier.span)
        if member.text in ("none", "true", "false"):
            raise Rejected("duplicate", member.span, f'"{member.text}" is built in.', "Pick another name.")


def _new_domain(checker: Checker, name: t.Name, sort: DomainSort, size: int) -> Domain:
    if name.text in _INTERNAL:
        raise Rejected(
            "duplicate", name.span, f'"{name.text}" is built in.', "Begin the name with a capital."
        )
    if not 0 < size <= MOST_MEMBERS:
        raise too_many(name.span, f"members of {name.text}", MOST_MEMBERS)
    checker.claim(name)
    return checker.rules.domains.setdefault(name.text, Domain(name.text, sort, size))


def _add_member(checker: Checker, domain: Domain, name: str) -> int:
    if name not in domain.members:
        checker.rules.members.setdefault(name, []).append(Const(member_of(domain.name), len(domain.members)))
        domain.members.append(name)
        domain.size = len(domain.members)
    return domain.members.index(name)


def _grid(checker: Checker, grid: d.Grid) -> None:
    if not grid.rows or not all(0 < length <= 26 for length in grid.rows):
        raise too_many(grid.name.span, "cells in a row", 26)
    domain = _new_domain(checker, grid.name, DomainSort.GRID, sum(grid.rows))
    domain.rows, domain.hexagonal = list(grid.rows), grid.shape == "hex"
    for row, length in enumerate(grid.rows, 1):
        for column in range(length):
            _add_member(checker, domain, f"{chr(ord('a') + column)}{row}")


def _kind(checker: Checker, kind: d.Kind) -> None:
    rules, name = checker.rules, kind.name.text
    if len(rules.kinds) == MOST_KINDS:
        raise too_many(kind.name.span, "kinds", MOST_KINDS)
    _new_domain(checker, kind.name, DomainSort.KIND, kind.capacity.value)
    rules.kinds[name] = Kind(name, len(rules.kinds), kind.span)
    for table in (zones_domain(name), listeners_domain(name), groups_domain(name)):
        rules.domains[table] = Domain(table, DomainSort.INTERNAL, 1)


def _tags(checker: Checker, declared: Declarations) -> None:
    rules, tags = checker.rules, checker.rules.domains["Tag"]
    spellings: dict[str, t.Name] = {}

    def add(name: t.Name) -> int:
        earlier = spellings.setdefault(fold_word(name.text), name)
        if earlier.text != name.text:
            raise checker.duplicate(name, earlier.span)
        if name.text not in tags.members and tags.size == MOST_TAGS:
            raise too_many(name.span, "tags and card types", MOST_TAGS)
        return _add_member(checker, tags, name.text)

    for group in sorted(declared.of(d.Tags), key=lambda found: found.name.text):
        with checker.declaring(group.name.text, *(member.text for member in group.members)):
            _check_distinct(checker, group.members)
            if group.name.text not in rules.tag_groups:
                checker.claim(group.name)
            mask = sum(1 << add(member) for member in group.members)
            rules.tag_groups[group.name.text] = rules.tag_groups.get(group.name.text, 0) | mask
    for found in sorted(declared.of(d.CardType), key=lambda found: found.name.text):
        with checker.declaring(found.name.text):
            name = found.name.text
            if name in rules.card_types:
                raise checker.duplicate(found.name, rules.card_types[name].span)
            tag = add(found.name)
            rules.card_types[name] = CardType(
                name, checker.kind(found.kind).name, found.name.span, tag, 1 << tag
            )
    tags.size = max(tags.size, 1)


def tag_mask(checker: Checker, listed: Iterable[t.Name]) -> int:
    mask, known = 0, checker.rules.domains["Tag"].members
    for name in listed:
        if name.text not in known and name.text not in checker.rules.tag_groups:
            raise checker.unknown(name, "tag", known)
        mask |= 1 << known.index(name.text) if name.text in known else checker.rules.tag_groups[name.text]
    return mask


def declare_constants(checker: Checker, declared: Declarations) -> None:
    periods.declare_periods(checker, declared)
    for constant in declared.of(d.Constant):
        with checker.report:
            checker.claim(constant.name)
            checker.constants[constant.name.text] = constant
    scope = Scope(checker, "A constant")
    for constant in declared.of(d.Constant):
        names.constant(scope, constant.name)
    for die in declared.of(d.Die):
        with checker.declaring(die.name.text):
            _die(scope, die)


def _die(scope: Scope, die: d.Die) -> None:
    if die.name.text in scope.rules.dice:
        raise Rejected("duplicate", die.name.span, f'"{die.name.text}" is declared twice.', "Rename one.")
    of_type = member_of(scope.checker.domain(die.of).name) if die.of else NUMBER
    faces: list[int] = []
    for face in die.faces:
        if isinstance(face, t.NumberSpan) and not die.of:
            low, high = (expressions.fixed(scope, end, NUMBER).value for end in (face.low, face.high))
            faces += range(low, min(high, low + MOST_FACES_OF_A_DIE) + 1)
        else:
            faces.append(expressions.fixed(scope, face, of_type).value)
    if not 0 < len(faces) <= MOST_FACES_OF_A_DIE:
        raise too_many(die.name.span, "faces on a die", MOST_FACES_OF_A_DIE)
    scope.rules.dice[die.name.text] = (of_type if die.of else between(min(faces), max(faces)), tuple(faces))
