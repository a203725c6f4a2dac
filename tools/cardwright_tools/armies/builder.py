"""Draws fields of legal armies for one game, mode and set of cards."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from cardwright import Error, Game
from cardwright.contract.errors import UsageError
from cardwright.contract.listing import SPARE_SECTION
from cardwright.toolkit import check_wanted, matchmaker_of
from cardwright_compiler import cached_project

from .. import readings
from .army import MAIN, Army, Pick
from .changes import with_card
from .finding import Search, trimmed
from .judge import NO_WISHES, Judge, Wishes
from .models import invented_models, listed_models
from .moulds import Mould
from .pool import Pool, Shelf

if TYPE_CHECKING:
    from cardwright_compiler import Project

_CASTS_FOR_A_CARD = 30
_STEPS_FOR_A_CARD = 300
_REASONS_IN_AN_ERROR = 10


class ArmyBuilder:
    def __init__(
        self,
        game: Game,
        mode: str | None = None,
        options: Mapping[str, str] | None = None,
        project: Project | None = None,
        seat: int = 0,
        wishes: Wishes = NO_WISHES,
    ) -> None:
        """`seat` matters only in a mode that wants another sort of army in each."""
        catalog = matchmaker_of(game).catalog
        about = catalog["modes"][mode := matchmaker_of(game).mode(mode)]
        if not about["takes_sides"]:
            raise UsageError(f"The mode {mode} takes no sides, so it has no armies.")
        project = project or cached_project(catalog["sources"])
        self.pool = pool = Pool(project, wishes.all_cards)
        self.judge = Judge(game, pool, mode, options, wishes)
        if not pool.picks:
            raise Error("There are no cards to build an army from.")
        kinds = Counter(pool.facts(pick).kind for pick in pool.picks)
        self.main_kind = max(kinds, key=lambda kind: (kind == pool.default_kind, kinds[kind]))
        self.sections = [name for number, name in enumerate(pool.sections) if number != SPARE_SECTION]
        self.models = listed_models(project, pool, self.judge, seat)
        pool.leave_out_props(self.models, about["supply"], self.main_kind)
        self.shelf = Shelf(pool, pool.picks)
        self.cards = [pick for pick in self.shelf.picks if pool.facts(pick).is_own] or self.shelf.picks
        shapes = self.models or invented_models(pool, self.judge, self._search(self.shelf), self.main_kind)
        self._usual_sections: dict[str, list[str]] = {}
        for pick in (pick for army in shapes for pick in army.picks):
            for sort in pool.facts(pick)[:2]:
                self._usual_sections.setdefault(sort, []).append(pick.section)
        own = {army.name for army in ([] if wishes.all_cards else readings.own(project)[1])}
        self.all_moulds = [Mould(self.judge, pool, army) for army in shapes]
        self.moulds = [mould for mould in self.all_moulds if mould.army.model in own] or self.all_moulds[:]
        self.refused: list[Pick] = []
        """The author's cards that the field has no place for. See `why_not`."""
        self._house_the_set()

    def field(self, count: int, seed: int, first: int = 0) -> list[Army]:
        return [self.draw(random.Random(f"{seed} {number}")) for number in range(first, first + count)]

    def draw(self, dice: random.Random) -> Army:
        check_wanted()
        return dice.choices(self.moulds, self._weights)[0].cast(dice)

    def containing(self, card: str | Pick, count: int, seed: int, first: int = 0) -> list[Army]:
        pick = card if isinstance(card, Pick) else self.read(card).picks[0]
        moulds = [mould for mould in self.moulds if mould.has_place_for(pick)]
        moulds = moulds or [mould for mould in self.all_moulds if mould.has_place_for(pick)]
        armies = []
        for number in range(first, first + count):
            dice = random.Random(f"{seed} {pick.name} {number}")
            army = self._around(pick, moulds, dice) or self._mended(pick, moulds or self.moulds, dice)
            army = army or self._mended(pick, moulds or self.moulds, dice, 10 * _STEPS_FOR_A_CARD)
            if army is None:
                raise Error(f"No legal army with {pick.name} was found. {self.why_not(pick)}")
            armies.append(army)
        return armies

    def why_not(self, pick: Pick) -> str:
        """What the rules say when it takes the place of a card of its family, or else joins an army."""
        army, family = self.all_moulds[0].army, self.pool.facts(pick).family
        kin = [place for place, old in enumerate(army.picks) if self.pool.facts(old).family == family]
        section = self.sections_for(pick, random.Random(0))[0]
        tried = army.replaced(kin[0], pick) if kin else army.inserted(len(army), pick.within(section))
        return self.judge.reason(tried)

    def read(self, side: str) -> Army:
        """It may not be legal."""
        return self.pool.army(map(self.pool.pick, self.judge.roster.read_side(side)))

    def sections_for(self, pick: Pick, dice: random.Random) -> list[str]:
        """Those in which the models list such a card, the commoner more often first."""
        facts = self.pool.facts(pick)
        usual = self._usual_sections.get(facts.family) or self._usual_sections.get(facts.kind, [MAIN])
        return list(dict.fromkeys([dice.choice(usual), *usual]))

    def shelves_for(self, army: Army) -> list[Shelf]:
        """The cards that may join it: those that the field is drawn from, and then the game's."""
        tags = self.pool.tags(army)
        mould = next((mould for mould in (*self.moulds, *self.all_moulds) if not mould.banned & tags), None)
        if mould is None:
            return [self.shelf]
        return [mould.own, mould.everything] if mould.unmixed else [mould.everything]

    def _search(self, shelf: Shelf) -> Search:
        return Search(self.judge, self.pool, shelf, self.sections)

    def _around(self, pick: Pick, moulds: list[Mould], dice: random.Random) -> Army | None:
        for _ in range(_CASTS_FOR_A_CARD if moulds else 0):
            check_wanted()
            army = dice.choice(moulds).cast(dice)
            if any(held[:2] == pick[:2] for held in army.picks):
                return army
            if joined := with_card(self, army, pick, dice):
                return joined
        return None

    def _mended(
        self, pick: Pick, moulds: list[Mould], dice: random.Random, steps: int = _STEPS_FOR_A_CARD
    ) -> Army | None:
        """For a card that needs company, or the room of several."""
        mould = dice.choice(moulds)
        army = mould.cast(dice)
        if joined := with_card(self, army, pick, dice):
            return joined
        start = army.inserted(len(army), pick.within(self.sections_for(pick, dice)[0]))
        picks = [pick for pick in self.shelf.picks if not self.pool.facts(pick).tags & mould.banned]
        found = self._search(Shelf(self.pool, picks)).legal_from(start, dice, steps, pick)
        return trimmed(self.judge, found, start.picks) if found else None

    def _house_the_set(self) -> None:
        """Finds a mould for each of the author's cards that has none, and drops those that hold none."""
        hopeless: set[tuple[str, int]] = set()
        for pick in self.cards:
            if any(mould.has_place_for(pick) for mould in self.moulds):
                continue
            facts = self.pool.facts(pick)
            sort = (facts.family, facts.tags & self.moulds[0].banned)
            if found := [] if sort in hopeless else self._new_moulds(pick):
                self.moulds += found
            else:
                hopeless.add(sort)
                self.refused.append(pick)
        held = {mould: sum(map(mould.has_place_for, self.cards)) for mould in self.moulds}
        unmixed = [mould for mould in self.moulds if mould.unmixed]
        left_over = [pick for pick in self.cards if not any(mould.has_place_for(pick) for mould in unmixed)]
        self.moulds = [
            m for m in self.moulds if held[m] and (m.unmixed or any(map(m.has_place_for, left_over)))
        ]
        self._weights = [held[mould] for mould in self.moulds]
        if not self.moulds:
            lines = [f"  {pick.name}: {self.why_not(pick)}" for pick in self.refused[:_REASONS_IN_AN_ERROR]]
            raise Error("\n".join(["No card of this set can be in a legal army.", *lines]))

    def _new_moulds(self, pick: Pick) -> list[Mould]:
        if known := [mould for mould in self.all_moulds if mould.has_place_for(pick)]:
            return known
        dice, tags = random.Random(0), self.pool.facts(pick).tags
        armies = []
        for mould in self.all_moulds:
            # The card may be of another faction, for which the whole army must be cast anew.
            groups = sum(group for group in self.pool.tag_groups if group & tags & mould.banned)
            recast = (
                Mould(self.judge, self.pool, mould.army, (mould.banned | groups) & ~tags) if groups else None
            )
            army = recast and recast.try_casts(dice, is_mixed=True)
            if army and (army := army if army.places(pick.card) else with_card(self, army, pick, dice)):
                armies.append(army)
        if not armies and (mended := self._mended(pick, self.moulds, dice)):
            armies.append(mended)
        return [Mould(self.judge, self.pool, army) for army in armies]
