"""The cards from which armies are built, sorted by what can stand in for what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardwright.contract.catalog import Entry
from cardwright.contract.names import fold, fold_word, spoken

from .army import Army, Pick

if TYPE_CHECKING:
    from cardwright_compiler import Project


class Facts(NamedTuple):
    kind: str
    family: str  # the most general type that its own type implies
    tags: int
    is_own: bool
    is_bundled: bool


class Pool:
    def __init__(self, project: Project, owns_all: bool = False) -> None:
        catalog, rules = project.catalog, project.rules
        self._cards = catalog["cards"]
        self._numbers = {card["name"]: number for number, card in enumerate(self._cards)}
        self.sections = [spoken(name) for name in catalog["domains"]["Section"]["members"]]
        self.tag_groups = list(rules.tag_groups.values())
        self.default_kind = rules.default_kind
        self._quotes_names = any("+" in found["name"] for found in (*self._cards, *catalog["armies"]))
        self._entries: dict[Pick, Entry] = {}
        bundled = {card.name for card in project.pool.cards.values() if card.bundled}
        owns_all = owns_all or len(bundled) == len(self._cards)
        tags = set(map(fold_word, catalog["domains"]["Tag"]["members"]))
        types = sorted(rules.card_types.values(), key=lambda found: found.tags.bit_count())
        implied = {found.tag: found.tags for found in types}
        self._facts: dict[tuple[str, str], Facts] = {}
        self.picks: list[Pick] = []
        """Each card, or each of its faces if those are named like tags, and so are ways to field it."""
        for number, card in enumerate(self._cards):
            family = next(
                (t.name for t in types if implied.get(card["type_tag"], 0) >> t.tag & 1), card["type"]
            )
            has_variants = fold(card["faces"][0]["name"]) in tags
            is_bundled = card["name"] in bundled
            for position, face in enumerate(card["faces"]):
                pick = self.pick({"card": number, "face": position, "section": 0})
                self._facts[pick[:2]] = Facts(
                    card["kind"], family, face["tags"], owns_all or not is_bundled, is_bundled
                )
                if not position or (has_variants and fold(face["name"]) in tags):
                    self.picks.append(pick)

    def leave_out_props(self, models: Sequence[Army], supplied: Iterable[Entry], main_kind: str) -> None:
        """Those are the kinds that a mode brings, such as boards, and bundled types that no model lists."""
        listed = [self.facts(pick) for army in models for pick in army.picks]
        families = {facts.family for facts in listed}
        props = {self.facts(self.pick(entry)).kind for entry in supplied} - {facts.kind for facts in listed}

        def is_prop(facts: Facts) -> bool:
            is_unlisted = bool(models) and facts.is_bundled and facts.family not in families
            return facts.kind != main_kind and (is_unlisted or facts.kind in props)

        self.picks = [pick for pick in self.picks if not is_prop(self.facts(pick))]

    def facts(self, pick: Pick) -> Facts:
        return self._facts[pick[:2]]

    def pick(self, entry: Entry) -> Pick:
        card = self._cards[entry["card"]]
        face = card["faces"][entry["face"]]["name"] if entry["face"] else ""
        return Pick(card["name"], face, self.sections[entry["section"]])

    def army(self, picks: Iterable[Pick], model: str = "") -> Army:
        return Army(tuple(picks), model, self._quotes_names)

    def entries(self, picks: Sequence[Pick]) -> list[Entry]:
        return [self._entries.get(pick) or self._entry(pick) for pick in picks]

    def _entry(self, pick: Pick) -> Entry:
        number = self._numbers[pick.card]
        faces = [face["name"] for face in self._cards[number]["faces"]]
        face = faces.index(pick.face) if pick.face else 0
        self._entries[pick] = {"card": number, "face": face, "section": self.sections.index(pick.section)}
        return self._entries[pick]

    def tags(self, army: Army) -> int:
        found = 0
        for pick in army.picks:
            found |= self.facts(pick).tags
        return found

    def kinds(self, army: Army) -> set[str]:
        return {self.facts(pick).kind for pick in army.picks}


class Shelf:
    """Some of a pool's picks, by kind and by family."""

    def __init__(self, pool: Pool, picks: Iterable[Pick]) -> None:
        self.picks = list(picks)
        self.of_kind: dict[str, list[Pick]] = {}
        self.of_family: dict[str, list[Pick]] = {}
        for pick in self.picks:
            facts = pool.facts(pick)
            self.of_kind.setdefault(facts.kind, []).append(pick)
            self.of_family.setdefault(facts.family, []).append(pick)
