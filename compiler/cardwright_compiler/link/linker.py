"""A copy of the checked rules, while the linker adds to it."""

from __future__ import annotations

from dataclasses import replace

from ..ir.variables import listeners_domain
from ..model.builder import RulesBuilder
from ..model.handlers import CheckedGame
from ..model.phrases import Listening, Phrase

# Spare rows keep the tables where they are when a phrase is added, and so most parts of a build as they are.
_ROWS_AT_A_TIME = 16


class Linker(RulesBuilder):
    def __init__(self, checked: CheckedGame) -> None:
        given = checked.rules
        super().__init__(
            replace(
                given,
                domains=dict(given.domains),
                functions=dict(given.functions),
                phrases=list(given.phrases),
                points=list(given.points),
                rows={"hooks": ["none"]},
            )
        )
        self.checked = checked
        self.with_handlers = {found.phrase for listed in checked.listeners.values() for found in listed}
        for phrase in given.phrases:
            if phrase.kind and (phrase.name or phrase.number in self.with_handlers):
                row = self.add_row(listeners_domain(phrase.kind), phrase.title)
                self._set_listening(phrase, replace(phrase.listening, row=row))

    def phrase(self, number: int) -> Phrase:
        return self.rules.phrases[number - 1]

    def add_row(self, domain: str, label: str) -> int:
        rows = self.rules.rows.setdefault(domain, [])
        rows.append(label)
        size = -(-len(rows) // _ROWS_AT_A_TIME) * _ROWS_AT_A_TIME
        self.rules.domains[domain] = replace(self.rules.domains[domain], size=size)
        return len(rows) - 1

    def listener_row(self, number: int) -> int:
        row = self.phrase(number).listening.row
        assert row is not None
        return row

    def listen(self, number: int, row: int, is_bound: bool) -> None:
        """Notes a row of the kind's groups that a phrase listens to as `this`, or else a row of the hooks."""
        phrase = self.phrase(number)
        old = phrase.listening
        new = replace(old, bound=(*old.bound, row)) if is_bound else replace(old, unbound=(*old.unbound, row))
        self._set_listening(phrase, new)

    def add_method(self, phrase: Phrase, dispatcher: str, function: str) -> None:
        self.rules.phrases[phrase.number - 1] = replace(
            phrase, methods={**phrase.methods, dispatcher: function}
        )

    def _set_listening(self, phrase: Phrase, listening: Listening) -> None:
        self.rules.phrases[phrase.number - 1] = replace(phrase, listening=listening)
