"""Values a set of cards in rounds. Each round spends its battles where an answer is still in doubt."""

from __future__ import annotations

import random
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence

from cardwright import Error

from .. import aborts
from ..armies import Pick
from ..batches.bouts import Variant
from ..batches.jobs import Job
from . import samples
from .arena import AS_PRINTED, Arena, Effort
from .contexts import Contexts, Trial
from .norms import FEWEST_PEERS, Norm, Peer, norms
from .samples import Estimate, Sample
from .traits import Pricing, tokens_of, traits_of

FIRST_TRIALS = 64
_MOST_TRIALS = 2048
_EXTRA_TRIALS = 16_000
_TRIALS_OF_A_VERDICT = 512
_SHARPEST, _SHARP_ENOUGH = 0.0125, 0.03  # how far an interval reaches, for small worths and large
_YARDSTICKS = 16
_MOST_ABORTED = 0.05


def most_battles(cards: int) -> int:
    """Of the armies that hold so many cards, at the usual effort."""
    return (cards * FIRST_TRIALS + min(_EXTRA_TRIALS, cards * _MOST_TRIALS)) * Effort().battles


class Valuation:
    def __init__(
        self,
        arena: Arena,
        contexts: Contexts,
        pricing: Pricing,
        effort: Effort,
        wanted: Sequence[Pick],
        variant: Variant = AS_PRINTED,
    ) -> None:
        self.arena, self.contexts, self.effort, self.variant = arena, contexts, effort, variant
        self.wanted, self.pricing = list(wanted), pricing
        project = arena.runner.project(variant.version)
        self.project = project.with_cards(variant.change) if variant.change else project
        self.traits = traits_of(self.project, contexts.builders[0].shelf.picks, pricing)
        self.tokens = tokens_of(project)
        """They are valued, but are nobody's peers."""
        self.yardsticks = self._yardsticks()
        """Other cards of the game, which are valued because the set has too few of some kind."""
        self.samples: dict[Pick, Sample] = {}
        self.worths: dict[Pick, Estimate] = {}
        self.norms: dict[Pick, Norm] = {}
        self.debts: dict[Pick, Pick] = {}
        """Cards that are above their usual range only in the company of a card that is further out."""
        self._tried = dict.fromkeys([*self.wanted, *self.yardsticks], 0)
        self._rounds = 0

    def _yardsticks(self) -> list[Pick]:
        found: list[Pick] = []
        kinds = {pick: about.card.kind for pick, about in self.traits.items() if pick.card not in self.tokens}
        for kind in dict.fromkeys(kinds[pick] for pick in self.wanted if pick in kinds):
            own = [pick for pick in self.wanted if kinds.get(pick) == kind]
            if len(own) < FEWEST_PEERS:
                types = {self.traits[pick].card.type for pick in own}
                others = [pick for pick in kinds if kinds[pick] == kind and pick not in self.wanted]
                random.Random(0).shuffle(others)
                others.sort(key=lambda pick: self.traits[pick].card.type not in types)
                found += others[:_YARDSTICKS]
        return found

    def begin(self, trials: int = FIRST_TRIALS) -> None:
        self.extend(dict.fromkeys(self._tried, self.effort.trials(trials)))

    def sharpen(self, idle: frozenset[Pick] = frozenset(), extra: int = _EXTRA_TRIALS) -> None:
        """Doubles the trials of the cards in doubt until none is, or the budget is spent.

        The `idle` cards are seldom played, so no doubt about their being weak is worth settling.
        """
        budget, most = self.effort.extra_trials(extra), self.effort.trials(_MOST_TRIALS)
        while True:
            more: dict[Pick, int] = {}
            for pick in self._unsettled(idle):
                if self._tried[pick] <= min(budget, most / 2):
                    more[pick] = self._tried[pick]
                    budget -= more[pick]
            if not more:
                return
            self.extend(more)

    def _unsettled(self, idle: frozenset[Pick]) -> list[Pick]:
        """The most pressing first: those that look out of line, and then those with the widest intervals."""
        urgency = {}
        for pick in self.wanted:
            if (worth := self.worths.get(pick)) is None:
                continue
            norm, reach = self.norms.get(pick), worth.reach() - worth.slack
            if norm and pick not in self.debts and (pick not in idle or worth.interval[1] > norm.ceiling):
                # A verdict that was taken as soon as it first appeared would too often be luck.
                is_early = self._tried[pick] < self.effort.trials(_TRIALS_OF_A_VERDICT)
                if norm.is_in_doubt(worth) or (is_early and norm.verdict(worth)):
                    urgency[pick] = 1 + abs(worth.mean - norm.usual) / norm.margin / self._tried[pick]
                    continue
            wanted = min(max(abs(norm.usual if norm else worth.mean) / 2, _SHARPEST), _SHARP_ENOUGH)
            wanted = max(wanted, abs(self.gap(pick)) / 5 if norm else 0)
            if reach > wanted / max(1, self.effort.share) ** 0.5:
                urgency[pick] = min(reach, 1)
        return sorted(urgency, key=lambda pick: -urgency[pick])

    def extend(self, more: Mapping[Pick, int]) -> None:
        self._rounds += 1
        trials: dict[Pick, list[Trial]] = {}
        for done, (pick, count) in enumerate(more.items()):
            self.arena.report(f"Armies, round {self._rounds}", done, len(more))
            trials[pick] = self.contexts.trials(pick, range(self._tried[pick], self._tried[pick] + count))
            self._tried[pick] += count
        stage = f"Cards, round {self._rounds}"
        samples.play(self.arena, stage, trials, self.effort.battles, self.variant, self.samples)
        self.worths = {
            pick: sample.worth
            for pick, sample in self.samples.items()
            if sample.gains and sample.aborted_share <= _MOST_ABORTED
        }
        self.norms = self._norms()
        self.debts = self._debts()

    def peers(self) -> list[list[Pick]]:
        groups: dict[tuple[str, bool], list[Pick]] = defaultdict(list)
        for pick in self.worths:
            if pick.card not in self.tokens:
                groups[self.traits[pick].card.kind, self.contexts.is_swapped(pick)].append(pick)
        return [group for group in groups.values() if len(group) > 1]

    def _norms(self) -> dict[Pick, Norm]:
        found: dict[Pick, Norm] = {}
        for group in self.peers():
            about = ((self.worths[pick].mean, self.traits[pick]) for pick in group)
            peers = [Peer(worth, t.sort, t.cost, t.rarity, t.rank) for worth, t in about]
            found.update(zip(group, norms(peers), strict=True))
        return found

    def _debts(self) -> dict[Pick, Pick]:
        """Whoever can use a broken card looks strong too, but it is that card which needs the change."""
        above = [pick for pick, norm in self.norms.items() if self.worths[pick].mean > norm.ceiling]
        debts, culprits = {}, list[Pick]()
        for pick in sorted(above, key=lambda pick: -self.gap(pick)):
            sample = self.samples[pick]
            for other in (other for other in culprits if other.card != pick.card):
                paired = zip(sample.trials, sample.gains, strict=True)
                apart = samples.estimate(
                    [gain for trial, gain in paired if not trial.army.places(other.card)]
                )
                is_lower = apart.mean + apart.error < self.worths[pick].mean
                if is_lower and apart.mean < self.norms[pick].ceiling:
                    debts[pick] = other
                    break
            else:
                culprits.append(pick)
        return debts

    def verdict(self, pick: Pick) -> str | None:
        return None if pick in self.debts else self.norms[pick].verdict(self.worths[pick])

    def gap(self, pick: Pick) -> float:
        return self.worths[pick].mean - self.norms[pick].usual

    @property
    def judged(self) -> list[Pick]:
        return [pick for pick in self.wanted if pick in self.norms]

    @property
    def spread(self) -> float | None:
        return statistics.pstdev(map(self.gap, self.norms)) if self.judged else None

    def why_unvalued(self, pick: Pick) -> str:
        sample = self.samples[pick]
        if sample.aborting:
            return f"{sample.aborted:,} of its {sample.battles:,} battles aborted. {self.abort_reason(pick)}"
        return self.contexts.refusals.get(pick, "The rules refused each of its matchups.")

    def abort_reason(self, pick: Pick) -> str:
        bout, runner = self.samples[pick].aborting, self.arena.runner
        if bout is None:
            raise Error(f"No battle of {pick.name} aborted.")
        job = Job(bout.sides, bout.seed, self.effort.battles, 0, self.variant.version, self.variant.change)
        return aborts.described(runner, job, job.run(runner))
