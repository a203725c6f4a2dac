"""Gathers a game's declarations from its files and the modules that they use."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cardwright.contract.names import suggest

from ..diagnostics import Rejected, Report, SourceFile, Span
from ..model.rules import OVERLOADED
from . import declarations as d
from .given_words import is_quoted
from .parser import RulesParser
from .texts import split_pattern
from .tree import Node, Renames, Text

_MODULE_HEADING = re.compile(r"^define module (\w+(?:\([\w, ]*\))?)", re.MULTILINE)
_ROUTINE = re.compile(r"^(?:function|table|to|value|event) (\w+)", re.MULTILINE)
_MODULE_LINE = re.compile(r"^define\s+module\s+(\w+)", re.MULTILINE)
MOST_USES = 400
_Declaration = TypeVar("_Declaration", bound=Node)


@dataclass
class Declarations:
    game: str = ""
    span: Span | None = None
    files: list[SourceFile] = field(default_factory=list)
    modules: set[SourceFile] = field(default_factory=set)
    uses_for: dict[str, str] = field(default_factory=dict)
    _by_class: dict[type, list[Node]] = field(default_factory=lambda: defaultdict(list))

    def add(self, declaration: Node) -> None:
        self._by_class[type(declaration)].append(declaration)

    def every(self) -> list[Node]:
        """Those of one sort are in the order of their files and lines."""
        return [found for cls in sorted(self._by_class, key=str) for found in self._by_class[cls]]

    def of(self, cls: type[_Declaration]) -> list[_Declaration]:
        return [found for found in self._by_class[cls] if isinstance(found, cls)]


def parse_game(files: list[SourceFile], parser: RulesParser, report: Report) -> Declarations:
    ordered = sorted(files, key=lambda file: (not file.bundled, file.label, file.text))
    modules = {found[1]: file for file in ordered if (found := _MODULE_LINE.search(file.text))}
    gathered = Declarations()
    headers: list[d.Header] = []
    pending: list[d.Use] = []

    def take(file: SourceFile, declarations: list[Node], use: d.Use | None = None) -> None:
        if file not in gathered.files:
            gathered.files.append(file)
        for position, declaration in enumerate(declarations):
            if isinstance(declaration, d.Header) and position:
                report.error(
                    "misplaced", declaration.span, "A file names its game once.", "Remove this line."
                )
            elif isinstance(declaration, d.Use):
                pending.append(declaration)
            elif isinstance(declaration, d.Need):
                gathered.add(replace(declaration, use=use))
            else:
                gathered.add(declaration)

    for file in ordered:
        if not _MODULE_LINE.search(file.text):
            declarations = parser.declarations(file, report)
            if declarations and isinstance(declarations[0], d.Header):
                headers.append(declarations[0])
            elif not declarations or not isinstance(declarations[0], d.Broken):
                hint = 'Begin it with "game NAME" to add to a game, or "define game NAME" to start one.'
                span = declarations[0].span if declarations else Span(file, 1)
                report.error("no-game", span, "This file does not say which game it belongs to.", hint)
            take(file, declarations)
    _name_game(gathered, headers, report)

    used: dict[tuple[str, ...], list[Node]] = {}
    for use in pending:
        with report:
            key = (use.module.text, use.prefix.text if use.prefix else "", *_arguments(use))
            if key not in used:
                if len(used) == MOST_USES:
                    message = f"A game can use modules in {MOST_USES} ways."
                    raise Rejected("limit", use.span, message, "Remove some of these lines.")
                file = _module_file(use, modules)
                gathered.modules.add(file)
                declarations = _included(use, file, parser, report)
                _check_apart(
                    use, declarations, [found for other, found in used.items() if other[0] == key[0]]
                )
                used[key] = declarations
                take(file, declarations, use)
    for file in modules.values():
        if file not in gathered.modules and (heading := _MODULE_HEADING.search(file.text)):
            gathered.uses_for |= dict.fromkeys(_ROUTINE.findall(file.text), f"use {heading[1]}")
    return gathered


def _name_game(gathered: Declarations, headers: list[d.Header], report: Report) -> None:
    defining = [header for header in headers if header.role == "define"]
    for other in defining[1:]:
        hint = f'Keep one "define game", and begin the other files with "game {defining[0].name.text}".'
        related = [(defining[0].span, "The first is here.")]
        report.error("duplicate", other.span, "A second game is defined here.", hint, related)
    if defining:
        gathered.game, gathered.span = defining[0].name.text, defining[0].span
    for header in headers:
        if header.role == "extend" and header.name.text.lower() != gathered.game.lower():
            hint = (
                f'The other files are for "{gathered.game}".' if defining else 'Start one with "define game".'
            )
            report.error("unknown-game", header.name.span, f'No game "{header.name.text}" is defined.', hint)


def _module_file(use: d.Use, modules: dict[str, SourceFile]) -> SourceFile:
    name = use.module.text
    if name not in modules:
        raise Rejected(
            "unknown-name", use.module.span, f'There is no module "{name}".', suggest(name, modules)
        )
    return modules[name]


def _parameters(use: d.Use, file: SourceFile) -> list[str]:
    found = re.search(r"^define\s+module\s+\w+\s*(?:\(([^)]*)\))?", file.text, re.MULTILINE)
    names = re.findall(r"\w+", found[1] or "") if found else []
    if len(names) != len(use.arguments or ()):
        form = f"use {use.module.text}" + (f"({', '.join(names)})" if names else "")
        raise Rejected(
            "wrong-arguments", use.span, f"This module takes {len(names)} names.", f'Write "{form}".'
        )
    return names


def _arguments(use: d.Use) -> list[str]:
    return [f'"{one.raw}"' if isinstance(one, Text) else one.text for one in use.arguments or ()]


def _included(use: d.Use, file: SourceFile, parser: RulesParser, report: Report) -> list[Node]:
    renames = tuple(zip(_parameters(use, file), _arguments(use), strict=True))
    _check_words(use, file, renames)
    declarations = parser.declarations(file, report, renames)
    prefix, own = _prefix(use), sorted(_sole_names(declarations))
    if prefix is None or not own:
        return declarations
    return parser.declarations(file, Report(), (*renames, *((name, f"{prefix}_{name}") for name in own)))


def _check_words(use: d.Use, file: SourceFile, renames: Renames) -> None:
    for (parameter, argument), given in zip(renames, use.arguments or (), strict=True):
        if bool(re.search(rf"\${parameter}\b", file.text)) != is_quoted(argument):
            hint = "Give a name, with no quotes." if is_quoted(argument) else "Put the words in quotes."
            raise Rejected("wrong-arguments", given.span, f"This is not what {parameter} takes.", hint)
        if isinstance(given, Text):
            split_pattern(replace(given, raw=given.raw.replace("|", " ")))


def _prefix(use: d.Use) -> str | None:
    """A module that is given words is meant to be used many times, so its names begin with the first."""
    if use.prefix:
        return use.prefix.text
    words = [argument for argument in _arguments(use) if is_quoted(argument)]
    return "_".join(re.findall("[a-z0-9]+", words[0].lower().partition("|")[0])) if words else None


def _sole_names(declarations: list[Node]) -> set[str]:
    """The names that a game can declare only once. Routines that differ in their parameters share theirs."""
    names = set()
    for found in declarations:
        if isinstance(found, d.Stored):
            names.add(found.field.name.text)
        elif isinstance(found, d.Constant | d.Enum | d.Die | d.Zone | d.Record | d.Period) or (
            isinstance(found, d.Routine) and (found.sort not in OVERLOADED or not found.parameters)
        ):
            names.add(found.name.text)
    return names


def _check_apart(use: d.Use, declarations: list[Node], earlier: list[list[Node]]) -> None:
    for other in earlier:
        if shared := sorted(_sole_names(declarations) & _sole_names(other)):
            prefix = (_arguments(use) or ["other"])[0].lower()
            message = f'This module is used twice, and each use would declare "{shared[0]}".'
            hint = f'End this line with "as {prefix}". Its names are then "{prefix}_{shared[0]}" and so on.'
            raise Rejected("duplicate", use.span, message, hint)
