"""Writes dice, draws and choices. Each answers in place, or lists its options and pauses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..ir import build
from ..ir import nodes as ir
from ..ir.types import NUMBER
from .rendering import render

if TYPE_CHECKING:
    from .statements import Statements


@dataclass(frozen=True)
class _Options:
    """One group, as the templates need it."""

    position: int
    base: int
    preparation: list[str]
    size: str
    member: str | None
    nth: str  # its member at position `pick`
    score: str
    listing: list[str]  # adds them all with one score, where that needs no loop
    loop: dict[str, str]


def write(writer: Statements, node: ir.Roll | ir.Pick | ir.Choose) -> str:
    context = writer.context
    writer.locals.setdefault("pick", "int")
    shared = {
        "site": context.program.sites[node.site],
        "place": node.site.place,
        "target": writer.local(node.target),
        "resumption": writer.resumption(node),
        "way_out": writer.way_out,
        "is_direct": writer.is_direct,
    }
    if isinstance(node, ir.Roll):
        faces = node.site.faces
        is_run = faces == tuple(range(faces[0], faces[0] + len(faces)))
        face = (
            f"pick + {faces[0]}"
            if is_run
            else f"{context.table(f'{node.site.name} faces', NUMBER, faces)}[pick]"
        )
        outcomes = None if writer.is_direct else context.outcomes(node.site)
        shared.update(is_watched=node.target in writer.tested_faces, lowest=min(faces))
        return render("roll", **shared, faces=len(faces), face=face, outcomes=outcomes)
    groups = (
        (ir.Group("", node.source, build.number(1), node.target),)
        if isinstance(node, ir.Pick)
        else node.groups
    )
    sizes = [context.program.sizes[group.options.type.of] if group.member else 1 for group in groups]
    context.most_options = max(context.most_options, sum(sizes))
    listed = [
        _options(writer, n, group)
        for n, group in enumerate(groups)
        if group.options != ir.Const(group.options.type, 0) or not n
    ]
    if isinstance(node, ir.Pick):
        return render("pick", **shared, group=listed[0])
    writer.locals.update(total="int", chooser="int")
    return render(
        "choice",
        **shared,
        chooser=writer.top(node.player),
        groups=listed,
        may_be_empty=all(group.options != build.TRUE for group in groups),
        optional=node.optional,
        secret=node.site.secret,
        only_random=context.only_random,
    )


def _options(writer: Statements, position: int, group: ir.Group) -> _Options:
    size, score = writer.local(writer.temporary("size", NUMBER)), writer.top(group.score)
    is_fixed = isinstance(group.score, ir.Const)
    if not is_fixed:
        score = f"{writer.code(group.score)} if is_scored(b, chooser) else 0"
    if group.member is None:
        preparation = [f"{size} = {writer.top(group.options)}"]
        return _Options(
            position,
            group.base,
            preparation,
            size,
            None,
            "",
            score,
            [f"if {size}: add_option(b, {group.base}, {score})"],
            {},
        )
    options, rest = (writer.temporary(stem, group.options.type) for stem in ("options", "unlisted"))
    width = writer.context.words(options.type)
    preparation = [
        f"{writer.local(options)} = {writer.top(group.options)}",
        f"{size} = {writer.top(build.count(options))}",
    ]
    nth = writer.call(f"nth_member{width if width > 1 else ''}", options, "pick")
    words = enumerate(writer.words(options))
    listing = (
        [writer.call("add_options", "b", group.base + 64 * n, word, score) for n, word in words]
        if is_fixed
        else []
    )
    loop = (
        {}
        if is_fixed
        else {
            "start": f"{writer.local(rest)} = {writer.local(options)}",
            "test": writer.top(build.occupied(rest)),
            "member": writer.top(ir.Op(group.member.type, "first", (rest,))),
            "onwards": f"{writer.local(rest)} = {writer.top(ir.Op(rest.type, 'drop_first', (rest,)))}",
        }
    )
    return _Options(
        position, group.base, preparation, size, writer.local(group.member), nth, score, listing, loop
    )
