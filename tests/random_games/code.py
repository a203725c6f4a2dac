"""Fills the forms with random parts of the right types."""

import re
from dataclasses import dataclass, field, replace
from random import Random

from . import forms

HOLE = re.compile(r"<([-A-Za-z][-\w. ]*)>")
NOT_SMALL = r"pool|set of number|give|expire|say|roll .* of"
MOST_LOAD = 400
SIZES = {"Cell": 100, "Unit": 6, "Gear": 4, "Mood": 4, "Player": 2}


@dataclass
class Routine:
    name: str
    parameters: list[str]
    result: str | None
    acts: bool = False
    asks_abilities: bool = False
    load: int = 1
    """Roughly how many turns its loops take, so that no nest of them makes a test slow."""


@dataclass
class Scope:
    routine: Routine
    callable: list[Routine]
    acts: bool
    exits: tuple[str, ...] = ("return",)
    names: dict[str, str] = field(default_factory=dict)
    assignable: frozenset[str] = frozenset()
    in_phrase: bool = False
    in_loop: bool = False
    load: int = 1

    def knowing(self, name, of_type, assignable=False):
        changed = self.assignable | {name} if assignable else self.assignable - {name}
        return replace(self, names={**self.names, name: of_type}, assignable=changed)


def indented(lines):
    return [f"  {line}" for line in lines]


def as_number(of_type, value):
    if of_type.startswith("set of"):
        return f"checksum({value})"
    if of_type.startswith("pool of"):
        return f"count({value}) + checksum(faces({value}))"
    return f"number({value})"


