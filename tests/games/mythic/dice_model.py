"""The best mean of an attack roll, by trying every boost that the rulebook allows, one die at a time."""

from functools import cache
from itertools import permutations, product


def best_mean(dice, defense, vitality, impact):
    def boosts(values):
        for giver, taker in permutations(range(len(values)), 2):
            yield tuple(sorted(v + (i == taker) for i, v in enumerate(values) if i != giver))

    def over_rolls(count, outcome):
        return sum(outcome(faces) for faces in product(range(6), repeat=count)) / 6**count

    @cache
    def after_rerolls(values, stuck):
        final = [*values, *[5] * stuck]
        wounds = sum(v >= defense for v in final) + (impact and any(v >= defense + 2 for v in final))
        return max([min(vitality, wounds), *(after_rerolls(boosted, stuck) for boosted in boosts(values))])

    def reroll(values, count):
        kept = [v for v in values if v != 5] + [5] * (values.count(5) - count)
        return over_rolls(
            count,
            lambda faces: after_rerolls(tuple(sorted(kept + [5 + f for f in faces if f])), faces.count(0)),
        )

    @cache
    def before_rerolls(values):
        now = [reroll(values, count) for count in range(values.count(5) + 1)]
        return max(now + [before_rerolls(boosted) for boosted in boosts(values)])

    return over_rolls(dice, lambda faces: before_rerolls(tuple(sorted(f for f in faces if f))))
