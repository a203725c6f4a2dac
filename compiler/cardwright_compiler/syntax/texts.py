"""Reads what stands inside quotes: texts with holes, and the patterns of phrases."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..diagnostics import Rejected, Span
from .tree import Text

_ESCAPE = re.compile(r"\\(.)")
_TEXT_PART = re.compile(r"(?P<words>(?:\\.|[^\\{}])+)|\{(?P<hole>[^{}]*)\}|(?P<stray>.)")
_PATTERN_PART = re.compile(r"(?P<words>(?:\\.|[^\\{}\[\]<>|])+)|\{(?P<hole>[^{}]*)\}|(?P<mark>.)")
_CLOSERS = {"[": "]", "<": ">"}
_MOST_GROUPS = 10


@dataclass(frozen=True)
class Hole:
    text: str
    span: Span


@dataclass(frozen=True)
class Group:
    """Alternative runs. An optional part has an empty one."""

    runs: tuple[tuple[str | Hole | Group, ...], ...]


def plain(text: Text) -> str:
    return _unescaped(text.raw)


def _unescaped(raw: str) -> str:
    return _ESCAPE.sub(r"\1", raw) if "\\" in raw else raw


def shortest_spelling(pattern: str) -> str:
    """With dots for its slots, its first alternatives and none of its optional words."""
    text, before = re.sub(r"\{[^{}]*\}", "...", pattern), ""
    while text != before:
        before, text = text, re.sub(r"\[[^\[\]<>]*\]|<([^\[\]<>|]*)[^\[\]<>]*>", r"\1", text)
    return " ".join(text.split())


def _hole(text: Text, found: re.Match[str]) -> Hole:
    return Hole(found["hole"], text.span.part(found.start() + 2, max(1, len(found["hole"]))))


def _stray(text: Text, found: re.Match[str]) -> Rejected:
    return Rejected(
        "bad-text",
        text.span.part(found.start() + 1, 1),
        f'This "{found[0]}" has no partner.',
        f'Close it, or write "\\{found[0]}" for the character itself.',
    )


def split_holes(text: Text) -> list[str | Hole]:
    parts: list[str | Hole] = []
    for found in _TEXT_PART.finditer(text.raw):
        if found["stray"]:
            raise _stray(text, found)
        parts.append(_unescaped(found["words"]) if found["words"] else _hole(text, found))
    return parts


def split_pattern(text: Text) -> tuple[str | Hole | Group, ...]:
    run: list[str | Hole | Group] = []
    opened: list[tuple[re.Match[str], list[str | Hole | Group], list[tuple[str | Hole | Group, ...]]]] = []
    for found in _PATTERN_PART.finditer(text.raw):
        mark = found["mark"]
        if mark is None:
            run.append(_unescaped(found["words"]) if found["words"] else _hole(text, found))
        elif mark in _CLOSERS and len(opened) < _MOST_GROUPS:
            opened.append((found, run, []))
            run = []
        elif mark == "|" and opened:
            opened[-1][2].append(tuple(run))
            run = []
        elif opened and mark == _CLOSERS[opened[-1][0][0]]:
            _, outer, runs = opened.pop()
            outer.append(Group((*runs, tuple(run), *([()] if mark == "]" else []))))
            run = outer
        else:
            raise _stray(text, found)
    if opened:
        raise _stray(text, opened[-1][0])
    return tuple(run)
