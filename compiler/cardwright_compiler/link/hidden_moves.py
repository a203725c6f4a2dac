"""Makes the procedures that keep, for each player, where the pieces that moved unseen may have gone.

`cardwright.contract.secrets` explains cohorts and the trail. Whatever these procedures decide for a player
rests on what that player knows. Only the cohort of a move in the trail is secret, and a redeal draws that
afresh.
"""

from __future__ import annotations

from cardwright.contract.secrets import NOWHERE, Tracking
from cardwright.contract.variables import KindVariable

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Const,
    Each,
    Expr,
    Fold,
    FoldKind,
    Function,
    If,
    Invoke,
    Local,
    Lookup,
    Read,
    Return,
    Statement,
    Variable,
)
from ..ir.operations import Operation
from ..ir.types import FLAG, PLAYER, VOID, Type, between, member_of, set_of
from ..ir.variables import PLAYERS
from ..model.rules import Kind
from .linker import Linker

_PLAYER = Local(PLAYER, "player")
_ENTRIES_PER_SEAT = 16
_MOST_ENTRIES = 64


def moves_unseen(linker: Linker, kind: Kind) -> bool:
    """Whether a hidden piece may change owner, or have none."""
    supplies = [supply for mode in linker.rules.modes.values() for supply in mode.supply]
    return kind.secret and (kind.changes_owner or any(s.army or s.kind == kind.name for s in supplies))


def _differs(one: Expr, other: Expr | int) -> Expr:
    return build.negation(build.equal(one, other))


def _less(one: Expr, other: Expr) -> Expr:
    return build.op(Operation.LESS, FLAG, one, other)


