"""The armies in which cards are tried.

Context number n is an army, a rival, a seat and dice. Every card is tried in the same contexts, so that the
luck of the draw cancels between cards, and most share the army that lacks them.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from cardwright import Error

from ..armies import Army, ArmyBuilder, Pick, Wishes, swaps, with_card, without
from ..batches.jobs import JobRunner
from .arena import Bout, seed_of
from .traits import tokens_of

_DRAWS_OF_A_RIVAL = 20
_LIKE_SIZES = 0.15
_PROBES, _CARDS_PROBED = 12, 4
_SHARE_THAT_CAN_DO_WITHOUT = 0.25
_STAND_INS = 8
_FEWEST_CARDS_OF_A_FIELD = 12


class Trial(NamedTuple):
    """The same battles for an army that holds a card, and for that army without it."""

    number: int
    army: Army
    place: int
    holding: Bout
    lacking: Bout


@dataclass
class _Context:
    builder: ArmyBuilder
    seat: int
    seed: int
    army: Army
    rivals: dict[str, str] = field(default_factory=dict)  # by model
    shortened: dict[int, str] = field(default_factory=dict)  # by the place that is emptied; "" if illegal


class Contexts:
    def __init__(self, builders: list[ArmyBuilder], seed: int, shunned: frozenset[str] = frozenset()) -> None:
        """The armies do without the `shunned` cards where they can, unless one is on trial."""
        self.builders, self.seed, self.shunned = builders, seed, shunned
        self.refusals: dict[Pick, str] = {}
        """Why a card had no trial in some context."""
        self._contexts: dict[int, _Context] = {}
        self._trials: dict[tuple[Pick, int], Trial | None] = {}
        self._homeless: dict[tuple[Pick, int], str] = {}
        self._is_swapped: dict[str, bool] = {}
        self._stocks: dict[tuple[int, str], set[Pick]] = {}

    @staticmethod
    def of(runner: JobRunner, seed: int, change: str = "") -> Contexts:
        """Raises `Error` if the cards form no legal army."""
        terms, project = runner.terms, runner.project()
        cards = project.pool.cards.values()
        # Armies of a few cards would be mostly copies of the one on trial, beside which it adds nothing.
        are_few = sum(not card.bundled for card in cards) < _FEWEST_CARDS_OF_A_FIELD
        wishes = Wishes(all_cards=are_few and any(card.bundled for card in cards))
        # The project is the unchanged one, since it says which cards are the author's.
        build = partial(
            ArmyBuilder, runner.game(0, change), terms.mode, terms.options, project, wishes=wishes
        )
        first = build(seat=0)
        return Contexts(
            [first, build(seat=1) if any(first.judge.company) else first], seed, tokens_of(project)
        )

    def reseeded(self, seed: int, shunned: frozenset[str] = frozenset()) -> Contexts:
        contexts = Contexts(self.builders, seed, self.shunned | shunned)
        contexts._homeless, contexts._is_swapped = self._homeless, self._is_swapped
        return contexts

    def cards(self, tags: int = 0) -> list[Pick]:
        """The author's. With tags, those that have one, or the game's if the author has none such."""
        builder = self.builders[0]
        written = [pick for pick in builder.cards if not builder.pool.facts(pick).is_bundled]
        own, every = (
            [pick for pick in picks if builder.pool.facts(pick).tags & tags or not tags]
            for picks in (written or builder.cards, builder.shelf.picks)
        )
        return own or every

    def trial(self, pick: Pick, number: int) -> Trial | None:
        if (pick, number) not in self._trials:
            self._trials[pick, number] = self._trial(pick, number)
        return self._trials[pick, number]

    def trials(self, pick: Pick, numbers: range) -> list[Trial]:
        return [trial for number in numbers if (trial := self.trial(pick, number))]

    def is_swapped(self, pick: Pick) -> bool:
        """Whether the rules need a card in its place, as in a deck of a fixed size. Its family all agree."""
        facts = self.builders[0].pool.facts
        if (family := facts(pick).family) not in self._is_swapped:
            kin = [other for other in self.builders[0].cards if facts(other).family == family] or [pick]
            probed = kin[:: -(-len(kin) // _CARDS_PROBED)]
            # The answer must not depend on the seed, or two runs would measure different things.
            probes = self.reseeded(0)
            found = [can for other in probed for can in probes._can_do_without(other)]
            self._is_swapped[family] = sum(found) < _SHARE_THAT_CAN_DO_WITHOUT * len(found)
        return self._is_swapped[family]

    def _can_do_without(self, pick: Pick) -> Iterator[bool]:
        for number in range(_PROBES):
            context = self._context(number)
            if army := self._holder(context, pick):
                yield without(context.builder, army, _place_of(pick, army, context.army)) is not None

    def _context(self, number: int) -> _Context:
        if number not in self._contexts:
            seat, seed = number % 2, seed_of(self.seed, number)
            builder, dice = self.builders[seat], random.Random(seed)
            self._contexts[number] = _Context(builder, seat, seed, self._drawn(builder, dice))
        return self._contexts[number]

    def _drawn(self, builder: ArmyBuilder, dice: random.Random) -> Army:
        return self._cleansed(builder, builder.draw(dice), dice)

    def _cleansed(self, builder: ArmyBuilder, army: Army, dice: random.Random, kept: str = "") -> Army:
        for place in range(len(army)):
            if (card := army.picks[place].card) in self.shunned and card != kept:
                others = swaps(builder, army, place, dice, _STAND_INS)
                army = next((new for new in others if new.picks[place].card not in self.shunned), army)
        return army

    def _trial(self, pick: Pick, number: int) -> Trial | None:
        context = self._context(number)
        army = self._holder(context, pick)
        if army is None:
            return None
        place = _place_of(pick, army, context.army)
        lacking = self._lacking(context, army, place)
        if not lacking and (freed := _freed(context.builder, army, place)):
            army, lacking = freed, self._lacking(context, freed, place)
        if not lacking:
            self.refusals[pick] = "No legal army that has it can do without it."
            return None
        return Trial(number, army, place, self.bout(number, army), self.bout(number, army, lacking))

    def _holder(self, context: _Context, pick: Pick) -> Army | None:
        builder, dice = context.builder, random.Random(context.seed + 1)
        if (pick, context.seat) not in self._homeless and pick in builder.refused:
            self._homeless[pick, context.seat] = f"No army has a place for it. {builder.why_not(pick)}"
        if reason := self._homeless.get((pick, context.seat)):
            self.refusals[pick] = reason
            return None
        if self._may_join(context, pick) and (army := with_card(builder, context.army, pick, dice)):
            return army
        try:
            return self._cleansed(builder, builder.containing(pick, 1, context.seed)[0], dice, pick.card)
        except Error as error:
            self.refusals[pick] = self._homeless[pick, context.seat] = str(error)
            return None

    def _may_join(self, context: _Context, pick: Pick) -> bool:
        """It saves asking the muster about each place for a card of another faction."""
        shelf = context.builder.shelves_for(context.army)[-1]
        key = (id(shelf), context.army.model)
        if key not in self._stocks:
            self._stocks[key] = set(shelf.picks)
        return pick in self._stocks[key]

    def _lacking(self, context: _Context, army: Army, place: int) -> str:
        pick, base = army.picks[place], context.army
        is_from_base = army.removed(place) == base.removed(place)
        if self.is_swapped(pick):
            if is_from_base and army != base:
                return base.side
            others = swaps(context.builder, army, place, random.Random(context.seed + 2), 1)
            return others[0].side if others else ""
        if not is_from_base or place not in context.shortened:
            shorter = without(context.builder, army, place)
            if not is_from_base:
                return shorter.side if shorter else ""
            context.shortened[place] = shorter.side if shorter else ""
        return context.shortened[place]

    def bout(self, number: int, army: Army, side: str = "") -> Bout:
        """Against that context's rival for such an army. `side` plays in the army's stead."""
        context = self._context(number)
        if army.model not in context.rivals:
            context.rivals[army.model] = self._rival(context, army).side
        sides = (side or army.side, context.rivals[army.model])
        return Bout(sides[::-1] if context.seat else sides, context.seat, context.seed)

    def plain_bout(self, number: int) -> Bout:
        """With no card on trial."""
        return self.bout(number, self._context(number).army)

    def even_bout(self, number: int) -> Bout:
        """An army against its own copy, unless each seat wants its own sort."""
        bout = self.plain_bout(number)
        return bout._replace(sides=(bout.sides[0],) * 2) if self.builders[0] is self.builders[1] else bout

    def _rival(self, context: _Context, army: Army) -> Army:
        """One of like size, since no card changes a battle that is lost from the start."""
        builder, dice = self.builders[1 - context.seat], random.Random(context.seed + 3)
        size = len(context.army if army.model == context.army.model else army)
        for _ in range(_DRAWS_OF_A_RIVAL):
            rival = self._drawn(builder, dice)
            is_alike = rival.model == army.model or abs(len(rival) - size) <= _LIKE_SIZES * size
            if is_alike or builder is not context.builder:
                break
        return rival


def _freed(builder: ArmyBuilder, army: Army, place: int) -> Army | None:
    """Without the cards of other kinds that follow this one. They may hang on it, so that it cannot leave."""
    kind, shorter = builder.pool.facts(army.picks[place]).kind, army
    while place + 1 < len(shorter) and builder.pool.facts(shorter.picks[place + 1]).kind != kind:
        shorter = shorter.removed(place + 1)
        if builder.judge.accepts(shorter.removed(place)):
            return shorter if builder.judge.accepts(shorter) else None
    return None


def _place_of(pick: Pick, army: Army, base: Army) -> int:
    """Of several copies, the one that is not in the army that it was put into."""
    places = [place for place, held in enumerate(army.picks) if held[:2] == pick[:2]]
    return next(
        (place for place in places if base.picks[place : place + 1] != (army.picks[place],)), places[0]
    )
