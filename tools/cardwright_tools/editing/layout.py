"""Gives a source file its one layout. Words, comments and line breaks stay where the author put them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardwright.contract.names import visible
from cardwright_compiler import (
    ALTERNATIVE,
    ART_LINE,
    CARDS,
    DISK_CACHE,
    RULES,
    Block,
    Bullet,
    Declaration,
    Flavor,
    Item,
    Report,
    Row,
    RulesParser,
    SourceFile,
    Text,
    read_blocks,
    read_cards,
    read_scenarios,
    suffix_of,
)

_STEP = "  "
_BLOCK = re.compile(r"(card|army)\s(?!.*\brolls?\b)", re.IGNORECASE)
_GAME = re.compile(r"game\s", re.IGNORECASE)
_DECLARING = re.compile(r"(tags|stat)\b")
_COMMENT = re.compile(r'((?:[^"#]|"(?:[^"\\]|\\.)*")*)#.*')
_STATS = re.compile(r"[^,]*\d\s*(,[^,]*\d\s*)*\.?")
_SPACES = re.compile(r"[ \t]+")
_RANGE_DASH = re.compile(r"(?<=\d)[‐‑‒–—−](?=\d)")
_ASCII = re.compile(r"[\0-\x7f]+")

_Lines = dict[int, str]
"""The new text of each line that is neither blank nor a comment, by its number."""


def formatted(file: SourceFile, ascii_only: bool = False) -> str:
    """Raises `CompileError` for a file that cannot be read, since its meaning could not be kept.

    With `ascii_only`, a line in which any other character would change is only indented.
    """
    report, suffix = Report(), suffix_of(file.name)
    if suffix == CARDS:
        lines = _cards(file, report)
    elif suffix == RULES:
        RulesParser(DISK_CACHE).declarations(file, report)
        lines = _rules(file)
    else:
        read_scenarios(file, report)
        lines = _scenarios(file)
    report.raise_errors()
    for number, line in lines.items():
        typed = file.lines[number - 1].lstrip().rstrip(" \t")
        if ascii_only and _ASCII.sub("", line) != _ASCII.sub("", typed):
            lines[number] = line[: len(line) - len(line.lstrip())] + typed
    return "".join(f"{line}\n" for line in _with_comments(file, lines, keeps_blanks=suffix == RULES))


def _with_comments(file: SourceFile, lines: _Lines, keeps_blanks: bool) -> list[str]:
    found: list[str] = []
    waiting: list[str] = []
    margin = above = ""
    for number, typed in enumerate([*file.lines, "end"], 1):
        if not visible(typed).strip() or visible(typed).lstrip().startswith("#"):
            waiting.append(typed.rstrip(" \t") if visible(typed).strip() else "")
            continue
        line = lines.get(number, "")
        next_margin = line[: len(line) - len(line.lstrip())]
        between = []
        # Indented comments that end a block stay with that block.
        while not next_margin and margin and waiting and waiting[0][:1].isspace():
            found.append(margin + waiting.pop(0).lstrip())
        for comment in waiting:
            if comment or keeps_blanks or not next_margin:
                between.append(comment and next_margin + comment.lstrip())
        stays_close = keeps_blanks or next_margin or (_DECLARING.match(line) and _DECLARING.match(above))
        for text in [*([] if stays_close else [""]), *between, line]:
            if text or (found and found[-1]):
                found.append(text)
        waiting, margin, above = [], next_margin, above if next_margin else line
    return found[:-1] if found and not found[-1] else found


def _cards(file: SourceFile, report: Report) -> _Lines:
    tree = read_cards(file, report)
    lines = {tree.game.span.line: f"game {tree.game.typed}"} if tree.game else {}
    for block in tree.blocks:
        lines.update(_block(block, ""))
    for declaration in tree.declarations:
        lines.update(_declaration(declaration))
    return lines


def _declaration(declaration: Declaration) -> Iterator[tuple[int, str]]:
    head, *more = declaration.lines
    sort = declaration.additions[0].sort
    yield head.span.line, f"{sort} {_listed(head.raw[len(sort) :]).lstrip(': ')}".rstrip()
    yield from ((line.span.line, _STEP + _listed(line.raw)) for line in more)


def _listed(text: str) -> str:
    return _spaced(re.sub(r" ?([,:]) ?", r"\1 ", _spaced(text)))


def _block(block: Block, margin: str) -> Iterator[tuple[int, str]]:
    yield block.name.span.line, f"{margin}{block.sort} {_spaced(block.name.raw)}"
    for position, item in enumerate(block.items):
        yield from _item(item, margin + _STEP, block.sort == "card", position == 0)


def _item(item: Item, margin: str, on_card: bool, is_first: bool) -> Iterator[tuple[int, str]]:
    if isinstance(item, Row):
        # Spaces count in the name of a file.
        art = ART_LINE.match(item.text.raw) if on_card else None
        text = f"{_spaced(art[0])} {item.text.raw[art.end() :]}" if art else _spaced(item.text.raw)
        # Any other row may hold a name, in which a comma's spacing counts.
        if on_card and (
            is_first or (not item.items and _STATS.fullmatch(text) and text[:4].lower() != "face")
        ):
            text = ", ".join(filter(None, map(str.strip, text.rstrip(". ").split(",")))) or text
        yield item.text.span.line, margin + text
        for inner in item.items:
            yield from _item(inner, margin + _STEP, on_card, False)
    else:
        yield from _wrapped(item, margin)


def _wrapped(item: Bullet | Flavor, margin: str) -> Iterator[tuple[int, str]]:
    lines = _typed_lines(item.text)
    if isinstance(item, Bullet):
        lines = {number: _RANGE_DASH.sub("-", text) for number, text in lines.items()}
    (first, opening), *rest = lines.items()
    yield first, f"{margin}{'•' if isinstance(item, Bullet) else 'flavor'} {opening}".rstrip()
    depth = 2
    for number, text in rest:
        is_alternative = text.startswith(ALTERNATIVE)
        yield number, margin + _STEP * (1 if is_alternative else depth) + text
        depth = 3 if is_alternative else depth


def _typed_lines(text: Text) -> _Lines:
    lines: _Lines = {}
    start = 0
    for span in text.spans:
        part = text.raw[start : start + span.length]
        lines[span.line] = _spaced(f"{lines.get(span.line, '')} {part}")
        start += span.length + 1
    return lines


def _spaced(text: str) -> str:
    """Any other kind of space may be part of a name."""
    return _SPACES.sub(" ", text).strip()


def _code(file: SourceFile, tab: int) -> Iterator[tuple[int, int, str]]:
    for number, line in enumerate(file.lines, 1):
        if (text := line.strip()) and not text.startswith("#"):
            yield number, len(line[: len(line) - len(line.lstrip())].expandtabs(tab)), text


def _rules(file: SourceFile) -> _Lines:
    lines: _Lines = {}
    levels, opens = [0], False
    for number, indent, text in _code(file, 1):
        if indent > levels[-1] and not opens:
            # A continued line that stands out from the block under it keeps doing so.
            step = levels[1] if len(levels) > 1 else len(_STEP)
            depth = len(levels) + (indent - levels[-1] > step)
        else:
            levels = [*(level for level in levels if level < indent), indent]
            depth = len(levels) - 1
        lines[number] = _STEP * depth + text
        code = _COMMENT.fullmatch(text)
        opens = (code[1] if code else text).rstrip().endswith(":")
    return lines


def _scenarios(file: SourceFile) -> _Lines:
    lines: _Lines = {}
    code, levels = list(_code(file, 8)), list[int]()
    for position, (number, indent, text) in enumerate(code):
        if number in lines:
            continue
        levels = [*(level for level in levels if level < indent), indent]
        margin = _STEP * (len(levels) - 1)
        lines[number] = margin + (f"game {text[4:].strip()}" if not margin and _GAME.match(text) else text)
        if len(levels) <= 2 and _BLOCK.match(text):
            end = next((n for n in range(position + 1, len(code)) if code[n][1] <= indent), len(code))
            blocks = read_blocks(file, number, code[end - 1][0], faults := Report())
            # A scenario may expect a card to be rejected, and then its faults must stay.
            kept = {n: margin + " " * (deeper - indent) + typed for n, deeper, typed in code[position:end]}
            lines.update(kept if faults.errors else _block(blocks[0], margin))
    return lines
