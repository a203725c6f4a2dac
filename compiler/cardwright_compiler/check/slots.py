"""Checks a phrase's patterns, and the slots in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from cardwright.contract.catalog import DomainSort, Shape, SlotRole
from cardwright.contract.names import suggest

from ..diagnostics import Rejected, Span
from ..ir.types import NODE, NUMBER, between, member_of, set_of
from ..ir.variables import card_type
from ..model.phrases import LINE, Alternatives, Pattern, Slot, SlotForm, SlotUse, Template, Words
from ..model.spellings import MOST_SPELLINGS_OF_A_WORD, has_an_endless_word, may_be_empty
from ..syntax import tree as t
from ..syntax.texts import Group, Hole, split_holes, split_pattern
from . import expressions
from .checker import Checker
from .scope import PhraseScope, Scope

MOST_TYPED = 9999
_SLOT = re.compile(r"\s*([A-Za-z_]\w*)\s*:\s*([^=]*?)\s*(?:=\s*(.+?)\s*)?", re.ASCII)
_FORMS = (
    "number, signed number, 1..3, range of DIE, list of TYPE, keyword, name of KIND, card of KIND, own name"
)


def read_patterns(checker: Checker, within: PhraseScope, texts: tuple[t.Text, ...]) -> tuple[Pattern, ...]:
    """Also declares their slots."""

    def convert(parts: tuple[str | Hole | Group, ...], text: t.Text) -> Pattern:
        return tuple(
            Words(part)
            if isinstance(part, str)
            else SlotUse(_declare(checker, within, part, text.renames))
            if isinstance(part, Hole)
            else Alternatives(tuple(convert(run, text) for run in part.runs))
            for part in parts
        )

    patterns = tuple(convert(split_pattern(text), text) for text in texts)
    for pattern, text in zip(patterns, texts, strict=True):
        if may_be_empty(pattern):
            raise Rejected(
                "bad-text", text.span, "This pattern can match no words at all.", "Give it a word."
            )
        if has_an_endless_word(pattern):
            message = f"One word of this pattern has over {MOST_SPELLINGS_OF_A_WORD:,} spellings."
            raise Rejected("limit", text.span, message, "Put spaces between its optional parts.")
        for position, slot in enumerate(within.slots):
            fewest, most = _uses(pattern, position)
            if most > 1:
                message = f'The slot "{slot.name}" stands twice in one pattern.'
                raise Rejected("duplicate", text.span, message, "Give each slot a name of its own.")
            if (
                not fewest
                and slot.default is None
                and slot.form not in (SlotForm.VOCABULARY, SlotForm.KEYWORD, SlotForm.OWN_NAME, SlotForm.NAME)
            ):
                within.awaiting_test.add(slot.name)
                untyped = slot.low - 1 if slot.type.shape == Shape.NUMBER else _nothing(slot)
                within.slots[position] = _with_default(slot, untyped)
    return patterns


def _nothing(slot: Slot) -> int:
    return -1 if slot.type.shape == Shape.MEMBER else 0


def _with_default(slot: Slot, value: int) -> Slot:
    of_type = slot.type
    if of_type.shape == Shape.NUMBER:
        of_type = between(min(of_type.low, value), max(of_type.high, value))
    elif of_type.shape == Shape.MEMBER and value < 0:
        of_type = of_type.or_none
    return replace(slot, default=value, type=of_type)


def tells_when_left_out(slot: Slot) -> bool:
    if slot.default is None or slot.form == SlotForm.VOCABULARY:
        return False
    if slot.type.shape == Shape.NUMBER:
        return not slot.low <= slot.default <= slot.high
    return slot.default == _nothing(slot)


def default_name(pattern: Pattern) -> str:
    """The words before the first slot or bracket, or else the first words that there are."""
    words = (re.split(r"[(:,]", part.text)[0].strip(" -") for part in pattern if isinstance(part, Words))
    return next((found for found in words if found), "")


def _uses(pattern: Pattern, slot: int) -> tuple[int, int]:
    """The fewest and the most times that a slot can be filled."""
    fewest = most = pattern.count(SlotUse(slot))
    for part in pattern:
        if isinstance(part, Alternatives):
            counts = [_uses(run, slot) for run in part.runs]
            fewest, most = fewest + min(low for low, _ in counts), most + max(high for _, high in counts)
    return fewest, most


def _declare(checker: Checker, within: PhraseScope, hole: Hole, renames: t.Renames) -> int:
    found = _SLOT.fullmatch(hole.text)
    if not found or found[1] in ("this", "you"):
        raise Rejected(
            "bad-text", hole.span, "This is not a slot.", "Write {name: type}, as in {bonus: number}."
        )
    words = [dict(renames).get(word, word) for word in found[2].split()]
    slot = slot_of(checker, found[1], words, hole.span, within.kind)
    if found[3]:
        default = checker.parser.expression(found[3], hole.span.part(found.start(3), 1), renames)
        wanted = {Shape.NUMBER: NUMBER, Shape.MEMBER: slot.type.or_none}.get(slot.type.shape, slot.type)
        value = expressions.fixed(Scope(checker, "A default"), default, wanted).value
        if slot.role != SlotRole.VALUE or slot.form in (SlotForm.NAME, SlotForm.CARD, SlotForm.TOKEN):
            raise Rejected(
                "misplaced", default.span, "This slot cannot have a default.", "Test it with present(...)."
            )
        slot = _with_default(slot, value)
    for position, other in enumerate(within.slots):
        if other.name == slot.name:
            if (other.form, other.of, other.low, other.high) != (slot.form, slot.of, slot.low, slot.high):
                related = [(other.span, "The other is here.")]
                raise Rejected(
                    "wrong-type", hole.span, f'"{slot.name}" has two types.', "Give it one.", related
                )
            if slot.default is not None:
                within.slots[position] = replace(other, default=slot.default, type=slot.type)
            return position
    within.slots.append(slot)
    return len(within.slots) - 1


def slot_of(checker: Checker, name: str, words: list[str], span: Span, kind: str | None) -> Slot:
    rules = checker.rules

    def named(word: str) -> t.Name:
        return t.Name(span, word)

    def numbers(form: SlotForm, low: int, high: int) -> Slot:
        return Slot(name, form, between(low, high), span, low=low, high=high)

    def listed(form: SlotForm, word: str) -> Slot:
        domain = "Tag" if word in rules.tag_groups else checker.domain(named(word)).name
        if rules.domains[domain].sort in (DomainSort.KIND, DomainSort.PLAYER):
            raise Rejected(
                "wrong-type", span, f"A card cannot spell out a {domain}.", "Use a vocabulary for it."
            )
        of_type = set_of(domain) if form == SlotForm.LIST else member_of(domain)
        return Slot(name, form, of_type, span, domain, allowed=rules.tag_groups.get(word, -1))

    match words:
        case ["number"]:
            return numbers(SlotForm.NUMBER, 0, MOST_TYPED)
        case ["signed", "number"]:
            return numbers(SlotForm.SIGNED, -MOST_TYPED, MOST_TYPED)
        case [word] if (ends := re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", word)) and int(ends[1]) <= int(
            ends[2]
        ):
            return numbers(SlotForm.NUMBER, int(ends[1]), int(ends[2]))
        case ["range", "of", die]:
            fitting = {
                other: faces
                for other, (of_type, faces) in rules.dice.items()
                if of_type.shape == Shape.NUMBER and of_type.low >= 0 and of_type.high < 64
            }
            if die not in fitting:
                raise checker.unknown(named(die), "die with numbers from 0 to 63", fitting)
            return Slot(
                name,
                SlotForm.RANGE,
                set_of("number"),
                span,
                die,
                low=min(fitting[die]),
                high=max(fitting[die]),
            )
        case ["list", "of", word]:
            return listed(SlotForm.LIST, word)
        case ["keyword"] | ["keyword", "for", _]:
            holder = checker.kind(named(words[2] if len(words) > 1 else kind or "")).name
            return Slot(name, SlotForm.KEYWORD, NODE, span, holder, SlotRole.UNUSED)
        case ["line"] | ["line", "for", _] if "line" not in rules.vocabularies:
            return replace(slot_of(checker, name, ["keyword", *words[1:]], span, kind), spelt_as=LINE)
        case ["plural", "of", *rest]:
            return replace(slot_of(checker, name, rest, span, kind), spelt_as="plural")
        case ["tag", "of", word]:
            return replace(listed(SlotForm.MEMBER, "Tag"), fits=checker.kind(named(word)).name)
        case ["tags", "of", word]:
            return replace(listed(SlotForm.LIST, "Tag"), fits=checker.kind(named(word)).name)
        case ["name", "of", word]:
            return Slot(name, SlotForm.NAME, set_of(checker.kind(named(word)).name), span, word)
        case ["card", "of", word]:
            return Slot(name, SlotForm.CARD, member_of(checker.kind(named(word)).name), span, word, count=1)
        case [count, "cards", "of", word] if re.fullmatch(r"[1-9]\d?", count):
            return Slot(
                name, SlotForm.CARD, set_of(checker.kind(named(word)).name), span, word, count=int(count)
            )
        case ["token", "of", word]:
            kind = checker.token_kind(checker.kind(named(word)).name, span).name
            return Slot(name, SlotForm.TOKEN, card_type(kind), span, kind)
        case ["own", "name"]:
            return Slot(name, SlotForm.OWN_NAME, NUMBER, span)
        case [word] if word == "trigger" or word in rules.vocabularies:
            if word != "trigger" and rules.vocabularies[word].fixed:
                return Slot(name, SlotForm.VOCABULARY, rules.vocabularies[word].result, span, word)
            return Slot(name, SlotForm.VOCABULARY, NODE, span, word, SlotRole.PHRASE)
        case [word] if (category := rules.wordings.categories.get(word)) and category.means:
            meant = (
                ["keyword", "for", category.kind or kind or ""]
                if category.means == LINE
                else [category.means]
            )
            return replace(slot_of(checker, name, meant, span, kind), spelt_as=word)
        case ["word"]:
            return Slot(name, SlotForm.WORD, between(0, MOST_TYPED), span, high=MOST_TYPED)
        case [word] if word in rules.domains or word in rules.tag_groups:
            return listed(SlotForm.MEMBER, word)
        case [word]:
            raise checker.unknown(
                named(word),
                "slot type",
                [*rules.vocabularies, *rules.wordings.categories, *rules.domains, "trigger", "keyword"],
            )
    raise Rejected(
        "bad-text", span, "This is not a slot's type.", f"Use a vocabulary, an enum, or one of: {_FORMS}."
    )


def template(within: PhraseScope, text: t.Text) -> Template:
    def parts() -> Iterator[str | int]:
        names = [slot.name for slot in within.slots]
        for part in split_holes(text):
            if isinstance(part, Hole) and part.text.strip() not in names:
                message = f'This phrase has no slot "{part.text}".'
                raise Rejected("unknown-name", part.span, message, suggest(part.text, filter(None, names)))
            yield part if isinstance(part, str) else names.index(part.text.strip())

    return tuple(parts())


def literal(within: PhraseScope, text: t.Text, kind: str, role: SlotRole) -> Slot:
    """The slot for a line that the phrase spells out. A clause checked twice gets the same one."""
    for slot in within.slots:
        if slot.form == SlotForm.LITERAL and slot.span == text.span:
            return slot
    within.slots.append(
        Slot("", SlotForm.LITERAL, NODE, text.span, kind, role, literal=template(within, text))
    )
    return within.slots[-1]
