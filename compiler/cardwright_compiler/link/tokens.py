"""Makes the procedures for pieces that come and go. `cardwright.contract.tokens` explains their state."""

from __future__ import annotations

from cardwright.contract.codes import Fault

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Call,
    Const,
    Each,
    Expr,
    Fail,
    Fold,
    FoldKind,
    Function,
    If,
    Invoke,
    Local,
    Loop,
    Read,
    Return,
    Variable,
)
from ..ir.operations import Operation
from ..ir.types import FLAG, PLAYER, member_of, set_of
from ..ir.variables import (
    LASTING_HOLDER,
    LASTING_NODE,
    REUSES_IDS,
    TRIGGER_HOLDER,
    captured,
    card_type,
    zone_type,
)
from ..ir.walk import flattened
from ..model import linked
from ..model.cells import blank, each_cell, each_memory, reset, variables_of, with_index
from ..model.holders import referred_to, refers
from ..model.rules import Kind
from .lasting import SLOT, columns, each_slot, is_held_by, new_row, remembered
from .linker import Linker


def link_tokens(linker: Linker) -> None:
    for kind in linker.rules.token_kinds:
        _Tokens(linker, kind).define()


class _Tokens:
    def __init__(self, linker: Linker, kind: Kind) -> None:
        self._linker, self._rules, self._kind, self._own = linker, linker.rules, kind, kind.variables
        self._piece, self._model = (Local(member_of(kind.name), name) for name in ("piece", "model"))
        self._card, self._owner = Local(card_type(kind.name), "card"), Local(PLAYER.or_none, "owner")
        self._taken = Call(set_of(kind.name), f"{kind.name} places taken", ())

    def define(self) -> None:
        linker, name, piece = self._linker, self._kind.name, self._piece
        pieces = Local(set_of(name), "pieces")
        linker.define(Function(self._taken.function, (), pieces.type, self._find_taken()))
        linker.procedure(linked.transform(name), (piece, self._card), self._print())
        linker.procedure(linked.create(name), (self._card, self._owner), self._create(), piece.type)
        linker.procedure(linked.copy(name), (self._model, self._owner), self._copy(), piece.type)
        linker.procedure(linked.destroy(name), (pieces,), (Each(piece, pieces, self._destroy()),))

    def _find_taken(self) -> Body:
        """The pieces that are there, and the destroyed ones that something still refers to."""
        rules, name, piece = self._rules, self._kind.name, self._piece
        taken, before = Local(set_of(name), "taken"), Local(set_of(name), "before")

        def take(cell: Read) -> Body:
            return (Assign(taken, build.union(taken, referred_to(rules, name, cell))),)

        fields = [found for found in rules.fields.values() if not found.is_set_of_owners]
        own = [found.variable for found in fields if found.of == name and refers(found.type, name)]
        others = [variable for found in fields if found.of != name for variable in variables_of(found)]
        others += [pronoun.variable for pronoun in rules.pronouns.values()]
        if any(
            found.has_order for listeners in self._linker.checked.listeners.values() for found in listeners
        ):
            others.append(TRIGGER_HOLDER)
        kept = [build.read(captured(found), SLOT) for found in remembered(rules) if refers(found.type, name)]
        spread = (
            Assign(before, taken),
            Each(piece, before, flattened(each_cell(rules, found, {0: piece}, take) for found in own)),
            If(build.equal(before, taken), (Return(taken),)),
        )
        return (
            Assign(taken, build.union(self._own.present, self._own.held)),
            *flattened(each_cell(rules, found, {}, take) for found in others if refers(found.type, name)),
            *(each_slot(build.TRUE, flattened(map(take, kept))) if kept else ()),
            Loop(spread),
            Return(taken),
        )

    def _print(self) -> Body:
        """The piece becomes a piece of that card, and takes the first number that no other has."""
        own, piece, other = self._own, self._piece, Local(self._piece.type, "other")
        number, others = Local(own.copy.type, "number"), Local(own.all.type, "others")
        card = build.read(own.card, build.read(own.printed_as, other))
        is_alike = build.equal(card, build.read(own.card, self._card))
        is_used = Fold(
            FLAG, FoldKind.ANY, other, others, build.equal(build.read(own.copy, other), number), build.TRUE
        )
        rest = build.difference(self._taken, build.single(piece))
        return (
            Assign(others, Fold(others.type, FoldKind.EVERY, other, rest, is_alike, build.TRUE)),
            Assign(number, build.number(1)),
            Loop(
                (If(is_used, (), (Break(),)), Assign(number, build.assume(build.add(number, 1), number.type)))
            ),
            build.write(build.read(own.copy, piece), number),
            build.write(build.read(own.printed_as, piece), self._card),
            *flattened(blank(build.read(variable, piece)) for variable in self._changes()),
            *each_memory(self._kind, [piece], blank),
        )

    def _changes(self) -> list[Variable]:
        """What the rules have done to what is printed."""
        kind = self._kind
        return [
            *([self._own.face] if kind.faces > 1 else []),
            *([self._own.changed_tags] if kind.changing_tags else []),
        ]

    def _create(self) -> Body:
        rules, kind, own, piece = self._rules, self._kind, self._own, self._piece
        free, one = Local(own.all.type, "free"), build.single(piece)
        about_it = [
            each_cell(rules, variable, {len(variable.dimensions) - 1: piece}, blank)
            for found in rules.fields.values()
            if found.index == kind.name
            for variable in variables_of(found)
        ]
        return (
            Assign(free, build.difference(own.all, self._taken)),
            If(build.occupied(free), (), (Fail(Fault.NO_ROOM, self._linker.place(kind.span)),)),
            Assign(piece, build.assume(build.first(free), piece.type)),
            self._count_generation(),
            Invoke(None, linked.expire_on(kind.name), (one,)),
            *flattened(reset(rules, found, piece) for found in rules.fields_of(kind.name)),
            *flattened(about_it),
            *self._empty_its_zones(),
            build.write(build.read(own.owner, piece), self._owner),
            build.write(own.present, build.union(own.present, one)),
            build.write(own.created, build.union(own.created, one)),
            Invoke(None, linked.transform(kind.name), (piece, self._card)),
            Return(piece),
        )

    def _count_generation(self) -> If:
        count = build.read(self._own.generation, self._piece)
        was_used = build.negation(build.equal(build.read(self._own.copy, self._piece), 0))
        more = build.arithmetic(Operation.MODULO, build.add(count, 1), build.number(count.type.high + 1), 0)
        return If(build.conjunction(was_used, build.negation(REUSES_IDS)), (build.write(count, more),))

    def _empty_its_zones(self) -> Body:
        body = []
        for zone in self._rules.zones.values():
            width = self._rules.domains[zone.index].size if zone.index else 1
            for index in range(width if zone.of == self._kind.name else 0):
                number = build.add(build.scaled(self._piece, width), zone.first + index)
                pieces = build.read(
                    self._linker.variables(zone.kind).zones, build.convert(number, zone_type(zone.kind))
                )
                body.append(
                    Invoke(None, linked.put(zone.kind), (pieces, Const(zone_type(zone.kind).or_none, -1)))
                )
        return tuple(body)

    def _copy(self) -> Body:
        rules, kind, piece, model = self._rules, self._kind, self._piece, self._model

        def copy_cell(cell: Read) -> Body:
            return (build.write(cell, with_index(cell, 0, model)),)

        def copy_flag(cell: Read) -> Body:
            mark = build.only_if(build.single(piece), build.contains(cell, model))
            return (build.write(cell, build.union(build.difference(cell, build.single(piece)), mark)),)

        fields = [f for f in rules.fields_of(kind.name) if not (kind.is_ordered and f.name == "position")]
        cells = [
            variable for found in fields if not found.is_set_of_owners for variable in variables_of(found)
        ]
        old = Local(SLOT.type, "old slot")
        row: dict[Variable, Expr] = {column: build.read(column, old) for column in columns(rules)}
        row[LASTING_HOLDER] = build.convert(piece, LASTING_HOLDER.type)
        copy_row = self._linker.procedure(
            f"copy a row to {kind.name}", (old, piece), new_row(self._linker, kind, row)
        )
        is_the_models = build.conjunction(
            build.negation(build.equal(build.read(LASTING_NODE, SLOT), 0)),
            is_held_by(kind, build.single(model)),
        )
        return (
            Invoke(piece, linked.create(kind.name), (build.read(self._own.printed_as, model), self._owner)),
            *flattened(
                each_cell(rules, found, {0: piece}, copy_cell) for found in (*cells, *self._changes())
            ),
            *flattened(
                each_cell(rules, found.variable, {}, copy_flag) for found in fields if found.is_set_of_owners
            ),
            *each_memory(kind, [piece, model], lambda new, known: (build.write(new, known),)),
            *each_slot(is_the_models, (Invoke(None, copy_row, (SLOT, piece)),)),
            Return(piece),
        )

    def _destroy(self) -> Body:
        """It keeps even its position, so that something can take its place."""
        kind, piece, present = self._kind, self._piece, self._own.present
        leave: Body = (
            Invoke(None, linked.put_one(kind.name), (piece, Const(zone_type(kind.name).or_none, -1))),
        )
        if kind.is_ordered:
            cell = build.read(self._rules.fields[kind.name, "position"].variable, piece)
            was = Local(cell.type, "position")
            leave = (Assign(was, cell), *leave, build.write(cell, was))
        return (
            *(leave if kind.zones else ()),
            build.write(present, build.difference(present, build.single(piece))),
        )
