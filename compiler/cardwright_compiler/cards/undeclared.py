"""Tells whether a line that the game cannot read lacks only the declaration of a tag."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from cardwright.contract.names import spoken

from ..diagnostics import Rejected
from ..model.additions import AdditionSort
from ..model.inflection import plural
from .additions import how_to_declare, plain_name, with_tags
from .interpreter import Interpreter, Setting
from .lines import LineParser
from .words import split, wording

_MOST_TRIES = 3
_ENDINGS = (
    ("ves", "f"),
    ("(?<=[^b])ies", "y"),
    ("(?:(?<=[cs]h)|(?<=ss)|(?<=x))es", ""),
    ("s", ""),
    ("men", "man"),
)


def with_how_to_declare(fault: Rejected, interpreter: Interpreter, line: str, setting: Setting) -> Rejected:
    found, rules = fault.diagnostic, interpreter.parser.rules
    for start, end in () if found.fixes else islice(_names(interpreter.parser, line), _MOST_TRIES):
        name = _tag_for(interpreter, line, start, end, setting)
        if name and (how := how_to_declare(name, AdditionSort.TAGS, rules)):
            fault.diagnostic = replace(found, hint=f"{found.hint}\n{how.lstrip()}".lstrip())
            break
    return fault


def _tag_for(interpreter: Interpreter, line: str, start: int, end: int, setting: Setting) -> str | None:
    """The tag that `line[start:end]` would name, if the line can be read with a tag there."""
    rules, typed = interpreter.parser.rules, line[start:end]
    known = rules.domains["Tag"].members
    names = [name.capitalize() if name.isupper() else name for name in (*_singulars(typed), typed)]
    # One of the game's own tags can stand in, which spares building another grammar.
    if (other := next((spoken(tag) for tag in reversed(known) if tag not in rules.card_types), None)) is None:
        trial = Interpreter(LineParser(with_tags(rules, [*known, plain_name(names[0])])))
        return names[0] if trial.reads(line, setting) else None
    if len(names) > 1 and interpreter.reads(f"{line[:start]}{other}s{line[end:]}", setting):
        return names[0]
    return names[-1] if interpreter.reads(f"{line[:start]}{other}{line[end:]}", setting) else None


def _singulars(name: str) -> list[str]:
    guesses = (re.sub(f"{ending}$", new, name, flags=re.IGNORECASE) for ending, new in _ENDINGS)
    return [guess for guess in guesses if guess != name and plural(guess.lower()) == name.lower()]


def _names(parser: LineParser, text: str) -> Iterator[tuple[int, int]]:
    """Each run of words that no phrase has, if its first letter is a capital."""
    line, tags = wording(text), parser.rules.domains["Tag"].members
    known = {form for tag in tags for word in split(spoken(tag)) for form in (word, plural(word))}
    is_strange = [w.isalpha() and w not in parser.english.words and w not in known for w in line.words]
    for strange, run in groupby(range(len(line.words)), is_strange.__getitem__):
        positions = list(run)
        if strange and line.typed(positions[0], positions[-1] + 1)[0].isupper():
            yield line.offsets(positions[0], positions[-1] + 1)
