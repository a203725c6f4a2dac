"""Rates, their intervals, and how they are written. Only certainty is written as 0% or 100%."""

from __future__ import annotations

import math
from collections.abc import Sequence

Z_95 = 1.959964


def interval(count: float, battles: float, aborted: float = 0) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sound near 0 and 1. It holds however the aborted ones would end."""
    return _lowest(count, battles), 1 - _lowest(battles - count - aborted, battles)


def _lowest(count: float, battles: float) -> float:
    if not count:
        return 0.0
    spread = Z_95 * math.sqrt(count * (battles - count) / battles + Z_95**2 / 4)
    return (count + Z_95**2 / 2 - spread) / (battles + Z_95**2)


def percent(share: float, digits: int = 1) -> str:
    """A share of the battles played. What happened in all or none of them is still not certain."""
    if share <= 0:
        return "none"
    return "all" if share >= 1 else _uncertain(share, digits)


def chance(weight: float, others: float, digits: int) -> str:
    """An exact probability. The weight of the other outcomes says if it is certain, as no rounded sum can."""
    share = weight / (weight + others)
    return _uncertain(share, digits) if weight and others else f"{share:.{digits}%}"


def _uncertain(share: float, digits: int) -> str:
    least = 10 ** -(digits + 2)
    if share < least / 2:
        return f"<{least:.{digits}%}"
    return f">{1 - least:.{digits}%}" if share > 1 - least / 2 else f"{_within(share, digits):.{digits}%}"


def _within(share: float, digits: int) -> float:
    least: float = 10 ** -(digits + 2)
    return min(max(share, least), 1 - least)


def span(ends: Sequence[float], digits: int = 1) -> str:
    """The range in which a rate lies."""
    low, high = ends
    if low <= 0 and high >= 1:
        return "unknown"
    if low <= 0:
        return f"at most {_uncertain(high, digits).lstrip('<')}"
    if high >= 1:
        return f"at least {_uncertain(low, digits).lstrip('>')}"
    return f"{_uncertain(low, digits)} to {_uncertain(high, digits)}"


def observed(count: int, battles: int, aborted: int, digits: int = 1) -> str:
    """One rate, or the range that it lies in if the aborted battles could change a digit."""
    ends = count / battles, (count + aborted) / battles
    low, high = (percent(end, digits) for end in ends)
    return low if low == high else span(ends, digits)