class HiddenMoves:
    """A place is an owner and a zone, as one number. Its holder is the owner alone, if there is one."""

    def __init__(self, linker: Linker, kind: Kind) -> None:
        self._linker, self._kind, self._variables = linker, kind, kind.variables
        seats = linker.rules.domains["Player"].size
        self._room = min(_MOST_ENTRIES, _ENTRIES_PER_SEAT * seats)
        self._zones = 1 + sum(zone.count for zone in kind.zones)
        self.place_type = between(NOWHERE, (seats + 1) * self._zones - 1)
        self._member, self._set = member_of(kind.name), set_of(kind.name)

        self._piece, self._other = Local(self._member, "piece"), Local(self._member, "other")
        self._was = Local(self.place_type, "was")
        self._entry = Local(between(0, 63), "entry")
        self._entries = Const(set_of("number"), (1 << self._room) - 1)

        self._tracking = build.read(self._kept(KindVariable.TRACKING, between(0, max(Tracking))), _PLAYER)
        self._length = build.read(self._kept(KindVariable.TRAIL_LENGTH, between(0, self._room)), _PLAYER)
        self._cohort = self._kept(KindVariable.COHORT, self._member.or_none, kind.name)
        self._columns = {
            "piece": self._kept(KindVariable.TRAIL_PIECE, self._member.or_none, self._room),
            "cohort": self._kept(KindVariable.TRAIL_COHORT, self._member.or_none, self._room),
            "from": self._kept(KindVariable.TRAIL_FROM, self.place_type, self._room),
            "to": self._kept(KindVariable.TRAIL_TO, self.place_type, self._room),
        }

    def is_tracked(self) -> Expr:
        return Fold(FLAG, FoldKind.ANY, _PLAYER, PLAYERS, _differs(self._tracking, Tracking.NONE), build.TRUE)

    def place(self, piece: Expr, zone: Expr | None = None) -> Expr:
        """The zones of secret pieces count as one, since a zone's number would name its piece."""
        kinds, numbers = self._linker.rules.kinds, [0]
        for found in self._kind.zones:
            width = found.count
            if found.of in kinds and kinds[found.of].secret:
                width //= self._linker.rules.domains[found.of].size
            numbers += [1 + found.first + position % width for position in range(found.count)]
        zone = zone or build.read(self._variables.zone, piece)
        index = build.add(build.convert(zone, between(-1, self._zones - 2)), 1)
        number = Lookup(between(0, self._zones - 1), f"{self._kind.name} zone places", tuple(numbers), index)
        seats = between(-1, self._linker.rules.domains["Player"].size - 1)
        seat = build.add(build.convert(build.read(self._variables.owner, piece), seats), 1)
        return build.add(build.scaled(seat, self._zones), number)

    def follow(self, piece: Expr, was: Expr) -> Invoke:
        """For when a piece has moved from a place, or has been shown there."""
        return Invoke(None, f"follow {self._kind.name}", (piece, was))

    def define(self) -> None:
        piece, was = self._piece, self._was
        moving = (_PLAYER, piece, was)
        is_known = build.contains(build.read(self._variables.known, _PLAYER), piece)
        seen = If(build.is_present(self._cohort_of(piece)), (self._call("identify", *moving),))
        unseen = If(_differs(was, self.place(piece)), (self._call("lose sight of", *moving),))
        self._define("follow", (piece, was), (Each(_PLAYER, PLAYERS, (If(is_known, (seen,), (unseen,)),)),))
        self._define("identify", moving, self._identify())
        self._define("lose sight of", moving, self._lose_sight())
        self._define("blur", moving, self._blur())
        self._define("stop tracking", (_PLAYER,), self._stop_tracking())

    def _identify(self) -> Body:
        piece, cohort = self._piece, self._cohort_of(self._piece)
        return (
            If(build.equal(self._length, self._room), (self._call("blur", _PLAYER, piece, self._was),)),
            If(_differs(self._length, 0), self._note(piece, cohort, self._as_tracked(self._was), NOWHERE)),
            build.write(cohort, -1),
            If(build.occupied(self._in_cohorts()), (), (self._call("stop tracking", _PLAYER),)),
        )

    def _lose_sight(self) -> Body:
        piece, other, was = self._piece, self._other, self._was
        now, source = Local(self.place_type, "now"), Local(self.place_type, "source")
        here, plain, cohorts, free = (Local(self._set, name) for name in ("here", "plain", "cohorts", "free"))
        name = Local(self._member.or_none, "name")
        unknown = build.difference(self._variables.all, build.read(self._variables.known, _PLAYER))
        keeps_holder = build.equal(self._holder(was), self._holder(now))
        in_use = build.union(
            self._cohorts_of(self._variables.all, build.TRUE), self._cohorts_noted(self._entry, build.TRUE)
        )
        is_full = build.disjunction(
            _less(build.number(self._room - 2), self._length), build.negation(build.occupied(free))
        )
        # A cohort is named after one of its pieces, so that the order of moves has no bearing on its name.
        own_names = build.intersect(plain, free)
        naming = (
            Assign(name, build.first(build.either(self._set, build.occupied(own_names), own_names, free))),
            Each(other, plain, (build.write(self._cohort_of(other), name),)),
            Assign(cohorts, build.union(cohorts, build.single(name))),
            If(_differs(self._length, 0), self._note(-1, name, NOWHERE, NOWHERE)),
            If(build.equal(self._tracking, Tracking.NONE), (build.write(self._tracking, Tracking.BY_ZONE),)),
        )
        is_in_doubt = build.disjunction(
            _differs(self._length, 0), _less(build.number(1), build.count(cohorts))
        )
        could_differ = build.disjunction(
            build.is_present(self._cohort_of(other)),
            build.equal(self._holder(self.place(other)), self._holder(now)),
        )
        is_elsewhere = _differs(self._as_tracked(self.place(other)), self._as_tracked(now))
        return (
            Assign(now, self.place(piece)),
            If(build.conjunction(keeps_holder, build.equal(self._tracking, Tracking.NONE)), (Return(),)),
            Assign(free, build.difference(self._variables.all, in_use)),
            If(
                build.conjunction(_differs(self._length, 0), is_full),
                (
                    self._call("blur", _PLAYER, piece, was),
                    Assign(free, build.difference(self._variables.all, in_use)),
                ),
            ),
            Assign(source, self._as_tracked(was)),
            If(build.equal(source, self._as_tracked(now)), (Return(),)),
            Assign(here, self._those(unknown, build.equal(self._as_tracked(self._before(other)), source))),
            Assign(cohorts, self._cohorts_of(here, build.TRUE)),
            If(build.conjunction(keeps_holder, build.negation(build.occupied(cohorts))), (Return(),)),
            Assign(plain, build.difference(unknown, self._in_cohorts())),
            Assign(
                plain, self._those(plain, build.equal(self._holder(self._before(other)), self._holder(was)))
            ),
            If(build.occupied(build.intersect(plain, here)), naming),
            If(is_in_doubt, self._note(piece, self._cohort_of(piece), source, self._as_tracked(now))),
            # Once the tracked pieces all lie together, as in a gathered deck, their ways there do not matter.
            If(
                build.occupied(self._those(unknown, build.conjunction(could_differ, is_elsewhere))),
                (),
                (self._call("stop tracking", _PLAYER),),
            ),
        )

    def _blur(self) -> Body:
        """Empties the trail. The cohorts that may have left a holder become one, and zones count no more."""
        entry, other, later = self._entry, self._other, Local(between(0, 63), "later")
        holder, cohorts = Local(self.place_type, "holder"), Local(self._set, "cohorts")
        target = self._cell("to", entry)

        def merged(cohort: Read) -> If:
            return If(build.contains(cohorts, cohort), (build.write(cohort, build.first(cohorts)),))

        present = self._cohorts_of(
            self._variables.all, build.equal(self._holder(self._before(other)), holder)
        )
        gone = self._cohorts_noted(later, build.equal(self._holder(self._cell("from", later)), holder))
        merge = (
            Assign(cohorts, build.union(present, gone)),
            Each(other, self._variables.all, (merged(self._cohort_of(other)),)),
            Each(later, self._entries, (merged(self._cell("cohort", later)),)),
        )
        changes_holder = build.conjunction(
            _less(entry, self._length), _differs(target, NOWHERE), _differs(self._holder(target), holder)
        )
        each = (Assign(holder, self._holder(self._cell("from", entry))), If(changes_holder, merge))
        return (
            Each(entry, self._entries, each),
            *self._clear_trail(),
            build.write(self._tracking, Tracking.BY_OWNER),
        )

    def _stop_tracking(self) -> Body:
        return (
            Each(self._other, self._variables.all, (build.write(self._cohort_of(self._other), -1),)),
            If(_differs(self._length, 0), self._clear_trail()),
            build.write(self._tracking, Tracking.NONE),
        )

    def _clear_trail(self) -> Body:
        blanks = tuple(
            build.write(self._cell(name, self._entry), column.default)
            for name, column in self._columns.items()
        )
        return Each(self._entry, self._entries, blanks), build.write(self._length, 0)

    def _note(self, *values: Expr | int) -> tuple[Statement, ...]:
        """Adds an entry to the trail, which has room for it."""
        entry = build.assume(self._length, between(0, self._room - 1))
        cells = (self._cell(name, entry) for name in self._columns)
        return (
            *(build.write(cell, value) for cell, value in zip(cells, values, strict=True)),
            build.write(self._length, build.add(entry, 1)),
        )

    def _holder(self, place: Expr) -> Expr:
        zones = build.number(self._zones)
        owner = build.arithmetic(
            Operation.SUBTRACT, place, build.arithmetic(Operation.MODULO, place, zones, 0), 0
        )
        return build.either(self.place_type, _less(place, zones), place, build.assume(owner, self.place_type))

    def _as_tracked(self, place: Expr) -> Expr:
        is_blurred = build.equal(self._tracking, Tracking.BY_OWNER)
        return build.either(self.place_type, is_blurred, self._holder(place), place)

    def _before(self, other: Local) -> Expr:
        """Where a piece lay before the move at hand."""
        return build.either(self.place_type, build.equal(other, self._piece), self._was, self.place(other))

    def _those(self, pieces: Expr, test: Expr) -> Expr:
        return Fold(self._set, FoldKind.EVERY, self._other, pieces, test, build.TRUE)

    def _in_cohorts(self) -> Expr:
        return self._those(self._variables.all, build.is_present(self._cohort_of(self._other)))

    def _cohorts_of(self, pieces: Expr, test: Expr) -> Expr:
        return Fold(
            self._set, FoldKind.UNION, self._other, pieces, test, build.single(self._cohort_of(self._other))
        )

    def _cohorts_noted(self, entry: Local, test: Expr) -> Expr:
        return Fold(
            self._set, FoldKind.UNION, entry, self._entries, test, build.single(self._cell("cohort", entry))
        )

    def _cohort_of(self, piece: Expr) -> Read:
        return build.read(self._cohort, _PLAYER, piece)

    def _cell(self, column: str, entry: Expr) -> Read:
        return build.read(self._columns[column], _PLAYER, entry)

    def _kept(self, role: KindVariable, of_type: Type, *dimensions: str | int) -> Variable:
        return self._variables.state(role, of_type, "Player", *dimensions)

    def _call(self, verb: str, *arguments: Expr) -> Invoke:
        return Invoke(None, f"{verb} {self._kind.name}", arguments)

    def _define(self, verb: str, parameters: tuple[Local, ...], body: Body) -> None:
        self._linker.define(Function(f"{verb} {self._kind.name}", parameters, VOID, body, True, rare=True))
