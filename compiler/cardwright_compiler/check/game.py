"""The order in which a game is checked: names first, then bodies, so that declarations may stand anywhere."""

from __future__ import annotations

import sys

from ..diagnostics import Report, SourceFile
from ..link import link
from ..syntax import declarations as d
from . import domains, effects, handlers, modes, phrases, pronouns, routines, storage
from .checker import Checker
from .model import Rules
from .modules import gather, label

_RECURSION_LIMIT = 20_000


def check_rules(files: list[SourceFile], report: Report) -> Rules | None:
    """The checked rules, or None if they have errors. Modules that nothing uses are passed over."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    errors = report.errors
    declared = gather(files, report)
    if not declared.game:
        return None
    checker = Checker(
        Rules(declared.game, list(map(label, declared.files))), report, declared.files, declared.modules
    )
    checker.excused.update(word for broken in declared.of(d.Broken) for word in broken.words)
    domains.declare_domains(checker, declared)
    modes.declare_modes(checker, declared)
    domains.declare_constants(checker, declared)
    storage.declare_storage(checker, declared)
    signatures = routines.declare_routines(checker, declared)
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
    effects.check_musters(checker)
    if report.errors > errors:
        return None
    effects.note_raised_events(checker)
    link(checker)
    effects.check_reach(checker)
    return checker.rules if report.errors == errors else None
