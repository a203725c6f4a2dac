"""Checks cards and armies against a game's rules, one layer of the pool at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from cardwright.contract.catalog import Catalog, Entry, Part
from cardwright.contract.names import fold, spoken, suggest
from cardwright.contract.sides import MOST_COPIES

from ..diagnostics import LATER_HINT, MOST_SUGGESTIONS, Rejected, Report
from ..model.catalog import describe_rules
from ..model.phrases import Fact, Sense
from ..model.rules import Rules, Supply
from .armies import check_armies
from .continuations import joined_bullets
from .describe import describe_card
from .doubtful import DoubtfulTags
from .facts import own_parts, with_fact
from .fixes import with_sound_fixes
from .grammar import Rank, rank_of
from .interpreter import Interpreter, Setting
from .lines import LineParser
from .loops import warn_of_loops
from .meaning import CardTime, ReadLine, understand
from .mistakes import Mistakes
from .outline import Outline, Outliner, Side
from .pool import CardLine, CardPool, CheckedCard, Face, Reading
from .printed import PrintedCard
from .pronouns import check_pronouns
from .readback import ReadBack
from .tree import Block, Text
from .undeclared import with_how_to_declare
from .values import Context, Named, Names
from .words import split


class CardChecker:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.outliner = Outliner(rules)
        self._doubtful = DoubtfulTags(rules)
        self._never_in_play = {p.kind for p in rules.phrases if Sense.SOLE_USE in p.clauses.means}
        self._played = [phrase for phrase in rules.phrases if Sense.PLAYED in phrase.clauses.means]

    @cached_property
    def parser(self) -> LineParser:
        return LineParser(self._rules)

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self.parser)

    @cached_property
    def _time(self) -> CardTime:
        return CardTime(self._rules, self.interpreter)

    @cached_property
    def _mistakes(self) -> Mistakes:
        return Mistakes(self.interpreter)

    def extended(self, base: CardPool, blocks: Sequence[Block], report: Report) -> CardPool:
        """The pool with these cards and armies, which may replace its own."""
        outlines: dict[str, Outline] = {}
        armies = {name: army.block for name, army in base.armies.items()}
        broken, seen = set(), dict[str, Block]()
        for block in blocks:
            name = fold(block.name.raw)
            with report:
                if block.sort == "card":
                    broken.add(name)
                outline = (
                    None if block.sort == "army" or block.broken else self.outliner.outline(block, report)
                )
                _check_name(name, block, outline, seen, base, report)
                if outline:
                    outlines[name] = outline
                elif block.sort == "army":
                    armies[name] = block
        names = Names(_named(base, outlines))
        added = {
            name: self._checked(o, Context(names, o.block.name.typed), report) for name, o in outlines.items()
        }
        pool = CardPool({**base.cards, **added})
        if armies:
            catalog = describe_rules(self._rules)
            pool.armies.update(check_armies(pool, armies, broken - set(outlines), catalog, report))
        warn_of_loops(self._rules, pool, added, report)
        return pool

    def _checked(self, outline: Outline, context: Context, report: Report) -> CheckedCard:
        own = Report()
        own.errors = report.errors
        continued = self._join_bullets(outline, context)
        card = self._card(outline, context, own)
        for found in with_sound_fixes(own.diagnostics, outline, lambda o, r: self._card(o, context, r)):
            # An editor would put a fix in place of one bullet, and leave the others.
            report.add(replace(found, fixes=()) if found.line in continued else found)
        return card

    def _join_bullets(self, outline: Outline, context: Context) -> set[int]:
        """Gives the numbers of the lines that were joined."""
        continued: set[int] = set()
        for side in (side for one in outline.walk() for side in (one.common, *one.faces)):
            lines = joined_bullets(self.parser, side.bullets, context)
            continued.update(span.line for text in lines if text not in side.bullets for span in text.spans)
            side.bullets = lines
        return continued

    def _card(self, outline: Outline, context: Context, report: Report) -> CheckedCard:
        before = report.errors
        sides = [outline.common, *outline.faces]
        type_name = outline.type.name if outline.type else ""
        setting = self._setting(outline.kind.name, type_name, self._mask(outline, outline.common), context)
        lines = [self._read_all(side.bullets, outline.noun, setting, report) for side in sides]
        parts = [tuple(self._card(part, context, report) for _, part in side.parts) for side in sides]
        is_whole = not outline.has_errors and report.errors == before
        faces = tuple(
            self._face(outline, number, lines, parts, context, is_whole, report)
            for number in (range(1, len(sides)) if outline.faces else [0])
        )
        described: list[Part] = [
            {"variable": declared.variable.name, "faces": 1 << number >> 1, "card": part.described}
            for number, side in enumerate(sides)
            for (declared, _), part in zip(side.parts, parts[number], strict=True)
        ]
        common = self._common(outline, faces[0], parts[0]) if outline.faces else faces[0]
        card_type = spoken(outline.type.name) if outline.type else outline.block.sort
        name, block = outline.block.name.typed, outline.block
        data, copies = (
            describe_card(self._rules, outline, faces, described),
            1 if outline.copies is None else outline.copies,
        )
        return CheckedCard(name, card_type, outline.kind.name, block, faces, common, data, copies)

    def _common(self, outline: Outline, first: Face, parts: tuple[CheckedCard, ...]) -> Face:
        side = outline.common
        lines = tuple(line for line in first.lines if any(line.text is text for text in side.bullets))
        tags = tuple(self.outliner.tag_names[tag] for tag in side.tags)
        return Face(
            "", tags, self._mask(outline, side), side.stats, lines, parts, side.flavor, frozenset(), side.art
        )

    def _mask(self, outline: Outline, side: Side) -> int:
        named = self.outliner.tags.get(split(side.name.raw)) if side.name else None
        tags = {*outline.common.tags, *side.tags, *([] if named is None else [named])}
        return sum(1 << tag for tag in tags) | (outline.type.tags if outline.type else 0)

    def _face(
        self,
        outline: Outline,
        number: int,
        lines: list[list[ReadLine]],
        parts: list[tuple[CheckedCard, ...]],
        context: Context,
        is_whole: bool,
        report: Report,
    ) -> Face:
        """Number 0 is the card's common side, and its faces count from 1."""
        common, side = outline.common, outline.faces[number - 1] if number else Side()
        stats, mask = {**common.stats, **side.stats}, self._mask(outline, side)
        values = {
            name: stats[name].value if name in stats else s.default for name, s in outline.kind.stats.items()
        }
        name, count = outline.block.name, len(outline.faces) or 1
        card = PrintedCard(
            outline.kind.name, name.typed, mask, values, max(0, number - 1), count, frozenset()
        )
        face_lines = self._told_of_each_other(lines[0] + lines[number] if number else lines[0])
        # A card with a stat or line missing would break rules that its author has kept.
        faults = report if is_whole else Report()
        understood, card = understand(self._time, card, face_lines, context, faults)
        for found in [] if is_whole else faults.diagnostics:
            if found.code not in ("requirement", "card-time-fault"):
                report.add(found)
        for rule in [*outline.kind.requirements, *(outline.type.requirements if outline.type else [])]:
            with faults:
                self._time.require([rule], card, (), (side.name or name).span)
        return Face(
            side.name.typed if side.name else "",
            tuple(self.outliner.tag_names[tag] for tag in dict.fromkeys((*common.tags, *side.tags))),
            mask,
            stats,
            tuple(understood),
            parts[0] + parts[number] if number else parts[0],
            side.flavor or common.flavor,
            card.keywords,
            side.art or common.art,
        )

    def _told_of_each_other(self, lines: list[ReadLine]) -> list[ReadLine]:
        senses = self.interpreter.senses
        played = [number for number, line in enumerate(lines) if Sense.PLAYED in senses.of(line.reading)]
        lines = [
            replace(line, reading=with_fact(senses, line.reading, Fact.FOLLOWS))
            if number in played[1:]
            else line
            for number, line in enumerate(lines)
        ]
        standing = (line for number, line in enumerate(lines) if number not in played)
        if not any(line.lent or senses.phrase(line.reading).vocabulary == "sentence" for line in standing):
            return lines
        return [
            ReadLine(one.text, with_fact(senses, one.reading, Fact.STAYS), one.holder, one.lent)
            for one in lines
        ]

    def _setting(self, kind: str, type_name: str, tags: int, context: Context) -> Setting:
        lends_to = self._rules.card_types[type_name].lends_to if type_name in self._rules.card_types else None
        stats = {name: stat.default for name, stat in self._rules.kinds[kind].stats.items()}
        card = PrintedCard(kind, context.own_name, tags, stats, 0, 1, frozenset())
        is_played = any(
            all(self._time.holds(rule, card, len(phrase.slots)) for rule in phrase.clauses.requirements)
            for phrase in self._played
            if phrase.kind == kind
        )
        return Setting((kind, lends_to) if lends_to else (kind,), context, is_played)

    def read_backs(self, pool: CardPool) -> Callable[[CheckedCard, CardLine, str], str]:
        """Gives a line in house wording. The name is that of the card, or of the card that it is part of."""
        names, read_back = Names(_named(pool, {})), ReadBack(self.interpreter)

        def of(card: CheckedCard, line: CardLine, name: str) -> str:
            setting = self._setting(card.kind, card.described["type"], card.common.mask, Context(names, name))
            return read_back.of_text(line.text.raw, setting)

        return of

    def _read_all(self, bullets: list[Text], noun: str, setting: Setting, report: Report) -> list[ReadLine]:
        lines: list[ReadLine] = []
        for text in bullets:
            with report:
                lines.append(self._read(text, noun, setting, lines, report))
        return lines

    def _read(
        self, text: Text, noun: str, setting: Setting, above: list[ReadLine], report: Report
    ) -> ReadLine:
        outcome = self._doubtful.settled(self.interpreter.read(text.raw, setting), text, setting, report)
        if len(outcome.meanings) > 1:
            raise self._mistakes.ambiguous(text, outcome.meanings, setting)
        for reading, holder in outcome.meanings:
            check_pronouns(self.interpreter.senses, text, self.parser.wording(text.raw), reading)
            if setting.is_played:
                self._check_it_has_time(text, reading)
            if holder in self._never_in_play:
                self._check_it_needs_no_place(text, reading, noun)
            return ReadLine(text, reading, holder, holder != setting.holders[0])
        if outcome.fault:
            raise self._mistakes.senseless(text, outcome.fault, setting)
        if outcome.is_tangled:
            message = "The words of this line can be put together in too many ways."
            raise Rejected("ambiguous-line", text.span, message, "Split it into several bullets.")
        if report.errors > MOST_SUGGESTIONS:
            raise Rejected("unknown-phrase", text.span, "The game cannot read this line.", LATER_HINT)
        fault = self._mistakes.unknown(text, setting, noun, above[-1].reading if above else None)
        raise with_how_to_declare(fault, self.interpreter, text.raw, setting)

    def _check_it_has_time(self, text: Text, reading: Reading) -> None:
        """A card that is gone once played hears of nothing but its own playing."""
        senses = self.interpreter.senses
        playing = {
            event for p in self._played if Sense.FLEETING in p.clauses.means for event in p.footprint.hears
        }
        if (
            not playing
            or senses.phrase(reading).vocabulary != "sentence"
            or Sense.PLAYED in senses.of(reading)
        ):
            return
        parts = [reading, *(inner for _, inner in senses.inner(reading) if Sense.THIS in senses.of(inner))]
        if not any(playing & senses.phrase(part).footprint.hears for part in parts):
            message = "This card is gone once it has been played, so this line would do nothing."
            hint = 'Say what it does when played, as in "... gets ... until the end of the turn".'
            raise Rejected("never-acts", text.span, message, hint)

    def _check_it_needs_no_place(self, text: Text, reading: Reading, noun: str) -> None:
        senses = self.interpreter.senses
        for part in own_parts(senses, reading):
            phrase = senses.phrase(part)
            is_general = phrase.vocabulary == "sentence" and rank_of(phrase.span) == Rank.LIBRARY
            if is_general and Sense.JOINED not in phrase.clauses.means:
                message = f"This {noun} is never in play, so this line would do nothing."
                raise Rejected("never-acts", text.span, message, "Put it on a card that is played.")

    def catalog(self, pool: CardPool, report: Report) -> Catalog:
        """All of a catalog but its sources and fingerprint."""
        catalog = describe_rules(self._rules).copy()
        catalog["cards"] = [card.described for card in pool.cards.values()]
        catalog["armies"] = [army.described for army in pool.armies.values()]
        for (kind, name), span in self._rules.token_names.items():
            if getattr(pool.cards.get(fold(name)), "kind", None) != kind:
                hint = suggest(name, [card.name for card in pool.cards.values() if card.kind == kind])
                report.error("unknown-card", span, f'There is no {spoken(kind)} card named "{name}".', hint)
        for name, mode in self._rules.modes.items():
            entries = catalog["modes"][name]["supply"] = list[Entry]()
            for supply in mode.supply:
                with report:
                    entries += self._supplied(supply, pool)
        return catalog

    def _supplied(self, supply: Supply, pool: CardPool) -> Iterator[Entry]:
        if supply.army is not None:
            if (army := pool.armies.get(fold(supply.army))) is None:
                hint = suggest(supply.army, [army.name for army in pool.armies.values()])
                raise Rejected("unknown-army", supply.span, f'There is no army named "{supply.army}".', hint)
            yield from army.entries
            return
        # In order of name, so that the order of files changes no result.
        for _, number, card in sorted((name, n, card) for n, (name, card) in enumerate(pool.cards.items())):
            if card.kind != supply.kind:
                continue
            printed, span = self.printed(card), card.block.name.span
            if not supply.test or self._time.evaluate(supply.test, printed, (), span):
                copies = self._time.evaluate(supply.copies, printed, (), span) if supply.copies else 1
                if not 0 <= copies <= MOST_COPIES:
                    message = f"The game would supply {copies} copies of {card.name}."
                    hint = f"The number must be from 0 to {MOST_COPIES}."
                    raise Rejected("bad-supply", span, message, hint, [(supply.span, "it is supplied here")])
                yield from [Entry(card=number, face=0, section=0)] * copies

    def printed(self, card: CheckedCard) -> PrintedCard:
        face, declared = card.faces[0], self._rules.kinds[card.kind].stats
        stats = {
            name: face.stats[name].value if name in face.stats else s.default for name, s in declared.items()
        }
        return PrintedCard(card.kind, card.name, face.mask, stats, 0, len(card.faces), face.keywords)