class Writer:
    def __init__(self, dice: Random, local_names, risk, small):
        self.dice, self.local_names, self.risk = dice, local_names, risk
        self.small = small
        self.has_tokens = not small and dice.random() < 0.5
        self.types = [name for name in forms.TYPES if not (small and re.search(NOT_SMALL, name))]

    def pick(self, choices, scope):
        """A form that may stand here, without its marks and with X and K settled, and the scope inside it."""
        while True:
            marks, form = re.fullmatch(r"([!@*?&^~]*)(.*)", self.dice.choice(choices), re.DOTALL).groups()
            domain = self.dice.choice(forms.DOMAINS)
            form, _, fixed = form.partition("\0")
            domain = fixed or domain
            load = scope.load * (SIZES[domain] if "*" in marks else 1)
            allowed = {
                "!": self.dice.random() < self.risk,
                "@": scope.acts and scope.load < SIZES["Cell"],
                "*": load <= MOST_LOAD,
                "?": scope.routine.asks_abilities,
                "&": scope.in_phrase,
                "^": scope.in_loop,
                "~": self.has_tokens,
            }
            if all(allowed[mark] for mark in marks) and not (self.small and re.search(NOT_SMALL, form)):
                scope.routine.load = max(scope.routine.load, load)
                form = re.sub(r"\bK\b", self.dice.choice(forms.KINDS), re.sub(r"\bX\b", domain, form))
                return re.sub(r"\bT\b", self.dice.choice(self.types), form), replace(scope, load=load)

    def filled(self, form, scope, depth, name=""):
        name = name or self.dice.choice(self.local_names)
        asking = replace(scope, acts=False)

        def part(hole):
            wanted, _, member = hole[1].partition(" with ")
            if member:
                return self.value(wanted, asking.knowing(name, member), depth)
            if wanted.startswith("asked "):
                inner = {key: found for key, found in scope.names.items() if key != name}
                return self.value(wanted.removeprefix("asked "), replace(asking, names=inner), depth)
            if wanted.endswith(" as number"):
                wanted = wanted.removesuffix(" as number")
                return as_number(wanted, self.value(wanted, scope, depth))
            if wanted == "told":
                told = self.value(self.dice.choice(self.types), asking, depth)
                return "tally_" if '"' in told else told
            if wanted == "line":
                return self.keyword()
            return self.dice.choice(forms.TEXTS) if wanted == "text" else self.value(wanted, scope, depth)

        return HOLE.sub(part, form.replace("$", name))

    def keyword(self):
        number, mood = self.dice.randrange(4), self.dice.choice(("calm", "wild", "sly"))
        return self.dice.choice(
            (
                "Alpha",
                f"Beta ({number})",
                f"Gamma {mood} & glum",
                f"Delta (-{number}, b2, 1-2)",
                "Delta (+1, a1)",
            )
        )

    def value(self, wanted, scope, depth):
        dice = self.dice
        known = [name for name, of_type in scope.names.items() if of_type == wanted]
        is_leaf = depth <= 0 or dice.random() < 0.15
        if known and dice.random() < (0.7 if is_leaf else 0.1):
            return dice.choice(known)
        if not is_leaf and dice.random() < 0.2 and (call := self.call(scope, depth - 1, wanted)):
            return call
        if not is_leaf and wanted != "edge" and dice.random() < 0.08:
            return self.filled(f"(<{wanted}> if <flag> else <{wanted}>)", scope, depth - 1)
        choices = (not is_leaf and _forms_of(wanted, forms.BRANCHES)) or _forms_of(wanted, forms.LEAVES)
        if depth < -1:
            choices = [form for form in choices if "<" not in form] or choices
        return self.filled(*self.pick(choices, scope), depth - 1)

    def call(self, scope, depth, wanted=None):
        fitting = [
            routine
            for routine in scope.callable
            if (routine.result == wanted if wanted else routine.acts)
            and (scope.acts or not routine.acts)
            and (scope.routine.asks_abilities or not routine.asks_abilities)
            and scope.load * routine.load <= MOST_LOAD
        ]
        if not fitting:
            return None
        routine = self.dice.choice(fitting)
        scope.routine.load = max(scope.routine.load, scope.load * routine.load + 1)
        return f"{routine.name}({', '.join(self.value(of, scope, depth) for of in routine.parameters)})"

    def block(self, scope, depth, length=2):
        lines = []
        for _ in range(self.dice.randint(1, length)):
            more, scope = self.statement(scope, depth)
            lines += more
        return lines

    def statement(self, scope, depth):
        choices = [form for form in forms.STATEMENTS if depth > 0 or not re.search(r"\.\.\.|<menu>", form)]
        form, inner = self.pick(choices, scope)
        if form == "<call>":
            return [self.call(scope, 1) or "nothing"], scope
        if form == "<menu>":
            items = [self._lines(*self.pick(forms.MENU_ITEMS, scope), depth)[0] for _ in range(3)]
            head = self.filled(f"<Player> {self.dice.choice(('', 'secretly '))}chooses:", scope, 1)
            ending = ["otherwise: observe(1)"] * (self.dice.random() > self.risk)
            return [head, *indented([line for item in items for line in item] + ending)], scope
        if form == "<assignment>":
            name = self.dice.choice(sorted(scope.assignable) or [""])
            form = f"{name} = <{scope.names[name]}>" if name else "nothing"
        lines, after = self._lines(form.replace("<exit>", self.dice.choice(scope.exits)), inner, depth)
        return lines, replace(after, load=scope.load)

    def _lines(self, form, scope, depth):
        name, lines = self.dice.choice(self.local_names), []
        for line in form.split("\n"):
            if line.startswith("->"):
                # Only a number that is declared as one can hold any other.
                scope = scope.knowing(name, line[3:], form.startswith("let") and line[3:] != "-3..9")
            elif line.startswith("..."):
                member = line.partition("with ")[2]
                inner = scope.knowing(name, member) if member else scope
                if "$" in form and not member:
                    inner = inner.knowing(name, "hidden")
                inner = replace(inner, in_loop=True, load=inner.load + 1) if "loop" in line else inner
                lines += indented(self.block(inner, depth - 1))
            else:
                if " choose" in line and name in scope.assignable:
                    name = f"{name}_{len(scope.names)}"
                lines.append(self.filled(line, scope, self.dice.choice((1, 2, 2, 3)), name))
        return lines, scope


def _forms_of(wanted, table):
    domain = wanted.rpartition(" ")[2]
    general = table.get(wanted.replace(domain, "X"), []) if domain in forms.DOMAINS else []
    return [*table.get(wanted, []), *(f"{form}\0{domain}" for form in general)]
