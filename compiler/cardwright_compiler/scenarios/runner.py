"""Runs scenarios on each engine, and compares the stories that they tell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from cardwright import CompileError, Diagnostic, Event, Game
from cardwright.toolkit import matchmaker_of

from ..cards.tree import Block
from ..host.builds import CompiledBuild
from ..project import Project
from .battle import DictatedBattle
from .expectations import ABOUT_THE_MOMENT, Judge
from .model import Expectation, Scenario, Step, Unmet
from .printed import ABOUT_CARDS, check_cards
from .staging import mode_of, set_up

_LAST_EVENTS = 10


@dataclass(frozen=True)
class Failure:
    scenario: str
    diagnostic: Diagnostic
    engine: str = ""
    events: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = [f"FAILED{f' on the {self.engine} engine' if self.engine else ''}: {self.scenario}"]
        lines += [str(self.diagnostic), *["  last events:"][: len(self.events)]]
        return "\n".join([*lines, *(f"    {text}" for text in self.events)])

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "diagnostic": self.diagnostic.to_json()}


class _Cards:
    """A project with some scenario's cards added, and its game on each engine."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._games: dict[str, Game] = {}

    def game(self, engine: str) -> Game:
        if engine not in self._games:
            self._games[engine] = Game(CompiledBuild(self.project), engine)
        return self._games[engine]


class Runner:
    def __init__(self, project: Project) -> None:
        self._rules = project.rules
        self._plain = _Cards(project)
        self._extended: dict[int, tuple[tuple[Block, ...], _Cards]] = {}

    def run(self, scenario: Scenario, engines: Sequence[str]) -> Failure | None:
        stories: list[list[Event]] = []
        battle, engine = None, ""
        try:
            cards = self._checked_cards(scenario)
            for engine in engines if _needs_sides(scenario) else ():
                battle, game = None, cards.game(engine)
                matchmaker_of(game).engine(
                    mode_of(scenario, game)
                )  # A build that fails is no fault of this scenario.
                if match := set_up(scenario, game):
                    battle = DictatedBattle(scenario, match)
                    self._follow(scenario, battle)
                    if len(engines) > 1:
                        stories.append([event for event, _ in battle.story])
                elif unreached := [line for line in scenario.script if _is_about_play(line)]:
                    raise Unmet(unreached[0].span, "The sides are refused, so there is no battle for this.")
        except Unmet as unmet:
            events = battle.events[-_LAST_EVENTS:] if battle else []
            named = engine if engine != engines[0] else ""
            return Failure(scenario.name, unmet.diagnostic, named, tuple(event.text for event in events))
        except CompileError as error:
            return Failure(scenario.name, next(d for d in error.diagnostics if d.severity == "error"))
        return _disagreement(scenario, engines, stories)

    def _checked_cards(self, scenario: Scenario) -> _Cards:
        shared = self._with(self._plain, scenario.shared_cards)
        if shared.project.has_errors:
            raise CompileError(shared.project.diagnostics)
        cards = self._with(shared, scenario.own_cards)
        diagnostics = [*scenario.own_faults, *cards.project.diagnostics] if scenario.own_cards else []
        if scenario.shared_cards:
            diagnostics += shared.project.diagnostics
        check_cards(scenario, cards.project, diagnostics)
        if scenario.expected("rejected"):
            for line in filter(_is_about_play, scenario.script):
                raise Unmet(line.span, "A card is rejected, so there is no battle for this.")
        return cards

    def _with(self, cards: _Cards, blocks: tuple[Block, ...]) -> _Cards:
        if blocks and id(blocks) not in self._extended:
            self._extended[id(blocks)] = blocks, _Cards(cards.project.with_cards(blocks))
        return self._extended[id(blocks)][1] if blocks else cards

    def _follow(self, scenario: Scenario, battle: DictatedBattle) -> None:
        judge, is_settled = Judge(self._rules, battle), False
        script = list(filter(_is_about_play, scenario.script))
        for number, line in enumerate(script):
            if isinstance(line, Step):
                battle.take(line)
                is_settled = False
                continue
            if not is_settled and (battle.moment is None or line.form not in ABOUT_THE_MOMENT):
                battle.settle(script[number:])
                is_settled = True
            judge.check(line)
        if battle.state.status == "aborted" and not scenario.expected("aborted"):
            battle.moment = None
            hint = 'If that is right, add: expect abort "TEXT".'
            raise Unmet(script[-1].span if script else scenario.span, f"{battle.events[-1].text}.", hint)


def _is_about_play(line: Step | Expectation) -> bool:
    return isinstance(line, Step) or line.form not in (*ABOUT_CARDS, "refused")


def _needs_sides(scenario: Scenario) -> bool:
    wanted = scenario.givens or scenario.expected("refused") or any(map(_is_about_play, scenario.script))
    return bool(wanted) and not scenario.expected("rejected")


def _disagreement(scenario: Scenario, engines: Sequence[str], stories: list[list[Event]]) -> Failure | None:
    for number, told in enumerate(zip_longest(*stories)):
        if any(event != told[0] for event in told):
            hint = "\n".join(
                f"{name}: {event or 'nothing'}" for name, event in zip(engines, told, strict=True)
            )
            unmet = Unmet(
                scenario.span, "The engines tell different stories. This is a bug in Cardwright.", hint
            )
            events = tuple(event.text for event in stories[0][:number][-_LAST_EVENTS:])
            return Failure(scenario.name, unmet.diagnostic, events=events)
    return None
