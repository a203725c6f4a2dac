"""What the functions of one module share while they are written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from cardwright.contract.activities import FrameValue
from cardwright.contract.catalog import Shape
from cardwright.contract.layout import Stored

from ..ir import nodes as ir
from ..ir.liveness import pausing_functions
from ..ir.nodes import Space
from ..ir.program import Program
from ..ir.traits import Traits, faulting_functions, faults, functions_that
from ..ir.types import Type, between
from ..lower.layout import storage_code, stored, words
from .constants import Constants
from .naming import Namer
from .wrapping import in_runs

_STORAGE = {
    "b": "int8_t",
    "B": "uint8_t",
    "h": "int16_t",
    "H": "uint16_t",
    "i": "int32_t",
    "I": "uint32_t",
    "Q": "uint64_t",
}
_SPACES = {
    Space.STATE: "b.state",
    Space.MATCH: "b.tables",
    Space.MEMO: "b.memos",
    Space.SCRATCH: "b.scratch",
    Space.MODULE: "shared",
}
_MASKS = (Shape.SET, Shape.POOL, Shape.WORD)


@dataclass(frozen=True)
class ConstantTable:
    name: str
    c_type: str
    rows: list[str]


class Context:
    def __init__(self, program: Program, only_random: bool = False) -> None:
        self.program = program
        self.only_random = only_random
        functions = program.functions
        self.pausing = pausing_functions(functions)
        self.finishing = functions_that(functions, lambda node: isinstance(node, ir.Finish))
        self._faulting = faulting_functions(functions)
        self.function_name = Namer()
        self.field_name = Namer()
        for name in functions:
            self.function_name(name)
        self.constants = Constants(program, self.function_name, self.pausing)
        self.frames: list[list[Stored]] = []
        self.frame_activities: list[list[tuple[int, list[FrameValue]]]] = []
        self.tables: dict[tuple[str, tuple[str, ...]], ConstantTable] = {}
        self.wide: set[int] = set()
        self.most_options = 1

    def can_fault(self, value: ir.Expr) -> bool:
        return faults(value, lambda name: Traits(name in self._faulting))

    def words(self, of_type: Type) -> int:
        count = words(of_type, self.program.sizes)
        if count > 1:
            self.wide.add(count)
        return count

    def c_type(self, of_type: Type) -> str:
        if of_type.shape in _MASKS:
            return "uint64_t" if self.words(of_type) == 1 else f"Set{self.words(of_type)}"
        return {Shape.VOID: "void", Shape.FLAG: "bint"}.get(of_type.shape, "int")

    def storage_type(self, of_type: Type) -> str:
        return (
            self.c_type(of_type)
            if self.words(of_type) > 1
            else _STORAGE[storage_code(of_type, self.program.sizes)]
        )

    def cell(self, variable: ir.Variable, indexes: Sequence[str] = ()) -> str:
        subscripts = "".join(f"[{index}]" for index in indexes)
        match variable.region:
            case ir.Region.FIXED:
                return f"{_SPACES[variable.space]}.{self.field_name(variable.name)}{subscripts}"
            case ir.Region.ROW_COUNT:
                return "b.control.header.rows"
            case ir.Region.CHANGES:
                return "b.control.changed"
            case ir.Region.PRONOUNS:
                return f"load{self.words(variable.type)}(&b.state)"
            case ir.Region.MEMORY:
                return f"b.memory{subscripts}"
            case ir.Region.ROW:
                return f"lasting(b){subscripts}.{self.field_name(variable.name)}"

    def mask_words(self, of_type: Type, mask: int) -> list[str]:
        return [f"0x{mask >> 64 * word & (1 << 64) - 1:X}ULL" for word in range(self.words(of_type))]

    def resume_point(self, kept: Sequence[ir.Local], during: ir.During) -> int:
        frame = [stored(local.type, self.program.sizes) for local in kept]
        for cell in frame:
            # A local that only some paths have set is 0 on the others.
            cell["low"], cell["high"] = min(cell["low"], 0), max(cell["high"], 0)
        self.frames.append(frame)
        starts = accumulate((cell["words"] for cell in frame), initial=0)
        places = {
            local.name: (start, cell["words"])
            for local, cell, start in zip(kept, frame, starts, strict=False)
        }

        def place(value: ir.Expr) -> FrameValue:
            if isinstance(value, ir.Const):
                return value.value, 0
            assert isinstance(value, ir.Local)
            return places[value.name]

        self.frame_activities.append(
            [(found.number, list(map(place, found.values))) for found in during or ()]
        )
        return len(self.frames) - 1

    def table(self, name: str, of_type: Type, cells: Sequence[int]) -> str:
        if self.words(of_type) > 1:
            return self.named_table(
                name,
                self.c_type(of_type),
                [f"{{{{{', '.join(self.mask_words(of_type, cell))}}}}}" for cell in cells],
            )
        if of_type.shape in _MASKS:
            return self.named_table(
                name, self.storage_type(of_type), [self.mask_words(of_type, cell)[0] for cell in cells]
            )
        return self.named_table(
            name, self.storage_type(between(min(cells), max(cells))), [str(cell) for cell in cells]
        )

    def outcomes(self, site: ir.Site) -> tuple[str, int]:
        counts = sorted(Counter(site.faces).items())
        self.most_options = max(self.most_options, len(counts))
        cells = [f"{{{site.faces.index(face)}, {count}}}" for face, count in counts]
        return self.named_table(f"{site.name} outcomes", "Option", cells), len(counts)

    def named_table(self, name: str, c_type: str, cells: list[str]) -> str:
        key = (c_type, tuple(cells))
        if key not in self.tables:
            identifier = self.function_name(f"table of {name}", f"table {len(self.tables)}")
            self.tables[key] = ConstantTable(identifier, c_type, in_runs(cells))
        return self.tables[key].name
