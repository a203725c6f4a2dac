"""What the numbers in a program stand for, so that generated code can name them."""

from __future__ import annotations

from cardwright.contract.abilities import NodeColumn, Route
from cardwright.contract.variables import Builtin, zones_domain

from ..ir.nodes import VariableRole
from ..ir.variables import groups_domain, listeners_domain
from ..model.rules import Rules, Zone

PHRASES, ROUTES, KINDS = "phrase number", "ability route", "kind number"
COLUMN_LABELS: dict[VariableRole, str] = {
    NodeColumn.PHRASE: PHRASES,
    NodeColumn.ROUTE: ROUTES,
    NodeColumn.SOURCE_KIND: KINDS,
    NodeColumn.SOURCE_TYPE: "Tag",
    Builtin.LASTING_KIND: KINDS,
}
"""These variables hold plain numbers, which have labels all the same."""


def labels(rules: Rules) -> dict[str, list[str]]:
    found = {
        name: [f"{name} {member}" for member in domain.members] for name, domain in rules.domains.items()
    }
    found["hooks"] = [f"hook {row}" for row in rules.rows["hooks"]]
    found[PHRASES] = ["phrase none", *(f"phrase {phrase.title}" for phrase in rules.phrases)]
    found[ROUTES] = [f"route {route.name.lower()}" for route in Route]
    found[KINDS] = [f"kind {name}" for name in rules.kinds]
    for name, kind in rules.kinds.items():
        found[listeners_domain(name)] = [
            f"listener {row}" for row in rules.rows.get(listeners_domain(name), [])
        ]
        found[groups_domain(name)] = [f"as {row}" for row in rules.rows.get(groups_domain(name), [])]
        found[zones_domain(name)] = [label for zone in kind.zones for label in _zones(zone)]
    return {name: listed for name, listed in found.items() if listed}


def _zones(zone: Zone) -> list[str]:
    """Of many, each is reached from the first."""
    if zone.count == 1:
        return [f"zone {zone.name}"]
    return [f"first {zone.name}", *[""] * (zone.count - 1)]
