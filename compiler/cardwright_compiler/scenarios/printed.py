"""Checks what a scenario expects of cards as they are printed, before any battle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cardwright import CompileError, Diagnostic
from cardwright.contract.names import suggest

from ..cards.pool import CardLine, CheckedCard
from ..cards.tree import Bullet, Row, Text
from ..project import Project
from .model import Expectation, Scenario, Unmet
from .texts import bare, contains

ABOUT_CARDS = ("rejected", "warning", "labelled")


def check_cards(scenario: Scenario, project: Project, diagnostics: Sequence[Diagnostic]) -> None:
    """`project` has the scenario's cards, and `diagnostics` are about them."""
    errors = [found for found in diagnostics if found.severity == "error"]
    if errors and not scenario.expected("rejected"):
        raise CompileError(errors)
    for form, severity, noun in (("rejected", "error", "an error"), ("warning", "warning", "a warning")):
        raised = [found for found in diagnostics if found.severity == severity]
        for expected in scenario.expected(form):
            if not any(
                contains(f"{found.message} {found.hint} {found.code}", expected.text) for found in raised
            ):
                hint = "\n".join(f"Found {found.severity}: {found.message}" for found in diagnostics)
                message = f'Expected {noun} that says "{expected.text}".'
                raise Unmet(expected.span, message, hint or "The cards were accepted without remark.")
    for expected in scenario.expected("labelled"):
        _check_label(expected, scenario, project)


def _check_label(expected: Expectation, scenario: Scenario, project: Project) -> None:
    known = {label for phrase in project.rules.phrases for label, _ in phrase.clauses.labels}
    if bare(expected.text) not in map(bare, known):
        raise Unmet(expected.span, f'There is no label "{expected.text}".', suggest(expected.text, known))
    line = _line(expected, scenario, project)
    if (bare(expected.text) in map(bare, line.labels)) == expected.negated:
        verdict = "is" if expected.negated else "is not"
        hint = f"Its labels are: {', '.join(line.labels) or 'none'}."
        raise Unmet(expected.span, f'The line "{expected.who}" {verdict} {expected.text}.', hint)


def _line(expected: Expectation, scenario: Scenario, project: Project) -> CardLine:
    """A label may depend on the card, so the scenario's own come first. Failing all, one is made up."""
    own = {block.name for block in scenario.own_cards}
    cards = sorted(project.pool.cards.values(), key=lambda card: card.block.name not in own)
    if line := next(_lines_reading(expected.who, cards), None):
        return line
    bullet, fault = Bullet(Text(expected.who, (expected.span,))), ""
    for card in {card.type: card for card in reversed(cards)}.values():
        rows = [item for item in card.block.items if isinstance(item, Row)]
        trial = project.with_cards([replace(card.block, items=(*rows[:2], bullet, *rows[2:]))])
        if line := next(_lines_reading(expected.who, trial.pool.cards.values()), None):
            return line
        fault = fault or " ".join(f"{found.message} {found.hint}" for found in trial.diagnostics[:1])
    raise Unmet(expected.span, f'No card can have the line "{expected.who}".', fault)


def _lines_reading(text: str, cards: Iterable[CheckedCard]) -> Iterator[CardLine]:
    wanted = bare(text).rstrip(".")
    for card in cards:
        yield from (line for line in card.lines if bare(line.text.raw).rstrip(".") == wanted)
        yield from _lines_reading(text, (part for face in card.faces for part in face.parts))
