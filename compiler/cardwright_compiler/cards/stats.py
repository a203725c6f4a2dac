"""Reads the value of one printed stat."""

from __future__ import annotations

from cardwright.contract.catalog import Shape
from cardwright.contract.names import nearest, spoken

from ..diagnostics import Rejected
from ..model.rules import Field, Rules
from .pool import Stat
from .tree import Text
from .words import Wording, Words, is_number, split

_JOINS = ("&", "+", "and")


def read_stat(rules: Rules, stat: Field, entry: Text, line: Wording, start: int) -> Stat:
    """The value begins at word `start`, after the stat's name."""
    start += line.words[start : start + 1] in ((":",), ("=",))
    words, choices = line.words[start:], stat_words(rules, stat)
    by_words = {split(name): name for name in choices}
    if words in by_words:
        return Stat(choices[by_words[words]], by_words[words], entry)
    if stat.type.shape == Shape.SET and all(names := [by_words.get(part, "") for part in _parts(words)]):
        return Stat(sum({choices[name] for name in names}), " & ".join(names), entry)
    number = _number(words) if stat.type.shape == Shape.NUMBER else None
    if number is not None and stat.type.low <= number <= stat.type.high:
        return Stat(number, number, entry)
    name = spoken(stat.name)
    hint = f"{name} is {expected_value(rules, stat)}."
    if not words:
        raise Rejected("bad-stat", entry.span, f"{name} has no value.", hint)
    typed = line.typed(start, len(line.words))
    if meant := nearest(typed, choices):
        hint = f'Did you mean "{meant}"?'
    elif len(words) > 2 and is_number(words[0]) and words[1].isalpha():
        hint += " Put a comma between stats."
    raise Rejected(
        "bad-stat", entry.at(*line.offsets(start, len(line.words))), f'{name} cannot be "{typed}".', hint
    )


def stat_words(rules: Rules, stat: Field) -> dict[str, int]:
    """The words that may be typed for a stat, with their values."""
    found = {spoken(word): value for word, value in stat.words.items()}
    if stat.type.shape == Shape.FLAG:
        return {"yes": 1, "no": 0, **found}
    if stat.type.shape in (Shape.MEMBER, Shape.SET) and stat.type.of in rules.domains:
        is_set = stat.type.shape == Shape.SET
        names = enumerate(rules.domains[stat.type.of].members)
        found = {**{spoken(name): 1 << number if is_set else number for number, name in names}, **found}
        if is_set or stat.type.maybe:
            found.setdefault("none", 0 if is_set else -1)
    return found


def expected_value(rules: Rules, stat: Field) -> str:
    words = list(stat_words(rules, stat))
    if stat.type.shape == Shape.NUMBER:
        return " or ".join([f"a number from {stat.type.low} to {stat.type.high}", *(f'"{w}"' for w in words)])
    listed = ", ".join(words[:16]) + (", ..." if len(words) > 16 else "")
    return f'one or more of {listed}, joined by "&"' if stat.type.shape == Shape.SET else f"one of {listed}"


def _number(words: Words) -> int | None:
    digits = words[1:] if words[:1] in (("+",), ("-",)) else words
    return int("".join(words)) if len(digits) == 1 and is_number(digits[0]) and len(digits[0]) < 20 else None


def _parts(words: Words) -> list[Words]:
    parts: list[Words] = [()]
    for word in words:
        parts[-1:] = [parts[-1], ()] if word in _JOINS else [(*parts[-1], word)]
    return parts
