"""What is printed on the cards of a set, as far as it bears on what they ought to be worth."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardwright.contract.catalog import Shape
from cardwright.contract.errors import UsageError
from cardwright.contract.layout import members
from cardwright.contract.listing import mentions
from cardwright.contract.names import fold, fold_word, spoken, suggest
from cardwright_compiler import CheckedCard, Face, Project, Rules

from ..armies import Pick

_TOKEN = "token"


class Pricing(NamedTuple):
    """The rules' names for the stat that is a card's price, and for the group of tags that ranks cards."""

    cost: str | None
    rarity: str | None


def read_pricing(rules: Rules, cost: str | None, rarity: str | None) -> Pricing:
    stats = {
        name
        for kind in rules.kinds.values()
        for name, s in kind.stats.items()
        if s.type.shape == Shape.NUMBER
    }
    return Pricing(
        _named("stat", cost, "cost", stats), _named("group of tags", rarity, "rarity", set(rules.tag_groups))
    )


def read_tags(rules: Rules, typed: Sequence[str]) -> int:
    known = list(rules.domains["Tag"].members)
    return sum({1 << known.index(_named("tag", tag, "", set(known)) or "") for tag in typed})


def _named(what: str, typed: str | None, usual: str, known: set[str]) -> str | None:
    found = next((name for name in sorted(known) if fold_word(name) == fold_word(typed or usual)), None)
    if found is None and typed is not None:
        raise UsageError(f'The game has no {what} "{typed}". {suggest(typed, map(spoken, known))}')
    return found


@dataclass(frozen=True)
class Traits:
    name: str
    card: CheckedCard
    face: Face
    cost: int | None
    rarity: str
    rank: int | None  # of its rarity, in the order of the group

    @property
    def sort(self) -> str:
        """Its type, and its face if it can be fielded on several."""
        return self.card.type + self.name.removeprefix(self.card.name)

    @property
    def stats(self) -> dict[str, int]:
        return {
            spoken(name): stat.value for name, stat in self.face.stats.items() if isinstance(stat.shown, int)
        }


def traits_of(project: Project, picks: Sequence[Pick], pricing: Pricing) -> dict[Pick, Traits]:
    """Of those that are in this project."""
    cards = {card.name: card for card in project.pool.cards.values()}
    tags, ways = project.rules.domains["Tag"].members, Counter(pick.card for pick in picks)
    ranks = members(project.rules.tag_groups.get(pricing.rarity or "", 0))
    found = {}
    for pick in picks:
        faces = cards[pick.card].faces if pick.card in cards else ()
        face = next((face for face in faces if face.name == pick.face or not pick.face), None)
        if face is None:
            continue
        rank = next((rank for rank, tag in enumerate(ranks) if face.mask >> tag & 1), None)
        # A face with no price of its own is reached by paying for another.
        cost = (
            next((f.stats[pricing.cost] for f in (face, *faces) if pricing.cost in f.stats), None)
            if pricing.cost
            else None
        )
        found[pick] = Traits(
            name=f"{pick.card} ({face.name})" if pick.face or ways[pick.card] > 1 else pick.card,
            card=cards[pick.card],
            face=face,
            cost=cost.value if cost and isinstance(cost.shown, int) else None,
            rarity="" if rank is None else spoken(tags[ranks[rank]]),
            rank=rank,
        )
    return found


def tokens_of(project: Project) -> frozenset[str]:
    """The cards that are meant to be summoned, and not to be listed in an army.

    They have the tag Token. Where there is no such tag, lines make pieces of them, and no army lists them.
    """
    catalog, tags = project.catalog, [fold_word(tag) for tag in project.rules.domains["Tag"].members]
    if _TOKEN in tags:
        mask = 1 << tags.index(_TOKEN)
        return frozenset(card["name"] for card in catalog["cards"] if card["faces"][0]["tags"] & mask)
    made = {
        mention["name"]
        for card in catalog["cards"]
        for line in card["lines"]
        for mention in mentions(line["nodes"])
        if mention["token"] and mention["name"] != fold(card["name"])
    }
    listed = {entry["card"] for army in catalog["armies"] for entry in army["entries"]}
    return frozenset(
        card["name"]
        for number, card in enumerate(catalog["cards"])
        if number not in listed and fold(card["name"]) in made.union(catalog["tokens"])
    )


def likeness(card: CheckedCard, with_tags: bool = True) -> object:
    """Equal for two cards that differ in name alone."""
    return card.type, tuple(
        (
            frozenset(face.tags if with_tags else ()),
            frozenset((name, stat.value) for name, stat in face.stats.items()),
            frozenset(
                line.text.typed.casefold().replace(card.name.casefold(), "this") for line in face.lines
            ),
            tuple(likeness(part, with_tags) for part in face.parts),
        )
        for face in card.faces
    )
