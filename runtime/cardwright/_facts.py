"""Reads facts about a battle, such as "Gorgons has damage 2". Positions and scenarios are made of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .contract.catalog import Audience, DomainSort, Field, Shape, ValueType
from .contract.codes import MOST_ALIKE_DICE
from .contract.errors import Error
from .contract.layout import Cells, Variables, members
from .contract.names import fold, fold_word, spoken, suggest
from .contract.tokens import as_it_stands
from .contract.variables import KindVariable, Veil, position_variable

if TYPE_CHECKING:
    from .contract.match import Match

_FLAGS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_NUMBER = re.compile(r"[+-]?\d{1,10}")


@dataclass(frozen=True)
class Thing:
    domain: str
    number: int


@dataclass(frozen=True)
class Property:
    """Something that can be read, and perhaps set, about a thing or the battle."""

    name: str
    type: ValueType
    read: Callable[[Variables], int]
    write: Callable[[dict[str, list[int]], int], None] | None = None


@dataclass(frozen=True)
class Fact:
    subject: str
    property: Property
    value: int
    counts: bool = False  # the value is the size of a set
    negated: bool = False

    def holds(self, variables: Variables) -> bool:
        actual = self.property.read(variables)
        return ((actual.bit_count() if self.counts else actual) == self.value) != self.negated


Extras = Callable[[Thing | None], list[Property]]


def read_value(text: str, value_type: ValueType, names: list[str]) -> int:
    """A typed value of a field or an option."""
    text = fold(text).strip('"')
    shape = value_type["shape"]
    if shape == Shape.NUMBER:
        if not _NUMBER.fullmatch(text):
            raise Error(f'"{text}" is not a whole number.')
        return int(text)
    if shape == Shape.FLAG:
        if text not in _FLAGS:
            raise Error(f'"{text}" is not true or false.')
        return _FLAGS[text]
    if shape in (Shape.SET, Shape.POOL):
        parts = [] if text in ("nothing", "") else re.split(r" \+ " if " + " in text else r"(?<=\S)\+", text)
        listed = [read_value(part, {"shape": Shape.MEMBER, "of": ""}, names) for part in parts]
        if -1 in listed or (shape == Shape.POOL and max(listed, default=0) > 15):
            raise Error(f'"{text}" cannot stand here.')
        return (
            sum(1 << m for m in set(listed))
            if shape == Shape.SET
            else sum(1 << 8 * m for m in listed[:MOST_ALIKE_DICE])
        )
    folded = [fold_word(name) for name in names]
    if fold_word(text) in folded:
        return folded.index(fold_word(text))
    if text == "none":
        return -1
    raise Error(f'There is no "{text}". {suggest(text, names)}')


class FactReader:
    def __init__(self, match: Match, extras: Extras | None = None) -> None:
        self._match = match
        self._extras = extras
        self.things: dict[str, list[Thing]] = {}
        domains = match.catalog["domains"]
        for domain in sorted(domains, key=lambda name: domains[name]["sort"] != DomainSort.KIND):
            if domains[domain]["sort"] not in (DomainSort.NUMBER, DomainSort.CARDS, DomainSort.INTERNAL):
                for number, name in enumerate(match.names(domain)):
                    self.things.setdefault(fold(name), []).append(Thing(domain, number))

    def thing(self, text: str) -> Thing:
        found = self._things(text)
        if not found:
            raise Error(f'Nothing in this battle is called "{text}". {suggest(text, self._all_names())}')
        return found[0]

    def _all_names(self) -> list[str]:
        return [self._match.names(thing.domain)[thing.number] for thing, *_ in self.things.values()]

    def _things(self, text: str) -> list[Thing]:
        text = fold(text)
        for spelling in (text, text.removesuffix(" #1"), text.removeprefix('"').removesuffix('"')):
            if spelling in self.things:
                return self.things[spelling]
        return []

    def read(self, line: str) -> list[Fact]:
        """A name may hold "is" or "has", so each of them is tried as the verb."""
        text = " ".join(line.split())
        errors: list[tuple[bool, Error]] = []
        for verb in re.finditer(r" (has|have|is|are) ", text, re.IGNORECASE):
            subject, rest = text[: verb.start()], fold(text[verb.end() :])
            try:
                return self._has(subject, rest) if verb[1].lower()[0] == "h" else self._is(subject, rest)
            except Error as error:
                errors.append((not self._things(subject), error))
        if errors:
            raise min(errors, key=lambda found: found[0])[1]
        if fold(text).endswith((" wins", " loses")):
            raise Error(f'"{text}" is not a fact. Name the winner by seat, as in "expect Player 1 wins".')
        raise Error(
            f'"{text}" is not a fact. Write "NAME has FIELD VALUE", "NAME is FLAG" or "FIELD is VALUE".'
        )

    def give(self, line: str, variables: dict[str, list[int]]) -> None:
        """Makes a fact true."""
        for fact in self.read(line):
            if fact.property.write is None or fact.counts or fact.negated:
                raise Error(f'"{line}" can be expected, but not given.')
            fact.property.write(variables, fact.value)

    def _subjects(self, text: str) -> list[tuple[str, list[Thing]]]:
        names = [text] if self._things(text) else text.split(" + ")
        return [(name, self._things(name) or [self.thing(name)]) for name in names]

    def _has(self, subject: str, rest: str) -> list[Fact]:
        facts = []
        for name, things in self._subjects(subject):
            known = {p.name: p for thing in reversed(things) for p in self._properties(thing)}
            claims: list[str] = []
            for part in rest.split(", "):
                if claims and not any(part.startswith(f"{start} ") for start in known):
                    claims[-1] += f", {part}"
                else:
                    claims.append(part)
            for claim in claims:
                starts = [start for start in known if claim.startswith(f"{start} ")]
                if not starts:
                    field = claim.rpartition(" ")[0] or claim
                    raise Error(f'{name} has no field "{field}" followed by a value. {suggest(field, known)}')
                start = max(starts, key=len)
                facts.append(self._fact(name, known[start], claim[len(start) + 1 :]))
        return facts

    def _is(self, subject: str, rest: str) -> list[Fact]:
        negated = rest.startswith("not ")
        rest = rest.removeprefix("not ")
        of_battle = {found.name: found for found in self._properties(None)}
        if fold_word(subject) in of_battle:
            return [self._fact("the battle", of_battle[fold_word(subject)], rest, negated)]
        if " + " not in subject and not self._things(subject):
            hint = suggest(subject, [*of_battle, *self._all_names()])
            raise Error(f'Nothing in this battle is called "{subject}". {hint}')
        facts = []
        for name, things in self._subjects(subject):
            found = [p for thing in reversed(things) for p in self._properties(thing)]
            flags = {p.name: p for p in [*self._marks(things[0]), *found] if p.type["shape"] == Shape.FLAG}
            zones = [p for p in found if p.name == "zone"]
            if fold_word(rest) in flags:
                facts.append(Fact(name, flags[fold_word(rest)], int(not negated)))
            elif rest.startswith("in ") and zones:
                facts.append(self._fact(name, zones[-1], rest[3:], negated))
            else:
                raise Error(f'{name} cannot be "{rest}". {suggest(rest, flags)}')
        return facts

    def _fact(self, subject: str, found: Property, text: str, negated: bool = False) -> Fact:
        shape, domain = found.type["shape"], found.type["of"]
        if shape == Shape.SET and domain != "number" and _NUMBER.fullmatch(text):
            return Fact(subject, found, int(text), True, negated)
        if shape == Shape.ZONE:
            zones = self._match.zone_names(domain)
            names = [zones.get(number, "") for number in range(max(zones, default=-1) + 1)]
        else:
            names = self._match.names(domain) if domain else []
        return Fact(subject, found, read_value(text, found.type, names), False, negated)

    def _properties(self, thing: Thing | None) -> list[Property]:
        match = self._match
        domain, owner = (thing.domain, thing.number) if thing else (None, 0)
        found = self._extras(thing) if self._extras else []
        for field in match.fields(domain):
            for _, _, index, index_name in match.slots(None, field["index"]):
                found.append(self._field(field, owner, index, index_name))
        for kind, about in match.catalog["kinds"].items():
            for zone in about["zones"]:
                if zone["of"] == domain and KindVariable.ZONES.of(kind) in match.layout["state"]["variables"]:
                    for _, _, index, index_name in match.slots(None, zone["index"]):
                        number = zone["first"] + match.offset(owner, zone["index"], index)
                        name = fold_word(f"{zone['name']} {index_name}")
                        found.append(
                            Property(
                                name,
                                {"shape": Shape.SET, "of": kind},
                                _reader(KindVariable.ZONES.of(kind), number),
                            )
                        )
        if thing and thing.domain in match.pieces:
            found += self._built_in(thing.domain, owner)
        return found

    def _field(self, field: Field, owner: int, index: int, index_name: str) -> Property:
        match = self._match

        def write(variables: dict[str, list[int]], value: int) -> None:
            cells = variables[field["variable"]]
            if field["secret"]:
                _veil(match, variables, field, owner, match.offset(owner, field["index"], index))
            if field["as_set"]:
                cells[index] = cells[index] & ~(1 << owner) | value << owner
            elif field["type"]["shape"] in (Shape.SET, Shape.POOL) or field["low"] <= value <= field["high"]:
                cells[match.offset(owner, field["index"], index)] = value
            else:
                limits = (
                    f"from {field['low']} to {field['high']}"
                    if field["type"]["shape"] == Shape.NUMBER
                    else "set"
                )
                raise Error(f"{spoken(field['name'])} must be {limits}.")

        name = fold_word(f"{field['name']} {index_name}")
        return Property(
            name, field["type"], lambda variables: match.read(variables, field, owner, index), write
        )

    def _built_in(self, kind: str, number: int) -> Iterator[Property]:
        match = self._match
        faces = match.pieces[kind][number].card["faces"]

        def stat_reader(stat: Field) -> Callable[[Variables], int]:
            return lambda now: faces[match.face(now, kind, number)]["stats"].get(
                stat["name"], stat["default"]
            )

        def turn(variables: dict[str, list[int]], face: int) -> None:
            if not 0 <= face < len(faces):
                raise Error(f"This card's faces are numbered from 0 to {len(faces) - 1}.")
            _writer(KindVariable.FACE.of(kind), number)(variables, face)

        for stat in match.catalog["kinds"][kind]["stats"]:
            yield Property(fold_word(stat["name"]), stat["type"], stat_reader(stat))
        yield Property(
            "face", {"shape": Shape.NUMBER, "of": ""}, lambda now: match.face(now, kind, number), turn
        )
        yield Property(
            "owner",
            {"shape": Shape.MEMBER, "of": "Player"},
            lambda now: match.owner(now, kind, number),
            _writer(KindVariable.OWNER.of(kind), number),
        )
        if KindVariable.ZONE.of(kind) in match.layout["state"]["variables"]:
            yield Property(
                "zone",
                {"shape": Shape.ZONE, "of": kind},
                _reader(KindVariable.ZONE.of(kind), number),
                lambda variables, zone: self._move(variables, kind, number, zone),
            )

    def _marks(self, thing: Thing) -> Iterator[Property]:
        """A piece's tags and faces, as flags."""
        match, kind, number = self._match, thing.domain, thing.number
        if kind not in match.pieces:
            return

        def tag_property(tag: int, name: str) -> Property:
            def write(variables: dict[str, list[int]], value: int) -> None:
                if match.tags(variables, kind, number) >> tag & 1 != value:
                    if KindVariable.CHANGED_TAGS.of(kind) not in variables or not changing >> tag & 1:
                        raise Error(f"The tag {name} is printed on the card, so it cannot be given.")
                    variables[KindVariable.CHANGED_TAGS.of(kind)][number] ^= 1 << tag

            return Property(fold(name), flag, lambda now: match.tags(now, kind, number) >> tag & 1, write)

        def face_property(face: int, name: str) -> Property:
            def write(variables: dict[str, list[int]], value: int) -> None:
                if not value:
                    raise Error("Say which face it shows, not which it does not.")
                _writer(KindVariable.FACE.of(kind), number)(variables, face)

            return Property(fold(name), flag, lambda now: int(match.face(now, kind, number) == face), write)

        flag: ValueType = {"shape": Shape.FLAG, "of": ""}
        changing = match.catalog["kinds"][kind]["changing_tags"]
        yield from (tag_property(tag, name) for tag, name in enumerate(match.names("Tag")))
        faces = match.pieces[kind][number].card["faces"]
        yield from (face_property(n, face["name"]) for n, face in enumerate(faces) if face["name"])

    def _move(self, variables: dict[str, list[int]], kind: str, number: int, zone: int) -> None:
        match, piece = self._match, 1 << number
        zones = variables[KindVariable.ZONES.of(kind)]
        zones[:] = [mask & ~piece for mask in zones]
        if positions := variables.get(position_variable(kind)):
            left = variables[KindVariable.ZONE.of(kind)][number]
            for other in members(zones[left] if left >= 0 else 0):
                positions[other] -= positions[other] > positions[number]
            is_ordered = zone >= 0 and match.zone_of(kind, zone)["ordered"]
            positions[number] = zones[zone].bit_count() if is_ordered else -1
        variables[KindVariable.ZONE.of(kind)][number] = zone
        if zone >= 0:
            zones[zone] |= piece
        if kind in match.layout["secret_kinds"]:
            known = variables[KindVariable.KNOWN.of(kind)]
            for player in range(len(known)):
                known[player] &= ~piece
            # The ways that pieces took before do not lead to a given position.
            for name, blank in match.secrets.trails.get(kind, {}).items():
                variables[name][:] = [blank] * len(variables[name])
            for player in members(match.zone_viewers(kind, zone)):
                known[player] |= piece


