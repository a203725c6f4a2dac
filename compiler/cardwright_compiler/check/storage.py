"""Declares what pieces and battles hold: stats, fields, zones, options and pronouns."""

from __future__ import annotations

from typing import Any

from cardwright.contract.catalog import Audience, DomainSort, Shape
from cardwright.contract.codes import MOST_PLAYERS
from cardwright.contract.variables import cards_domain, zones_domain

from ..diagnostics import Rejected, Span
from ..ir import build
from ..ir.nodes import Declared, Space, Variable
from ..ir.types import Type, between, set_of
from ..model.holders import SOURCES, first_giver
from ..model.rules import CardType, Domain, Field, Kind, Parts, Pronoun, Zone
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations
from . import fields, names, pieces
from .checker import Checker
from .domains import tag_mask, too_many
from .scope import Scope

MOST_FACES = 32
MOST_ZONES = 10_000
_DEFAULT_STAT = between(0, 999)


def operands(clause: d.Clause) -> Any:
    return clause.operands


def members_of(declared: Declarations) -> list[tuple[t.Name, t.Node]]:
    blocks = [
        *((k.name, k.members) for k in declared.of(d.Kind)),
        *((e.name, e.members) for e in declared.of(d.Each)),
        *((r.name, r.members) for r in declared.of(d.Record)),
    ]
    return [(name, member) for name, members in blocks for member in members]


def declare_storage(checker: Checker, declared: Declarations) -> None:
    checker.effects = {
        found.name.text
        for found in declared.of(d.Routine)
        if found.manner == "acts" and not found.parameters and not found.result
    }
    # A kind's number of faces shapes its stats, so it comes first.
    members = sorted(members_of(declared), key=lambda pair: getattr(pair[1], "word", "") != ClauseWord.FACES)
    for owner, member in members:
        own = [member.name.text] if isinstance(member, d.Field | d.Zone | d.Parts) else []
        if isinstance(member, d.Clause) and member.word == ClauseWord.PRINTED:
            own = [stat.name.text for stat in operands(member)]
        with checker.declaring(*own):
            _member(checker, owner, member)
    for zone in declared.of(d.Zone):
        with checker.declaring(zone.name.text):
            checker.claim(zone.name)
            _zone(checker, None, zone)
    for stored in declared.of(d.Stored):
        with checker.declaring(stored.field.name.text):
            checker.claim(stored.field.name)
            _global(checker, stored)
    _add_implied_fields(checker)
    types = [found for found in declared.of(d.CardType) if found.name.text in checker.rules.card_types]
    for found in types:
        with checker.report:
            _card_type(checker, found, checker.rules.card_types[found.name.text])
    for card_type in [*checker.rules.card_types.values()] * len(types):
        for other in checker.rules.card_types.values():
            card_type.tags |= other.tags if card_type.tags >> other.tag & 1 else 0


def _add_implied_fields(checker: Checker) -> None:
    rules = checker.rules

    def add(of: str, name: str, of_type: Type, span: Span) -> None:
        _claim_member(checker, of, t.Name(span, name))
        default = -1 if name == "position" else build.blank(of_type)
        variable = Variable(f"{of}:{name}", Space.STATE, of_type, (of,), default, role=Declared.FIELD)
        rules.fields[of, name] = Field(name, of_type, variable, span, of, None, default, is_shown=False)

    for kind in rules.kinds.values():
        with checker.report:
            if kind.is_ordered:
                add(kind.name, "position", between(-1, rules.domains[kind.name].size - 1), kind.span)
            if kind.has_tokens and (kind.parts or kind.back):
                message = f"{kind.name} comes and goes, so it cannot have parts or a back that shows tags."
                raise Rejected("misplaced", kind.span, message, "Declare a second kind for the tokens.")
    # A phrase that waits in a record keeps its pronouns there.
    for of, span in {found.of: found.span for found in rules.fields.values() if found.vocabulary}.items():
        for pronoun in rules.pronouns.values():
            with checker.report:
                add(of or "", pronoun.name, pronoun.variable.type, span)


def _member(checker: Checker, owner: t.Name, member: t.Node) -> None:
    if isinstance(member, d.Field | d.Zone):
        domain = checker.domain(owner).name
        _claim_member(checker, domain, member.name)
        if isinstance(member, d.Zone):
            _zone(checker, domain, member)
        else:
            checker.rules.fields[domain, member.name.text] = fields.declare(
                checker, domain, member, Space.STATE
            )
        return
    kind = checker.kind(owner)
    if isinstance(member, d.Parts):
        _claim_member(checker, kind.name, member.name)
        of_type = set_of(checker.kind(member.kind).name)
        variable = Variable(
            f"{kind.name}:{member.name.text}",
            Space.MATCH,
            of_type,
            (kind.name, kind.faces),
            role=Declared.PARTS,
        )
        kind.parts[member.name.text] = Parts(member.block.text, of_type.of, variable)
    elif isinstance(member, d.Clause):
        _kind_clause(checker, kind, member)


def _kind_clause(checker: Checker, kind: Kind, clause: d.Clause) -> None:
    given = operands(clause)
    if clause.word == ClauseWord.FACES:
        if not 0 < given[0].value <= MOST_FACES:
            raise too_many(clause.span, "faces on a card", MOST_FACES)
        kind.faces = given[0].value
    elif clause.word == ClauseWord.CHANGING_TAGS:
        kind.changing_tags |= tag_mask(checker, given[0])
    elif clause.word == ClauseWord.BACK:
        kind.back |= tag_mask(checker, given[0])
    elif clause.word == ClauseWord.PRINTED:
        for stat in given:
            with checker.declaring(stat.name.text):
                declare_stat(checker, kind, stat)
    elif clause.word == ClauseWord.COMES_AND_GOES:
        kind.has_tokens = True
        name, size = cards_domain(kind.name), checker.rules.domains[kind.name].size
        checker.rules.domains[name] = Domain(name, DomainSort.CARDS, size)
        checker.rules.domains[SOURCES].size = first_giver(checker.rules) + 1 + MOST_PLAYERS
    elif clause.word == ClauseWord.LENDS:
        raise Rejected(
            "misplaced", clause.span, '"lends to" belongs to a card type.', 'Put it under a "type" line.'
        )


