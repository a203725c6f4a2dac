"""A bundled file's syntax trees come from the cache as they were parsed."""

from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.syntax import parser
from cardwright_compiler.syntax.parser import RulesParser

TEXT = "define module m(Piece)\nfunction two(p: Piece): number = 1 + 1\nstate broken:: flag\n"


class Kept:
    def __init__(self):
        self.values = {}

    def remember(self, key, make):
        if key not in self.values:
            self.values[key] = make()
        return self.values[key]


def parsed(cache, file, piece="Unit"):
    trees = RulesParser(cache).declarations(file, report := Report(), (("Piece", piece),))
    return trees, [(found.code, found.line) for found in report.diagnostics]


def test_a_second_parse_takes_no_parser_and_points_at_its_own_file(monkeypatch):
    cache, first, second = Kept(), SourceFile("m.rules", TEXT, True), SourceFile("m.rules", TEXT, True)
    trees, faults = parsed(cache, first)
    assert "Card" in repr(parsed(cache, first, "Card")[0])
    monkeypatch.delattr(parser, "_parse")
    again, same_faults = parsed(cache, second)
    assert repr(again[:2]) == repr(trees[:2])
    assert faults == same_faults == [("syntax", 3)]
    assert all(tree.span.file is second for tree in again)
