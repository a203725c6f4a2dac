"""The card reader's test game, with its own cards standing in for a bundled game's."""

from functools import cache
from pathlib import Path

from cardwright.contract.names import fold
from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather

FOLDER = Path(__file__).parent / "fixtures" / "lantern"


@cache
def base():
    sources = gather([str(FOLDER)])
    renamed = [
        {**s, "name": s["name"] if s["bundled"] else f"lantern/{Path(s['name']).name}"} for s in sources
    ]
    return cached_project([{**source, "bundled": True} for source in renamed])


def project(text, name="my.cards"):
    return base().edited([*base().sources, {"name": name, "text": text, "bundled": False}])


def creature(*lines, stats="Might 1, Health 1", name="Test"):
    return f"card {name}\n  Creature\n  {stats}\n" + "".join(f"  • {line}\n" for line in lines)


def card(text, name="Test"):
    checked = project(text)
    assert not checked.has_errors, "\n".join(map(str, checked.diagnostics))
    return checked.pool.cards[fold(name)]


def codes(text):
    return [found.code for found in project(text).diagnostics]


def meaning(catalog):
    """Cards and armies without the typed text of their lines, which may differ in case and full stops."""

    def without_text(value):
        if isinstance(value, dict):
            return {key: without_text(inner) for key, inner in value.items() if key != "text"}
        return [without_text(inner) for inner in value] if isinstance(value, list) else value

    return without_text([catalog["cards"], catalog["armies"]])
