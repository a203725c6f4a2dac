"""One function while it is being checked: its names, and the statements made so far."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace

from cardwright.contract.names import spoken

from ..diagnostics import Rejected, Span
from ..ir.nodes import Assign, Body, Const, Expr, Function, Local, Role, Statement
from ..ir.types import NODE, VOID, Type
from ..model.handlers import HOLDER_PARAMETER, NODE_PARAMETER, SLOT_PARAMETER
from ..model.holders import piece_in
from ..model.phrases import Clauses, Footprint, Phrase, Slot
from ..syntax import tree as t
from ..syntax.texts import shortest_spelling
from .checker import Checker

NO_NODE = Const(NODE, 0)


@dataclass(frozen=True)
class Binding:
    value: Expr | None  # None if its own statement had an error
    assignable: bool = False
    announced: bool = False  # an argument of an event, whose changes are told


@dataclass
class PhraseScope:
    """One phrase while it is being checked, and what its functions share."""

    phrase: Phrase  # as its first line declares it
    kind: str | None
    uses_this: bool = False
    holder: Expr = HOLDER_PARAMETER  # the number of the piece that has it
    slots: list[Slot] = field(default_factory=list)
    awaiting_test: set[str] = field(
        default_factory=set
    )  # slots with no default, which `present` must ask about
    memory: dict[str, tuple[int, Type]] = field(default_factory=dict)
    clauses: Clauses = field(default_factory=Clauses)
    footprint: Footprint = field(default_factory=Footprint)
    methods: dict[str, str] = field(default_factory=dict)

    def change_slot(self, old: Slot, new: Slot) -> Slot:
        self.slots[self.slots.index(old)] = new
        return new

    def note_assigned(self, pronoun: str) -> None:
        self.footprint = replace(self.footprint, assigns=self.footprint.assigns | {pronoun})

    def finished(self) -> Phrase:
        return replace(
            self.phrase,
            kind=self.kind if self.uses_this else None,
            slots=tuple(self.slots),
            clauses=self.clauses,
            footprint=replace(self.footprint, memory=len(self.memory)),
            methods=self.methods,
        )


class Scope:
    def __init__(
        self,
        checker: Checker,
        description: str,
        acts: bool = False,
        result: Type = VOID,
        phrase: PhraseScope | None = None,
        source: Sequence[t.Node] = (),
    ) -> None:
        self.checker = checker
        self.rules = checker.rules
        self.description = description
        self.acts = acts
        self.result = result
        self.phrase = phrase
        if phrase:
            phrase.holder = piece_in(checker.rules, HOLDER_PARAMETER)
        self.card_time = False
        self.detached = False  # no piece has the phrase yet
        self.quoted: Callable[[str], Expr] | None = None
        self.parameters: list[Local] = [NODE_PARAMETER, HOLDER_PARAMETER] if phrase else []
        self.statements: list[Statement] = []
        self.loops = 0
        self.exit: str | None = None  # the block that `return` leaves, where the function has more to do
        self.cancels: Local | None = None
        self.proceeds = False
        self.touches_pronouns = False
        self.peeks = False  # it names something that a player may not see
        self.subject = ""  # the routine or mode, as advice names it
        self.veils: dict[Local, tuple[Local, ...]] = {}  # for each local that may hold a secret
        self.answers: set[Assign] = set()  # they give a secret answer to a local that is veiled for it
        self.at_once: list[Body] | None = None  # in such a loop, what reveals its secrets afterwards
        self.assigned = set(_assigned_names(tuple(source)))
        self._names: list[dict[str, Binding]] = [{}]
        self.shown: dict[Local, str] = {}  # the locals that a view names
        self._locals = {NODE_PARAMETER.name, HOLDER_PARAMETER.name, SLOT_PARAMETER.name}

    @property
    def node(self) -> Expr:
        return NODE_PARAMETER if self.phrase and not self.card_time else NO_NODE

    def place(self, node: t.Node) -> int:
        return self.checker.place(node.span)

    def find(self, name: str) -> Binding | None:
        return next((names[name] for names in reversed(self._names) if name in names), None)

    def visible(self) -> list[str]:
        return [name for names in self._names for name in names]

    def local(self, stem: str, of_type: Type) -> Local:
        name, copy = stem, 1
        while name in self._locals:
            copy += 1
            name = f"{stem}_{copy}"
        self._locals.add(name)
        return Local(of_type, name)

    def bind(self, name: str, binding: Binding) -> None:
        self._names[-1][name] = binding
        if isinstance(binding.value, Local):
            self.shown.setdefault(binding.value, name)

    def declare(self, name: str, of_type: Type, assignable: bool = False) -> Local:
        local = self.local(name, of_type)
        self.bind(name, Binding(local, assignable))
        return local

    def parameter(self, name: str, of_type: Type) -> Local:
        self.parameters.append(self.declare(name, of_type, assignable=True))
        return self.parameters[-1]

    def emit(self, *statements: Statement) -> None:
        self.statements += statements

    def hold(self, value: Expr, stem: str = "held") -> Expr:
        """The value as it is now, cheap to use again."""
        if isinstance(value, Const):
            return value
        local = self.local(stem, value.type)
        self.emit(Assign(local, value))
        return local

    @contextmanager
    def nested(self) -> Iterator[list[Statement]]:
        """A block with names of its own, whose statements are gathered apart."""
        outer, self.statements = self.statements, []
        self._names.append({})
        try:
            yield self.statements
        finally:
            self.statements = outer
            self._names.pop()

    @contextmanager
    def asking(self, description: str) -> Iterator[None]:
        """A stretch that must not act, with names of its own."""
        outer = self.acts, self.description
        self.acts, self.description = False, description if self.acts else self.description
        self._names.append({})
        try:
            yield
        finally:
            self.acts, self.description = outer
            self._names.pop()

    def must_act(self, span: Span, what: str) -> None:
        if not self.acts:
            hint = 'Do it in a statement of a procedure ("to ..."), an event or a handler.'
            raise Rejected("cannot-act", span, f"{self.description} only asks, so it cannot {what}.", hint)

    def in_order(self, *parts: Callable[[], Expr]) -> list[Expr]:
        """Checks operands. If one of them acts, those before it keep the values that they had."""
        checked = [(part(), len(self.statements)) for part in parts]
        end, values = len(self.statements), []
        for value, position in reversed(checked):
            if position < end and not isinstance(value, Const | Local):
                local = self.local("held", value.type)
                self.statements.insert(position, Assign(local, value))
                value = local
            values.append(value)
        return values[::-1]

    def finish(
        self,
        name: str,
        span: Span,
        body: Body | None = None,
        tabulated: bool = False,
        role: Role = Role.ROUTINE,
    ) -> str:
        statements = tuple(self.statements) if body is None else body
        place = self.checker.place(span)
        function = Function(
            name,
            tuple(self.parameters),
            self.result,
            statements,
            self.acts,
            span,
            place,
            tabulated,
            role=role,
            title=self._title(name) if self.acts else "",
            names=tuple((local.name, shown) for local, shown in self.shown.items()) if self.acts else (),
        )
        name = self.checker.define(function)
        if self.phrase:
            self.rules.phrase_of[name] = self.phrase.phrase.number
        if self.peeks:
            self.rules.peeking.add(name)
        if self.acts:
            self.checker.acting[name] = self
        return name

    def _title(self, name: str) -> str:
        if self.phrase:
            return shortest_spelling(self.phrase.phrase.title)
        return spoken(self.subject or name)


def _assigned_names(node: object) -> Iterator[str]:
    if isinstance(node, t.Assign) and isinstance(node.target, t.Name):
        yield node.target.text
    elif isinstance(node, t.Choose):
        yield node.member.text
    elif isinstance(node, tuple):
        for item in node:
            yield from _assigned_names(item)
    elif isinstance(node, t.Node):
        for found in fields(node):
            if found.name in ("body", "then", "otherwise", "items"):
                yield from _assigned_names(getattr(node, found.name))
