"""What the interpreter does at a die, a draw and a choice."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from cardwright import CHANCE
from cardwright.contract.codes import Fault, PolicyCode
from cardwright.contract.layout import members

from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.operations import Abort
from ..ir.types import FLAG
from .expressions import Formula, by_name
from .run import Run

if TYPE_CHECKING:
    from .interpreter import Interpreter


class Die:
    def __init__(self, interpreter: Interpreter, node: ir.Roll) -> None:
        self._site, self._faces = interpreter.sites[node.site], node.site.faces
        self._counts = sorted(Counter(self._faces).items())
        self._options = [(action, count) for action, (_, count) in enumerate(self._counts)]

    def roll(self, battle: Run) -> int:
        answer = battle.chance(self._site, self._options)
        return (
            self._faces[battle.below(CHANCE, len(self._faces))] if answer is None else self._counts[answer][0]
        )


class Draw:
    def __init__(self, interpreter: Interpreter, node: ir.Pick) -> None:
        self._site, self._place = interpreter.sites[node.site], node.site.place

    def pick(self, battle: Run, source: int) -> int:
        listed = members(source)
        if not listed:
            raise Abort(Fault.NO_OPTION, self._place)
        if len(listed) == 1:
            return listed[0]
        answer = battle.chance(self._site, [(member, 1) for member in listed])
        picked = listed[battle.below(CHANCE, len(listed))] if answer is None else answer
        battle.record(self._site, 0, (picked,))
        return picked


class Choice:
    def __init__(self, interpreter: Interpreter, node: ir.Choose) -> None:
        self._site, self._node = interpreter.sites[node.site], node
        insists = node.insists or ir.Const(FLAG, node.site.secret)
        scoring = (
            local for group in node.groups for local in free_locals(group.score) if local != group.member
        )
        self.locals = by_name([*free_locals(insists), *scoring])
        """Those that are needed only at times, to score the options or to insist on one."""
        self._insists = Formula(interpreter, insists, self.locals)
        self._scores = [
            Formula(interpreter, group.score, [*self.locals, group.member or node.target])
            for group in node.groups
        ]

    def choose(
        self, battle: Run, player: int, sets: tuple[int, ...], held: tuple[int, ...]
    ) -> tuple[int, int]:
        """The group that is chosen, or -1, and its member."""
        node = self._node
        listed = [(group, member) for group, found in enumerate(sets) if found for member in members(+found)]
        if not listed:
            if not node.optional:
                raise Abort(Fault.NO_OPTION, node.site.place)
            return -1, 0
        if len(listed) == 1 and not self._insists.value(battle, held):
            return listed[0]
        actions = [node.groups[group].base + member for group, member in listed]
        if battle.answer is None and (battle.wants_scores or battle.policies[player] == PolicyCode.STANDARD):
            scores = [self._scores[group].value(battle, (*held, member)) for group, member in listed]
        else:
            scores = [0] * len(listed)
        position = _decide(battle, self._site, player, actions, scores)
        battle.record(self._site, 0, (player, actions[position]))
        return listed[position]


def _decide(battle: Run, site: int, player: int, actions: list[int], scores: list[int]) -> int:
    if (answer := battle.take_answer()) is not None:
        battle.skip(player)  # Or else asking a policy for each answer would reuse one random number.
        return actions.index(answer)
    policy = battle.policies[player]
    if policy == PolicyCode.RANDOM:
        return battle.below(player, len(actions))
    if policy != PolicyCode.STANDARD:
        raise battle.wait(site, player, list(zip(actions, scores, strict=True)))
    best = max(scores)
    candidates = [n for n, score in enumerate(scores) if score == best]
    return candidates[battle.below(player, len(candidates))]