def _veil(match: Match, variables: dict[str, list[int]], field: Field, owner: int, cell: int) -> None:
    """A secret that is given is known as its declaration says, and may be any value to the others."""
    seat = match.owner(variables, field["of"], owner) if field["of"] in match.pieces else owner
    knowers = 1 << seat if field["secret"] == Audience.OWNER and seat >= 0 else 0
    most = len(match.names(field["type"]["of"])) - 1 if field["type"]["of"] else field["high"]
    for part, value in zip(Veil, (knowers, field["low"], most, 0), strict=True):
        variables[part.of(field["variable"])][cell] = value


def _reader(variable: str, index: int) -> Callable[[Variables], int]:
    return lambda variables: variables[variable][index]


def _writer(variable: str, index: int) -> Callable[[dict[str, list[int]], int], None]:
    def write(variables: dict[str, list[int]], value: int) -> None:
        if variable not in variables:
            raise Error("This mode never reads that, so it cannot be given.")
        variables[variable][index] = value

    return write


def position_cells(match: Match, variables: Variables, position: str) -> Cells:
    """The state after a position's facts are made true."""
    reader = FactReader(as_it_stands(match, variables))
    changed = {name: list(cells) for name, cells in variables.items()}
    for number, line in enumerate(position.splitlines(), 1):
        line = re.sub(r"^given\s+", "", line.strip(), flags=re.IGNORECASE)
        if not line or line.startswith("#"):
            continue
        try:
            reader.give(line, changed)
        except Error as error:
            raise Error(f"Line {number} of the position: {error}") from None
    return {name: dict(enumerate(cells)) for name, cells in changed.items()}
