"""Breaks the long lines of a module, inside brackets, where a reader would."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

WIDTH = 120
_RUN_WIDTH = 90
_STEP = "    "
_STATEMENT = re.compile(r"((?:if|elif|while|return) |[^=]*? [-+]?= )?(.*?)(:?)")
_BRACKET = re.compile(r"[()\[\]]")
# The loosest first. A comma ends a line, and an operator begins one.
_SEPARATORS = (
    (", ",),
    (" if ", " else "),
    (" or ",),
    (" and ",),
    (" == ", " != ", " <= ", " < "),
    (" | ",),
    (" ^ ",),
    (" & ",),
    (" + ", " - "),
    (" * ",),
)


def in_runs(items: Iterable[str]) -> list[str]:
    """The items joined by commas, as many to a line as fit."""
    runs: list[str] = []
    for item in items:
        if runs and len(runs[-1]) + len(item) < _RUN_WIDTH:
            runs[-1] += f", {item}"
        else:
            runs.append(item)
    return runs


def wrapped(source: str) -> str:
    return "".join(f"{part}\n" for line in source.splitlines() for part in _statement(line))


def _statement(line: str) -> list[str]:
    text = line.lstrip()
    indent = line[: len(line) - len(text)]
    if len(line) <= WIDTH or text.startswith("#"):
        return [line]
    if colons := _outside_brackets(text, (": ",)):
        return _statement(indent + text[: colons[0] + 1]) + _statement(indent + _STEP + text[colons[0] + 2 :])
    parts = None if text.startswith("cdef ") else _STATEMENT.fullmatch(text)
    if parts and any(_outside_brackets(parts[2], separators) for separators in _SEPARATORS):
        return [
            f"{indent}{parts[1] or ''}(",
            *_inside_brackets(parts[2], indent + _STEP),
            f"{indent}){parts[3]}",
        ]
    return _at_a_bracket(text, indent)


def _inside_brackets(text: str, indent: str) -> list[str]:
    if len(indent) + len(text) <= WIDTH:
        return [indent + text]
    for separators in _SEPARATORS:
        if positions := _outside_brackets(text, separators):
            cuts = [0, *(position + 1 for position in positions), len(text)]
            parts = (text[start:end].strip() for start, end in pairwise(cuts))
            return [line for part in parts for line in _inside_brackets(part, indent)]
    return _at_a_bracket(text, indent)


def _at_a_bracket(text: str, indent: str) -> list[str]:
    """It opens up the longest pair. With none, the line stays as it is."""
    if not (pairs := _outer_pairs(text)):
        return [indent + text]
    start, end = max(pairs, key=lambda pair: pair[1] - pair[0])
    inner = _inside_brackets(text[start + 1 : end], indent + _STEP)
    return [indent + text[: start + 1], *inner, indent + text[end:]]


def _outside_brackets(text: str, separators: tuple[str, ...]) -> list[int]:
    outside = _blanked(text)
    if not any(separator in outside for separator in separators):
        return []
    pattern = "|".join(f"(?={re.escape(separator)})" for separator in separators)
    return [found.start() for found in re.finditer(pattern, outside) if found.start()]


@lru_cache(1)
def _blanked(text: str) -> str:
    """With stars in the place of all that stands in brackets."""
    for start, end in _outer_pairs(text):
        text = f"{text[: start + 1]}{'*' * (end - start - 1)}{text[end:]}"
    return text


def _outer_pairs(text: str) -> list[tuple[int, int]]:
    pairs, depth, start = [], 0, 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([":
            depth += 1
            if depth == 1:
                start = bracket.start()
        else:
            depth -= 1
            if depth == 0:
                pairs.append((start, bracket.start()))
    return pairs
