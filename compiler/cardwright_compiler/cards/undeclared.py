"""Tells whether a line that the game cannot read lacks only the declaration of a tag."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from ..diagnostics import Rejected
from ..model.additions import AdditionSort
from .additions import how_to_declare, plain_name, with_tags
from .interpreter import Interpreter, Setting
from .lines import LineParser
from .words import wording

_MOST_TRIES = 3


def with_how_to_declare(fault: Rejected, parser: LineParser, line: str, setting: Setting) -> Rejected:
    found, rules = fault.diagnostic, parser.rules
    for name in () if "Did you mean" in found.hint else islice(_names(parser, line), _MOST_TRIES):
        if how := how_to_declare(name, AdditionSort.TAGS, rules):
            trial = LineParser(with_tags(rules, [*rules.domains["Tag"].members, plain_name(name)]))
            if Interpreter(trial).reads(line, setting):
                fault.diagnostic = replace(found, hint=f"{found.hint}\n{how.lstrip()}".lstrip())
                break
    return fault


def _names(parser: LineParser, text: str) -> Iterator[str]:
    """Each run of words that no phrase has, if it begins with a capital."""
    line = wording(text)
    is_strange = [word.isalpha() and word not in parser.english.words for word in line.words]
    for strange, run in groupby(range(len(line.words)), is_strange.__getitem__):
        positions = list(run)
        if strange and (name := line.typed(positions[0], positions[-1] + 1))[0].isupper():
            yield name
