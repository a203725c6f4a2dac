"""What every piece and cell has: owner, tags, faces, stats, rows and columns."""

from __future__ import annotations

from cardwright.contract.catalog import DomainSort
from cardwright.contract.listing import SPARE_SECTION

from ..ir import build
from ..ir.nodes import Const, Expr, Fold, FoldKind, Lookup
from ..ir.operations import Operation
from ..ir.types import TAGS, between
from ..model.rules import Domain
from .scope import Scope

BUILT_IN = ("owner", "tags", "face", "faces", "section", "place", "card", "zone")


def face_of(scope: Scope, piece: Expr) -> Expr:
    kind = scope.rules.kinds[piece.type.of]
    return build.read(scope.checker.variables(kind.name).face, piece) if kind.faces > 1 else build.number(0)


def row(scope: Scope, piece: Expr) -> Expr:
    """Where the match's tables have what is printed on a piece."""
    kind = scope.rules.kinds[piece.type.of]
    return build.read(kind.variables.printed_as, piece) if kind.has_tokens else piece


def printed_as_any(scope: Scope, rows: Expr) -> Expr:
    """The pieces whose cards have these rows."""
    kind = scope.rules.kinds[rows.type.of]
    if not kind.has_tokens:
        return rows
    piece = scope.local("named", rows.type.member)
    is_one = build.contains(rows, build.convert(row(scope, piece), piece.type))
    return Fold(rows.type, FoldKind.EVERY, piece, kind.variables.all, is_one, build.TRUE)


def printed_tags(scope: Scope, piece: Expr) -> Expr:
    return build.read(
        scope.checker.variables(piece.type.of).printed_tags, row(scope, piece), face_of(scope, piece)
    )


def tags_of(scope: Scope, piece: Expr) -> Expr:
    kind = scope.rules.kinds[piece.type.of]
    if not kind.changing_tags:
        return printed_tags(scope, piece)
    changes = build.read(scope.checker.variables(kind.name).changed_tags, piece)
    return build.op(Operation.TOGGLE, TAGS, printed_tags(scope, piece), changes)


def has_any_tag(scope: Scope, piece: Expr, tags: Expr) -> Expr:
    kind = scope.rules.kinds[piece.type.of]
    if not isinstance(tags, Const) or tags.value & kind.changing_tags:
        return build.occupied(build.intersect(tags_of(scope, piece), tags))
    types = sum(1 << found.tag for found in scope.rules.card_types.values())
    if (kind.faces > 1 and tags.value & ~types) or tags.value.bit_count() > 3 or kind.has_tokens:
        return build.occupied(build.intersect(printed_tags(scope, piece), tags))
    # As a test of a set of pieces, it can be done for many at once.
    tagged = scope.checker.variables(kind.name).tagged
    sets = (build.read(tagged, tag) for tag in range(64) if tags.value >> tag & 1)
    return build.contains(build.union_of(tagged.type, sets), piece)


def member(scope: Scope, owner: Expr, name: str) -> Expr | None:
    """A printed or built-in member of a piece or cell, if there is one of that name."""
    domain = scope.rules.domains[owner.type.of]
    if domain.sort == DomainSort.GRID and name in ("row", "column"):
        return _coordinate(domain, name, owner)
    kind = scope.rules.kinds.get(domain.name)
    if kind is None:
        return None
    if name in kind.stats or name in kind.parts:
        return build.read(
            (kind.stats.get(name) or kind.parts[name]).variable, row(scope, owner), face_of(scope, owner)
        )
    if name in ("tags", "face"):
        return tags_of(scope, owner) if name == "tags" else face_of(scope, owner)
    if name not in BUILT_IN:
        return None
    value = build.read(
        getattr(kind.variables, name), row(scope, owner) if name in ("card", "faces") else owner
    )
    if kind.has_tokens and name in ("section", "place"):
        unlisted = build.constant(value.type, SPARE_SECTION if name == "section" else 0)
        return build.either(value.type, build.contains(kind.variables.created, owner), unlisted, value)
    return value


def _coordinate(grid: Domain, name: str, cell: Expr) -> Expr:
    table = tuple(
        row if name == "row" else column for row, length in enumerate(grid.rows) for column in range(length)
    )
    if isinstance(cell, Const):
        return build.number(table[cell.value])
    return Lookup(between(0, max(table)), f"{grid.name} {name}", table, cell)
