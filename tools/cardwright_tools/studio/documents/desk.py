"""Finds cards and armies in the files as they are now, and saves what was typed."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardwright import Error
from cardwright.contract.names import fold
from cardwright_compiler import CARDS, is_sheet, suffix_of

from ...exporting.data import as_cards
from ..faults import Refusal
from ..studio import Studio
from .entries import Entry, appended, entries_of, replaced
from .history import History, Step


@dataclass(frozen=True)
class Found:
    entry: Entry
    file_text: str | None  # None if the entry is in no file that the studio may change

    def with_entries(self, *new: Entry) -> Texts:
        assert self.file_text is not None
        return {self.entry.file: (self.file_text, replaced(self.file_text, self.entry, *new))}


Texts = Mapping[str, tuple[str | None, str]]
"""For each file, the text that a change was worked out from, and the new text."""


class Desk:
    def __init__(self, studio: Studio) -> None:
        self.studio, self.history = studio, History(studio.folder)
        self.lock = threading.RLock()
        """Hold this from reading a file to writing it."""

    def own_entries(self) -> list[Found]:
        texts = {file: self.history.read(file) or "" for file in self._card_files()}
        return [Found(entry, text) for file, text in texts.items() for entry in entries_of(file, text)]

    def _card_files(self) -> list[str]:
        return [file for file in self.studio.folder.own_files() if suffix_of(file) == CARDS]

    def find(self, name: str, nth: int = 0) -> Found | None:
        """`nth` tells apart entries that have one name by mistake."""
        key = fold(name)
        if own := [found for found in self.own_entries() if found.entry.key == key][nth:]:
            return own[0]
        return None if nth else self._of_the_game(key)

    def get(self, name: str, nth: int = 0) -> Found:
        if found := self.find(name, nth):
            return found
        raise Refusal(f'There is no card or army named "{name}" now.', missing=True)

    def _of_the_game(self, key: str) -> Found | None:
        folder = self.studio.folder
        if folder.is_sheet:
            with self.studio.compiler:
                card = self.studio.project().pool.cards.get(key)
            if card and is_sheet(card.block.name.span.file.name):
                return Found(entries_of(folder.name, as_cards("any", [card]))[0], None)
        own = set(folder.own_files())
        for source in reversed(folder.sources()):
            if suffix_of(source["name"]) == CARDS and folder.name_of(source["name"]) not in own:
                for entry in entries_of(source["name"], source["text"]):
                    if entry.key == key:
                        return Found(entry, None)
        return None

    def with_more(self, text: str) -> Texts:
        """Puts it at the end of the file that has the most cards, or in a new one."""
        folder = self.studio.folder
        if texts := {file: self.history.read(file) or "" for file in self._card_files()}:
            file = folder.name if folder.is_one_file and folder.name in texts else ""
            file = file or max(texts, key=lambda file: len(entries_of(file, texts[file])))
            return {file: (texts[file], appended(texts[file], text))}
        if folder.is_one_file:
            raise Error(folder.why_read_only or f"{folder.name} holds no cards. Open its folder instead.")
        game = self.studio.project().rules.name
        return {f"{folder.root.name.lstrip('.')}{CARDS}": (None, f"game {game}\n\n{text}")}

    def with_entry(self, found: Found | None, entry: Entry) -> Texts:
        """A card of the game itself is not changed. One of the author's takes its place."""
        if found and found.file_text is not None:
            return found.with_entries(entry)
        return self.with_more(Entry.new(entry.sort, entry.name, entry.body).text)

    def write(self, label: str, texts: Texts, is_typing: bool = False, as_utf_8: bool = False) -> None:
        before = {file: old for file, (old, _) in texts.items()}
        after = {file: new for file, (_, new) in texts.items()}
        self.history.do(Step(label, before, after), is_typing, as_utf_8)

    def save_entry(self, typed: Entry, nth: int, bases: Sequence[str], as_utf_8: bool) -> str:
        """`bases` are bodies that the author has seen. With none, it must be gone. Gives the saved body."""
        with self.lock:
            revision, found = self.studio.folder.revision(), self.find(typed.name, nth)
            if found and found.entry.has_body(typed.body):
                return found.entry.body
            if not (any(map(found.entry.has_body, bases)) if found else not bases):
                raise _conflict(typed.name, found.entry.body if found else None)
            entry = found.entry.with_body(typed.body) if found else typed
            self.write(f"editing {entry.name}", self.with_entry(found, entry), True, as_utf_8)
            if found:
                self.studio.note_typing(entry.key, revision)
            return entry.body

    def save_file(self, file: str, text: str, bases: Sequence[str], as_utf_8: bool) -> str:
        with self.lock:
            old = self.history.read(file)
            if old != text and not (old in bases if old is not None else not bases):
                raise _conflict(file, old)
            self.write(f"editing {file}", {file: (old, text)}, True, as_utf_8)
            return text


def _conflict(name: str, theirs: str | None) -> Refusal:
    what = "removed or renamed" if theirs is None else "changed"
    return Refusal(f"{name} was {what} elsewhere while you were editing it.", conflict=True, theirs=theirs)
