"""Finds the statements that can wait while their routine holds something that tells of a secret.

A redeal changes the pieces and the veiled values, and nothing else of a waiting routine. So it will not do
for these, and the runtime plays the battle again from an earlier wait. See `cardwright._imagining`.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from cardwright.contract.catalog import Shape

from ..ir import nodes as ir
from ..ir.liveness import Liveness
from ..ir.loops import spell_out_loops
from ..ir.traits import assigned, never_ends
from ..ir.walk import callees, flattened, reachable, spread, walk
from ..model.rules import Rules
from .leanings import OPEN, TELLING, Leaning, Leanings, Way, handed_on, only
from .looks import Looks, inner_bodies
from .showings import Showings

_GIVEN = -1  # stands for the phrases behind a function's arguments
_IN_PRONOUNS = "the pronouns"

_Locals = dict[str, Leaning]
_Use = tuple[str, tuple[Leaning, ...]]
"""A function, with how its arguments lean."""


class Telling(NamedTuple):
    """Of one statement that can wait."""

    way: Leaning  # that the routine stands here, and not in a place that looks the same
    locals: _Locals

    @property
    def phrases(self) -> list[int]:
        return sorted({phrase for _, phrase in self.way.union(*self.locals.values())})


def telling_waits(
    rules: Rules, functions: Mapping[str, ir.Function], pausing: Container[str]
) -> dict[int, Telling]:
    """By the identity of each statement."""
    return _Search(rules, functions, pausing).found()


class _Search:
    def __init__(self, rules: Rules, functions: Mapping[str, ir.Function], pausing: Container[str]) -> None:
        self.rules, self.functions, self.pausing = rules, functions, pausing
        self.leanings, self.looks = Leanings(rules, self.result), Looks(rules, functions)
        self.showings = Showings(self.leanings, functions)
        self._calls = {name: callees(function) for name, function in functions.items()}
        self._leaning: set[str] = set()  # the functions that can come to a secret by themselves
        self._results: dict[_Use, Leaning] = {}
        self._users: dict[_Use, dict[_Use, set[int]]] = {}  # with the phrases behind their arguments
        self._noted: dict[tuple[_Use, int], Telling] = {}
        self._stores: dict[tuple[_Use, str], Leaning] = {}
        self._stack: list[_Use] = []
        self._due: dict[_Use, None] = {}
        self._liveness: dict[str, Liveness] = {}

    def found(self) -> dict[int, Telling]:
        sources, readers = self._sources()
        while sources:
            self._follow_from(sources)
            sources = {name for field in self._fields_that_grew() for name in readers.get(field, ())}
        found: dict[int, Telling] = {}
        for (use, statement), telling in self._noted.items():
            given, old = self._given(use), found.get(statement, Telling(OPEN, {}))
            held = {name: _with_given(leaning, given) for name, leaning in telling.locals.items()}
            found[statement] = Telling(old.way | _with_given(telling.way, given), _joined([old.locals, held]))
        if in_pronouns := self.leanings.of_fields.get(_IN_PRONOUNS):
            for statement in self._waits_of_lines():
                old = found.get(statement, Telling(OPEN, {}))
                found[statement] = old._replace(locals=old.locals | {_IN_PRONOUNS: in_pronouns})
        return found

    def _waits_of_lines(self) -> Iterator[int]:
        """A line keeps its pronouns from one phrase to the next, whichever those are."""
        for name, function in self.functions.items():
            if name in self.pausing and name in self.rules.phrase_of:
                for node in walk(function):
                    if node.facts.waits or (isinstance(node, ir.Invoke) and node.function in self.pausing):
                        yield id(node)

    def _sources(self) -> tuple[set[str], dict[str, set[str]]]:
        """The functions that name a secret, and those that read each variable."""
        sources, readers = set[str](), dict[str, set[str]]()
        for name, function in self.functions.items():
            for node in walk(function):
                if (sort := type(node)) is ir.Read:
                    readers.setdefault(node.variable.name, set()).add(name)
                    is_secret = node.variable.role is ir.Declared.SECRET
                elif sort is ir.Const or sort is ir.Op:
                    is_secret = node.type.shape == Shape.ZONE and self.leanings.is_hidden_zone(node)
                else:
                    is_secret = (sort is ir.Choose or sort is ir.Roll) and node.site.secret
                if is_secret:
                    sources.add(name)
        return sources, readers

    def _follow_from(self, sources: set[str]) -> None:
        fresh = spread(sources, self._calls) - self._leaning
        self._leaning |= fresh
        self._due = {
            use: None for use in self._results if use[0] in sources or fresh.intersection(self._calls[use[0]])
        }
        for name, function in self.functions.items():
            if name in fresh and name in self.pausing:
                self.result(name, (OPEN,) * len(function.parameters))
        while self._due:
            self._follow(self._due.popitem()[0])

    def _fields_that_grew(self) -> list[str]:
        before = dict(fields := self.leanings.of_fields)
        for (use, field), leaning in self._stores.items():
            fields[field] = fields.get(field, OPEN) | _with_given(leaning, self._given(use))
        return [field for field in fields if fields[field] != before.get(field)]

    def calls_itself(self, name: str) -> bool:
        return name in reachable(self._calls[name], self._calls.__getitem__)

    def _given(self, use: _Use) -> set[int]:
        """The phrases behind its arguments."""

        def passing_on(called: _Use) -> list[_Use]:
            return [user for user, phrases in self._users[called].items() if _GIVEN in phrases]

        uses, found = [use], set[int]()
        for called in uses:
            uses += (user for user in passing_on(called) if user not in uses)
            for (name, _), phrases in self._users[called].items():
                found |= {phrase or self.rules.phrase_of.get(name, 0) for phrase in phrases}
        return found - {_GIVEN} or {0}

    def result(self, name: str, arguments: tuple[Leaning, ...]) -> Leaning:
        arguments = tuple(map(handed_on, arguments))
        if name not in self._leaning and not any(arguments):
            return OPEN
        use = name, tuple(frozenset((way, _GIVEN) for way, _ in argument) for argument in arguments)
        given = {phrase for argument in arguments for way, phrase in argument if way is not Way.PRINTED}
        if use not in self._results:
            self._results[use], self._users[use] = OPEN, {}
            self._follow(use)
        for user in self._stack[-1:]:
            self._users[use].setdefault(user, set()).update(given)
        return _with_given(self._results[use], given or {0})

    def _follow(self, use: _Use) -> None:
        function = self.functions[use[0]]
        self._stack.append(use)
        flow = _Flow(self, function)
        known = dict(zip((p.name for p in function.parameters), use[1], strict=True))
        flow.body(function.body, known)
        flow.leave_pronouns(known)
        self._stack.pop()
        result = self.within(function, handed_on(flow.result))
        if not result <= self._results[use]:
            self._results[use] |= result
            self._due |= dict.fromkeys(self._users[use])

    def within(self, function: ir.Function, leaning: Leaning) -> Leaning:
        """What a phrase does happens only in a match that has it."""
        own = self.rules.phrase_of.get(function.name, 0)
        return frozenset((way, phrase or own) for way, phrase in leaning)

    def note(self, function: ir.Function, node: ir.Statement, way: Leaning, held: _Locals) -> None:
        if way or held:
            key = self._stack[-1], id(node)
            old = self._noted.get(key, Telling(OPEN, {}))
            held = {name: self.within(function, leaning) for name, leaning in held.items()}
            self._noted[key] = Telling(old.way | self.within(function, way), _joined([old.locals, held]))

    def note_store(self, function: ir.Function, field: str, leaning: Leaning) -> None:
        key = self._stack[-1], field
        self._stores[key] = self._stores.get(key, OPEN) | self.within(function, leaning)

    def kept(self, function: ir.Function, node: ir.Statement) -> list[ir.Local]:
        if function.name not in self._liveness:
            self._liveness[function.name] = Liveness(spell_out_loops(function), self.pausing)
        return self._liveness[function.name].kept(node)


def _with_given(leaning: Leaning, given: set[int]) -> Leaning:
    return frozenset(
        (way, one) for way, phrase in leaning for one in (given if phrase == _GIVEN else [phrase])
    )


def _joined(branches: Iterable[_Locals]) -> _Locals:
    found: _Locals = {}
    for branch in branches:
        for name, leaning in branch.items():
            found[name] = found.get(name, OPEN) | leaning
    return found


class _Flow:
    """Follows one use of a function. Each step changes the locals that it is given."""

    def __init__(self, waits: _Search, function: ir.Function) -> None:
        self._waits, self._function, self._of = waits, function, waits.leanings.of
        self.result = OPEN
        self._jumped: _Locals = {}
        self._steering = OPEN  # of the unseen jumps out of the loops and blocks under way
        self._left = OPEN  # of what those loops have still to visit
        self._menus: dict[ir.Expr, ir.Choose] = {}
        self._pronouns: set[str] = set()  # those that it follows as if they were locals

    def body(self, statements: ir.Body, known: _Locals, after: ir.Body = ()) -> None:
        for position, node in enumerate(statements, 1):
            if isinstance(node, ir.If | ir.Switch):
                self._branches(node, known, statements[position:] + after)
            elif isinstance(node, ir.Loop | ir.Each | ir.EachAbility | ir.Block):
                self._loop(node, known)
            else:
                self._simple(node, known)

    def _set(self, known: _Locals, local: ir.Local, leaning: Leaning) -> None:
        known.pop(local.name, None)
        if leaning := self._waits.leanings.fitted(local, leaning):
            known[local.name] = leaning

    def _branches(self, node: ir.If | ir.Switch, known: _Locals, after: ir.Body) -> None:
        bodies = inner_bodies(node)
        if isinstance(node, ir.If) and known:
            for piece in {local for local in walk(node.test) if isinstance(local, ir.Local)}:
                if unseen := self._waits.leanings.sorted_out(piece, node.test, known):
                    known[piece.name] |= unseen
        test = only(Way.TELLING, self._of(node.test if isinstance(node, ir.If) else node.value, known))
        ends = [] if isinstance(node, ir.If) or node.value in self._menus else [dict(known)]
        for body in bodies:
            own = dict(known)
            self.body(body, own, after)
            if not body or not never_ends(body[-1]):
                ends.append(own)
        known.clear()
        known |= _joined(ends)
        if test and not self._function.acts:
            self.result |= test
        elif test:
            self._hide_way(bodies, test, known, after)

    def _hide_way(self, bodies: list[ir.Body], test: Leaning, known: _Locals, after: ir.Body) -> None:
        looks = [(body, self._waits.looks.of(body), self._waits.looks.of(body + after)) for body in bodies]
        alike = set[int]()
        for (one, own, own_on), (other, its, its_on) in combinations(looks, 2):
            for acts in own_on.waits.keys() & its_on.waits.keys():
                alike |= own_on.waits[acts] ^ its_on.waits[acts]
            if own.acts == its.acts:
                known |= _joined([known, dict.fromkeys(assigned(one + other), test)])
            if own_on.acts == its_on.acts:
                nodes = list(walk(one + other))
                if any(isinstance(node, ir.Return) for node in nodes):
                    self.result |= test
                if any(isinstance(node, ir.Break | ir.Continue | ir.Leave) for node in nodes):
                    self._steering |= test
        for node in walk(flattened((*bodies, after))) if alike else ():
            if id(node) in alike:
                self._waits.note(self._function, node, test, {})

    def _loop(self, node: ir.Loop | ir.Each | ir.EachAbility | ir.Block, known: _Locals) -> None:
        outer, self._steering = (self._steering, self._left), OPEN
        source = self._of(node.source, known) if isinstance(node, ir.Each) else OPEN
        self._left |= only(Way.TELLING, source)
        if not self._function.acts:
            self.result |= only(Way.TELLING, source)
        while True:
            turn = dict(known)
            if isinstance(node, ir.Each):
                self._set(turn, node.member, source - only(Way.PRINTED, source))
            self.body(node.body, turn)
            turns = self._steering
            if only(Way.TELLING, source) and not self._waits.looks.of(node.body).acts:
                turns |= only(Way.TELLING, source)
            counted = dict.fromkeys(assigned(node.body), turns) if turns else {}
            again = _joined([known, turn, self._jumped, counted])
            is_settled = again == known or isinstance(node, ir.Block)
            known |= again
            if is_settled:
                break
        self._steering, self._left = outer

    def _simple(self, node: ir.Statement, known: _Locals) -> None:
        waits = self._waits
        match node:
            case ir.Assign():
                self._set(known, node.target, self._of(node.value, known))
            case ir.Return():
                self.result |= self._of(node.value, known) if node.value else OPEN
                self.leave_pronouns(known)
            case ir.Break() | ir.Continue() | ir.Leave():
                self._jumped = _joined([self._jumped, known])
            case ir.Roll():
                self._wait(node, known)
                self._set(known, node.target, TELLING if node.site.secret else OPEN)
            case ir.Pick():
                self._wait(node, known)
                self._set(known, node.target, self._member_of(node.source, known))
            case ir.Choose():
                self._wait(node, known)
                self._choose(node, known)
            case ir.Invoke():
                result = waits.result(node.function, tuple(self._of(part, known) for part in node.arguments))
                self._open(node, known)
                if node.function in waits.pausing:
                    self._wait(node, known)
                if node.target:
                    self._set(known, node.target, result)
            case ir.Write() if node.variable.role is ir.Declared.FIELD:
                pieces = (node.value,) if node.value.type.of in waits.leanings.kinds else node.indexes
                if unseen := only(Way.UNSEEN, OPEN.union(*(self._of(piece, known) for piece in pieces))):
                    waits.note_store(self._function, node.variable.name, unseen)
                self._open(node, known)
            case ir.Write() if node.variable.role is ir.Declared.PRONOUN:
                self._keep_in_a_pronoun(node, known)
            case _:
                self._open(node, known)

    def _keep_in_a_pronoun(self, node: ir.Write, known: _Locals) -> None:
        name, of_type, leaning = node.variable.name, node.variable.type, self._of(node.value, known)
        is_one_piece = of_type.shape == Shape.MEMBER and of_type.of in self._waits.leanings.kinds
        known.pop(name, None)
        if (telling := only(Way.TELLING, leaning)) and not is_one_piece:
            known[name] = telling
            self._pronouns.add(name)
        if unseen := only(Way.UNSEEN, leaning):
            self._waits.note_store(self._function, name, unseen)

    def leave_pronouns(self, known: _Locals) -> None:
        """What is still in them goes on to the line's next phrase."""
        if self._function.acts and (left := [known[name] for name in self._pronouns & known.keys()]):
            self._waits.note_store(self._function, _IN_PRONOUNS, OPEN.union(*left))

    def _open(self, node: ir.Statement, known: _Locals) -> None:
        for name in self._waits.showings.of(self._function, node) if known else ():
            known.pop(name, None)

    def _member_of(self, options: ir.Expr, known: _Locals) -> Leaning:
        return only(Way.UNSEEN, self._of(options, known))

    def _choose(self, node: ir.Choose, known: _Locals) -> None:
        self._menus[node.target] = node
        answer = TELLING if node.site.secret else OPEN
        for group in node.groups:
            if member := group.member:
                is_piece = member.type.of in self._waits.leanings.kinds
                self._set(known, member, self._member_of(group.options, known) if is_piece else answer)
        self._set(known, node.target, answer)

    def _wait(self, node: ir.Statement, known: _Locals) -> None:
        if self._function.name not in self._waits.pausing:
            return
        held = {name: known[name] for name in self._pronouns & known.keys()}
        # A loop that returns after this wait has forgotten what it had still to visit.
        if self._left and any(
            local.name.startswith("rest ") for local in self._waits.kept(self._function, node)
        ):
            held["the loop"] = self._left
        if any(only(Way.TELLING, leaning) for leaning in known.values()):
            for local in self._waits.kept(self._function, node):
                if (leaning := only(Way.TELLING, known.get(local.name, OPEN))) and self._can_tell(local):
                    held[local.name] = leaning
        self._waits.note(self._function, node, OPEN, held)

    def _can_tell(self, local: ir.Local) -> bool:
        if local.name.startswith("outer "):
            # It has the veiled value of an outer call of this routine, if there can be one.
            return self._waits.calls_itself(self._function.name)
        is_one_piece = local.type.shape == Shape.MEMBER and local.type.of in self._waits.leanings.kinds
        return not is_one_piece or local.type.maybe
