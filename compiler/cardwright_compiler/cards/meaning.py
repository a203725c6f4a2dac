"""Works out what the lines of one face come to at card time: fixed values, implied lines and constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import is_

from cardwright import Error
from cardwright.contract.catalog import SlotRole
from cardwright.contract.names import PLAIN_PUNCTUATION, fold

from ..diagnostics import Rejected, Report, Span
from ..ir.walk import walk
from ..model.phrases import Phrase, Requirement, Slot, SlotForm, Template
from ..model.rules import Rules
from .interpreter import Interpreter, Setting
from .pool import CardLine, Fill, Reading
from .printed import PrintedCard, PrintedRules
from .tree import Text
from .values import Context

_MOST_LITERALS = 200
_MOST_LITERAL_DEPTH = 16


@dataclass(frozen=True)
class ReadLine:
    text: Text
    reading: Reading
    holder: str
    lent: bool


@dataclass(frozen=True)
class _Had:
    """A keyword that the face has, printed or implied."""

    phrase: Phrase
    reading: Reading
    line: ReadLine


class CardTime:
    """Runs the rules' card-time functions, and turns their faults into located errors."""

    def __init__(self, rules: Rules, interpreter: Interpreter) -> None:
        self.rules, self.interpreter = rules, interpreter
        self._printed = PrintedRules(rules)
        self._known: dict[tuple[object, ...], int] = {}
        self.reads_this = cache(self._reads_this)

    def evaluate(self, function: str, card: PrintedCard, arguments: Sequence[int], span: Span) -> int:
        try:
            if self.reads_this(function):
                return self._printed.evaluate(function, card, arguments)
            if (key := (function, *arguments)) not in self._known:
                self._known[key] = self._printed.evaluate(function, card, arguments)
            return self._known[key]
        except Error as error:
            message = f"The game's rules cannot work this out: {str(error).rstrip('.')}."
            raise Rejected(
                "card-time-fault", span, message, "Try smaller numbers, or mend the rules."
            ) from None

    def holds(self, rule: Requirement, card: PrintedCard, slots: int) -> bool:
        """Whether a card keeps a phrase's rule, before the phrase's slots are known."""
        if (key := (rule.test, card.kind, card.tags)) not in self._known:
            self._known[key] = self.evaluate(rule.test, card, [0] * slots, rule.span)
        return bool(self._known[key])

    def require(
        self, requirements: Sequence[Requirement], card: PrintedCard, arguments: Sequence[int], span: Span
    ) -> None:
        for rule in requirements:
            if not self.evaluate(rule.test, card, arguments, span):
                hint = "Change the card so that it keeps this rule of the game."
                raise Rejected("requirement", span, rule.message, hint, [(rule.span, "the rule is here")])

    def as_kind(self, card: PrintedCard, kind: str) -> PrintedCard:
        if kind == card.kind:
            return card
        stats = {
            name: card.stats.get(name, stat.default) for name, stat in self.rules.kinds[kind].stats.items()
        }
        return replace(card, kind=kind, stats=stats)

    def _reads_this(self, function: str) -> bool:
        """Whether a card-time function asks about its card, and not only about its slots."""
        found = self.rules.functions[function]
        return found.parameters[0] in walk(found.body)


def understand(
    time: CardTime, card: PrintedCard, lines: list[ReadLine], context: Context, report: Report
) -> tuple[list[CardLine], PrintedCard]:
    """The lines of a face that hold up, and the face with its keywords."""
    face = _Face(time, card, context)
    face.read(lines, report)
    face.check_pairs(report)
    understood = []
    for line in face.lines:
        with report:
            understood.append(face.finish(line))
    return understood, face.card


