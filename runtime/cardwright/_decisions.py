"""The question that a battle waits at, in the game's words and as data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._options import Option, chance_options, in_words, options_of
from ._progress import Progress
from .contract.codes import CHANCE
from .contract.layout import SiteKind, Variables
from .contract.names import spoken

if TYPE_CHECKING:
    from ._state import State
    from .contract.match import Match


@dataclass(frozen=True)
class Decision:
    """What `player` is asked. `subject` is the id of the piece that it is about, if there is one.

    `options` are in the order of `State.legal_actions`.
    """

    player: int
    prompt: str
    subject: str | None
    options: tuple[Option, ...]

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "options": [option.to_json() for option in self.options]}


def decision(
    state: State, match: Match, variables: Variables, viewer: int | None, progress: Progress
) -> Decision | None:
    """As the viewer may know it. Only the chooser has the options. The match must be as it stands."""
    player = state.player
    if player is None:
        return None
    number, actions = state._machine.pending_site(), list(state.legal_actions())
    site = match.layout["sites"][number]
    if player == CHANCE:
        if viewer is not None and not progress.sees_the_question:
            return Decision(player, "Chance decides.", None, ())
        options = chance_options(match, number, actions, -1) if viewer is None else ()
        prompt = (
            "What does the {} show?" if site["kind"] == SiteKind.ROLL else "Which {} is picked at random?"
        )
        name = spoken(site["name"]) if site["kind"] == SiteKind.ROLL else spoken(site["name"]).lower()
        return Decision(player, prompt.format(name), _subject(progress), tuple(options))
    if viewer in (None, player):
        prompt, subject = _question(match, progress)
        return Decision(player, prompt, subject, tuple(options_of(match, actions, variables, viewer)))
    asking = progress.standings[-1]
    activity = asking.activity
    mentioned = [*activity.get("holes", ()), *filter(None, [activity.get("subject"), activity.get("which")])]
    is_open = not site["secret"] and progress.sees_the_question
    if is_open and all(asking.may_know(held.get("keepers", ())) for held in mentioned):
        return Decision(player, *_question(match, progress), ())
    return Decision(player, f"{match.names('Player')[player]} is choosing.", None, ())


def _subject(progress: Progress) -> str | None:
    return next(
        filter(None, (standing.subject() for standing in reversed(progress.seen) if standing.is_open)), None
    )


def _question(match: Match, progress: Progress) -> tuple[str, str | None]:
    asking = progress.standings[-1]
    activity = asking.activity
    subject = asking.piece_in(activity["subject"]) if "subject" in activity else _subject(progress)
    parts = activity["prompts"][asking.values[activity["which"]["at"]] if "which" in activity else 0]
    prompt = "".join(
        part if isinstance(part, str) else in_words(asking.shown(activity["holes"][part])) for part in parts
    )
    if subject and "is_worded" not in activity:
        kind, _, number = subject.rpartition("-")
        prompt = f"{match.names(kind)[int(number) - 1]}: {prompt}"
    return prompt, subject
