from .cards.lines import MOST_WORDS
from .cards.pool import CardLine, CheckedArmy, CheckedCard, Face, Reading
from .cards.printing import ART_LINE
from .cards.reader import read_blocks, read_cards
from .cards.tree import ALTERNATIVE, BULLET, Block, Bullet, Declaration, Flavor, Item, Row, Text
from .cards.values import LIST_JOINS, Context, Leaf, Named, Names
from .cards.words import Words, icons_in, split, wording
from .decoding import LINE_END, WINDOWS, match_encoding, plain_lines, with_line_feeds
from .diagnostics import Report, SourceFile, Span, diagnose
from .host.builds import CompiledBuild, cached_project, open_locations, open_sources
from .host.disk_cache import DISK_CACHE, cache_folder, prune_folder
from .host.gathering import (
    MOST_FILE_BYTES,
    bundled_games,
    files_of,
    gather,
    gather_additions,
    gather_scenarios,
    gather_texts,
    heading_at,
    path_of,
    sources_under,
)
from .host.modules import core_module
from .host.toolchain import find_toolchain
from .ir.printer import show
from .model.additions import ART, COPIES, Addition, AdditionSort
from .model.phrases import Phrase, SlotForm
from .model.rules import Point, PointSort, Rules
from .project import Project
from .scenarios.reader import read_scenarios
from .scenarios.suite import Suite
from .sheets.additions import ART_FILE, USUAL_GROUP, USUAL_STAT
from .sheets.cells import guarded, join_lines
from .sheets.markup import escaped
from .sheets.tables import read_sheet
from .sources import CARDS, RULES, SCENARIOS, SUFFIXES, as_file, heading_of, is_sheet, suffix_of
from .syntax.parser import RulesParser

__all__ = [
    "ALTERNATIVE",
    "ART",
    "ART_FILE",
    "ART_LINE",
    "BULLET",
    "CARDS",
    "COPIES",
    "DISK_CACHE",
    "LINE_END",
    "LIST_JOINS",
    "MOST_FILE_BYTES",
    "MOST_WORDS",
    "RULES",
    "SCENARIOS",
    "SUFFIXES",
    "USUAL_GROUP",
    "USUAL_STAT",
    "WINDOWS",
    "Addition",
    "AdditionSort",
    "Block",
    "Bullet",
    "CardLine",
    "CheckedArmy",
    "CheckedCard",
    "CompiledBuild",
    "Context",
    "Declaration",
    "Face",
    "Flavor",
    "Item",
    "Leaf",
    "Named",
    "Names",
    "Phrase",
    "Point",
    "PointSort",
    "Project",
    "Reading",
    "Report",
    "Row",
    "Rules",
    "RulesParser",
    "SlotForm",
    "SourceFile",
    "Span",
    "Suite",
    "Text",
    "Words",
    "as_file",
    "bundled_games",
    "cache_folder",
    "cached_project",
    "core_module",
    "diagnose",
    "escaped",
    "files_of",
    "find_toolchain",
    "gather",
    "gather_additions",
    "gather_scenarios",
    "gather_texts",
    "guarded",
    "heading_at",
    "heading_of",
    "icons_in",
    "is_sheet",
    "join_lines",
    "match_encoding",
    "open_locations",
    "open_sources",
    "path_of",
    "plain_lines",
    "prune_folder",
    "read_blocks",
    "read_cards",
    "read_scenarios",
    "read_sheet",
    "show",
    "sources_under",
    "split",
    "suffix_of",
    "with_line_feeds",
    "wording",
]
