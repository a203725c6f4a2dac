"""Says what is wrong with a line that has no reading, or several, and what to type instead."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from cardwright.contract.names import nearest, spoken

from ..diagnostics import Rejected, Span
from ..model.phrases import Phrase, SlotForm
from .chart import Stuck
from .describe import outline_reading
from .grammar import Category, shown_pattern
from .interpreter import Interpreter, Meaning, Setting
from .lines import MOST_WORDS
from .pool import Reading
from .readback import ReadBack
from .repairs import Repairs
from .senses import Senseless
from .tree import Text
from .words import Wording, Words, split, wording

_BREAKS = ("(", ":", "-", ".", "•", ",", ";", "[", "and", "&")
_LONGEST_QUOTE = 80
_SHORT_LINE = 5
_MOST_EXAMPLES = 4
_MOST_PRONOUNS = 2
_MOST_WORDS_TO_REPAIR = 60


@dataclass(frozen=True)
class _Unread:
    text: Text
    line: Wording
    setting: Setting

    def span(self, start: int = 0, end: int | None = None) -> Span:
        return self.text.at(*self.line.offsets(start, end or len(self.line.words)))

    def quoted(self, start: int = 0, end: int | None = None) -> str:
        typed = self.line.typed(start, end or len(self.line.words))
        return f'"{typed}"' if len(typed) <= _LONGEST_QUOTE else f'"{typed[: _LONGEST_QUOTE - 3]}..."'


class Mistakes:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, self._parser, self._rules = (
            interpreter,
            interpreter.parser,
            interpreter.parser.rules,
        )
        self._repairs, self._read_back = Repairs(interpreter), ReadBack(interpreter)

    def senseless(self, text: Text, fault: Senseless, setting: Setting) -> Rejected:
        related = [(text.at(found.start, found.end), "it could mean this") for found in fault.ways]
        span = text.at(fault.about.start, fault.about.end)
        fixes = self._each_way(text.raw, fault, setting, {})
        return Rejected(fault.code, span, fault.message, fault.hint, related).offering(fixes)

    def _each_way(
        self, text: str, fault: Senseless, setting: Setting, picks: dict[int, int]
    ) -> Iterator[str]:
        for way in range(len(fault.ways) if len(picks) < _MOST_PRONOUNS else 0):
            picked = picks | {fault.about.start: way}
            outcome = self._interpreter.read(text, setting, picked)
            yield from filter(None, (self._read_back.of(meaning, setting) for meaning in outcome.meanings))
            if outcome.fault:
                yield from self._each_way(text, outcome.fault, setting, picked)

    def ambiguous(self, text: Text, meanings: tuple[Meaning, ...], setting: Setting) -> Rejected:
        readings = [meaning.reading for meaning in meanings[:2]]
        one, other = (outline_reading(self._rules, reading).replace("\n", "\n   ") for reading in readings)
        numbers = [{found.phrase for found in reading.walk()} for reading in readings]
        related = [
            (self._rules.phrases[min(own - others) - 1].span, f"only reading {position} uses this phrase")
            for position, own, others in zip((1, 2), numbers, numbers[::-1], strict=True)
            if own - others
        ]
        hint = (
            f"Reword it, or split it in two, so that it has only one of these meanings:\n1. {one}\n2. {other}"
        )
        fixes = [
            fix for meaning in meanings[:_MOST_EXAMPLES] if (fix := self._read_back.of(meaning, setting))
        ]
        if len(fixes) > 1:
            hint, related = "Write the one that you mean.", []
        message = "This line can be read in two ways."
        return Rejected("ambiguous-line", text.span, message, hint, related).offering(fixes)

    def unknown(self, text: Text, setting: Setting, noun: str, above: Reading | None) -> Rejected:
        unread = _Unread(text, self._parser.wording(text.raw), setting)
        if not unread.line.words:
            return Rejected(
                "empty-line", text.span, "This bullet has no text.", "Write a line, or delete it."
            )
        if len(unread.line.words) > MOST_WORDS:
            message = f"This line has more than the limit of {MOST_WORDS} words and marks."
            return Rejected("line-too-long", text.span, message, "Split it into several bullets.")
        if len(unread.line.words) > _MOST_WORDS_TO_REPAIR:
            return self._pasted(unread, above, 0) or self._not_understood(unread, repairs=False)
        return (
            self._for_other_cards(unread, noun)
            or self._pasted(unread, above, 0.6)
            or self._untimed(unread)
            or self._misspelt(unread)
            or self._run_together(unread)
            or self._wrong_value(unread)
            or self._pasted(unread, None, 0)
            or self._wrong_form(unread)
            or self._not_understood(unread, repairs=True)
        )

    def _for_other_cards(self, unread: _Unread, noun: str) -> Rejected | None:
        for kind in self._rules.kinds:
            setting = replace(unread.setting, holders=(kind,), is_played=False)
            if kind not in unread.setting.holders and self._interpreter.reads(unread.text.raw, setting):
                types = [
                    spoken(t.name) for t in self._rules.card_types.values() if kind in (t.kind, t.lends_to)
                ]
                blocks = [
                    p.block for k in self._rules.kinds.values() for p in k.parts.values() if p.kind == kind
                ]
                hint = (
                    f"It is for these types: {', '.join(types)}." if types else f"It is for a {spoken(kind)}."
                )
                hint = f'Indent it under a line "{blocks[0]} NAME".' if blocks else hint
                return Rejected(
                    "wrong-card-type", unread.span(), f"{noun} cards cannot have this line.", hint
                )
        return None

    def _beginnings(self, unread: _Unread) -> Iterator[tuple[int, Reading]]:
        """Each start of the line that is a line itself, longest first."""
        line = unread.line
        for end in reversed(range(1, min(len(line.words), _MOST_WORDS_TO_REPAIR))):
            if line.words[end] in _BREAKS or unread.span(end - 1, end).line != unread.span(end).line:
                for reading, _ in self._interpreter.read(line.typed(0, end), unread.setting).meanings:
                    yield end, reading

    def _pasted(self, unread: _Unread, above: Reading | None, likeness: float) -> Rejected | None:
        """With a likeness of 0, any sentence after a keyword is taken for its reminder."""
        for start, reading in [*self._beginnings(unread), *([(0, above)] if above and likeness else [])]:
            phrase, rest = self._rules.phrases[reading.phrase - 1], _letters(unread.line.words[start:])
            reminder = _letters(
                split(" ".join(part for part in phrase.clauses.reminder if isinstance(part, str)))
            )
            is_like = (
                SequenceMatcher(None, rest, reminder).ratio() >= likeness if likeness else len(rest) >= 4
            )
            if phrase.vocabulary == "keyword" and rest and is_like:
                message = f'This looks like reminder text for "{reading.text}".'
                hint = f'Delete it, and keep only "• {reading.text}". The keyword brings its own reminder.'
                return Rejected("pasted-reminder", unread.span(start), message, hint)
        return None

    def _untimed(self, unread: _Unread) -> Rejected | None:
        if (meant := self._repairs.with_a_trigger(unread.line, unread.setting)) is None:
            return None
        message = "This line does not say when it happens."
        return Rejected("unknown-phrase", unread.span(), message, f'Begin with a trigger, as in "{meant}"')

    def _misspelt(self, unread: _Unread) -> Rejected | None:
        if (found := self._repairs.respelt(unread.line, unread.setting)) is None:
            return None
        position, meant = found
        whole = self._keyword_spelt(meant)
        span = unread.span() if whole else unread.span(position, position + 1)
        message = f"The game has no phrase {unread.quoted()}."
        if not whole and len(unread.line.words) > _SHORT_LINE:
            message = f"The word {unread.quoted(position, position + 1)} does not fit in this line."
        return Rejected("unknown-phrase", span, message, f'Did you mean "{whole or meant}"?').offering(
            [whole or meant] if self._repairs.is_typo(unread.line, position) else []
        )

    def _keyword_spelt(self, text: str) -> str | None:
        words = wording(text).words
        core = self._parser.core
        return next((core.shown(form) for form in core.forms if form.symbols == words), None)

    def _run_together(self, unread: _Unread) -> Rejected | None:
        words = unread.line.words
        for end, reading in self._beginnings(unread):
            start = end + (words[end] in _BREAKS)
            rest = unread.line.typed(start, len(words)) if start < len(words) else ""
            if self._interpreter.reads(rest, unread.setting):
                hint = f"Give each a bullet of its own, at the same indent:\n• {reading.text}\n• {rest}"
                return Rejected(
                    "two-lines-in-one", unread.span(start), "This bullet holds two card lines.", hint
                )
        return None

    def _wrong_value(self, unread: _Unread) -> Rejected | None:
        if (found := self._repairs.wrong_value(unread.line, unread.setting)) is None:
            return None
        number, leaf, start, end = found
        message = f"In place of {unread.quoted(start, end)}, expected {self._parser.values.expected(leaf)}."
        hint = self._written(self._rules.phrases[number - 1])
        is_name = leaf.form in (SlotForm.NAME, SlotForm.CARD, SlotForm.TOKEN)
        names = unread.setting.context.names.of_kind(leaf.of) if is_name else []
        if meant := nearest(unread.line.typed(start, end), names):
            hint = f'Did you mean "{meant}"?'
        return Rejected("bad-argument", unread.span(start, end), message, hint)

    def _wrong_form(self, unread: _Unread) -> Rejected | None:
        """The line begins with a keyword's name, and goes on in some other way than the keyword does."""
        words, fitting = unread.line.words, dict[Words, list[Phrase]]()
        for phrase in self._rules.phrases:
            if phrase.vocabulary == "keyword" and phrase.kind in (None, *unread.setting.holders):
                name = split(phrase.name)
                opens = any(split(text)[: len(name)] == name for text in phrase.texts)
                if name and opens and words[: len(name)] == name:
                    fitting.setdefault(name, []).append(phrase)
        if not fitting:
            return None
        name = max(fitting, key=len)
        if (
            any(
                slot.form in (SlotForm.KEYWORD, SlotForm.VOCABULARY)
                for p in fitting[name]
                for slot in p.slots
            )
            and len(words) > 8
        ):
            return None
        span = unread.span(len(name) if len(name) < len(words) else 0)
        message = f"This is not how {fitting[name][0].name} is written."
        hint = "\n".join(dict.fromkeys(map(self._written, fitting[name])))
        return Rejected("bad-argument", span, message, hint)

    def _not_understood(self, unread: _Unread, *, repairs: bool) -> Rejected:
        line = unread.line
        stuck = self._parser.stuck(
            self._parser.english, line.words, unread.setting.holders, unread.setting.context
        )
        understood = ""
        if stuck.position == len(line.words):
            span, message = unread.span(stuck.position - 1), "This line ends too early."
        elif stuck.position == 0 or len(line.words) < 4:
            span, message = unread.span(), f"The game has no phrase {unread.quoted()}."
        else:
            span = unread.span(stuck.position)
            message = f"The game cannot read this line from {unread.quoted(stuck.position)} on."
            understood = f"It understood {unread.quoted(0, stuck.position)}.\n"
        listing = f'"cardwright keywords {self._rules.name}" lists what cards can say.'
        repaired = self._repairs.one_word_off(line, stuck, unread.setting) if repairs else []
        if 0 < len(repaired) <= 2:
            hint = "Did you mean " + " or ".join(f'"{text}"' for text in repaired) + "?"
        elif meant := self._nearest_form(_clause(line.words, stuck.position), stuck, unread.setting.holders):
            hint = f'Did you mean "{meant}"? {listing}'
        else:
            hint = listing
        fixes = self._repairs.same_sense(line, stuck, unread.setting) if repairs else []
        return Rejected("unknown-phrase", span, message, understood + hint).offering(fixes)

    def _written(self, phrase: Phrase) -> str:
        lines = ["Write: " + "\n   or: ".join(shown_pattern(phrase, pattern) for pattern in phrase.patterns)]
        for of in dict.fromkeys(slot.of for slot in phrase.slots if slot.form == SlotForm.VOCABULARY):
            core = self._parser.core
            forms = list(
                dict.fromkeys(f'"{core.shown(form)}"' for form in core.by_head.get(Category(of), ()))
            )
            more = ", ..." if len(forms) > _MOST_EXAMPLES else ""
            lines.append(f"where <{spoken(of)}> is one of {', '.join(forms[:_MOST_EXAMPLES])}{more}")
        return "\n".join(lines)

    def _nearest_form(self, clause: Words, stuck: Stuck, holders: tuple[str, ...]) -> str | None:
        matcher = SequenceMatcher(None, "", " ".join(_letters(clause)))
        best: tuple[float, str | None] = (0.66, None)
        expected = {slot.name for slot in stuck.slots if isinstance(slot, Category)}
        for form in self._parser.core.forms:
            if form.run and _letters(form.words) and form.fits(holders):
                matcher.set_seq1(" ".join(_letters(form.words)))
                bonus = 0.1 * (stuck.position > 0 and form.vocabulary in expected)
                if matcher.quick_ratio() + bonus > best[0] and matcher.ratio() + bonus > best[0]:
                    best = (matcher.ratio() + bonus, self._parser.core.shown(form))
        return best[1]


def _letters(words: Words) -> Words:
    return tuple(word for word in words if word.isalpha())


def _clause(words: Words, position: int) -> Words:
    """The words between the commas or joining words on each side of a position."""
    breaks = [
        -1,
        *(n for n, word in enumerate(words) if word in (",", ".", ";", "•", "and", "then")),
        len(words),
    ]
    position = min(position, len(words) - 1)
    return words[max(n for n in breaks if n < position) + 1 : min(n for n in breaks if n >= position)]
