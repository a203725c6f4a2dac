"""A random game: many independent trials, of which a die or the option `trial` picks one for each battle."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather

from . import forms
from .code import Routine, Scope, Writer, indented

FRAME = Path(__file__).with_name("frame.rules")
GRIDS = (
    "square grid Cell: 3 by 4",
    "square grid Cell: 8 by 8",
    "hex grid Cell: 17, 16, 17, 16",
    "square grid Cell: 13 by 10",
)
KEYWORDS = {
    "Alpha": {},
    "Beta ({amount_: 0..9})": {"amount_": "number"},
    "Gamma {kinds_: list of Mood}": {"kinds_": "set of Mood"},
    "Delta ({bonus_: signed number}, {cell_: Cell}[, {odds_: range of d3 = 1..3}])": {
        "bonus_": "number",
        "cell_": "Cell",
        "odds_": "set of number",
    },
}
# The lines of a random card may break these rules of the card checker, and are then left out.
REFUSALS = {"duplicate-line", "unknown-pronoun", "ambiguous-pronoun", "ambiguous-line"}


@dataclass(frozen=True)
class Recipe:
    seed: int
    trials: int
    risk: float
    """How readily a form that may fault is used."""
    small: bool = False
    """Whether it keeps to what a specialised build can play in vector lanes."""

    def written(self, folder):
        """Writes the game into the folder, and gives its project and two sides."""
        author = Author(self)
        (folder / "chaos.rules").write_text(author.rules(), "utf-8")
        lines, refused = author.cards(), set()
        while True:
            lines = [line for number, line in enumerate(lines, 1) if number not in refused]
            (folder / "chaos.cards").write_text("\n".join(lines), "utf-8")
            project = cached_project(gather([str(folder)]))
            if not (refused := {found.line for found in project.diagnostics if found.code in REFUSALS}):
                return project, author.sides()


class Author:
    def __init__(self, recipe):
        self.recipe, self.dice = recipe, Random(recipe.seed)
        self.names = self.dice.sample(forms.NAMES, len(forms.NAMES))
        self.writer = Writer(self.dice, [self.names.pop() for _ in range(14)], recipe.risk, recipe.small)
        self.units = 7 if recipe.small else self.dice.choice((8, 8, 64, 70, 130))
        self.routines, self.events, self.values, self.lines = [], [], [], []

    def rarely(self, chance):
        return not self.recipe.small and self.dice.random() < chance

    def rules(self):
        dice, frame = self.dice, FRAME.read_text("utf-8")
        sizes = {"UNITS": self.units, "OFFERS": dice.choice((4, 64, 200))}
        for word, text in {"GRID": GRIDS[0] if self.recipe.small else dice.choice(GRIDS), **sizes}.items():
            frame = frame.replace(word, str(text))
        if self.recipe.small:
            # Neither silence nor the trail of hidden moves fits in vector lanes.
            frame = frame.replace("  silenced", "  # silenced").replace("memory 1024", "memory 32")
            frame = frame.replace(" seen by owner", "").replace(" seen by nobody", "")
        self.lines = [frame]
        if self.writer.has_tokens:
            self.lines.append(FRAME.with_name("tokens.rules").read_text("utf-8"))
        for domain in (*forms.DOMAINS, "Tag", "number"):
            self.lines.append(
                f"function checksum(s: set of {domain}): number = sum of number(m) + 1 for m in s"
            )
        for domain in forms.DOMAINS:
            self.lines.append(f"function some(m: maybe {domain}): {domain} = {domain}(0) if m is none else m")
        self.tables()
        for declare in (
            [self.function] * 4 + [self.value, self.function] * 3 + [self.event, self.procedure] * 3
        ):
            declare()
        for pattern, slots in KEYWORDS.items():
            self.keyword(pattern, slots)
        self.vocabulary()
        self.lines += [line for _ in range(3) for line in self.handler({}, False)]
        self.trials()
        return "\n".join(self.lines) + "\n"

    def tables(self):
        sign, divisor = self.dice.choice("+-*"), self.dice.choice(("3", "(-2)", "(c.row - 2)", "number(m)"))
        divisor = divisor if self.dice.random() < self.recipe.risk * 3 else "3"
        self.lines += [
            f"table slope(c: Cell, m: Mood): number = (c.column {sign} number(m) * 200) / {divisor}",
            "table near(c: Cell): set of Cell =",
            f"  every o in Cell where o.row {sign} c.column == slope(c, calm)",
            "table after(c: Cell): maybe Cell = first(every o in near(c) where o > c)",
        ]
        if self.recipe.small:
            self.lines = [line.replace("table ", "function ") for line in self.lines]
        self.routines += [
            Routine("slope", ["Cell", "Mood"], "number"),
            Routine("near", ["Cell"], "set of Cell"),
            Routine("after", ["Cell"], "maybe Cell"),
        ]

    def begin(self, parameters, result, acts=False):
        """A new routine, the scope of its body, and its name and parameters as they are declared."""
        routine = Routine(self.names.pop(), parameters, result, acts, len(self.routines) > 6)
        scope = Scope(routine, self.routines[:], acts, (f"return <{result}>" if result else "return",))
        names = self.dice.sample(self.writer.local_names, len(parameters))
        for name, of_type in zip(names, parameters, strict=True):
            scope = scope.knowing(name, of_type, assignable=True)
        self.routines.append(routine)
        return routine, scope, f"{routine.name}({', '.join(map('{}: {}'.format, names, parameters))})"

    def types(self, most):
        return self.dice.choices(self.writer.types, k=self.dice.randint(0, most))

    def body(self, scope, depth=1, length=3):
        lines = []
        for _ in range(self.dice.randint(0, length)):
            more, scope = self.writer.statement(scope, depth)
            lines += more
        return indented([*lines, self.writer.filled(scope.exits[0], scope, 2)])

    def recursion(self, routine, scope):
        """A call of the routine by itself, which ends since its first parameter falls."""
        counter = next(iter(scope.names))
        rest = "".join(f", <{of_type}>" for of_type in routine.parameters[1:])
        call = self.writer.filled(f"{routine.name}({counter} - 1{rest})", scope, 1)
        return [f"  if {counter} in 1..3: {'return ' * bool(routine.result)}{call}"]

    def function(self):
        routine, scope, head = self.begin(["number", *self.types(2)], self.dice.choice(self.writer.types))
        again = self.recursion(routine, scope) if self.rarely(0.25) else []
        self.lines += [f"function {head}: {routine.result}:", *again, *self.body(scope, 2)]

    def procedure(self):
        routine, scope, head = self.begin(
            ["number", *self.types(2)], self.dice.choice((None, *self.writer.types)), True
        )
        again = self.recursion(routine, scope) if self.rarely(0.4) else []
        giving = f" giving {routine.result}" if routine.result else ""
        self.lines += [f"to {head}{giving}:", *again, *self.body(scope, 2)]

    def value(self):
        result = self.dice.choice(("number", "number", "number", "flag", "set of Cell", "maybe Unit"))
        routine, scope, head = self.begin(["Unit", *self.dice.choice(([], ["Unit"], self.types(1)))], result)
        base = self.dice.choice(
            (f"<{result}>", {"number": f"{next(iter(scope.names))}.Might"}.get(result, f"<{result}>"))
        )
        shown = self.dice.choice(("", ' shown as "worth"'))
        self.lines.append(
            f"value {head}: {result}{shown} = {self.writer.filled(base, scope, self.dice.randrange(3))}"
        )
        routine.load += 3
        self.values.append(routine)

    def event(self):
        routine, scope, head = self.begin(
            [self.dice.choice(("Unit", "Unit", "maybe Unit")), *self.types(2)], None, True
        )
        told = " ".join(f"{{{name}}}" for name in scope.names)
        self.lines += [f'event {head} says "{told}":', *self.body(scope, 1, 2)]
        routine.result, routine.load = "flag", routine.load + 8
        self.events.append(routine)

    def phrase_scope(self, slots, callable_, acts, exits=("return",)):
        routine = Routine("", [], None, acts, len(callable_) > 6)
        return Scope(routine, callable_, acts, exits, dict(slots), in_phrase=True, load=5)

    def pattern(self, hook, scope, assignable=False):
        words, names = [], self.dice.sample(self.writer.local_names, len(hook.parameters))
        for name, of_type in zip(names, hook.parameters, strict=True):
            fixed = {"number": ["1"], "flag": ["true"], "Mood": ["calm"], "Unit": ["Red"]}.get(of_type, [])
            own = ["this"] * 4 * (scope.in_phrase and of_type in ("Unit", "maybe Unit"))
            words.append(self.dice.choice([name, name, "_", *fixed, *own]))
            scope = scope.knowing(name, of_type, assignable) if words[-1] == name else scope
        return f"{hook.name}({', '.join(words)})", scope

    def handler(self, slots, in_phrase=True, memory=()):
        """It uses only what was declared before its hook, so that no chain is endless."""
        dice, writer = self.dice, self.writer
        stage = dice.choice(("on", "before", "change", "change"))
        hook = dice.choice(self.values if stage == "change" else self.events)
        exits = ("return", "cancel") if stage == "before" else ("return",)
        scope = self.phrase_scope(slots, self.routines[: self.routines.index(hook)], stage != "change", exits)
        pattern, scope = self.pattern(hook, replace(scope, in_phrase=in_phrase), stage == "before")
        guard = writer.filled(dice.choice(("", " if <flag>")), scope, dice.randrange(3))
        head = f"{stage} {pattern}{dice.choice(('', '', ' at 1', ' at -1'))}{guard}:"
        if stage != "change":
            remembered = [f"  {writer.filled(form, scope, 1)}" for form in memory]
            return [head, *remembered, *indented(writer.block(scope, 1, 3))]
        ways = {
            "number": ("add", "add", "subtract", "multiply by", "at least", "at most"),
            "set of Cell": ("add", "subtract"),
        }
        operand = writer.value(hook.result, scope.knowing("result", hook.result), dice.randrange(3))
        return [f"{head} {dice.choice(('set to', *ways.get(hook.result, ())))} {operand}"]

    def keyword(self, pattern, slots):
        dice, writer, memory = self.dice, self.writer, ()
        clauses = ["stacks"] * (dice.random() < 0.5)
        if dice.random() < 0.5:
            clauses += ["remember seen_: -2..5", "remember spent_: flag"]
            slots = {**slots, "seen_": "number", "spent_": "flag"}
            memory = ("seen_ = (seen_ + <number> mod 3) mod 6", "spent_ = not spent_")
        for _ in range(dice.randint(1, 3)):
            clauses += self.handler(slots, True, memory)
        if dice.random() < 0.4:
            scope = self.phrase_scope(slots, self.routines[:-2], True)
            pattern_, scope = self.pattern(Routine("turn", ["Unit"], None), scope)
            clauses.append(
                writer.filled(f"offer {pattern_} if <asked flag> preferring <asked number>:", scope, 1)
            )
            clauses += indented(writer.block(replace(scope, routine=Routine("", [], None)), 1))
        if pattern != "Alpha" and self.rarely(0.4):
            scope = self.phrase_scope(slots, self.routines[:6], False)
            clauses.append(writer.filled('grants "Alpha" to <set of Unit> if <flag>', scope, 1))
        # A line that gives itself would never end.
        own = f'give "{pattern.split()[0]}'
        earlier = [f'give "{other.split()[0]}' for other in list(KEYWORDS)[list(KEYWORDS).index(pattern) :]]
        clauses = [
            line.partition("give ")[0] + "nothing" if any(word in line for word in (own, *earlier)) else line
            for line in clauses
        ]
        self.lines += [f'keyword "{pattern}":', *indented(clauses)]

    def vocabulary(self):
        fill, early = self.writer.filled, self.routines[:6]
        asking = self.phrase_scope({"n_": "number"}, early, False)
        for word in ("one", "two"):
            acting = self.phrase_scope({"n_": "number", "whom_": "set of Unit"}, self.routines[:-4], True)
            acting = replace(acting, routine=Routine("", [], None))
            hook = self.dice.choice(self.events[1:])
            pattern, heard = self.pattern(hook, self.phrase_scope({}, early, False))
            self.lines += [
                fill(f'condition "omen {word} {{n_: number}}" = <flag>', asking, 2),
                fill(f'quality "{word}ish {{n_: number}}" = <flag>', asking.knowing("piece", "Unit"), 2),
                f'effect "work {word} {{n_: amount}} on {{targets_: target}}":',
                *(
                    fill(f"  {clause}", asking, 1)
                    for clause in ("needs <flag> or can(targets_)", "worth <number>")
                ),
                "  let whom_ = targets_",
                "  sum_kept = sum_kept mod 50 + n_",
                *indented(self.writer.block(acting, 1, 3)),
                fill(
                    f'trigger "when {word} happens" = {self.dice.choice(("", "before "))}{pattern} '
                    "with it = <Unit>, sum_kept = <number> if <flag>",
                    heard,
                    1,
                ),
            ]
        self.lines += [
            'amount "that much" = sum_kept mod 9',
            'cost "pay {n_: number}":\n  needs fuel >= n_\n  fuel = max(0, fuel - n_)',
        ]

    def trials(self):
        for number in range(1, self.recipe.trials + 1):
            scope = Scope(Routine("", [], None, True, True), self.routines, True)
            self.lines += [f"to trial_{number}:", *self.body(scope, 2, 7)]
        self.lines += [f"die trials: 1..{self.recipe.trials}", "to run_trial(chosen: number):"]
        self.lines += [f"  if chosen == {n}: trial_{n}" for n in range(1, self.recipe.trials + 1)]
        scope = Scope(Routine("", [], None), self.routines[:3], False)
        for routine in (*self.events, *self.values):
            call = self.writer.call(
                replace(
                    scope,
                    routine=Routine("", [], None, True, True),
                    acts=True,
                    callable=[replace(routine, load=1)],
                ),
                0,
                routine.result,
            )
            self.lines.append(f"  if (trace + chosen) mod 3 == {self.dice.randrange(3)}:")
            self.lines += [
                f"    let got = {call}",
                f"    observe({'checksum' if 'set' in routine.result else 'number'}(got))",
            ]
        self.lines += [
            "  if chosen mod 2 == 0:",
            "    Player(0) chooses:",
            "      any turn(Unit(chosen mod count(Unit)))",
            "      otherwise: nothing",
        ]

    def sentence(self):
        pick = self.dice.choice

        def word():
            return pick(("one", "two"))

        def effect():
            target = pick(
                (
                    "this",
                    "it",
                    "each ally",
                    "a random enemy",
                    "an ally of your choice",
                    f"{word()}ish 2 enemies",
                )
            )
            if self.dice.random() < 0.35:
                return f"{target} gains {pick((self.writer.keyword(), given))} until {pick(('calm', 'wild'))}"
            return f"work {word()} {pick(('1', '3', 'that much'))} on {target}"

        given = f'"When {word()} happens, work one that much on this"'
        opening = pick(("", "", f"if omen {word()} 2, ", "you may ", "pay 2 to "))
        trigger = pick((f"when {word()} happens", f"when {word()} happens", "as an action"))
        return pick(
            (
                f"{pick(('', 'twice, '))}{trigger}, {opening}{effect()}{pick(('', '. ' + effect()))}",
                f"{trigger}: {effect()}",
                f"{pick(('', f'while omen {word()} 1, '))}{pick(('other allies', 'enemies'))} have "
                f"{pick((self.writer.keyword(), given))}",
            )
        )

    def cards(self):
        dice = self.dice

        def bullets(indent):
            if self.recipe.small:
                return [f"  • {self.writer.keyword()}"] * (indent == "  " and "Unit" in lines[-2])
            made = (dice.choice((self.writer.keyword, self.sentence))() for _ in range(dice.randrange(3)))
            return [f"{indent}• {line}" for line in made]

        lines = ["game chaos"]
        if self.writer.has_tokens:
            lines += ["card Spark\n  Wisp\n  Glow 1\n  • Flickers", "card Ember\n  Wisp\n  Glow 4"]
        for letter in "ABCD":
            lines += [f"card Unit {letter}", f"  {dice.choice(('Fighter', 'Brute, Red', 'Fighter, Blue'))}"]
            extra = dice.choice(("", ", Temper wild, Winged yes", ", Reach endless"))
            lines += [f"  Might {dice.randrange(10)}{extra}", *bullets("  ")]
            if letter in "AC":
                lines += ["  face Young", *bullets("    "), "  face Old", "    Might 9", *bullets("    ")]
        for name in ("Item", "Banner"):
            lines += [f"card Some {name}", f"  {name}", f"  Cost {dice.choice((0, 5, 999))}", *bullets("  ")]
        return [*lines, "card Pawn", "  Fighter", "  Might 1", ""]

    def sides(self):
        pawns = ["Pawn"] * (self.units - 6 if self.rarely(0.15) else 0)
        return [["Unit A", "Unit B", "Some Item"], [*pawns, "Unit C", "Unit D", "Unit B", "Some Banner"]]
