"""A scenario as it was written."""

from __future__ import annotations

from dataclasses import dataclass, field

from cardwright import Diagnostic

from ..cards.tree import Block
from ..diagnostics import Span, diagnose


@dataclass(frozen=True)
class Text:
    text: str
    span: Span


@dataclass(frozen=True)
class Step:
    """One die, pick or choice, or an `after`. A line that lists several is several steps."""

    verb: str  # rolls, draw, chooses or after
    who: str
    text: str
    span: Span


@dataclass(frozen=True)
class Expectation:
    form: str  # as grammar/scenarios.lark names it
    span: Span
    who: str = ""
    text: str = ""
    negated: bool = False


@dataclass
class Scenario:
    name: str
    span: Span
    shared_cards: tuple[Block, ...] = ()  # the cards and armies at the top level of its file
    own_cards: tuple[Block, ...] = ()
    own_faults: list[Diagnostic] = field(default_factory=list)  # from reading them; it may expect these
    covers: list[str] = field(default_factory=list)
    mode: Text | None = None
    options: dict[str, Text] = field(default_factory=dict)
    givens: list[Text] = field(default_factory=list)
    usual_choices: list[str] = field(default_factory=list)
    draws_any: bool = False
    script: list[Step | Expectation] = field(default_factory=list)

    def expected(self, form: str) -> list[Expectation]:
        return [line for line in self.script if isinstance(line, Expectation) and line.form == form]


class Unmet(Exception):
    """Things did not go as a scenario says."""

    def __init__(self, span: Span, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.diagnostic = diagnose("error", "scenario-failed", span, message, hint)
