"""Gives each variable its place in memory, and describes a program to the runtime."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse
from math import prod

from cardwright.contract import layout as contract
from cardwright.contract.abilities import words_of_set
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import file_and_line
from cardwright.contract.header import HEADER_SIZE, ROW_COUNT_OFFSET
from cardwright.contract.variables import KindVariable, zones_domain

from ..ir.nodes import Region, Site, Space, Variable
from ..ir.program import extents
from ..ir.types import Type
from ..ir.variables import is_pronoun

_WORD = 8


def words(of_type: Type, sizes: dict[str, int]) -> int:
    if of_type.shape == Shape.POOL:
        return 2
    return words_of_set(sizes[of_type.of]) if of_type.shape == Shape.SET and of_type.of else 1


def limits(of_type: Type, sizes: dict[str, int]) -> tuple[int, int]:
    """The least and greatest integers that stand for a value of this type."""
    if of_type.shape in (Shape.MEMBER, Shape.ZONE):
        return -of_type.maybe, sizes.get(
            zones_domain(of_type.of) if of_type.shape == Shape.ZONE else of_type.of, 1
        ) - 1
    if of_type.shape in (Shape.SET, Shape.POOL, Shape.WORD):
        return 0, (
            1 << (sizes.get(of_type.of, 0) if of_type.shape == Shape.SET else 64 * words(of_type, sizes))
        ) - 1
    return of_type.low, of_type.high


def storage_code(of_type: Type, sizes: dict[str, int]) -> str:
    """The narrowest `struct` code for one word of it."""
    low, high = limits(of_type, sizes)
    if of_type.shape in (Shape.SET, Shape.POOL, Shape.WORD):
        return next((code for code in "BHI" if high < 1 << 8 * struct.calcsize(code)), "Q")
    for code in "bBhH":
        bits = 8 * struct.calcsize(code) - code.islower()
        if -(code.islower() << bits) <= low and high < 1 << bits:
            return code
    return "i"


def stored(of_type: Type, sizes: dict[str, int]) -> contract.Stored:
    low, high = (0, 0) if of_type.shape in (Shape.SET, Shape.POOL, Shape.WORD) else limits(of_type, sizes)
    return {"type": of_type.described(), "words": words(of_type, sizes), "low": low, "high": high}


def lay_out(variables: Iterable[Variable], sizes: dict[str, int], start: int = 0) -> contract.Record:
    """The pronouns, in words of their own, and then the rest."""
    listed = list(variables)
    pronouns, others = list(filter(is_pronoun, listed)), list(filterfalse(is_pronoun, listed))
    after = start + bytes_of_pronouns(pronouns, sizes)
    end = after + sum(_bytes(variable, sizes) for variable in others)
    placed = _place(pronouns, sizes, start) | _place(others, sizes, after)
    return {"size": max(start + _WORD, _whole_words(end)), "variables": placed}


def bytes_of_pronouns(pronouns: Iterable[Variable], sizes: dict[str, int]) -> int:
    """Any at all take two words, the least that is copied as a block."""
    total = sum(_bytes(variable, sizes) for variable in pronouns)
    return max(2 * _WORD, _whole_words(total)) if total else 0


def _whole_words(size: int) -> int:
    return -(-size // _WORD) * _WORD


def _bytes(variable: Variable, sizes: dict[str, int]) -> int:
    word = struct.calcsize(storage_code(variable.type, sizes))
    return prod(extents(variable, sizes)) * words(variable.type, sizes) * word


def _place(variables: list[Variable], sizes: dict[str, int], offset: int) -> dict[str, contract.Storage]:
    """Widest first, so that there is no padding between them."""
    placed: dict[str, contract.Storage] = {}
    for variable in sorted(variables, key=lambda v: (-struct.calcsize(storage_code(v.type, sizes)), v.name)):
        lengths, code = extents(variable, sizes), storage_code(variable.type, sizes)
        domains = [dimension if isinstance(dimension, str) else None for dimension in variable.dimensions]
        placed[variable.name] = {
            **stored(variable.type, sizes),
            "role": variable.role if isinstance(variable.role, KindVariable) else "",
            "kind": variable.kind,
            "offset": offset,
            "length": prod(lengths),
            "format": code,
            "default": variable.default,
            "indexes": list(zip(domains, lengths, strict=True)),
        }
        offset += _bytes(variable, sizes)
    return placed


def lay_out_row(variables: Iterable[Variable], sizes: dict[str, int]) -> contract.Record:
    return lay_out((replace(v, dimensions=()) for v in variables if v.region is Region.ROW), sizes)


def lay_out_state(variables: Iterable[Variable], sizes: dict[str, int]) -> contract.StateRecord:
    """Its memory is empty: each match gives it a length."""
    state = [variable for variable in variables if variable.space == Space.STATE]
    fixed = lay_out((variable for variable in state if variable.region is Region.FIXED), sizes, HEADER_SIZE)
    placed = fixed["variables"]
    for variable in state:
        storage = lay_out([variable], sizes)["variables"][variable.name]
        if variable.region is Region.MEMORY:
            placed[variable.name] = {**storage, "offset": fixed["size"], "length": 0}
        elif variable.region is Region.ROW_COUNT:
            placed[variable.name] = {**storage, "offset": ROW_COUNT_OFFSET, "format": "i"}
    return {"size": fixed["size"], "variables": placed, "row": lay_out_row(state, sizes)}


def describe_site(site: Site, files: list[str]) -> contract.Site:
    file, line = file_and_line(site.place)
    return {
        "kind": site.kind,
        "name": site.name,
        "file": files[file],
        "line": line,
        "text": list(site.text),
        "values": [(name, of_type.described()) for name, of_type in site.values],
        "secret": site.secret,
        "describes": list(site.describes),
        "faces": list(site.faces),
    }
