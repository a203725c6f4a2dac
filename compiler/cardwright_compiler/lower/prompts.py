"""Words the question of a choice that the rules give none for."""

from __future__ import annotations

from cardwright.contract.catalog import DomainSort
from cardwright.contract.names import spoken

from ..ir import nodes as ir
from ..model.rules import Rules

_DECLINING = "do not "


def derived_prompt(rules: Rules, choice: ir.Choose) -> str:
    """It reads the same whichever options are open, so it gives none of them away."""
    wanted = [group for group in choice.groups if not group.text.startswith(_DECLINING)]
    if len(wanted) != 1:
        return "What do you do?"
    (group,) = wanted
    question = _asking_for(rules, group.text, group.options.type.of) if group.member else group.text
    return f"{question[:1].upper()}{question[1:]}?"


def _asking_for(rules: Rules, text: str, domain: str) -> str:
    if domain in ("offers", "triggers"):
        return "use which ability" if domain == "offers" else "which ability comes next"
    if rules.domains[domain].sort == DomainSort.NUMBER:
        return (
            text.replace("{}", "how many") if "{} " in text else f"{text.removesuffix(' {}')}: which number"
        )
    which = f"which {spoken(domain).lower()}"
    text = text.replace("the {}", "{}") if "{}" in text else f"{text.removesuffix(' the')} {{}}"
    return text.replace("{} ", "which ").replace("{}", which)
