"""The standard policy's preferences, where they are written apart from the rules that they are about."""

from __future__ import annotations

from cardwright.contract.names import fold

from ..diagnostics import Rejected
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.modules import Declarations
from .checker import Checker
from .scope import Scope


def declare_advice(checker: Checker, declared: Declarations) -> None:
    for advice in declared.of(d.Advice):
        for option, preference in advice.entries:
            with checker.report:
                if (
                    checker.advice.setdefault((_key(advice.subject), _key(option)), preference)
                    is not preference
                ):
                    raise Rejected("duplicate", option.span, "This is advised on twice.", "Keep one.")


def _key(name: t.Name | t.Text) -> str:
    return name.text if isinstance(name, t.Name) else f'"{fold(name.raw)}"'


def given(scope: Scope, option: t.Name | t.Text | None, written: t.Node | None) -> t.Node | None:
    """The preference that is written in place, or else the one that is advised."""
    subjects = [scope.subject]
    if scope.phrase:
        subjects += [f'"{fold(text)}"' for text in (scope.phrase.phrase.name, *scope.phrase.phrase.texts)]
    for subject in subjects if option and not written else ():
        if option and (found := scope.checker.advice.get((subject, _key(option)))):
            scope.checker.followed.add(found)
            return found
    return written


def check_followed(checker: Checker) -> None:
    for (subject, option), preference in checker.advice.items() if not checker.report.errors else ():
        if preference not in checker.followed:
            hint = (
                'Name a routine, mode or phrase, and the text of one of its options that has no "preferring".'
            )
            checker.report.error(
                "no-effect", preference.span, f"Nothing in {subject} asks for {option}.", hint
            )