def _claim_member(checker: Checker, domain: str, name: t.Name) -> None:
    sort = checker.rules.domains[domain].sort
    if name.text in (
        pieces.BUILT_IN if sort == DomainSort.KIND else ("row", "column") if sort == DomainSort.GRID else ()
    ):
        raise Rejected(
            "duplicate", name.span, f'Every {domain} has "{name.text}" already.', "Pick another name."
        )
    earlier = checker.members_taken.setdefault((domain, name.text), name.span)
    if earlier is not name.span:
        raise checker.duplicate(name, earlier)


def _global(checker: Checker, stored: d.Stored) -> None:
    field, name = stored.field, stored.field.name.text
    if stored.role == "state":
        checker.rules.fields[None, name] = fields.declare(checker, None, field, Space.STATE)
        return
    fields.refuse_options(field)
    if field.index:
        raise Rejected("misplaced", field.index.span, f"An index is not for {stored.role}s.", 'Use "state".')
    if stored.role == "pronoun":
        of_type = fields.stored_type(checker, field.type)
        variable = Variable(
            f"pronoun:{name}",
            Space.STATE,
            of_type,
            (),
            build.blank(of_type),
            role=Declared.PRONOUN,
            subject=name,
        )
        checker.rules.pronouns[name] = Pronoun(name, variable, field.default is not None, field.span)
        return
    option = checker.rules.options[name] = fields.declare(checker, None, field, Space.MATCH)
    if option.type.of and checker.rules.domains[option.type.of].sort in (DomainSort.KIND, DomainSort.PLAYER):
        hint = "Use a number, a flag, an enum or a cell."
        raise Rejected("wrong-type", field.type.span, f"An option cannot hold a {option.type.of}.", hint)


def declare_stat(checker: Checker, kind: Kind, stat: d.Stat) -> None:
    _claim_member(checker, kind.name, stat.name)
    of_type = checker.type(stat.type) if stat.type else _DEFAULT_STAT
    if of_type.shape in (Shape.POOL, Shape.ZONE) or (
        of_type.of and checker.rules.domains[of_type.of].sort in (DomainSort.KIND, DomainSort.PLAYER)
    ):
        raise Rejected(
            "wrong-type", stat.span, "This cannot be printed on a card.", "Use a number, flag or enum."
        )
    words: dict[str, int] = {}
    if stat.word:
        value = names.constant(Scope(checker, "A stat"), stat.word)
        if value is None or not value.type.shape == of_type.shape == Shape.NUMBER:
            raise checker.unknown(stat.word, "number constant", checker.rules.constants)
        words[stat.word.text] = value.value
    # A card type without this stat reads 0.
    readings = [0, of_type.low, of_type.high, *words.values()]
    read_as = between(min(readings), max(readings)) if of_type.shape == Shape.NUMBER else of_type
    default = fields.default_value(checker, stat.default, read_as)
    variable = Variable(
        f"{kind.name}:{stat.name.text}",
        Space.MATCH,
        read_as,
        (kind.name, kind.faces),
        role=Declared.STAT,
        kind=kind.name,
        subject=stat.name.text,
    )
    kind.stats[stat.name.text] = Field(
        stat.name.text, of_type, variable, stat.span, kind.name, None, default, stat.default is None, words
    )


def _zone(checker: Checker, of: str | None, zone: d.Zone) -> None:
    rules, kind = checker.rules, checker.kind(zone.kind)
    index = checker.domain(zone.index) if zone.index else None
    if zone.index and index and index.sort == DomainSort.KIND:
        hint = f'Declare the zone under "each {index.name}:".'
        raise Rejected("wrong-type", zone.index.span, "A zone's index cannot be a piece.", hint)
    allowed = [Audience.EVERYONE, Audience.NOBODY]
    if of == "Player":
        allowed.append(Audience.OWNER)
    if zone.seen_by and zone.seen_by.text not in allowed:
        raise checker.unknown(zone.seen_by, "audience", allowed)
    seen_by = Audience(zone.seen_by.text) if zone.seen_by else Audience.EVERYONE
    first = sum(other.count for other in kind.zones)
    count = (rules.domains[of].size if of else 1) * (index.size if index else 1)
    if first + count > MOST_ZONES:
        raise too_many(zone.span, f"zones of {kind.name}", MOST_ZONES)
    kind.zones.append(
        Zone(
            zone.name.text,
            kind.name,
            of,
            index.name if index else None,
            first,
            count,
            seen_by,
            bool(zone.in_order),
        )
    )
    kind.secret |= seen_by != Audience.EVERYONE
    rules.zones[of, zone.name.text] = kind.zones[-1]
    rules.domains[zones_domain(kind.name)].size = first + count


def _card_type(checker: Checker, declared: d.CardType, card_type: CardType) -> None:
    stats = checker.rules.kinds[card_type.kind].stats
    card_type.tags |= tag_mask(checker, declared.implied or ())
    card_type.stats = [name.text for name in declared.stats or ()] if declared.stats else list(stats)
    for name in declared.stats or ():
        if name.text not in stats and name.text != "nothing":
            raise checker.unknown(name, f"stat of {card_type.kind}", stats)
    card_type.stats = [name for name in card_type.stats if name in stats]
