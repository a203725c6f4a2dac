"""Imports run one way, and only the games know any game."""

import ast
import importlib.util
import re
import sys
from pathlib import Path

import pytest

import cardwright
import cardwright_compiler
from cardwright_compiler import cached_project, gather

ROOT = Path(__file__).parent.parent
GAMES = ("finalwar", "heroes3", "underworlds", "mythic")
GAME_WORDS = (
    *GAMES,
    *(
        "final war",
        "heroes iii",
        "first strike",
        "retaliat",
        "warband",
        "backstab",
        "regenerate",
        "initiative",
    ),
    *(
        "paralys",
        "paralyz",
        "morale",
        "glory",
        "vitality",
        "maneuver",
        "astrologer",
        "backlash",
        "gambit",
        "ploy",
    ),
)
STAGES = ("syntax", "check", "link", "lower", "reference", "optimize", "emit")


def files(folder, *suffixes):
    return sorted(path for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)


def imports(path, top):
    """Each module that a file imports, by its full name."""
    package = path.relative_to(ROOT / top).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, (*base, node.module, alias.name))) for alias in node.names)


def test_the_runtime_imports_only_the_standard_library():
    outsiders = {
        (path.name, name.partition(".")[0])
        for path in files("runtime", ".py")
        for name in imports(path, "runtime")
        if name.partition(".")[0] not in (*sys.stdlib_module_names, "cardwright")
        and "adapters" not in path.parts
    }
    assert outsiders == set()


def test_neither_the_compiler_nor_an_adapter_imports_what_stands_above_it():
    above = {
        "compiler": ("cardwright_tools",),
        "runtime/cardwright/adapters": ("cardwright_tools", "cardwright_compiler"),
    }
    for folder, forbidden in above.items():
        top = folder.partition("/")[0]
        assert [
            p.name for p in files(folder, ".py") if any(n.startswith(forbidden) for n in imports(p, top))
        ] == []


def test_no_stage_of_the_compiler_imports_a_later_one():
    backwards = {
        (f"{stage}/{path.name}", name.split(".")[1])
        for position, stage in enumerate(STAGES)
        for path in files(f"compiler/cardwright_compiler/{stage}", ".py")
        for name in imports(path, "compiler")
        if name.startswith("cardwright_compiler.") and name.split(".")[1] in STAGES[position + 1 :]
    }
    assert backwards == set()


def test_nothing_above_the_runtime_imports_its_private_files():
    public = (*cardwright.__all__, "contract", "toolkit", "adapters")
    private = {
        (path.name, name)
        for top in ("compiler", "tools")
        for path in files(top, ".py")
        for name in imports(path, top)
        if name.startswith("cardwright.") and name.split(".")[1] not in public
    }
    assert private == set()


def test_the_tools_import_only_the_names_that_the_compiler_offers():
    inner = {
        (path.name, name)
        for path in files("tools", ".py")
        for name in imports(path, "tools")
        if name.startswith("cardwright_compiler.")
        and name.partition(".")[2] not in cardwright_compiler.__all__
    }
    assert inner == set()


def test_a_module_that_is_named_in_a_text_exists():
    named = {
        name
        for top in ("runtime", "compiler", "tools")
        for path in files(top, ".py")
        for name in re.findall(r'"(cardwright_(?:compiler|tools)(?:\.\w+)+)"', path.read_text("utf-8"))
    }
    assert named
    assert [name for name in named if importlib.util.find_spec(name) is None] == []


@pytest.fixture(scope="module")
def neutral_texts():
    suffixes = (".py", ".lark", ".j2", ".h", ".pyx", ".pxi", ".pxd")
    paths = [path for folder in ("compiler", "runtime", "grammar") for path in files(folder, *suffixes)]
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8").lower() for path in paths}


def mentions(texts, words):
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, words))})")
    return {(name, found) for name, text in texts.items() for found in pattern.findall(text)}


def test_files_that_share_a_name_are_all_searched(neutral_texts):
    assert {"runtime/cardwright/__init__.py", "compiler/cardwright_compiler/__init__.py"} <= set(
        neutral_texts
    )


def test_no_word_of_a_game_is_in_the_compiler_or_runtime(neutral_texts):
    assert mentions(neutral_texts, GAME_WORDS) == set()


@pytest.mark.parametrize("game", GAMES)
def test_no_card_name_is_in_the_compiler_or_runtime(neutral_texts, game):
    cards = cached_project(gather([game])).catalog["cards"]
    names = [card["name"].lower() for card in cards if " " in card["name"]]
    assert names
    assert mentions(neutral_texts, names) == set()
