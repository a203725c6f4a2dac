"""Works out the clauses that are about a card as it is printed, such as `requires` and `implies`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardwright import Error
from cardwright.contract.codes import FAULT_REASONS, Fault
from cardwright.contract.names import fold
from cardwright.contract.variables import KindVariable

from ..ir import build
from ..ir.nodes import Declared, Function, Return, Space, Variable
from ..ir.operations import Abort
from ..ir.traits import used_variables
from ..ir.types import FLAG
from ..ir.walk import callees, reachable, walk
from ..lower.mode import ModeRules
from ..lower.recursion import guard_recursion
from ..model.rules import Rules
from ..reference.interpreter import Interpreter
from ..reference.run import Run


@dataclass(frozen=True)
class PrintedCard:
    kind: str
    name: str
    tags: int
    stats: dict[str, int]
    face: int = 0
    faces: int = 1
    keywords: frozenset[str] = frozenset()


class _Printed(dict[str, Any]):
    """The variables of a battle whose only piece is this card, whichever kind it is asked about as."""

    def __init__(self, rules: Rules, variables: Mapping[str, Variable], card: PrintedCard) -> None:
        super().__init__()
        self._rules = rules
        self._variables = variables
        self._card = card

    def __missing__(self, name: str) -> dict[int, int]:
        variable = self._variables[name]
        if variable.role is KindVariable.TAGGED:
            cells = defaultdict(int, {tag: self._card.tags >> tag & 1 for tag in range(64)})
        else:
            value = self._value(variable)
            cells = defaultdict(lambda: value)
        self[name] = cells
        return cells

    def _value(self, variable: Variable) -> int:
        card, subject = self._card, variable.subject
        match variable.role:
            case KindVariable.ALL:
                return 1
            case KindVariable.PRINTED_TAGS:
                return card.tags
            case KindVariable.FACE:
                return card.face
            case KindVariable.FACES:
                return card.faces
            case KindVariable.NAMED:
                return subject == fold(card.name)
            case Declared.KEYWORD:
                return subject in card.keywords
            case Declared.STAT:
                return card.stats.get(subject, self._rules.kinds[variable.kind].stats[subject].default)
        return 0


class PrintedRules:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._mode = ModeRules(rules, rules.modes[rules.default_mode].program)
        self._functions: dict[str, Function] = {}
        self._variables: dict[str, Variable] = {}
        self._names: set[str] = set()  # of the cards that those functions ask for
        self._answers: dict[Hashable, int] = {}
        self._interpreter = Interpreter(self._functions.__getitem__, self._mode.sizes)

    def _seen_of(self, card: PrintedCard) -> Hashable:
        """The same for cards that the functions at hand cannot tell apart."""
        name = fold(card.name) if fold(card.name) in self._names else ""
        return card.kind, name, card.tags, *card.stats.items(), card.face, card.faces, card.keywords

    def evaluate(self, function: str, card: PrintedCard, arguments: Sequence[int] = ()) -> int:
        if function not in self._functions:
            names = reachable([function], lambda name: callees(self._function(name)))
            reached = guard_recursion({name: self._function(name) for name in names})
            self._variables.update(used_variables(walk(list(reached.values()))))
            self._functions.update(reached)
            self._names |= {v.subject for v in self._variables.values() if v.role is KindVariable.NAMED}
        if (key := (function, self._seen_of(card), *arguments)) not in self._answers:
            self._answers[key] = self._run(function, card, arguments)
        return self._answers[key]

    def _run(self, function: str, card: PrintedCard, arguments: Sequence[int]) -> int:
        variables = _Printed(self._rules, self._variables, card)
        given = [0, *arguments][: len(self._functions[function].parameters)]
        try:
            return self._interpreter.run(function, Run(variables, variables), *given)
        except Abort as abort:
            raise Error(FAULT_REASONS[Fault(abort.fault)]) from None

    def _function(self, name: str) -> Function:
        function = self._rules.functions[name]
        if not function.keyword:
            return self._mode.function(name)
        printed = Variable(name, Space.MATCH, FLAG, role=Declared.KEYWORD, subject=function.keyword)
        return replace(function, body=(Return(build.read(printed)),))
