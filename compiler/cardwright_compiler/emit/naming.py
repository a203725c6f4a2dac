"""Makes identifiers and comments, the only ways by which an author's text reaches generated code."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Iterable
from functools import cache

from ..native import INCLUDE
from ..native.contract_files import constants

_CYTHON_WORDS = """
    cdef cpdef ctypedef cimport include extern public api inline nogil gil noexcept struct union enum
    const volatile sizeof NULL new namespace readonly packed fused cppclass DEF IF ELIF ELSE print exec
    cython void char short long signed unsigned double float bint size_t ssize_t unicode basestring xrange
    libc
"""
_TEMPLATE_WORDS = """
    b frame point attempt pick total chooser shared batch places control given rules RULES Battle
    Variables Lasting lasting Tables Memos Scratch Shared tally_places play_battles has_tables
    set_up_battle play_on measure_battle memset prepare prepare_tables muster run tallied
    playouts first_battle battles answer_question survey
    LaneBattle lane_battle ways play_battles_in_lanes count_ended_lanes
"""
_LONGEST = 48


@cache
def _reserved() -> frozenset[str]:
    declared = " ".join(re.sub(r"#.*", "", path.read_text("utf-8")) for path in sorted(INCLUDE.glob("*.pxd")))
    words = [*re.findall(r"\b[A-Z]\w+|\w+(?=\()", declared), *f"{_CYTHON_WORDS} {_TEMPLATE_WORDS}".split()]
    words += [*constants(), "Header"]
    return frozenset((*words, *keyword.kwlist, *dir(builtins)))


class Namer:
    def __init__(self, outer: Namer | None = None, taken: Iterable[str] = ()) -> None:
        """It gives no identifier that `outer` has given."""
        self._names: dict[tuple[str, str], str] = {}
        self._taken = set(taken)
        self._outer = outer._taken if outer else set()

    def __call__(self, name: str, identity: str = "") -> str:
        """One identifier for each name, or for each `identity` where several things may share a name."""
        key = (identity, name)
        if key not in self._names:
            without_slots = re.sub(r"\{(\w*)[^{}]*\}|~\d+", r"\1", name)
            stem = re.sub(r"[^A-Za-z0-9]+", "_", without_slots)[:_LONGEST].strip("_")
            # Names that end in a digit or "_t", or start with "Py", may be the headers' or Cython's.
            is_free = (
                stem[:1].isalpha()
                and stem not in _reserved()
                and not re.search(r"^Py|[A-Za-z]\d+$|_t$", stem)
            )
            found = stem = stem if is_free else f"{stem}_" if stem[:1].isalpha() else f"the_{stem}"
            copy = 1
            while found in self._taken or found in self._outer:
                copy += 1
                found = f"{stem.rstrip('_')}_{copy}"
            self._taken.add(found)
            self._names[key] = found
        return self._names[key]


def comment(text: str) -> str:
    return re.sub(r"""[^A-Za-z0-9 _.,:;=+/<>|(){}\[\]'"&!-]""", " ", " ".join(text.split()))[:100].rstrip()
