"""The files with which `cardwright new` starts a game, or an addition to one."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardwright import Error, Game
from cardwright._names import fold
from cardwright_compiler.builds import CompiledBuild
from cardwright_compiler.cards.pool import CardLine, CheckedArmy, CheckedCard
from cardwright_compiler.project import Project

_CARD, _ARMY, _KEYWORD = "My First Card", "My First Army", "My First Keyword"


@dataclass(frozen=True)
class Starter:
    files: dict[str, str]
    sides: list[str]


def new_game(name: str) -> Starter:
    return Starter(_rendered("game", name, game=name), ["Hammer Guard", "Moss Walker"])


def addition(name: str, project: Project) -> Starter:
    """Its card is a copy of one of the game's, with one line swapped for a new keyword that implies it."""
    card, line, army, sides = _model(project)
    source = card.block.source.replace(line.text.raw, _KEYWORD).splitlines()
    files = _rendered(
        "addition",
        name,
        game=project.rules.name,
        model=card.name,
        name=_CARD,
        card="\n".join(
            [f"card {_CARD}", *(row for row in source[1:] if not row.strip().startswith("flavor"))]
        ),
        army=_army_with_copy(army, card) if army else "",
        keyword=_KEYWORD,
        borrowed=line.keyword,
        sides=sides,
        hooks=list(_hooks(project)),
    )
    return Starter(files, sides)


def _rendered(folder: str, stem: str, **values: Any) -> dict[str, str]:
    loader = PackageLoader("cardwright_tools", f"templates/new/{folder}")
    templates = Environment(loader=loader, undefined=StrictUndefined, keep_trailing_newline=True)
    return {
        name.removesuffix(".j2").replace("game.", f"{stem}."): templates.get_template(name).render(values)
        for name in loader.list_templates()
    }


def _model(project: Project) -> tuple[CheckedCard, CardLine, CheckedArmy | None, list[str]]:
    """A short card with a plain keyword, which can be fielded alone or else in an army."""
    game, pool = Game(CompiledBuild(project), "reference"), project.pool
    players = game._catalog["modes"][game.modes[0]]["fewest_players"]
    plain = [
        (number, card, line)
        for number, card in enumerate(pool.cards.values())
        for line in card.faces[0].lines
        if fold(line.keyword) == fold(line.text.raw)
        and line.holder == card.kind == project.rules.default_kind
    ]
    plain.sort(key=lambda found: len(found[1].block.source))
    for army in (None, *pool.armies.values()):
        for number, card, line in plain:
            if army is None or sum(entry["card"] == number for entry in army.entries):
                rival = army.name if army else card.name
                with contextlib.suppress(Error):
                    game._match([rival] * players, None, None, None)
                    return card, line, army, [_ARMY if army else _CARD, *[rival] * (players - 1)]
    raise Error(f"{game.name} has no card with a plain keyword to start from.")


def _army_with_copy(army: CheckedArmy, card: CheckedCard) -> str:
    entry = re.compile(rf'^(\s*(?:\d+x )?)"?{re.escape(card.name)}"?(?=$| \()', re.MULTILINE)
    listed = army.block.source.partition("\n")[2].rstrip()
    return f"army {_ARMY}\n" + entry.sub(rf"\g<1>{_CARD}", listed)


def _hooks(project: Project) -> Iterator[str]:
    """Each event and value as it is declared, up to the end of its parameters."""
    signatures = [found for named in project.rules.routines.values() for found in named]
    for found in sorted(signatures, key=lambda found: (found.sort, found.name)):
        if found.sort in ("event", "value"):
            declared = re.search(rf"{found.name}(\([^)]*\))?", found.span.source)
            yield f"{found.sort} {declared[0] if declared else found.name}"
