"""What a waiting battle is in the middle of, as one player may know it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD, cause
from ._ids import Ids, ids_of, names_pieces, piece_id, source_id
from ._options import options_of, verb_of
from .contract.activities import HOLDER_STRIDE, NO_KEEPER, Activity, Held, Keepers, Taken, UnderWay
from .contract.catalog import Shape, ValueType
from .contract.layout import Variables, action_range
from .contract.tokens import present
from .contract.variables import Veil

if TYPE_CHECKING:
    from .contract.match import Match

_PRONOUN = "pronoun:"


class Standing:
    """One activity under way."""

    def __init__(
        self,
        match: Match,
        variables: Variables,
        viewer: int | None,
        activity: Activity,
        values: tuple[int, ...],
    ) -> None:
        self._match, self._variables, self._viewer = match, variables, viewer
        self.activity, self.values = activity, values
        self._node = values[activity["node"]] if "node" in activity else 0
        self._cause = cause(match, self._node, variables, viewer)
        self.is_of_a_hidden_card = bool(self._node and not self._cause) or self._holder()[1] is None
        self.is_open = self.may_know(activity.get("keepers", ())) and not any(
            self._is_unknown(held) for held in activity.get("values", ())
        )
        """Whether the viewer may know where the routine stands, and so what it has called."""

    def may_know(self, keepers: Keepers | tuple[()]) -> bool:
        return self._viewer is None or all(
            at != NO_KEEPER and self.values[at] == self._viewer for at in keepers
        )

    def _known(self, domain: str) -> int:
        return self._match.known(self._variables, self._viewer, domain)

    def _is_unknown(self, held: Held) -> bool:
        value = self.values[held["at"]]
        return (
            held["type"]["shape"] == Shape.MEMBER
            and value >= 0
            and not self._known(held["type"]["of"]) >> value & 1
        )

    def _holder(self) -> tuple[str, int | None]:
        """Its kind and number: -1 if the routine has none, and None if the viewer does not know it."""
        origin = self._match.abilities.origins[self._node]
        if origin is None or "holder" not in self.activity:
            return "", -1
        number = self.values[self.activity["holder"]] % HOLDER_STRIDE
        return origin.holder, number if self._known(origin.holder) >> number & 1 else None

    def shown(self, held: Held) -> Any:
        if any(map(self._is_unknown, held.get("describes", ()))):
            return WITHHELD
        return self._show(self.values[held["at"]], held["type"])

    def _show(self, value: int, of_type: ValueType) -> Any:
        known = self._known(of_type["of"])
        # Even the number of hidden pieces in a set may tell what they are.
        return self._match.show(value & known if of_type["shape"] == Shape.SET else value, of_type, known)

    def _ids(self, value: int, of_type: ValueType) -> Ids:
        known = self._known(of_type["of"])
        return ids_of(self._match, value & known if of_type["shape"] == Shape.SET else value, of_type, known)

    def _id_in_view(self, kind: str, number: int) -> str | None:
        return piece_id(
            self._match, kind, number, self._known(kind) & present(self._match, self._variables, kind)
        )

    def piece_in(self, held: Held) -> str | None:
        is_piece = held["type"]["shape"] == Shape.MEMBER and held["type"]["of"] in self._match.pieces
        return self._id_in_view(held["type"]["of"], self.values[held["at"]]) if is_piece else None

    def subject(self) -> str | None:
        """The first piece that the routine holds, or else the one whose ability it is."""
        for held in self.activity.get("values", ()):
            if self.may_know(held.get("keepers", ())) and (piece := self.piece_in(held)):
                return piece
        return self._own_piece()

    def _own_piece(self) -> str | None:
        kind, number = self._holder()
        own = self._id_in_view(kind, number) if kind and number is not None else None
        return own or source_id(self._match, self._node, self._variables, self._viewer)

    def to_json(self, with_pronouns: bool) -> dict[str, Any]:
        match, activity = self._match, self.activity
        values: dict[str, Any] = {}
        ids: dict[str, Ids] = {}
        listed = [
            (held["name"], held["type"], self.values[held["at"]], self._may_see(held))
            for held in activity.get("values", ())
        ]
        for name, of_type, value, is_seen in (
            *listed,
            *self._veiled(),
            *(self._pronouns() if with_pronouns else ()),
        ):
            values[name] = self._show(value, of_type) if is_seen else WITHHELD
            if is_seen and names_pieces(match, of_type):
                ids[name] = self._ids(value, of_type)
        if not self.is_open:
            # Which values it holds would tell where it stands.
            values, ids = {}, {}
        return {
            "routine": activity["routine"],
            "step": activity["step"] if self.is_open else None,
            "cause": self._cause or None,
            "piece": self._own_piece(),
            "chosen": [self._chosen(taken) for taken in activity.get("taken", ()) if self.is_open],
            "values": values,
            "ids": ids,
        }

    def _may_see(self, held: Held) -> bool:
        return self.may_know(held.get("keepers", ()))

    def _veiled(self) -> list[tuple[str, ValueType, int, bool]]:
        stored, variables, viewer = self._match.layout["state"]["variables"], self._variables, self._viewer
        return [
            (
                name,
                stored[variable]["type"],
                variables[variable][0],
                viewer is None or bool(variables[Veil.KNOWERS.of(variable)][0] >> viewer & 1),
            )
            for name, variable in self.activity.get("veiled", ())
        ]

    def _pronouns(self) -> list[tuple[str, ValueType, int, bool]]:
        """A number among them may have been read from a hidden card."""
        layout = self._match.layout
        is_open = self._viewer is None or not layout["secret_kinds"]
        if _PRONOUN not in (prepared := self._match.prepared):
            kept = layout["state"]["variables"]
            prepared[_PRONOUN] = {name: kept[name] for name in kept if name.startswith(_PRONOUN)}
        return [
            (name.removeprefix(_PRONOUN), stored["type"], value, True)
            for name, stored in prepared[_PRONOUN].items()
            if (is_open or stored["type"]["shape"] != Shape.NUMBER)
            and (value := self._variables[name][0]) != stored["default"]
        ]

    def _chosen(self, taken: Taken) -> dict[str, Any]:
        actions = action_range(self._match.layout, taken["base"])
        if actions["of"] and "member" not in taken:
            verb = verb_of(actions)
            return {"text": verb, "verb": verb, "piece": None, "cell": None, "value": None, "grid": None}
        action = taken["base"] + (self.values[taken["member"]] if "member" in taken else 0)
        chosen = options_of(self._match, [action], self._variables, self._viewer)[0].to_json()
        del chosen["action"]  # Its number would name a hidden piece.
        return chosen


class Progress:
    """The activities under way. Past a secret, the viewer sees none until one that has announced itself."""

    def __init__(self, match: Match, variables: Variables, viewer: int | None, under_way: UnderWay) -> None:
        activities = match.layout["activities"]
        self.standings = [
            Standing(match, variables, viewer, activities[n], values)
            for n, values in under_way
            if activities[n]["routine"]
        ]
        self.seen: list[Standing] = []
        is_open = True
        for standing in self.standings:
            is_open = (is_open or "is_announced" in standing.activity) and not standing.is_of_a_hidden_card
            if is_open:
                self.seen.append(standing)
                is_open = standing.is_open

    @property
    def sees_the_question(self) -> bool:
        return self.seen[-1:] == self.standings[-1:] and self.seen[-1].is_open

    def to_json(self) -> list[dict[str, Any]]:
        # Pronouns belong to the line that began last.
        lines = [standing for standing in self.standings if "node" in standing.activity]
        return [standing.to_json(lines[-1:] == [standing]) for standing in self.seen]
