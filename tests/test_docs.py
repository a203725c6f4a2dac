"""Runs every example in the README and the manual. A page's examples run in order, in one empty folder.

A fenced block is taken by its label, or with none by how it starts:

    title="path"      is written to that file
    sh                each `cardwright` command must succeed
    console           each `$ cardwright` command must print the lines under it; `...` stands for any lines
    python            is run
    cards, scenarios  must pass `check` and `test`, unless it is an excerpt from a file that we ship
    rules             must parse, and pass `check` too if it is known which game it adds to
"""

import io
import re
import shlex
import shutil
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.host.disk_cache import DISK_CACHE
from cardwright_compiler.host.gathering import bundled_games
from cardwright_compiler.sources import SUFFIXES
from cardwright_compiler.syntax.parser import RulesParser

ROOT = Path(__file__).resolve().parent.parent
PAGES = [
    path.relative_to(ROOT).as_posix() for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
]
FENCE = re.compile(r'^( *)```(\w*)(?: title="(.+?)")?\n(.*?)^\1```', re.MULTILINE | re.DOTALL)
OPENINGS = {
    "console": r"\$ ",
    "sh": r"(cardwright|make|pip|git) ",
    "text": r"[<>{] ?|[\w/.-]+\.\w+:\d+:",
    "scenarios": r"(?s:.*^scenario )",
    "cards": r"(game .*\s+)?(#.*\s+)*(card |army |• )",
    "rules": "",
}
ENDLESS = {"serve", "lsp", "studio", "--watch"}
TIMINGS = re.compile(r"[\d.,]+ (s|a second)\b")


@dataclass
class Example:
    label: str
    title: str
    text: str


def examples(page):
    for _, label, title, body in FENCE.findall((ROOT / page).read_text("utf-8")):
        text = textwrap.dedent(body)
        guesses = (name for name, opening in OPENINGS.items() if re.match(opening, text, re.MULTILINE))
        yield Example(label or next(guesses), title, text)


def stripped(text):
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


@cache
def shipped():
    paths = (path for folder in ("cards_src", "examples") for path in (ROOT / folder).rglob("*"))
    return "\n".join(stripped(path.read_text("utf-8")) for path in paths if path.suffix in SUFFIXES)


class Reader:
    def __init__(self, cli, game):
        self.cli, self.game, self.variables = cli, game, {}

    def follow(self, example):
        if example.title:
            Path(example.title).parent.mkdir(exist_ok=True)
            Path(example.title).write_text(example.text, "utf-8")
        elif example.label in ("sh", "bash", "console"):
            self.type(example.text.replace("\\\n", " "), "$ " if example.label == "console" else "")
        elif example.label == "python":
            exec(example.text, self.variables)
        elif f".{example.label}" in SUFFIXES and stripped(example.text) not in shipped():
            self.compile(example.label, example.text)

    def type(self, text, prompt):
        typed = re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if prompt else text.splitlines()
        for line, _, shown in (entry.partition("\n") for entry in typed):
            words = shlex.split(line, comments=True)
            if not words or Path(words[0]).name != "cardwright" or ENDLESS & set(words):
                continue
            words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
            ran = self.cli(*words[1:])
            assert ran.status == ("error" in shown or "FAILED" in shown), f"{line}\n{ran.err}"
            if target:
                Path(target).write_text(ran.out, "utf-8")
            if shown.strip():
                printed = [
                    stripped(TIMINGS.sub("T", both)) + "\n"
                    for both in (ran.err + ran.out, ran.out + ran.err, ran.out)
                ]
                lines = stripped(TIMINGS.sub("T", shown)).splitlines()
                pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)
                assert any(re.fullmatch(pattern, both) for both in printed), f"{line}\n{ran.err}{ran.out}"

    def compile(self, label, text):
        if label == "rules":
            as_statements = "to example:\n" + textwrap.indent(text, "  ")
            if not syntax_errors(as_statements):
                return
            assert not syntax_errors(text)
        if not re.match(r"(define )?game ", text):
            if self.game is None:
                assert label == "rules", f"Which game is this for?\n{text}"
                return
            text = f"game {self.game}\n{self.on_cards(text) if text.startswith('•') else text}"
        Path(f"example.{label}").write_text(text, "utf-8")
        ran = self.cli(
            *(("test", "--engine", "reference") if label == "scenarios" else ("check",)), f"example.{label}"
        )
        Path(f"example.{label}").unlink()
        assert ran.status == 0, ran.err

    def on_cards(self, bullets):
        """Each on a copy of the card that `new` starts with."""
        assert self.cli("new", "starter", "--game", self.game).status == 0
        card = re.search(
            r"^card .*\n(?: .*\n)+", Path("starter/starter.cards").read_text("utf-8"), re.MULTILINE
        )[0]
        shutil.rmtree("starter")
        return "".join(
            card.replace("My First Card", f"Example {number}").replace(
                "My First Keyword", " ".join(line.split())
            )
            for number, line in enumerate(re.split("^• ", bullets, flags=re.MULTILINE)[1:])
        )


def syntax_errors(text):
    RulesParser(DISK_CACHE).declarations(SourceFile("example.rules", text), report := Report())
    return "\n".join(map(str, report.diagnostics))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))])
def test_a_pages_examples_work(page, cli, policies, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    text = (ROOT / page).read_text("utf-8")
    named = [Path(page).stem, *re.findall(r"^game (\w+)$", text, re.MULTILINE)]
    reader = Reader(cli, next((name for name in named if name in bundled_games()), None))
    for example in examples(page):
        reader.follow(example)


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", (ROOT / page).read_text("utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (ROOT / page).parent.joinpath(target).exists()] == []
