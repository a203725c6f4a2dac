"""A game's sources, checked. Each part is worked out when first asked for, and kept in the cache.

Cards come in layers: the bundled ones, the author's files, spreadsheets, then each change made by
`with_cards`. A card may replace one of an earlier layer. The tags and stats that cards declare are checked
with the rules, and so before any card.

The checkers are imported late, so that a warm start loads no parser.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cardwright import CompileError, Diagnostic
from cardwright.contract.catalog import Catalog, Source
from cardwright.contract.codes import Room
from cardwright.contract.digests import digest
from cardwright.contract.layout import Layout, Variables
from cardwright.contract.match import Match

from .cache import NO_CACHE, Cache
from .collection import without_collection
from .diagnostics import Report
from .sources import RULES, as_file, is_sheet, may_declare, suffix_of
from .stack import on_a_deep_stack

if TYPE_CHECKING:
    from .cards.checker import CardChecker
    from .cards.pool import CardPool
    from .cards.tree import Block
    from .emit.parts import WrittenModule
    from .ir.program import Observer, Program
    from .model.additions import Addition
    from .model.rules import Rules
    from .sheets.reader import Sheet

_CHANGE = "<change "


class Project:
    def __init__(self, sources: Sequence[Source], cache: Cache = NO_CACHE, verifies: bool = False) -> None:
        """If it `verifies`, the IR is checked after every stage and pass."""
        self.sources = list(sources)
        self.cache = cache
        self.verifies = verifies
        self._rules_sources = [source for source in sources if suffix_of(source["name"]) == RULES]

    @cached_property
    def rules_key(self) -> str:
        """The same for any two projects that have the same rules files, and whose cards declare the same."""
        return digest(_key(self._rules_sources), str(self.verifies), *self._keys_of_additions).hex()

    @cached_property
    def _declaring(self) -> list[Source]:
        """In an order that does not depend on their folders."""
        found = filter(may_declare, self.sources)
        return sorted(
            found, key=lambda s: (not s["bundled"], is_sheet(s["name"]), as_file(s).label, s["text"])
        )

    @cached_property
    def _additions(self) -> list[Addition]:
        from .cards.reader import additions_in

        return [
            addition
            for source in self._declaring
            for addition in (
                self._sheets[source["name"]].additions
                if is_sheet(source["name"])
                else additions_in(as_file(source))
            )
        ]

    @property
    def _keys_of_additions(self) -> list[str]:
        if not self._declaring:
            return []
        return self.cache.remember(
            f"additions {_key(self._declaring)}", lambda: [one.key for one in self._additions]
        )

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Every error, warning and note. It never raises."""
        return self._outcome[1]

    @property
    def has_errors(self) -> bool:
        return self._outcome[0] is None

    @property
    def catalog(self) -> Catalog:
        """Raises `CompileError` if anything has errors."""
        if (catalog := self._outcome[0]) is None:
            raise CompileError(self.diagnostics)
        return catalog

    @property
    def rules(self) -> Rules:
        """Raises `CompileError` if the rules have errors."""
        rules, diagnostics = self._checked_rules
        if rules is None:
            raise CompileError(self.placed(diagnostics))
        return rules

    @property
    def has_rules(self) -> bool:
        """Whether the rules, with all that cards declare, are free of errors."""
        return self._checked_rules[0] is not None

    @property
    def pool(self) -> CardPool:
        """Raises `CompileError` for faulty rules. It holds faulty cards too, as far as understood."""
        return self._checked_cards[0]

    def program(self, program: str, room: Room = ()) -> Program:
        """The IR of a mode, and of those that share its code."""

        @without_collection()
        def make() -> Program:
            from .pipeline import lower_mode

            return lower_mode(self.rules, program, room, self._observer)

        return self.cache.remember(f"program {self.rules_key} {program} {room}", make)

    def cython(self, program: str, specialize: bool = False, room: Room = ()) -> tuple[str, Layout]:
        written, layout = self.written(program, specialize, room)
        return written.source, layout

    def written(
        self, program: str, specialize: bool = False, room: Room = ()
    ) -> tuple[WrittenModule, Layout]:
        """A specialised module serves this project's cards and no others."""

        @without_collection()
        def make() -> tuple[WrittenModule, Layout]:
            from .pipeline import general_module

            return general_module(
                self.program(program, room), self.catalog if specialize else None, self._observer
            )

        cards = self.catalog["fingerprint"] if specialize else "any cards"
        return self.cache.remember(f"cython {self.rules_key} {program} {room} {cards}", make)

    def matchup_cython(self, match: Match, start: Variables, policies: list[int]) -> str:
        def make() -> str:
            from .pipeline import matchup_module

            program = self.program(match.mode["program"], match.room)
            return matchup_module(program, match, start, policies, self._observer)

        key = f"matchup {self.rules_key} {self.catalog['fingerprint']} {match.setup!a} {policies}"
        return self.cache.remember(key, make)

    @property
    def _observer(self) -> Observer:
        from .ir.program import ignore_pass
        from .ir.verifier import PassVerifier

        return PassVerifier() if self.verifies else ignore_pass

    def placed(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Those that are about a card of a spreadsheet get its row and column."""
        found = list(diagnostics)
        for sheet in self._sheets.values():
            found = list(map(sheet.placed, found))
        return found

    def with_cards(self, cards: str | Sequence[Block]) -> Project:
        """This project with more cards and armies, which replace any of the same name and type.

        They are the text of a .cards file, or blocks from `cards.reader.read_blocks`. Nothing else is
        checked again, and the new project's diagnostics are only about them, unless the text declares a tag
        or a stat.
        """
        changed = _Changed(self, cards)
        is_declaring = may_declare(changed.sources[-1]) and len(changed._additions) > len(self._additions)
        return self.edited(changed.sources) if is_declaring else changed

    def edited(self, sources: Sequence[Source]) -> Project:
        """A project of other sources that reuses what it can of this one, and adds nothing to the cache."""
        return _Edited(sources, self)

    @cached_property
    def checker(self) -> CardChecker:
        from .cards.checker import CardChecker

        return CardChecker(self.rules)

    @cached_property
    def _checked_rules(self) -> tuple[Rules | None, list[Diagnostic]]:
        return self.cache.remember(f"rules {self.rules_key}", self._check_rules)

    @without_collection()
    def _check_rules(self) -> tuple[Rules | None, list[Diagnostic]]:
        from .ir.nodes import Level
        from .ir.verifier import verify
        from .pipeline import check_rules

        files = [as_file(source) for source in self._rules_sources]
        rules, diagnostics = check_rules(files, self.cache, self._additions)
        if rules and self.verifies:
            on_a_deep_stack(verify)("link", rules.functions, Level.LINKED)
        return rules, diagnostics

    @cached_property
    def _checked_cards(self) -> tuple[CardPool, list[Diagnostic]]:
        from .cards.additions import blamed_on_tags

        pool, diagnostics = self._bundled_cards
        if not all(source["bundled"] for source in self.sources):
            # An author cannot act on a warning about a bundled card.
            errors = [found for found in diagnostics if found.severity == "error"]
            diagnostics = blamed_on_tags(errors, self.rules)
        for layer in self._layers()[1:]:
            pool, more = self._layered(pool, layer)
            diagnostics = [*diagnostics, *more]
        return pool, diagnostics

    @cached_property
    def _bundled_cards(self) -> tuple[CardPool, list[Diagnostic]]:
        from .cards.pool import CardPool

        bundled = self._layers()[0]
        return self.cache.remember(
            f"bundled cards {self.rules_key} {_key(bundled)}", lambda: self._layered(CardPool(), bundled)
        )

    def _layers(self) -> list[list[Source]]:
        cards = [source for source in self.sources if suffix_of(source["name"]) != RULES]
        changes = [[source] for source in cards if source["name"].startswith(_CHANGE)]
        own = [source for source in cards if not source["bundled"] and not source["name"].startswith(_CHANGE)]
        bundled = [source for source in cards if source["bundled"]]
        sheets = [source for source in own if is_sheet(source["name"])]
        return [bundled, [source for source in own if source not in sheets], sheets, *changes]

    @without_collection()
    def _layered(self, pool: CardPool, sources: list[Source]) -> tuple[CardPool, list[Diagnostic]]:
        if not sources:
            return pool, []
        report = Report()
        sheets = [self._sheets[source["name"]] for source in sources if source["name"] in self._sheets]
        blocks = _blocks(sources, report)
        blocks += (
            block for sheet in sheets for block in sheet.blocks(self.rules, self.checker, pool, report)
        )
        return self.checker.extended(pool, blocks, report), report.diagnostics

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        from .sheets.reader import Sheet

        return {source["name"]: Sheet(source) for source in self.sources if is_sheet(source["name"])}

    @cached_property
    def _outcome(self) -> tuple[Catalog | None, list[Diagnostic]]:
        return self.cache.remember(f"catalog {_key(self.sources)}", self._check)

    def _check(self) -> tuple[Catalog | None, list[Diagnostic]]:
        rules, diagnostics = self._checked_rules
        if rules is None:
            report = Report()
            for layer in self._layers():
                _blocks(layer, report)
            return None, self.placed([*diagnostics, *report.diagnostics])
        catalog, diagnostics = self._assemble([*diagnostics, *self._checked_cards[1]])
        return catalog, self.placed(diagnostics)

    def _assemble(self, diagnostics: list[Diagnostic]) -> tuple[Catalog | None, list[Diagnostic]]:
        if any(found.severity == "error" for found in diagnostics):
            return None, diagnostics
        report = Report()
        catalog = self.checker.catalog(self.pool, report)
        catalog["sources"] = self.sources
        catalog["fingerprint"] = digest(*sorted(source["text"] for source in self.sources)).hex()
        return None if report.errors else catalog, [*diagnostics, *report.diagnostics]


class _Changed(Project):
    def __init__(self, base: Project, cards: str | Sequence[Block]) -> None:
        self._base, self._cards = base, cards
        text = cards if isinstance(cards, str) else "\n".join(block.source for block in cards)
        name = f"{_CHANGE}{len(base._layers()) - 2}>.cards"
        super().__init__(
            [*base.sources, {"name": name, "text": text, "bundled": False}], base.cache, base.verifies
        )

    @cached_property
    def rules_key(self) -> str:
        return self._base.rules_key

    @cached_property
    def checker(self) -> CardChecker:
        return self._base.checker

    @cached_property
    def _checked_rules(self) -> tuple[Rules | None, list[Diagnostic]]:
        return self._base._checked_rules

    @cached_property
    def _checked_cards(self) -> tuple[CardPool, list[Diagnostic]]:
        report = Report()
        blocks = _blocks(self.sources[-1:], report) if isinstance(self._cards, str) else self._cards
        return self.checker.extended(self._base.pool, blocks, report), report.diagnostics

    @cached_property
    def _outcome(self) -> tuple[Catalog | None, list[Diagnostic]]:
        return self._base._outcome if self._base.has_errors else self._assemble(self._checked_cards[1])


class _Edited(Project):
    def __init__(self, sources: Sequence[Source], earlier: Project) -> None:
        super().__init__(sources, earlier.cache, earlier.verifies)
        if self.rules_key != earlier.rules_key:
            self._checked_rules = self._check_rules()
            return
        self._checked_rules = earlier._checked_rules
        if self._checked_rules[0] and self._layers()[0] == earlier._layers()[0]:
            self.checker, self._bundled_cards = earlier.checker, earlier._bundled_cards

    @property
    def _keys_of_additions(self) -> list[str]:
        return [addition.key for addition in self._additions]

    @cached_property
    def _outcome(self) -> tuple[Catalog | None, list[Diagnostic]]:
        return self._check()


def _blocks(sources: list[Source], report: Report) -> list[Block]:
    from .cards.reader import read_cards

    files = (as_file(source) for source in sources if not is_sheet(source["name"]))
    return [block for file in files for block in read_cards(file, report).blocks]


def _key(sources: list[Source]) -> str:
    parts = (part for source in sources for part in (source["name"], str(source["bundled"]), source["text"]))
    return digest(*parts).hex()