class _Face:
    def __init__(self, time: CardTime, card: PrintedCard, context: Context) -> None:
        self._time, self._context = time, context
        self._phrases, senses = time.rules.phrases, time.interpreter.senses
        self._to_resolve, self._to_require = senses.such(_is_settled_at_card_time), senses.such(_has_rules)
        self._with_literals = senses.such(_has_a_literal)
        self.card = card
        self.lines: list[ReadLine] = []
        self._had: list[_Had] = []
        self._seen: dict[tuple[bool, object], ReadLine] = {}
        self._literals = 0

    def read(self, lines: list[ReadLine], report: Report) -> None:
        """The conditions of `implies` see the printed keywords. All later ones see the implied ones too."""
        printed = frozenset(name for line in lines for name in self._printed_keywords(line.reading))
        self._have(printed)
        single = []
        for line in lines:
            with report:
                self._check_single(line)
                single.append(line)
        for line in single:
            with report:
                self._literals = 0
                reading = self._resolve(line.reading, line, line.holder, True, ())
                self.lines.append(ReadLine(line.text, reading, line.holder, line.lent))
        self._have(frozenset(fold(had.phrase.name) for had in self._had))

    def _have(self, keywords: frozenset[str]) -> None:
        if keywords != self.card.keywords:
            self.card = replace(self.card, keywords=keywords)

    def _printed_keywords(self, reading: Reading) -> Iterator[str]:
        phrase = self._phrases[reading.phrase - 1]
        yield fold(phrase.name)
        for slot, fill in zip(phrase.slots, reading.fills, strict=True):
            if slot.role == SlotRole.INCLUDED and isinstance(fill.value, Reading):
                yield from self._printed_keywords(fill.value)

    def _check_single(self, line: ReadLine) -> None:
        if _stacks(self._phrases[line.reading.phrase - 1]):
            return
        if (first := self._seen.setdefault((line.lent, line.reading.identity), line)) is not line:
            related = [(first.text.span, "the first is here")]
            message = f'This card has "{line.reading.text}" twice.'
            raise Rejected(
                "duplicate-line", line.text.span, message, "Remove one: it does not stack.", related
            )

    def _resolve(
        self, reading: Reading, line: ReadLine, holder: str, own: bool, within: tuple[str, ...]
    ) -> Reading:
        """`own` is false inside a line that is granted or given, since some other piece will have it."""
        phrase = self._phrases[reading.phrase - 1]
        if own and phrase.vocabulary in ("keyword", "sentence"):
            self._had.append(_Had(phrase, reading, line))
        fills = list(reading.fills)
        for number, (slot, fill) in enumerate(zip(phrase.slots, fills, strict=True)):
            if type(fill.value) is Reading and fill.value.phrases & self._to_resolve:
                inner = self._resolve(fill.value, line, _holder(slot, holder), own and _stays(slot), within)
                if fixed := self._phrases[inner.phrase - 1].clauses.fixed:
                    value = self._ask(fixed, inner.fills, line, holder)
                    fills[number] = Fill(fill.text, value, fill.start, fill.end, inner)
                elif inner is not fill.value:
                    fills[number] = Fill(fill.text, inner, fill.start, fill.end)
        for number, slot in enumerate(phrase.slots) if self._with_literals >> reading.phrase & 1 else ():
            if slot.form == SlotForm.LITERAL and (
                not slot.condition or self._ask(slot.condition, fills, line, holder)
            ):
                text = _filled_in(slot.literal, fills)
                fills[number] = Fill(text, self._literal(text, slot, line, holder, own, within))
        return reading if all(map(is_, fills, reading.fills)) else reading.with_fills(fills)

    def _ask(self, function: str, fills: Sequence[Fill], line: ReadLine, holder: str) -> int:
        return self._time.evaluate(
            function, self._time.as_kind(self.card, holder), _arguments(fills), line.text.span
        )

    def _literal(
        self, text: str, slot: Slot, line: ReadLine, holder: str, own: bool, within: tuple[str, ...]
    ) -> Reading | None:
        holder, own = _holder(slot, holder), own and _stays(slot)
        setting = Setting((holder,), self._context)
        readings = self._time.interpreter.literal(text, setting)
        self._literals += 1
        if len(readings) != 1:
            raise _bad_literal(line, slot, f'This line brings in "{text}", which {_fault(readings)}.')
        if _stays(slot) and fold(text) in within:
            return None
        if own and not _stacks(self._phrases[readings[0].phrase - 1]):
            # A card has an implied line once, however many of its lines imply it.
            if (key := (line.lent, readings[0].identity)) in self._seen:
                return None
            self._seen[key] = line
        if len(within) == _MOST_LITERAL_DEPTH or self._literals > _MOST_LITERALS:
            raise _bad_literal(
                line, slot, f'This line brings in "{text}", which brings in lines without end.'
            )
        return self._resolve(readings[0], line, holder, own, (*within, fold(text)))

    def check_pairs(self, report: Report) -> None:
        for had in self._had:
            if not had.phrase.clauses.excludes and not had.phrase.clauses.overrides:
                continue
            excludes, overrides = (
                map(fold, had.phrase.clauses.excludes),
                map(fold, had.phrase.clauses.overrides),
            )
            relations = {**dict.fromkeys(overrides, False), **dict.fromkeys(excludes, True)}
            for other in self._had:
                is_error = relations.get(fold(other.phrase.name))
                if other is had or other.line.lent != had.line.lent or is_error is None:
                    continue
                if is_error:
                    _report_conflict(had, other, report)
                elif other.line is not had.line:
                    message = f"{_called(other)} does nothing, because {_called(had)} overrides it."
                    related = [(had.line.text.span, "this overrides it")]
                    report.warning(
                        "overridden", other.line.text.span, message, "Remove one of them.", related
                    )

    def finish(self, line: ReadLine) -> CardLine:
        self._require(line.reading, line, line.holder, True)
        phrase, fills = self._phrases[line.reading.phrase - 1], line.reading.fills
        labels = [
            name
            for name, test in phrase.clauses.labels
            if not test or self._ask(test, fills, line, line.holder)
        ]
        keyword = phrase.name if phrase.vocabulary == "keyword" else ""
        reminder = _filled_in(phrase.clauses.reminder, fills)
        return CardLine(
            line.text, line.reading, line.holder, line.lent, keyword, tuple(dict.fromkeys(labels)), reminder
        )

    def _require(self, reading: Reading, line: ReadLine, holder: str, own: bool) -> None:
        phrase = self._phrases[reading.phrase - 1]
        if rules := [
            rule for rule in phrase.clauses.requirements if own or not self._time.reads_this(rule.test)
        ]:
            card = self._time.as_kind(self.card, holder)
            self._time.require(rules, card, _arguments(reading.fills), line.text.span)
        for slot, fill in zip(phrase.slots, reading.fills, strict=True):
            if isinstance(inner := fill.source or fill.value, Reading) and inner.phrases & self._to_require:
                self._require(inner, line, _holder(slot, holder), own and _stays(slot))


