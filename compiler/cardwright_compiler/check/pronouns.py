"""Checks the starting values of pronouns, and makes the function that sets them for each kind's handlers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..diagnostics import AlreadyReported, Rejected
from ..ir import build
from ..ir.nodes import Expr, Function, Write
from ..ir.types import VOID
from ..ir.variables import captured
from ..ir.walk import walk
from ..model import linked
from ..model.handlers import HOLDER_PARAMETER, NODE_PARAMETER, SLOT_PARAMETER
from ..model.phrases import Phrase
from ..model.rules import Pronoun
from ..syntax import declarations as d
from ..syntax.modules import Declarations
from . import expressions
from .checker import Checker
from .scope import PhraseScope, Scope


def check_pronouns(checker: Checker, declared: Declarations) -> None:
    rules = checker.rules
    fields = {
        found.field.name.text: found.field for found in declared.of(d.Stored) if found.role == "pronoun"
    }
    starts = {name: _starts(checker, pronoun, fields[name]) for name, pronoun in rules.pronouns.items()}
    for kind in rules.kinds:
        writes = [
            build.write(build.read(found.variable), starts[name][kind])
            for name, found in rules.pronouns.items()
        ]
        body = (*_blanks_before(writes), *writes)
        checker.define(
            Function(
                linked.begin_pronouns(kind), (NODE_PARAMETER, HOLDER_PARAMETER, SLOT_PARAMETER), VOID, body
            )
        )


def _blanks_before(writes: list[Write]) -> Iterator[Write]:
    """A start that reads a later pronoun finds it blank, and not as another handler left it."""
    for position, write in enumerate(writes):
        cell = build.read(write.variable)
        if cell in walk(writes[: position + 1]):
            yield build.write(cell, write.variable.default)


def _starts(checker: Checker, pronoun: Pronoun, field: d.Field) -> dict[str, Expr]:
    """For each kind. A start such as `this` suits some kinds only, and the others begin with nothing."""
    of_type = pronoun.variable.type
    blank = build.constant(of_type, pronoun.variable.default)
    if field.default is None:
        kept = build.read(
            captured(pronoun.variable), build.assume(SLOT_PARAMETER, SLOT_PARAMETER.type.present)
        )
        return dict.fromkeys(
            checker.rules.kinds, build.either(of_type, build.is_present(SLOT_PARAMETER), kept, blank)
        )
    starts: dict[str, Expr] = dict.fromkeys(checker.rules.kinds, blank)
    failures = []
    for kind in starts:
        scope = Scope(checker, "A pronoun's start", phrase=PhraseScope(Phrase(0, "", (), field.span), kind))
        try:
            starts[kind] = expressions.typed(scope, field.default, of_type)
        except (Rejected, AlreadyReported) as failure:
            failures.append(failure)
        if scope.phrase and scope.phrase.footprint.uses_pronouns:
            checker.rules.phrases[:] = [
                replace(phrase, footprint=replace(phrase.footprint, uses_pronouns=True))
                for phrase in checker.rules.phrases
            ]
    if failures and len(failures) == len(starts):
        with checker.report:
            raise failures[0]
    return starts