def _check_name(
    name: str, block: Block, outline: Outline | None, seen: dict[str, Block], base: CardPool, report: Report
) -> None:
    span, typed = block.name.span, block.name.typed
    if (first := seen.setdefault(name, block)) is not block:
        hint = "Rename one of them. Cards and armies share one set of names."
        related = [(first.name.span, "the first is here")]
        raise Rejected("duplicate-name", span, f'The name "{typed}" is used twice.', hint, related)
    if block.broken or (old := base.cards.get(name) or base.armies.get(name)) is None:
        return
    old_type = old.type if isinstance(old, CheckedCard) else "army"
    which = "bundled" if old.block.name.span.file.bundled else "earlier"
    related = [(old.block.name.span, f"the {which} one is here")]
    if old.block.sort != block.sort or (outline and outline.noun != old_type):
        message = f'The name "{typed}" is taken by the {which} {old_type} {old.name}.'
        hint = "Rename this one. Only a card of the same type, or an army, replaces another."
        raise Rejected("duplicate-name", span, message, hint, related)
    report.note("replaces-card", span, f"{typed} replaces the {which} {block.sort} of that name.")


def _named(base: CardPool, outlines: dict[str, Outline]) -> Iterator[Named]:
    def of_card(card: CheckedCard, is_part: bool) -> Iterator[Named]:
        yield Named(card.name, card.kind, is_part)
        for face in card.faces:
            for part in face.parts:
                yield from of_card(part, True)

    for name, card in base.cards.items():
        if name not in outlines:
            yield from of_card(card, False)
    for outline in outlines.values():
        for found in outline.walk():
            yield Named(found.block.name.typed, found.kind.name, found is not outline)
