"""An aborted battle has no result. This says when that matters to a figure, and what caused the abort."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cardwright import CHANCE, State
from cardwright.contract.codes import LINE_BITS, Fault
from cardwright.toolkit import Matchup, abort_reason, begin, cause, log_of, machine_of, match_of
from cardwright_compiler import cached_project

if TYPE_CHECKING:
    from cardwright_compiler import Span

    from .batches.jobs import Counts, Job, JobRunner

_NEGLIGIBLE = 0.0005  # half of the last digit that a report prints
_LIKELY = 0.01
_BATTLES_TRIED = 3000


def can_matter(aborted: int, battles: int) -> bool:
    return aborted > _NEGLIGIBLE * battles


def reason(state: State) -> str:
    """Why a battle aborted, with the line of the rules and the cards whose text led there."""
    match, outcome, log = match_of(state), machine_of(state).outcome(), log_of(state)
    number, line = divmod(outcome.place, 1 << LINE_BITS)
    file = match.layout["files"][number]
    cards = _cards_with_phrase_at(match, file, line)
    # Only in a chain of triggers are the cards of the earlier events to blame too.
    said = abort_reason(match, outcome, log[-1:] if cards and outcome.fault != Fault.TOO_DEEP else log, None)
    if outcome.fault == Fault.REFUSED:
        said = f"{said.rstrip('.')} ({file}:{line})"
    if unnamed := [card for card in cards if card not in said]:
        return f"{said}, in {' and '.join(unnamed)}"
    causes = (cause(match, record.node, record.variables, None) for record in reversed(log))
    last = next((_named(found["card"], found["line"]) for found in causes if found), "")
    return said if cards or last in said else f"{said}, and the last card to act was {last}"


def _named(card: str, line: str) -> str:
    return f'{card} ("{line}")'


def _cards_with_phrase_at(match: Matchup, file: str, line: int) -> list[str]:

    phrases = cached_project(match.catalog["sources"]).rules.phrases
    numbers = {
        phrase.number for phrase in phrases if phrase.span.file.label == file and _declares(phrase.span, line)
    }
    return sorted(
        {
            _named(piece.name, printed["text"])
            for pieces in match.pieces.values()
            for piece in pieces
            for printed in piece.card["lines"]
            if any(_uses(node, numbers) for node in printed["nodes"])
        }
    )


def _declares(heading: Span, line: int) -> bool:
    """Whether that line belongs to the block that begins at this heading."""
    if not heading.line <= line <= len(heading.file.lines):
        return False
    rows = [row for row in heading.file.lines[heading.line - 1 : line] if row.partition("#")[0].strip()]
    margin, *others = (len(row) - len(row.lstrip()) for row in rows)
    return all(other > margin for other in others)


def _uses(argument: Any, phrases: set[int]) -> bool:
    if not isinstance(argument, dict) or "phrase" not in argument:
        return False
    return argument["phrase"] in phrases or any(_uses(inner, phrases) for inner in argument["arguments"])


def reason_in_battle(match: Matchup, seed: int, number: int, policies: Sequence[str]) -> str:
    state = match.origin.clone()
    begin(state, seed, number, manual=False)
    state.playout(policies)
    return reason(state)


def described(runner: JobRunner, job: Job, counts: Counts) -> str:
    """For a job in which some battles aborted."""
    sides = " against ".join(job.sides) or "Some battles"
    said = f"{sides}: {counts.aborted:,} of {job.battles:,} aborted"
    if counts.first_aborted is None:
        return f"{said}."
    match = runner.match(job.sides, job.version, job.change)
    why = reason_in_battle(match, job.seed, counts.first_aborted, runner.terms.policies)
    return f"{said}, the first because {why}."


def reason_in_odds(match: Matchup, policies: Sequence[str], chance: float, budget: int | None) -> str:
    """Finds an abort, however rare, by stepping towards it until play is likely to meet it."""
    state, dice = match.origin.clone(), random.Random(0)
    begin(state, 0, 0, manual=True)
    while 0 < chance < _LIKELY:
        state, chance = _step_towards_abort(state, policies, budget, dice)
    for seed in range(_BATTLES_TRIED):
        played = state.clone(seed)
        if not played.is_over:
            played.playout(policies)
        if played.status == "aborted":
            return reason(played)
    return "a limit was reached"


def _step_towards_abort(
    state: State, policies: Sequence[str], budget: int | None, dice: random.Random
) -> tuple[State, float]:
    """A next state from which the battle can still abort, and the chance that it does."""
    actions = dice.sample(state.legal_actions(), len(state.legal_actions()))
    if state.player != CHANCE:
        actions.insert(0, state.suggest(policies))
    for action in actions:
        after = state.clone()
        after.apply(action)
        if chance := after.odds(policy=policies, budget=budget).aborted:
            return after, chance
    return state, 0
