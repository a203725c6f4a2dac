"""A battle's log and events, worked out once for each stretch of its history.

A stretch ends where somebody asked. Nothing here changes once it is made, so clones and threads share it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ._events import Event, Story
from ._history import History, steps_of, take_step
from .contract.codes import Status
from .contract.engine import LogRecord
from .contract.layout import Variables

if TYPE_CHECKING:
    from ._state import State

Entry = tuple[Event, Variables]
"""An event, with the variables at the moment when it happens."""


class _Telling(NamedTuple):
    """The entries that one viewer gains over some stretches."""

    earlier: _Telling | None
    start: int
    entries: list[Entry]
    story: Story  # as it stands after them


class _Stretch(NamedTuple):
    earlier: _Stretch | None
    records: list[LogRecord]
    tellings: dict[int | None, _Telling]


class Chronicle(NamedTuple):
    history: History
    follower: State  # it has taken the same steps
    last: _Stretch
    recalled: tuple[Recollection, ...]


class Recollection:
    """The events that one player saw before a state was dealt afresh for them. They are told on demand."""

    def __init__(self, player: int, past: State | list[Event]) -> None:
        self._player, self._past = player, past

    def events(self, viewer: int | None) -> list[Event]:
        if viewer not in (None, self._player):
            return []
        if not isinstance(self._past, list):
            self._past = self._past.events(self._player)
        return self._past

    def __reduce__(self) -> tuple[object, ...]:
        return Recollection, (self._player, self.events(None))


def blank_chronicle(origin: State) -> Chronicle:
    return Chronicle(None, origin, _Stretch(None, [], {}), ())


def _chronicle_of(state: State) -> Chronicle:
    """The log comes from a second state, which follows the history with logging on."""
    known, history = state._chronicle or blank_chronicle(state._match.origin), state._history
    if known.history is history:
        return known
    follower = known.follower.clone()
    follower._machine.start_log()
    steps = steps_of(state, known.history)
    for step in steps:
        take_step(follower, step)
    records, follower._history = follower._machine.log(), None
    recalled = (step[1] for step in steps if isinstance(step, tuple) and step[0] == "recall")
    made = Chronicle(history, follower, _Stretch(known.last, records, {}), (*known.recalled, *recalled))
    state._chronicle = made
    return made


def forget_chronicle(state: State) -> None:
    """Frees its memory. It is worked out again when it is next asked for."""
    state._chronicle = None


def _records_since(stretch: _Stretch | None, first: _Stretch | None) -> list[LogRecord]:
    runs = []
    while stretch is not None and stretch is not first:
        runs.append(stretch.records)
        stretch = stretch.earlier
    return [record for run in reversed(runs) for record in run]


def log_of(state: State) -> list[LogRecord]:
    return _records_since(_chronicle_of(state).last, None)


def _telling_of(state: State, chronicle: Chronicle, viewer: int | None) -> _Telling:
    last = chronicle.last
    told: _Stretch | None = last
    while told is not None and viewer not in told.tellings:
        told = told.earlier
    if told is last:
        return last.tellings[viewer]
    earlier = told.tellings[viewer] if told else None
    story = earlier.story.copy() if earlier else Story(state._match, viewer)
    entries = story.tell(_records_since(last, told), chronicle.follower._machine.variables())
    start = earlier.start + len(earlier.entries) if earlier else 0
    return last.tellings.setdefault(viewer, _Telling(earlier, start, entries, story))


def _entries(state: State, chronicle: Chronicle, viewer: int | None, since: int) -> list[Entry]:
    telling: _Telling | None = _telling_of(state, chronicle, viewer)
    assert telling is not None
    machine, runs = chronicle.follower._machine, []
    outcome = machine.outcome()
    if outcome.status != Status.PLAYING and since <= telling.start + len(telling.entries):
        log = _records_since(chronicle.last, None) if outcome.status == Status.ABORTED else []
        runs.append([(telling.story.end(outcome, log), machine.variables())])
    while telling is not None:
        runs.append(telling.entries[max(0, since - telling.start) :])
        telling = telling.earlier if since < telling.start else None
    return [entry for run in reversed(runs) for entry in run]


def story_of(state: State, viewer: int | None) -> list[Entry]:
    return _entries(state, _chronicle_of(state), viewer, 0)


def events_of(state: State, viewer: int | None, since: int) -> list[Event]:
    chronicle = _chronicle_of(state)
    recalled = [event for past in chronicle.recalled for event in past.events(viewer)]
    entries = _entries(state, chronicle, viewer, max(0, since - len(recalled)))
    return [event.copy() for event in (*recalled[since:], *(event for event, _ in entries))]
