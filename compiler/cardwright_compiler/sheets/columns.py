"""Finds a sheet's header row, and says what each column holds by its heading."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile

from cardwright.contract.names import fold_word, spoken

from ..model.rules import Rules
from ..sources import RULES, suffix_of
from .markup import without_markup

Rows = list[list[str]]

IGNORED = "#"
"""Begins the heading of a column, or the name of a tab, that its author does not want read."""
_ROWS_ABOVE_HEADER = 50


class Role(Enum):
    NAME = "name"
    TYPE = "type"
    TAGS = "tags"
    TEXT = "text"
    FLAVOR = "flavor"
    FACE = "face"
    PART = "part"
    STAT = "stat"
    COPIES = "copies"
    ART = "art"
    TRAITS = "traits"  # tags and card lines together
    TICKS = "ticks"  # yes or no, for the tag or card line in its heading

    @property
    def may_repeat(self) -> bool:
        return self in (Role.TAGS, Role.TEXT, Role.TRAITS, Role.TICKS)


@dataclass(frozen=True)
class Column:
    position: int
    role: Role
    stat: str = ""


_OWN_HEADINGS = {
    **{
        role.value: role
        for role in (Role.NAME, Role.TYPE, Role.TAGS, Role.TEXT, Role.FLAVOR, Role.FACE, Role.PART)
    },
    "card name": Role.NAME,
    "card type": Role.TYPE,
    "card text": Role.TEXT,
    "tag": Role.TAGS,
    "flavour": Role.FLAVOR,
}
_OTHER_HEADINGS = {
    Role.NAME: re.compile(r"(card ?)?(title|name)|card"),
    Role.TYPE: re.compile(r"card ?type"),
    Role.TAGS: re.compile(r"tags?"),
    Role.TEXT: re.compile(r"(card |special )?(abilit(y|ies)|rules?|effects?|text|description)( ?text)?"),
    Role.TRAITS: re.compile(r"keywords?|traits?"),
    Role.FLAVOR: re.compile(r"flavou?r ?text"),
}
_NUMBERING = re.compile(r"[ #.(-]*\d+\)?$| [a-z]$")


def heading(cell: str) -> str:
    return fold_word(without_markup(cell)).strip(" :*\"'")


def header_row(rows: Rows) -> int | None:
    """Under a row of group headings, with `name` and `type` merged across both, it is the lower row."""
    top = rows[:_ROWS_ABOVE_HEADER]
    for read_role in (_OWN_HEADINGS.get, role_of):
        roles = ({read_role(heading(cell)) for cell in row} for row in top)
        headers = [number for number, found in enumerate(roles) if {Role.NAME, Role.TYPE} <= found]
        if headers:
            return max(takewhile(headers.__contains__, range(headers[0], len(top))))
    return None


def name_column(header: list[str]) -> int:
    names = [n for n, cell in enumerate(header) if role_of(heading(cell)) is Role.NAME]
    return min(names, key=lambda n: heading(header[n]) not in _OWN_HEADINGS)


def stat_names(rules: Rules) -> dict[str, str]:
    """By their headings. Those that cards declare come last."""
    stats = (stat for kind in rules.kinds.values() for stat in kind.stats.values())
    ordered = sorted(stats, key=lambda stat: suffix_of(stat.span.file.name) != RULES)
    return {fold_word(stat.name): spoken(stat.name) for stat in ordered}


def plain_columns(header: list[str], rules: Rules | None) -> list[Column]:
    """Those headed as `export` heads them."""
    stats = stat_names(rules) if rules else {}
    return [
        Column(position, _OWN_HEADINGS[title])
        if title in _OWN_HEADINGS
        else Column(position, Role.STAT, stats[title])
        for position, title in enumerate(map(heading, header))
        if title in _OWN_HEADINGS or title in stats
    ]


def columns(header: list[str], rules: Rules | None) -> list[Column]:
    """Beside a column `Name`, one headed `Title` is something else, so the plain headings come first."""
    found = {column.position: column for column in plain_columns(header, rules)}
    groups = {
        f"{fold_word(name)}{ending}" for name in (rules.tag_groups if rules else ()) for ending in ("", "s")
    }
    for position, title in enumerate(map(heading, header)):
        role = Role.TAGS if {title, _NUMBERING.sub("", title)} & groups else role_of(title)
        if role and (role.may_repeat or all(other.role is not role for other in found.values())):
            found.setdefault(position, Column(position, role))
    return [found[position] for position in sorted(found)]


def column_name(column: int) -> str:
    """As a spreadsheet shows it, for a column that counts from 1."""
    return (column_name((column - 1) // 26) if column > 26 else "") + chr(ord("A") + (column - 1) % 26)


def role_of(title: str) -> Role | None:
    if title in _OWN_HEADINGS:
        return _OWN_HEADINGS[title]
    for role, pattern in _OTHER_HEADINGS.items():
        if pattern.fullmatch(_NUMBERING.sub("", title) if role.may_repeat else title):
            return role
    return None
