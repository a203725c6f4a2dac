"""Parses .rules files, one declaration at a time, so that one mistake hides no other."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import resources
from typing import Any

from lark import Lark, Token, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from cardwright.contract.errors import Diagnostic
from cardwright.contract.names import nearest

from ..cache import NO_CACHE, Cache
from ..diagnostics import Rejected, Report, SourceFile, Span
from . import foreign_forms
from .builder import Builder
from .declarations import Broken
from .stored import packed, unpacked
from .tree import Node, Renames

_PLAIN = str.maketrans("\t\u00a0\u202f–−", "   --")
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_TERMINAL_WORDS = {
    "NAME": "a name",
    "INT": "a number",
    "STRING": "a text in quotes",
    "COMPARE": "a comparison",
    "_NL": "the end of the line",
    "_INDENT": "an indented block",
    "_DEDENT": "the end of the block",
    "$END": "the end of the declaration",
}


class _Misaligned(Exception):
    pass


class _Layout(PostLex):
    """Makes blocks of indentation. A deeper line opens one only after a colon; else it continues a line."""

    always_accept = ("_NL",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        levels, brackets, previous = [0], 0, ""
        for token in stream:
            if token.type != "_NL":
                brackets += (token.type in ("LPAR", "LSQB")) - (token.type in ("RPAR", "RSQB"))
                previous = token.type
                yield token
                continue
            indent = len(token) - token.rindex("\n") - 1
            if (indent > levels[-1] and previous != "COLON") or (brackets > 0 and indent == levels[-1] > 0):
                continue
            yield token
            if indent > levels[-1]:
                levels.append(indent)
                yield Token.new_borrow_pos("_INDENT", "", token)
            while indent < levels[-1]:
                levels.pop()
                yield Token.new_borrow_pos("_DEDENT", "", token)
            if indent != levels[-1]:
                raise _Misaligned(token.end_line, indent + 1)


def _make_tables(grammar: str) -> bytes:
    saved, starts = io.BytesIO(), ["declaration", "expr"]
    Lark(grammar, parser="lalr", start=starts, postlex=_Layout(), propagate_positions=True).save(saved)
    return saved.getvalue()


@lru_cache(1)
def _load_lark(cache: Cache) -> Lark:
    grammar = resources.files("cardwright_compiler.grammar").joinpath("rules.lark").read_text("utf-8")
    return Lark.load(io.BytesIO(cache.remember(f"rules parser {grammar}", lambda: _make_tables(grammar))))


class RulesParser:
    def __init__(self, cache: Cache) -> None:
        self._lark, self._cache = _load_lark(cache), cache

    def declarations(self, file: SourceFile, report: Report, renames: Renames = ()) -> list[Node]:
        """A bundled file is parsed once, however often the rules beside it are edited."""
        if not file.bundled or self._cache is NO_CACHE:
            return self._parsed(file, report, renames)
        fresh: list[Node] = []

        def parse() -> tuple[bytes, list[Diagnostic]]:
            fresh.extend(self._parsed(file, own := Report(), renames))
            return packed(fresh), own.diagnostics

        data, diagnostics = self._cache.remember(f"declarations {file.name!a} {renames!a} {file.text}", parse)
        for found in diagnostics:
            report.add(found)
        return fresh or unpacked(data, file)

    def _parsed(self, file: SourceFile, report: Report, renames: Renames) -> list[Node]:
        found: list[Node] = []
        for first, lines in _declarations(file):
            origin, text = Span(file, first), "\n".join(lines) + "\n"
            try:
                found.append(_parse(self._lark, text, "declaration", origin, renames))
            except Rejected as rejected:
                report.add(rejected.diagnostic)
                found.append(Broken(origin, frozenset(_WORD.findall(text))))
        return found

    def expression(self, text: str, origin: Span, renames: Renames = ()) -> Node:
        """One that stands at `origin` within some other text. Raises `Rejected`."""
        parsed: Node = _parse(self._lark, text, "expr", origin, renames)
        return parsed


def _declarations(file: SourceFile) -> Iterator[tuple[int, list[str]]]:
    first, lines = 0, list[str]()
    for number, line in enumerate([*file.lines, "end"], 1):
        line = (line if '"' in line else line.translate(_STRAIGHT_QUOTES)).translate(_PLAIN).rstrip()
        if not line or line.lstrip().startswith("#"):
            lines.append("")
        elif first and line[0] in " )]":
            lines.append(line)
        else:
            if first:
                yield first, "\n".join(lines).rstrip().split("\n")
            first, lines = number, [line]


def _parse(lark: Lark, text: str, start: str, origin: Span, renames: Renames) -> Any:
    builder = Builder(origin, renames)
    try:
        return builder.build(lark.parse(text, start))
    except _Misaligned as error:
        line, column = error.args
        raise Rejected(
            "indentation",
            builder.span(line, column, line, column + 1),
            "This line does not line up with any block above it.",
            "Indent it exactly as far as the other lines of its block.",
        ) from None
    except UnexpectedInput as error:
        raise _explain(lark, error, text, builder) from None


def _explain(lark: Lark, error: UnexpectedInput, text: str, builder: Builder) -> Rejected:
    line, column = max(error.line, 1), max(error.column, 1)
    if not isinstance(error, UnexpectedToken):
        character = text[error.pos_in_stream or 0]
        hint = (
            "Close the text with a second quote." if character == '"' else "Remove it, or put it in quotes."
        )
        span = builder.span(line, column, line, column + 1)
        return Rejected(
            "syntax",
            span,
            f"The character {character!r} cannot stand here.",
            foreign_forms.for_syntax(span.source, span.column) or hint,
        )
    token = error.token
    typed = token.type not in ("_NL", "_INDENT", "_DEDENT", "$END")
    span = builder.span(line, column, line, column + (len(token) if typed else 1))
    found = f'"{token}"'.replace('""', '"') if typed else _TERMINAL_WORDS[token.type]
    expected = sorted({_terminal_words(lark, name) for name in error.accepts or error.expected})
    hint = f"Expected {', '.join(expected[:10])}{', ...' if len(expected) > 10 else '.'}"
    words = [word.strip('"') for word in expected if _WORD.fullmatch(word.strip('"'))]
    opening = _WORD.match(span.source.lstrip())
    if advice := foreign_forms.for_syntax(span.source, span.column):
        hint = advice
    elif opening and span.source.lstrip() == span.source and (meant := _misspelt_opening(lark, opening[0])):
        hint = f'Did you mean "{meant}" at the start of the line?'
    elif typed and (meant := nearest(token, words)):
        hint = f'Did you mean "{meant}"?'
    elif '":"' in expected and (not typed or span.column == len(span.source) - len(span.source.lstrip()) + 1):
        hint = "A line that opens a block ends with a colon."
    elif token == "=" and "a comparison" in expected:
        hint = 'Write "==" to compare.'
    elif (
        opening
        and opening[0] in _literal_words(lark)
        and span.source[: span.column - 1].strip() == opening[0]
    ):
        hint += f' "{opening[0]}" is a word of the language, so it cannot be a name here.'
    elif typed and token.type != "NAME" and _WORD.fullmatch(token):
        hint += f" {found} is a word of the language, so it cannot be a name here."
    return Rejected("syntax", span, f"Did not expect {found} here.", hint)


def _misspelt_opening(lark: Lark, word: str) -> str | None:
    start: Any = lark.parse_interactive("", "declaration")
    openings = [_terminal_words(lark, name).strip('"') for name in start.accepts()]
    meant = nearest(word, [*openings, "keyword", "sentence"])
    return meant if meant != word and len(word) > 3 and meant and meant[0] == word[0].lower() else None


def _literal_words(lark: Lark) -> set[str]:
    return {terminal.pattern.value for terminal in lark.terminals}


def _terminal_words(lark: Lark, name: str) -> str:
    return _TERMINAL_WORDS.get(name) or f'"{lark.get_terminal(name).pattern.value.partition("(?=")[0]}"'
