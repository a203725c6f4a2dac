"""Turns an engine's log into events, as one player saw them, and actions into words."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._engine import FAULT_REASONS, LINE_BITS, Fault, LogRecord, Outcome, Status
from ._layout import Site, Variables
from ._match import HIDDEN

if TYPE_CHECKING:
    from ._match import Match


@dataclass(frozen=True)
class Event:
    """Something that happened.

    `kind` is roll, pick, choice, change, note, end, or the name of one of the game's events.
    `fields` is JSON-ready. When a card's line caused the event, it has `card` and `line`.
    """

    kind: str
    fields: dict[str, Any]
    text: str


def in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "nothing"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def describe_action(match: Match, action: int, variables: Variables, viewer: int | None) -> str:
    ranges = match.layout["actions"]
    found = ranges[bisect_right(ranges, action, key=lambda candidate: candidate["base"]) - 1]
    member, domain = action - found["base"], found["of"]
    if domain is None:
        return found["text"]
    if domain == "offers":
        return _describe_offer(match, member, variables, viewer)
    name = in_words(
        match.show(member, {"shape": "member", "of": domain}, match.known(variables, viewer, domain))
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
    text = f"use {source['card']}: {source['line']}"
    if holder is not None:
        text += f" (with {match.names(origin.holder)[holder]})"
    earlier = {other for other, _ in offers[:offer] if other != node}
    twins = sum(cause(match, other, variables, None) == source for other in earlier)
    return f"{text} #{twins + 1}" if twins else text


def cause(match: Match, node: int, variables: Variables, viewer: int | None) -> dict[str, str]:
    """The card and line that a node stands in, if the viewer knows that card."""
    origin = match.abilities.origins[node]
    if (
        origin is None
        or not match.known(variables, viewer, origin.piece.card["kind"]) >> origin.piece.number & 1
    ):
        return {}
    return {"card": origin.piece.name, "line": origin.line["text"]}


def tell(match: Match, record: LogRecord, viewer: int | None) -> Event | None:
    site = match.layout["sites"][record.site]
    if site["kind"] == "fired":
        return None
    if site["kind"] == "choice":
        return _tell_choice(match, site, record, viewer)
    if site["secret"] and viewer not in (None, record.values[-1]):
        return None
    shown = [
        match.show(value, value_type, match.known(record.variables, viewer, value_type["of"]))
        for value, (_, value_type) in zip(record.values, site["values"], strict=True)
    ]
    source = cause(match, record.node, record.variables, viewer)
    text = "".join(part if isinstance(part, str) else in_words(shown[part]) for part in site["text"])
    if site["kind"] == "change":
        text = f"{source['line']} ({source['card']}) {text}" if source else f"{site['name']} {text}"
    elif source:
        text += f" [{source['line']}]"
    fields = {name: value for (name, _), value in zip(site["values"], shown, strict=True)}
    if site["kind"] == "roll":
        fields["die"] = site["name"]
    return Event(site["name"] if site["kind"] == "event" else site["kind"], {**source, **fields}, text)


def _tell_choice(match: Match, site: Site, record: LogRecord, viewer: int | None) -> Event:
    seat, action = record.values
    player = match.names("Player")[seat]
    if site["secret"] and viewer not in (None, seat):
        return Event("choice", {"player": player}, f"{player} chooses in secret")
    choice = describe_action(match, action, record.variables, viewer)
    return Event("choice", {"player": player, "choice": choice}, f"{player} chooses: {choice}")


def tell_end(match: Match, outcome: Outcome, log: list[LogRecord], viewer: int | None) -> Event:
    if outcome.status == Status.ABORTED:
        reason = abort_reason(match, outcome, log, viewer)
        return Event("end", {"status": "aborted", "reason": reason}, f"The battle is aborted: {reason}")
    if outcome.status == Status.DRAWN:
        return Event("end", {"status": "drawn"}, "The battle is a draw")
    winner = f"{'Player' if match.teams == match.players else 'Team'} {outcome.winner + 1}"
    return Event("end", {"status": "won", "winner": outcome.winner}, f"{winner} wins")


def abort_reason(match: Match, outcome: Outcome, log: list[LogRecord], viewer: int | None) -> str:
    if outcome.fault == Fault.REFUSED and log and (refusal := tell(match, log[-1], viewer)):
        return refusal.text
    file = match.layout["files"][outcome.place >> LINE_BITS]
    reason = f"{FAULT_REASONS[Fault(outcome.fault)]} ({file}:{outcome.place & (1 << LINE_BITS) - 1})"
    if outcome.fault in (Fault.TOO_DEEP, Fault.TOO_LONG):
        causes = [cause(match, record.node, record.variables, viewer) for record in log[-200:]]
        if cards := sorted({f'{found["card"]} ("{found["line"]}")' for found in causes if found}):
            reason += f", repeating {' and '.join(cards)}"
    return reason
