"""Reads a .scenarios file, one line at a time, so that one mistake hides no other."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedInput

from cardwright.contract.names import PLAIN_PUNCTUATION, fold, nearest

from ..cards.reader import read_blocks
from ..cards.tree import Block
from ..diagnostics import Rejected, Report, SourceFile, Span
from ..host.disk_cache import DISK_CACHE
from .model import Expectation, Scenario, Step, Text
from .texts import bare, split

_CARD_BLOCKS = ("card", "army")
_FORMS = {
    "covers": "covers ID, ID",
    "mode": "mode NAME",
    "set": "set OPTION = VALUE",
    "given": "given SIDE against SIDE, or given FACT",
    "otherwise": "otherwise choose TEXT, or otherwise draw any",
    "draw": "draw NAME + NAME",
    "after": "after TEXT",
    "expect": 'expect FACT, expect Player 1 wins, or expect told "TEXT" (docs/scenarios.md has them all)',
    "rolls": "WHO rolls 3, 12",
    "chooses": "Player 1 chooses TEXT",
}
_SEPARATORS = {"rolls": ",", "draw": r" \+ ", "chooses": ";", "after": "(?!)"}
_NEGATIONS = ("NOT", "NOT_TOLD", "CANNOT", "DOES_NOT_SEE")


@dataclass(frozen=True)
class _Line:
    number: int
    indent: int
    text: str

    @property
    def opening(self) -> str:
        return self.text.split()[0].lower()

    def span(self, file: SourceFile) -> Span:
        source = file.lines[self.number - 1]
        return Span(file, self.number, len(source) - len(source.lstrip()) + 1, len(self.text))


def read_scenarios(file: SourceFile, report: Report) -> list[Scenario]:
    """The scenarios that are free of mistakes. The others' go to the report."""
    lines = [
        _Line(number, len(wide := line.expandtabs(8)) - len(wide.lstrip()), line.strip())
        for number, line in enumerate(file.lines, 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    blocks = list(_blocks(lines))
    shared = _cards(file, blocks, report)
    scenarios: dict[str, Scenario] = {}
    for head, *body in blocks:
        errors, span = report.errors, head.span(file)
        name = head.text[len(head.opening) :].strip()
        if head.opening == "scenario" and name:
            scenario = _read_scenario(Scenario(name, span, shared), body, report)
            if earlier := scenarios.get(fold(name)):
                related = [(earlier.span, "The first is here.")]
                report.error("duplicate", span, "Two scenarios have this name.", "Rename one.", related)
            if report.errors == errors:
                scenarios[fold(name)] = scenario
        elif head.opening not in _CARD_BLOCKS and (head.opening != "game" or body or head is not lines[0]):
            hint = 'Start a block with "scenario NAME", "card NAME" or "army NAME", and indent its lines.'
            report.error("syntax", span, "This line starts no scenario, card or army.", hint)
    return list(scenarios.values())


def _blocks(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Each line, with the deeper ones that follow it."""
    starts = [0]
    for position, line in enumerate(lines):
        if position and line.indent <= lines[starts[-1]].indent:
            starts.append(position)
    return (lines[start:end] for start, end in pairwise([*starts, len(lines)]) if lines)


def _cards(file: SourceFile, blocks: list[list[_Line]], report: Report) -> tuple[Block, ...]:
    ranges = [(block[0].number, block[-1].number) for block in blocks if _is_card(block)]
    return tuple(card for first, last in ranges for card in read_blocks(file, first, last, report))


def _is_card(block: list[_Line]) -> bool:
    """A roller's name may start with one of those words, but its line has nothing under it."""
    return block[0].opening in _CARD_BLOCKS and (len(block) > 1 or " roll" not in block[0].text)


def _read_scenario(scenario: Scenario, body: list[_Line], report: Report) -> Scenario:
    file, errors = scenario.span.file, report.errors
    blocks = list(_blocks(body))
    scenario.own_cards = _cards(file, blocks, faults := Report())
    scenario.own_faults = faults.diagnostics
    for block in blocks:
        if not _is_card(block):
            text = re.sub(r"\s", " ", " ".join(line.text for line in block)).translate(PLAIN_PUNCTUATION)
            with report:
                _read_line(scenario, Text(text, block[0].span(file)))
    if not scenario.script and report.errors == errors:
        hint = 'Add a line that starts with "expect".'
        report.error("empty-scenario", scenario.span, "This scenario tests nothing.", hint)
    return scenario


@cache
def _lark() -> Lark:
    def tables() -> bytes:
        saved = io.BytesIO()
        Lark(grammar, parser="lalr", start="line").save(saved)
        return saved.getvalue()

    grammar = resources.files("cardwright_compiler.grammar").joinpath("scenarios.lark").read_text("utf-8")
    return Lark.load(io.BytesIO(DISK_CACHE.remember(f"scenario parser {grammar}", tables)))


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[str, list[Token]]:
    tree: Tree[Token] = _lark().parse(text)
    return str(tree.data), [child for child in tree.children if isinstance(child, Token)]


def _misread(line: Text) -> Rejected:
    words = line.text.lower().split()
    verbs = [word for word in words[1:] if word in ("rolls", "chooses")]
    guesses = [nearest(word, _FORMS) for word in words[:3] if len(word) > 2]
    meant = words[0] if words[0] in _FORMS else next(filter(None, (*verbs, *guesses)), None)
    hint = f"Write: {_FORMS[meant]}." if meant else f"A line has one of the words {', '.join(_FORMS)}."
    return Rejected("syntax", line.span, "This is no line of a scenario.", hint)


def _read_line(scenario: Scenario, line: Text) -> None:
    try:
        form, tokens = _parse(line.text)
    except UnexpectedInput:
        raise _misread(line) from None
    parts = [_text_of(token, line.span) for token in tokens if token.type not in (*_NEGATIONS, "CAN", "SEES")]
    if form == "covers":
        scenario.covers += [part.text for part in split(parts[0], ",")]
    elif form == "mode":
        _check_new("The mode", scenario.mode, line)
        scenario.mode = parts[0]
    elif form == "set_option":
        _check_new("This option", scenario.options.get(bare(parts[0].text)), line)
        scenario.options[bare(parts[0].text)] = Text(parts[1].text, line.span)
    elif form == "given":
        if scenario.script:
            hint = "Move it above the steps and expectations."
            raise Rejected("late-given", line.span, "A given holds before the battle starts.", hint)
        scenario.givens.append(parts[0])
    elif form == "otherwise_choose":
        scenario.usual_choices += [part.text for part in _listed(parts[0], ";", line)]
    elif form == "otherwise_draw":
        scenario.draws_any = True
    elif form in _SEPARATORS:
        who = parts[0].text if len(parts) > 1 else ""
        listed = _listed(parts[-1], _SEPARATORS[form], line)
        scenario.script += [Step(form, who, part.text, part.span) for part in listed]
    else:
        if not all(bare(part.text) for part in parts):
            raise _misread(line)
        has_who = len(parts) > 1 or form in ("wins", "to_choose", "to_roll")
        who = parts.pop(0).text if has_who else ""
        negated = any(token.type in _NEGATIONS for token in tokens)
        text, span = (parts[0].text, parts[0].span) if parts else ("", line.span)
        scenario.script.append(
            Expectation(form, span if form in ("that", "fact") else line.span, who, text, negated)
        )


def _text_of(token: Token, span: Span) -> Text:
    start, text = token.start_pos or 0, token.strip()
    place = span.part(start, min(len(text), span.length - start)) if start < span.length else span
    return Text(text[1:-1] if token.type == "QUOTED" else text, place)


def _listed(whole: Text, separator: str, line: Text) -> list[Text]:
    parts = split(whole, separator)
    if not all(bare(part.text) for part in parts):
        raise _misread(line)
    return parts


def _check_new(what: str, earlier: Text | None, line: Text) -> None:
    if earlier:
        related = [(earlier.span, "It was first set here.")]
        raise Rejected("duplicate", line.span, f"{what} is set twice.", "Remove one of the lines.", related)
