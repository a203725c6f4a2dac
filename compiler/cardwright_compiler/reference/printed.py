"""Works out the clauses that are about a card as it is printed, such as `requires` and `implies`."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardwright._engine import FAULT_REASONS, Fault
from cardwright._errors import Error
from cardwright._names import fold

from ..check.model import Rules
from ..ir import build
from ..ir.nodes import Function, Return, Variable
from ..ir.operations import Abort
from ..ir.types import FLAG
from ..ir.walk import callees, reachable
from ..lower.mode import ModeRules
from ..lower.recursion import guard_recursion
from .battle import Battle
from .interpreter import Interpreter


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

    def __init__(self, rules: Rules, card: PrintedCard) -> None:
        super().__init__()
        self._rules = rules
        self._card = card

    def __missing__(self, name: str) -> dict[int, int]:
        card = self._card
        kind, is_stat, stat = name.partition(":")
        _, _, member = name.partition(".")
        if member == "tagged":
            cells = defaultdict(int, {tag: card.tags >> tag & 1 for tag in range(64)})
        else:
            known = {"all": 1, "printed_tags": card.tags, "face": card.face, "faces": card.faces}
            value = known.get(member, int(member == f"named.{fold(card.name)}"))
            if name.startswith("has "):
                value = name.removeprefix("has ") in card.keywords
            elif is_stat and kind in self._rules.kinds:
                value = card.stats.get(stat, self._rules.kinds[kind].stats[stat].default)
            cells = defaultdict(lambda: value)
        self[name] = cells
        return cells


class PrintedRules:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._mode = ModeRules(rules, rules.modes[rules.default_mode].program)
        self._functions: dict[str, Function] = {}
        self._interpreter = Interpreter(self._functions.__getitem__, self._mode.sizes)

    def evaluate(self, function: str, card: PrintedCard, arguments: Sequence[int] = ()) -> int:
        if function not in self._functions:
            names = reachable([function], lambda name: callees(self._function(name)))
            self._functions.update(guard_recursion({name: self._function(name) for name in names}))
        variables = _Printed(self._rules, card)
        given = [0, *arguments][: len(self._functions[function].parameters)]
        try:
            return self._interpreter.run(function, Battle(variables, variables), *given)
        except Abort as abort:
            raise Error(FAULT_REASONS[Fault(abort.fault)]) from None

    def _function(self, name: str) -> Function:
        kind, asks, keyword = name.partition(" has ")
        if asks and kind in self._rules.kinds:
            printed = build.read(Variable(f"has {json.loads(keyword)}", "match", FLAG))
            return replace(self._rules.functions[name], body=(Return(printed),))
        return self._mode.function(name)