def _is_settled_at_card_time(phrase: Phrase) -> bool:
    return (
        phrase.vocabulary in ("keyword", "sentence") or bool(phrase.clauses.fixed) or _has_a_literal(phrase)
    )


def _has_a_literal(phrase: Phrase) -> bool:
    return any(slot.form == SlotForm.LITERAL for slot in phrase.slots)


def _has_rules(phrase: Phrase) -> bool:
    return bool(phrase.clauses.requirements)


def _stays(slot: Slot) -> bool:
    return slot.role in (SlotRole.VALUE, SlotRole.PHRASE, SlotRole.INCLUDED)


def _holder(slot: Slot, around: str) -> str:
    return around if _stays(slot) else slot.of


def _stacks(phrase: Phrase) -> bool:
    return phrase.clauses.stacks or phrase.vocabulary == "sentence"


def _arguments(fills: Sequence[Fill]) -> list[int]:
    return [fill.value if isinstance(fill.value, int) else int(fill.value is not None) for fill in fills]


def _filled_in(template: Template, fills: Sequence[Fill]) -> str:
    return "".join(p if isinstance(p, str) else fills[p].text.translate(PLAIN_PUNCTUATION) for p in template)


def _fault(readings: tuple[Reading, ...]) -> str:
    return "can be read in two ways" if readings else "the game has no phrase for"


def _bad_literal(line: ReadLine, slot: Slot, message: str) -> Rejected:
    hint = "Mend the text in the rules, or give this line other values."
    return Rejected(
        "bad-implied-line", line.text.span, message, hint, [(slot.span, "the rules write it here")]
    )


def _called(had: _Had) -> str:
    is_printed = had.reading is had.line.reading
    return f'"{had.reading.text}"' + ("" if is_printed else f' (from "{had.line.reading.text}")')


def _report_conflict(one: _Had, other: _Had, report: Report) -> None:
    first, second = sorted((one, other), key=lambda had: (had.line.text.span.line, had.phrase.number))
    message = f"A card cannot have both {_called(first)} and {_called(second)}."
    related = [(first.line.text.span, "the other is here")]
    report.error("conflict", second.line.text.span, message, "Remove one of them.", related)
