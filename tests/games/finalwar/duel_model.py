"""Exact odds of a Final War duel of passive keywords, worked out without Cardwright.

It is a second reading of the rulings in docs/games/finalwar.md, for the rules files to be checked against.
"""

import re
from collections import defaultdict
from dataclasses import astuple, dataclass
from functools import cache

NO_POISON = {"Conjured", "Demon", "Ethereal", "Undead"}
LIFELESS = {"Conjured", "Elemental", "Ethereal", "Undead"}
FEARLESS = {"Conjured", "Demon", "Undead", "Warlord"}


class Card:
    def __init__(self, block):
        _, types, stats, *lines = (line.strip(" •") for line in block.strip().splitlines())
        self.tags = set(types.split(", "))
        self.pr, self.health = map(int, re.findall(r"\d+", stats))
        self.text = "\n".join(lines).replace("Last, ", "Last\n").replace(" (Triple", "\nTriple")

    def has(self, pattern):
        return re.search(f"^{pattern}", self.text, re.MULTILINE)

    def chance(self, name):
        found = self.has(rf"{name} \(.*?(\d+)(?:-(\d+)|\+)\)")
        return (
            (int(found[2] or 12) - int(found[1]) + 1) / 12 if found else float(bool(self.has(name + r" \(")))
        )

    def reaches(self, name, other):
        found = self.has(rf"{name} \(up to PR (\d+)")
        return bool(found) and other.pr <= int(found[1])

    def immune(self, threat):
        own = self.has(rf"(Reprisal \({threat}|{threat} Damage)")
        return own or self.has(f"Immune to:.*{threat}") or (threat == "Poison" and self.tags & NO_POISON)

    def applies(self, name, other, opening):
        for ending in re.findall(f"^{name}(.*)", self.text, re.MULTILINE):
            if not ending or (opening if "1st" in ending else other.tags & set(re.findall(r"\w+", ending))):
                return True
        return False

    def suffers(self, points, element):
        if element and self.immune(element):
            return 0
        weakness = element and self.has(rf"Vulnerable to [^(]*{element}.*")
        return (2 * points if "double" in weakness[0] else points + 1) if weakness else points


@dataclass
class Body:
    health: int
    gone: bool = False
    doomed: bool = False
    poisoned: bool = False
    deadly: bool = False
    scarred: bool = False
    sluggish: bool = False
    tried: bool = False
    phase: int | None = None

    def lose(self, points, element):
        self.scarred |= bool(points and element)
        lost = min(points, self.health)
        self.health -= lost
        return lost


