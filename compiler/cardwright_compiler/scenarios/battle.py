"""A battle whose dice, picks and choices come from a scenario's steps."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardwright import CHANCE, Event, State
from cardwright.contract.engine import LogRecord
from cardwright.contract.layout import Site, SiteKind, Variables
from cardwright.contract.names import suggest
from cardwright.toolkit import (
    Matchup,
    begin_dictated,
    describe_action,
    end_event,
    event_of,
    in_words,
    machine_of,
    steps_of,
    take_step,
)

from ..diagnostics import Span
from .model import Expectation, Scenario, Step, Unmet
from .texts import bare, contains, listing, reads

_MOST_USUAL_ANSWERS = 20_000


class DictatedBattle:
    def __init__(self, scenario: Scenario, match: Matchup) -> None:
        self.match = match
        self._scenario = scenario
        self.state: State = match.origin.clone()
        machine_of(self.state).start_log()
        begin_dictated(self.state)
        self.moment: int | None = None
        """The event that the last `after` moved to, until the next step."""
        self.passed_over: list[int] = []
        """The seat of each choice that `otherwise` answered since the last step."""
        self._story: list[tuple[Event, Variables]] = []
        self._log: list[LogRecord] = []
        self._is_told = False
        self._next_event = 0
        self._usual_answers = 0

    @property
    def story(self) -> list[tuple[Event, Variables]]:
        if not self._is_told:
            told, self._log = len(self._log), machine_of(self.state).log()
            for record in self._log[told:]:
                if event := event_of(self.match, record, None):
                    self._story.append((event, record.variables))
            if self.state.is_over:
                end = end_event(self.match, machine_of(self.state).outcome(), self._log, None)
                self._story.append((end, machine_of(self.state).variables()))
            self._is_told = True
        return self._story

    @property
    def variables(self) -> Variables:
        return machine_of(self.state).variables() if self.moment is None else self.story[self.moment][1]

    @property
    def events(self) -> list[Event]:
        """What has happened up to the moment."""
        return [event for event, _ in self.story[: None if self.moment is None else self.moment + 1]]

    @property
    def awaited(self) -> str | None:
        """One of roll, pick and choice, or None when the battle is over."""
        player = self.state.player
        return None if player is None else self._site["kind"] if player == CHANCE else "choice"

    @property
    def _site(self) -> Site:
        return self.match.layout["sites"][machine_of(self.state).pending_site()]

    def options(self) -> dict[int, str]:
        """The open actions, with no name hidden."""
        actions = self.state.legal_actions()
        if self.awaited == "choice":
            variables = machine_of(self.state).variables()
            return {action: describe_action(self.match, action, variables, None) for action in actions}
        return {action: self.state.describe(action).partition(" ")[2] for action in actions}

    def waits_for(self) -> str:
        """A sentence about where the battle stands."""
        if self.awaited is None:
            return f"The battle is over: {self.story[-1][0].text}."
        options = listing(self.options().values())
        if self.awaited == "choice":
            return f"{self.match.names('Player')[self.state.player or 0]} is to choose from {options}."
        if self.awaited == "pick":
            return f"The battle waits for a draw from {options}."
        return f'The battle waits for a {self._site["name"]}, such as "{self._trial_roll()[1].text}".'

    def is_chooser(self, who: str) -> bool:
        return self.awaited == "choice" and bare(who) == f"player {(self.state.player or 0) + 1}"

    def is_roller(self, who: str) -> bool:
        return self.awaited == "roll" and self._names_roll(who, *self._trial_roll())

    def _trial_roll(self) -> tuple[Site, Event]:
        trial = self.match.origin.clone()
        machine_of(trial).start_log()
        for step in (*steps_of(self.state), self.state.legal_actions()[0]):
            take_step(trial, step)
        rolled = sum(
            self.match.layout["sites"][record.site]["kind"] == SiteKind.ROLL
            for record in machine_of(self.state).log()
        )
        events = (event_of(self.match, record, None) for record in machine_of(trial).log())
        return self._site, [event for event in events if event and event.kind == "roll"][rolled]

    def _names_roll(self, who: str, site: Site, event: Event) -> bool:
        roller = event.fields.get("roller")
        if reads(site["name"], who) or (roller is not None and reads(in_words(roller), who)):
            return True
        # What a roll is for may well name the roller's victim, who must not pass for the roller.
        peers = self.match.names(dict(site["values"])["roller"]["of"]) if roller is not None else []
        return not any(reads(name, who) for name in peers) and contains(event.text, who)

    def take(self, step: Step) -> None:
        self.moment = None
        if step.verb == "after":
            self._move_on(step)
        else:
            self._answer(step)
        self.passed_over = []

    def _move_on(self, step: Step) -> None:
        position = self._next_event
        while True:
            story = self.story
            for number in range(position, len(story)):
                if contains(story[number][0].text, step.text):
                    self.moment, self._next_event = number, number + 1
                    return
            position = len(story)
            if not self._answer_as_usual(step.span):
                raise Unmet(step.span, f'No later event contains "{step.text}".', self.waits_for())

    def _answer(self, step: Step) -> None:
        while not (fitting := self._fitting(step)):
            if not self._answer_as_usual(step.span):
                raise self._misfit(step)
        if len(fitting) > 1:
            options = listing(self.options()[action] for action in fitting)
            raise Unmet(step.span, f'"{step.text}" fits several options.', f"Write one of {options}.")
        kind, site, told = self.awaited, self._site, len(self.story)
        self._apply(fitting[0])
        story = self.story
        own = next((n for n in range(told, len(story)) if story[n][0].kind == kind), told - 1)
        self._next_event = own + 1
        if kind == "roll" and not self._names_roll(step.who, site, story[own][0]):
            self.moment = own
            hint = "Name the roller, the die, or words from what the roll is for."
            raise Unmet(step.span, f'This is no roll of "{step.who}": {story[own][0].text}.', hint)

    def _fitting(self, step: Step) -> list[int]:
        if (step.verb, self.awaited) in (("rolls", "roll"), ("draw", "pick")):
            return _same_card(step.text, self.options())
        if step.verb == "chooses" and self.is_chooser(step.who):
            return _matching(step.text, self.options())
        return []

    def _misfit(self, step: Step) -> Unmet:
        hint = self.waits_for()
        if (step.verb, self.awaited) == ("rolls", "roll"):
            faces = ", ".join(self.options().values())
            return Unmet(step.span, f'A {self._site["name"]} cannot show "{step.text}".', f"It has {faces}.")
        if (step.verb, self.awaited) == ("draw", "pick"):
            return Unmet(step.span, f'"{step.text}" cannot be drawn now.', hint)
        if step.verb == "chooses" and self.is_chooser(step.who):
            guess = suggest(step.text, self.options().values())
            hint += f"\n{guess}" if guess.startswith("Did") else ""
            return Unmet(step.span, f'No option contains "{step.text}".', hint)
        asked = {"rolls": "a roll", "draw": "a draw", "chooses": f"a choice of {step.who}"}[step.verb]
        if step.verb != "rolls":
            hint += "\nA choice or draw with one option is made silently, and is not written."
        return Unmet(step.span, f"The battle does not ask for {asked} here.", hint)

    def settle(self, upcoming: Sequence[Step | Expectation]) -> None:
        """Plays on until the battle waits for something that `otherwise` does not answer."""
        while not self._is_wanted(upcoming) and self._answer_as_usual(self._scenario.span):
            pass

    def _is_wanted(self, upcoming: Sequence[Step | Expectation]) -> bool:
        for line in upcoming:
            if isinstance(line, Step):
                return bool(self._fitting(line))
            asks = line.form == "can_choose" and self.is_chooser(line.who)
            if asks and _matching(line.text, self.options()):
                return True
        return False

    def _answer_as_usual(self, span: Span) -> bool:
        if self.awaited == "pick" and self._scenario.draws_any:
            fitting = list(self.state.legal_actions())
        elif self.awaited == "choice" and self._scenario.usual_choices:
            options = self.options()
            fitting = [action for text in self._scenario.usual_choices for action in _matching(text, options)]
            if fitting:
                self.passed_over.append(self.state.player or 0)
        else:
            return False
        if not fitting:
            return False
        self._usual_answers += 1
        if self._usual_answers > _MOST_USUAL_ANSWERS:
            raise Unmet(
                span, f'"otherwise" gave {_MOST_USUAL_ANSWERS:,} answers, and there is no end in sight.'
            )
        self._apply(fitting[0])
        return True

    def _apply(self, action: int) -> None:
        self.state.apply(action)
        self._is_told = False


def _matching(typed: str, options: dict[int, str]) -> list[int]:
    exact = [action for action, text in options.items() if reads(text, typed)]
    return exact[:1] or [action for action, text in options.items() if contains(text, typed)]


def _same_card(typed: str, options: dict[int, str]) -> list[int]:
    """The outcome of that name, or else the first copy of that card."""
    exact = [action for action, text in options.items() if reads(text, typed)]
    copies = [action for action, text in options.items() if bare(re.sub(r" #\d+$", "", text)) == bare(typed)]
    return (exact or copies)[:1]
