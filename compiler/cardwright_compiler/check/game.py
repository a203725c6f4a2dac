"""The order in which a game is checked: names first, then bodies, so that declarations may stand anywhere."""

from __future__ import annotations

from collections.abc import Sequence

from ..diagnostics import Report
from ..model.additions import Addition
from ..model.handlers import CheckedGame
from ..model.rules import Rules
from ..syntax import declarations as d
from ..syntax.modules import Declarations
from ..syntax.parser import RulesParser
from . import (
    advice,
    domains,
    effects,
    handlers,
    meanings,
    modes,
    modules,
    phrases,
    pronouns,
    routines,
    secret_flow,
    sizes,
    storage,
    wordings,
)
from .additions import Additions
from .checker import Checker


def check_game(
    declared: Declarations, parser: RulesParser, report: Report, additions: Sequence[Addition] = ()
) -> CheckedGame | None:
    """None if the report has errors, even those of the parser."""
    if not declared.game or sizes.has_too_many_declarations(declared, report):
        return None
    files = sorted(declared.files, key=lambda file: not file.bundled)  # An author's file renumbers none.
    checker = Checker(Rules(declared.game, files, declared.modules), report, parser)
    checker.excused.update(word for broken in declared.of(d.Broken) for word in broken.words)
    checker.uses_for = declared.uses_for
    domains.declare_domains(checker, declared)
    added = Additions(checker, declared, additions)
    added.declare_tags()
    modes.declare_modes(checker, declared)
    domains.declare_constants(checker, declared)
    storage.declare_storage(checker, declared)
    added.declare_stats()
    signatures = routines.declare_routines(checker, declared)
    modules.check_needs(checker, declared)
    advice.declare_advice(checker, declared)
    wordings.declare_categories(checker, declared)
    wordings.check_wordings(checker, declared)
    declared_phrases = phrases.declare_phrases(checker, declared)

    for routine, signature in signatures:
        with report:
            routines.check_routine(checker, routine, signature)
    routines.check_piece_code(checker, declared)
    for node, within in declared_phrases:
        phrases.check_phrase(checker, node, within)
    for handler in declared.of(d.Handler):
        with report:
            handlers.check_handler(checker, handler, None)
    pronouns.check_pronouns(checker, declared)
    modes.check_modes(checker, declared)
    advice.check_followed(checker)
    secret_flow.keep_secrets(checker)
    sizes.check_sizes(checker)
    effects.check_musters(checker)
    if report.errors:
        return None
    effects.note_raised_events(checker)
    checker.rules.meanings = meanings.digest_meanings(
        declared, checker.rules, [node for node, _ in declared_phrases]
    )
    asked = frozenset(checker.asked_keywords)
    return CheckedGame(checker.rules, checker.listeners, checker.grants, asked, checker.card_time)
