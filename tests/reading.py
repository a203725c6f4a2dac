"""Reads single card lines in the bundled games and the examples."""

from functools import cache
from pathlib import Path

from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather

EXAMPLES = Path(__file__).parent.parent / "examples"
UNIT = "Unit, Good\n  PR 6, Health 4"


@cache
def project_of(game):
    return cached_project(gather([str(EXAMPLES / game) if (EXAMPLES / game).is_dir() else game]))


def card_text(line, game="finalwar", head=UNIT):
    return f"game {game}\ncard Probe\n  {head}\n  • {line}\n"


def checked(line, game="finalwar", head=UNIT):
    return project_of(game).with_cards(card_text(line, game, head))


def errors(line, game="finalwar", head=UNIT):
    return [found for found in checked(line, game, head).diagnostics if found.severity == "error"]


def _only_line(project):
    card = project.pool.cards["probe"]
    (line,) = card.lines
    return card, line


def meaning(line, game="finalwar", head=UNIT):
    """The tree of phrases that the engines run, or None for a line that is refused."""
    project = checked(line, game, head)
    return None if project.has_errors else _only_line(project)[1].reading.identity


def read_back(line, game="finalwar", head=UNIT):
    project = checked(line, game, head)
    assert not project.has_errors, "\n".join(map(str, project.diagnostics))
    return project.checker.read_backs(project.pool)(*_only_line(project), "Probe")
