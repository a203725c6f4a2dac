"""The files with which `cardwright new` starts a game, or an addition to one."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardwright import Error, Game
from cardwright.toolkit import matchmaker_of
from cardwright_compiler import SUFFIXES, CardLine, CheckedArmy, CheckedCard, CompiledBuild, Project

_CARD, _ARMY, _KEYWORD = "My First Card", "My First Army", "My First Keyword"
_PLAIN_LINE = re.compile(r'[^"{}•\\]{1,50}')


@dataclass(frozen=True)
class Starter:
    files: dict[str, str]
    sides: list[str]


def name_for(folder: Path) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_")
    return name if name[:1].isalpha() else f"my_{name or 'game'}"


def new_game(name: str) -> Starter:
    return Starter(_rendered("game", name, game=name), ["Hammer Guard", "Moss Walker"])


def examples() -> dict[str, Path]:
    """The manual's examples. A wheel carries them in this package, and a checkout at its top."""
    package = Path(__file__).resolve().parent
    top = package / "examples" if (package / "examples").is_dir() else package.parents[1] / "examples"
    return {path.parent.name: path.parent for path in top.glob("*/*.rules")}


def copy_of(example: Path) -> Starter:
    paths = (path for path in sorted(example.iterdir()) if path.suffix in SUFFIXES)
    return Starter({path.name: path.read_text("utf-8") for path in paths}, [])


def addition(name: str, project: Project) -> Starter:
    """Its card is a copy of one of the game's, with one line swapped for a new keyword that implies it."""
    card, line, army, sides = _model(project)
    files = _rendered(
        "addition",
        name,
        game=project.rules.name,
        model=card.name,
        name=_CARD,
        card=_copy(card).replace(line.text.raw, _KEYWORD, 1),
        kind="" if card.kind == project.rules.default_kind else card.kind,
        line=line.text.typed,
        army=_army_with_copy(army, card) if army else "",
        keyword=_KEYWORD,
        borrowed=line.keyword,
        sides=sides,
        hooks=list(_hooks(project)),
    )
    return Starter(files, sides)


def first_card(name: str, project: Project) -> Starter:
    """A copy of a card of the game's commonest type. It adds no rules, so it shares the game's build."""
    [(commonest, _)] = Counter(card.type for card in project.pool.cards.values()).most_common(1)
    card, _, army, sides = _model(project, commonest)
    blocks = [f"game {project.rules.name}", _copy(card).rstrip(), _army_with_copy(army, card) if army else ""]
    return Starter({f"{name}.cards": "\n\n".join(filter(None, blocks)) + "\n"}, sides)


def _rendered(folder: str, stem: str, **values: Any) -> dict[str, str]:
    loader = PackageLoader("cardwright_tools", f"templates/new/{folder}")
    templates = Environment(loader=loader, undefined=StrictUndefined, keep_trailing_newline=True)
    return {
        name.removesuffix(".j2").replace("game.", f"{stem}."): templates.get_template(name).render(values)
        for name in loader.list_templates()
    }


def _model(
    project: Project, wanted_type: str = ""
) -> tuple[CheckedCard, CardLine, CheckedArmy | None, list[str]]:
    """A short card with a keyword, whose copy can be fielded alone or else in its place in an army."""
    catalog, pool = project.catalog, project.pool
    players = catalog["modes"][catalog["default_mode"]]["fewest_players"]
    models = [
        (number, card, line)
        for number, card in enumerate(pool.cards.values())
        for line in card.faces[0].lines
        if line.keyword and line.holder == card.kind and _PLAIN_LINE.fullmatch(line.text.raw)
    ]
    models.sort(key=lambda found: (found[1].type != wanted_type, len(found[1].block.source)))
    models.sort(key=lambda found: found[1].kind != project.rules.default_kind)
    game = Game(CompiledBuild(project), "reference")
    for army in (None, *pool.armies.values()):
        for number, card, line in models:
            if army is None or any(entry["card"] == number for entry in army.entries):
                rival = army.name if army else card.name
                sides = [_ARMY if army else _CARD, *[rival] * (players - 1)]
                with contextlib.suppress(Error):
                    matchmaker_of(game).match([rival] * players)
                    copies = project.with_cards(
                        f"{_copy(card)}\n{_army_with_copy(army, card) if army else ''}"
                    )
                    matchmaker_of(Game(CompiledBuild(copies), "reference")).match(sides)
                    return card, line, army, sides
    raise Error(f"{game.name} has no card with a keyword to start from.")


def _copy(card: CheckedCard) -> str:
    rows = card.block.source.splitlines()[1:]
    return "\n".join([f"card {_CARD}", *(row for row in rows if not row.strip().startswith("flavor"))])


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
