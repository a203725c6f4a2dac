"""Writes `cardwright.contract` as a C header, and as Cython's view of that header."""

from __future__ import annotations

from enum import IntEnum

from cardwright.contract import abilities, activities, codes, header, secrets, tally, terms

_NOTE = "Generated from cardwright.contract, which explains each name."
_C_TYPES = {"Q": "uint64_t", "i": "int32_t", "b": "int8_t"}


def constants() -> dict[str, int]:
    limits = ("MOST_PLAYERS", "MOST_TALLIED", "MOST_STEPS", "MOST_TURNS", "MOST_RECORDS", "CHANCE", "NOBODY")
    found: dict[str, int] = {name: getattr(codes, name) for name in limits}
    found.update(POSITION_OFFSET=header.POSITION_OFFSET, CURSOR_BITS=abilities.CURSOR_BITS)
    found.update(TALLY_ABORTED=tally.ABORTED, TALLY_DRAWN=tally.DRAWN, TALLY_FIRST_WIN=tally.FIRST_WIN)
    found.update({column.name: position for position, column in enumerate(secrets.TRAIL_COLUMNS)})
    found.update(TRAIL_COLUMNS=len(secrets.TRAIL_COLUMNS), HOLDER_STRIDE=activities.HOLDER_STRIDE)
    prefixes: dict[type[IntEnum], str] = {
        codes.Status: "",
        codes.PolicyCode: "",
        codes.Fault: "FAULT_",
        codes.Encoding: "ENCODING_",
        codes.Doing: "DOING_",
        secrets.Tracking: "TRACKING_",
        abilities.CursorField: "CURSOR_",
    }
    for members, prefix in prefixes.items():
        found.update({prefix + member.name: member.value for member in members})
    return found


def terms_file() -> str:
    """The constants of the policy `trained`, which the core alone needs."""
    found = {name: value for name, value in vars(terms).items() if name.isupper() and type(value) is int}
    found["FACETS"] = len(terms.Facet)
    found["KEY_FACTOR"] -= 1 << 32  # An enum's members are signed.
    for members in (terms.Facet, terms.Sort, terms.Form, terms.Glance, terms.Relation, terms.Role):
        found.update({f"{members.__name__.upper()}_{member.name}": member.value for member in members})
    return "\n".join([f"# {_NOTE}", "cdef enum:", *(f"    {n} = {value}" for n, value in found.items()), ""])


def _member(field: header.HeaderField) -> str:
    return f"{_C_TYPES[field.code]} {field.name}" + (f"[{field.length}]" if field.length > 1 else "")


def contract_files() -> dict[str, str]:
    """The text of each, by its name."""
    streams, *others = header.FIELDS
    c_lines = [
        f"/* {_NOTE} battle.h includes it. */",
        *(f"enum {{ {name} = {value} }};" for name, value in constants().items()),
        "typedef struct {",
        f"    union {{ {_member(streams)}; Stream generators[{streams.length}]; }};",
        *(f"    {_member(found)};" for found in others),
        "} Header;",
        f'_Static_assert(sizeof(Header) == {header.HEADER_SIZE}, "the header has no padding");',
    ]
    cython_lines = [
        f"# {_NOTE} battle.pxd includes it.",
        'cdef extern from "battle.h" nogil:',
        "    enum:",
        *(f"        {name}" for name in constants()),
        "    ctypedef struct Header:",
        *(f"        {_member(found)}" for found in header.FIELDS),
    ]
    return {"contract.h": "\n".join(c_lines) + "\n", "contract.pxi": "\n".join(cython_lines) + "\n"}
