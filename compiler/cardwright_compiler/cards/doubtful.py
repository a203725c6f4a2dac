"""A column headed `Faction` may be a mere label, so its tags take no line away from the game's own words."""

from __future__ import annotations

from functools import cached_property

from ..diagnostics import Report
from ..model.rules import Rules
from .additions import with_tags
from .interpreter import Interpreter, Outcome, Setting
from .lines import LineParser
from .tree import Text


class DoubtfulTags:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def settled(self, outcome: Outcome, line: Text, setting: Setting, report: Report) -> Outcome:
        """Of several meanings, takes the one that the line has without the doubtful tags."""
        if len(outcome.meanings) < 2 or not self._rules.doubtful_tags:
            return outcome
        if len((plain := self._without.read(line.raw, setting)).meanings) != 1:
            return outcome
        message = "A word here is read as the game's own, and not as the tag that a sheet declares."
        report.warning("doubtful-tag", line.span, message, "If the tag is meant, rename it.")
        return plain

    @cached_property
    def _without(self) -> Interpreter:
        # They are declared last, so the others keep their numbers.
        tags = [name for name in self._rules.domains["Tag"].members if name not in self._rules.doubtful_tags]
        return Interpreter(LineParser(with_tags(self._rules, tags)))
