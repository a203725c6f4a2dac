"""Has each statement that can wait carry what a view says of it. See `cardwright.contract.activities`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from cardwright.contract import activities as contract
from cardwright.contract.catalog import Shape
from cardwright.contract.names import spoken
from cardwright.contract.variables import KindVariable

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import Liveness, pausing_functions
from ..ir.loops import spell_out_loops
from ..ir.traits import plain
from ..ir.types import PLAYER
from ..ir.walk import rewrite
from ..model.handlers import HOLDER_PARAMETER, NODE_PARAMETER
from ..model.rules import Rules
from .leanings import Leaning
from .privacy import Doubt, Privacy, Reasons, Standing, seat_of
from .prompts import derived_prompt
from .telling_waits import Telling, telling_waits

_UNSHOWN = (Shape.WORD, Shape.VOID, Shape.ZONE)


def note_activities(
    rules: Rules, functions: dict[str, ir.Function]
) -> tuple[dict[str, ir.Function], list[contract.Activity]]:
    pausing = pausing_functions(functions)
    # A statement may stand in two places, and is told apart by its identity from here on.
    functions = {
        name: rewrite(found, lambda node: replace(node) if isinstance(node, ir.Waiting) else node)
        if name in pausing
        else found
        for name, found in functions.items()
    }
    privacy, activities = Privacy(rules, functions, pausing), list[contract.Activity]()
    telling = telling_waits(rules, functions, pausing)
    return {
        name: _Routine(privacy, telling, found, activities).noted() if name in pausing else found
        for name, found in functions.items()
    }, activities


class _Values:
    """What one activity holds."""

    def __init__(self) -> None:
        self.locals: list[ir.Local] = []

    def at(self, local: ir.Local) -> int:
        if local not in self.locals:
            self.locals.append(local)
        return self.locals.index(local)

    def keepers(self, reasons: Reasons) -> contract.Keepers:
        if any(isinstance(reason, Doubt) for reason in reasons):
            return [contract.NO_KEEPER]
        seats = (reason for reason in reasons if isinstance(reason, ir.Local))
        return [self.at(seat) for seat in sorted(seats, key=lambda seat: seat.name)]

    def held(self, name: str, local: ir.Local, reasons: Reasons) -> contract.Held:
        held: contract.Held = {"name": spoken(name), "type": local.type.described(), "at": self.at(local)}
        return {**held, "keepers": self.keepers(reasons)} if reasons else held


class _Routine:
    def __init__(
        self,
        privacy: Privacy,
        telling: dict[int, Telling],
        function: ir.Function,
        activities: list[contract.Activity],
    ) -> None:
        self._telling = telling
        self._privacy, self._function, self._activities = privacy, function, activities
        self._tokens = {kind.name for kind in privacy.rules.token_kinds}
        self._steps = 0
        self._seats: dict[ir.Local, None] = {}

    def noted(self) -> ir.Function:
        function = self._function
        liveness = Liveness(spell_out_loops(function), self._privacy.pausing) if function.title else None
        body = rewrite(function.body, partial(self._note, liveness))
        nobody = (ir.Assign(seat, ir.Const(seat.type, -1)) for seat in self._seats)
        return replace(function, body=(*nobody, *body))

    def _note(self, liveness: Liveness | None, node: Any) -> Any:
        standing = self._privacy.standings.get(id(node))
        if standing is None:
            return node
        telling = self._telling.get(id(node))
        if liveness is None and isinstance(node, ir.Invoke):
            if telling is None:
                return replace(node, during=())
            self._activities.append({"routine": "", "step": 0, "telling": telling.phrases})
            return replace(node, during=(ir.Activity(len(self._activities) - 1, ()),))
        self._steps += 1
        values, before = _Values(), list[ir.Statement]()
        activity: contract.Activity = {"routine": self._function.title or "choose", "step": self._steps}
        if telling:
            standing = self._note_telling(activity, standing, telling, node)
        self._describe(activity, values, standing, set(liveness.kept(node) if liveness else ()))
        if isinstance(node, ir.Choose):
            if named := self._describe_choice(activity, values, standing, node):
                before.append(named)
                node = replace(node, player=rewrite(node.player, partial(_using, named)))
            if node.site.secret:
                seat = seat_of(node)
                self._seats[seat] = None
                before.append(ir.Assign(seat, node.player))
                node = replace(node, player=build.convert(seat, PLAYER))
        self._activities.append(activity)
        return *before, replace(node, during=(ir.Activity(len(self._activities) - 1, tuple(values.locals)),))

    def _note_telling(
        self, activity: contract.Activity, standing: Standing, telling: Telling, node: ir.Waiting
    ) -> Standing:
        """A view keeps back what is sure to tell."""
        activity["telling"] = telling.phrases
        options = [plain(group.options) for group in node.groups] if isinstance(node, ir.Choose) else []
        offered = {found.name for found in options if isinstance(found, ir.Local)}
        if not telling.way and offered.issuperset(telling.locals):
            activity["tells_by_options"] = True
        own = {0, self._privacy.rules.phrase_of.get(self._function.name)}

        def hidden(reasons: Reasons, leaning: Leaning) -> Reasons:
            is_sure = any(phrase in own for _, phrase in leaning)
            has_keepers = any(isinstance(reason, ir.Local) for reason in reasons)
            return reasons | {Doubt.SECRET} if is_sure and not has_keepers else reasons

        held = {
            name: hidden(standing.locals.get(name, frozenset()), how) for name, how in telling.locals.items()
        }
        way = replace(standing.way, reasons=hidden(standing.way.reasons, telling.way))
        return Standing(way, {**standing.locals, **held})

    def _describe(
        self, activity: contract.Activity, values: _Values, standing: Standing, live: set[ir.Local]
    ) -> None:
        function, way = self._function, standing.way
        if standing.is_announced:
            activity["is_announced"] = True
        if reasons := way.reasons - {Doubt.UNSURE, Doubt.PRINTED}:
            activity["keepers"] = values.keepers(reasons)
        if function.title and NODE_PARAMETER in function.parameters:
            activity["node"] = values.at(NODE_PARAMETER)
            # The place of a piece that is no longer held may since have gone to another.
            if HOLDER_PARAMETER in live or not self._tokens:
                activity["holder"] = values.at(HOLDER_PARAMETER)
        chosen = {taken.group.member for taken in way.taken}
        loops = (m for m in way.loops if m.type.of not in self._tokens | self._privacy.secret_kinds)
        shown = {local.name: local for local in live.union(loops) - chosen}
        if held := [
            values.held(name, local, standing.locals.get(local.name, frozenset()))
            for own, name in function.names
            if (local := shown.get(own)) and local.type.shape not in _UNSHOWN and local.type.of != "phrases"
        ]:
            activity["values"] = held
        waiting = {local.name for local in live}
        if veiled := [
            (spoken(name), f"{function.name}: {own}")
            for own, name in function.names
            if f"outer {own}" in waiting
        ]:
            activity["veiled"] = veiled
        for group, reasons in ((found.group, found.reasons) for found in way.taken):
            taken: contract.Taken = {"base": group.base}
            # A secret answer must not outlast its use, where a resampled state would still hold it.
            if (member := group.member) and (
                member in live or not (reasons or member.type.of in self._tokens)
            ):
                taken["member"] = values.at(member)
            if reasons:
                taken["keepers"] = values.keepers(reasons)
            activity.setdefault("taken", []).append(taken)

    def _describe_choice(
        self, activity: contract.Activity, values: _Values, standing: Standing, node: ir.Choose
    ) -> ir.Assign | None:
        """Gives the statement that names the subject, if one must come before the choice."""

        def held(local: ir.Local) -> contract.Held:
            return values.held("", local, standing.locals.get(local.name, frozenset()))

        rules, prompt = self._privacy.rules, node.site.prompt
        activity["prompts"] = (
            [list(text) for text in prompt.texts] if prompt else [[derived_prompt(rules, node)]]
        )
        activity["verbs"] = [group.base for group in node.groups]
        if prompt:
            activity["is_worded"], activity["holes"] = True, [held(hole.value) for hole in prompt.holes]
            if prompt.which:
                activity["which"] = held(prompt.which)
            for hole, shown in zip(prompt.holes, activity["holes"], strict=True):
                if hole.describes:
                    shown["describes"] = [held(piece) for piece in hole.describes]
                elif hole.value.type.shape == Shape.MEMBER and hole.value.type.of in rules.kinds:
                    activity.setdefault("subject", shown)
            if "subject" in activity:
                return None
        piece = _whose_owner(node.player)
        if piece is None:
            return None
        own, names = self._privacy.sources(piece)
        reasons = own.union(*(standing.locals.get(name, ()) for name in names))
        subject = ir.Local(piece.type, f"{node.target.name} is about")
        activity["subject"] = values.held("", subject, self._privacy.fitted(subject, reasons))
        return ir.Assign(subject, piece)


def _using(named: ir.Assign, node: Any) -> Any:
    return named.target if node == named.value else node


def _whose_owner(player: ir.Expr) -> ir.Expr | None:
    """The piece in `piece.owner chooses`."""
    while isinstance(player, ir.Op) and len(player.operands) == 1:
        player = player.operands[0]
    if not isinstance(player, ir.Read) or player.variable.role is not KindVariable.OWNER:
        return None
    (piece,) = player.indexes
    return piece if piece.type.shape == Shape.MEMBER else None
