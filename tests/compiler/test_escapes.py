"""No text of the rules reaches generated code, but as a made-up identifier or a filtered comment."""

import io
import re
import tokenize

import pytest

from cardwright._game import Game
from cardwright.toolkit import machine_of, matchmaker_of
from cardwright_compiler.emit.naming import Namer, comment
from cardwright_compiler.host.builds import CompiledBuild, cached_project
from random_games.forms import NAMES
from small_games import notes, project

TEXT = "\"\"\" */ ''' ??/ \\ \x07 é import(CANARY); {{ 7*191 }} {% raw %} %n"
QUOTED = re.sub(r'(["\\{}])', r"\\\1", TEXT)
RULES = f"""
event told(n: number) says "{QUOTED}"
value power(u: Unit): number shown as "{QUOTED}" = u.Might  # {TEXT}
to ask:  # coding: utf-7 cython: cdivision=False
  if Player(0) agrees to "{QUOTED}": total = ann rolls d6 for "{QUOTED}"
  if ann is "{QUOTED}" or ann has "{QUOTED}": refuse "{QUOTED}"
keyword "Odd", "Odd {QUOTED}":
  called "{QUOTED}"
  change power(this): add 1
  on told(_): nothing
"""
PLAY = f'say "{QUOTED}"\nask\ntold(1)\nlet x = power(ann)\nif x > total: declare winner Player(0)'


def hostile():
    """Its file's name is hostile too."""
    sources = project(PLAY, RULES).sources
    name = 'a\nimport(CANARY) """ \r.rules'
    return CompiledBuild(
        cached_project([{**s, "name": s["name"].replace("more.rules", name)} for s in sources])
    )


def test_texts_stay_out_of_the_code():
    build = hostile()
    match = matchmaker_of(Game(build, "reference")).match(["Ann", "Bob"])
    for source in (
        build.project.cython("only")[0],
        build.project.matchup_cython(match, machine_of(match.origin).variables(), [1, 1]),
    ):
        assert source.isascii()
        assert "1337" not in source
        assert not re.search(r"[^\n -~]", source)
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
        for token in tokens:
            if token.type == tokenize.COMMENT:
                assert not re.search(r"\\|\*/|\?\?", token.string)
                assert token.start[0] == 1 or not re.match(r"#\s*(cython|distutils)\s*:", token.string)
            else:
                assert not re.search(r"\bCANARY\b", token.string)


@pytest.mark.slow
def test_a_game_with_hostile_texts_builds_and_tells_them_as_typed():
    state = Game(hostile(), "compiled").start(["Ann", "Bob"], seed=1)
    assert notes(state) == [TEXT]


def test_names_become_distinct_plain_identifiers():
    names, namer = [*NAMES, TEXT, "", "9", "é", "x" * 99, "x" * 100, "a b", "a_b"], Namer()
    made = [namer(name) for name in names]
    assert len(set(made)) == len(set(names))
    assert all(re.fullmatch(r"[A-Za-z]\w{,70}", name, re.ASCII) for name in made)
    assert not {"int", "NULL", "b", "lambda", "cdef", "fail", "Battle"} & set(made)


def test_a_comment_stays_on_its_line():
    assert comment("a\nb\r\x0c \\") == "a b"
