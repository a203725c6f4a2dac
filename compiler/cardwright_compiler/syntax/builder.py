"""Turns Lark's trees into the syntax tree."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from lark import Token, Tree

from ..diagnostics import Rejected, SourceFile, Span
from ..model.handlers import Stage
from ..model.rules import RoutineSort
from . import declarations as d
from . import tree as t
from .given_words import is_quoted, with_words

MOST_NESTING = 150
_MOST_DIGITS = 10

Maker = Callable[..., object]


def _tuple(span: Span, *children: object) -> object:
    return children


def _only(span: Span, child: object) -> object:
    return child


def _tagged(cls: Maker, tag: object) -> Maker:
    return lambda span, *children: cls(span, tag, *children)


def _clause(word: d.ClauseWord, span: Span, *operands: object) -> d.Clause:
    return d.Clause(span, word, operands)


def _returning(span: Span, value: t.Node) -> t.Block:
    return (t.Return(value.span, value),)


def _bound(span: Span, minus: str | None, number: t.Integer) -> t.Integer:
    return t.Integer(span, -number.value if minus else number.value)


def _short_trigger(span: Span, before: str | None, pattern: Any, bindings: Any, guard: Any) -> t.Block:
    hook, arguments = pattern
    body = (t.Jump(span, "proceed"),)
    return (
        d.Handler(
            span, Stage.BEFORE if before else Stage.ON, hook, arguments, None, bindings, guard, None, body
        ),
    )


def _change(span: Span, pattern: Any, order: Any, bindings: Any, guard: Any, adjustment: Any) -> d.Handler:
    return d.Handler(
        span, Stage.CHANGE, pattern[0], pattern[1], order, bindings, guard, adjustment=adjustment
    )


_TUPLES = """names strings exprs param binding bindings members block clause_body empty_body dice
    given fillings filling entries entry settings setting field_options chosen_order in_order at_once
    zero_sum"""
_WRAPPERS = "word_list text_list long_definition order guard preference ability integer name text"


def _named_for_rules() -> dict[str, Maker]:
    """A rule such as `expire_on` makes the node of its name, `ExpireOn`, unless `_MAKERS` says otherwise."""
    return {re.sub(r"\B([A-Z])", r"_\1", cls.__name__).lower(): cls for cls in t.Node.__subclasses__()}


_MAKERS: dict[str, Maker] = {
    **_named_for_rules(),
    **{word: partial(_clause, word) for word in d.ClauseWord},
    **dict.fromkeys(_TUPLES.split(), _tuple),
    **dict.fromkeys(_WRAPPERS.split(), _only),
    **{role: _tagged(d.Stored, role) for role in ("state", "option", "pronoun", "remember", "measure")},
    "define_game": _tagged(d.Header, "define"),
    "define_module": _tagged(d.Header, "module"),
    "extend_game": _tagged(d.Header, "extend"),
    "rectangle": lambda span, columns, rows: (columns.value,) * min(rows.value, 1000),
    "row_lengths": lambda span, *lengths: tuple(length.value for length in lengths),
    "params": _tuple,
    "function": lambda span, sort, *rest: d.Routine(span, RoutineSort(sort), *rest),
    "value": lambda span, name, given, result, shown, body: d.Routine(
        span, RoutineSort.VALUE, name, given, result, body, shown
    ),
    "procedure": _tagged(d.Routine, RoutineSort.PROCEDURE),
    "event": lambda span, name, given, says, chosen, body=(): d.Routine(
        span, RoutineSort.EVENT, name, given, None, body, says, in_chosen_order=bool(chosen)
    ),
    "action": _tagged(d.Routine, RoutineSort.ACTION),
    "vocabulary": lambda span, name, given, result, how: d.Routine(
        span, RoutineSort.VOCABULARY, name, given, result, manner=how
    ),
    "short_definition": _returning,
    "expression_body": _returning,
    "trigger": lambda span, *rest: d.Phrase(span, t.Name(span.part(0, 7), "trigger"), *rest),
    "short_trigger": _short_trigger,
    "wordings": lambda span, word, category, *entries: d.Wordings(span, word, category, entries),
    "mode": lambda span, name, like, *clauses: d.Mode(span, name, like, clauses),
    "listener": lambda span, stage, pattern, *rest: d.Handler(span, Stage(stage), *pattern, *rest),
    "change": _change,
    "pattern": lambda span, name, *arguments: (name, arguments or None),
    "adjustment": lambda span, *parts: (" ".join(parts[:-1]), parts[-1]),
    "named_type": _tagged(t.TypeName, None),
    "maybe_type": _tagged(t.TypeName, "maybe"),
    "container_type": t.TypeName,
    "range_type": t.NumberSpan,
    "bound": _bound,
    "while_loop": t.While,
    "repeat_loop": t.Repeat,
    "for_loop": t.For,
    "menu": lambda span, player, secretly, asking, *items: t.Menu(span, player, secretly, asking, items),
    "menu_offers": lambda span, action, guard, body=None: t.MenuOffers(span, action, guard, body),
    "return_statement": t.Return,
    "negate": _tagged(t.Unary, "not"),
    "minus": t.Unary,
    "roll": lambda span, roller, secretly, dice: t.Roll(span, roller, secretly, *dice),
    "unowned_roll": lambda span, dice: t.Roll(span, None, None, *dice),
    "card_of": _tagged(t.TypeName, "card"),
    "map": lambda span, name, given, result, entries: d.Routine(
        span, RoutineSort.TABLE, name, given, result, entries=entries
    ),
    "this": _tagged(t.Name, "this"),
}


class Builder:
    """Builds from a piece of a file that starts at `origin`."""

    def __init__(self, origin: Span, renames: t.Renames) -> None:
        self._origin = origin
        self._renames = renames
        self._renamed = dict(renames)

    def span(self, line: int, column: int, end_line: int, end_column: int) -> Span:
        file: SourceFile = self._origin.file
        shift = self._origin.column - 1 if line == 1 else 0
        start = Span(file, self._origin.line + line - 1, column + shift)
        end = end_column + shift if end_line == line else len(start.source.rstrip()) + 1
        return replace(start, length=max(1, end - start.column))

    def build(self, parsed: Tree[Token] | Token | None, depth: int = 0) -> Any:
        if parsed is None:
            return None
        if isinstance(parsed, Token):
            return self._token(parsed)
        meta = parsed.meta
        span = (
            self._origin if meta.empty else self.span(meta.line, meta.column, meta.end_line, meta.end_column)
        )
        if depth > MOST_NESTING:
            raise Rejected(
                "too-deep",
                span,
                f"This is nested more than {MOST_NESTING} deep.",
                "Move a part of it into a function or procedure of its own.",
            )
        return _MAKERS[parsed.data](span, *[self.build(child, depth + 1) for child in parsed.children])

    def _token(self, token: Token) -> object:
        if token.type not in ("NAME", "INT", "STRING"):
            return str(token)
        line, column = token.line or 1, token.column or 1
        span = self.span(line, column, line, column + len(token))
        if token.type == "NAME":
            meant = self._renamed.get(token.value, token.value)
            return t.Name(span, token.value if is_quoted(meant) else meant)
        if token.type == "STRING":
            return t.Text(span, with_words(token[1:-1], self._renamed), self._renames)
        if len(token) > _MOST_DIGITS or int(token) >= 2**31:
            raise Rejected("out-of-range", span, "This number is too large.", "The largest is 2147483647.")
        return t.Integer(span, int(token))
