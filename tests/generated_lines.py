"""Makes Final War lines from parts. Each part is one meaning, with several wordings of it."""

from dataclasses import dataclass, replace

TRIGGERS = [
    ["At the start of each round, ", "At the beginning of every round, ", "Start of round: "],
    ["At the end of each round, ", "End of round: ", "Whenever a round ends, "],
    ["At the start of the combat, ", "At the start of battle, ", "When the fight begins, "],
    ["When this hits, ", "Whenever this creature hits, ", "Each time this model scores a hit, "],
    ["When this takes damage, ", "Whenever this is damaged, ", "After this creature suffers damage, "],
    ["As an action, ", "Action: ", "Instead of attacking, "],
]
LIMITS = [[""], ["Once per round, ", "Once each round, "], ["Twice per combat, ", "Two times per battle, "]]
# Each condition is given as it is, and then negated.
CONDITIONS = [
    (
        ["if this is damaged, ", "if this creature is wounded, "],
        ["if this is not damaged, ", "if this isn't damaged, "],
    ),
    (
        ["if there is a Chaotic enemy, ", "if there are any Chaotic enemies, "],
        ["if there is no Chaotic enemy, ", "if there are no Chaotic enemies, "],
    ),
]
SIDES = {"friendly": ("friendly creature", "ally", "allies"), "enemy": ("enemy creature", "enemy", "enemies")}
TARGETS = [
    ["each {long}", "every {short}", "all {plural}"],
    ["a random {long}", "one {short} at random"],
    ["target {long}", "one {short} of your choice", "any {long}"],
    ["each damaged {long}", "all wounded {plural}"],
]
EFFECTS = [
    ["deal {n} damage to {who}", "inflict {word} damage on {who}", "deal {n} points of damage to {who}"],
    ["heal {who} by {n}", "restore {n} Health to {who}", "remove {word} damage from {who}"],
    [
        "give {who} +{n} PR until the end of the round",
        "give +{n} PR to {who} this round",
        "until end of round, add {n} to the PR of {who}",
    ],
]
NUMBERS = {2: "two", 3: "three", 4: "four"}


@dataclass(frozen=True)
class Line:
    limit: int
    trigger: int
    condition: int | None
    is_negated: bool
    effect: int
    target: int
    side: str
    number: int

    def worded(self, dice):
        long, short, plural = SIDES[self.side]
        who = dice.choice(TARGETS[self.target]).format(long=long, short=short, plural=plural)
        effect = dice.choice(EFFECTS[self.effect]).format(n=self.number, word=NUMBERS[self.number], who=who)
        condition = "" if self.condition is None else dice.choice(CONDITIONS[self.condition][self.is_negated])
        return f"{dice.choice(LIMITS[self.limit])}{dice.choice(TRIGGERS[self.trigger])}{condition}{effect}."

    def changed(self):
        """The same line with another number, another side, and if it has a condition, its opposite."""
        yield replace(self, number=next(n for n in NUMBERS if n != self.number))
        yield replace(self, side=next(side for side in SIDES if side != self.side))
        if self.condition is not None:
            yield replace(self, is_negated=not self.is_negated)


def random_line(dice):
    def one_of(parts):
        return dice.randrange(len(parts))

    return Line(
        one_of(LIMITS),
        one_of(TRIGGERS),
        dice.choice([None, one_of(CONDITIONS)]),
        dice.random() < 0.5,
        one_of(EFFECTS),
        one_of(TARGETS),
        dice.choice(list(SIDES)),
        dice.choice(list(NUMBERS)),
    )