class Step:
    """One run of a step of the duel, along a given path of yes-or-no outcomes."""

    def __init__(self, cards, state, path):
        self.cards, self.bodies = cards, [Body(*body) for body in state]
        self.path, self.taken, self.weight, self.forks = path, [], 1.0, []

    def happens(self, chance):
        if not 0 < chance < 1:
            return chance >= 1
        if len(self.taken) >= len(self.path):
            self.forks.append([*self.taken, False])
        outcome = self.path[len(self.taken)] if len(self.taken) < len(self.path) else True
        self.taken.append(outcome)
        self.weight *= chance if outcome else 1 - chance
        return outcome

    def flee(self, name):
        if not any(body.gone for body in self.bodies):
            for card, body in zip(self.cards, self.bodies, strict=True):
                body.gone = self.happens(card.chance(name))

    def start_round(self):
        for card, body, foe in zip(self.cards, self.bodies, self.cards[::-1], strict=True):
            afraid = foe.reaches("Fear", card) and not card.tags & FEARLESS and not card.immune("Fear")
            late = body.sluggish or afraid or card.has("Attack Last")
            body.phase, body.sluggish = 2 if late else 0 if card.has("First Strike") else 1, False

    def attack(self, side, opening, initiative):
        card, foe, body = self.cards[side], self.cards[1 - side], self.bodies[side]
        body.phase = None
        names = enumerate(("Attack Twice", "Attack Thrice"), 2)
        for _ in range(max([1] + [n for n, name in names if card.applies(name, foe, opening)])):
            stab = opening and side == initiative and card.has(r"Backstab \(\+(\d)")
            stab = int(stab[1]) if stab else 0
            easy = foe.has(r"Enemy Bonus to Hit \((\d+)")
            needed = min(11, card.pr + stab + (int(easy[1]) if easy else 0))
            needed = 12 if card.applies("Automatic Hit", foe, opening) else needed
            if self.happens(needed / 12):
                self.hit(side, opening, needed > 1 and self.happens((1 + stab // 2) / needed))
        body.doomed |= bool(card.has("Slain After Attacking"))
        self.bury()

    def hit(self, side, opening, critical):
        card, foe = self.cards[side], self.cards[1 - side]
        body, victim = self.bodies[side], self.bodies[1 - side]
        names = enumerate(("Double Damage", "Triple Damage"), 2)
        points = max([1] + [n for n, name in names if card.applies(name, foe, opening)]) + critical
        element = (card.has("(Fire|Acid) Damage") or [None, None])[1]
        points = min(foe.suffers(points, element), 1 if foe.has("Invulnerable") else 99)
        if not points:
            return
        lost = victim.lose(points, element)
        victim.doomed |= critical and not foe.has("Invulnerable") and self.happens(1 / 12)
        victim.doomed |= bool(card.has("Turn to Stone")) and foe.pr <= card.pr and "Ethereal" not in foe.tags
        if not foe.immune("Poison"):
            victim.poisoned |= card.reaches("Poison", foe) and self.happens(card.chance("Poison"))
            victim.deadly |= card.reaches("Deadly Poison", foe) and self.happens(card.chance("Deadly Poison"))
        if card.reaches("Paralyze", foe) and not foe.tags & LIFELESS:
            victim.phase, victim.sluggish = None, True
        reprisal = foe.has(r"Reprisal \((\w+)")
        if card.has("Energy Drain") and not reprisal and not foe.tags & LIFELESS:
            body.health = card.health
        if reprisal and not card.immune("Reprisal") and not card.immune(reprisal[1]):
            if reprisal[1] == "Poison":
                body.poisoned = True
            elif lost:
                body.lose(card.suffers(lost, reprisal[1]), reprisal[1])

    def bury(self):
        for side, (card, body) in enumerate(zip(self.cards, self.bodies, strict=True)):
            if not body.gone and (body.doomed or not body.health):
                rises = not body.tried and self.happens(card.chance("Resurrect"))
                risen = Body(card.health, scarred=body.scarred, tried=True, phase=3)
                self.bodies[side] = risen if rises else Body(0, gone=True)

    def end_round(self):
        for card, body in zip(self.cards, self.bodies, strict=True):
            body.lose(card.suffers(1, "Poison") if body.poisoned else 0, "Poison")
            body.doomed |= body.deadly
        self.bury()
        for card, body in zip(self.cards, self.bodies, strict=True):
            body.phase = None
            if card.has("Regenerate") and not body.scarred:
                body.health = card.health
        self.flee("Hit & Run")


def duel_odds(first, second):
    """(first wins, second wins, draw) for two card blocks."""
    cards = (Card(first), Card(second))

    @cache
    def outcomes(state, name, *arguments):
        reached, paths = defaultdict(float), [[]]
        while paths:
            step = Step(cards, state, paths.pop())
            getattr(step, name)(*arguments)
            reached[tuple(map(astuple, step.bodies))] += step.weight
            paths += step.forks
        return reached

    def spread(weights, follow):
        reached = defaultdict(float)
        for state, weight in weights.items():
            for after, chance in follow(state).items():
                reached[after] += weight * chance
        return reached

    @cache
    def rest_of_round(state, opening, initiative, last):
        bodies = [Body(*body) for body in state]
        waiting = [side for side in (0, 1) if bodies[side].phase is not None]
        if not waiting or any(body.gone for body in bodies):
            return outcomes(state, "end_round")
        phase = min(bodies[side].phase for side in waiting)
        waiting = [side for side in waiting if bodies[side].phase == phase]
        turn = 1 - last[0] if last and last[1] == phase else initiative
        side = turn if turn in waiting else 1 - turn
        attacked = outcomes(state, "attack", side, opening, initiative)
        return spread(attacked, lambda after: rest_of_round(after, opening, initiative, (side, phase)))

    @cache
    def whole_round(state, opening, initiative):
        return spread(
            outcomes(state, "start_round"), lambda ready: rest_of_round(ready, opening, initiative, None)
        )

    result = [0.0, 0.0, 0.0]
    for initiative, weight in enumerate(initiative_odds(cards)):
        states = outcomes(tuple(astuple(Body(card.health)) for card in cards), "flee", "Fearful")
        for number in range(101):
            if number:
                states = spread(states, lambda state, n=number, i=initiative: whole_round(state, n == 1, i))
            for state, chance in states.items():
                gone = [Body(*body).gone for body in state]
                if any(gone) or number == 100:
                    result[2 if gone[0] == gone[1] else gone.index(False)] += weight * chance
            states = {state: chance for state, chance in states.items() if not any(body[1] for body in state)}
    return tuple(result)


def initiative_odds(cards):
    dice = [2 if card.has("Camouflage") else 1 for card in cards]
    first, second = ([(face**n - (face - 1) ** n) for face in range(1, 13)] for n in dice)
    wins = [sum(a[i] * sum(b[:i]) for i in range(12)) for a, b in ((first, second), (second, first))]
    return [count / sum(wins) for count in wins]
