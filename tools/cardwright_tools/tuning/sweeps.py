"""Reads `--vary`, and makes the changed cards for each combination of values."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.names import fold_word, suggest
from cardwright_compiler import Project

from ..edits import Dial, dials, rewritten

MOST_COMBINATIONS = 1000
_NUMBER = r"\s*([+-]?\d{1,9})\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.{_NUMBER}(?:by\s*(\d{{1,9}})\s*)?)?")


@dataclass(frozen=True)
class Sweep:
    name: str
    dial: Dial
    values: list[int]


def read_sweeps(texts: Sequence[str], project: Project) -> list[Sweep]:
    sweeps = []
    for text in texts:
        name, equals, values = text.rpartition("=")
        if not equals or "." not in name:
            raise UsageError(f'Write --vary "CARD.STAT=A..B", not "{text}".')
        sweeps.append(Sweep(name.strip(), _dial(name, project), _values(values)))
    if len({(sweep.dial.span, sweep.dial.opening) for sweep in sweeps}) < len(sweeps):
        raise UsageError("The same number is varied twice.")
    _check_size(math.prod(len(sweep.values) for sweep in sweeps))
    return sweeps


def _values(text: str) -> list[int]:
    values: list[int] = []
    for part in text.split(","):
        found = _RANGE.fullmatch(part)
        if not found or int(found[2] or found[1]) < int(found[1]) or not int(found[3] or 1):
            raise UsageError(f'Write the values as 1..5, 10..50 by 10, or 1,2,4; not "{text}".')
        numbers = range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))
        _check_size(len(numbers))
        values += numbers
    return sorted(set(values))


def _check_size(combinations: int) -> None:
    if combinations > MOST_COMBINATIONS:
        raise UsageError(f"That makes {combinations:,} combinations, and the limit is {MOST_COMBINATIONS:,}.")


def _dial(name: str, project: Project) -> Dial:
    wanted, cards = _plain(name), project.pool.cards.values()
    named = [card for card in cards if wanted.startswith((f"{_plain(card.name)}.", f"{_plain(card.name)} ("))]
    if not named:
        typed = re.split(r"\.| \(", name)[0]
        raise Error(f'There is no card named "{typed}". {suggest(typed, [card.name for card in cards])}')
    known = [dial for card in named for dial in dials(card, project.rules, every_number=True)]
    fitting = [dial for dial in known if wanted == _plain(dial.names[0])]
    fitting = fitting or [dial for dial in known if wanted in map(_plain, dial.names)]
    fitting = fitting or [dial for dial in known if _is_quoted(dial, wanted)]
    if len(fitting) == 1:
        return fitting[0]
    names = ", ".join(map(_offered, fitting or known))
    fault = "fits several numbers" if fitting else "is no number on the card"
    raise Error(f'"{name.strip()}" {fault}. {f"Choose from {names}." if names else "It has none."}')


def _is_quoted(dial: Dial, wanted: str) -> bool:
    """Whether it is `CARD.WORDS`, with words of the dial's line that have its number in them."""
    opening = f"{_plain(dial.card.name)}."
    if dial.line is None or dial.number is None or not wanted.startswith(opening):
        return False
    end = len(_plain(dial.line.raw[: dial.number.end]))
    words = re.compile(rf"(?<!\w){re.escape(wanted.removeprefix(opening))}(?!\w)")
    return any(found.start() < end <= found.end() for found in words.finditer(_plain(dial.line.raw)))


def _offered(dial: Dial) -> str:
    if dial.line is None or dial.number is None:
        return f'"{dial.names[0]}"'
    return f'"{dial.names[0]}" (now {dial.line.raw[dial.number.start : dial.number.end]})'


def _plain(name: str) -> str:
    return fold_word(name.replace('"', ""))


def combinations(sweeps: Sequence[Sweep]) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each combination of values, with the text of the cards that it changes."""
    cards = {sweep.dial.card.name: sweep.dial.card for sweep in sweeps}
    for values in product(*(sweep.values for sweep in sweeps)):
        turned = [(sweep.dial, value) for sweep, value in zip(sweeps, values, strict=True)]
        texts = (
            rewritten(card.block, [dial.set_to(value) for dial, value in turned if dial.card is card])
            for card in cards.values()
        )
        yield values, "\n".join(texts)
