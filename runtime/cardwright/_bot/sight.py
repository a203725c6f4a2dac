"""Lists the terms of one decision. The core module does just the same in `sight.pxi`."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from ..contract.activities import HOLDER_STRIDE, UnderWay
from ..contract.layout import Variables, members
from ..contract.terms import (
    FAR,
    KEY_FACTOR,
    LANES,
    LEAST_NUMBER,
    MOST_LOCALS,
    MOST_NUMBER,
    Facet,
    Form,
    Glance,
    Relation,
    Role,
    Sort,
)
from ..contract.variables import KindVariable
from .cast import Cast
from .glances import UNUSED, Glances, Step
from .senses import Gauge, Senses

WORD = (1 << 64) - 1


class Seen(NamedTuple):
    """A known piece."""

    domain: int
    number: int
    card: int  # the first description of its face
    relation: int
    cell: int


class Nearest(NamedTuple):
    distance: int  # of the foe
    second: int
    friend: int
    foe: Seen | None


class Option(NamedTuple):
    lane: int
    terms: list[int]


def then(key: int, *words: int) -> int:
    for word in words:
        key = (key + word) * KEY_FACTOR & 0xFFFFFFFF
    return key


def number(value: int) -> int:
    """Its description."""
    return 1 + min(max(value, LEAST_NUMBER), MOST_NUMBER) - LEAST_NUMBER


class Sight:
    def __init__(
        self, senses: Senses, glances: Glances, cast: Cast, variables: Variables, under_way: UnderWay
    ) -> None:
        self._senses, self._glances, self._cast, self._variables = senses, glances, cast, variables
        self._terms: list[int] = []
        self._subject: Seen | None = None
        self._other: Seen | None = None
        self._locals: list[tuple[Step, int]] = []
        self._cause = self._taken = self._situation = self._verbs = self._lone = 0
        is_open = True
        for activity, values in under_way:
            for step in glances.steps[activity]:
                value, other = (UNUSED if at == UNUSED else values[at] for at in (step.value, step.other))
                if step.what <= Glance.NEED_LINE:
                    is_open = step.what == Glance.OPEN or (is_open and self._allows(step, value, other))
                elif step.what == Glance.CHOICE:
                    self._situation, self._verbs = then(step.salt, self._taken), step.domain
                elif is_open and (step.other == UNUSED or other == senses.seat):
                    self._notice(step, value)

    def _allows(self, step: Step, value: int, other: int) -> bool:
        if step.what == Glance.NEED_PIECE:
            return value < 0 or self._knows(step.domain, value)
        if step.what == Glance.NEED_LINE:
            script = self._cast.scripts[value]
            knows_holder = other < 0 or self._knows(script.holder_domain, other % HOLDER_STRIDE)
            return knows_holder and self._knows(script.source_domain, script.source)
        return step.what == Glance.NEED_SEAT and value == self._senses.seat

    def _notice(self, step: Step, value: int) -> None:
        if step.what == Glance.LINE:
            self._cause = self._cast.scripts[value].description
        elif step.what == Glance.TAKEN:
            self._taken = step.salt
        elif step.what == Glance.PIECE:
            if (seen := self._seen(step.domain, value)) and seen != self._subject:
                self._subject, self._other = seen, self._subject
        elif len(self._locals) < MOST_LOCALS:
            self._locals.append((step, value))

    def _knows(self, domain: int, piece: int) -> bool:
        known = self._senses.domains[domain].roles.get(KindVariable.KNOWN)
        return not known or bool(self._variables[known][self._senses.seat] >> piece & 1)

    def _seen(self, domain: int, piece: int) -> Seen | None:
        about, figures = self._senses.domains[domain], self._cast.figures[domain]
        if not 0 <= piece < len(figures) or not self._knows(domain, piece):
            return None

        def read(role: KindVariable, otherwise: int) -> int:
            return self._variables[about.roles[role]][piece] if role in about.roles else otherwise

        present = about.roles.get(KindVariable.PRESENT)
        if present and not self._variables[present][0] >> piece & 1:
            return None
        figure = figures[read(KindVariable.PRINTED_AS, piece)]
        face = min(read(KindVariable.FACE, figure.face), figure.faces - 1)
        relation = self._relation(read(KindVariable.OWNER, figure.owner))
        cell = self._variables[about.place][piece] if about.place else -1
        return Seen(domain, piece, figure.description + len(Facet) * face, relation, cell)

    def _relation(self, seat: int) -> int:
        relations = self._senses.relations
        return relations[1 + seat] if -1 <= seat < len(relations) - 1 else Relation.NOBODY

    @cached_property
    def _standing(self) -> list[Seen]:
        return [
            seen
            for domain, about in enumerate(self._senses.domains)
            for piece in range(len(self._cast.figures[domain]) if about.place else 0)
            if (seen := self._seen(domain, piece)) and seen.cell >= 0
        ]

    def _add(self, key: int, one: int = 0, other: int = 0) -> None:
        self._terms.append(key << 32 | one << 16 | other)

    def _taken_terms(self) -> list[int]:
        terms, self._terms = self._terms, []
        return terms

    def _add_gauges(self, key: int, gauges: list[Gauge], member: int, beside: int) -> None:
        self._lone = 0
        for gauge in gauges:
            cell = gauge.cell + member * gauge.stride
            value = self._variables[gauge.variable][cell]
            if value == gauge.default:
                continue
            if not gauge.knowers or self._variables[gauge.knowers][cell] >> self._senses.seat & 1:
                self._add_gauge(then(key, gauge.salt), gauge, value, beside)

    def _add_gauge(self, key: int, gauge: Gauge, value: int, beside: int) -> None:
        if gauge.form is Form.NUMBER:
            self._add(key, number(value), beside)
        elif gauge.form is Form.NAME:
            self._add(then(key, value), 0, beside)
        elif gauge.form is Form.SEAT:
            self._add(then(key, self._relation(value)), 0, beside)
        elif gauge.form is Form.PRESENCE:
            self._add(key, 0, beside)
        elif gauge.form is Form.MEMBERS:
            for member in members(value):
                self._add(then(key, member), 0, beside)
        else:
            self._add(key, number(value.bit_count()), beside)
            is_lone = gauge.form is Form.ZONE and value.bit_count() == 1
            if is_lone and (seen := self._seen(gauge.domain, value.bit_length() - 1)):
                self._add(then(key, Role.LONE), seen.card, self._lone)
                self._lone = seen.card

    def _add_fields(self, key: int, domain: int, member: int, card: int = 0) -> None:
        about = self._senses.domains[domain]
        for mark in about.marks:
            if self._variables[mark.variable][mark.cell] >> member & 1:
                self._add(then(key, mark.salt), 0, card)
        self._add_gauges(key, about.gauges, member, card and card + Facet.STATS)

    def _add_piece(self, key: int, seen: Seen | None) -> None:
        if seen is None:
            self._add(then(key, Role.HIDDEN))
            return
        self._add_body(key, seen)
        figure = self._cast.figures[seen.domain][seen.number]
        if figure.parent_domain and (parent := self._seen(figure.parent_domain, figure.parent)):
            self._add_body(then(key, Role.PARENT), parent)

    def _add_body(self, key: int, seen: Seen) -> None:
        key = then(key, seen.relation)
        self._add(key, seen.card)
        self._add_fields(key, seen.domain, seen.number, seen.card)
        if seen.cell >= 0:
            self._add_place(then(key, Role.PLACE), self._senses.domains[seen.domain].grid, seen.cell, seen)

    def _add_place(self, key: int, grid: int, cell: int, who: Seen | None) -> Nearest:
        """How it would be to stand there."""
        self._add_fields(key, grid, cell)
        domains, card = self._senses.domains, who.card if who else 0
        is_enemy = who is not None and who.relation == Relation.ENEMY
        foes, friends = list[tuple[int, Seen]](), [FAR]
        for seen in self._standing:
            if domains[seen.domain].grid == grid and seen != who and seen.relation != Relation.NOBODY:
                distance = domains[grid].distances[cell][seen.cell]
                if (seen.relation == Relation.ENEMY) != is_enemy:
                    foes.append((distance, seen))
                else:
                    friends.append(distance)
        distances = sorted([FAR, FAR, *(distance for distance, _ in foes)])
        foe = next((seen for distance, seen in foes if distance == distances[0] < FAR), None)
        self._add(then(key, Role.FOE_DISTANCE), number(distances[0]), card)
        abilities = card and card + Facet.ABILITIES
        self._add(then(key, Role.FOES_BESIDE, distances.count(1)), number(friends.count(1)), abilities)
        rows, columns = domains[grid].insets[cell]
        self._add(then(key, Role.INSET, rows), number(columns), card)
        return Nearest(distances[0], distances[1], min(friends), foe)

    def _add_locals(self, key: int, beside: int) -> None:
        for step, value in self._locals:
            own = then(key, step.salt)
            if step.what == Glance.NUMBER:
                self._add(own, number(value), beside)
            elif step.what == Glance.POOL:
                for face, count in enumerate((value & WORD).to_bytes(8, "little")):
                    if count:
                        self._add(then(own, face), number(count), beside)
            elif step.what == Glance.SET:
                self._add(own, number((value & WORD).bit_count()), beside)
            else:
                self._add(then(own, self._relation(value) if step.what == Glance.SEAT else value), 0, beside)

    def _add_doings(self) -> None:
        key = self._situation
        self._add(then(key, Role.CAUSE), self._cause)
        if self._subject:
            self._add_piece(then(key, Role.SUBJECT), self._subject)
        if self._other:
            self._add(then(key, Role.OTHER, self._other.relation), self._other.card)
            self._add_fields(then(key, Role.OTHER), self._other.domain, self._other.number, self._other.card)
        self._add_locals(key, 0)

    def context(self) -> list[int]:
        """The terms that count for every option, in its own lane."""
        self._add_doings()
        self._add_gauges(self._situation, self._senses.gauges, 0, 0)
        return self._taken_terms()

    def position(self) -> list[int]:
        """The terms by which training judges how the seat stands."""
        self._add_doings()
        self._add_gauges(Role.POSITION, self._senses.gauges, 0, 0)
        for domain, about in enumerate(self._senses.domains):
            for piece in range(len(self._cast.figures[domain]) if about.has_state else 0):
                if seen := self._seen(domain, piece):
                    self._add_body(then(Role.POSITION, Role.MEMBER), seen)
        return self._taken_terms()

    def option(self, action: int) -> Option:
        verbs, slot = self._glances.verbs, 0
        while not 0 <= (member := action - verbs[self._verbs + slot].base) < verbs[self._verbs + slot].size:
            slot += 1
        key, domain = then(self._situation, Role.OPTION, slot // LANES), verbs[self._verbs + slot].domain
        sort = self._senses.domains[domain].sort
        if sort is Sort.PIECE:
            self._add_target(key, self._seen(domain, member))
        elif sort is Sort.CELL:
            self._add_destination(key, domain, member)
        elif sort is Sort.OFFER:
            self._add_offer(key, *self._cast.offers[member])
        elif sort is Sort.UNREAD:
            self._add(key)
        else:
            self._add_value(key, domain, member)
        return Option(slot % LANES, self._taken_terms())

    def _add_target(self, key: int, seen: Seen | None) -> None:
        self._add_piece(key, seen)
        if seen is None:
            return
        key, subject, domains = then(key, seen.relation), self._subject, self._senses.domains
        if self._cause:
            self._add(then(key, Role.CAUSE), self._cause, seen.card + Facet.STATS)
        if subject:
            self._add(then(key, Role.STATS), subject.card + Facet.STATS, seen.card + Facet.STATS)
            self._add(then(key, Role.ABILITIES), subject.card + Facet.ABILITIES, seen.card + Facet.ABILITIES)
            gauges = domains[seen.domain].gauges
            self._add_gauges(then(key, Role.SUBJECT), gauges, seen.number, subject.card + Facet.STATS)
            grid = domains[seen.domain].grid
            if min(seen.cell, subject.cell) >= 0 and grid == domains[subject.domain].grid:
                distance = domains[grid].distances[seen.cell][subject.cell]
                self._add(then(key, Role.DISTANCE), number(distance), subject.card + Facet.STATS)

    def _add_destination(self, key: int, grid: int, cell: int) -> None:
        domains = self._senses.domains
        who = next((s for s in (self._subject, self._other) if s and domains[s.domain].grid == grid), None)
        self._add(then(key, Role.CELL, self._senses.seat, cell))
        if self._cause:
            self._add(then(key, Role.CAUSE), self._cause)
        key = then(key, who.relation if who else Relation.NOBODY)
        distance, second, friend, foe = self._add_place(key, grid, cell, who)
        self._add(then(key, Role.FOE), number(distance), foe.card + Facet.STATS if foe else 0)
        self._add(then(key, Role.SECOND_FOE, min(distance, 3), min(second, 4)), number(friend))
        if who and who.cell >= 0:
            travel = domains[grid].distances[cell][who.cell]
            self._add(then(key, Role.DISTANCE, min(distance, 3)), number(travel), who.card)
        if foe and distance == 1:
            self._add_fields(then(key, Role.OTHER), foe.domain, foe.number, foe.card)

    def _add_offer(self, key: int, node: int, holder: int) -> None:
        script = self._cast.scripts[node]
        if not self._knows(script.source_domain, script.source):
            self._add(then(key, Role.HIDDEN))
            return
        self._add(key, script.description, self._cause)
        self._add_gauges(key, self._senses.gauges[: self._senses.crossed], 0, script.description)
        if self._subject:
            subject = then(key, Role.SUBJECT, self._subject.relation)
            self._add(subject, script.description, self._subject.card + Facet.STATS)
        if holder >= 0:
            self._add_piece(then(key, Role.HOLDER), self._seen(script.holder_domain, holder))
        elif script.source_domain:
            self._add_piece(then(key, Role.SOURCE), self._seen(script.source_domain, script.source))

    def _add_value(self, key: int, domain: int, member: int) -> None:
        sort = self._senses.domains[domain].sort
        self._add_fields(key, domain, member)
        for step, value in self._locals:
            own = then(key, step.salt)
            if step.what == Glance.NUMBER and sort is Sort.NUMBER:
                self._add(then(own, Role.DIFFERENCE), number(member - value))
            elif step.what == Glance.SET:
                self._add(then(own, Role.AMONG, (value & WORD) >> member & 1))
            elif step.what == Glance.POOL and member < 8:
                self._add(then(own, Role.AMONG), number(value >> 8 * member & 0xFF))
        described = number(member) if sort is Sort.NUMBER else 0
        if sort is not Sort.NUMBER:
            key = then(key, Role.MEMBER, self._relation(member) if sort is Sort.SEAT else member)
        self._add(key, described, self._subject.card if self._subject else 0)
        self._add_locals(key, described)
        self._add_gauges(key, self._senses.gauges[: self._senses.crossed], 0, described)
