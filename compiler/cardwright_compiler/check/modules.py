"""Checks that a game declares what its modules need."""

from __future__ import annotations

from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.modules import Declarations
from .checker import Checker


def check_needs(checker: Checker, declared: Declarations) -> None:
    for need in declared.of(d.Need):
        name, span = need.name.text, (need.use or need).span
        overloads = checker.rules.routines.get(name, [])
        if name in checker.excused or (name in checker.taken and not overloads):
            continue
        if not any(len(found.parameters) == len(need.parameters) for found in overloads):
            checker.excused.add(name)
            subject = f"The module {need.use.module.text}" if need.use else "This file"
            related = [(need.span, "It says so here.")]
            checker.report.error(
                "missing", span, f'{subject} needs "{name}".', f"Declare it: {_form(need)}", related
            )


def _form(need: d.Need) -> str:
    parameters = ", ".join(f"{name.text}: {_written(of_type)}" for name, of_type in need.parameters)
    opening = f"{need.word} {need.name.text}({parameters})"
    if need.word == "to":
        return f"{opening} giving {_written(need.result)}:" if need.result else f"{opening}:"
    return f"{opening}: {_written(need.result)} = ..."


def _written(of_type: t.Node | None) -> str:
    if not isinstance(of_type, t.TypeName):
        return "number"
    return {None: "", "maybe": "maybe "}.get(of_type.form, f"{of_type.form} of ") + of_type.name.text
