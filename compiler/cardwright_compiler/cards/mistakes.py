"""Says what is wrong with a line that has no reading, or several, and what to type instead."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from cardwright.contract.names import nearest, spoken

from ..diagnostics import Rejected, Span
from ..model.phrases import Phrase, SlotForm
from .chart import Stuck
from .composing import MOST_EFFORT
from .describe import outline_reading
from .gaps import Gaps
from .grammar import Category, shown_pattern
from .interpreter import Interpreter, Meaning, Setting
from .lines import MOST_WORDS
from .pool import Reading
from .readback import ReadBack
from .reminders import is_copy, is_like, may_explain, reminder_of
from .repairs import Repairs, is_slip
from .senses import Senseless
from .tree import Text
from .words import Wording, Words, is_number, split, wording

_BREAKS = ("(", ":", "-", ".", "•", ",", ";", "[", "and", "&")
_LONGEST_QUOTE = 80
_SHORT_LINE = 5
_MOST_EXAMPLES = 4
_MOST_READINGS = 6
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
        self._gaps = Gaps(self._parser)

    def senseless(self, text: Text, fault: Senseless, setting: Setting) -> Rejected:
        related = [(text.at(found.start, found.end), "it could mean this") for found in fault.ways]
        span = text.at(fault.about.start, fault.about.end)
        fixes = list(self._each_way(text.raw, fault, setting, {}))
        if fault.code == "no-duration":
            fixes = self._repairs.with_a_duration(text.raw, fault.about.end, setting)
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
        distinct = list({meaning.reading.identity: meaning for meaning in meanings}.values())
        fixes, most = [], self._parser.effort + MOST_EFFORT
        for meaning in distinct[:_MOST_READINGS]:
            if fix := self._read_back.of(meaning, setting, most - self._parser.effort):
                fixes.append(fix)
        if len(fixes) > 1:
            hint, related = "Write the one that you mean.", []
        message = f"This line can be read in {'two' if len(distinct) <= 2 else 'several'} ways."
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
            return self._pasted(unread, above, is_like) or self._not_understood(unread, repairs=False)
        return (
            self._for_other_cards(unread, noun)
            or self._pasted(unread, above, is_like)
            or self._untimed(unread)
            or self._misspelt(unread)
            or self._run_together(unread)
            or self._wrong_value(unread)
            or self._pasted(unread, None, may_explain)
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

    def _pasted(
        self, unread: _Unread, above: Reading | None, fits: Callable[[Words, Words], bool]
    ) -> Rejected | None:
        for start, reading in [*self._beginnings(unread), *([(0, above)] if above else [])]:
            phrase, rest = self._rules.phrases[reading.phrase - 1], unread.line.words[start:]
            if phrase.vocabulary == "keyword" and fits(rest, reminder := reminder_of(phrase, reading)):
                message = f'This looks like reminder text for "{reading.text}".'
                hint = f'Delete it, and keep only "• {reading.text}". The keyword brings its own reminder.'
                fault = Rejected("pasted-reminder", unread.span(start), message, hint)
                return fault.offering([reading.text] if start and is_copy(rest, reminder) else [])
        return None

    def _untimed(self, unread: _Unread) -> Rejected | None:
        if not (timed := self._repairs.with_a_trigger(unread.line, unread.setting)):
            return None
        message, hint = "This line does not say when it happens.", f'Begin with a trigger, as in "{timed[0]}"'
        return Rejected("unknown-phrase", unread.span(), message, hint).offering(timed)

    def _misspelt(self, unread: _Unread) -> Rejected | None:
        if (found := self._repairs.respelt(unread.line, unread.setting)) is None:
            return None
        position, meant, is_sure = found
        whole = self._keyword_spelt(meant)
        span = unread.span() if whole else unread.span(position, position + 1)
        message = f"The game has no phrase {unread.quoted()}."
        if not whole and len(unread.line.words) > _SHORT_LINE:
            message = f"The word {unread.quoted(position, position + 1)} does not fit in this line."
        fault = Rejected("unknown-phrase", span, message, f'Did you mean "{whole or meant}"?')
        return fault.offering([whole or meant] if is_sure else [])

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
        typed, (first, last) = unread.line.typed(start, end), unread.line.offsets(start, end)
        if meant := nearest(typed, names):
            hint = f'Did you mean "{meant}"?'
        values = [meant] if meant and is_slip(typed.lower(), meant.lower()) else []
        values += [f"+{typed}"] if leaf.form == SlotForm.SIGNED and is_number(typed) else []
        texts = (f"{unread.text.raw[:first]}{value}{unread.text.raw[last:]}" for value in values)
        fixes = [text for text in texts if self._interpreter.reads(text, unread.setting)]
        return Rejected("bad-argument", unread.span(start, end), message, hint).offering(fixes)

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
        stuck = self._gaps.stuck(words, unread.setting)
        fixes = self._repairs.same_sense(unread.line, stuck, unread.setting)
        return Rejected("bad-argument", span, message, hint).offering(fixes)

    def _not_understood(self, unread: _Unread, *, repairs: bool) -> Rejected:
        line, setting = unread.line, unread.setting
        stuck = self._gaps.stuck(line.words, setting)
        start, count = stuck.position, len(line.words)
        end = self._gaps.end(line.words, start, setting) if repairs and start < count else count
        # The mark that follows the words is no part of what was understood after them.
        resumes = end + (line.words[end : end + 1] in ((",",), (".",), (";",), (":",)))
        understood = [unread.quoted(a, b) for a, b in ((0, start), (resumes, count)) if a < b]
        if start == count:
            span, message, understood = unread.span(start - 1), "This line ends too early.", []
        elif not understood or count < 4:
            span, message, understood = unread.span(), f"The game has no phrase {unread.quoted()}.", []
        elif end == count:
            span, message = (
                unread.span(start),
                f"The game cannot read this line from {unread.quoted(start)} on.",
            )
        else:
            span, message = unread.span(start, end), f"The game cannot read {unread.quoted(start, end)} here."
        fixes = self._repairs.same_sense(line, stuck, setting) if repairs else []
        repaired = fixes[:1] or (self._repairs.one_word_off(line, stuck, setting) if repairs else [])
        hint = f'"cardwright keywords {self._rules.name}" lists what cards can say.'
        if 0 < len(repaired) <= 2:
            hint = "Did you mean " + " or ".join(f'"{text}"' for text in repaired) + "?"
        elif meant := self._nearest_form(line.words, stuck, setting.holders):
            hint = f'Did you mean "{meant}"? {hint}'
        hint = f"It understood {' and '.join(understood)}.\n{hint}" if understood else hint
        return Rejected("unknown-phrase", span, message, hint).offering(fixes)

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

    def _nearest_form(self, words: Words, stuck: Stuck, holders: tuple[str, ...]) -> str | None:
        """One that was being typed where reading stopped need be less like the clause than any other."""
        matcher = SequenceMatcher(None, "", " ".join(_letters(_clause(words, stuck.position))))
        best: tuple[float, str | None] = (0.8, None)
        last = words[stuck.position - 1] if stuck.position else ""
        for form in self._parser.core.forms:
            if form.run and len(_letters(form.words)) > 1 and form.fits(holders):
                matcher.set_seq1(" ".join(_letters(form.words)))
                bonus = 0 if not last else 0.1 if last in _letters(form.words) else -0.1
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
