"""Reads .cards files, and card and army blocks within other files, into syntax trees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from cardwright.contract.names import INVISIBLE, nearest, visible

from ..diagnostics import Rejected, Report, SourceFile, Span
from ..model.additions import Addition
from .additions import DECLARING, read_additions
from .tree import ALTERNATIVE, BULLET, Block, Bullet, CardsFile, Declaration, Flavor, Item, Row, Text

MOST_DEPTH = 16
MOST_LINE_LENGTH = 2000
_MARGIN = re.compile(rf"[\s{INVISIBLE}]*")
_OPENING = re.compile(rf"(game|card|army)[{INVISIBLE}]*(?::?\s+|$)", re.IGNORECASE)
_MISSPELT_DECLARING = {"tag": "tags", "stats": "stat"}
_FLAVOR = re.compile(r"flavou?r:?\s*(?=[\"“„])", re.IGNORECASE)
_OPENING_HINT = 'Begin a card with "card NAME" and an army with "army NAME", and indent the lines under it.'

_Line = tuple[int, Text]
"""How far a line is indented, and what it says."""


def read_cards(file: SourceFile, report: Report) -> CardsFile:
    game: Text | None = None
    blocks: list[Block] = []
    declarations: list[Declaration] = []
    for lines in _split(_lines(file, 1, len(file.lines))):
        found = _declaration(lines, report) if DECLARING.match(lines[0][1].raw) else _read(lines, report)
        if isinstance(found, Block):
            blocks.append(found)
        elif isinstance(found, Declaration):
            declarations.append(found)
        elif found and (game or blocks):
            hint = "A file has one such line, before its first card."
            report.error("misplaced-game", found.span, 'This "game" line comes too late.', hint)
        elif found:
            game = found
    return CardsFile(game, tuple(blocks), tuple(declarations))


def additions_in(file: SourceFile) -> Iterator[Addition]:
    """What a file declares, without parsing its cards. `read_cards` reports the mistakes."""
    for lines in _split(_lines(file, 1, len(file.lines))):
        if DECLARING.match(lines[0][1].raw) and (found := _declaration(lines, Report())):
            yield from found.additions


def _declaration(lines: list[_Line], report: Report) -> Declaration | None:
    texts = tuple(text for _, text in lines)
    with report:
        for text in texts:
            _check_length(text)
        return Declaration(texts, tuple(read_additions(texts)))
    return None


def read_blocks(file: SourceFile, first_line: int, last_line: int, report: Report) -> list[Block]:
    """The cards and armies on these lines, which count from 1, include both ends and may be indented."""
    found = (_read(lines, report) for lines in _split(_lines(file, first_line, last_line)))
    return [block for block in found if isinstance(block, Block)]


def _lines(file: SourceFile, first: int, last: int) -> Iterator[_Line]:
    for number, line in enumerate(file.lines[first - 1 : last], first):
        text = _MARGIN.sub("", line, count=1)
        margin, text = line[: len(line) - len(text)], text.rstrip()
        if text and text[0] != "#":
            span = Span(file, number, len(margin) + 1, len(text))
            yield len(visible(margin).expandtabs()), Text(text, (span,))


def _split(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    block: list[_Line] = []
    for indent, text in lines:
        if block and indent <= block[0][0]:
            # Lines that lost their indent stay with their card, to make one error and not many.
            if _opens(text) or _misspelt_opening(text) or _stands_alone(block[0][1]):
                yield block
                block = []
        elif block and _stands_alone(block[0][1]) and _opens(text):
            yield block
            block = []
        block.append((indent, text))
    if block:
        yield block


def _opens(text: Text) -> bool:
    return bool(_OPENING.match(text.raw) or DECLARING.match(text.raw))


def _stands_alone(head: Text) -> bool:
    return head.raw[:4].lower() == "game" or bool(DECLARING.match(head.raw))


def _misspelt_opening(text: Text) -> str | None:
    word = text.raw.split()[0]
    if " " not in text.typed:
        return None
    return _MISSPELT_DECLARING.get(word.lower()) or nearest(word, ("game", "card", "army"))


def _read(lines: list[_Line], report: Report) -> Block | Text | None:
    head = lines[0][1]
    opening = _OPENING.match(head.raw)
    with report:
        if opening is None:
            meant = _misspelt_opening(head)
            hint = f'Did you mean "{meant}"?' if meant else _OPENING_HINT
            raise Rejected("not-a-card", head.span, "This line is not part of a card or an army.", hint)
        sort, name = opening[1].lower(), head.cut(opening.end(), len(head.raw))
        if not visible(name.raw).strip():
            raise Rejected("missing-name", head.span, f"This {sort} has no name.", f'Write "{sort} NAME".')
        last_line = lines[-1][1].span.line
        with report:
            items = _parse([_token(sort.upper(), name), *_tokens(lines, sort == "army")])
            return name if sort == "game" else Block(sort, name, items, last_line)
        return name if sort == "game" else Block(sort, name, (), last_line, broken=True)
    return None


def _parse(tokens: list[Token]) -> tuple[Item, ...]:
    try:
        items: Any = _parser().parse(tokens)
    except UnexpectedToken as error:
        text: Text = error.token.value
        raise Rejected(
            "not-a-card", text.span, "This line is not part of a card or an army.", _OPENING_HINT
        ) from None
    return tuple(items)


def _check_length(text: Text) -> None:
    if len(text.raw) > MOST_LINE_LENGTH:
        message = f"This line is longer than the limit of {MOST_LINE_LENGTH:,} characters."
        raise Rejected("line-too-long", text.span, message, "Shorten it.")


def _token(name: str, text: Text) -> Token:
    _check_length(text)
    token = Token(name, "")
    token.value = text
    return token


def _tokens(lines: list[_Line], rows_only: bool) -> Iterator[Token]:
    levels, continued = [lines[0][0]], False
    for indent, text in lines[1:]:
        bullet = None if rows_only else BULLET.match(text.raw)
        if continued and indent > levels[-1]:
            yield _token("DEEPER_BULLET", _after(bullet, text)) if bullet else _token("CONTINUATION", text)
            continue
        if indent <= levels[0]:
            message = "This line is not indented, so it is not part of the card or army above it."
            raise Rejected("not-indented", text.span, message, _OPENING_HINT)
        if indent > levels[-1] and len(levels) <= MOST_DEPTH:
            levels.append(indent)
            yield _token("_INDENT", text)
        while indent < levels[-1]:
            levels.pop()
            yield _token("_DEDENT", text)
        if indent != levels[-1]:
            message = "This line does not line up with the lines above it."
            hint = "Indent it exactly as far as the other lines of its block. Do not mix tabs and spaces."
            raise Rejected("indentation", text.span, message, hint)
        flavor = None if rows_only else _FLAVOR.match(text.raw)
        continued = bool(bullet or flavor)
        if bullet:
            yield _token("BULLET", _after(bullet, text))
        else:
            yield _token("FLAVOR", _after(flavor, text)) if flavor else _token("ROW", text)
    for _ in levels[1:]:
        yield _token("_DEDENT", lines[-1][1])


def _after(mark: re.Match[str], text: Text) -> Text:
    return text.cut(mark.end(), len(text.raw))


def _joined(tokens: list[Token]) -> Text:
    texts: list[Text] = []
    for token in tokens:
        if token.type == "DEEPER_BULLET":
            texts.append(
                Text(ALTERNATIVE, (token.value.span.part(-2 if token.value.span.column > 2 else 0, 1),))
            )
        if token.value.raw or not texts:
            texts.append(token.value)
    return Text(" ".join(text.raw for text in texts), tuple(text.span for text in texts))


class _Lines(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


class _Builder(Transformer[Token, tuple[Item, ...]]):
    def game(self, children: list[Any]) -> tuple[Item, ...]:
        return ()

    def card(self, children: list[Any]) -> tuple[Item, ...]:
        return tuple(children[1])

    army = card

    def body(self, children: list[Item]) -> tuple[Item, ...]:
        return tuple(children)

    def row(self, children: list[Any]) -> Row:
        return Row(children[0].value, children[1])

    def bullet(self, children: list[Token]) -> Bullet:
        return Bullet(_joined(children))

    def flavor(self, children: list[Token]) -> Flavor:
        return Flavor(_joined(children))


@cache
def _parser() -> Lark:
    grammar = resources.files("cardwright_compiler.grammar").joinpath("cards.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", start="block", lexer=_Lines, transformer=_Builder())
