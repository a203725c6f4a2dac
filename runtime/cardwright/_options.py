"""What an action is about: its verb, and the piece, cell or value that it takes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._causes import cause
from ._ids import piece_id, source_id
from .contract.catalog import DomainSort, Shape
from .contract.layout import ActionRange, SiteKind, Variables, action_range
from .contract.match import HIDDEN
from .contract.tokens import as_it_stands
from .contract.variables import Builtin

if TYPE_CHECKING:
    from .contract.match import Match

_WAY = re.compile(r" \(way \d+\)$")


@dataclass(frozen=True)
class Option:
    """One answer to a `Decision`. `action` is what `State.apply` takes.

    `verb` is the same for all options of one sort. `piece` is an id in the chooser's view, and `cell` the
    name of a cell of `grid`. `value` is a number or a name, or the line of an ability that is used.
    """

    action: int
    text: str
    verb: str
    piece: str | None = None
    cell: str | None = None
    value: int | str | None = None
    grid: str | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self).copy()


def in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "nothing"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def verb_of(actions: ActionRange) -> str:
    if actions["of"] == "offers":
        return "use"
    return _WAY.sub("", actions["text"]).removesuffix(" {}").replace("{}", "...")


def describe_action(match: Match, action: int, variables: Variables, viewer: int | None) -> str:
    return options_of(as_it_stands(match, variables), [action], variables, viewer)[0].text


def options_of(match: Match, actions: list[int], variables: Variables, viewer: int | None) -> list[Option]:
    """The match must be as it stands."""
    steady: dict[int, Option] = match.prepared.setdefault("options", {})
    return [steady.get(action) or _option(match, action, variables, viewer, steady) for action in actions]


def _option(
    match: Match, action: int, variables: Variables, viewer: int | None, steady: dict[int, Option]
) -> Option:
    """Keeps it in `steady` if it reads the same in every state and to every viewer."""
    found = action_range(match.layout, action)
    member, domain, text, verb = action - found["base"], found["of"], found["text"], verb_of(found)
    if domain == "offers":
        return _offer(match, action, member, variables, viewer)
    if domain == "triggers":
        node = variables[Builtin.TRIGGER_NODE][member]
        if not (source := cause(match, node, variables, viewer)):
            return Option(action, f"{text} {HIDDEN}", verb)
        piece = source_id(match, node, variables, viewer)
        return Option(action, f"{text} {source['card']}: {source['line']}", verb, piece, value=source["line"])
    if domain is None:
        option = Option(action, text, verb)
    else:
        known = match.known(variables, viewer, domain)
        name = in_words(match.show(member, {"shape": Shape.MEMBER, "of": domain}, known))
        text = text.replace("{}", name) if "{}" in text else f"{text} {name}"
        option = _taking(match, Option(action, text, verb), domain, member, known)
    if domain not in match.layout["secret_kinds"] and domain not in match.token_kinds:
        steady[action] = option
    return option


def _taking(match: Match, option: Option, domain: str, member: int, known: int) -> Option:
    start = option.action, option.text, option.verb
    if domain in match.pieces:
        return Option(*start, piece=piece_id(match, domain, member, known))
    name = match.show(member, {"shape": Shape.MEMBER, "of": domain})
    sort = DomainSort.NUMBER if domain == "number" else match.catalog["domains"][domain]["sort"]
    if sort == DomainSort.GRID:
        return Option(*start, cell=name, grid=domain)
    return Option(*start, value=int(name) if sort == DomainSort.NUMBER else name)


def _offer(match: Match, action: int, offer: int, variables: Variables, viewer: int | None) -> Option:
    offers = match.abilities.offers
    if offer >= len(offers):
        return Option(action, "use an ability that no card in this battle has", "use")
    node, holder = offers[offer]
    source = cause(match, node, variables, viewer)
    origin = match.abilities.origins[node]
    if not source or origin is None:
        return Option(action, f"use {HIDDEN}", "use")
    line = origin.implied or source["line"]
    text, piece = f"use {source['card']}: {line}", source_id(match, node, variables, viewer)
    if holder is not None:
        known = match.known(variables, viewer, origin.holder)
        text += f" (with {match.show(holder, {'shape': Shape.MEMBER, 'of': origin.holder}, known)})"
        piece = piece_id(match, origin.holder, holder, known)
    origins = match.abilities.origins
    earlier = {
        other
        for other, _ in offers[:offer]
        if other != node and (found := origins[other]) and found.implied == origin.implied
    }
    twins = sum(cause(match, other, variables, None) == source for other in earlier)
    return Option(action, f"{text} #{twins + 1}" if twins else text, "use", piece, value=line)


def chance_options(match: Match, site_number: int, actions: list[int], known: int) -> list[Option]:
    """The outcomes of a die or a draw. The match must be as it stands."""
    site = match.layout["sites"][site_number]
    of_type, verb, options = site["values"][0][1], str(site["kind"]), []
    for action in actions:
        value = sorted(set(site["faces"]))[action] if site["kind"] == SiteKind.ROLL else action
        option = Option(action, f"{verb} {in_words(match.show(value, of_type, known))}", verb)
        if of_type["of"]:
            options.append(_taking(match, option, of_type["of"], value, known))
        else:
            options.append(Option(action, option.text, verb, value=value))
    return options
