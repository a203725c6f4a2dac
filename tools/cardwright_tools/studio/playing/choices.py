"""What a new game may be: its modes, sides, options and opponents."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cardwright import Error, Game
from cardwright.contract.catalog import Field, Shape
from cardwright.contract.names import fold, spoken
from cardwright.toolkit import matchmaker_of, read_policies
from cardwright_compiler import CheckedCard, Face, Project

from ... import legality, readings

_POLICIES = {
    "standard": "Standard: the game's own rules of thumb",
    "random": "Random",
    "search:N": "Search: tries each choice out",
    "trained": "Trained: learns the game first",
    "search:N:trained": "Search, with the trained policy",
}
_HANDFUL = 3
_NOT_IN_A_BARE_NAME = set("+()")


def modes(game: Game) -> list[dict[str, Any]]:
    about = matchmaker_of(game).catalog["modes"]
    return [
        {
            "name": name,
            "title": spoken(name),
            "fewest": about[name]["fewest_players"],
            "most": about[name]["most_players"],
            "takesSides": about[name]["takes_sides"],
        }
        for name in game.modes
    ]


def policies(game: Game) -> list[dict[str, str]]:
    """Those that the game's engine can play. `N` stands for a number of playouts."""
    maker = matchmaker_of(game)
    engine = maker.asked_engine or maker.build.fastest_engine()

    def can_play(policy: str) -> bool:
        try:
            return bool(read_policies(policy.replace("N", "1"), 1, engine))
        except Error:
            return False

    return [{"name": name, "title": title} for name, title in _POLICIES.items() if can_play(name)]


def side_parts(project: Project) -> list[str]:
    """Each army and each face of each card, as a side would name it. The author's own come first."""
    return [*_armies(project), *(_named(card, face) for card in _cards(project) for face in card.faces)]


def _armies(project: Project) -> list[str]:
    supplied = legality.supplied_armies(project)
    names = dict.fromkeys(army.name for army in (*readings.own(project)[1], *project.pool.armies.values()))
    return [_quoted(name) for name in names if fold(name) not in supplied]


def _cards(project: Project) -> list[CheckedCard]:
    return list(
        {id(card): card for card in (*readings.own(project)[0], *project.pool.cards.values())}.values()
    )


def _named(card: CheckedCard, face: Face) -> str:
    return _quoted(card.name) + (f" ({face.name})" if face.name else "")


def _quoted(name: str) -> str:
    return f'"{name}"' if _NOT_IN_A_BARE_NAME & set(name) or name[:1].isdigit() else name


def first_sides(game: Game, mode: str, project: Project) -> list[str]:
    """Sides that the mode accepts: armies, or else handfuls of cards. A seat that none will fill ends it."""
    about, armies = matchmaker_of(game).catalog["modes"][mode], _armies(project)
    by_type: dict[str, list[str]] = {}
    for card in _cards(project):
        by_type.setdefault(card.type, []).append(_named(card, card.faces[0]))
    sides: list[str] = []

    def is_accepted(side: str) -> bool:
        return not legality.refusal(game, [*sides, side], mode)

    while about["takes_sides"] and len(sides) < about["fewest_players"]:
        army = next(filter(is_accepted, sorted(armies, key=sides.__contains__)), "")
        if not (side := army or _handful(list(by_type.values()), is_accepted)):
            break
        sides.append(side)
    return sides


def _handful(piles: list[list[str]], is_accepted: Callable[[str], bool]) -> str:
    """It takes them from one pile. Asking the rules is slow, so only the top few of each are tried."""
    tops = ((pile, card) for n in range(_HANDFUL) for pile in piles for card in pile[n : n + 1])
    pile, side = next((top for top in tops if is_accepted(top[1])), ([], ""))
    if side:
        pile.remove(side)
    for card in pile[: _HANDFUL - 1]:
        if is_accepted(f"{side} + {card}"):
            side += f" + {card}"
            pile.remove(card)
    return side


def options(game: Game, mode: str) -> list[dict[str, Any]]:
    maker = matchmaker_of(game)
    presets = maker.catalog["modes"][mode]["presets"]
    return [
        _option(game, one, presets.get(one["variable"], one["default"])) for one in maker.options_of(mode)
    ]


def _option(game: Game, option: Field, usual: int) -> dict[str, Any]:
    """One with neither `words` nor a range is typed."""
    shape, domain = option["type"]["shape"], option["type"]["of"]
    about: dict[str, Any] = {"name": option["name"], "title": spoken(option["name"]), "usual": ""}
    if shape == Shape.NUMBER:
        return about | {"usual": str(usual), "low": option["low"], "high": option["high"]}
    if shape == Shape.FLAG:
        return about | {"usual": "yes" if usual else "no", "words": ["yes", "no"]}
    if shape == Shape.MEMBER and (members := matchmaker_of(game).catalog["domains"][domain]["members"]):
        words = [*map(spoken, members), *(["none"] if option["low"] < 0 else [])]
        return about | {"usual": words[usual], "words": words}
    return about
