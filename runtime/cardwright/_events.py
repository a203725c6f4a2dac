"""Turns an engine's log into events, as one player saw them, and actions into words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._masking import Masking, Masks
from .contract.catalog import Shape
from .contract.codes import FAULT_REASONS, Fault, Status, file_and_line
from .contract.engine import LogRecord, Outcome
from .contract.layout import Site, SiteKind, Variables, action_range
from .contract.match import HIDDEN
from .contract.tokens import as_it_stands
from .contract.variables import Builtin, KindVariable

if TYPE_CHECKING:
    from .contract.match import Match

WITHHELD = "(hidden)"
"""Stands for a value that describes a hidden piece."""


@dataclass(frozen=True)
class Event:
    """Something that happened.

    `kind` is roll, pick, choice, change, trigger, note, reveal, end, or the name of one of the game's
    events. `fields` is JSON-ready. `cause` is the `card` and `line` that told it, if the viewer knows them.
    """

    kind: str
    fields: dict[str, Any]
    text: str
    cause: dict[str, str] | None = None


def in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "nothing"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _as_ranges(numbers: list[int]) -> str:
    """As on a card: 1-6, 12."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return in_words([f"{a}-{b}" if a < b else a for a, b in zip(starts, ends, strict=True)])


def describe_action(match: Match, action: int, variables: Variables, viewer: int | None) -> str:
    match, found = as_it_stands(match, variables), action_range(match.layout, action)
    member, domain = action - found["base"], found["of"]
    if domain is None:
        return found["text"]
    if domain == "offers":
        return _describe_offer(match, member, variables, viewer)
    if domain == "triggers":
        source = cause(match, variables[Builtin.TRIGGER_NODE][member], variables, viewer)
        return f"{found['text']} " + (f"{source['card']}: {source['line']}" if source else HIDDEN)
    name = in_words(
        match.show(member, {"shape": Shape.MEMBER, "of": domain}, match.known(variables, viewer, domain))
    )
    return found["text"].replace("{}", name) if "{}" in found["text"] else f"{found['text']} {name}"


def _describe_offer(match: Match, offer: int, variables: Variables, viewer: int | None) -> str:
    offers = match.abilities.offers
    if offer >= len(offers):
        return "use an ability that no card in this battle has"
    node, holder = offers[offer]
    source = cause(match, node, variables, viewer)
    origin = match.abilities.origins[node]
    if not source or origin is None:
        return f"use {HIDDEN}"
    text = f"use {source['card']}: {origin.implied or source['line']}"
    if holder is not None:
        known = match.known(variables, viewer, origin.holder)
        text += f" (with {match.show(holder, {'shape': Shape.MEMBER, 'of': origin.holder}, known)})"
    implied = [other and other.implied for other in match.abilities.origins]
    earlier = {other for other, _ in offers[:offer] if other != node and implied[other] == origin.implied}
    twins = sum(cause(match, other, variables, None) == source for other in earlier)
    return f"{text} #{twins + 1}" if twins else text


def cause(match: Match, node: int, variables: Variables, viewer: int | None) -> dict[str, str]:
    """The card and line that a node stands in, if the viewer knows that card."""
    origin = match.abilities.origins[node]
    if origin is None:
        return {}
    kind, name, pieces = origin.piece.card["kind"], origin.piece.name, 1 << origin.piece.number
    known = match.known(variables, viewer, kind)
    if kind in match.token_kinds:
        rows = variables.get(KindVariable.PRINTED_AS.of(kind), range(len(match.pieces[kind])))
        name = origin.piece.card["name"]
        pieces = sum(1 << place for place, row in enumerate(rows) if row == origin.piece.number) or -1
    return {"card": name, "line": origin.line["text"]} if known & pieces else {}


