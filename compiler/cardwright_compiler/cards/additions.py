"""Reads the lines `tags GROUP: TAG, ...` and `stat NAME`, and says how to write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cardwright import Diagnostic
from cardwright.contract.names import INVISIBLE, PLAIN_PUNCTUATION, spoken, visible

from ..diagnostics import Rejected, diagnose
from ..model.additions import AddedName, Addition, AdditionSort
from ..model.inflection import plural
from ..model.rules import Rules
from .tree import Text
from .words import split

MOST_NAME_LENGTH = 60
DECLARING = re.compile(rf"(tags|stat)[{INVISIBLE}]*(?::\s*|\s+|$)", re.IGNORECASE)
IN_THIS_FILE = "add this line to the file:"
_GROUPS_TO_SUGGEST = ("Faction", "Family", "Theme")
_ENTRY = re.compile(r"[^,;]+")
_FORMS = {AdditionSort.TAGS: "tags GROUP: TAG, TAG", AdditionSort.STAT: "stat NAME"}


def read_additions(lines: Sequence[Text]) -> list[Addition]:
    """The first line matches `DECLARING`, and any others continue its list."""
    head, *more = lines
    opening = DECLARING.match(head.raw)
    assert opening
    sort, rest = AdditionSort(opening[1].lower()), head.cut(opening.end(), len(head.raw))
    hint = f'Write "{_FORMS[sort]}".'
    if sort is AdditionSort.STAT:
        if not (names := list(_entries([rest, *more]))):
            raise Rejected("bad-declaration", head.span, "This stat has no name.", hint)
        return [Addition(sort, added_name(name, sort)) for name in names]
    group, colon, _ = rest.raw.partition(":")
    tags = list(_entries([rest.cut(len(group) + 1, len(rest.raw)), *more]))
    if not (colon and group.strip() and tags):
        message = "This line needs the name of a group, a colon, and then its tags."
        raise Rejected("bad-declaration", head.span, message, hint)
    name = added_name(rest.cut(0, len(group)), sort)
    return [Addition(sort, name, tuple(added_name(tag, sort) for tag in tags))]


def _entries(lines: Iterable[Text]) -> Iterator[Text]:
    found = (line.cut(*entry.span()) for line in lines for entry in _ENTRY.finditer(line.raw))
    return (entry for entry in found if plain_name(entry.raw))


def added_name(text: Text, sort: AdditionSort) -> AddedName:
    name = plain_name(text.raw)
    if not is_name(name, sort):
        holds = "letters, digits" if sort is AdditionSort.TAGS else "letters"
        hint = f"A name has {holds}, spaces, hyphens and apostrophes, and begins with a letter. "
        hint += f"It is up to {MOST_NAME_LENGTH} characters long."
        hint += " A stat's number goes on each card." if sort is AdditionSort.STAT else ""
        what = "a stat" if sort is AdditionSort.STAT else "a tag or a group"
        raise Rejected("bad-declaration", text.span, f'"{text.typed[:80]}" cannot name {what}.', hint)
    return AddedName(name.replace(" ", "_"), text.span)


def plain_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", visible(spoken(typed))).translate(PLAIN_PUNCTUATION)
    return " ".join(name.split()).rstrip(". ")


def is_name(name: str, sort: AdditionSort) -> bool:
    """A digit in a stat's name could not be told from its value."""
    categories = ("L", "M", "Nd") if sort is AdditionSort.TAGS else ("L", "M")
    fits = all(letter in " '-" or unicodedata.category(letter).startswith(categories) for letter in name)
    return fits and name[:1].isalpha() and len(name) <= MOST_NAME_LENGTH


def how_to_declare(typed: str, sort: AdditionSort, rules: Rules) -> str:
    """The end of a hint, or nothing for words that are unlikely to be a name."""
    name = plain_name(typed)
    if not is_name(name, sort) or len(name.split()) > 2:
        return ""
    if sort is AdditionSort.STAT:
        return f' For a new stat, {IN_THIS_FILE} "stat {name}".'
    # A tag that joins one of the game's own groups comes under that group's rules.
    taken = {*rules.domains, *rules.tag_groups} - rules.added_groups
    group = next((group for group in _GROUPS_TO_SUGGEST if group not in taken), "GROUP")
    return f' For a new tag, {IN_THIS_FILE} "tags {group}: {name}".'


def with_tags(rules: Rules, members: list[str]) -> Rules:
    """Rules to read a line against, as if these were the game's tags."""
    tags = replace(rules.domains["Tag"], members=members, size=len(members))
    return replace(rules, domains={**rules.domains, "Tag": tags})


def blamed_on_tags(errors: Iterable[Diagnostic], rules: Rules) -> list[Diagnostic]:
    """A bundled card's line can gain a reading from a new tag, and only the tag can be changed."""
    found: dict[AddedName | Diagnostic, Diagnostic] = {}
    for error in errors:
        tag = next((tag for tag in rules.added_tags.values() if mentions(error.source, tag)), None)
        found.setdefault(tag or error, _blamed(error, tag) if tag else error)
    return list(found.values())


def mentions(line: str, tag: AddedName) -> bool:
    *first, last = split(tag.spoken)
    words = f" {' '.join(split(line))} "
    return any(f" {' '.join([*first, ending])} " in words for ending in (last, plural(last)))


def _blamed(error: Diagnostic, tag: AddedName) -> Diagnostic:
    message = f'The tag "{tag.spoken}" changes how a line of a bundled card is read.'
    line = replace(error, severity="note", message="the line is here", hint="", related=())
    return replace(diagnose("error", "name-taken", tag.span, message, "Pick another name."), related=(line,))
