"""The properties that every battle must have. Each raises `Broken` with what is wrong."""

from __future__ import annotations

import json
import math
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from pathlib import Path

from cardwright import CHANCE, IllegalAction, State
from cardwright.contract.layout import members
from cardwright.toolkit import machine_of, match_of, story_of


class Broken(Exception):
    """A fault of the game's rules, or of Cardwright."""


def _require(holds: object, message: str) -> None:
    if not holds:
        raise Broken(message)


def check_and_apply(state: State, action: int, seed: int) -> None:
    before = state.to_bytes()
    actions_are_sound(state)
    illegal_actions_are_refused(state)
    for player in range(state.players):
        nothing_leaks(state, player, seed)
    copies = {"A clone": state.clone(), "A restored snapshot": match_of(state).game.restore(before)}
    for name, copy in copies.items():
        _require(_waiting(copy) == _waiting(state), f"{name} offers other actions than its original.")
        copy.apply(action)
    _require(state.to_bytes() == before, "Looking at a state, or playing a copy of it, changed it.")
    state.apply(action)
    for name, copy in copies.items():
        same = copy.to_bytes() == state.to_bytes() and _waiting(copy) == _waiting(state)
        _require(same, f"{name} went on otherwise than its original.")


def _waiting(state: State) -> tuple[object, ...]:
    return state.status, state.winner, state.player, state.legal_actions()


def _described(state: State) -> list[str]:
    return [state.describe(action) for action in state.legal_actions()]


def actions_are_sound(state: State) -> None:
    actions = state.legal_actions()
    _require(
        actions and all(a < b for a, b in pairwise(actions)), "The legal actions are not in rising order."
    )
    if state.player == CHANCE:
        total = sum(chance for _, chance in state.chance_outcomes())
        _require(math.isclose(total, 1), f"The chances of a die or draw add up to {total}.")
    else:
        _require(actions[0] >= 0 and actions[-1] < state.action_count, "An action is out of range.")
        no_option_is_a_hidden_piece(state)
    decision_is_in_view(state)
    text, times = Counter(_described(state)).most_common(1)[0]
    _require(times == 1, f'{times} options of one choice read "{text}". Give each a text of its own.')


def decision_is_in_view(state: State) -> None:
    """A client that draws the chooser's view can point at whatever the decision names."""
    decision = state.decision
    if decision is None:
        raise Broken("A battle that waits has no decision.")
    seen = state.view(None if decision.player == CHANCE else decision.player)
    _require(
        seen["decision"] == decision.to_json(), "The chooser's view has another decision than the state."
    )
    _require(decision.player == state.player and decision.prompt.strip(), "A decision has no prompt.")
    _require(
        [(option.action, option.text) for option in decision.options]
        == list(zip(state.legal_actions(), _described(state), strict=True)),
        "A decision's options are not the legal actions.",
    )
    known = {None, *(piece["id"] for piece in seen["pieces"] if piece["name"] is not None)}
    cells = {(name, cell["name"]) for name, grid in seen["grids"].items() for cell in grid["cells"]}
    _require(decision.subject in known, f'"{decision.prompt}" is about a piece that is not in view.')
    for option in decision.options:
        _require(option.piece in known, f'The piece of "{option.text}" is not in its chooser\'s view.')
        is_on_a_grid = option.cell is None or (option.grid, option.cell) in cells
        _require(is_on_a_grid, f'The cell of "{option.text}" is not in its chooser\'s view.')


def no_option_is_a_hidden_piece(state: State) -> None:
    """An action's number names its piece."""
    match, variables = match_of(state), machine_of(state).variables()
    for found in match.layout["actions"]:
        known = match.known(variables, state.player, found["of"] or "")
        offered = (action - found["base"] for action in state.legal_actions())
        _require(
            known == -1 or all(known >> piece & 1 for piece in offered if 0 <= piece < found["size"]),
            f'The option "{found["text"]}" offers a piece that its chooser does not know, which gives it '
            'away. Reveal it to them first, have them choose where it lies, or use "random one of".',
        )


def illegal_actions_are_refused(state: State) -> None:
    actions = state.legal_actions()
    for action in (-1, min(set(range(len(actions) + 1)) - set(actions)), actions[-1] + 1):
        try:
            state.apply(action)
        except IllegalAction:
            continue
        raise Broken(f"The illegal action {action} was accepted.")


def nothing_leaks(state: State, player: int, seed: int) -> None:
    """If the view is the same under another deal of the hidden pieces, it says nothing of them."""
    who = f"Player {player + 1}"
    seen = state.view(player)
    _require(json.loads(json.dumps(seen)) == seen, f"{who}'s view is not plain JSON data.")
    ids = [piece["id"] for piece in seen["pieces"]]
    _require(len(set(ids)) == len(ids), f"Two pieces in {who}'s view have one id.")
    other = state.resample(player, seed)
    _require(other.view(player) == seen, f"{who}'s view changes with what is hidden from them.")
    if state.player == player:
        same = _waiting(other) == _waiting(state) and _described(other) == _described(state)
        _require(same, f"{who}'s options change with what is hidden from them.")
    _require(
        machine_of(other.resample(player, seed + 1)).variables()
        == machine_of(state.resample(player, seed + 1)).variables(),
        f"What is dealt afresh for {who} depends on the true hidden cards.",
    )


def engines_wait_alike(states: Sequence[State]) -> None:
    for other in states[1:]:
        _require(_waiting(other) == _waiting(states[0]), "The engines wait for different things.")


def engines_look_alike(states: Sequence[State]) -> None:
    for other in states[1:]:
        for viewer in (None, *range(other.players)):
            _require(other.view(viewer) == states[0].view(viewer), "The engines are in different positions.")


def check_ended(states: Sequence[State]) -> None:
    first = states[0]
    engines_wait_alike(states)
    engines_look_alike(states)
    events = first.events()
    _require(first.status != "aborted", events[-1].text)
    _require(first.player is None and not first.legal_actions(), "A battle that is over offers actions.")
    for other in states[1:]:
        for one, two in zip_longest(events, other.events()):
            _require(one == two, f"The engines tell different events: {one} and {two}.")
    for player in range(first.players):
        events_name_no_hidden_piece(first, player)
    saved_game_resumes(first, states[-1])


def events_name_no_hidden_piece(state: State, player: int) -> None:
    match, story = match_of(state), story_of(state, player)
    secret = match.layout["secret_kinds"]
    words = {
        name for domain in match.catalog["domains"] if domain not in secret for name in match.names(domain)
    }
    for (event, then), (_, after) in pairwise(story):
        values = [value for field in event.fields.values() for value in _listed(field)]
        for kind in secret:
            known = match.known(then, player, kind) | match.known(after, player, kind)
            hidden = {match.names(kind)[n] for n in members(~known & (1 << len(match.pieces[kind])) - 1)}
            named = (hidden - words) & {*values, *(event.cause or {}).values()}
            _require(not named, f'"{event.text}" shows Player {player + 1} a hidden piece.')


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def saved_game_resumes(state: State, other_engine: State) -> None:
    with tempfile.TemporaryDirectory(prefix="cardwright-") as folder:
        path = Path(folder, "battle.cwsave")
        state.save(path)
        resumed = match_of(other_engine).game.resume(path)
    same = (
        resumed.view(None) == state.view(None)
        and machine_of(resumed).streams() == machine_of(other_engine).streams()
    )
    _require(same, "A saved game resumes in another position.")