class Story:
    """Tells a log to one viewer. What it tells never rests on a record that is kept from them."""

    def __init__(self, match: Match, viewer: int | None) -> None:
        self._match = match
        self._viewer = viewer
        self._secret_kinds = [] if viewer is None else match.layout["secret_kinds"]
        self._announced: set[tuple[str, ...]] = set()

    def events(self, log: list[LogRecord], outcome: Outcome, now: Variables) -> list[tuple[Event, Variables]]:
        records = self._masked(log, now)
        moments = [*(variables for _, variables in records), now]
        told = []
        for (record, before), after in zip(records, moments[1:], strict=True):
            site = self._match.layout["sites"][record.site]
            known, so_far = self._known(record.variables), self._known(before)
            newly_known = {kind: mask & ~so_far[kind] for kind, mask in self._known(after).items()}
            if site["kind"] in (SiteKind.EVENT, SiteKind.PICK):
                self._name_what_turns_up(site, record, known, newly_known)
            if self._is_told(record):
                told.append((self._event(site, record, known), before))
            if any(newly_known.values()):
                told.append((self._reveal(newly_known, after), after))
        if outcome.status != Status.PLAYING:
            told.append((self._end(outcome, log), now))
        return told

    def _masked(self, log: list[LogRecord], now: Variables) -> list[tuple[LogRecord, Variables]]:
        """The records to tell, each knowing only the pieces that it may name, with its true variables."""
        if self._viewer is None or not self._secret_kinds:
            return [(record, record.variables) for record in log if self._is_told(record)]
        masking = Masking(self._match, self._viewer)
        told: list[tuple[LogRecord, Masks, Masks]] = []
        moments: list[tuple[Variables, Masks]] = []
        for record in log:
            if self._match.layout["sites"][record.site]["kind"] == SiteKind.REVEAL:
                masking.follow(record)
            elif self._is_told(record):
                moments.append((record.variables, masking.in_doubt(record.variables)))
                masking.follow(record)
                told.append((record, masking.in_doubt(record.variables), masking.shown))
        moments.append((now, masking.in_doubt(now)))
        masked = []
        for (record, doubted, shown), (after, still) in zip(told, moments[1:], strict=True):
            known, vanishing = self._known(after), masking.vanishing(record.variables, after)
            hidden = {
                kind: doubted[kind] & (still[kind] | ~known[kind]) | vanishing[kind] & ~shown[kind]
                for kind in known
            }
            masked.append((masking.without(record, hidden), record.variables))
        return masked

    def _known(self, variables: Variables) -> dict[str, int]:
        return {kind: self._match.known(variables, self._viewer, kind) for kind in self._secret_kinds}

    def _is_told(self, record: LogRecord) -> bool:
        match, viewer = self._match, self._viewer
        site = match.layout["sites"][record.site]
        if site["kind"] in (SiteKind.TRIGGER, SiteKind.CHANGE):
            # These only explain, and even to say that there is something to explain gives a card away.
            known = self._known(record.variables)
            hidden_cause = record.node and not cause(match, record.node, record.variables, viewer)
            return not hidden_cause and not any(
                mask & ~known[kind] for kind, mask in self._about(site, record)
            )
        if site["secret"] and site["kind"] == SiteKind.NOTE:
            return viewer in (None, record.values[-1])
        return site["kind"] not in (SiteKind.FIRED, SiteKind.REVEAL)

    def _about(self, site: Site, record: LogRecord) -> list[tuple[str, int]]:
        """The single pieces of secret kinds among a record's values, as masks."""
        return [
            (value_type["of"], 1 << value)
            for value, (name, value_type) in zip(record.values, site["values"], strict=True)
            if name
            and value_type["shape"] == Shape.MEMBER
            and value_type["of"] in self._secret_kinds
            and value >= 0
        ]

    def _name_what_turns_up(
        self, site: Site, record: LogRecord, known: dict[str, int], newly_known: dict[str, int]
    ) -> None:
        """A draw or event is logged before it moves its piece. Among several new pieces, it stays unnamed."""
        for kind, piece in self._about(site, record):
            if newly_known[kind] == piece:
                known[kind] |= newly_known[kind]
                newly_known[kind] = 0

    def _event(self, site: Site, record: LogRecord, known: dict[str, int]) -> Event:
        match, kind = as_it_stands(self._match, record.variables), site["kind"]
        if kind == SiteKind.ROLL and site["secret"] and self._viewer not in (None, record.values[1]):
            roller = match.names("Player")[record.values[1]]
            return Event(kind, {"roller": roller, "die": site["name"]}, f"{roller} rolls in secret")
        source = cause(match, record.node, record.variables, self._viewer) or None
        if kind == SiteKind.CHOICE:
            return self._choice(site, record)
        fields: dict[str, Any] = {}
        shown = []
        withheld = {
            about
            for about, piece in site["describes"]
            if record.values[piece] >= 0
            and not known.get(site["values"][piece][1]["of"], -1) >> record.values[piece] & 1
        }
        for number, (value, (name, value_type)) in enumerate(zip(record.values, site["values"], strict=True)):
            if not name or number in withheld:
                fields.update({name: None} if name else {})
                shown.append(WITHHELD)
                continue
            fields[name] = match.show(value, value_type, known.get(value_type["of"], -1))
            if value_type["shape"] == Shape.ZONE and value >= 0:
                fields[name] = match.zone_names(value_type["of"], known)[value]
            is_range = value_type == {"shape": Shape.SET, "of": "number"}
            shown.append(_as_ranges(fields[name]) if is_range else in_words(fields[name]))
        text = "".join(part if isinstance(part, str) else shown[part] for part in site["text"])
        if kind == SiteKind.TRIGGER and source:
            self._announced.add(tuple(source.values()))
            text = f"{source['card']}: {source['line']}"
        elif kind == SiteKind.CHANGE:
            text = f"{source['line']} ({source['card']}) {text}" if source else f"{site['name']} {text}"
        elif source and tuple(source.values()) not in self._announced:
            text += f" [{source['line']}]"
        if kind == SiteKind.PICK:
            text += self._drawn_from(site, record)
        elif kind == SiteKind.ROLL:
            fields["die"] = site["name"]
        return Event(site["name"] if kind == SiteKind.EVENT else kind, fields, text, source)

    def _drawn_from(self, site: Site, record: LogRecord) -> str:
        match, kind = self._match, site["values"][0][1]["of"]
        if kind not in match.layout["secret_kinds"]:
            return ""
        zone = (
            record.variables[KindVariable.ZONE.of(kind)][record.values[0]]
            if KindVariable.ZONE.of(kind) in record.variables
            else -1
        )
        return f", from {match.zone_names(kind, self._known(record.variables))[zone]}" if zone >= 0 else ""

    def _choice(self, site: Site, record: LogRecord) -> Event:
        seat, action = record.values
        player = self._match.names("Player")[seat]
        if site["secret"] and self._viewer not in (None, seat):
            return Event("choice", {"player": player}, f"{player} chooses in secret")
        choice = describe_action(self._match, action, record.variables, self._viewer)
        return Event("choice", {"player": player, "choice": choice}, f"{player} chooses: {choice}")

    def _reveal(self, newly_known: dict[str, int], variables: Variables) -> Event:
        names = [
            name
            for kind, mask in newly_known.items()
            for name in as_it_stands(self._match, variables).show(mask, {"shape": Shape.SET, "of": kind})
        ]
        player = self._match.names("Player")[self._viewer or 0]
        return Event("reveal", {"player": player, "pieces": names}, f"{player} sees {in_words(names)}")

    def _end(self, outcome: Outcome, log: list[LogRecord]) -> Event:
        if outcome.status == Status.ABORTED:
            reason = self.abort_reason(outcome, log)
            return Event("end", {"status": "aborted", "reason": reason}, f"The battle is aborted: {reason}")
        if outcome.status == Status.DRAWN:
            return Event("end", {"status": "drawn"}, "The battle is a draw")
        winner = f"{'Player' if self._match.teams == self._match.players else 'Team'} {outcome.winner + 1}"
        return Event("end", {"status": "won", "winner": outcome.winner}, f"{winner} wins")

    def abort_reason(self, outcome: Outcome, log: list[LogRecord]) -> str:
        match = self._match
        if outcome.fault == Fault.REFUSED and log and (refusal := event_of(match, log[-1], self._viewer)):
            return refusal.text
        file, line = file_and_line(outcome.place)
        reason = f"{FAULT_REASONS[Fault(outcome.fault)]} ({match.layout['files'][file]}:{line})"
        if outcome.fault in (
            Fault.TOO_DEEP,
            Fault.TOO_LONG,
            Fault.TOO_MANY_TURNS,
            Fault.TOO_MANY_LASTING,
            Fault.NO_ROOM,
        ):
            causes = [cause(match, record.node, record.variables, self._viewer) for record in log[-200:]]
            if cards := sorted({f'{found["card"]} ("{found["line"]}")' for found in causes if found}):
                reason += f", repeating {' and '.join(cards)}"
        return reason


def event_of(match: Match, record: LogRecord, viewer: int | None) -> Event | None:
    """One record alone, with nothing that the viewer learns from it."""
    story, site = Story(match, viewer), match.layout["sites"][record.site]
    return story._event(site, record, story._known(record.variables)) if story._is_told(record) else None


def end_event(match: Match, outcome: Outcome, log: list[LogRecord], viewer: int | None) -> Event:
    return Story(match, viewer)._end(outcome, log)


def abort_reason(match: Match, outcome: Outcome, log: list[LogRecord], viewer: int | None) -> str:
    return Story(match, viewer).abort_reason(outcome, log)
