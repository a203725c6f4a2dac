"""Turns an engine's log into events, as one player saw them."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD, cause
from ._ids import Ids, ids_of, names_pieces, piece_id, source_id
from ._masking import Masking, Masks
from ._options import in_words, options_of
from .contract.catalog import Shape
from .contract.codes import FAULT_REASONS, Fault, Status, file_and_line
from .contract.engine import LogRecord, Outcome
from .contract.layout import Site, SiteKind, Variables, members
from .contract.tokens import as_it_stands
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match


@dataclass(frozen=True)
class Event:
    """Something that happened.

    `kind` is roll, pick, choice, change, trigger, note, reveal, end, or the name of one of the game's
    events. `fields` is JSON-ready. `cause` is the `card` and `line` that told it, if the viewer knows them.
    `ids` has the views' ids for the fields that name pieces, and for the cause.
    """

    kind: str
    fields: dict[str, Any]
    text: str
    cause: dict[str, str] | None = None
    ids: dict[str, Ids] = field(default_factory=dict)

    def copy(self) -> Event:
        return Event(
            self.kind, _copied(self.fields), self.text, self.cause and dict(self.cause), _copied(self.ids)
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self.copy())


def _copied(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value.copy() if type(value) is list else value for name, value in values.items()}


def _as_ranges(numbers: list[int]) -> str:
    """As on a card: 1-6, 12."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return in_words([f"{a}-{b}" if a < b else a for a, b in zip(starts, ends, strict=True)])


class Story:
    """Tells a log to one viewer. What it tells never rests on a record that is kept from them."""

    def __init__(self, match: Match, viewer: int | None) -> None:
        self._match = match
        self._viewer = viewer
        self._secret_kinds = [] if viewer is None else match.layout["secret_kinds"]
        self._announced: frozenset[tuple[str, ...]] = frozenset()
        self._masking = Masking(match, viewer) if viewer is not None and self._secret_kinds else None

    def copy(self) -> Story:
        """One that goes on from here by itself."""
        story = copy(self)
        story._masking = copy(self._masking)
        return story

    def tell(self, log: list[LogRecord], now: Variables) -> list[tuple[Event, Variables]]:
        """The next stretch of the log. It must end where the battle waits or ends, with these variables."""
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
        return told

    def _masked(self, log: list[LogRecord], now: Variables) -> list[tuple[LogRecord, Variables]]:
        """The records to tell, each knowing only the pieces that it may name, with its true variables."""
        masking = self._masking
        if masking is None:
            return [(record, record.variables) for record in log if self._is_told(record)]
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
        ids: dict[str, Ids] = {}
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
            if names_pieces(match, value_type):
                ids[name] = ids_of(match, value, value_type, known.get(value_type["of"], -1))
            if value_type["shape"] == Shape.ZONE and value >= 0:
                fields[name] = match.zone_names(value_type["of"], known)[value]
            is_range = value_type == {"shape": Shape.SET, "of": "number"}
            shown.append(_as_ranges(fields[name]) if is_range else in_words(fields[name]))
        text = "".join(part if isinstance(part, str) else shown[part] for part in site["text"])
        if kind == SiteKind.TRIGGER and source:
            self._announced |= {tuple(source.values())}
            text = f"{source['card']}: {source['line']}"
        elif kind == SiteKind.CHANGE:
            text = f"{source['line']} ({source['card']}) {text}" if source else f"{site['name']} {text}"
        elif source and tuple(source.values()) not in self._announced:
            text += f" [{source['line']}]"
        if kind == SiteKind.PICK:
            text += self._drawn_from(site, record)
        elif kind == SiteKind.ROLL:
            fields["die"] = site["name"]
        if source:
            ids.setdefault("cause", source_id(match, record.node, record.variables, self._viewer))
        return Event(site["name"] if kind == SiteKind.EVENT else kind, fields, text, source, ids)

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
        match = as_it_stands(self._match, record.variables)
        (option,) = options_of(match, [action], record.variables, self._viewer)
        about = {"verb": option.verb, "cell": option.cell, "value": option.value}
        fields = {"player": player, "choice": option.text} | {k: v for k, v in about.items() if v is not None}
        ids: dict[str, Ids] = {"choice": option.piece} if option.piece else {}
        return Event("choice", fields, f"{player} chooses: {option.text}", None, ids)

    def _reveal(self, newly_known: dict[str, int], variables: Variables) -> Event:
        now = as_it_stands(self._match, variables)
        names = [
            name
            for kind, mask in newly_known.items()
            for name in now.show(mask, {"shape": Shape.SET, "of": kind})
        ]
        player = self._match.names("Player")[self._viewer or 0]
        ids: Ids = [
            piece_id(now, kind, number)
            for kind, mask in newly_known.items()
            for number in members(mask & (1 << len(self._match.pieces[kind])) - 1)
        ]
        text = f"{player} sees {in_words(names)}"
        return Event("reveal", {"player": player, "pieces": names}, text, None, {"pieces": ids})

    def end(self, outcome: Outcome, log: list[LogRecord]) -> Event:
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
    return Story(match, viewer).end(outcome, log)


def abort_reason(match: Match, outcome: Outcome, log: list[LogRecord], viewer: int | None) -> str:
    return Story(match, viewer).abort_reason(outcome, log)
