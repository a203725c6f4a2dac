"""What the interpreter does at a die, a draw and a choice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from cardwright import CHANCE
from cardwright.contract.codes import Fault, PolicyCode
from cardwright.contract.layout import members

from ..ir import nodes as ir
from ..ir.operations import Abort
from ..ir.types import FLAG
from .expressions import BATTLE, Expressions, Locals
from .run import Run

Action = Callable[[Locals], object]


def roll(made: Expressions, node: ir.Roll) -> Action:
    site, faces, target = made.interpreter.sites[node.site], node.site.faces, made.position(node.target)
    counts = sorted(Counter(faces).items())
    options = [(action, count) for action, (_, count) in enumerate(counts)]

    def act(call: Locals) -> None:
        battle: Run = call[BATTLE]
        answer = battle.chance(site, options)
        call[target] = faces[battle.below(CHANCE, len(faces))] if answer is None else counts[answer][0]

    return act


def pick(made: Expressions, node: ir.Pick) -> Action:
    site, source, target = (
        made.interpreter.sites[node.site],
        made.thunk(node.source),
        made.position(node.target),
    )

    def act(call: Locals) -> None:
        battle: Run = call[BATTLE]
        listed = members(source(call))
        if not listed:
            raise Abort(Fault.NO_OPTION, node.site.place)
        if len(listed) == 1:
            call[target] = listed[0]
            return
        answer = battle.chance(site, [(member, 1) for member in listed])
        call[target] = listed[battle.below(CHANCE, len(listed))] if answer is None else answer
        battle.record(site, 0, (call[target],))

    return act


def choose(made: Expressions, node: ir.Choose) -> Action:
    site, chooser, target = (
        made.interpreter.sites[node.site],
        made.thunk(node.player),
        made.position(node.target),
    )
    sets, scores = (
        made.all(group.options for group in node.groups),
        made.all(group.score for group in node.groups),
    )
    places = [made.position(group.member) if group.member else target for group in node.groups]

    insists = made.thunk(node.insists or ir.Const(FLAG, node.site.secret))

    def score(call: Locals, group: int, member: int) -> int:
        call[places[group]] = member
        return scores[group](call)

    def act(call: Locals) -> None:
        battle: Run = call[BATTLE]
        player = chooser(call)
        listed = [
            (group, member) for group, options in enumerate(sets) for member in members(int(options(call)))
        ]
        if not listed and not node.optional:
            raise Abort(Fault.NO_OPTION, node.site.place)
        position = 0
        if len(listed) > 1 or (listed and insists(call)):
            actions = [node.groups[group].base + member for group, member in listed]
            is_scored = battle.answer is None and (
                battle.wants_scores or battle.policies[player] == PolicyCode.STANDARD
            )
            weights = [score(call, *option) if is_scored else 0 for option in listed]
            position = _decide(battle, site, player, actions, weights)
            battle.record(site, 0, (player, actions[position]))
        for place in places:
            call[place] = 0
        if listed:
            call[places[listed[position][0]]] = listed[position][1]
        call[target] = listed[position][0] if listed else -1

    return act


def _decide(battle: Run, site: int, player: int, actions: list[int], scores: list[int]) -> int:
    if (answer := battle.take_answer()) is not None:
        battle.skip(player)  # Or else asking a policy for each answer would reuse one random number.
        return actions.index(answer)
    policy = battle.policies[player]
    if policy not in (PolicyCode.RANDOM, PolicyCode.STANDARD):
        raise battle.wait(site, player, list(zip(actions, scores, strict=True)))
    best = max(scores)
    candidates = [n for n, score in enumerate(scores) if policy == PolicyCode.RANDOM or score == best]
    return candidates[battle.below(player, len(candidates))]
