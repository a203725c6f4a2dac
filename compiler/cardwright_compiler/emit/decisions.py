"""Writes dice, draws and choices. Each answers in place, or lists its options and pauses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.types import NUMBER
from .rendering import render

if TYPE_CHECKING:
    from .statements import Resumption, Statements


@dataclass(frozen=True)
class _Question:
    """What all three templates need."""

    site: str
    place: str
    target: str
    resumption: Resumption | None
    way_out: str
    is_direct: bool


@dataclass(frozen=True)
class _Roll:
    question: _Question
    faces: int
    face: str  # the one at position `pick`
    outcomes: str  # the table of its different faces, where it may wait
    different: int
    lowest_watched: int | None


@dataclass(frozen=True)
class _ScoringLoop:
    start: str
    test: str
    member: str
    onwards: str


@dataclass(frozen=True)
class _Options:
    """One group."""

    position: int
    base: str  # its first action
    preparation: list[str]
    size: str
    score: str
    listing: list[str]  # adds them all with one score, where that needs no loop
    member: str | None = None
    nth: str = ""  # its member at position `pick`
    loop: _ScoringLoop | None = None


@dataclass(frozen=True)
class _Pick:
    question: _Question
    group: _Options


@dataclass(frozen=True)
class _Choice:
    question: _Question
    chooser: str
    groups: list[_Options]
    may_be_empty: bool
    optional: bool
    secret: bool
    insists: str | None
    only_random: bool


def write(writer: Statements, node: ir.Roll | ir.Pick | ir.Choose) -> str:
    writer.locals.setdefault("pick", "int")
    site, place = writer.context.constants.site(node.site), writer.place(node.site.place)
    target = writer.local(node.target)
    question = _Question(site, place, target, writer.resumption(node), writer.way_out, writer.is_direct)
    if isinstance(node, ir.Roll):
        return render("roll", _roll(writer, node, question))
    if isinstance(node, ir.Pick):
        (group,) = _groups(
            writer, [ir.Group("", node.source, build.number(1), node.target)], are_actions=False
        )
        return render("pick", _Pick(question, group))
    groups = _groups(writer, node.groups, are_actions=True)
    writer.locals.update(total="int", chooser="int")
    may_be_empty = all(group.options != build.TRUE for group in node.groups)
    choice = _Choice(
        question,
        writer.top(node.player),
        groups,
        may_be_empty,
        node.optional,
        node.site.secret,
        writer.code(node.insists) if node.insists else None,
        writer.context.only_random,
    )
    return render("choice", choice)


def _roll(writer: Statements, node: ir.Roll, question: _Question) -> _Roll:
    faces, context = node.site.faces, writer.context
    is_run = faces == tuple(range(faces[0], faces[0] + len(faces)))
    face = (
        f"pick + {faces[0]}" if is_run else f"{context.table(f'{node.site.name} faces', NUMBER, faces)}[pick]"
    )
    outcomes, different = ("", 0) if writer.is_direct else context.outcomes(node.site)
    return _Roll(question, len(faces), face, outcomes, different, min(faces) if node.is_watched else None)


def _groups(writer: Statements, groups: Sequence[ir.Group], are_actions: bool) -> list[_Options]:
    context = writer.context
    sizes = [context.program.sizes[group.options.type.of] if group.member else 1 for group in groups]
    context.most_options = max(context.most_options, sum(sizes))
    return [
        _options(writer, position, group, context.constants.action(group.base) if are_actions else "0")
        for position, group in enumerate(groups)
        if group.options != ir.Const(group.options.type, 0) or not position
    ]


def _options(writer: Statements, position: int, group: ir.Group, base: str) -> _Options:
    size, score = writer.local(writer.temporary("size", NUMBER)), writer.top(group.score)
    is_fixed = isinstance(group.score, ir.Const)
    if not is_fixed:
        score = f"{writer.code(group.score)} if is_scored(b, chooser) else 0"
    if group.member is None:
        preparation = [f"{size} = {writer.top(group.options)}"]
        listing = [f"if {size}: add_option(b, {base}, {score})"]
        return _Options(position, base, preparation, size, score, listing)
    options, rest = (writer.temporary(stem, group.options.type) for stem in ("options", "unlisted"))
    preparation = [
        f"{writer.local(options)} = {writer.top(group.options)}",
        f"{size} = {writer.top(build.count(options))}",
    ]
    width = writer.context.words(options.type)
    nth = writer.call(f"nth_member{width if width > 1 else ''}", options, "pick")
    listing, loop = [], None
    if is_fixed:
        words = enumerate(writer.words(options))
        listing = [
            writer.call("add_options", "b", f"{base} + {64 * n}" if n else base, word, score)
            for n, word in words
        ]
    else:
        loop = _ScoringLoop(
            start=f"{writer.local(rest)} = {writer.local(options)}",
            test=writer.top(build.occupied(rest)),
            member=writer.top(ir.Op(group.member.type, Operation.FIRST, (rest,))),
            onwards=f"{writer.local(rest)} = {writer.top(ir.Op(rest.type, Operation.DROP_FIRST, (rest,)))}",
        )
    return _Options(position, base, preparation, size, score, listing, writer.local(group.member), nth, loop)
